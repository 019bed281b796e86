"""The object that a lesson's cells talk to."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from . import notes, practice, syntax, wording
from .judge import judge
from .live import Live
from .model import Args, Outcome, Result


class Lesson:
    """Checks, hints, pictures and questions for the functions in `namespace`."""

    def __init__(self, assignment: str, namespace: dict[str, Any]) -> None:
        self.package = practice.public_package(assignment)
        self.exercises = practice.load(assignment)
        self.namespace = namespace
        self._subject = Live(namespace)
        self._hints_seen: Counter[str] = Counter()

    def check(self, exercise: str) -> None:
        """Try your function on the practice cases, and say what is wrong if anything is."""
        if self._knows(exercise):
            result = self.result(exercise)
            notes.verdict(result)
            if result.status != "passed" and "NBGRADER_EXECUTION" in os.environ:
                print(result.message, file=sys.stderr)  # nbgrader passes a cell without this

    def hint(self, exercise: str = "") -> None:
        """Show the next hint, by default for the first unsolved exercise. Run it again for more."""
        unsolved = (name for name in self.exercises if self.result(name).status != "passed")
        exercise = exercise or next(unsolved, list(self.exercises)[-1])
        if self._knows(exercise):
            notes.remark(wording.hint(self.exercises[exercise], self._hints_seen[exercise]))
            self._hints_seen[exercise] += 1

    def progress(self) -> None:
        """Show where you stand on each of this notebook's exercises."""
        notes.progress([self.result(name) for name in self.exercises if name in self.namespace])

    def show(self, picture: str) -> None:
        """Draw a picture with your own functions."""
        from . import drawing  # matplotlib is slow to import, and checks don't need it

        drawing.show(self, picture)

    def ask(self, question: str) -> None:
        """Ask an ungraded question."""
        from . import questions

        questions.ask(self, question)

    def result(self, exercise: str) -> Result:
        earlier = list(self.exercises)[: list(self.exercises).index(exercise)]
        reached = syntax.reached_from(self._subject, exercise)
        unsolved: list[str] = []
        for name in [*filter(reached.__contains__, earlier), exercise]:
            result = judge(self.exercises[name], self._subject, earlier, unsolved)
            if result.status != "passed":
                unsolved.append(name)
        if result.status != "passed" and (reused := self._subject.reused_name(exercise)):
            message = (
                f"`{reused}` is no longer a function: a line such as `{reused} = ...` has reused "
                "its name. Choose another name there, then restart the kernel and run all cells."
            )
            return Result(exercise, "failed", 0, result.max_points, None, message)
        return result

    def call(self, exercise: str, calls: Sequence[Args]) -> list[Outcome]:
        return self._subject.run(exercise, calls)

    def _knows(self, exercise: str) -> bool:
        if exercise not in self.exercises:
            name = getattr(exercise, "__name__", None)
            notes.remark(
                f'Put the name in quotes: `"{name}"`.'
                if name
                else wording.unknown("exercise in this lesson", str(exercise), self.exercises)
            )
        return exercise in self.exercises
