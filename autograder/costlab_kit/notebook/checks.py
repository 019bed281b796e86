"""Verdicts on the functions in a namespace, from an assignment's practice cases."""

from collections.abc import Sequence
from typing import Any

from ..diagnosis.advice import explain
from ..judging import practice, syntax, wording
from ..judging.looks import OUT_OF_STEP
from ..judging.model import Args, Definition, Error, Outcome, Result
from ..judging.verdict import settle_all
from .live import Live


class Checks:
    def __init__(self, assignment: str, namespace: dict[str, Any]) -> None:
        self.name, self.namespace = assignment, namespace
        self.practice = practice.load(assignment)
        self.exercises = self.practice.exercises
        self._subject = Live(namespace, self.practice.libraries)

    def result(self, exercise: str) -> Result:
        earlier = list(self.exercises)[: list(self.exercises).index(exercise)]
        reached = syntax.reached_from(self._subject, exercise)
        needed = [self.exercises[name] for name in (*filter(reached.get, earlier), exercise)]
        result = explain(settle_all(needed, self._subject, {})[-1], earlier)
        if result.status != "passed" and (problem := self._out_of_step(exercise, earlier, reached)):
            return Result(exercise, "failed", 0, result.max_points, OUT_OF_STEP, problem)
        return result

    def call(self, exercise: str, calls: Sequence[Args]) -> list[Outcome]:
        return self._subject.run(exercise, calls)

    def cell_error(self, exercise: str) -> Error | None:
        return self._subject.cell_error(exercise)

    def _out_of_step(
        self, exercise: str, earlier: list[str], reached: dict[str, Definition]
    ) -> str:
        """What is wrong with the cells that have been run, whatever the function's own code."""
        if reused := self._subject.reused_name(exercise, reached):
            return (
                f"`{reused}` is no longer a function: a line such as `{reused} = ...` has reused "
                "its name. Choose another name there, then restart the kernel and run all cells."
            )
        used = {one.id for found in reached.values() for one in syntax.outside_names(found.node)}
        not_run = [one for one in earlier if one in used - self.namespace.keys()]
        if broken := next(filter(self.cell_error, not_run), None):
            return f"`{exercise}` uses `{broken}`, whose cell has an error. Mend that first."
        if not_run:
            cells = "cells that define" if not_run[1:] else "cell that defines"
            return (
                f"Run the {cells} {wording.series(not_run)}, which `{exercise}` uses, and check "
                "again. After a restart, Python has forgotten every cell, so run them all."
            )
        return ""
