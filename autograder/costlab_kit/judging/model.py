"""The records that pass between running a function, judging it and showing the verdict."""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from .comparing import Difference, difference, in_the_form_of
from .values import Path, fresh, leaves, unchanged

Args = tuple[Any, ...]
Status = Literal["passed", "failed", "not_attempted"]

ALL_RIGHT = "Right on every case."
WAITING = "`{}` is waiting for your code."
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
    columns: tuple[int, int] = (0, 0)  # of the part of the line that raised it


class Trial(NamedTuple):
    """The conditions for one call of an experiment."""

    patch: bytes = b""  # compiled definitions, which are in force meanwhile
    steps: int = 0  # how many it may take, if they are to be counted
    watched: bool = False  # whether the patch's steps are noted


class Step(NamedTuple):
    function: str
    line: int
    changes: dict[str, str]  # the variables that it set, with their values in words


class Trace(NamedTuple):
    steps: int = 0
    lines: frozenset[int] = frozenset()  # the numbers of the patch's that ran
    noted: Sequence[Step] = ()


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    foreign_type: str = ""  # of what came back, if that was no plain value
    foreign: str = ""  # and what it was, in words
    error: Error | None = None
    changed: int | None = None  # the position of an argument that the call overwrote
    printed: bool = False
    traced: Trace | None = None  # only in a trial

    @property
    def trace(self) -> Trace:
        return self.traced or Trace()

    @property
    def has_value(self) -> bool:
        return not (self.error or self.foreign_type)

    @property
    def fatal(self) -> bool:
        return self.error is not None and self.error.kind in FATAL_ERRORS

    @cached_property
    def accepted(self) -> dict["Case", bool]:
        """What the author's own test, which may be slow, has said of it."""
        return {}

    @cached_property
    def array(self) -> np.ndarray | None:
        """The value as floats, if it is a number or a regular block of them."""
        with suppress(ValueError, OverflowError):
            if self.has_value and all(type(one) in (float, int) for one in leaves(self.value)):
                with suppress(TypeError):
                    return np.asarray(self.value, float)
        return None

    @cached_property
    def shape(self) -> tuple[int, ...] | None:
        return None if self.array is None else self.array.shape

    @cached_property
    def numbers(self) -> list[float]:
        return [] if self.array is None else self.array.ravel().tolist()


@dataclass(frozen=True, eq=False)
class Case:
    """One call. An author gives `args`, and whatever else is known without the reference."""

    args: Args
    gives: Any = ...
    where: str = ""  # what is unusual here, to follow the word "where"
    atol: float = 0.0  # an author's 0 leaves this to the exercise
    rtol: float = 0.0
    floors: Mapping[Path, float] = field(default_factory=dict)  # for fields with another atol

    @cached_property
    def want(self) -> Outcome:
        return Outcome(self.gives)

    def close(self, got: float, want: float, part: Path = (), rtol: float = 0.0) -> bool:
        return abs(got - want) <= self._allowance(want, part, rtol)

    def _allowance(self, want: Any, part: Path = (), rtol: float = 0.0) -> Any:
        return (rtol or self.rtol) * abs(want) + self.floors.get(part, self.atol)

    def difference(self, got: Any) -> Difference | None:
        return None if self._is_all_close(got) else difference(got, self.gives, self.close)

    def _is_all_close(self, got: Any) -> bool:
        """A short cut for the usual right result: one float, or an array of them."""
        want = self.gives  # if it is infinite, so is the allowance: hence `<`
        if type(got) is not type(want) or self.floors:
            return False
        if type(got) is float:
            return abs(got - want) < self._allowance(want)
        if type(got) is np.ndarray and got.shape == want.shape and got.dtype == want.dtype == float:
            with np.errstate(all="ignore"):
                return (abs(got - want) < self._allowance(want)).all()
        return False


Pair = tuple[Case, Outcome]
Test = Callable[[Any, Case], Any]  # of a result, and the case that it is for


def holds(test: Test, got: Outcome, case: Case) -> bool:
    return applied(test, got, case, bool) or False


def applied(test: Test, got: Outcome, case: Case, kind: type) -> Any:
    """What an author's function makes of a result, or None if a strange one makes it raise."""
    if got.has_value:
        own = Case(fresh(case.args), fresh(case.gives), case.where, case.atol, case.rtol)
        with suppress(Exception), np.errstate(all="ignore"):
            return kind(test(in_the_form_of(case.gives, fresh(got.value)), own))
    return None


class Line(NamedTuple):
    number: int
    code: str


