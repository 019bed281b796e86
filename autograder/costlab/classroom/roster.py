"""From the paths that an instructor gives to a list of students. Nobody is dropped or merged."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from costlab_kit.judging import wording

from ..assignment.model import Assignment
from ..errors import CostlabError
from ..submission import names
from ..submission.choosing import attempts_in
from ..submission.files import File, printable
from ..submission.reader import Unreadable
from .downloads import SITES
from .finding import Finder, Student, resolved
from .layout import Layout
from .overlap import results_among
from .sites import Person, Upload

MOST_STUDENTS = 20_000


def roster(
    paths: Sequence[Path],
    assignment: Assignment,
    out: Path,
    layout: Layout | None = None,
    skipped: Collection[Path] = (),
) -> tuple[list[Student], list[str]]:
    """The students, and notes on files that are no student's."""
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise CostlabError(f"`{path}` doesn't exist.")
    finder = Finder(assignment, layout)
    aside = {*results_among(paths, out, assignment, layout), *map(resolved, skipped)}
    finder.add_paths([path for path in paths if resolved(path) not in aside], aside)
    students = [*finder.students, *_site_students(finder.uploads, assignment)]
    where = wording.series(map(str, paths))
    if not students:
        raise CostlabError(" ".join([f"There are no submissions in {where}.", *finder.notes]))
    if layout in SITES and not finder.uploads:
        raise CostlabError(f"Nothing in {where} is named as {str(layout).title()} names files.")
    students.sort(key=lambda student: (student.id.casefold(), student.origin))
    _tell_apart(students)
    for student in students[MOST_STUDENTS:]:
        refusal = f"is past the limit of {MOST_STUDENTS:,} students; grade the class in parts"
        student.files = [replace(file, refusal=refusal) for file in student.files]
    return students, finder.notes


def _site_students(
    found: Sequence[tuple[Path, Upload]], assignment: Assignment
) -> Iterator[Student]:
    by_person: dict[tuple[str | None, ...], list[tuple[Path, Upload]]] = defaultdict(list)
    for download, upload in found:
        by_person[upload.person[:3]].append((download, upload))
    for own in by_person.values():
        person = max((upload.person for _, upload in own), key=lambda one: bool(one.name))
        yield _site_student(person, _once_each(own), assignment)


def _site_student(person: Person, uploads: Sequence[Upload], assignment: Assignment) -> Student:
    sent = [upload for upload in uploads if not upload.is_receipt]
    work = [upload for upload in sent if names.may_be_work(upload.file.name)] or sent
    late = any(upload.late for upload in work)
    is_dated = all(upload.attempt is not None for upload in sent)

    def order(upload: Upload) -> tuple[int | None, bool]:
        return upload.attempt if is_dated else 0, late and upload.late

    attempts = groupby(sorted(sent, key=order, reverse=True), order)
    latest, *earlier = [[upload.file for upload in own] for _, own in attempts] or [[]]
    origin = (latest or [uploads[0].file])[0].name
    student = Student(person.student, latest, origin, person.name, person.site_id, late)
    student.earlier = earlier
    student.uploads = sorted(sent, key=lambda one: (order(one), one in work), reverse=True)
    if typed := attempts_in((one.file for one in uploads if one.is_receipt), assignment):
        receipts = wording.series(one.name for one in typed)
        student.notes.append(f"Code that was typed into {receipts} was not graded.")
    return student


def _once_each(found: Sequence[tuple[Path, Upload]]) -> list[Upload]:
    """One person's uploads. Several downloads may repeat a file, or reuse its name for another."""
    if len({download for download, _ in found}) == 1:
        return [upload for _, upload in found]
    distinct: dict[tuple[str, bytes | File], Upload] = {}
    for download, upload in sorted(found, key=lambda pair: pair[1].attempt or 0):
        content: bytes | File = upload.file
        with suppress(Unreadable):
            content = upload.file.read()
        file = replace(upload.file, name=f"{printable(str(download))}/{upload.file.name}")
        distinct[upload.file.name, content] = replace(upload, file=file)
    return list(distinct.values())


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
