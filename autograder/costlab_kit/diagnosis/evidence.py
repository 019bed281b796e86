"""Everything that is known about a failing function."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..judging import syntax
from ..judging.model import Case, Definition, Exercise, Outcome, Pair, Subject
from ..judging.values import leaves


@dataclass(frozen=True)
class Evidence:
    exercise: Exercise
    subject: Subject
    outcomes: Sequence[Outcome]  # one for each practice case
    again: Sequence[Outcome]  # the first few cases, called a second time
    earlier: Collection[str]  # exercises that were judged on their own
    guarded: bool = False  # whether the code could have read a private answer, and may hand it back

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
        where = self.wrong[0][0].where
        return f"In this call {where}. " if where and self.mostly_right else ""

    @cached_property
    def comparable(self) -> list[Pair]:
        """The cases where numbers of the right shape came back."""
        return [(case, got) for case, got in self.pairs if _alike(case, got)]

    @cached_property
    def calculates(self) -> bool:
        """Whether the results are floats, so that advice about arithmetic and arrays fits."""
        wants = [case.want for case in self.exercise.cases]
        floats = (type(leaf) is float for want in wants for leaf in leaves(want.value))
        return all(want.shape is not None for want in wants) and any(floats)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The function and its helpers, leaving out the other exercises."""
        reached = syntax.reached_from(self.subject, self.exercise.name)
        return {name: found for name, found in reached.items() if name not in self.earlier}

    def may_quote(self, text: str) -> bool:
        """Whether text that the code has produced may be shown to its writer."""
        written = (line for found in self.definitions.values() for line in found.lines)
        return not self.guarded or any(text in line for line in written)


def _alike(case: Case, got: Outcome) -> bool:
    return got.shape is not None and got.shape == case.want.shape
