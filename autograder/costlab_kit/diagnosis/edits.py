"""The edits that `repairs` tries, each with what it means if it works."""

import ast
import builtins
from ast import unparse
from collections.abc import Callable, Iterator
from itertools import pairwise, permutations
from typing import Any, NamedTuple

from ..judging.syntax import Changes, callee, changed, names, outside_names, parameters, walk
from . import topics

LOOPS = (ast.For, ast.While)


class Edit(NamedTuple):
    at: ast.stmt | ast.expr
    changes: Changes
    label: str
    advice: str  # follows "At line 3, `...`, "


Editor = Callable[[ast.AST, ast.stmt], Iterator[Edit]]  # takes a node and its whole function
Editors = dict[Editor, str]  # each with the topic to teach again, if its edits have one


def _loops_in(block: ast.AST) -> Iterator[tuple[list[ast.stmt], ast.For | ast.While, list[Any]]]:
    """Each loop directly in a block, with the statements before and after it."""
    body = getattr(block, "body", None)
    for position, statement in enumerate(body if isinstance(body, list) else []):
        if isinstance(statement, LOOPS):
            yield body[:position], statement, body[position + 1 :]  # type: ignore[index]


def indented_too_far(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if not isinstance(node, LOOPS):
        return
    early = [n for n in walk(node) if isinstance(n, ast.Return)]
    if len(early) == 1:
        yield Edit(
            early[0],
            {node: [_without(node, early[0]), early[0]]},
            "return-in-loop",
            "`return` is inside the loop, so the function ends on an early pass and never sees "
            "the rest. Check its indentation.",
        )
    for count in range(1, min(3, len(node.body))):
        yield Edit(
            node.body[-count],
            {node: [changed(node, body=node.body[:-count]), *node.body[-count:]]},
            "step-inside-loop",
            "this happens on every pass of the loop, but should happen once, after it. Check "
            "its indentation.",
        )
        yield Edit(
            node.body[0],
            {node: [*node.body[:count], changed(node, body=node.body[count:])]},
            "reset-in-loop",
            "you start over on every pass of the loop, which throws away what the earlier "
            "passes found. That belongs before the loop.",
        )


def _without(block: Any, statement: ast.stmt) -> Any:
    if not isinstance(block, (*LOOPS, ast.If)):
        return block
    kept = [_without(inner, statement) for inner in block.body if inner is not statement]
    return changed(block, body=kept or [ast.Pass()])


def left_out_of_loop(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    for before, loop, after in _loops_in(node):
        for count in range(1, 4):
            moved = after[:count]
            if len(moved) == count and not isinstance(moved[-1], ast.Return):
                yield Edit(
                    moved[0],
                    {loop: changed(loop, body=loop.body + moved)} | {line: [] for line in moved},
                    "step-after-loop",
                    "this comes after the loop, so it happens once and only the last pass "
                    "counts. Check its indentation.",
                )
        setup = [line for line in before if isinstance(line, ast.Assign)][-4:]
        for start in reversed(range(len(setup))):
            for moved in ([setup[start]], setup[start:]):
                resets = isinstance(setup[start].value, ast.Constant | ast.List)
                yield Edit(
                    moved[0],
                    {loop: changed(loop, body=moved + loop.body)},
                    "not-reset" if resets else "stale-value",
                    "this starts from nothing only once, before the loop, so each pass carries "
                    "on from what the pass before left in it."
                    if resets
                    else "this is worked out only once, before the loop, so every pass uses the "
                    "value from the start. It has to be worked out afresh on each pass.",
                )


def overwritten_total(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    for before, loop, _ in _loops_in(node):
        started = {name.id for line in before for name in names(line, ast.Store)}
        changes = {
            line: f"{unparse(line.targets[0])} += {unparse(line.value)}"
            for line in walk(loop)
            if isinstance(line, ast.Assign) and unparse(line.targets[0]) in started
        }
        for chosen in [*([line] for line in changes), *([list(changes)] * (len(changes) > 1))]:
            yield Edit(
                chosen[0],
                {line: changes[line] for line in chosen},
                "overwrites-total",
                "each pass replaces the total instead of adding to it, so only the last pass "
                "counts. `=` and `=+` replace; `+=` adds.",
            )


def discarded_result(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield Edit(
                node,
                {node: f"{unparse(target)} = {unparse(value)}"},
                "misplaced-equals",
                "`==` only compares two values, so nothing is stored. A single `=` stores.",
            )
    if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
        local = {name.id for name in names(function, ast.Store)} | {*parameters(function)}
        for name in [name.id for name in names(node) if name.id in local][:1]:
            yield Edit(
                node,
                {node: f"{name} = {unparse(node.value)}"},
                "discarded-result",
                f"a new value is worked out and thrown away: `{name}` itself doesn't change. "
                "Store the result.",
            )


def lost_fraction(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if node is function:
        floors = [
            n
            for n in walk(node)
            if isinstance(n, ast.BinOp | ast.AugAssign) and isinstance(n.op, ast.FloorDiv)
        ]
        if floors:
            yield Edit(
                floors[0],
                {floor: changed(floor, op=ast.Div()) for floor in floors},
                "floor-division",
                "`//` divides and then drops the fraction, so that `1 // 4` is 0. Python has "
                "another operator for ordinary division.",
            )
        for label, cutters in ROUNDING.items():
            calls = [n for n in walk(node) if isinstance(n, ast.Call) and callee(n) in cutters]
            if calls := [call for call in calls if call.args]:
                yield Edit(
                    calls[0],
                    {call: call.args[0] for call in calls},
                    label,
                    f"`{callee(calls[0])}` throws digits away, so values that differ come out "
                    "the same. Calculate and return with every digit; round only what you print.",
                )
    if isinstance(node, ast.Call) and callee(node) in ARRAY_MAKERS:
        kept = [keyword for keyword in node.keywords if keyword.arg != "dtype"]
        yield Edit(
            node,
            {node: changed(node, keywords=[*kept, ast.keyword("dtype", ast.Name("float"))])},
            "integer-array",
            "the array can't hold a float in full. One that is made from whole numbers holds "
            "integers, and cuts the fraction off whatever is stored in it. Make it an array of "
            "ordinary floats.",
        )


ROUNDING = {"rounded": ("round", "around"), "truncated": ("int", "floor", "trunc", "ceil")}
ARRAY_MAKERS = ("array", "asarray", "full", "zeros", "empty", "arange", "zeros_like")


def wrong_range(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if not (isinstance(node, ast.Call) and callee(node) == "range" and 0 < len(node.args) < 3):
        return
    stop = node.args[-1]
    starts_at_one = len(node.args) == 2 and unparse(node.args[0]) == "1"
    if isinstance(stop, ast.Constant):
        for name in parameters(function):
            for count in (f"len({name})", name):
                yield Edit(
                    node,
                    {node: f"range({count})"},
                    "fixed-count",
                    f"the loop always stops at {stop.value!r}. How often it runs has to come "
                    "from the arguments.",
                )
    elif starts_at_one:
        yield Edit(
            node,
            {node: f"range({unparse(stop)})"},
            "skips-first",
            "the loop starts at 1, so it misses the first pass. Formulas count from 1, but "
            "Python counts from 0.",
        )
    if isinstance(stop, ast.BinOp) and unparse(stop.right) == "1":
        short = isinstance(stop.op, ast.Sub)
        yield Edit(
            node,
            {node: f"range({unparse(stop.left)})"},
            "skips-last" if short else "one-too-far",
            "the loop stops one short and misses the last pass. `range` already leaves out its "
            "end value."
            if short
            else "the loop runs one too far. Formulas count from 1 to m, but Python counts from "
            "0 to m − 1.",
        )


def wrong_start(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    for before, _, _ in _loops_in(node):
        for line in before:
            value = line.value if isinstance(line, ast.Assign) else None
            for start in value.elts if isinstance(value, ast.Tuple) else [value]:
                if start and not names(start) and unparse(start)[-1].isdigit():
                    yield Edit(
                        start,
                        {start: "float('inf')"},
                        "best-starts-too-low",
                        f"the best so far starts at {unparse(start)}, so nothing is ever chosen "
                        "when every candidate is above that. Start from a value that any "
                        "candidate beats.",
                    )
                    if unparse(start) not in ("0", "0.0"):
                        yield Edit(
                            start,
                            {start: "0"},
                            "total-starts-wrong",
                            f"counting starts from {unparse(start)}, before anything is added.",
                        )


def shared_object(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.BinOp(ast.List([ast.BinOp() | ast.List() | ast.Call() as one]), ast.Mult(), count):
            yield Edit(
                node,
                {node: f"[{unparse(one)} for _ in range({unparse(count)})]"},
                "shared-rows",
                "multiplying a list repeats one and the same row, so writing to any row writes "
                "to them all. Each row has to be a list of its own.",
            )
        case ast.Call(ast.Attribute(attr="append"), [ast.Name(row) as item]):
            yield Edit(
                node,
                {item: f"{row}.copy()"},
                "shared-rows",
                f"`{row}` itself goes into the list, not a copy, so changing `{row}` afterwards "
                "changes that row too. Each row has to be a list of its own.",
            )
        case ast.Assign([ast.Name(new)], ast.Name(old)):
            yield Edit(
                node,
                {node: f"{new} = {old}.copy()"},
                "alias-not-copy",
                f"`{new}` is a second name for `{old}`, not a copy. Changing one changes the "
                "other at once, so later lines see new values where they need the old ones.",
            )


def needless_shortcut(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.If) and not node.orelse:
        if isinstance(node.body[-1], ast.Break | ast.Continue | ast.Return):
            yield Edit(
                node,
                {node: "pass"},
                "needless-shortcut",
                "this test stops early or skips work that is needed. The exercise has no such "
                "special case.",
            )
        else:
            yield Edit(
                node,
                {node: node.body},
                "needless-condition",
                "this test leaves out cases that have to count too.",
            )


def special_case(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    """What `needless_shortcut` misses: one branch of several, or one part of a test."""
    advice = "`{}` makes a special case that the exercise doesn't have."
    if isinstance(node, ast.If | ast.IfExp):
        for branch in node.orelse or "pass", node.body:
            yield Edit(node, {node: branch}, "needless-shortcut", advice.format(unparse(node.test)))
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            rest = changed(node, values=[other for other in node.values if other is not part])
            yield Edit(part, {node: rest}, "needless-condition", advice.format(unparse(part)))


def falsy_zero(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(ast.Not(), tested):
            changes: Changes = {node: f"{unparse(tested)} is None"}
        case ast.BoolOp(ast.Or(), [tested, *_]):
            changes = {node: tested}
        case ast.BoolOp(_, [tested, *_]) | ast.If(tested) | ast.IfExp(tested):
            changes = {tested: f"{unparse(tested)} is not None"}
        case _:
            return
    if _is_quantity(tested, function):
        yield Edit(
            tested,
            changes,
            "zero-is-falsy",
            f"`{unparse(tested)}` counts as false when it is 0, but 0 is an ordinary value here."
            + " To ask whether it has been set yet, use `is None`." * isinstance(node, ast.UnaryOp),
        )


def _is_quantity(node: ast.AST, function: ast.stmt) -> bool:
    """Whether it stands for a number, and not for the answer to a question."""
    if not isinstance(node, ast.Name):
        return isinstance(node, ast.BinOp | ast.Subscript) or callee(node) in ("sum", "mean")
    return not any(
        isinstance(line.value, ast.Compare | ast.BoolOp)
        or unparse(line.value) in ("True", "False")
        or callee(line.value) in ("any", "all", "isclose", "allclose")
        for line in walk(function)
        if isinstance(line, ast.Assign) and unparse(line.targets[0]) == node.id
    )


def fixed_limit(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Subscript(whole, ast.Slice(), ast.Load()):
            advice = f"`{unparse(node)}` leaves some values out. All of them count."
            yield Edit(node, {node: whole}, "fixed-limit", advice)
        case ast.Call(args=[whole, ast.Constant()] | [ast.Constant(), whole]) if (
            callee(node) == "min"
        ):
            advice = f"`{unparse(whole)}` is capped, but the exercise sets no limit on it."
            yield Edit(node, {node: whole}, "fixed-limit", advice)


def identity_test(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot() as test]):
            yield Edit(
                node,
                {node: changed(node, ops=[ast.Eq() if isinstance(test, ast.Is) else ast.NotEq()])},
                "is-for-equals",
                "`is` asks whether two things are one and the same object, which equal numbers "
                "need not be. Compare numbers with `==` or `!=`.",
            )


def outside_variable(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if node is not function:
        return
    called = {callee(call) for call in walk(function)} | {"np", "math", *vars(builtins)}
    outside = [name for name in outside_names(function) if name.id not in called]
    for text, first in {name.id: name for name in reversed(outside)}.items():
        own = parameters(function)
        for meant in own + [f"len({name})" for name in own]:
            yield Edit(
                first,
                {name: meant for name in outside if name.id == text},
                "outside-variable",
                f"`{text}` comes from outside the function, so it doesn't follow the arguments. "
                "Use what is passed in.",
            )


def wrong_call(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    if isinstance(node.func, ast.Name) and 1 < len(node.args) < 5:
        for order in list(permutations(node.args))[1:]:
            yield Edit(
                node,
                {node: changed(node, args=list(order))},
                "argument-order",
                f"the arguments of `{callee(node)}` are in the wrong order. Python matches them "
                "by position, whatever they are called.",
            )
    if (
        callee(node) in ("abs", "absolute", "fabs", "sorted", "sort", "unique", "sqrt")
        and node.args
    ):
        yield Edit(
            node,
            {node: node.args[0]},
            "needless-call",
            f"`{callee(node)}` changes values that have to stay as they are.",
        )


def wrong_axis(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.keyword) and node.arg == "axis":
        for axis in "012":
            yield Edit(
                node.value,
                {node.value: axis},
                "wrong-axis",
                f"`{unparse(node)}` combines values in the wrong direction. The axis that you "
                "name is the one that disappears: print the shape, and find the one to combine.",
            )


def wrong_sign(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            pass
        case ast.Call(ast.Attribute(attr="append"), items):
            pass
        case ast.keyword(value=item) | ast.Assign([ast.Subscript()], item):
            items = [item]
        case _:
            return
    for item in items:
        advice = f"a `{unparse(item)}` has the wrong sign."
        yield Edit(item, {item: f"-({unparse(item)})"}, "wrong-sign", advice)


def wrong_operator(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        symbol, others = OPERATORS.get(type(node.op), ("", ()))
        for other in others:
            yield Edit(
                node,
                {node: changed(node, op=other())},
                "wrong-operator",
                f"a `{symbol}` is not the operation that the formula has there.",
            )
    if isinstance(node, ast.Compare) and type(node.ops[0]) in COMPARISONS:
        for comparison in COMPARISONS:
            yield Edit(
                node,
                {node: changed(node, ops=[comparison(), *node.ops[1:]])},
                "wrong-comparison",
                "the comparison points the wrong way, or treats equal values wrongly.",
            )


OPERATORS: dict[type, tuple[str, tuple[type, ...]]] = {
    ast.Add: ("+", (ast.Sub, ast.Mult)),
    ast.Sub: ("-", (ast.Add,)),
    ast.Mult: ("*", (ast.Pow, ast.Div, ast.Add)),
    ast.Div: ("/", (ast.Mult,)),
    ast.Pow: ("**", (ast.Mult,)),
}
COMPARISONS = (ast.Lt, ast.Gt, ast.LtE, ast.GtE)


def missing_brackets(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if not isinstance(node, ast.BinOp):
        return
    regrouped = []
    if isinstance(left := node.left, ast.BinOp):
        regrouped.append(changed(left, right=changed(node, left=left.right)))
    if isinstance(right := node.right, ast.BinOp):
        regrouped.append(changed(right, left=changed(node, right=right.left)))
    for grouping in regrouped:
        yield Edit(
            node,
            {node: grouping},
            "wrong-grouping",
            "the operations happen in another order than you mean. Python does `**` first, then "
            "`*` and `/`, then `+` and `-`, from left to right: check the brackets.",
        )


def wrong_name(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant | ast.BinOp):
        counters = [unparse(loop.target) for loop in walk(function) if isinstance(loop, ast.For)]
        for index in [*counters, "0", "1"]:
            yield Edit(
                node,
                {node.slice: index},
                "wrong-index",
                f"`{unparse(node)}` picks the wrong element.",
            )
    if node is function:
        own = [*dict.fromkeys(parameters(function) + [n.id for n in names(function, ast.Store)])]
        used = [name for name in names(function) if name.id in own]
        read = {name.id for name in used}
        # Likeliest to have been meant: a variable that is never read, then one set close by.
        swaps = sorted(
            ((name, other) for name in used for other in own if other != name.id),
            key=lambda swap: (swap[1] in read, abs(own.index(swap[0].id) - own.index(swap[1]))),
        )
        for name, other in swaps:
            yield Edit(
                name,
                {name: other},
                "wrong-variable",
                f"`{name.id}` stands where another of your variables is meant.",
            )


def steps_out_of_order(node: ast.AST, function: ast.stmt) -> Iterator[Edit]:
    for first, second in pairwise(node.body if isinstance(node, LOOPS) else []):
        yield Edit(
            first,
            {first: second, second: first},
            "steps-out-of-order",
            "this happens too soon: the next step needs the values from before it.",
        )


FAMILIAR: Editors = {
    discarded_result: topics.STORING,
    lost_fraction: topics.DIGITS,
    wrong_range: topics.COUNTING,
    shared_object: topics.STORING,
    overwritten_total: topics.INDENTATION,
    indented_too_far: topics.INDENTATION,
    left_out_of_loop: topics.INDENTATION,
    wrong_start: "",
    outside_variable: topics.ARGUMENTS,
}
# For a function that is right on most cases.
SPECIAL: Editors = dict.fromkeys(
    [identity_test, falsy_zero, fixed_limit, needless_shortcut, special_case], ""
)
GENERAL: Editors = {
    needless_shortcut: "",
    wrong_call: "",
    wrong_axis: topics.SHAPES,
    wrong_operator: "",
    missing_brackets: topics.FORMULAS,
    steps_out_of_order: "",
    wrong_sign: "",
    wrong_name: "",
}
