"""Walk the folders and zips that an instructor gives, down to each student's files."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from costlab_kit.judging import wording

from ..assignment.model import Assignment
from ..submission import names
from ..submission.choosing import CHECKPOINTS, attempts_in
from ..submission.files import CLUTTER, File, empty_folder, file_at, files_in, is_clutter, printable
from ..submission.reader import LARGEST_FILE, Unreadable
from . import sites
from .downloads import headcount, recognise
from .layout import Layout, Unclear
from .owners import (
    class_zips,
    crowds,
    has_several_at_the_top,
    look_like_a_class,
    may_be_a_section,
    owner,
    work_in,
)
from .sites import Upload, Uploads

MOST_UNPACKED = 2_000_000_000  # bytes in one zip
DEEPEST = 4  # classes within classes


@dataclass(slots=True)
class Student:
    id: str
    files: list[File]
    origin: str  # where the files are, for telling two students apart
    name: str | None = None
    site_id: str | None = None
    late: bool = False
    notes: list[str] = field(default_factory=list)
    earlier: list[list[File]] = field(default_factory=list)  # attempts, the most recent first
    problem: str | None = None  # why the files are not to be graded
    uploads: list[Upload] = field(default_factory=list)  # from a site, the likeliest work first


@dataclass
class Finder:
    assignment: Assignment
    layout: Layout | None
    students: list[Student] = field(default_factory=list)
    uploads: list[tuple[Path, Upload]] = field(default_factory=list)  # each with its download
    notes: list[str] = field(default_factory=list)  # on files that are no student's

    def add_paths(self, paths: Sequence[Path], results: Collection[Path]) -> None:
        given = {resolved(path): path for path in paths}
        loose: dict[Path, list[File]] = defaultdict(list)
        for whole, path in given.items():
            if not path.is_dir():
                loose[path.parent].append(file_at(path))
            elif self.layout == Layout.STUDENT or self._is_a_sites_folder(whole.name):
                loose[path.parent] += _files_of(path, whole.name)
            else:
                self._add_class(_listing(path, {*given, *results}), path)
        if self.layout != Layout.STUDENT:
            loose = {parent: self._add_uploads(files, parent) for parent, files in loose.items()}
            self._take_class_zips(loose, among_others=len(given) > 1)
        for parent, files in loose.items():
            self.students += _with_enclosures(self._plain_students(files, parent))

    def _is_a_sites_folder(self, name: str) -> bool:
        named = sites.MOODLE.match(f"{name}/") or sites.BRIGHTSPACE.match(f"{name}/")
        return bool(named) and self.layout != Layout.PLAIN

    def _take_class_zips(self, loose: dict[Path, list[File]], among_others: bool) -> None:
        zips = {
            parent / file.name: file
            for parent, files in loose.items()
            for file in files
            if "/" not in file.name and _members(file)
        }
        classes = set()

        def undecided() -> Iterator[tuple[Path, list[File]]]:
            for path, file in zips.items():  # one at a time, as there may be thousands
                files, _ = self._unwrapped(_members(file), path)
                if recognise(files, self.assignment, self.layout):
                    classes.add(path)
                elif self.layout not in (Layout.PLAIN, Layout.SECTIONS):
                    yield path, files
                elif not among_others or may_be_a_section(files, self.assignment):
                    classes.add(path)

        classes.update(class_zips(undecided(), self.assignment, among_others))
        for path in sorted(classes):
            loose[path.parent].remove(zips[path])
            self._add_class(*self._unwrapped(_members(zips[path]), path))

    def _unwrapped(self, files: list[File], origin: Path) -> tuple[list[File], Path]:
        """Zipping a class's folder puts everything inside one more folder."""
        for _ in range(DEEPEST):
            if not (top := _only_folder(files)) or self._download(files, depth=1):
                break
            inner = _inside(top, files)
            is_wrapper = (
                not owner(top, self.assignment)
                or self._download(inner)
                or (
                    self.layout != Layout.SECTIONS
                    and has_several_at_the_top(inner, self.assignment)
                )
            )
            if not (inner and is_wrapper):
                break
            files, origin = inner, origin / top
        return files, origin

    def _download(self, files: list[File], depth: int = DEEPEST) -> Uploads:
        """What a course site named among these files, or in the folders that wrap them."""
        with suppress(Unclear):
            if uploads := recognise(files, self.assignment, self.layout):
                return uploads
        top = _only_folder(files)
        return self._download(_inside(top, files), depth - 1) if top and depth > 1 else {}

    def _add_uploads(self, files: list[File], origin: Path) -> list[File]:
        """Returns the files that no course site named."""
        uploads = recognise(files, self.assignment, self.layout)
        zips = {f.name[:-4]: one for f, one in uploads.items() if names.ZIP.search(f.name)}
        for file in files:  # a student's zip may have been unpacked beside itself
            if (top := file.name.partition("/")[0]) in zips and file not in uploads:
                uploads[file] = replace(zips[top], file=file)
        self.uploads += [(origin, upload) for upload in uploads.values()]
        has_index = any(upload.person.site == "Brightspace" for upload in uploads.values())
        return [f for f in files if f not in uploads and not (has_index and f.name == "index.html")]

    def _add_class(self, files: list[File], origin: Path, depth: int = 0) -> None:
        hidden = [file for file in files if file.hidden and file.name.startswith(".")]
        stems = {PurePosixPath(file.name).stem for file in files}
        hidden = [f for f in hidden if _saved_from(f) not in stems]
        if passed_over := self._answers_in(hidden):
            where = printable(str(origin))
            self.notes.append(f"In `{where}`, hidden folders were passed over: {passed_over}.")
        files = [file for file in files if not (file.hidden and file.name.startswith("."))]
        students = self._plain_students(self._add_uploads(files, origin), origin)
        if self.layout != Layout.PLAIN and depth < DEEPEST:
            for entry in self._classes_among(students, origin, depth):
                inner = self._unwrapped(_contents(entry, students.pop(entry).files), origin / entry)
                self._add_class(*inner, depth + 1)
        self.students += _with_enclosures(students)

    def _classes_among(self, students: dict[str, Student], origin: Path, depth: int) -> list[str]:
        """The subfolders and zips that hold a class. One that only may is not graded."""
        downloads = self._downloads_among(students)
        rest = {entry: one.files for entry, one in students.items() if entry not in downloads}
        asked = self.layout == Layout.SECTIONS
        crowded, are_most = ({}, True) if asked and not depth else crowds(rest, self.assignment)
        if asked and are_most:
            inside = {entry: _contents(entry, own) for entry, own in rest.items()}
            return [*downloads, *(e for e in rest if may_be_a_section(inside[e], self.assignment))]
        if are_most:
            raise Unclear(
                [printable(str(origin / one.file)) for found in crowded.values() for one in found],
                sections="each subfolder or zip is a class",
                plain="each is one student's",
            )
        for entry, found in crowded.items():
            student = students[entry]
            doubt = (
                f"{wording.series(work_in(student.files))} may be from different students. "
                f"If so, give `{student.origin}` as one more path, after unpacking any zip that "
                "it is in; or `--layout sections`, if every subfolder is a class."
            )
            if look_like_a_class(found):
                student.problem = f"{doubt} If not, grade with `--layout plain`."
            else:
                student.notes.append(doubt)
        return downloads

    def _downloads_among(self, students: dict[str, Student]) -> list[str]:
        people = {
            entry: headcount(uploads)
            for entry, student in students.items()
            if (uploads := self._download(_contents(entry, student.files)))
        }
        # A student may give their own file a name like a site's, so one person proves little.
        is_wrapper = len(students) == 1 and all(
            "/" not in e or not owner(e, self.assignment) for e in students
        )
        return list(people) if is_wrapper or max(people.values(), default=0) > 1 else []

    def _plain_students(self, files: Sequence[File], origin: Path) -> dict[str, Student]:
        """A student for each loose file, by its name, and each subfolder, by its name and `/`."""
        students: dict[str, Student] = {}
        for file in files:
            top, slash, _ = file.name.partition("/")
            name = top if slash else PurePosixPath(top).stem
            student = students.setdefault(
                top + slash, Student(name, [], printable(str(origin / top)))
            )
            student.files.append(file)
        # In nbgrader's `submitted`, each student has a folder for each assignment.
        name = self.assignment.name
        by_assignment = origin.resolve().name == "submitted" and any(
            file.name.split("/")[1:-1] == [name] for file in files
        )
        for entry, student in students.items():
            ours = [file for file in student.files if file.name.startswith(f"{entry}{name}/")]
            if (ours or by_assignment) and all(f.name.count("/") > 1 for f in student.files):
                others = (file for file in {*student.files} - {*ours} if not _saved_from(file))
                if elsewhere := self._answers_in(others):
                    student.notes.append(f"Only the folder `{name}` counts, and not {elsewhere}.")
                student.files = ours
        return students

    def _answers_in(self, files: Iterable[File]) -> str:
        found = attempts_in(files, self.assignment, hidden=True)
        answering = sorted(one.name for one in found if one.answers(self.assignment))
        return wording.series(answering) if answering else ""


