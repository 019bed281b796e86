"""The one judge: settle a verdict, and only then put it into words."""

import hashlib
from collections.abc import Collection, Sequence

from . import syntax, wording
from .diagnosis import Evidence, diagnose
from .model import ALL_RIGHT, WAITING, Case, Exercise, Result, Subject
from .verdict import Attempt, Verdict, settle


def judge(
    exercise: Exercise,
    subject: Subject,
    earlier: Collection[str] = (),
    unsolved: Sequence[str] = (),
    hidden: Sequence[Case] = (),
    reveal: bool = False,
) -> Result:
    """Judge one exercise, given the `earlier` ones and which of those are `unsolved`."""
    first = Attempt.practise(exercise, subject).tested(hidden)
    return explain(settle(first, hidden, unsolved), earlier, reveal)


def explain(verdict: Verdict, earlier: Collection[str] = (), reveal: bool = False) -> Result:
    """The verdict with its advice. A hidden case's numbers appear only if `reveal` is set."""
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    try:
        mistake, message = _advice(verdict, earlier, reveal)
    except Exception:  # a fault here costs the advice, and never the score
        mistake, message = None, _bare_facts(attempt)
    behaviour = _behaviour(attempt) if verdict.status == "failed" and not mistake else ""
    points = attempt.share * exercise.points
    return Result(
        exercise.name, verdict.status, points, exercise.points, mistake, message, behaviour
    )


def _advice(verdict: Verdict, earlier: Collection[str], reveal: bool) -> tuple[str | None, str]:
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    name, outcomes = exercise.name, [got for _, got in attempt.practice]
    if verdict.status == "not_attempted":
        missing = outcomes[0].fatal
        return None, (
            f"No function called `{name}` has been defined." if missing else WAITING.format(name)
        )
    if verdict.status == "passed":
        if not attempt.mended:
            return None, ALL_RIGHT
        blamed = _relied_on(verdict) or verdict.unsolved
        those = "those" if blamed[1:] else "that"
        return None, f"Right in itself, but it relies on {wording.series(blamed)}: mend {those}."
    if not (attempt.mended or attempt.share) and (blamed := _relied_on(verdict)):
        return None, (
            f"`{name}` relies on `{blamed[0]}`, so it can't be checked until that "
            "passes. Mend that first. In grading, one slip costs points only once."
        )
    if attempt.misses(attempt.practice):
        count = len(exercise.cases)
        return diagnose(
            Evidence(exercise, attempt.subject, outcomes[:count], outcomes[count:], earlier)
        )
    case, got = attempt.misses(attempt.hidden)[0]
    where = f" where {case.kind}" if case.kind else ""
    advice = "It has to work for any numbers, not just the ones you have seen."
    if reveal and got.changed is None:
        advice = wording.miss(exercise, case, got)
    return None, f"It passes the practice cases, but not a hidden one{where}. {advice}"


def _relied_on(verdict: Verdict) -> list[str]:
    """The unsolved exercises that the function, or a helper of its, mentions."""
    if not verdict.unsolved:
        return []
    attempt = verdict.attempt
    reached = syntax.reached_from(attempt.subject, attempt.exercise.name)
    used = {name.id for found in reached.values() for name in syntax.names(found.node)}
    return [name for name in verdict.unsolved if name in used]


def _bare_facts(attempt: Attempt) -> str:
    if attempt.share == 1:
        return ALL_RIGHT
    if misses := attempt.misses(attempt.practice):
        return f"{wording.call(attempt.exercise, misses[0][0])} is not right yet."
    return "It passes the practice cases, but not a hidden one."


def _behaviour(attempt: Attempt) -> str:
    seen = [
        (got.error and got.error.kind, got.other, [f"{n:.6g}" for n in got.numbers])
        for _, got in attempt.practice
    ]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:12]
