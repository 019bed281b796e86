"""Edits to which variable is used, which of its elements, and in which order."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

from ...judging.editing import Code
from ...judging.syntax import callee, changed, names
from .model import Edit, Function, number

MEASURING = ("len", "size", "range", "enumerate", "zip")


def _counters(node: ast.AST, function: Function) -> Iterator[str]:
    """The variables that count the passes of the loops round a node."""
    loops = function.loops_round(node)
    loops += [one for holder in function.above(node) for one in getattr(holder, "generators", ())]
    for loop in loops:
        if isinstance(loop, ast.While):
            yield from (one.id for one in names(loop.test)[:1])
        elif callee(loop.iter) in ("range", "arange", "enumerate"):
            yield from (one.id for one in names(loop.target, ast.Store)[:1])


def missing_index(node: Any, function: Function) -> Iterator[Edit]:
    if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
        return
    holder = function.parents[node]
    if isinstance(holder, ast.Subscript | ast.Attribute) or callee(holder) in MEASURING:
        return
    counters, loops = list(_counters(node, function)), function.loops_round(node)
    in_loop = {one.id for loop in loops[-1:] for one in names(loop, ast.Store)}
    if node.id in {*function.own} - {*function.parameters} - in_loop - {*counters} or (
        node.id in function.sequences
    ):
        what = "argument" if node.id in function.sequences else "array"
        for counter in counters:
            yield Edit(
                node,
                {node: Code(f"{node.id}[{counter}]")},
                "missing-index",
                f"All of `{{}}` is used on every pass of the loop, where the pass's own element "
                f"is meant. Pick that element of the {what} with `[{counter}]`.",
            )


def value_or_position(node: Any, function: Function) -> Iterator[Edit]:
    said = function.error.text if function.error else ""
    match node:
        case ast.For(_, source) if "not iterable" in said and function.raised_at(node):
            advice = "`{}` is one number, so it can't be looped over. Use `range`."
            is_count = callee(source) == "len" or getattr(source, "id", "") in function.parameters
            yield Edit(
                source,
                {source: Code("range(_0)", source)},
                "number-as-array",
                advice,
                is_sure=is_count,
                is_last=not is_count,
            )
        case ast.For(ast.Name(item), ast.Name() | ast.Subscript() as source) if function.has(
            f"[{item}"
        ):
            advice = (
                f"`{item}` is a value from `{{}}`, but is used as a position. Loop over "
                "`range(len(...))` for positions."
            )
            changes = {source: Code("range(len(_0))", source)}
            yield Edit(source, changes, "value-as-index", advice, is_sure="ind" in said)
        case ast.For(ast.Tuple(), ast.Tuple([_, _]) as source):
            advice = "`{}` gives one whole array and then the other. To pair them up, use `zip`."
            yield Edit(
                source,
                {source: Code("zip(*_0)", source)},
                "unpacking",
                advice,
                is_sure="unpack" in said,
            )
        case ast.Call(ast.Name("range"), [*_, ast.Name(name) as whole]) if (
            name in function.sequences
        ):
            advice = "`range` needs the length of `{}`, and gets all of it. Use `len`."
            yield Edit(
                whole,
                {whole: Code("len(_0)", whole)},
                "not-a-count",
                advice,
                is_sure="integer" in said,
            )
        case ast.Subscript(whole, ast.Name(), ast.Load()) if re.search(
            "scalar|subscriptable", said
        ):
            advice = "`{}` is one number here, so it has no elements to pick. Leave the index out."
            yield Edit(whole, {node: whole}, "number-as-array", advice)
        case ast.Name(name, ast.Load()) if name in _counters(node, function):
            is_index = isinstance(function.parents[node], ast.Subscript | ast.Tuple)
            for array in () if is_index else function.sequences:
                advice = f"`{name}` is a position, where the value `{array}[{name}]` is meant."
                yield Edit(node, {node: Code(f"{array}[{name}]")}, "index-as-value", advice, True)


def wrong_brackets(node: Any, function: Function) -> Iterator[Edit]:
    if not (function.error and function.raised_at(node)):
        return
    match node:
        case ast.Call(ast.Attribute() as value, [], []) if "not callable" in function.error.text:
            advice = "`{}` is a value, not a function. Leave out the round brackets after it."
            yield Edit(value, {node: value}, "calls-a-value", advice)
        case ast.Call(value, [inner], []) if "not callable" in function.error.text:
            code, instead = "_0[_1]", "To pick an element, use square brackets."
            if re.search("int|float", function.error.text) or not isinstance(value, ast.Name):
                code, instead = "_0 * _1", "To multiply, write `*`."
            advice = f"`{{}}` is followed by round brackets, so Python tries to call it. {instead}"
            yield Edit(value, {node: Code(code, value, inner)}, "calls-a-value", advice)
        case ast.Subscript(called, inner) if "not subscriptable" in function.error.text:
            advice = "`{}` is a function, so it takes round brackets, not square ones."
            yield Edit(called, {node: Code("_0(_1)", called, inner)}, "function-not-called", advice)


def wrong_length(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Attribute(attr="shape") if not isinstance(function.parents[node], ast.Subscript):
            advice = "`{}` is a tuple of sizes, where one number is needed. Use `len`."
            yield Edit(node, {node: Code("_0[0]", node)}, "not-a-count", advice)
        case ast.Call(ast.Name("len"), [ast.Name(name) as counted]) | ast.Attribute(
            ast.Name(name) as counted, "size" | "shape"
        ):
            for count in function.counts:
                advice = f"This takes the length of `{name}`, where `{count}` is needed."
                if count != f"len({name})":
                    yield Edit(node, {counted: Code(count[3:])}, "wrong-length", advice, True)


def wrong_order(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name(name), args) if 1 < len(args) < 5:
            advice = (
                f"The arguments of `{name}` are in the wrong order. Python matches them by "
                "position, whatever they are called."
            )
            for order in list(permutations(args))[1:]:
                yield Edit(
                    node, {node: changed(node, args=[*order])}, "argument-order", advice, True
                )
        case ast.Call(ast.Attribute(attr="insert" | "reshape"), [first, second]):
            advice = "The two arguments in `{}` are in the wrong order."
            yield Edit(
                node, {node: changed(node, args=[second, first])}, "argument-order", advice, True
            )
        case ast.Subscript(ast.Subscript(_, first), second) | ast.Subscript(
            ast.Name(), ast.Tuple([first, second])
        ):
            advice = "In `{}`, the two indices have changed places. The row comes first."
            yield Edit(
                node, {first: changed(second), second: changed(first)}, "swapped-indices", advice
            )
        case ast.Tuple([first, second]) | ast.List([first, second]):
            advice = "The two parts of `{}` are in the wrong order."
            yield Edit(
                node, {node: changed(node, elts=[second, first])}, "swapped-parts", advice, True
            )


def wrong_index(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Subscript(_, ast.Name(row), ast.Store()):
            for column in (one for one in _counters(node, function) if one != row):
                advice = (
                    f"`{{}}` is a whole row. For one entry, it needs `{column}` as a second index."
                )
                entry = changed(node, value=changed(node, ctx=ast.Load()), slice=Code(column))
                yield Edit(node, {node: entry}, "missing-index", advice)
    if isinstance(node, ast.Subscript) and (
        isinstance(node.slice, ast.BinOp) or number(node.slice) is not None
    ):
        for index in *_counters(node, function), "0", "1", "-1":
            advice = f"`{{}}` picks the wrong element. The index should be `{index}`."
            yield Edit(node, {node.slice: Code(index)}, "wrong-index", advice)


def _replaced(name: ast.Name, other: str, function: Function) -> Edit:
    advice = f"`{name.id}` stands where `{other}` is meant."
    is_formula = {name.id, other} <= {*function.parameters}
    return Edit(name, {name: Code(other)}, "wrong-variable", advice, is_formula)


def unused_variable(node: Any, function: Function) -> Iterator[Edit]:
    if node in function.replaceable:
        yield from (_replaced(node, other, function) for other in function.unread)
    if isinstance(node, ast.Return) and number(node.value) is not None:
        for name in function.unread:
            advice = f"`{name}` is worked out, but `{{}}` hands back a fixed number instead."
            yield Edit(node, {node.value: Code(name)}, "constant-result", advice)


def wrong_divisor(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.BinOp(_, ast.Div(), divisor) | ast.AugAssign(_, ast.Div(), divisor):
            for name in (one for one in names(divisor) if one.id in function.own):
                for count in function.counts[:1] if not callee(function.parents[name]) else ():
                    advice = f"You divide by `{name.id}`, where the count `{count}` is meant."
                    yield Edit(name, {name: Code(count)}, "wrong-divisor", advice, True)


def wrong_variable(node: Any, function: Function) -> Iterator[Edit]:
    if node is not function.root:
        return
    own = function.own
    used = function.replaceable
    swaps = [
        (name, other)
        for name in used
        for other in own
        if other not in (name.id, "_", *function.unread) and function.may_be_set(other, name)
    ]
    # One that is set close by is likeliest to have been meant.
    swaps.sort(key=lambda swap: abs(own.index(swap[0].id) - own.index(swap[1])))
    for name, other in swaps:
        targets = getattr(function.parents[name], "targets", ())
        if other not in map(ast.unparse, targets):  # `a = a` would only switch the line off
            yield _replaced(name, other, function)


def swapped_variables(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) and node.value:
        used = [name for name in names(node.value) if name.id in function.own]
        for pair in combinations(dict.fromkeys(name.id for name in used), 2):
            other = dict(zip(pair, reversed(pair), strict=True))
            changes = {name: Code(other[name.id]) for name in used if name.id in pair}
            advice = "`{}` and `{}` have changed places.".format(*pair)
            yield Edit(node, changes, "swapped-variables", advice, True)
