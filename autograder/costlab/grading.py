"""Grade one student's files. Every front end goes through this."""

import marshal
import secrets
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import Self

from costlab_kit import practice
from costlab_kit.judge import judge
from costlab_kit.model import Result

from . import CostlabError
from .authoring import Assignment
from .choosing import Candidate, choose
from .files import File
from .reader import Unreadable
from .results import Submission
from .sandbox import canary
from .sandbox.processes import Confinement, Sandbox
from .sandbox.remote import Job, Remote


def new_seed() -> int:
    return secrets.randbelow(2**53)  # whole in any JSON reader


class Grader:
    """Grades any number of submissions, from any number of threads, on the same hidden cases."""

    def __init__(
        self,
        assignment: Assignment,
        seed: int,
        confinement: Confinement = "required",
        reveal: bool = False,
    ) -> None:
        self.assignment, self._reveal = assignment, reveal
        self.sandbox = Sandbox(confinement, assignment.preload)
        try:
            self._exercises = practice.load(assignment.name)
            self._hidden = {task.name: task.hidden_cases(seed) for task in assignment.tasks}
            self._references = {
                name: _compiled("\n".join(task.solution for task in assignment.tasks[:count]))
                for count, name in enumerate(assignment.names, start=1)
            }
            if confinement in ("required", "unprivileged"):
                canary.prove(self.sandbox, network=confinement == "required")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.sandbox.close()

    def grade(self, student: str, files: Sequence[File]) -> tuple[Submission, Candidate | None]:
        """The submission's record, and the file that was graded. A fault leaves it no score."""
        submission = Submission(student, self.assignment.max_score)
        chosen = None
        try:
            chosen = choose(files, self.assignment)
            submission.file, submission.notes = chosen.name, chosen.notes
            submission.exercises = self._results(chosen)
        except Unreadable as problem:
            submission.problem = f"`{chosen.name}` {problem}." if chosen else str(problem)
        except Exception as fault:
            detail = fault if isinstance(fault, CostlabError) else repr(fault)
            submission.problem = (
                f"costlab itself failed, through no fault of the student's: {detail}. "
                "Grade this submission again."
            )
        return submission, chosen

    def _results(self, chosen: Candidate) -> list[Result]:
        assignment, names = self.assignment, self.assignment.names
        if owner := chosen.meant_for_other_than(assignment):
            message = (
                f"`{chosen.name}` is for the assignment `{owner.name}`, not `{assignment.name}`."
            )
            chosen.notes.append(message)
            return [
                Result(task.name, "not_attempted", 0.0, task.points, None, message)
                for task in assignment.tasks
            ]
        set_up = _compiled(assignment.set_up)
        job = Job(self.sandbox, chosen.program, names, set_up, self._references.__getitem__)
        results: list[Result] = []
        with closing(Remote(job)) as subject:
            for count, (name, exercise) in enumerate(self._exercises.items()):
                unsolved = [result.name for result in results if result.status != "passed"]
                hidden = self._hidden[name]
                result = judge(exercise, subject, names[:count], unsolved, hidden, self._reveal)
                if result.status == "not_attempted" and (
                    found := chosen.whereabouts(name, assignment)
                ):
                    result = replace(result, message=found)
                    chosen.notes.append(found)
                results.append(result)
        if not chosen.notes and all(result.status == "not_attempted" for result in results):
            chosen.notes.append(f"No exercise is attempted in `{chosen.name}`. Was it saved?")
        return results


@cache
def _compiled(source: str) -> bytes:
    return marshal.dumps(compile(source, "<costlab>", "exec"))
