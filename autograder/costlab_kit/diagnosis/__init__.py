"""Name the mistake behind a failure. A cause is named only when the evidence singles it out."""

from collections.abc import Callable

from .. import wording
from ..model import Cause
from . import clues, errors, known, probes, repairs, shapes
from .evidence import Evidence

__all__ = ["Evidence", "diagnose"]

# From the most particular evidence to the most general. The first to name a cause wins.
DETECTIVES: list[Callable[[Evidence], Cause | None]] = [
    errors.certain,
    clues.lesson_data,
    clues.reordered_parameters,
    repairs.familiar_slip,
    known.fingerprint,
    shapes.not_numbers,
    probes.constant,
    errors.likely,
    clues.ignored_argument,
    shapes.wrong_shape,
    probes.not_finite,
    known.symptom,
    probes.rounded,
    probes.rearranged,
    probes.scaled,
    repairs.small_edit,
    known.scaled_fingerprint,
    known.swapped_fingerprint,
    probes.shifted,
    probes.imprecise,
    probes.trait,
]


def diagnose(evidence: Evidence) -> tuple[str | None, str]:
    """The mistake's label, if one is found, and the message for the learner."""
    exercise = evidence.exercise
    for case, outcome in zip(
        [*exercise.cases, *exercise.cases], [*evidence.outcomes, *evidence.again], strict=False
    ):
        if outcome.fatal:
            cause = errors.fatal(evidence, outcome)
            return cause.label, f"{wording.miss(exercise, case, outcome)} {cause.advice}"
    if found := _changes_between_calls(evidence) or _changes_an_argument(evidence):
        return found
    causes = filter(None, (detective(evidence) for detective in DETECTIVES))
    cause = next(causes, None) or _unexplained(evidence)
    return cause.label, f"{wording.miss(exercise, *evidence.wrong[0])} {cause.advice}"


def _changes_between_calls(evidence: Evidence) -> tuple[str, str] | None:
    exercise = evidence.exercise
    for (case, first), second in zip(evidence.pairs, evidence.again, strict=False):
        before, after = (
            f"raised {got.error.kind}" if got.error else f"returned {wording.value(exercise, got)}"
            for got in (first, second)
        )
        right = [exercise.right(case, got) and got.changed is None for got in (first, second)]
        if (before != after and not all(right)) or right == [True, False]:
            return "keeps-state", (
                f"{wording.call(exercise, case)} {before} the first time and {after} the next; "
                f"expected {wording.value(exercise, case.want)} both times. "
                f"{clues.lasting_state(evidence)}"
            )
    return None


def _changes_an_argument(evidence: Evidence) -> tuple[str, str] | None:
    if evidence.wrong:
        return None
    case, position = next((c, o.changed) for c, o in evidence.pairs if o.changed is not None)
    name = evidence.exercise.parameters[position]
    return "changes-argument", (
        f"{wording.call(evidence.exercise, case)} returned the right result, but overwrote the "
        f"array passed as `{name}`, so the caller's data is lost. `+=`, `-=`, `.sort()` and "
        f"assigning to `{name}[i]` all change an array in place, and `other = {name}` makes a "
        "second name for it, not a copy. Put your results in a new array."
    )


def _unexplained(evidence: Evidence) -> Cause:
    case, outcome = evidence.wrong[0]
    if outcome.error:
        said = outcome.error.text.rstrip(".") or outcome.error.kind
        return Cause(None, f"{evidence.occasion}Python says: {said}.")
    advice = (
        "Make this call yourself, and print your values along the way to see where they go astray."
    )
    if evidence.mostly_right and case.kind:
        advice = f"It is right on most cases, but not this one, where {case.kind}. {advice}"
    for position, part in enumerate(() if evidence.mostly_right else evidence.exercise.parts):
        if len(evidence.comparable) == len(evidence.pairs) and all(
            c.close(got.numbers[position], c.want.numbers[position]) for c, got in evidence.pairs
        ):
            advice = f"`{part}` is always right, so look at the other half. {advice}"
    return Cause(None, advice)
