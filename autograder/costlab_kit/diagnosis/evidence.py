"""Everything that is known about a failing function."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from .. import syntax
from ..model import Definition, Exercise, Outcome, Pair, Subject


@dataclass(frozen=True)
class Evidence:
    exercise: Exercise
    subject: Subject
    outcomes: Sequence[Outcome]  # one for each practice case
    again: Sequence[Outcome]  # the first few cases, called a second time
    earlier: Collection[str]  # exercises that were judged on their own

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(zip(self.exercise.cases, self.outcomes, strict=True))

    @cached_property
    def wrong(self) -> list[Pair]:
        return [pair for pair in self.pairs if not self.exercise.right(*pair)]

    @property
    def mostly_right(self) -> bool:
        return len(self.wrong) * 2 < len(self.pairs)

    @property
    def occasion(self) -> str:
        """A sentence on what is special about the failure on show, if few cases fail."""
        kind = self.wrong[0][0].kind
        return f"In this call {kind}. " if kind and self.mostly_right else ""

    @cached_property
    def comparable(self) -> list[Pair]:
        """The cases where numbers of the right shape came back."""
        return [(case, got) for case, got in self.pairs if got.shape == case.want.shape]

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The function and its helpers, leaving out the other exercises."""
        reached = syntax.reached_from(self.subject, self.exercise.name)
        return {name: found for name, found in reached.items() if name not in self.earlier}
