"""Edits to a calculation: its operators, functions, numbers and brackets."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any

from ...judging import wording
from ...judging.editing import Code
from ...judging.syntax import callee, changed
from .model import Edit, Function, number
from .storing import operand

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"},
    **{ast.MatMult: "@", ast.BitXor: "^", ast.Mod: "%", ast.FloorDiv: "//"},
}
OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add, ast.Pow, ast.MatMult),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitXor: (ast.Pow,),
    ast.Mod: (ast.FloorDiv, ast.Div),
    ast.FloorDiv: (ast.Mod,),
}
MEANINGS: dict[tuple[type, type], str] = {
    (ast.MatMult, ast.Mult): " `@` multiplies two arrays and adds up, and takes no plain number.",
    (ast.BitXor, ast.Pow): " In Python `^` doesn't raise to a power.",
}
# Each function with what it gives. Any may be taken for another of its family.
FAMILIES = [
    {
        "mean": "the average",
        "sum": "the total",
        "std": "the standard deviation",
        "var": "the variance",
        "median": "the middle value",
        "max": "the largest value",
        "min": "the smallest value",
        "prod": "the product",
        "cumsum": "running totals",
        "average": "the average",
    },
    {"argmin": "the smallest one's position", "argmax": "the largest one's position"},
    {"abs": "the absolute value", "square": "the square", "sqrt": "the square root"},
    {"log": "the natural logarithm", "exp": "a power of e", "log10": "base 10", "log2": "base 2"},
    {"any": "whether one is true", "all": "whether all are true"},
    {"minimum": "the smaller of each pair", "maximum": "the larger of each pair"},
    {"zeros": "an array of 0s", "ones": "an array of 1s", "empty": "an array of leftovers"},
]
SELDOM_MEANT = ("prod", "cumsum", "average", "var", "median", "log10", "log2", "empty")
TOTALS = ("sum", "dot", "fsum")
CHANGING = (
    "abs",
    "absolute",
    "fabs",
    "sorted",
    "sort",
    "unique",
    "set",
    "sqrt",
    "square",
    "reversed",
    "sign",
)


def wrong_operator(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.BinOp(_, operator, right) | ast.AugAssign(_, operator, right):
            kind: type = type(operator)
        case _:
            return
    ending = "=" * isinstance(node, ast.AugAssign)
    for other in OPERATORS.get(kind, ()):
        if other is not ast.Pow or (number(right) or 0) in (2, 3, 0.5):
            old, new = (f"`{SYMBOLS[one]}{ending}`" for one in (kind, other))
            advice = f"In `{{}}`, the {old} should be {new}.{MEANINGS.get((kind, other), '')}"
            yield Edit(node, {node: changed(node, op=other())}, "wrong-operator", advice, True)
    if isinstance(node, ast.BinOp) and kind in (ast.Sub, ast.Div):
        verb = "subtracts" if kind is ast.Sub else "divides"
        advice = f"`{{}}` {verb} the wrong way round."
        turned = changed(node, left=node.right, right=node.left)
        yield Edit(node, {node: turned}, "wrong-way-round", advice, True)


def wrong_function(node: Any, function: Function) -> Iterator[Edit]:
    name = callee(node)
    if name in ("sum", "max", "min") and function.error and "not iterable" in function.error.text:
        advice = f"`{name}` needs many values, but `{{}}` is one number. Leave `{name}` out."
        yield from (Edit(one, {node: one}, "number-as-array", advice) for one in node.args[:1])
    for family in (one for one in FAMILIES if name in one):
        # A total or an average can do for the largest by chance.
        is_free = name not in ("max", "min") or (function.keeps_digits and len(node.args) < 2)
        others = family if is_free else ("max", "min")
        for other in (one for one in others if one not in (name, *SELDOM_MEANT)):
            is_method = isinstance(node.func, ast.Attribute)
            called = changed(node.func, attr=other) if is_method else Code(_spelled(other))
            advice = f"`{name}` gives {family[name]}, where {family[other]} is needed."
            yield Edit(node, {node.func: called}, "wrong-function", advice, True)
    is_helper = name in function.outside and len(node.args) == 1
    if (is_helper or name in CHANGING) and (inner := operand(node)):
        advice = f"`{name}` changes values that have to stay as they are. Leave it out."
        yield Edit(node, {node: inner}, "needless-call", advice, True, is_last=is_helper)


def _spelled(name: str) -> str:
    return name if hasattr(builtins, name) else f"__import__('numpy').{name}"


def wrong_axis(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, ast.keyword) and node.arg == "axis":
        for axis in "0", "1", "2", "None":
            yield Edit(
                node,
                {node.value: Code(axis)},
                "wrong-axis",
                f"`{{}}` combines values in the wrong direction; it should be {axis}. The axis "
                "that you name is the one that disappears.",
            )


def missing_brackets(node: Any, function: Function) -> Iterator[Edit]:
    if not isinstance(node, ast.BinOp):
        return
    advice = (
        "In `{}`, the operations happen in another order than you mean. Python does `**` first, "
        "then `*` and `/`, then `+` and `-`, from left to right: check the brackets."
    )
    if isinstance(left := node.left, ast.BinOp):
        regrouped = changed(left, right=changed(node, left=left.right))
        yield Edit(node, {node: regrouped}, "wrong-grouping", advice, True)
    if isinstance(right := node.right, ast.BinOp):
        regrouped = changed(right, left=changed(node, right=right.left))
        yield Edit(node, {node: regrouped}, "wrong-grouping", advice, True)
    for side in "left", "right":
        if callee(call := getattr(node, side)) not in ("", "len") and call.args:
            wider = changed(call, args=[changed(node, **{side: call.args[0]}), *call.args[1:]])
            advice = (
                f"In `{{}}`, the bracket of `{callee(call)}` takes in too little: the step that "
                "is outside it belongs inside."
            )
            yield Edit(node, {node: wider}, "wrong-grouping", advice, True)


def fixed_number(node: Any, function: Function) -> Iterator[Edit]:
    """A count, a divisor or a setting that fitted one example."""
    if number(node) in (None, 0, 1, -1, 2, 0.5) or number(function.parents[node]):
        return
    meant = [*function.counts, *(f"2 * {count}" for count in function.counts[:1])]
    is_divisor = isinstance(getattr(function.parents[node], "op", None), ast.Div)
    what = "The divisor" if is_divisor else "This number"
    for code in [name for name in function.unread if name in function.parameters] + meant:
        source = "the length of " * ("len(" in code) + f"`{code.rpartition('(')[2].strip(')')}`"
        advice = f"{what} is always {number(node):g}, but has to come from {source}."
        yield Edit(node, {node: Code(code)}, "fixed-count", advice)


def wrong_number(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and type(node.value) is bool:
        advice = f"`{node.value}` should be `{not node.value}`."
        yield Edit(node, {node: Code(f"{not node.value}")}, "wrong-constant", advice, True)
    if (amount := number(node)) is not None and not number(holder := function.parents[node]):
        near = [amount - 1, amount + 1, 0, 2] if amount % 1 == 0 else [0, 1]
        for other in dict.fromkeys(near if hasattr(holder, "lineno") else ()):
            if other != amount:
                advice = f"In `{{}}`, the {amount:g} should be {other:g}."
                yield Edit(holder, {node: Code(repr(other))}, "wrong-constant", advice, True)


def needless_part(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(ast.USub() | ast.Not() as sign, inner):
            advice = f"`{{}}` should not have its `{'-' if type(sign) is ast.USub else 'not'}`."
            yield Edit(node, {node: inner}, "wrong-sign", advice, True)
        case ast.BinOp(left, operator, right) if symbol := SYMBOLS.get(type(operator)):
            for kept, part in [(left, right), (right, left)][: 1 + (symbol in "+*")]:
                what = "The factor `{}`" if symbol == "*" else f"The `{symbol} {{}}`"
                shown = wording.cut(ast.unparse(part), 40)
                shown = f"({shown})" if isinstance(part, ast.BinOp) else shown
                # A whole formula, or a variable, may hold a slip and be needed all the same.
                is_small = number(part) is not None or callee(part) == "len"
                is_small |= getattr(part, "id", "") in function.parameters
                advice = f"{what.format(shown)} doesn't belong. Leave it out."
                yield Edit(part, {node: kept}, "needless-term", advice, True, is_last=not is_small)


def missing_step(node: Any, function: Function) -> Iterator[Edit]:
    operator = type(getattr(node, "op", None)) if isinstance(node, ast.BinOp) else None
    if operator is ast.Sub and callee(function.parents[node]) not in ("abs", "range"):
        advice = "`{}` keeps its sign, where only its size counts. Take the absolute value."
        yield Edit(node, {node: Code("abs(_0)", node)}, "missing-abs", advice, True)
        yield Edit(
            node, {node: Code("_0 ** 2", node)}, "not-squared", "`{}` has to be squared.", True
        )
    if operator is ast.Pow and number(node.right) == 2:
        advice = "`{}` is a square, where the absolute value is needed."
        yield Edit(node, {node: Code("abs(_0)", node.left)}, "squared-not-absolute", advice, True)
    if callee(node) == "norm":
        advice = "`{}` is the root of the sum of the squares. It has to be squared."
        yield Edit(node, {node: Code("_0 ** 2", node)}, "not-squared", advice, True)
    if not function.keeps_digits:
        return
    if operator is ast.Div:
        advice = "The divisor `{}` is half of what it should be."
        yield Edit(
            node.right, {node: Code("_0 / 2", node)}, "wrong-divisor", advice, True, is_last=True
        )
    is_returned = isinstance(node, ast.Name) and isinstance(
        function.parents[node], ast.Return | ast.Tuple
    )
    is_added_up = is_returned and function.has(f" {node.id} += ", f" {node.id} = {node.id} + ")
    if callee(node) in TOTALS or operator is ast.MatMult or is_added_up:
        for count in function.counts[:1]:
            advice = "`{}` is a total, where an average is needed. Divide by the count."
            yield Edit(node, {node: Code(f"_0 / {count}", node)}, "not-averaged", advice, True)


def off_by_one(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Return(ast.Name() | ast.Call() as place) | ast.Subscript(_, ast.Name() as place):
            places: list[Any] = [place]
        case ast.Subscript(_, ast.Slice(lower, upper)):
            places = [one for one in (lower, upper) if one]
        case ast.Call(ast.Name("range"), places):
            pass
        case _:
            return
    for place in (one for one in places if number(one) is None):
        for sign, size in ("+", "small"), ("-", "large"):
            advice = f"`{{}}` is too {size} by one here."
            yield Edit(place, {place: Code(f"_0 {sign} 1", place)}, "off-by-one", advice, True)


def wrong_sign(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            pass
        case ast.Call(ast.Attribute(attr="append"), items):
            pass
        case ast.keyword(value=item) | ast.Assign(_, item) | ast.Return(item) if item:
            items = [item]
        case _:
            return
    for item in items:
        if not isinstance(item, ast.List | ast.Tuple) and number(item) != 0:
            advice = "`{}` has the wrong sign."
            yield Edit(item, {item: Code("-_0", item)}, "wrong-sign", advice, True)
