"""What a function earns, from what it did on its cases. Nothing here asks why."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from . import syntax
from .comparing import difference
from .model import Case, Exercise, Outcome, Pair, Status, Subject, Trial
from .values import Path, leaves, unchanged

REPEATED = 3  # so many practice cases are called a second time
NEAR_MISS = 0.5
FIRST, LABORIOUS = 2, 4000  # cases, and steps on one of them

Hidden = Mapping[str, Sequence[Case]]  # by exercise


@dataclass(frozen=True)
class Attempt:
    """What one version of a function did."""

    exercise: Exercise
    subject: Subject
    practice: Sequence[Pair]  # as a rule each case, then the first few again; only these are quoted
    hidden: Sequence[Pair] = ()  # kept only if one is wrong
    mended: bool = False  # whether correct functions stood in for earlier ones

    @classmethod
    def practise(cls, exercise: Exercise, subject: Subject, mended: bool = False) -> "Attempt":
        cases = [*exercise.cases, *exercise.cases[:REPEATED]]
        calls = [case.args for case in cases]
        outcomes = subject.run(exercise.name, calls[:FIRST])
        start = cls(exercise, subject, _paired(cases[:FIRST], outcomes), mended=mended)
        if len(exercise.cases) > FIRST and start._is_lost_and_laborious():
            return start
        if not outcomes[-1].fatal and calls[FIRST:]:
            outcomes += subject.run(exercise.name, calls[FIRST:])
        return replace(start, practice=_paired(cases, outcomes))

    def _is_lost_and_laborious(self) -> bool:
        """Whether further cases would only keep the learner waiting for the same zero."""
        exercise, pairs = self.exercise, self.practice
        if all(exercise.right(*pair) for pair in pairs) or _places(pairs) is not None:
            return False
        if any(got.error for _, got in pairs):
            return False
        [got] = self.subject.run(exercise.name, [pairs[0][0].args], [Trial(steps=LABORIOUS)])
        return got.trace.steps > LABORIOUS

    def tested(self, hidden: Hidden) -> "Attempt":
        """With its outcomes on the hidden cases, unless it has nothing left to lose."""
        if not (self.share and (cases := hidden.get(self.exercise.name))):
            return self
        outcomes = self.subject.run(self.exercise.name, [case.args for case in cases], hidden=True)
        pairs = _paired(cases, outcomes)
        return replace(self, hidden=pairs) if self.misses(pairs) else self

    def misses(self, pairs: Sequence[Pair]) -> list[Pair]:
        right, spoils = self.exercise.right, self.exercise.spoils
        return [(case, got) for case, got in pairs if spoils(got) or not right(case, got)]

    @cached_property
    def share(self) -> float:
        """Of the points. A near miss is right but for rounding, or for changing an argument."""
        pairs = [*self.practice, *self.hidden]
        if all(self.exercise.right(*pair) for pair in pairs):
            return NEAR_MISS if any(self.exercise.spoils(got) for _, got in pairs) else 1.0
        return NEAR_MISS if rounding_places(pairs) else 0.0


def rounding_places(pairs: Sequence[Pair]) -> int | None:
    """To how many decimals every result is the right one rounded."""
    if (places := _places(pairs)) is None:
        return None
    # A constant, or a guess between two values, can look like the rounding of anything.
    given = {number for _, got in pairs for number in leaves(got.value)}
    wanted = {number for case, _ in pairs for number in leaves(case.gives)}
    is_varied = len(given) >= max(2, min(3, len(wanted)))
    return places if is_varied and float in map(type, wanted) else None


def _places(pairs: Sequence[Pair]) -> int | None:
    tried = range(16) if all(got.has_value for _, got in pairs) else ()
    return next((n for n in tried if all(_is_rounded(case, got, n) for case, got in pairs)), None)


def _is_rounded(case: Case, got: Outcome, places: int) -> bool:
    def close(number: float, want: float, part: Path) -> bool:
        allowed = 0.5001 * 10**-places + 1e-9 * abs(want) + case.floors.get(part, case.atol)
        return abs(number - want) <= allowed

    floats = (one for one in leaves(got.value) if type(one) is float)
    is_short = all(math.isclose(round(one, places), one, rel_tol=1e-15) for one in floats)
    return is_short and not difference(got.value, case.gives, close)


def _paired(cases: Sequence[Case], outcomes: list[Outcome]) -> list[Pair]:
    """A fatal outcome stands for the calls that it prevented."""
    return list(zip(cases, outcomes + outcomes[-1:] * (len(cases) - len(outcomes)), strict=True))


@dataclass(frozen=True)
class Verdict:
    status: Status
    attempt: Attempt  # the best one
    as_submitted: Attempt
    unsolved: Sequence[str]  # the earlier exercises that didn't pass

    @property
    def says_more_when_mended(self) -> bool:
        """Whether the best attempt did anything that it needed a reference's presence to do."""
        if len(self.attempt.practice) != len(self.as_submitted.practice):
            return self.attempt.mended
        return self.attempt.mended and not all(
            (one.error, one.foreign) == (other.error, other.foreign)
            and unchanged(one.value, other.value)
            for (_, one), (_, other) in zip(
                self.attempt.practice, self.as_submitted.practice, strict=True
            )
        )


def settle(first: Attempt, hidden: Hidden, unsolved: Sequence[str]) -> Verdict:
    """The verdict, given the `first` attempt: that of the code as it finally stands."""
    if first.share == 1:
        return Verdict("passed", first, first, unsolved)
    if _is_unwritten(first):
        return Verdict("not_attempted", first, first, unsolved)
    attempts = [first]
    for attempt in _other_attempts(first, unsolved):
        attempts.append(attempt.tested(hidden))
        if attempts[-1].share == 1:
            return Verdict("passed", attempts[-1], first, unsolved)
    return Verdict("failed", max(attempts, key=_merit), first, unsolved)


def settle_all(exercises: Sequence[Exercise], subject: Subject, hidden: Hidden) -> list[Verdict]:
    # All practice comes before any hidden case, so that one process serves for a right submission.
    practised = [Attempt.practise(exercise, subject) for exercise in exercises]
    tested = [attempt.tested(hidden) for attempt in practised]
    verdicts: list[Verdict] = []
    for first in tested:
        unsolved = [one.attempt.exercise.name for one in verdicts if one.status != "passed"]
        verdicts.append(settle(first, hidden, unsolved))
    return verdicts


def _is_unwritten(attempt: Attempt) -> bool:
    name, error = attempt.exercise.name, attempt.practice[0][1].error
    if error and error.kind == "Missing":
        return True
    if definition := attempt.subject.definition(name):
        return syntax.is_stub(definition.node)
    return error is not None and (error.kind, error.function) == ("NotImplementedError", name)


def _other_attempts(first: Attempt, unsolved: Sequence[str]) -> Iterator[Attempt]:
    """At the other moments that count; then with earlier slips mended, so that each costs once."""
    exercise = first.exercise
    for mended in [(), unsolved] if unsolved else [()]:
        for version in first.subject.versions(exercise.name, mended):
            if version != first.subject:
                yield Attempt.practise(exercise, version, bool(mended))


def _merit(attempt: Attempt) -> tuple[float, bool, int, int]:
    """Of attempts that earn the same, the best shows this function's own slip and no other."""
    errors = sum(got.error is not None for _, got in attempt.practice)
    return attempt.share, attempt.mended, -errors, -len(attempt.misses(attempt.practice))
