"""The records that pass between running a function, judging it and showing the verdict."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple, Protocol

Args = tuple[Any, ...]
Status = Literal["passed", "failed", "not_attempted"]

ALL_RIGHT = "Right on every case."
WAITING = "`{}` is waiting for your code."
RELATIVE_TOLERANCE = 1e-9
# After one of these the remaining cases are not tried.
FATAL_ERRORS = ("TooSlow", "MemoryError", "Crash", "Missing")


@dataclass
class Error:
    """An exception, placed at the learner's own line when there is one."""

    kind: str
    text: str = ""
    line: str = ""
    line_number: int = 0
    function: str = ""
    from_system: bool = False  # an OSError of any kind


@dataclass
class Outcome:
    """What one call did, as plain data."""

    shape: tuple[int, ...] | None = None  # None unless numbers came back
    numbers: list[float] = field(default_factory=list)
    other: str = ""  # the type of what came back instead of numbers
    shown: str = ""  # and how that prints
    error: Error | None = None
    changed: int | None = None  # the position of an argument that the call overwrote
    printed: bool = False

    @property
    def fatal(self) -> bool:
        return self.error is not None and self.error.kind in FATAL_ERRORS


@dataclass(frozen=True)
class Case:
    args: Args
    want: Outcome
    floor: float  # differences below this are rounding noise at the data's scale
    kind: str = ""  # what is unusual here, to follow the word "where"

    def close(self, a: float, b: float, relative: float = RELATIVE_TOLERANCE) -> bool:
        return abs(a - b) <= relative * abs(b) + self.floor

    def same(self, a: Outcome, b: Outcome, relative: float = RELATIVE_TOLERANCE) -> bool:
        if a.shape != b.shape or len(a.numbers) != len(b.numbers):
            return False
        return all(map(self.close, a.numbers, b.numbers, repeat(relative)))


Pair = tuple[Case, Outcome]


class Cause(NamedTuple):
    label: str | None  # None when the advice stops short of naming the mistake
    advice: str


@dataclass(frozen=True)
class Fingerprint:
    """A known mistake as numbers: what it returns on the practice cases that it gets wrong."""

    cause: Cause
    wrong: dict[int, Outcome | None]  # None where it has no dependable result


@dataclass(frozen=True)
class Symptom:
    """A mistake known by a property that all its wrong results share."""

    cause: Cause
    shows: Callable[[Case, list[float]], bool]


@dataclass(frozen=True)
class Rule:
    """How to judge an exercise that has more than one right result."""

    accepts: Callable[[Case, list[float]], bool]
    symptoms: Sequence[Symptom] = ()


@dataclass(frozen=True)
class Exercise:
    name: str
    parameters: Sequence[str]
    returns: str  # in words, such as "one number"
    parts: Sequence[str]  # the names of a pair's halves
    hints: Sequence[str]
    points: float
    cases: Sequence[Case]
    fingerprints: Sequence[Fingerprint] = ()
    rule: Rule | None = None

    def right(self, case: Case, outcome: Outcome) -> bool:
        if self.rule is None:
            return case.same(outcome, case.want)
        return outcome.shape == case.want.shape and self.rule.accepts(case, outcome.numbers)


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    points: float
    max_points: float
    mistake: str | None
    message: str
    behaviour: str = ""  # equal for undiagnosed failures that did the same on the practice cases

    @property
    def routine(self) -> bool:
        """Whether the message adds nothing to the status."""
        return self.message in (ALL_RIGHT, WAITING.format(self.name))


@dataclass(frozen=True)
class Definition:
    """The statement that defines a function, and the lines of the cell or file around it."""

    node: ast.stmt
    lines: Sequence[str]


class Subject(Protocol):
    """A learner's code, wherever it runs."""

    def definition(self, name: str) -> Definition | None: ...

    def run(
        self, name: str, calls: Sequence[Args], patch: str = "", hidden: bool = False
    ) -> list[Outcome]:
        """Make each call, with the definition in `patch` in force meanwhile.

        Code that has been given `hidden` calls is never given any others.
        """

    def versions(self, name: str, mended: Sequence[str] = ()) -> Iterator["Subject"]:
        """The code at each moment when it is enough for this function to be right.

        The `mended` functions are correct in each. Without correct ones to hand, there are none.
        """
