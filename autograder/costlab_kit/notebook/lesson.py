"""The object that a lesson's cells talk to."""

import os
import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..judging import values, wording
from ..judging.model import Result
from . import notes, spelling
from .checks import Checks


class Lesson(Checks):
    """Checks, hints, pictures and questions for the functions in `namespace`."""

    def __init__(self, assignment: str, namespace: dict[str, Any]) -> None:
        try:
            super().__init__(assignment, namespace)
        except FileNotFoundError as missing:
            is_script = "__file__" in namespace and not notes.ipython()
            raise notes.briefly(
                SystemExit(missing) if is_script else missing, str(missing)
            ) from None
        namespace |= {name: values.unpack(data) for name, data in self.practice.data.items()}
        self._hints_seen: Counter[str] = Counter()
        spelling.spell_out_in_output()

    @notes.stoppable()
    def check(self, exercise: str = "") -> None:
        """Say whether your function is right, and if not, why. By default, the first unsolved."""
        if exercise and not self._knows(exercise):
            return
        if result := self.result(exercise) if exercise else self._first_unsolved():
            notes.verdict(result, bool(self.exercises[result.name].hints))
            if result.status != "passed" and "NBGRADER_EXECUTION" in os.environ:
                print(result.brief, file=sys.stderr)  # nbgrader passes a cell without this
        else:
            self.progress()

    @notes.stoppable()
    def hint(self, exercise: str = "", number: int = 0) -> None:
        """Show the next hint, or the one with that number. By default, for the first unsolved."""
        if not exercise:
            exercise = (self._first_unsolved() or list(self.exercises.values())[-1]).name
        if self._knows(exercise):
            is_chosen = isinstance(number, int) and number > 0
            seen = self._hints_seen[exercise] = (
                number if is_chosen else self._hints_seen[exercise] + 1
            )
            notes.hint(exercise, self.exercises[exercise].hints, seen)

    @notes.stoppable()
    def progress(self) -> None:
        """Show where you stand on each of this notebook's exercises."""
        names = self._assigned()
        notes.progress([*map(self.result, names)], {*names} - self.namespace.keys())

    @notes.stoppable()
    def show(self, picture: str) -> None:
        """Draw a picture with your own functions."""
        from . import drawing  # matplotlib is slow to import, and checks don't need it

        drawing.show(self, picture)

    def ask(self, question: str, answer: str = "") -> None:
        """Ask an ungraded question. Where you can't click, give your answer's letter."""
        from . import questions

        questions.ask(self.practice.questions, question, answer)

    def _assigned(self) -> list[str]:
        """An instructor may have deleted an exercise's cells from an nbgrader notebook."""
        graded = []
        with suppress(OSError, ValueError):
            saved = Path(f"{self.name}.ipynb").read_text("utf-8")
            graded = re.findall(r'"grade_id": ?"check-(\w+)"', saved)
        return [name for name in self.exercises if name in graded] or [*self.exercises]

    def _first_unsolved(self) -> Result | None:
        results = map(self.result, self._assigned())
        return next((result for result in results if result.status != "passed"), None)

    def _knows(self, exercise: str) -> bool:
        if exercise not in [*self.exercises]:
            name = getattr(exercise, "__name__", None)
            notes.remark(
                f'Put the name in quotes: `"{name}"`.'
                if name
                else wording.unknown("exercise in this lesson", str(exercise), self.exercises)
            )
            return False
        return True
