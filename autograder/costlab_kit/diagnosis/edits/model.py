"""An edit, and what an editor knows about the function that it is to edit."""

import ast
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ...judging import syntax
from ...judging.editing import Changes, Tree
from ...judging.model import Args, Error
from ...judging.values import is_sequence


class Edit(NamedTuple):
    at: Any  # the node to which the learner is pointed
    changes: Changes
    label: str
    advice: str  # in which `{}` quotes that node. Edits with the same advice are one edit.
    is_vague: bool = False  # whether a known mistake with the same results says it better
    is_sure: bool = False  # whether what it mends is wrong, whatever else is
    is_last: bool = False  # whether it counts only if the function is right after it
    is_repeated: bool = False

    @property
    def removes(self) -> bool:
        return self.label.startswith(("needless", "overwrites-argument"))


class Function(Tree):
    def __init__(
        self,
        root: ast.stmt,
        args: Args,
        error: Error | None,
        outside: Collection[str],
        keeps_digits: bool,
    ) -> None:
        """With its arguments, where known, the error that it raised, and what else it may call."""
        super().__init__(root)
        self.error, self.outside, self.keeps_digits = error, outside, keeps_digits
        self.nodes = [
            n for n in syntax.walk(root) if isinstance(n, ast.stmt | ast.expr | ast.keyword)
        ]
        self.parameters = syntax.parameters(root)
        self.given = dict(zip(self.parameters, args, strict=False))

    @cached_property
    def reads(self) -> list[ast.Name]:
        return syntax.names(self.root)

    @cached_property
    def own(self) -> list[str]:
        stored = (name.id for name in syntax.names(self.root, ast.Store))
        return list(dict.fromkeys([*self.parameters, *stored]))

    @cached_property
    def unread(self) -> list[str]:
        read = {name.id for name in self.reads} | {"_"}
        return [name for name in self.own if name not in read]

    @cached_property
    def replaceable(self) -> list[ast.Name]:
        """The uses of its own variables, but for those whose variable would be left with none."""
        uses = Counter([*self.parameters, *(name.id for name in self.reads)])
        return [name for name in self.reads if name.id in self.own and uses[name.id] > 1]

    @cached_property
    def sequences(self) -> list[str]:
        """The parameters that may have a length."""
        given = [(name, self.given.get(name, ())) for name in self.parameters]
        return [name for name, value in given if is_sequence(value) or type(value) is str]

    @cached_property
    def has_records(self) -> bool:
        """Whether an argument holds tuples or lists."""
        many = filter(is_sequence, self.given.values())
        return any(len(items) and is_sequence(items[0]) for items in many)

    @cached_property
    def counts(self) -> list[str]:
        """Code for the length of the arguments, once for each length that they have."""
        lengths = {
            len(self.given[name]) if name in self.given else name: name
            for name in reversed(self.sequences)
        }
        return [f"len({name})" for name in self.sequences if name in lengths.values()]

    def may_be_set(self, variable: str, at: Any) -> bool:
        """Whether it can have a value by then: from an earlier line, or an earlier pass."""
        outermost = [at, *self.above(at)][-2]  # the statement of the body that holds it
        return self._first_set.get(variable, 0) <= outermost.end_lineno

    @cached_property
    def _first_set(self) -> dict[str, int]:
        stored = sorted(syntax.names(self.root, ast.Store), key=lambda name: -name.lineno)
        return {name.id: name.lineno for name in stored if name.id not in self.parameters}

    def loops_round(self, node: ast.AST) -> list[Any]:
        inner = [node, *self.above(node)]
        return [
            loop
            for part, loop in itertools.pairwise(inner)
            if isinstance(loop, syntax.LOOPS) and part in loop.body
        ]

    def neighbours(self, statement: ast.AST) -> tuple[list[Any], list[Any]]:
        """The statements before and after this one in its block."""
        for _, block in ast.iter_fields(self.parents.get(statement, ast.Pass())):
            if type(block) is list and statement in block:
                return block[: block.index(statement)], block[block.index(statement) + 1 :]
        return [], []

    def has(self, *pieces: str) -> bool:
        """Whether any of these is in its code, as Python would write that."""
        return any(piece in self.code for piece in pieces)

    @cached_property
    def code(self) -> str:
        return ast.unparse(self.root)

    def raised_at(self, node: Any) -> bool:
        return self.error is not None and self.error.line_number == node.lineno

    def raised_in(self, node: Any) -> bool:
        return self.error is not None and node.lineno <= self.error.line_number <= node.end_lineno

    def has_raised(self, kind: str) -> bool:
        return self.error is not None and self.error.kind == kind


Editor = Callable[[Any, Function], Iterator[Edit]]  # takes each of the function's nodes in turn


def number(node: ast.AST | None) -> float | None:
    """The value of a number that is written out."""
    match node:
        case ast.Constant(value) if type(value) in (int, float):
            return value  # type: ignore[return-value]
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return -value
    return None
