"""The files that one student sent, wherever they lie: in a folder, or inside a zip."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from costlab_kit.judging.practice import KIT_MARK

from . import names
from .reader import LARGEST_FILE, Unreadable

MOST_FILES = 2_000  # of one student
# Never a student's work: what tools leave behind, and what we handed out beside the lesson.
CLUTTER = {
    ".git",
    ".virtual_documents",
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "Thumbs.db",
    "desktop.ini",
    "submission_metadata.yml",
    "costlab_kit",
    "costlab_kit.zip",
    "costlab_lessons",
    "costlab_practice",
}
# Any hidden name but a notebook's or a script's, unless macOS or an editor made that.
HIDDEN = re.compile(r"\.(?:[_~#]|(?!.*\.(?:ipynb|py)$))")
ZIP_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, slots=True)
class File:
    name: str  # with / between folders
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it will not be opened
    hidden: bool = False  # in a hidden folder, so it is never graded
    sent_as: str = ""  # the student's name for it, where a course site has added to that
    path: Path | None = None  # unless it is in a zip

    @property
    def own_name(self) -> PurePosixPath:
        return PurePosixPath(self.sent_as or self.name)

    def holds(self, name: str | None) -> bool:
        """Whether it is the file of that name, or the zip that has it."""
        return f"{name}/".startswith(f"{self.name}/")

    def read(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > LARGEST_FILE:
            raise Unreadable(f"is larger than the limit of {LARGEST_FILE // 10**6} MB")
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except ZIP_ERRORS as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise Unreadable(f"could not be read ({reason})") from error

    def members(self, prefix: str = "") -> list["File"]:
        """What this zip holds. One that is on disk stays there, so it may be of any size."""
        on_disk = None if self.refusal else self.path
        return _files_in_zip(on_disk or io.BytesIO(self.read()), prefix)


def is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    if _in_hidden_folder(name) and not names.CODE.search(name):
        return True
    return bool(CLUTTER.intersection(path.parts) or HIDDEN.match(path.name))


def _in_hidden_folder(name: str) -> bool:
    return any(folder.startswith(".") for folder in name.split("/")[:-1])


def printable(name: str) -> str:
    """A file's name without the undecodable bytes that no output could hold."""
    return name.encode(errors="backslashreplace").decode()


def file_at(path: Path, name: str = "") -> File:
    status = path.lstat()
    return File(
        printable(name or path.name),
        status.st_size,
        lambda: path.open("rb"),
        _refusal(status.st_mode),
        _in_hidden_folder(name),
        path=path,
    )


def _refusal(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return "is a symbolic link, which is not followed"
    return "" if stat.S_IFMT(mode) in (0, stat.S_IFREG) else "is not an ordinary file"


def files_in(folder: Path, prefix: str = "", depth: int = 12) -> Iterator[File]:
    """Every file below a folder that is not clutter. Links are listed, but not followed."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        name = printable(prefix or folder.name)
        refusal = f"could not be read ({error.strerror})"
        yield File(name, 0, io.BytesIO, refusal, _in_hidden_folder(name))
        return
    for entry in entries:
        if depth and entry.is_dir(follow_symlinks=False):
            if entry.name not in CLUTTER:
                yield from files_in(Path(entry), f"{prefix}{entry.name}/", depth - 1)
        elif not is_clutter(prefix + entry.name):
            yield file_at(Path(entry), prefix + entry.name)


def _files_in_zip(source: Path | IO[bytes], prefix: str) -> list[File]:
    """A zip's members. They are read into memory, so their paths never touch the disk."""
    # Forks that shared an open file would move each other's place in it.
    archive_of = cache(lambda process: zipfile.ZipFile(source))

    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        return archive_of(os.getpid()).open(member)

    try:
        archive = archive_of(os.getpid())
    except ZIP_ERRORS as error:
        raise Unreadable(f"is a damaged zip archive ({error})") from error
    if archive.comment == KIT_MARK:
        return []
    files, folders, filled = [], set(), set()
    for member in archive.infolist():
        parts = [part for part in _member_name(member).split("/") if part not in ("", ".", "..")]
        name, depth = "/".join(parts), len(parts) - (not member.is_dir())
        # A student's folder, which may be in a class's and a section's, counts even when empty.
        above = {"/".join(parts[:count]) for count in (1, 2, 3) if count <= depth}
        folders |= above
        if parts and not member.is_dir() and not is_clutter(name):
            filled |= above
            refusal = _refusal(member.external_attr >> 16)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                refusal = "is compressed in an unusual way; zip it again"
            opener = partial(opened, member)
            files.append(
                File(prefix + name, member.file_size, opener, refusal, _in_hidden_folder(name))
            )
    return files + [empty_folder(prefix + n) for n in sorted(folders - filled) if not is_clutter(n)]


def empty_folder(name: str) -> File:
    return File(f"{printable(name)}/", 0, io.BytesIO, "is a folder with no work in it")


def _member_name(member: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 names without saying so, which zipfile takes for code page 437."""
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return name