def resolved(path: Path) -> Path:
    """Where a path is. A link to a file is not followed."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _with_enclosures(students: dict[str, Student]) -> list[Student]:
    """A loose file is a student's, unless it is a print or a backup of another's work."""

    def rank(entry: str) -> tuple[bool, bool]:
        aside = names.BACKUP.search(entry) or names.ALONGSIDE.search(entry)
        is_work = entry.endswith("/") or names.may_be_work(entry)
        return bool(aside), not is_work

    stems = Counter(student.id for student in students.values())
    kept: list[Student] = []
    by_stem: dict[str, Student] = {}
    for entry in sorted(students, key=rank):
        student, (is_aside, is_unknown) = students[entry], rank(entry)
        stem = PurePosixPath(names.BACKUP.sub("", entry)).stem if is_aside else student.id
        if is_aside and stem in by_stem and (is_unknown or names.BACKUP.search(entry)):
            by_stem[stem].files += student.files
            continue
        if is_unknown and not is_aside and stems[stem] > 1:  # `s.one` and `s.two`
            student.id = entry
        kept.append(student)
        by_stem.setdefault(student.id, student)
    return kept


def _saved_from(file: File) -> str | None:
    """The stem of the notebook that this is a checkpoint of, if it is one."""
    stem = PurePosixPath(file.name).stem
    return stem.removesuffix("-checkpoint") if CHECKPOINTS in file.name else None


def _listing(folder: Path, skipped: Collection[Path]) -> list[File]:
    files: list[File] = []
    whole = folder.resolve()
    for entry in sorted(folder.iterdir()):
        if whole / entry.name in skipped or entry.name in CLUTTER:
            continue
        if entry.is_dir() and not entry.is_symlink():
            files += _files_of(entry, entry.name)
        elif not is_clutter(entry.name):
            files.append(file_at(entry))
    return files


def _files_of(folder: Path, name: str) -> list[File]:
    """A folder's files. It counts even when empty, as does a subfolder, which may be a student."""
    files = list(files_in(folder, f"{name}/"))
    if name.startswith("."):
        return files
    filled = {file.name.split("/")[1] for file in files}
    with suppress(OSError):
        empty = (path.name for path in folder.iterdir() if printable(path.name) not in filled)
        files += [empty_folder(f"{name}/{one}") for one in sorted(empty) if not is_clutter(one)]
    return files or [empty_folder(name)]


def _contents(entry: str, files: list[File]) -> list[File]:
    return _inside(entry, files) if entry.endswith("/") else _members(files[0])


def _only_folder(files: Sequence[File]) -> str:
    tops = {"".join(file.name.partition("/")[:2]) for file in files if not file.hidden}
    return top if len(tops) == 1 and (top := tops.pop()).endswith("/") else ""


def _inside(folder: str, files: Sequence[File]) -> list[File]:
    return [replace(f, name=f.name.removeprefix(folder)) for f in files if f.name != folder]


def _members(file: File) -> list[File]:
    """The members of a zip; none if it is anything else, or damaged."""
    files: list[File] = []
    if names.ZIP.search(file.name):
        with suppress(Unreadable):
            files = file.members()
    room = MOST_UNPACKED
    for position, member in enumerate(files):
        room -= member.size if member.size <= LARGEST_FILE else 0
        if room < 0:
            refusal = f"is past the limit of {MOST_UNPACKED // 10**9} GB for a zip; unpack it first"
            files[position] = replace(member, refusal=refusal)
    return files
