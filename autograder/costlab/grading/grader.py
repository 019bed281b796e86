"""Grade one student's files. Every front end goes through this."""

import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from costlab_kit.diagnosis.advice import explain
from costlab_kit.judging.model import Result
from costlab_kit.judging.verdict import Verdict, settle_all

from ..assignment.folder import EXERCISES
from ..assignment.model import Assignment
from ..errors import CostlabError
from ..lazy import Lazy
from ..sandbox import canary
from ..sandbox.processes import Confinement, NotConfined, Sandbox
from ..sandbox.remote import OutOfTime, Remote
from ..submission.candidate import Candidate
from ..submission.choosing import choose
from ..submission.files import File
from ..submission.program import Program
from ..submission.reader import Unreadable
from . import doubts
from .results import Submission
from .versions import Host, Version

# Importing one of these takes longer than grading a submission, so it is done once for all workers.
OFTEN_IMPORTED = "fractions", "numpy.ma", "numpy.polynomial", "statistics"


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
        guarded: Sequence[Path] = (),
        may_be_online: bool = False,
        sandbox: Sandbox | None = None,
    ) -> None:
        """Confined code is shown to be kept from the `guarded` paths, and from the network.

        A `sandbox` that is given has to have that confinement, and the assignment's libraries.
        """
        self.assignment, self.confinement, self._reveal = assignment, confinement, reveal
        self._answers = [reference.solution for reference in assignment.references]
        self.sandbox = sandbox or Sandbox(
            confinement, [*assignment.imports(), *OFTEN_IMPORTED], assignment.set_up.libraries
        )
        try:
            self._exercises = assignment.exercises
            # Working them out may take importing SciPy, and only a right answer gets to them.
            self.hidden = Lazy(
                assignment.names, lambda n: assignment.reference(n).cases.hidden(seed)
            )
            if confinement in ("required", "unprivileged"):
                answers = assignment.folder.path / EXERCISES
                canary.prove(self.sandbox, answers, not may_be_online, guarded)
            if not assignment.published:
                self.prove_references()
        except BaseException:
            self.close()
            raise

    @classmethod
    def confined(
        cls, assignment: Assignment, seed: int, guarded: Sequence[Path] = (), hosted: bool = False
    ) -> Self:
        """Under Landlock or else, for root, in a jail. A `hosted` one may have to stay online."""
        try:
            return cls(assignment, seed, "required", guarded=guarded)
        except NotConfined:
            if sys.platform != "linux" or os.geteuid() != 0:
                raise
        return cls(assignment, seed, "unprivileged", guarded=guarded, may_be_online=hosted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.sandbox.close()

    @contextmanager
    def running(self, program: Program) -> Iterator[Version]:
        """The program as it finally stands, in workers that end with the block."""
        with closing(Remote(self.sandbox)) as remote:
            set_up = self.assignment.set_up.source
            yield Host(remote, program, self._exercises, set_up, self._answers).final

    @property
    def solved(self) -> Program:
        return Program(self._answers, self.assignment.set_up.libraries)

    def prove_references(self) -> None:
        """A reference that works only in its author's process would fail every student too."""
        try:
            with self.running(self.solved) as subject:
                verdicts = settle_all(self._exercises, subject, self.hidden)
                for reference, verdict in zip(self.assignment.references, verdicts, strict=True):
                    if verdict.status != "passed":
                        raise reference.error(
                            f"`{reference.name}` fails when it is graded as a student's answer. "
                            f"{doubts.own_failure(verdict.attempt)}"
                        )
        except OutOfTime as limit:
            raise CostlabError(f"The reference answers {limit}. Give them smaller cases.") from None

    def grade(self, student: str, files: Sequence[File]) -> tuple[Submission, Candidate | None]:
        """The submission's record, and the file that was graded. A fault leaves it no score."""
        chosen, problem = None, None
        results: list[Result] = []
        notes: list[str] = []
        try:
            chosen, notes = choose(files, self.assignment)
            results, notes = self._results(chosen, notes)
        except (Unreadable, OutOfTime) as cause:
            problem = f"`{chosen.name}` {cause}." if chosen else str(cause)
        except Exception as fault:
            detail = fault if isinstance(fault, CostlabError) else repr(fault)
            problem = (
                f"costlab itself failed, through no fault of the student's: {detail}. "
                "Grade this submission again."
            )
        file = chosen.name if chosen else None
        return Submission(student, self.assignment.max_score, results, problem, file, notes), chosen

    def _results(self, chosen: Candidate, notes: list[str]) -> tuple[list[Result], list[str]]:
        """Each exercise's result, and the notes for the instructor."""
        assignment, names = self.assignment, self.assignment.names
        if owner := chosen.meant_for_other_than(assignment):
            message = f"`{chosen.name}` is for the assignment `{owner}`, not `{assignment.name}`."
            blank = [
                Result(one.name, "not_attempted", 0.0, one.points, None, message)
                for one in assignment.references
            ]
            return blank, [*notes, message]
        self.hidden.make(chosen.program.attempts())  # while the sandbox may still be starting
        with self.running(chosen.program) as subject:
            verdicts = enumerate(settle_all(self._exercises, subject, self.hidden))
            starved = subject.host.loaded(subject).starved
            explained = [
                self._explained(one, names[:count], chosen, names[count] in starved)
                for count, one in verdicts
            ]
        results, notes = (
            [result for result, _ in explained],
            [*notes, *(n for _, n in explained if n)],
        )
        if not notes and all(result.status == "not_attempted" for result in results):
            notes.append(f"No exercise is attempted in `{chosen.name}`. Was it saved?")
        if chosen.may_share_names_with(assignment):
            notes.append(
                f"`{chosen.name}` was graded, but its set-up is for `{chosen.set_up_for}`."
            )
        return results, notes

    def _explained(
        self, verdict: Verdict, earlier: list[str], chosen: Candidate, is_starved: bool
    ) -> tuple[Result, str]:
        """The result, with a note for the instructor if the zero may not be the student's doing."""
        private = not (self._reveal or self.assignment.published)
        result = explain(verdict, earlier, self._reveal, private)
        with suppress(Exception):  # this is advice too, so a fault in it costs no score
            if result.status == "failed":
                is_guarded = private and verdict.says_more_when_mended
                attempt = verdict.as_submitted if is_guarded else verdict.attempt
                return doubts.with_our_part(result, attempt, chosen.work, is_starved)
            if result.status == "not_attempted" and (
                found := chosen.whereabouts(result.name, self.assignment)
            ):
                return replace(result, message=found), found
        return result, ""
