"""Judge many students at once, and join each judgement to what the download says of the work."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from costlab_kit.judging import wording

from ..assignment.catalogue import lessons
from ..assignment.model import Assignment
from ..grading.excerpts import excerpts
from ..grading.grader import Grader
from ..grading.results import Submission
from ..marking import times
from ..sandbox.forks import shared_out
from ..submission.candidate import Candidate
from ..submission.reader import Unreadable
from ..text import decoded
from .finding import Student
from .sites import Upload


def judge_all(grader: Grader, students: Sequence[Student], jobs: int) -> list[Submission]:
    for shared in grader.hidden, lessons():  # once, and not in each job
        shared.make()
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    judged = shared_out(lambda at: judge(grader, students[at]), len(students), jobs, grader.sandbox)
    # It draws with no thread of its own, which would be unsafe to fork beside.
    bar = Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    )
    with closing(judged), bar:
        found = dict(bar.track(judged, len(students), description="Grading"))
    return [found[at] for at in range(len(students))]


def judge(grader: Grader, student: Student) -> Submission:
    submission, chosen = _judge_latest(grader, student)
    submission = signed(submission, student, grader.assignment)
    if not chosen or submission.problem:  # with no digest, the same code is new to `--add`
        return submission
    return with_code(submission, chosen, grader.assignment)


def with_code(submission: Submission, chosen: Candidate, assignment: Assignment) -> Submission:
    code = {}
    with suppress(Exception):  # like advice, these are never worth a score
        code = excerpts(chosen, submission.exercises, assignment)
    return replace(submission, code=code, digest=chosen.work.digest)


def signed(submission: Submission, student: Student, assignment: Assignment) -> Submission:
    own = replace(
        submission,
        notes=[*submission.notes, *student.notes],
        name=student.name,
        site_id=student.site_id,
        late=student.late,
        handed_in=(collected := _collected(student, assignment)),
        attempt=int(collected.timestamp()) if collected else None,
    )
    holding = (one for one in student.uploads if one.file.holds(own.file))
    upload = next(holding, student.uploads[0] if student.uploads else None)
    return from_site(replace(own, late=upload.late), upload) if upload else own


def from_site(submission: Submission, upload: Upload) -> Submission:
    site, time, order = upload.person.site, upload.time, upload.attempt
    return replace(submission, site=site, handed_in=time, attempt=order, reply_to=upload.reply_to)


def _collected(student: Student, assignment: Assignment) -> datetime | None:
    """The time on nbgrader's receipt."""
    for file in student.files:
        if file.name.partition("/")[2] == f"{assignment.name}/timestamp.txt":
            with suppress(Unreadable):
                time = times.read(decoded(file.read())[0].strip())
                return time and time.replace(tzinfo=time.tzinfo or UTC)
    return None


def _judge_latest(grader: Grader, student: Student) -> tuple[Submission, Candidate | None]:
    """The latest attempt that isn't for another assignment."""
    assignment = grader.assignment
    if student.problem:
        return Submission(student.id, assignment.max_score, problem=student.problem), None
    earlier, notes = list(student.earlier), []
    submission, chosen = grader.grade(student.id, student.files)
    while earlier and chosen and chosen.meant_for_other_than(assignment):
        notes += [
            f"The later `{chosen.name}` is for another assignment, so earlier work was graded."
        ]
        submission, chosen = grader.grade(student.id, earlier.pop(0))
    if earlier:
        passed_over = wording.series(file.name for files in earlier for file in files)
        notes += [f"The latest attempt counts, and not {passed_over}."]
    return replace(submission, notes=[*submission.notes, *notes]), chosen
