"""Edits to how a result is stored and returned."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from ...judging.editing import Code
from ...judging.syntax import callee, changed, names
from .model import Edit, Function

IN_PLACE = ("append", "extend", "insert", "sort", "reverse", "remove", "add", "update", "clear")
LIBRARIES = ("np", "numpy")
ROUNDING = {
    "rounded": ("round", "around"),
    "truncated": ("int", "floor", "trunc", "ceil"),
    "imprecise": ("float32", "float16"),
}
ARRAY_MAKERS = ("array", "asarray", "full", "zeros", "empty", "arange", "zeros_like")


def _changed_in_place(node: ast.AST) -> Any:
    """What a call such as `items.sort()` works on."""
    match node:
        case ast.Call(ast.Attribute(owner, how)) if how in IN_PLACE:
            return None if getattr(owner, "id", "") in LIBRARIES else owner
    return None


def never_returned(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Raise(value) if value and not (callee(value) or ast.unparse(value))[0].isupper():
            advice = "`raise` signals an error. To hand a result back, write `return`."
            yield Edit(node, {node: Code("return _0", value)}, "raise-for-return", advice)
        case ast.FunctionDef(body=[*_, ast.Return(first) as early, ast.Return(second)]) if (
            first and second
        ):
            advice = (
                "This `return` ends the function. To return two values, put a comma between them."
            )
            yield Edit(early, {early: Code("return _0, _1", first, second)}, "two-returns", advice)
        case ast.FunctionDef(body=[*_, last]) if not any(
            isinstance(one, ast.Return | ast.Yield) and one.value for one in function.nodes
        ):
            match last:
                case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])):
                    yield Edit(
                        last,
                        {last: Code("return _0", shown)},
                        "prints-instead",
                        "Your function prints but returns nothing. `print` only shows a value on "
                        "the screen; `return` hands it back to the caller.",
                    )
                    return
            endings = [Code(f"return {name}") for name in function.own[::-1][:6]]
            if isinstance(last, ast.Expr) and not _changed_in_place(last.value):
                endings = [Code("return _0", last.value)]
            for ending in endings:
                yield Edit(
                    last,
                    {last: [changed(last), ending]},
                    "no-return",
                    "Your function never returns its result, so Python gives `None`. It needs a "
                    "`return` with a value, indented inside the function.",
                )


def missing_ending(node: Any, function: Function) -> Iterator[Edit]:
    if node is not function.root or not isinstance(node, ast.FunctionDef) or function.error:
        return
    last, variables = node.body[-1], function.own[len(function.parameters) :]
    values = [*function.counts, *variables, "0", "False", "True"]
    returns = [one for one in function.nodes if isinstance(one, ast.Return)]
    for value in values if returns and last not in returns else ():
        yield Edit(
            last,
            {last: [last, Code(f"return {value}")]},
            "missing-branch",
            "This call gets to the end of the function without meeting a `return`, so Python "
            "gives `None`. Add a `return` for that case, after the block that starts here.",
        )


def stores_none(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Lambda(_, call) if owner := _changed_in_place(call):
            advice = f"`.{callee(call)}` works in place and gives `None`, which you then return."
            yield Edit(
                node, {call: Code("(_0, _1)[1]", changed(call), owner)}, "returns-none", advice
            )
        case ast.Assign(_, call) | ast.Return(call) if call and (owner := _changed_in_place(call)):
            verb = "return" if isinstance(node, ast.Return) else "store"
            yield Edit(
                node,
                {node: [Code("_0", call), changed(node, value=changed(owner))]},
                f"{verb}s-none",
                f"`.{callee(call)}` works in place and gives `None`, which you then {verb}. Call "
                "it on a line of its own.",
            )


def discarded_result(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            advice = "`==` only compares two values, so nothing is stored. A single `=` stores."
            yield Edit(node, {node: Code("_0 = _1", target, value)}, "misplaced-equals", advice)
        case ast.Expr(ast.Attribute(attr=how) as method) if how in (*IN_PLACE, "pop"):
            advice = f"`.{how}` is named, but not called. It needs round brackets after it."
            yield Edit(node, {node: Code("_0()", method)}, "function-not-called", advice)
        case ast.Expr(ast.BinOp() | ast.Call() as value) if not _changed_in_place(value):
            if callee(value) == getattr(function.root, "name", None):
                advice = "The result of this call is thrown away. It needs a `return` in front."
                yield Edit(node, {node: Code("return _0", value)}, "discarded-result", advice)
            elif callee(value) != "pop":
                for name in [one.id for one in names(node) if one.id in function.own][:1]:
                    yield Edit(
                        node,
                        {node: Code(f"{name} = _0", value)},
                        "discarded-result",
                        f"A new value is worked out and thrown away: `{name}` itself doesn't "
                        "change. Store the result.",
                    )


def list_never_grows(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Assign([ast.Subscript(whole)], value) if function.has_raised("IndexError"):
            yield Edit(
                whole,
                {node: Code("_0.append(_1)", whole, value)},
                "assigns-past-end",
                "`{}` doesn't have that position yet, and assigning to it doesn't make a list "
                "longer. Use `.append`.",
                is_last=not re.search(
                    rf"\b{getattr(whole, 'id', '-')} = \[(?!.*(\*|for))", function.code
                ),
            )


def lost_fraction(node: Any, function: Function) -> Iterator[Edit]:
    if (
        isinstance(node, ast.BinOp | ast.AugAssign)
        and isinstance(node.op, ast.FloorDiv)
        and not function.error
    ):
        yield Edit(
            node,
            {node: changed(node, op=ast.Div())},
            "floor-division",
            "`//` divides and then drops the fraction, so that `1 // 4` is 0. Ordinary division "
            "is `/`.",
        )
    for label, cutters in ROUNDING.items():
        if callee(node) in cutters and (inner := operand(node)):
            yield Edit(
                node,
                {node: inner},
                label,
                f"`{callee(node)}` throws digits away, so values that differ come out the same. "
                "Calculate and return with every digit; round only what you print.",
                is_sure=function.keeps_digits and label == "rounded",
            )
    match node:
        case (
            ast.JoinedStr([ast.FormattedValue(inner)])
            | ast.BinOp(ast.Constant(str()), ast.Mod(), inner)
            | ast.Call(
                ast.Attribute(ast.Constant(str()), "format") | ast.Name("format"), [inner, *_]
            )
        ) if callee(function.parents[node]) == "float":
            advice = "`{}` rounds the number by writing it out. Return it with every digit."
            yield Edit(node, {node: inner}, "rounded", advice, is_sure=function.keeps_digits)
    floats = (
        "The array can't hold a float in full. One that is made from whole numbers holds "
        "integers, and cuts the fraction off whatever is stored in it. Make it an array of "
        "ordinary floats."
    )
    if callee(node) == "astype" and (inner := getattr(node.func, "value", None)):
        yield Edit(node, {node: inner}, "integer-array", floats)
    if callee(node) in ARRAY_MAKERS:
        kept = [keyword for keyword in node.keywords if keyword.arg != "dtype"]
        as_floats = Code("_0.astype(float)", changed(node, keywords=kept))
        yield Edit(node, {node: as_floats}, "integer-array", floats)


def operand(call: Any) -> Any:
    """The `x` of `f(x)`, `np.f(x)` and `x.f()`."""
    owner = getattr(call.func, "value", None)
    is_method = owner and getattr(owner, "id", "") not in (*LIBRARIES, "math")
    return owner if is_method else call.args[0] if call.args else None


def needless_line(node: Any, function: Function) -> Iterator[Edit]:
    is_change = isinstance(node, ast.Expr) and _changed_in_place(node.value)
    if (
        node is not function.root
        and not function.raised_at(node)
        and (is_change or isinstance(node, ast.Assign | ast.AugAssign))
    ):
        label, advice = "needless-line", "`{}` is a step too many. Leave this line out."
        if lost := [one.id for one in names(node, ast.Store) if one.id in function.parameters]:
            label = "overwrites-argument"
            advice = (
                f"This changes `{lost[0]}`, which has to be used as it was passed in. Leave it out."
            )
        is_last = not (lost or getattr(node, "op", None))
        yield Edit(node, {node: Code("pass")}, label, advice, True, is_last=is_last)


def shared_object(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.BinOp(ast.List([ast.BinOp() | ast.List() | ast.Call() as one]), ast.Mult(), count):
            yield Edit(
                node,
                {node: Code("[_0 for _ in range(_1)]", one, count)},
                "shared-rows",
                "Multiplying a list repeats one and the same row, so writing to any row writes "
                "to them all. Each row has to be a list of its own.",
                is_sure=not isinstance(one, ast.Call),
            )
        case ast.Call(ast.Attribute(attr="append"), [ast.Name(row) as item]):
            yield Edit(
                node,
                {item: Code(f"{row}.copy()")},
                "shared-rows",
                f"`{row}` itself goes into the list, not a copy, so changing `{row}` afterwards "
                "changes that row too. Each row has to be a list of its own.",
            )
        case ast.Assign([ast.Name(new)], ast.Name(old) as value):
            yield Edit(
                node,
                {value: Code(f"{old}.copy()")},
                "alias-not-copy",
                f"`{new}` is a second name for `{old}`, not a copy. Changing one changes the "
                "other at once, so later lines see new values where they need the old ones.",
            )
