"""Run edited copies of the learner's code, and keep count of the work that it takes."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..judging import wording
from ..judging.calling import LONG_CALL, length
from ..judging.editing import compiled, tamed
from ..judging.model import Case, Error, Outcome, Trial
from ..judging.values import size
from . import edits
from .edits import Rank
from .evidence import Evidence
from .nearness import Gauge, roughly

# A unit of work takes roughly a microsecond, but it is counted, so every search ends alike.
MOST_WORK = 250_000
PER_NODE, PER_CALL, PER_STEP = 5, 70, 3
PER_AUTHORS_TEST = 200
MOST_HANGS = 2  # calls that no count of steps could stop
LONGEST_FUNCTION = 80  # lines
BATCH, SAMPLE = 12, 8


class Move(NamedTuple):
    edit: edits.Edit
    function: str
    rank: Rank
    topic: str
    target: Case  # the failure that it was to mend

    @property
    def is_sure(self) -> bool:
        return self.rank == Rank.PLAIN or self.edit.is_sure


@dataclass(eq=False)
class Draft:
    """The learner's code after some edits."""

    trees: dict[str, ast.stmt]  # of the functions that have been edited
    moves: tuple[Move, ...]
    patch: bytes
    target: Case  # one that it still fails
    got: dict[Case, Outcome] = field(default_factory=dict)
    doubt: float = 0.0
    functions: dict[str, edits.Function] = field(default_factory=dict)  # once it is edited further


def _most_telling(evidence: Evidence) -> Case:
    """The failure to mend first. The one on show has round numbers, at which formulas coincide."""
    (shown, got), wrong = evidence.wrong[0], evidence.wrong
    if (
        evidence.mostly_right
        or evidence.exercise.accept
        or not (evidence.keeps_digits and got.numbers)
    ):
        return shown
    ordinary = [
        case
        for case, other in wrong
        if other.numbers and not case.where and length(case.args) <= length(shown.args) + 4
    ]
    return max(ordinary, key=lambda case: len(wording.call("", case.args)), default=shown)


