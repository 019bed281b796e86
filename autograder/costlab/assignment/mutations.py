"""Small wrong edits to a reference, each with the slip that it stands for, if it is a common one.

A slip's words go to students, so they quote nothing of the reference. What follows a colon names
one of its steps, and is left out of the handout.
"""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from costlab_kit.judging import syntax
from costlab_kit.judging.syntax import changed

Slip = tuple[str, str]  # a label, and what follows "a right answer would give if"

SIGN = "wrong-sign", "one of its signs were the other way round. Check each `+` and `-`"
TIE = "wrong-comparison", "equal values fell on the wrong side. Check `<` against `<=`"
TURNED = "wrong-comparison", "a comparison pointed the wrong way. Check `<` against `>`"
OTHER_OPERATORS: dict[type, dict[type, Slip | None]] = {
    ast.Add: {ast.Sub: SIGN},
    ast.Sub: {ast.Add: SIGN},
    ast.Mult: {
        ast.Div: ("wrong-operator", "it divided where it should multiply"),
        ast.Add: ("wrong-operator", "it added where it should multiply"),
    },
    ast.Div: {
        ast.Mult: ("wrong-operator", "it multiplied where it should divide"),
        ast.FloorDiv: ("floor-division", "a division dropped its fraction"),
    },
    ast.Pow: {ast.Mult: ("wrong-operator", "it multiplied where it should raise to a power")},
    ast.FloorDiv: {ast.Div: None},
    ast.Mod: {ast.FloorDiv: None},
    ast.And: {ast.Or: ("wrong-comparison", "it asked for one condition where both must hold")},
    ast.Or: {ast.And: ("wrong-comparison", "it asked for both conditions where one is enough")},
    ast.Lt: {ast.LtE: TIE, ast.Gt: TURNED},
    ast.LtE: {ast.Lt: TIE, ast.GtE: TURNED},
    ast.Gt: {ast.GtE: TIE, ast.Lt: TURNED},
    ast.GtE: {ast.Gt: TIE, ast.LtE: TURNED},
    ast.Eq: {ast.NotEq: None},
    ast.NotEq: {ast.Eq: None},
    ast.In: {ast.NotIn: None},
    ast.NotIn: {ast.In: None},
}
TERM = (
    "missing-term",
    "one of its terms were left out. Compare yours with the formula, term by term",
)
WITHOUT_OPERAND: dict[type, Slip] = {
    ast.Add: TERM,
    ast.Sub: TERM,
    ast.Mult: ("missing-factor", "one of its factors were left out. Check what you multiply by"),
    ast.Div: ("missing-divisor", "a division were left out. Check what you divide by"),
    ast.Pow: ("missing-power", "something were not raised to its power"),
}
CONFUSED = {
    ("min", "max"): ("the smallest", "the largest"),
    ("minimum", "maximum"): ("the smaller", "the larger"),
    ("argmin", "argmax"): ("the smallest", "the largest"),
    ("any", "all"): ("any one", "all"),
    ("sum", "mean"): ("a total", "an average"),
    ("floor", "ceil"): ("the whole number below", "the one above"),
}
OTHER_NAMES = {
    names[way]: (
        names[~way],
        ("wrong-function", f"it used a related function: it takes {words[~way]}, not {words[way]}"),
    )
    for names, words in CONFUSED.items()
    for way in (0, -1)
}
STEPS = {
    "abs fabs absolute": "taking an absolute value",
    "sqrt": "taking a square root",
    "square": "squaring",
    "log log2 log10": "taking a logarithm",
    "exp": "taking an exponential",
    "sorted sort": "sorting",
    "reversed": "reversing",
    "lower upper casefold": "treating capital and small letters alike",
    "strip": "taking off the spaces at each end",
    "clip": "keeping values within their limits",
    "set unique": "dropping repeats",
}
WITHOUT_CALL = {
    name: ("missing-step", f"one step were left out: {step}")
    for names, step in STEPS.items()
    for name in names.split()
}
# Leaving out one of these changes no result, as a rule.
CONVERSIONS = [
    "array",
    "asarray",
    "copy",
    "dict",
    "float",
    "int",
    "list",
    "tuple",
    "bool",
    "tolist",
]


class Mutation(NamedTuple):
    node: Any
    new: ast.AST
    slip: Slip | None = None


def mutations(function: ast.FunctionDef) -> Iterator[Mutation]:
    nodes = [node for statement in function.body for node in syntax.walk(statement)]
    for node in nodes:
        yield from (Mutation(node, *variant) for variant in _variants(node))
    parameters = syntax.parameters(function)
    # Arguments often have the same length, and then either one's will do.
    lengths = (node for node in nodes if syntax.callee(node) in ("len", "size"))
    measured = {name for length in lengths for name in syntax.names(length)}
    for name in (name for statement in function.body for name in syntax.names(statement)):
        if name.id in parameters and name not in measured and parameters[1:]:
            yield Mutation(name, changed(name, id=parameters[parameters.index(name.id) - 1]))


def _variants(node: ast.AST) -> Iterator[tuple[ast.AST, Slip | None]]:
    match node:
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            for other, slip in OTHER_OPERATORS.get(type(operator), {}).items():
                yield changed(node, op=other()), slip
        case ast.Compare(ops=operators):
            for at, comparison in enumerate(operators):
                for other, slip in OTHER_OPERATORS.get(type(comparison), {}).items():
                    yield changed(node, ops=[*operators[:at], other(), *operators[at + 1 :]]), slip
        case ast.UnaryOp(ast.USub() | ast.Not() as operator, operand):
            yield operand, SIGN if isinstance(operator, ast.USub) else None
        case ast.Constant(bool(value)):
            yield ast.Constant(not value), None
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1), None
        case ast.Subscript(whole, ast.Slice(lower, upper, step), ast.Load()) if (
            lower or upper or step
        ):
            yield whole, None
        case ast.IfExp(_, body, orelse):
            yield from ((body, None), (orelse, None))
        case ast.If(orelse=[]) | ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
            yield ast.Pass(), None
        case ast.Call():
            yield from _other_calls(node)
    if isinstance(node, ast.BoolOp):
        yield from ((part, None) for part in node.values)
    if isinstance(node, ast.BinOp) and (slip := WITHOUT_OPERAND.get(type(node.op))):
        yield node.left, slip
        if isinstance(node.op, ast.Add | ast.Mult):
            yield node.right, slip


def _other_calls(call: ast.Call) -> Iterator[tuple[ast.AST, Slip | None]]:
    name, is_method = syntax.callee(call), isinstance(call.func, ast.Attribute)
    if name == "range" and len(call.args) == 1:
        shorter = ast.BinOp(call.args[0], ast.Sub(), ast.Constant(1))
        yield (
            changed(call, args=[ast.Constant(1), *call.args]),
            ("skips-first", "it missed the first item or pass"),
        )
        yield changed(call, args=[shorter]), ("skips-last", "it missed the last item or pass")
    if name in OTHER_NAMES:
        other, slip = OTHER_NAMES[name]
        yield changed(call, func=changed(call.func, **{"attr" if is_method else "id": other})), slip
    if name not in CONVERSIONS:
        inner = call.args[:2] if name in OTHER_NAMES else call.args[:1]
        if isinstance(call.func, ast.Attribute) and not call.args:
            inner = [call.func.value]
        yield from ((one, WITHOUT_CALL.get(name)) for one in inner)