class Cause(NamedTuple):
    label: str | None  # None when the advice stops short of naming the mistake
    advice: str
    reteach: str = ""  # for the class report
    line: Line | None = None


@dataclass(frozen=True)
class Fingerprint:
    """A known mistake as data: what it returns on the practice case with each number.

    That is the case's own `want` where it is right, and None where it has no dependable result.
    """

    cause: Cause
    on: Callable[[int], Outcome | None]
    is_derived: bool = False  # from the reference, and not foreseen by the author


@dataclass(frozen=True)
class Symptom:
    """A mistake that is known by what its failures share."""

    label: str | None  # None for an observation that stops short of the cause
    advice: str
    inputs: Callable[..., Any] | None = None  # true of the arguments of the calls that fail
    result: Test | None = None  # true of each wrong result
    error: str = ""  # a pattern that matches "Kind: Python's message @ the learner's line"
    code: str = ""  # a pattern that the learner's code has to match as well
    reteach: str = ""

    @property
    def cause(self) -> Cause:
        return Cause(self.label, self.advice, self.reteach)


@dataclass(frozen=True)
class Exercise:
    """All that it takes to judge a function and explain the verdict. It holds no answer."""

    name: str
    parameters: Sequence[str]
    returns: str  # in words, such as "one number"
    parts: Sequence[str]  # the names of a tuple's parts
    hints: Sequence[str]
    points: float
    may_change_arguments: bool
    libraries: Collection[str]  # that an answer may use, beyond the usual ones
    unrelated_data: Collection[str]  # what the set-up provides, but a right answer has no use for
    provided: Mapping[str, str]  # the code of each function in the set-up
    reads_data: bool  # whether a right answer may read provided data
    cases: Sequence[Case]
    accept: Test | None = None  # in place of comparing, where several results are right
    cost: Test | None = None  # what a result is to make as small as it can
    symptoms: Sequence[Symptom] = ()
    fingerprints: Sequence[Fingerprint] = ()

    def right(self, case: Case, got: Outcome) -> bool:
        if not got.has_value:
            return False
        if not self.accept:
            return not case.difference(got.value)
        if case not in got.accepted:  # the reference's own result is known to be
            got.accepted[case] = unchanged(got.value, case.gives) or holds(self.accept, got, case)
        return got.accepted[case]

    def spoils(self, got: Outcome) -> bool:
        """Whether the call changed an argument that it must not."""
        return got.changed is not None and not self.may_change_arguments

    def parameter(self, position: int) -> str:
        return self.parameters[min(position, len(self.parameters) - 1)]  # the last may be *args


@dataclass(frozen=True)
class Account:
    """A failing call, in the parts in which it is set out."""

    call: str
    verb: str  # "returned", or what it did instead
    got: str
    expected: str
    detail: str = ""  # where the two differ, if that is hard to see
    cause: str = ""
    line: Line | None = None
    steps: Sequence[tuple[str, str, str, str]] = ()  # the pass, the line, its code, what it did


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    points: float
    max_points: float
    mistake: str | None
    message: str
    behaviour: str = ""  # equal for undiagnosed failures that did the same on the practice cases
    reteach: str = ""
    account: Account | None = None  # the message in parts, if it is about one call

    @property
    def brief(self) -> str:
        """The message on one line, without its table."""
        return self.message.partition("\n\n")[0].replace("\n", " ")

    @property
    def routine(self) -> bool:
        """Whether the message adds nothing to the status."""
        return self.message in (ALL_RIGHT, WAITING.format(self.name))


@dataclass(frozen=True)
class Definition:
    """The statement that defines a function, and the lines of the cell or file around it."""

    node: ast.stmt
    lines: Sequence[str]

    def line(self, number: int) -> Line:
        return Line(number, self.lines[number - 1].strip())

    def quote(self, node: Any) -> str:
        """As its writer typed it, up to the end of its first line."""
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return (
            self.lines[node.lineno - 1]
            .encode()[node.col_offset : end]
            .decode(errors="replace")
            .rstrip(": \n")
        )


class Subject(Protocol):
    """A learner's code, wherever it runs."""

    def definition(self, name: str) -> Definition | None: ...

    def run(
        self, name: str, calls: Sequence[Args], trials: Sequence[Trial] = (), hidden: bool = False
    ) -> list[Outcome]:
        """Make each call, under its own trial if there are any.

        Code that has been given `hidden` calls is never given any others.
        """

    def versions(self, name: str, mended: Sequence[str] = ()) -> Iterator["Subject"]:
        """The code at each moment when it is enough for this function to be right.

        The `mended` functions are correct in each. Without correct ones to hand, there are none.
        """
