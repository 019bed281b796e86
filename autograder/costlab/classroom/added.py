"""Work that `--add` brought in. The results folder keeps a copy, so that it outlives a regrade."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import CostlabError
from ..grading.results import Submission
from ..marking.people import People
from ..reporting.naming import file_name
from ..reporting.replies import zipped
from ..submission.files import file_at
from ..submission.reader import Unreadable
from .finding import Student
from .store import ADDED


def copy_name(work: Submission) -> str:
    """The site's id is part of it, as namesakes may be added in different runs."""
    whose = (
        work.student if work.site_id in (None, work.student) else f"{work.student} {work.site_id}"
    )
    return f"{ADDED}/{file_name(whose)}.zip"


def copy_of(student: Student, work: Submission) -> bytes:
    """Of the attempt that was graded."""
    attempts = [student.files, *student.earlier]
    graded = (own for own in attempts if any(f"{work.file}".startswith(f.name) for f in own))

    def contents() -> Iterator[tuple[str, bytes]]:
        for file in next(graded, student.files):
            with suppress(Unreadable):
                yield file.name, file.read()

    return zipped(contents())


def still_there(added: Iterable[Submission], folder: Path) -> list[Submission]:
    """Deleting the copy withdraws the work."""
    return [work for work in added if (folder / copy_name(work)).is_file()]


def as_student(work: Submission, folder: Path) -> Student:
    try:
        files = file_at(folder / copy_name(work)).members()
    except Unreadable as problem:
        raise CostlabError(f"`{folder / copy_name(work)}` {problem}. Delete it.") from problem
    # Of several files, the names that the student gave may have decided which is the work.
    graded = [file for file in files if f"{work.file}/".startswith(f"{file.name}/")]
    return Student(work.student, graded or files, copy_name(work))


def judged_again(work: Submission, new: Submission) -> Submission:
    if work.problem and new.problem:
        return replace(work, max_score=new.max_score)
    kept = ("notes", "site", "name", "site_id", "late", "handed_in", "reply_to")
    return replace(new, **{name: getattr(work, name) for name in kept})


def is_superseded(work: Submission, before: People, now: People) -> bool:
    """Whether the download has answers from this student that are new since these were added."""
    new = answers_of(work, now)
    return any(new) and new != answers_of(work, before)


def answers_of(work: Submission, people: People) -> list[list[list[str]]]:
    return [answers(one.work) for one in people.holders(work)[:1] if one.work]


def answers(work: Submission) -> list[list[str]]:
    return [own[0].lines for own in work.code.values()]
