"""Weigh the evidence. An edit that was run and worked beats a likeness of numbers."""

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..judging import wording
from ..judging.calling import LONG_CALL, length
from ..judging.model import Account, Case, Cause, Line, Outcome
from . import clues, errors, known, orders, probes, shapes, topics, walkthrough
from .edits import Rank
from .evidence import Evidence
from .repairs import Repair, Strength
from .search import Search

Witnesses = dict[Callable[[Evidence], Cause | None], str]  # each with a topic to teach again

# What these find is so, whatever an edit might do.
FACTS: Witnesses = {
    errors.outside_the_code: "",
    clues.lesson_data: topics.ARGUMENTS,
    clues.reordered_parameters: topics.ARGUMENTS,
}
# These know one whole mistake, and have better words for it than a vague edit has.
ACQUAINTED: Witnesses = {
    errors.certain: "",
    known.fingerprint: "",
    errors.empty_argument: "",
    probes.swapped: "",
    known.symptom_in_code: "",
    probes.constant: topics.ARGUMENTS,
}
# These explain how the call on show failed.
MANNERS: Witnesses = {
    errors.empty_argument: "",
    shapes.wrong_type: "",
    errors.certain: "",
    errors.past_the_end: "",
    errors.likely: "",
}
# These see a pattern in all the results.
LIKENESSES: Witnesses = {
    clues.ignored_argument: topics.ARGUMENTS,
    shapes.wrong_shape: "",
    known.symptom_in_results: "",
    probes.rounded: topics.DIGITS,
    probes.not_rounded: "",
    probes.truncated: topics.DIGITS,
    known.derived_fingerprint: "",
    orders.reversed_order: "",
    orders.end_missing: topics.COUNTING,
    probes.scaled: "",
    known.scaled_fingerprint: "",
    known.swapped_fingerprint: "",
    clues.looks_up_by_value: topics.COUNTING,
    orders.rearranged: "",
    probes.not_finite: "",
}
NO_CAUSE = "No cause is certain. Work this call out by hand, and see where your code differs."
OTHER_FAILURES = "Other calls go wrong in another way, so there may be more to mend."


class Finding(NamedTuple):
    evidence: Evidence  # whose first wrong case is the one to show
    cause: Cause
    is_certain: bool


def diagnose(evidence: Evidence) -> tuple[Account, Cause]:
    has_ended = any(got.fatal for got in [*evidence.outcomes, *evidence.again])
    if not has_ended and (
        found := _changes_between_calls(evidence) or _changes_an_argument(evidence)
    ):
        return found
    evidence, cause, is_certain = _never_finished(evidence) if has_ended else _strongest(evidence)
    case, got = evidence.wrong[0]
    account = _facts(evidence, case, got)
    steps = () if is_certain else walkthrough.steps(evidence)
    line = cause.line or account.line
    return replace(account, cause=cause.advice, line=line, steps=steps), cause


def _first(witnesses: Witnesses, evidence: Evidence) -> Cause | None:
    for witness, topic in witnesses.items():
        if cause := witness(evidence):
            return cause._replace(reteach=cause.reteach or topic)
    return None


def _with(cause: Cause, before: str = "", after: str = "") -> Cause:
    return cause._replace(advice=f"{before}{cause.advice.strip()} {after}".strip())


def _strongest(evidence: Evidence) -> Finding:
    if cause := _first(FACTS, evidence):
        return Finding(evidence, cause, True)
    familiar = _first(ACQUAINTED, evidence)
    repair = _repair(evidence, familiar)
    has_raised, others = evidence.wrong[0][1].error, evidence.other_manners()
    more = OTHER_FAILURES if others else ""
    needed = Strength.PROVED if familiar and not has_raised else Strength.SURE
    if repair and repair.strength >= needed:
        if not (familiar and repair.is_vague):
            return Finding(evidence, _with(repair.cause, evidence.occasion, repair.more), True)
        if not has_raised:
            return Finding(evidence, familiar._replace(line=repair.cause.line), True)
    if familiar:
        familiar = familiar._replace(line=familiar.line or _only_line(evidence))
        is_about_one_call = has_raised or errors.empty_argument(evidence)
        return Finding(evidence, _with(familiar, after=more if is_about_one_call else ""), True)
    weaker = [
        (MANNERS, evidence, more),
        (LIKENESSES, evidence, ""),
        *((MANNERS, one, more) for one in others),
    ]
    observed = None  # a symptom, which stops short of the cause
    for witnesses, focused, remark in weaker:
        if (cause := _first(witnesses, focused)) and cause.label:
            return Finding(focused, _with(cause, after=remark), False)
        observed = observed or cause
    if repair:
        return Finding(evidence, _with(repair.cause, evidence.occasion, repair.more), False)
    return _unexplained(evidence, observed)


