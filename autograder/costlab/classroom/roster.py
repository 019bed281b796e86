"""From the paths that an instructor gives to a list of students. Nobody is dropped or merged."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from costlab_kit import wording

from .. import CostlabError
from ..authoring import assignments
from ..choosing import CODE_SUFFIXES
from ..files import File, empty_folder, file_at, files_in, files_in_zip, is_clutter, printable
from ..reader import LARGEST_FILE, Unreadable
from . import sites

MOST_STUDENTS = 20_000
MOST_UNPACKED = 2_000_000_000  # bytes in one zip


@dataclass(slots=True)
class Student:
    id: str
    files: list[File]
    origin: str  # where the files are, for telling two students apart
    name: str | None = None
    site_id: str | None = None
    late: bool = False
    notes: list[str] = field(default_factory=list)
    earlier: list[File] = field(default_factory=list)  # from attempts before the latest


def roster(paths: Sequence[Path], assignment: str, out: Path) -> list[Student]:
    uploads: list[sites.Upload] = []
    students: list[Student] = []
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise CostlabError(f"`{path}` doesn't exist.")
    distinct = {path.parent.resolve() / path.name: path for path in paths}.values()
    for origin, files in _sources(list(distinct), out):
        recognised, others = sites.recognise(files)
        uploads += recognised
        students += _plain_students(others, origin, assignment)
    students += _site_students(uploads)
    if not students:
        raise CostlabError(f"There are no submissions in {wording.series(map(str, paths))}.")
    students.sort(key=lambda student: (student.id.casefold(), student.origin))
    _tell_apart(students)
    for student in students[MOST_STUDENTS:]:
        refusal = f"is past the limit of {MOST_STUDENTS:,} students; grade the class in parts"
        student.files = [replace(file, refusal=refusal) for file in student.files]
    return students


def _sources(paths: Sequence[Path], out: Path) -> Iterator[tuple[Path, list[File]]]:
    """Each folder or zip that holds a class, with its files."""
    loose: dict[Path, list[File]] = defaultdict(list)
    for path in paths:
        if not path.is_dir():
            if (members := _download(path)) and not _one_students(members, len(paths) > 1):
                yield path, members
            else:
                loose[path.parent].append(file_at(path))
            continue
        if out.resolve() == path.resolve():
            raise CostlabError("`--out` is the folder of submissions itself. Choose another.")
        files: list[File] = []
        for entry in sorted(path.iterdir()):
            if is_clutter(entry.name) or entry.resolve() == out.resolve():
                continue
            if entry.is_dir() and not entry.is_symlink():
                files += list(files_in(entry, f"{entry.name}/")) or [empty_folder(entry.name)]
            elif _from_a_site(members := _download(entry)):
                yield entry, members
            else:
                files.append(file_at(entry))
        yield path, files
    yield from loose.items()


def _from_a_site(members: Sequence[File]) -> bool:
    """Whether a zip that lies among submissions is a whole class's, and not one student's."""
    return len({upload.person for upload in sites.recognise(members)[0]}) > 1


def _one_students(members: Sequence[File], among_others: bool) -> bool:
    """Whether a zip that was named by itself is a student's, and not a class's."""
    owners = {_owner(file) for file in members if _may_be_work(file)}
    only_lessons = bool(owners) and owners <= assignments().keys()
    return not sites.recognise(members)[0] and (only_lessons or (among_others and len(owners) < 2))


def _download(path: Path) -> list[File]:
    """The members of a zip; none if it is anything else, or damaged."""
    files: list[File] = []
    if path.suffix.lower() == ".zip" and not file_at(path).refusal:
        with suppress(Unreadable):
            files = _unwrapped(files_in_zip(path))
    room = MOST_UNPACKED
    for position, file in enumerate(files):
        room -= file.size if file.size <= LARGEST_FILE else 0
        if room < 0:
            refusal = f"is past the limit of {MOST_UNPACKED // 10**9} GB for a zip; unpack it first"
            files[position] = replace(file, refusal=refusal)
    return files


def _unwrapped(files: list[File]) -> list[File]:
    """Zipping a class's folder puts everything inside one more folder."""
    tops = {file.name.partition("/")[:2] for file in files}
    if len(tops) != 1 or not tops.pop()[1] or sites.recognise(files)[0]:
        return files
    inner = [replace(file, name=file.name.partition("/")[2]) for file in files]
    owners = {_owner(file) for file in inner if _may_be_work(file)}
    return inner if len(owners) > 1 else files


def _owner(file: File) -> str:
    top, slash, _ = file.name.partition("/")
    return top if slash else PurePosixPath(top).stem


def _may_be_work(file: File) -> bool:
    return bool(CODE_SUFFIXES.search(file.name)) or file.name.lower().endswith(".zip")


def _plain_students(files: Sequence[File], origin: Path, assignment: str) -> list[Student]:
    """Each subfolder is a student, and so is each loose file."""
    folders: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if "/" in file.name:
            folders[_owner(file)].append(file)
    # In nbgrader's `submitted`, each student has a folder for each assignment.
    by_assignment = origin.resolve().name == "submitted" and any(
        file.name.split("/")[1:-1] == [assignment] for file in files
    )
    students = []
    for name, own in folders.items():
        ours = [file for file in own if file.name.startswith(f"{name}/{assignment}/")]
        only_folders = all(file.name.count("/") > 1 for file in own)
        chosen = ours if only_folders and (ours or by_assignment) else own
        students.append(Student(name, chosen, printable(str(origin / name))))
    with_work = {student.id: student for student in students}
    for file in sorted((f for f in files if "/" not in f.name), key=_may_be_work, reverse=True):
        if not _may_be_work(file) and _owner(file) in with_work:  # say, a PDF of the notebook
            with_work[_owner(file)].files.append(file)
        else:
            students.append(Student(_owner(file), [file], printable(str(origin / file.name))))
            with_work[_owner(file)] = students[-1]
    return students


def _site_students(uploads: Sequence[sites.Upload]) -> Iterator[Student]:
    by_person: dict[tuple[str, ...], list[sites.Upload]] = defaultdict(list)
    for upload in uploads:
        by_person[upload.person[:3]].append(upload)
    for own in by_person.values():
        own.sort(key=lambda upload: upload.attempt)
        sent = [(upload, upload.file) for upload in own if upload.file]
        work = [upload for upload, file in sent if _may_be_work(file)] or own
        latest, person = {upload.slot: upload.attempt for upload, _ in sent}, own[-1].person
        late = any(upload.late for upload in work)
        origin = sent[-1][1].name if sent else person.student
        student = Student(person.student, [], origin, person.name, person.site_id, late)
        for upload, file in sent:
            replaced = upload.attempt < latest[upload.slot] or upload.late < late
            (student.earlier if replaced else student.files).append(file)
        yield student


def _tell_apart(students: Sequence[Student]) -> None:
    """Give each student an id of their own, even to a spreadsheet that ignores case."""

    def key(text: str) -> str:
        return unicodedata.normalize("NFC", text).casefold()

    groups: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        groups[key(student.id)].append(student)
    taken = set(groups)
    for group in (group for group in groups.values() if len(group) > 1):
        origins = wording.series(student.origin for student in group[:10])
        for number, student in enumerate(group, start=1):
            student.notes.append(
                f"{len(group)} submissions would have had the same id, `{student.id}`, so each "
                f"has a row of its own: {origins}. This one is `{student.origin}`."
            )
            student.id += f" ({student.site_id or number})"
            while key(student.id) in taken:
                student.id += "+"
            taken.add(key(student.id))
