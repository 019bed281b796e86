"""How far the edits that the search has found can be trusted, and which of them to tell of."""

from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from ..judging import wording
from ..judging.model import Cause, Error, Outcome
from ..judging.values import leaves
from . import known, probes
from .drafts import Bench, Draft, Move
from .edits import Rank
from .nearness import TWO_SLIPS, roughly

MOST_FINALISTS = 8
MORE = "There is more to mend after that"
MAYBE_MORE = "There may be more to mend after that"
UNTRIED = Outcome(error=Error("Untried"))


class Strength(IntEnum):
    PLAUSIBLE = 0  # it leads to right results or a known mistake's, perhaps by a detour
    SURE = 1  # it mends a fault, though not the last one
    PROVED = 2


class Repair(NamedTuple):
    cause: Cause  # of one edit
    more: str  # what else is wrong, in a sentence or two
    is_vague: bool
    strength: Strength


def whole(draft: Draft, bench: Bench) -> Repair | None:
    """From a draft that is right."""
    could_be_a_detour = bench.evidence.wrong[0][1].error or not bench.evidence.calculates
    unsure = [move for move in draft.moves if not move.is_sure]
    is_doubtful = could_be_a_detour and unsure[1:] and _headline(draft, bench).edit.is_vague
    return _told(draft, bench, Strength.PLAUSIBLE if is_doubtful else Strength.PROVED)


def best_start(drafts: list[Draft], bench: Bench) -> Repair | None:
    """From drafts that got nearer, though the search has found no end to the faults."""
    has_raised = bench.evidence.wrong[0][1].error
    for draft in drafts:
        [move, *later] = draft.moves
        if not later and (move.is_sure or (has_raised and move.rank == Rank.AIMED)):
            return _told(draft, bench, Strength.SURE)
    finalists = sorted(drafts, key=lambda one: one.doubt)[:MOST_FINALISTS]
    for draft in () if bench.evidence.is_partial else finalists:
        strength = Strength.SURE if _only_mends(draft, bench) else _trust_in_rest(draft, bench)
        if strength is not None:
            return _told(draft, bench, strength)
    return None


def _only_mends(draft: Draft, bench: Bench) -> bool:
    """Whether one likely edit puts the first failure right, and makes no other call differ."""
    start, [move, *later] = bench.start, draft.moves
    if later or move.rank > Rank.FAMILIAR or move.edit.is_vague or draft.target is start.target:
        return False
    failed = bench.failed(draft, bench.cases)
    is_varied = len({roughly(got) for got in draft.got.values() if got.has_value}) > 1
    return is_varied and all(roughly(draft.got[one]) == roughly(start.got[one]) for one in failed)


def _trust_in_rest(draft: Draft, bench: Bench) -> Strength | None:
    """If all that the edits leave is a wrong factor, or a known mistake."""
    evidence, start = bench.evidence, bench.start
    before, after = start.got[start.target], draft.got.get(start.target, UNTRIED)
    was, now = map(bench.gauges[start.target], (before, after))
    if evidence.mostly_right or now < TWO_SLIPS or now <= was or probes.scaled(evidence):
        return None
    bench.failed(draft, bench.cases)
    outcomes = [draft.got.get(case, UNTRIED) for case in evidence.exercise.cases]
    rest = replace(evidence, outcomes=outcomes, focus=None)
    is_likely = _headline(draft, bench).rank <= Rank.SUSPECT
    if probes.scaled(rest):
        return Strength.SURE if is_likely or not before.error else Strength.PLAUSIBLE
    is_known = known.fingerprint(rest) or known.scaled_fingerprint(rest)
    if is_likely:
        return Strength.SURE if is_known or known.derived_fingerprint(rest) else None
    # Several edits, or one that takes work away, may have made the known mistake themselves.
    takes_away = (
        draft.moves[0].edit.removes
        or after.trace.steps * 2 < before.trace.steps
        or {*after.numbers} <= {0, *leaves(start.target.args)}
    )
    return Strength.PLAUSIBLE if is_known and not (takes_away or draft.moves[1:]) else None


def _headline(draft: Draft, bench: Bench) -> Move:
    """Of the edits for the first failure, the one that gets it a result, or else the likeliest."""
    case, keeps_digits = bench.start.target, bench.evidence.keeps_digits
    if bench.start.got[case].value is None:
        return draft.moves[0]
    moves = [one for one in draft.moves if one.target is case or (one.is_sure and keeps_digits)]
    return min(moves, key=lambda move: (not move.is_sure, move.edit.is_last, move.rank))


def _told(draft: Draft, bench: Bench, strength: Strength) -> Repair | None:
    edit, name, rank, topic, _ = headline = _headline(draft, bench)
    if strength == Strength.PLAUSIBLE and rank >= Rank.WILD:
        return None
    evidence, is_whole = bench.evidence, bench.is_right(draft)
    definition = evidence.definitions[name]
    line, quoted = definition.line(edit.at.lineno), wording.cut(definition.quote(edit.at), 60)
    more = ["The same slip is in more than one place."] * edit.is_repeated
    others = sorted({move.edit.at.lineno for move in draft.moves if move is not headline})
    if others and is_whole and evidence.calculates:
        where = " and ".join(f"line {number}" for number in others)
        more.append(f"{MORE}, in {'the same line' if others == [line.number] else where}.")
    elif others or not is_whole:
        # Where there was no result to go by, the edit itself may be what falls short.
        is_known = others or evidence.wrong[0][1].value is not None
        more.append(f"{MORE if is_known else MAYBE_MORE}.")
    cause = Cause(edit.label, edit.advice.replace("{}", quoted), topic, line)
    return Repair(cause, " ".join(more), edit.is_vague, strength)
