"""Put a settled verdict into words."""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from ..judging import layout, syntax, wording
from ..judging.model import ALL_RIGHT, WAITING, Account, Cause, Result
from ..judging.verdict import Attempt, Verdict
from .evidence import Evidence
from .nearness import roughly
from .ranking import diagnose

ONLY_HIDDEN = "It passes the practice cases, but not a hidden one"


def explain(
    verdict: Verdict, earlier: Collection[str] = (), reveal: bool = False, private: bool = False
) -> Result:
    """The verdict with its advice. A hidden case's values appear only if `reveal` is set.

    Where the reference answers are `private`, code that ran beside one isn't quoted.
    """
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    try:
        account, (label, message, reteach, _) = _advice(verdict, earlier, reveal, private)
    except Exception:  # a fault here costs the advice, and never the score
        account, label, message, reteach = None, None, _bare_facts(attempt), ""
    behaviour = _behaviour(attempt) if verdict.status == "failed" and not label else ""
    points = attempt.share * exercise.points
    result = Result(
        exercise.name, verdict.status, points, exercise.points, label, message, behaviour, reteach
    )
    return layout.told(result, account) if account else result


def _advice(
    verdict: Verdict, earlier: Collection[str], reveal: bool, private: bool
) -> tuple[Account | None, Cause]:
    attempt, exercise = verdict.attempt, verdict.attempt.exercise
    if message := _without_diagnosis(verdict):
        return None, Cause(None, message)
    if attempt.misses(attempt.practice):
        outcomes, count = [got for _, got in attempt.practice], len(exercise.cases)
        guarded = private and verdict.says_more_when_mended
        watched = verdict.as_submitted if private and attempt.mended else attempt
        first, again, watchable = outcomes[:count], outcomes[count:], watched.subject
        return diagnose(
            Evidence(
                exercise,
                attempt.subject,
                first,
                again,
                earlier,
                guarded,
                None if guarded else watchable,
            )
        )
    case, got = attempt.misses(attempt.hidden)[0]
    where = f" where {case.where}" if case.where else ""
    opening = f"{ONLY_HIDDEN}{where}."
    if reveal and not exercise.right(case, got):
        return replace(wording.account(exercise, case, got), cause=opening), Cause(None, opening)
    advice = "It has to work for any arguments, not just the ones you have seen."
    return None, Cause(None, f"{opening} {advice}")


def _without_diagnosis(verdict: Verdict) -> str:
    attempt, name = verdict.attempt, verdict.attempt.exercise.name
    if verdict.status == "not_attempted":
        missing = f"No function called `{name}` has been defined."
        return missing if attempt.practice[0][1].fatal else WAITING.format(name)
    if verdict.status == "passed":
        if not attempt.mended:
            return ALL_RIGHT
        blamed = _relied_on(verdict) or verdict.unsolved
        those = "those" if blamed[1:] else "that"
        return f"Right in itself, but it relies on {wording.series(blamed)}: mend {those}."
    if not (attempt.mended or attempt.share) and (blamed := _relied_on(verdict)):
        return (
            f"`{name}` relies on `{blamed[0]}`, so it can't be checked until that "
            "passes. Mend that first. In grading, that slip costs points only once."
        )
    return ""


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
    return f"{ONLY_HIDDEN}."


def _behaviour(attempt: Attempt) -> str:
    seen = [roughly(got) for _, got in attempt.practice]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:12]
