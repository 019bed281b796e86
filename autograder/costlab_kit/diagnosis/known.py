"""Recognise the mistakes that an exercise's author foresaw."""

import math
from dataclasses import replace

from ..model import Cause, Fingerprint
from .evidence import Evidence
from .probes import common_factor

STORED_PRECISION = 1e-7


def fingerprint(evidence: Evidence) -> Cause | None:
    """The known mistake that gives the same results, if there is just one."""
    fits = [(_misfit(evidence, known), known.cause) for known in evidence.exercise.fingerprints]
    best = min((misfit for misfit, _ in fits), default=math.inf)
    causes = {cause.label: cause for misfit, cause in fits if misfit == best}
    if best > len(evidence.pairs) / 4 or len(causes) > 1:
        return None
    return causes.popitem()[1]


def _misfit(evidence: Evidence, known: Fingerprint) -> float:
    """How many cases gave no result to compare; infinite if any result contradicts the mistake."""
    silent = confirmed = 0
    for i, (case, got) in enumerate(evidence.pairs):
        expected = known.wrong.get(i)
        if i in known.wrong and expected is None:
            continue
        if got.error or not all(map(math.isfinite, got.numbers)):
            if got is evidence.wrong[0][1]:
                return math.inf  # the failure on show would be left unexplained
            silent += 1
        elif expected is None:
            if not evidence.exercise.right(case, got):
                return math.inf
        elif case.same(got, expected, STORED_PRECISION):
            confirmed += 1
        else:
            return math.inf
    return silent if confirmed else math.inf


def scaled_fingerprint(evidence: Evidence) -> Cause | None:
    """A known mistake together with a wrong divisor."""
    if len(evidence.comparable) < len(evidence.pairs) or evidence.exercise.rule:
        return None
    if evidence.mostly_right:  # the mistake and the divisor would be undoing each other
        return None
    for known in evidence.exercise.fingerprints:
        pairs = [
            (replace(case, want=want), got)
            for i, (case, got) in enumerate(evidence.pairs)
            if (want := known.wrong.get(i, case.want)) and want.shape == got.shape
        ]
        if len(pairs) * 2 > len(evidence.pairs) and (factor := common_factor(pairs)):
            return Cause(
                known.cause.label,
                f"{known.cause.advice} On top of that, the result is {factor}: check what you "
                "divide by.",
            )
    return None


def swapped_fingerprint(evidence: Evidence) -> Cause | None:
    """A known mistake together with a pair in the other order."""
    flipped = [replace(got, numbers=got.numbers[::-1]) for got in evidence.outcomes]
    other = replace(evidence, outcomes=flipped)
    parts = evidence.exercise.parts
    if parts and other.wrong and (cause := fingerprint(other) or symptom(other)):
        return Cause(cause.label, f"{cause.advice} Also, `{parts[0]}` has to come first.")
    return None


def symptom(evidence: Evidence) -> Cause | None:
    rule = evidence.exercise.rule
    wrong = [(case, got) for case, got in evidence.wrong if got.shape == case.want.shape]
    if not rule or len(wrong) < 2 or wrong[0][1] is not evidence.wrong[0][1]:
        return None
    # A coincidence can hide a symptom, so those cases are left out if nothing explains them all.
    for cases in wrong, [wrong[0], *(pair for pair in wrong[1:] if not pair[0].kind)]:
        for candidate in rule.symptoms:
            if cases[1:] and all(candidate.shows(case, got.numbers) for case, got in cases):
                return candidate.cause
    return None
