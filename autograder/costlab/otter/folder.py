"""The `--out` folder. It remembers what we wrote there, so that a rebuild loses nothing else."""

import hashlib
import io
import zipfile
from contextlib import suppress
from importlib import resources
from itertools import count
from pathlib import Path

from ..submission.files import ZIP_ERRORS

RECORD = ".costlab-written"  # a fingerprint a line
# The same for the student's files of costlab 0.1.0, whose folders have no record.
UNRECORDED = resources.files(__package__) / "templates" / "written-by-0.1.0"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._record = path, path / RECORD
        self.remarks: list[str] = []
        self._is_rebuilt = (path / "student").exists()
        recorded = self._record.read_bytes() if self._record.exists() else b""
        self._ours = {*recorded.split(), *UNRECORDED.read_bytes().split()}

    def write_unless_edited(self, name: str, content: bytes) -> None:
        path = self.path / name
        if self._is_edited(path, content):
            self.remarks.append(
                f"`{path}` was edited, and is left as it is. For a fresh one, move it away and "
                "run this again."
            )
            return
        if self._is_rebuilt and not path.exists():
            self.remarks.append(f"`{path}` was missing, and is added.")
        self._write(path, content)

    def write_and_keep_edited(self, name: str, content: bytes) -> None:
        path = self.path / name
        if self._is_edited(path, content):
            names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
            earlier = path.rename(next(free for free in names if not free.exists()))
            self.remarks.append(f"In case you changed it, the earlier `{name}` is now `{earlier}`.")
        self._write(path, content)

    def _is_edited(self, path: Path, fresh: bytes) -> bool:
        ours = {*self._ours, _fingerprint(fresh)}
        return path.exists() and _fingerprint(path.read_bytes()) not in ours

    def _write(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if (fingerprint := _fingerprint(content)) not in self._ours:
            with self._record.open("ab") as record:
                record.write(fingerprint + b"\n")
        path.write_bytes(content)


def _fingerprint(content: bytes) -> bytes:
    """A zip's is that of its members, as its own bytes depend on the system that packed it."""
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = sorted(archive.namelist())
        content = b"".join(name.encode() + _fingerprint(archive.read(name)) for name in members)
    return hashlib.sha256(content).hexdigest().encode()
