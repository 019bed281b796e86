"""Grade a class from start to finish."""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from costlab_kit.judging import wording

from ..assignment.model import Assignment
from ..grading import results
from ..grading.grader import Grader, new_seed
from ..sandbox.processes import Confinement, SandboxFault, affordable_jobs
from ..submission.choosing import Candidate
from . import pages
from .finding import Student
from .layout import Layout
from .roster import roster
from .store import Store
from .summary import Summary

LONGEST_EXAMPLE = 1500  # characters of a student's function in the report


class Graded(NamedTuple):
    submission: results.Submission
    page: bytes  # compressed, since every page waits in memory until all can be written
    failed_code: dict[tuple[str, str], str]


def grade_class(
    assignment: Assignment,
    paths: Sequence[Path],
    out: Path,
    seed: int | None = None,
    jobs: int | None = None,
    confinement: Confinement = "required",
    layout: Layout | None = None,
) -> Summary:
    store = Store(out, assignment.name)
    students, notes = roster(paths, assignment, out, layout)
    seed = next(found for found in (seed, store.seed, new_seed()) if found is not None)
    # More jobs than cores, so that a hanging submission leaves no core to itself.
    jobs = affordable_jobs(jobs or min(2 * (os.cpu_count() or 1), 16))
    with Grader(assignment, seed, confinement) as grader:
        graded = _grade_all(grader, students, jobs)
    submissions = [one.submission for one in graded]
    code = {key: source for one in graded for key, source in one.failed_code.items()}
    confined = confinement in ("required", "unprivileged")
    summary = Summary(assignment, submissions, code, confined, notes)
    document = results.document(assignment.name, seed, submissions, confined=confined, notes=notes)

    def files() -> Iterator[tuple[str, bytes]]:
        for one in graded:
            yield str(one.submission.feedback), zlib.decompress(one.page)
        yield "grades.csv", pages.grades(summary)
        yield "report.html", pages.report(summary).encode()
        yield "results.json", json.dumps(document).encode()

    summary.set_aside = store.replace(files(), {student.id for student in students})
    return summary


def _grade_all(grader: Grader, students: Sequence[Student], jobs: int) -> list[Graded]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(partial(_grade, grader), student) for student in students]
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        ) as bar:
            for _ in bar.track(as_completed(futures), len(futures), description="Grading"):
                if not grader.sandbox.working:
                    raise SandboxFault(
                        "The grader's own process was ended, so nothing was written."
                    )
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [future.result() for future in futures]


def _grade(grader: Grader, student: Student) -> Graded:
    submission, chosen = _grade_latest(grader, student)
    submission = replace(
        submission,
        notes=[*submission.notes, *student.notes],
        name=student.name,
        site_id=student.site_id,
        late=student.late,
        feedback=pages.feedback_name(student.id),
    )
    page = pages.feedback(grader.assignment, submission, chosen.work if chosen else None)
    attempts, code = chosen.program.attempts() if chosen else {}, {}
    for result in submission.exercises:
        if result.status == "failed" and (found := attempts.get(result.name)):
            lines = found.lines[found.node.lineno - 1 : found.node.end_lineno]
            code[student.id, result.name] = "\n".join(lines)[:LONGEST_EXAMPLE]
    return Graded(submission, zlib.compress(page.encode(), 1), code)


def _grade_latest(grader: Grader, student: Student) -> tuple[results.Submission, Candidate | None]:
    """The latest attempt that isn't for another assignment."""
    assignment = grader.assignment
    if student.problem:
        return results.Submission(student.id, assignment.max_score, problem=student.problem), None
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
