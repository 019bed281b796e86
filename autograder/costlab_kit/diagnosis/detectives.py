"""Name the mistake behind a failure. A cause is named only when the evidence singles it out."""

from collections.abc import Callable

from ..judging import wording
from ..judging.model import Case, Cause, Outcome
from . import clues, errors, known, probes, repairs, shapes, topics
from .evidence import Evidence

# From the most particular evidence to the most general. The first to name a cause wins. Each has
# the topic to teach again, unless its causes bring their own.
DETECTIVES: dict[Callable[[Evidence], Cause | None], str] = {
    errors.certain: "",
    clues.lesson_data: topics.ARGUMENTS,
    clues.reordered_parameters: topics.ARGUMENTS,
    repairs.familiar_slip: "",
    known.fingerprint: "",
    shapes.wrong_type: "",
    probes.constant: topics.ARGUMENTS,
    errors.likely: "",
    clues.ignored_argument: topics.ARGUMENTS,
    shapes.wrong_shape: "",
    probes.not_finite: "",
    known.symptom_in_results: "",
    probes.rounded: topics.DIGITS,
    probes.not_rounded: "",
    probes.truncated: topics.DIGITS,
    probes.swapped: "",
    probes.rearranged: "",
    probes.scaled: "",
    repairs.small_edit: "",
    known.scaled_fingerprint: "",
    known.swapped_fingerprint: "",
    probes.shifted: "",
    probes.imprecise: topics.DIGITS,
    known.symptom_in_inputs: "",
}


def diagnose(evidence: Evidence) -> Cause:
    """The mistake, whose advice is the whole message for the learner."""
    cases = [*evidence.exercise.cases] * 2
    for case, outcome in zip(cases, [*evidence.outcomes, *evidence.again], strict=False):
        if outcome.fatal:
            return _after(_opening(evidence, case, outcome), errors.fatal(evidence, outcome))
    if found := _changes_between_calls(evidence) or _changes_an_argument(evidence):
        return found
    opening = _opening(evidence, *evidence.wrong[0])
    for detective, topic in DETECTIVES.items():
        if cause := detective(evidence):
            return _after(opening, cause._replace(reteach=cause.reteach or topic))
    return _after(opening, _unexplained(evidence))


def _after(opening: str, cause: Cause) -> Cause:
    return cause._replace(advice=f"{opening} {cause.advice}")


def _opening(evidence: Evidence, case: Case, got: Outcome) -> str:
    exercise = evidence.exercise
    if not evidence.guarded:
        return wording.miss(exercise, case, got)
    return (
        f"{wording.call(exercise.name, case.args)} doesn't give the expected "
        f"{wording.result(exercise, case.want)}, even with your earlier functions put right."
    )


def _changes_between_calls(evidence: Evidence) -> Cause | None:
    exercise = evidence.exercise
    for (case, first), second in zip(evidence.pairs, evidence.again, strict=False):
        before, after = (
            f"raised {got.error.kind}" if got.error else f"returned {wording.result(exercise, got)}"
            for got in (first, second)
        )
        right = [exercise.right(case, got) and not exercise.spoils(got) for got in (first, second)]
        if (before != after and not all(right)) or right == [True, False]:
            if evidence.guarded:
                before, after = "did one thing", "another"
            return Cause(
                "keeps-state",
                f"{wording.call(exercise.name, case.args)} {before} the first time and {after} "
                f"the next; expected {wording.result(exercise, case.want)} both times. "
                f"{clues.lasting_state(evidence)}",
                topics.ARGUMENTS,
            )
    return None


def _changes_an_argument(evidence: Evidence) -> Cause | None:
    if evidence.wrong:
        return None
    case, position = next((c, o.changed) for c, o in evidence.pairs if o.changed is not None)
    name = evidence.exercise.parameter(position)
    kind = wording.kind(case.args[position]).split()[-1]
    ways = {"array": "`+=`, `-=`, `.sort()`", "list": "`.append`, `.remove`, `.sort()`"}
    return Cause(
        "changes-argument",
        f"{wording.call(evidence.exercise.name, case.args)} returned the right result, but "
        f"overwrote the {kind} passed as `{name}`, so the caller's data is lost. "
        f"{ways.get(kind, '`.pop`, `.update`')} and assigning to `{name}[i]` all change it in "
        f"place, and `other = {name}` makes a second name for it, not a copy. Put your results "
        f"in a new {kind}.",
        topics.STORING,
    )


def _unexplained(evidence: Evidence) -> Cause:
    case, outcome = evidence.wrong[0]
    if outcome.error and not evidence.guarded:
        said = outcome.error.text.rstrip(".") or outcome.error.kind
        return Cause(None, f"{evidence.occasion}Python says: {said}.")
    advice = (
        "Make this call yourself, and print your values along the way to see where they go astray."
    )
    if evidence.mostly_right and case.where:
        advice = f"It is right on most cases, but not this one, where {case.where}. {advice}"
    is_a_pair = evidence.calculates and len(evidence.exercise.parts) == 2
    if is_a_pair and not evidence.mostly_right and len(evidence.comparable) == len(evidence.pairs):
        for at, part in enumerate(evidence.exercise.parts):
            if all(c.close(got.numbers[at], c.want.numbers[at]) for c, got in evidence.pairs):
                advice = f"`{part}` is always right, so look at the other half. {advice}"
    return Cause(None, advice)
