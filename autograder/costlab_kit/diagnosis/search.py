"""Find the mistake by experiment: if a few small edits make the function right, those were it."""

import heapq
from collections.abc import Iterator
from itertools import count, islice, takewhile

from ..judging.model import Case, Outcome
from . import repairs
from .drafts import Bench, Draft, Move
from .edits import Rank
from .evidence import Evidence
from .nearness import RIGHT, TWO_SLIPS, roughly

MOST_EDITS = 3  # one after another
ENOUGH_CASES, ENOUGH_YES_OR_NO = 10, 20  # for a wild edit not to pass them by chance
# What adds to the doubt about a draft, or takes from it.
PER_EDIT, PER_RANK, PER_FAILED_EDIT, PER_GAIN = 1.5, 0.5, 0.01, -3.0
FOR_A_CASE_MENDED, FOR_A_CASE_BROKEN = 0.3, -0.2  # as a gain in nearness


class Search:
    """Edits the least doubtful draft further, until one is right or the work allowed is done."""

    def __init__(
        self, evidence: Evidence, most_edits: int = MOST_EDITS, wildest: Rank = Rank.RENAMING
    ) -> None:
        self._evidence, self._most_edits, self._wildest = evidence, most_edits, wildest
        self._bench = Bench(evidence)
        self._seen: set[tuple[Case, str]] = set()
        # What gets most floats right has the right formula.
        self._has_the_formula = evidence.mostly_right and evidence.calculates

    def repair(self) -> repairs.Repair | None:
        bench, order, followed = self._bench, count(), []
        waiting = [(0.0, next(order), bench.start, self._moves(bench.start), 0)]
        while waiting and bench.has_time:
            *_, draft, moves, tried = heapq.heappop(waiting)
            batch = list(islice(moves, bench.batch_size(draft)))
            for child in bench.tried(draft, batch):
                if bench.is_right(child):
                    if not bench.switches_code_off(child):
                        return repairs.whole(child, bench)
                elif self._is_worth_following(child, draft):
                    followed.append(child)
                    if len(child.moves) < self._most_edits:
                        onward = self._moves(child)
                        heapq.heappush(waiting, (child.doubt, next(order), child, onward, 0))
            if batch:
                tried += len(batch)
                wildness = PER_RANK * (batch[-1].rank - 1) if draft.moves else 0
                doubt = draft.doubt + PER_FAILED_EDIT * tried + wildness
                heapq.heappush(waiting, (doubt, next(order), draft, moves, tried))
        return repairs.best_start(followed, bench)

    def _moves(self, draft: Draft) -> Iterator[Move]:
        wildest = self._wildest
        if not self._evidence.calculates and any(one.rank > Rank.FAMILIAR for one in draft.moves):
            wildest = min(wildest, Rank.FAMILIAR)  # two wild edits can mend a list by chance
        moves = takewhile(lambda move: move.rank <= wildest, self._bench.moves(draft))
        return (move for move in moves if move.rank < Rank.WILD or self._may_be_wild(move, draft))

    def _may_be_wild(self, move: Move, draft: Draft) -> bool:
        evidence, cases = self._evidence, self._evidence.exercise.cases
        is_one_name = move.rank == Rank.RENAMING and not draft.moves
        if evidence.is_yes_or_no:
            return len(cases) >= ENOUGH_YES_OR_NO
        if self._has_the_formula and not evidence.wrong[0][1].error:
            return is_one_name
        return evidence.keeps_digits or is_one_name or len(cases) >= ENOUGH_CASES

    def _is_worth_following(self, draft: Draft, parent: Draft) -> bool:
        """If so, it has been given its doubt and its next target."""
        move = draft.moves[-1]
        wildest = Rank.RENAMING if self._evidence.calculates else Rank.GENERAL
        if move.edit.is_last or move.rank > (Rank.FAMILIAR if self._has_the_formula else wildest):
            return False
        if (gain := self._gain(draft, parent)) is None:
            return False
        wildness = 0 if move.is_sure else PER_RANK * move.rank
        draft.doubt = parent.doubt + PER_EDIT + wildness + PER_GAIN * gain
        behaviour = (draft.target, repr([(roughly(got), got.error) for got in draft.got.values()]))
        is_new = behaviour not in self._seen
        self._seen.add(behaviour)
        return is_new

    def _gain(self, draft: Draft, parent: Draft) -> float | None:
        """How much nearer to right the last edit has brought it; None if it leads nowhere."""
        bench, move, gauge = self._bench, draft.moves[-1], self._bench.gauges[parent.target]
        before, after = parent.got[parent.target], draft.got[parent.target]
        nearness, is_likely = gauge(after), move.rank <= Rank.SUSPECT
        gain = nearness - gauge(before)
        if nearness == RIGHT:
            tried = [case for case in bench.cases if case in draft.got]
            failed, earlier = bench.failed(draft, tried), bench.failed(parent, tried)
            draft.target, mended = failed[0], (len(earlier) - len(failed)) / len(tried)
            gain = FOR_A_CASE_MENDED + mended + FOR_A_CASE_BROKEN * len({*failed} - {*earlier})
            leads_on = mended > 0 or is_likely
        elif after.error:
            leads_on = _gets_further(before, after, move.rank)
        elif roughly(before) == roughly(after):
            leads_on = move.is_sure and self._evidence.keeps_digits and bench.differs(draft, parent)
        else:
            stays_near = gain == 0 and nearness >= TWO_SLIPS
            leads_on = gain > 0 or move.is_sure or is_likely or stays_near
        return gain if leads_on else None


def _gets_further(before: Outcome, after: Outcome, rank: Rank) -> bool:
    """Whether one error has given way to a later one."""
    if not (before.error and after.error) or after.fatal or after.error.kind == "OutOfSteps":
        return False
    old, new = ((one.function, one.line_number, one.columns) for one in (before.error, after.error))
    if old == new or after.trace.steps != before.trace.steps:
        return old != new and after.trace.steps > before.trace.steps
    is_further_on = new[2][0] >= old[2][1] and after.error.kind != "AttributeError"
    is_past = new[:2] != old[:2] or is_further_on or after.error.kind == "NameError"
    return rank <= Rank.AIMED and is_past