class Bench:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self._exercise, shown = evidence, evidence.exercise, evidence.wrong[0][0]
        self.cases = [
            one for one in self._exercise.cases if one is shown or length(one.args) <= LONG_CALL
        ]
        self.start = Draft({}, (), b"", _most_telling(evidence), dict(evidence.pairs))
        self.gauges = {case: Gauge(evidence, case) for case in self.cases}
        self._work = self._hangs = 0

    @property
    def has_time(self) -> bool:
        return self._work < MOST_WORK and self._hangs < MOST_HANGS

    def moves(self, draft: Draft) -> Iterator[Move]:
        """From the likeliest to the wildest."""
        evidence, got = self.evidence, draft.got[draft.target]
        error = None if got.fatal else got.error  # where a clock stopped it differs each time
        for name, found in evidence.definitions.items():
            is_short = (found.node.end_lineno or 0) - found.node.lineno <= LONGEST_FUNCTION
            if is_short and isinstance(found.node, ast.FunctionDef | ast.Assign):
                draft.functions[name] = function = edits.Function(
                    draft.trees.get(name, found.node),
                    draft.target.args if name == self._exercise.name else (),
                    error,
                    [*evidence.earlier, *evidence.definitions, *self._exercise.provided],
                    evidence.keeps_digits,
                )
                self._work += 10 * PER_NODE * len(function.nodes)
        for rank, editors in edits.by_rank(evidence.mostly_right, evidence.calculates):
            for editor, topic in editors.items():
                for name, function in draft.functions.items():
                    yield from (
                        Move(edit, name, rank, topic, draft.target)
                        for edit in edits.made_by(editor, function)
                    )

    def batch_size(self, draft: Draft) -> int:
        """A request to a worker takes time, but so does each call after the right one."""
        traced = draft.got[draft.target].traced
        return BATCH if traced and traced.steps < 300 else 1

    def tried(self, draft: Draft, moves: Sequence[Move]) -> list[Draft]:
        """What each move makes of the draft, with its outcome on the draft's target."""
        children = []
        for move in moves:
            trees = draft.trees | {
                move.function: draft.functions[move.function].edited(move.edit.changes)
            }
            self._work += PER_NODE * sum(len(draft.functions[name].nodes) + 20 for name in trees)
            changed = (node for one in (*draft.moves, move) for node in one.edit.changes)
            lines = {getattr(node, "lineno", 0) for node in changed}
            is_risky = self._needs_taming or lines & self._appending_lines
            safe = map(tamed, trees.values()) if is_risky else trees.values()
            if patch := compiled(safe):
                children.append(Draft(trees, (*draft.moves, move), patch, draft.target))
        main = self.evidence.definitions.get(self._exercise.name)
        if children and main and not draft.patch:  # to count its steps, and see which lines run
            draft.patch = compiled([tamed(main.node)])
            self._run([(draft, draft.target)])
        self._run([(child, draft.target) for child in children])
        return children

    def is_right(self, draft: Draft) -> bool:
        stages = [draft.target], self._sample, self.cases
        return not any(self.failed(draft, cases) for cases in stages)

    def switches_code_off(self, draft: Draft) -> bool:
        """Whether a wild edit works by keeping a line from running."""
        is_wild = any(move.rank > Rank.FAMILIAR for move in draft.moves)
        if not is_wild or any(move.edit.removes for move in draft.moves):
            return False
        running = frozenset().union(*(got.trace.lines for got in draft.got.values()))
        return (
            self._exercise.name in draft.trees
            and not self.start.got[self.start.target].trace.lines <= running
        )

    def differs(self, draft: Draft, other: Draft) -> bool:
        for one in draft, other:
            self.failed(one, self._sample)
        return any(roughly(draft.got[case]) != roughly(other.got[case]) for case in self._sample)

    def failed(self, draft: Draft, cases: Sequence[Case]) -> list[Case]:
        self._run([(draft, case) for case in cases if case not in draft.got])
        return [case for case in cases if not self._exercise.right(case, draft.got[case])]

    @cached_property
    def _sample(self) -> list[Case]:
        """A few cases that failed and a few that passed, which tell most drafts apart."""
        failed = [case for case, _ in self.evidence.wrong if case in self.cases]
        others = [case for case in self.cases if case not in failed]
        return [*failed[: max(5, SAMPLE - len(others))], *others][:SAMPLE]

    @cached_property
    def _needs_taming(self) -> bool:
        """Most code doesn't, and looking through each copy would double the time."""
        has_integers = any(type(arg) is int for case in self.cases for arg in case.args)
        signs = ["except", "empty", *["**", "^"] * has_integers]
        return any(sign in code for _, code in self.evidence.lines for sign in signs)

    @cached_property
    def _appending_lines(self) -> set[int]:
        return {number for number, code in self.evidence.lines if "append" in code}

    def _most_steps(self, draft: Draft, case: Case) -> int:
        """One that has finished on its target is unlikely to loop for ever, and gets more."""
        return self.evidence.most_steps(case) * (1 if case is draft.target else 4)

    def _run(self, calls: Sequence[tuple[Draft, Case]]) -> None:
        while calls:
            outcomes = [Outcome(error=Error("TooSlow"))] * len(calls)
            if self._hangs < MOST_HANGS:
                trials = [
                    Trial(draft.patch, self._most_steps(draft, case)) for draft, case in calls
                ]
                args = [case.args for _, case in calls]
                outcomes = self.evidence.subject.run(self._exercise.name, args, trials)
                self._hangs += outcomes[-1].fatal
            for (draft, case), got in zip(calls, outcomes, strict=False):
                draft.got[case] = got
                judging = PER_AUTHORS_TEST if self._exercise.accept else 0
                self._work += (
                    PER_CALL + judging + PER_STEP * (max(got.trace.steps, 0) + size(got.value))
                )
            calls = calls[len(outcomes) :]
