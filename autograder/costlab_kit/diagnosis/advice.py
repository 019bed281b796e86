"""Put a settled verdict into words."""

import hashlib
from collections.abc import Collection

from ..judging import syntax, wording
from ..judging.model import ALL_RIGHT, WAITING, Cause, Outcome, Result
from ..judging.values import pack, with_floats
from ..judging.verdict import Attempt, Verdict
from .detectives import diagnose
from .evidence import Evidence


def explain(
    verdict: Verdict, earlier: Collection[str] = (), reveal: bool = False, private: bool = False
) -> Result:
    """The verdict with its advice. A hidden case's values appear only if `reveal` is set.

    Where the reference answers are `private`, code that ran beside one isn't quoted.
    """
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    try:
        label, message, reteach = _advice(verdict, earlier, reveal, private)
    except Exception:  # a fault here costs the advice, and never the score
        label, message, reteach = None, _bare_facts(attempt), ""
    behaviour = _behaviour(attempt) if verdict.status == "failed" and not label else ""
    points = attempt.share * exercise.points
    return Result(
        exercise.name, verdict.status, points, exercise.points, label, message, behaviour, reteach
    )


def _advice(verdict: Verdict, earlier: Collection[str], reveal: bool, private: bool) -> Cause:
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    name, outcomes = exercise.name, [got for _, got in attempt.practice]
    if verdict.status == "not_attempted":
        missing = f"No function called `{name}` has been defined."
        return Cause(None, missing if outcomes[0].fatal else WAITING.format(name))
    if verdict.status == "passed":
        if not attempt.mended:
            return Cause(None, ALL_RIGHT)
        blamed = _relied_on(verdict) or verdict.unsolved
        those = "those" if blamed[1:] else "that"
        return Cause(
            None, f"Right in itself, but it relies on {wording.series(blamed)}: mend {those}."
        )
    if not (attempt.mended or attempt.share) and (blamed := _relied_on(verdict)):
        return Cause(
            None,
            f"`{name}` relies on `{blamed[0]}`, so it can't be checked until that "
            "passes. Mend that first. In grading, one slip costs points only once.",
        )
    if attempt.misses(attempt.practice):
        count, guarded = len(exercise.cases), private and verdict.says_more_when_mended
        first, again = outcomes[:count], outcomes[count:]
        return diagnose(Evidence(exercise, attempt.subject, first, again, earlier, guarded))
    case, got = attempt.misses(attempt.hidden)[0]
    where = f" where {case.where}" if case.where else ""
    advice = "It has to work for any arguments, not just the ones you have seen."
    if reveal and not exercise.right(case, got):
        advice = wording.miss(exercise, case, got)
    return Cause(None, f"It passes the practice cases, but not a hidden one{where}. {advice}")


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
        return f"{wording.call(attempt.exercise.name, misses[0][0].args)} is not right yet."
    return "It passes the practice cases, but not a hidden one."


def _behaviour(attempt: Attempt) -> str:
    seen = [
        (got.error and got.error.kind, got.foreign_type, _roughly(got))
        for _, got in attempt.practice
    ]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:12]


def _roughly(got: Outcome) -> object:
    """The same for results that differ only in their last digits, or as a list from an array."""
    return with_floats(lambda number: float(f"{number:.6g}"), got.numbers or pack(got.value))
