"""Grade one student's files. Every front end goes through this."""

import secrets
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Self

from costlab_kit import practice
from costlab_kit.judge import explain
from costlab_kit.model import Result
from costlab_kit.verdict import Verdict, settle_all

from . import CostlabError, doubts
from .authoring import Assignment
from .choosing import Candidate, choose
from .files import File
from .reader import Unreadable
from .results import Submission
from .sandbox import canary
from .sandbox.processes import Confinement, Sandbox
from .sandbox.remote import Remote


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
            self._exercises = list(practice.load(assignment.name).values())
            self._hidden = {task.name: task.hidden_cases(seed) for task in assignment.tasks}
            self._answers = [task.solution for task in assignment.tasks]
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
        remote = Remote(self.sandbox, chosen.program, names, assignment.set_up, self._answers)
        with closing(remote):
            verdicts = settle_all(self._exercises, remote.final, self._hidden)
            results = [
                self._explained(verdict, names[:count], chosen)
                for count, verdict in enumerate(verdicts)
            ]
        if not chosen.notes and all(result.status == "not_attempted" for result in results):
            chosen.notes.append(f"No exercise is attempted in `{chosen.name}`. Was it saved?")
        return results

    def _explained(self, verdict: Verdict, earlier: list[str], chosen: Candidate) -> Result:
        """The result, with a note for the instructor if the zero may not be the student's doing."""
        result = explain(verdict, earlier, self._reveal)
        with suppress(Exception):  # this is advice too, so a fault in it costs no score
            if result.status == "failed":
                result, note = doubts.about(result, verdict.attempt, chosen.work)
                chosen.notes += filter(None, [note])
            elif result.status == "not_attempted" and (
                found := chosen.whereabouts(result.name, self.assignment)
            ):
                result = replace(result, message=found)
                chosen.notes.append(found)
        return result
