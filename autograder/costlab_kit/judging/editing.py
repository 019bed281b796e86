"""Make edited copies of a function. They keep its line numbers, so errors point to real lines."""

import ast
import marshal
import warnings
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from .calling import one_at_a_time
from .syntax import appended_to_itself, changed, parse, reachable
from .tracing import PATCH

POWER = "(lambda a, b: 1 / 0 if type(a) is type(b) is int and a.bit_length() * b > 1e6 else a ** b)"
FORMULAS = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Tuple, ast.Attribute)
MOST_PARTS = 4
Changes = dict[Any, Any]  # from a node to its replacement: a node, Code, or a list of these


class Code:
    """Source text in which `_0`, `_1` and so on stand for the parts. It is built only if used."""

    def __init__(self, text: str, *parts: Any) -> None:
        self.text, self.parts = text, parts

    def built(self, at: Any) -> Any:
        """As a statement or as an expression, whichever it takes the place of."""
        place = {key: getattr(at, key) for key in at._attributes}

        def filled(node: Any) -> Any:
            if type(node) is list:
                return list(map(filled, node))
            if type(node) is ast.Name and node.id[0] == "_" and node.id[1:].isdigit():
                part = self.parts[int(node.id[1:])]
                fits = type(getattr(part, "ctx", node.ctx)) is type(node.ctx)
                return part if fits else changed(part, ctx=node.ctx)
            if not isinstance(node, ast.AST):
                return node
            return changed(node, **{k: filled(v) for k, v in ast.iter_fields(node)}, **place)

        statement = _parsed(self.text)
        built = filled(statement if isinstance(at, ast.stmt) else statement.value)
        return changed(built, ctx=at.ctx) if type(built) is type(at) is ast.Name else built


@lru_cache(1000)
def _parsed(text: str) -> Any:
    return parse(text).body[0]


class Tree:
    def __init__(self, root: Any) -> None:
        self.root = root

    @cached_property
    def parents(self) -> dict[Any, Any]:
        return {part: node for node in ast.walk(self.root) for part in ast.iter_child_nodes(node)}

    def above(self, node: Any) -> list[Any]:
        """The nodes that hold this one, nearest first."""
        found = []
        while node := self.parents.get(node):
            found.append(node)
        return found

    def edited(self, changes: Changes) -> Any:
        """What the changes don't touch is shared with this tree."""
        waiting = dict(changes)
        holders = {holder for node in changes for holder in self.above(node)}

        def copied(node: Any, at: Any) -> Any:
            if type(node) is list:
                items = [copied(item, at) for item in node]
                return [one for item in items for one in (item if type(item) is list else [item])]
            if type(node) is Code:
                return copied(node.built(at), at)
            if not isinstance(node, ast.AST):
                return node
            if node in waiting:
                # Python doesn't check what is stored by `:=`, and crashes on anything but a name.
                holder = self.parents.get(node)
                if isinstance(holder, ast.NamedExpr) and node is holder.target:
                    return node
                return copied(waiting.pop(node), node)
            if node in self.parents and node not in holders:
                return node
            return changed(node, **{key: copied(part, at) for key, part in ast.iter_fields(node)})

        return copied(self.root, self.root)


def tamed(root: Any) -> Any:
    """So that it can always be stopped, and does the same each time."""
    changes: Changes = {}
    for node in ast.walk(root):
        match node:
            # Nothing can interrupt Python while it raises a whole number to a huge power.
            case ast.BinOp(base, ast.Pow(), power) if not isinstance(power, ast.Constant):
                changes[node] = Code(f"{POWER}(_0, _1)", base, power)
            case ast.Call() if appended_to_itself(node):
                changes[node.args[0]] = Code("None")
            case ast.ExceptHandler(None | ast.Name("BaseException")):
                changes[node] = changed(node, type=Code("Exception"))
            case ast.Attribute(ast.Name("np" | "numpy"), "empty" | "empty_like" as leftovers):
                changes[node] = changed(node, attr=leftovers.replace("empty", "zeros"))
    return Tree(root).edited(changes) if changes else root


def with_parts_named(root: ast.stmt) -> ast.stmt:
    """A formula in a `return` sets no variable, so its parts are stored under their own code."""

    def parts(node: ast.AST) -> list[Any]:
        inner = ast.iter_child_nodes(node) if isinstance(node, FORMULAS) else ()
        return [one for one in inner if isinstance(one, FORMULAS)]

    changes = {}
    for node in ast.walk(root):
        if isinstance(node, ast.Return) and node.value:
            found = reachable([node.value], parts)[1:]
            for part in [one for one in found if isinstance(one, ast.BinOp | ast.Call)][
                :MOST_PARTS
            ]:
                name = ast.copy_location(ast.Name(ast.unparse(part), ast.Store()), part)
                changes[part] = ast.copy_location(ast.NamedExpr(name, changed(part)), part)
    return Tree(root).edited(changes)


def compiled(definitions: Iterable[ast.stmt]) -> bytes:
    """As a trial's patch. Empty if an edit has left something that isn't Python."""
    try:
        with one_at_a_time, warnings.catch_warnings(action="ignore"):
            return marshal.dumps(compile(ast.Module([*definitions], []), PATCH, "exec", optimize=0))
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return b""
