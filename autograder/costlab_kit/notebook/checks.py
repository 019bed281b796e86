"""Verdicts on the functions in a namespace, from an assignment's practice cases."""

from collections.abc import Sequence
from typing import Any

from ..diagnosis.advice import explain
from ..judging import practice, syntax
from ..judging.model import Args, Outcome, Result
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
        if result.status != "passed" and (reused := self._subject.reused_name(exercise)):
            message = (
                f"`{reused}` is no longer a function: a line such as `{reused} = ...` has reused "
                "its name. Choose another name there, then restart the kernel and run all cells."
            )
            return Result(exercise, "failed", 0, result.max_points, None, message)
        return result

    def call(self, exercise: str, calls: Sequence[Args]) -> list[Outcome]:
        return self._subject.run(exercise, calls)
