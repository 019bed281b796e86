"""The one judge: from what a function did on its cases to a Result."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from . import syntax, wording
from .diagnosis import Evidence, diagnose
from .diagnosis.probes import rounding_places
from .model import ALL_RIGHT, WAITING, Case, Exercise, Outcome, Result, Status, Subject

REPEATED = 3  # so many practice cases are called a second time


@dataclass(frozen=True)
class Attempt:
    """One function's outcomes on the practice cases, a few of them again, then the hidden ones."""

    subject: Subject
    cases: Sequence[Case]
    outcomes: Sequence[Outcome]
    failures: list[int]

    @classmethod
    def make(cls, exercise: Exercise, subject: Subject, hidden: Sequence[Case]) -> "Attempt":
        cases = [*exercise.cases, *exercise.cases[:REPEATED], *hidden]
        outcomes = subject.run(exercise.name, [case.args for case in cases])
        outcomes += outcomes[-1:] * (len(cases) - len(outcomes))
        failures = [
            i
            for i, (case, outcome) in enumerate(zip(cases, outcomes, strict=True))
            if outcome.changed is not None or not exercise.right(case, outcome)
        ]
        return cls(subject, cases, outcomes, failures)


def judge(
    exercise: Exercise,
    subject: Subject,
    earlier: Collection[str] = (),
    unsolved: Sequence[str] = (),
    hidden: Sequence[Case] = (),
    reveal: bool = False,
) -> Result:
    """Judge one exercise, given the `earlier` ones and which of those are `unsolved`.

    A hidden case's numbers appear in the message only if `reveal` is set.
    """
    name = exercise.name

    def result(status: Status, message: str, share: float = 0) -> Result:
        return Result(name, status, share * exercise.points, exercise.points, None, message)

    definition = subject.definition(name)
    if definition and syntax.is_stub(definition.node):
        return result("not_attempted", WAITING.format(name))
    attempt = Attempt.make(exercise, subject, hidden)
    if not attempt.failures:
        return result("passed", ALL_RIGHT, 1)
    error = attempt.outcomes[0].error
    if error and error.kind == "Missing":
        return result("not_attempted", f"No function called `{name}` has been defined.")
    if error and not definition and (error.kind, error.function) == ("NotImplementedError", name):
        return result("not_attempted", WAITING.format(name))

    reached = syntax.reached_from(subject, name) if unsolved else {}
    blamed = [other for other in unsolved if other in reached or (error and other in error.text)]
    if unsolved and (mended := subject.mended(unsolved)):
        attempt = Attempt.make(exercise, mended, hidden)
        if not attempt.failures:
            first = blamed or unsolved
            mend = f"{wording.series(first)}: mend {'those' if first[1:] else 'that'}"
            return result("passed", f"Right in itself, but it relies on {mend}.", 1)
    elif blamed:
        return result(
            "failed",
            f"`{name}` relies on `{blamed[0]}`, so it can't be checked until that "
            "passes. Mend that first. In grading, one slip costs points only once.",
        )
    return _failure(exercise, attempt, earlier, reveal)


def _failure(
    exercise: Exercise, attempt: Attempt, earlier: Collection[str], reveal: bool
) -> Result:
    count = len(exercise.cases)
    practice, first = attempt.outcomes[:count], attempt.failures[0]
    if first < count + REPEATED:
        again = attempt.outcomes[count : count + REPEATED]
        mistake, message = diagnose(Evidence(exercise, attempt.subject, practice, again, earlier))
    else:
        case = attempt.cases[first]
        where = f" where {case.kind}" if case.kind else ""
        mistake, message = None, f"It passes the practice cases, but not a hidden one{where}. "
        if reveal and attempt.outcomes[first].changed is None:
            message += wording.miss(exercise, case, attempt.outcomes[first])
        else:
            message += "It has to work for any numbers, not just the ones you have seen."
    behaviour = "" if mistake else _behaviour(practice)
    points = exercise.points / 2 if mistake and _near_miss(exercise, attempt) else 0.0
    return Result(exercise.name, "failed", points, exercise.points, mistake, message, behaviour)


def _behaviour(outcomes: Sequence[Outcome]) -> str:
    seen = [(o.error and o.error.kind, o.other, [f"{n:.6g}" for n in o.numbers]) for o in outcomes]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:12]


def _near_miss(exercise: Exercise, attempt: Attempt) -> bool:
    """Right on every case but for rounding to some decimals, or for changing an argument."""
    pairs = list(zip(attempt.cases, attempt.outcomes, strict=True))
    return all(exercise.right(*pair) for pair in pairs) or bool(rounding_places(pairs))