def _only_line(evidence: Evidence) -> Line | None:
    """Of a function that is one `return`."""
    for found in evidence.definitions.values() if len(evidence.definitions) == 1 else ():
        match found.node:
            case ast.FunctionDef(
                body=[ast.Return() as only] | [ast.Expr(ast.Constant()), ast.Return() as only]
            ):
                return found.line(only.lineno)
    return None


def _repair(evidence: Evidence, familiar: Cause | None) -> Repair | None:
    """Where one simple thing accounts for the failure, only as simple an edit can say more."""
    if errors.empty_argument(evidence):
        return Search(evidence, wildest=Rank.SUSPECT).repair()
    is_known = familiar and not evidence.wrong[0][1].error
    if is_known and _only_line(evidence):  # so the wilder edits would only find the line
        return Search(evidence, 1, Rank.SUSPECT).repair()
    return (Search(evidence, 1, Rank.WILD) if is_known else Search(evidence)).repair()


def _never_finished(evidence: Evidence) -> Finding:
    cases = [*evidence.exercise.cases] * 2
    case, got = next(
        pair
        for pair in zip(cases, [*evidence.outcomes, *evidence.again], strict=False)
        if pair[1].fatal
    )
    outcomes = [got if one is case else other for one, other in evidence.pairs]
    evidence = replace(evidence, outcomes=outcomes, focus=case)
    is_in_a_loop = got.error and got.error.kind != "Crash" and length(case.args) <= LONG_CALL
    if is_in_a_loop and (repair := Search(evidence).repair()) and repair.strength:
        return Finding(evidence, _with(repair.cause, after=repair.more), True)
    return Finding(evidence, errors.fatal(evidence, got), not is_in_a_loop)


def _unexplained(evidence: Evidence, observed: Cause | None) -> Finding:
    alike = evidence.alike
    smallest = min(alike, key=lambda case: (length(case.args), len(wording.call("", case.args))))
    focused = replace(evidence, focus=smallest)
    cause = (
        observed
        or known.symptom_in_inputs(evidence)
        or Cause(None, focused.occasion * (not alike[1:]))
    )
    if not cause.label:
        cause = _with(cause, after=f"{probes.right_parts(evidence)}{NO_CAUSE}")
    return Finding(focused, cause, False)


def _facts(evidence: Evidence, case: Case, got: Outcome) -> Account:
    exercise = evidence.exercise
    if not evidence.guarded:
        return wording.account(exercise, case, got)
    return Account(
        wording.call(exercise.name, case.args),
        "gave",
        "something else, even with your earlier functions put right",
        wording.result(exercise, case.want),
    )


def _changes_between_calls(evidence: Evidence) -> tuple[Account, Cause] | None:
    exercise = evidence.exercise
    for (case, first), second in zip(evidence.pairs, evidence.again, strict=False):
        before, after = (
            got.error.kind if got.error else wording.result(exercise, got)
            for got in (first, second)
        )
        right = [exercise.right(case, got) and not exercise.spoils(got) for got in (first, second)]
        if (before != after and not all(right)) or right == [True, False]:
            if evidence.guarded:
                before, after = "one thing", "another"
            cause = clues.lasting_state(evidence)
            return Account(
                wording.call(exercise.name, case.args),
                "gave",
                f"{before} the first time and {after} the next",
                f"{wording.result(exercise, case.want)} both times",
                cause=cause.advice,
                line=cause.line,
            ), cause
    return None


def _changes_an_argument(evidence: Evidence) -> tuple[Account, Cause] | None:
    if evidence.wrong:
        return None
    case, position = next((c, o.changed) for c, o in evidence.pairs if o.changed is not None)
    name = evidence.exercise.parameter(position)
    cause = clues.overwritten_argument(evidence, position, case)
    return Account(
        wording.call(evidence.exercise.name, case.args),
        "returned",
        f"the right result, but changed `{name}`",
        f"`{name}` to stay as it was",
        cause=cause.advice,
        line=cause.line,
    ), cause
