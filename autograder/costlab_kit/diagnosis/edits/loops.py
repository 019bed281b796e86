"""Edits to what happens before, inside and after a loop."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import Any

from ...judging.editing import Changes, Code
from ...judging.endless import stuck_on
from ...judging.syntax import LOOPS, callee, changed, names, walk
from .model import Edit, Function, number

RESIZING = ("remove", "pop", "append", "insert")
AFTER_BRANCH = "step-after-branch", "This happens whatever the `if` above it decides."
AFTER_LOOP = (
    "step-after-loop",
    "This comes after the loop, but has to happen on every pass.",
)
NOT_RESET = (
    "not-reset",
    "`{}` happens only once, before the loop, so each pass carries on from what the pass before "
    "left. Move it inside the loop.",
)
STALE = (
    "stale-value",
    "This is worked out only once, before the loop, so every pass uses the value from the start. "
    "Move it inside the loop.",
)


def _always_leaves(block: list[ast.stmt]) -> bool:
    match block:
        case [*_, ast.If(_, body, orelse)]:
            return _always_leaves(body) and _always_leaves(orelse)
    return bool(block) and isinstance(block[-1], ast.Return | ast.Break)


def _moved_out(node: Any, function: Function, is_certain: bool) -> Iterator[Edit]:
    loops = function.loops_round(node) if isinstance(node, ast.Return | ast.Break) else []
    goes_on = loops and any(isinstance(one, ast.Continue) for one in walk(loops[0]))
    if not loops or is_certain != (_always_leaves(loops[0].body) and not goes_on):
        return
    word = "return" if isinstance(node, ast.Return) else "break"
    advice = f"`{word}` is inside the loop, and ends it early, so the rest is never seen."
    if is_certain:
        advice = f"The loop never gets past its first pass: this `{word}` ends it."
    if word == "break":
        for instead, words in (
            ("pass", "Take it out."),
            ("continue", "To skip one pass, use `continue`."),
        ):
            yield Edit(node, {node: Code(instead)}, "early-break", f"{advice} {words}")
        return
    advice += " It belongs after the loop, so check its indentation."
    for loop in reversed(loops):
        changes = {node: Code("pass"), loop: [loop, changed(node)]}
        yield Edit(node, changes, "return-in-loop", advice)


def single_pass(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, LOOPS):  # the last way out is the likeliest to be the wrong one
        ways_out = [
            one
            for one in walk(node)
            if function.loops_round(one)[:1] == [node] and isinstance(one, ast.Return | ast.Break)
        ]
        for last in ways_out[-1:]:
            yield from _moved_out(last, function, True)


def early_exit(node: Any, function: Function) -> Iterator[Edit]:
    holder = function.parents.get(node)
    has_own_test = isinstance(holder, ast.If) and node in holder.body
    if isinstance(node, ast.Break) or not has_own_test:
        yield from _moved_out(node, function, False)


def resized_while_looping(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), how))) if how in RESIZING:
            pass
        case ast.Delete([ast.Subscript(ast.Name(name))]):
            pass
        case _:
            return
    for loop in function.loops_round(node)[_always_leaves(function.neighbours(node)[1]) :]:
        match loop:
            case ast.For(iter=ast.Call(ast.Name("enumerate"), [source]) | source) if (
                getattr(source, "id", "") == name
            ):
                yield Edit(
                    node,
                    {source: Code(f"list({name})")},
                    "changes-list-in-loop",
                    f"This changes `{name}` while the loop walks through it, so the loop skips or "
                    "repeats items. Loop over a copy, or build a new list.",
                )


def _starts_afresh(line: ast.stmt) -> bool:
    return isinstance(line, ast.Assign) and not {n.id for n in names(line)} - {"np", "float"}


def reset_in_loop(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, ast.Assign) and isinstance(function.parents.get(node), LOOPS):
        before, after = function.neighbours(node)
        is_start = _starts_afresh(node) or not before or callee(node.value) in ("zeros", "empty")
        for loop in function.loops_round(node) if after and is_start else ():
            yield Edit(
                node,
                {node: [], loop: [changed(node), loop]},
                "reset-in-loop",
                "`{}` starts over on every pass of the loop, which throws away what the earlier "
                "passes found. Move it before the loop.",
            )


def indented_too_far(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, LOOPS):
        later = {one.id for one in function.reads if one.lineno > (node.end_lineno or 0)}
        for count in range(1, min(3, len(node.body))):
            stored = {one.id for line in node.body[-count:] for one in names(line, ast.Store)}
            if stored and stored.isdisjoint(later) and not function.loops_round(node):
                continue  # after the loop it would do nothing
            yield Edit(
                node.body[-count],
                {node: [changed(node, body=node.body[:-count]), *node.body[-count:]]},
                "step-inside-loop",
                "This happens on every pass of the loop, but should happen once, after it. Check "
                "its indentation.",
            )
    if isinstance(node, ast.If) and (branch := node.orelse or node.body)[1:]:
        shorter = changed(node, **{"orelse" if node.orelse else "body": branch[:-1]})
        yield Edit(
            branch[-1],
            {node: [shorter, branch[-1]]},
            "step-inside-branch",
            "This happens in only one branch of the `if`, but is needed either way. Check its "
            "indentation.",
        )


def indented_too_little(node: Any, function: Function) -> Iterator[Edit]:
    _, after = function.neighbours(node) if isinstance(node, (*LOOPS, ast.If)) else ([], [])
    label, advice = AFTER_BRANCH if isinstance(node, ast.If) else AFTER_LOOP
    for count in range(1, min(4, len(after) + 1)):
        if not isinstance(after[count - 1], ast.Return):
            changes: Changes = {line: [] for line in after[:count]}
            changes[node] = changed(node, body=[*node.body, *map(changed, after[:count])])
            yield Edit(after[0], changes, label, f"{advice} Check its indentation.")


def worked_out_once(node: Any, function: Function) -> Iterator[Edit]:
    before, _ = function.neighbours(node) if isinstance(node, LOOPS) else ([], [])
    set_up = [line for line in before if isinstance(line, ast.Assign)][-4:]
    for start in reversed(range(len(set_up))):
        label, advice = NOT_RESET if _starts_afresh(set_up[start]) else STALE
        for end in sorted({start + 1, len(set_up)}):
            longer = changed(node, body=[*map(changed, set_up[start:end]), *node.body])
            yield Edit(set_up[start], {node: longer}, label, advice)


def overwritten_total(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.Assign([ast.Name(name)], value) if loops := function.loops_round(node):
            starts = [
                line.value
                for loop in loops
                for line in function.neighbours(loop)[0]
                if _starts_afresh(line) and name in (one.id for one in names(line, ast.Store))
            ]
            if not starts or name in (one.id for one in names(value)):
                return
            is_unread = name not in (one.id for one in names(loops[0]))
            if isinstance(starts[0], ast.List):
                advice = "Each pass replaces the list, so only the last counts. Use `.append`."
                yield Edit(
                    node, {node: Code(f"{name}.append(_0)", value)}, "overwrites-total", advice
                )
            yield Edit(
                node,
                {node: Code(f"{name} += _0", value)},
                "overwrites-total",
                "Each pass replaces the total instead of adding to it, so only the last pass "
                "counts. `=` and `=+` replace; `+=` adds.",
                is_sure=is_unread and function.parents[node] is loops[0] and number(starts[0]) == 0,
            )


def wrong_range(node: Any, function: Function) -> Iterator[Edit]:
    if not (callee(node) in ("range", "arange") and 0 < len(node.args) < 3):
        return
    *first, stop = node.args
    # Code that looks at neighbours, or takes one end apart, may mean its range.
    is_plain = function.keeps_digits and not function.has("1]", "[-")
    if first and number(first[0]) == 1:
        advice = (
            "The loop starts at 1, so it misses the first pass. Formulas count from 1, but Python "
            "counts from 0."
        )
        yield Edit(
            node,
            {first[0]: Code("0")},
            "skips-first",
            advice,
            is_sure=is_plain and not function.has("[0", "+ 1"),
        )
    if isinstance(stop, ast.BinOp) and number(stop.right) == 1:
        if isinstance(stop.op, ast.Sub):
            advice = (
                "The loop stops one short and misses the last pass. `range` already leaves out "
                "its end value."
            )
            yield Edit(
                node,
                {stop: stop.left},
                "skips-last",
                advice,
                is_sure=is_plain and not function.has("+ 1"),
            )
        else:
            advice = (
                "The loop runs one too far. Formulas count from 1 to m, but Python counts from 0 "
                "to m − 1."
            )
            yield Edit(
                node,
                {node: changed(node, args=[stop.left])},
                "one-too-far",
                advice,
                is_sure=is_plain and not first,
            )
            if first:
                yield Edit(node, {stop: stop.left}, "one-too-far", "The loop runs one too far.")


def _is_added_to(name: str, function: Function) -> bool:
    return any(
        (isinstance(line, ast.AugAssign) or name in (one.id for one in names(line.value)))
        and name in (one.id for one in names(line, ast.Store))
        for line in function.nodes
        if isinstance(line, ast.Assign | ast.AugAssign)
    )


def wrong_start(node: Any, function: Function) -> Iterator[Edit]:
    if not isinstance(node, ast.Assign) or not any(
        isinstance(line, LOOPS) for line in function.neighbours(node)[1]
    ):
        return
    target, value = node.targets[0], node.value
    starts = zip(getattr(target, "elts", [target]), getattr(value, "elts", [value]), strict=False)
    for name, start in starts:
        if not isinstance(name, ast.Name) or (amount := number(start)) is None:
            continue
        if _is_added_to(name.id, function):
            advice = f"It starts from {amount:g}, where it should start from {int(not amount)}."
            yield Edit(start, {start: Code(f"{int(not amount)}")}, "total-starts-wrong", advice)
            continue
        for side, sign, label in ("above", "", "low"), ("below", "-", "high"):
            yield Edit(
                start,
                {start: Code(f"{sign}float('inf')")},
                f"best-starts-too-{label}",
                f"The best so far starts at {amount:g}, so nothing is ever chosen when every "
                f"candidate is {side} that. Start from a value that any candidate beats.",
            )


def best_not_kept(node: Any, function: Function) -> Iterator[Edit]:
    match node:
        case ast.If(ast.Compare(left, [_], [right])) if function.loops_round(node):
            changing = {one.id for one in names(function.loops_round(node)[-1], ast.Store)}
            for best, new in (left, right), (right, left):
                if isinstance(best, ast.Name) and best.id in {*function.own} - changing:
                    last = node.body[0]
                    yield Edit(
                        node,
                        {last: [Code(f"{best.id} = _0", new), last]},
                        "best-not-updated",
                        f"`{best.id}` never changes in the loop, so every candidate is compared "
                        "with its starting value. Update it when a better one turns up.",
                    )


def missing_break(node: Any, function: Function) -> Iterator[Edit]:
    if isinstance(node, ast.If) and function.loops_round(node) and not _always_leaves(node.body):
        yield Edit(
            node.test,
            {node.body[-1]: [node.body[-1], Code("break")]},
            "missing-break",
            "The loop goes on after `{}` has been true once, but its work is done by then. Leave "
            "it with `break`.",
        )


def stuck_counter(node: Any, function: Function) -> Iterator[Edit]:
    counters = [
        one for one in stuck_on(node) if one in function.own and one not in function.sequences
    ]
    for name, step in product(counters, "+-"):
        yield Edit(
            node,
            {node.body[-1]: [node.body[-1], Code(f"{name} {step}= 1")]},
            "endless-loop",
            f"`{name}` never changes inside the loop, so its condition stays true. Move it on by "
            "one in each pass.",
        )
