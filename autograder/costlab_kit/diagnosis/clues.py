"""Causes that a failing function's source shows beyond doubt."""

import ast
import re
from typing import Any

from ..judging import syntax, wording
from ..judging.model import Case, Cause
from ..judging.values import is_sequence
from . import topics
from .evidence import Evidence


def lesson_data(evidence: Evidence) -> Cause | None:
    if (error := evidence.wrong[0][1].error) and error.kind == "TypeError":
        return None  # other data wouldn't raise this, so something else is wrong first
    for definition in evidence.definitions.values():
        around = "\n".join(definition.lines)
        for name in syntax.outside_names(definition.node):
            if name.id in evidence.exercise.unrelated_data:
                return Cause(
                    "uses-lesson-data",
                    f"`{name.id}` is always the lesson's own data, whatever was passed in. Use "
                    "the function's own arguments.",
                    line=definition.line(name.lineno),
                )
            set_outside = re.search(rf"^{name.id} *=(.*)", around, re.M)
            if data := set_outside and _data_in(set_outside[1], evidence):
                return Cause(
                    "uses-lesson-data",
                    f"`{name.id}` is worked out once, outside the function, from the lesson's own "
                    f"`{data}`. Work it out inside, from the arguments.",
                    line=definition.line(name.lineno),
                )
    return None


def _data_in(code: str, evidence: Evidence) -> str:
    words = re.findall(r"\w+", code.partition("#")[0])
    return next(filter(evidence.exercise.unrelated_data.__contains__, words), "")


def reordered_parameters(evidence: Evidence) -> Cause | None:
    """The stub's parameters in another order, where calls in that order come out right."""
    exercise, definition = evidence.exercise, evidence.definitions.get(evidence.exercise.name)
    own, wanted = syntax.parameters(definition.node) if definition else [], [*exercise.parameters]
    if own == wanted or sorted(own) != sorted(wanted):
        return None
    calls = [tuple(case.args[wanted.index(name)] for name in own) for case in exercise.cases]
    if not all(map(exercise.right, exercise.cases, evidence.subject.run(exercise.name, calls))):
        return None
    return Cause(
        "parameter-order",
        f"Right formula, but your `def` line has the parameters in another order. Calls go by "
        f"position, and they come as `{', '.join(wanted)}`.",
        line=definition.line(definition.node.lineno) if definition else None,
    )


def ignored_argument(evidence: Evidence) -> Cause | None:
    definition = evidence.definitions.get(evidence.exercise.name)
    if not definition:
        return None
    node = definition.node
    for parameter in syntax.parameters(node)[: len(evidence.exercise.parameters)]:
        for statement in node.body if isinstance(node, ast.FunctionDef) else [node]:
            read = statement.iter if isinstance(statement, ast.For) else statement
            assigned = [
                name.id for name in syntax.names(getattr(statement, "target", statement), ast.Store)
            ]
            is_replaced = isinstance(statement, ast.Assign | ast.For) and parameter in assigned
            if any(
                name.id == parameter for name in syntax.names(read if is_replaced else statement)
            ):
                break
            if is_replaced:
                return Cause(
                    "overwrites-argument",
                    f"You replace `{parameter}` before using it, so the value that was passed in "
                    "is lost.",
                    line=definition.line(statement.lineno),
                )
        else:
            return Cause(
                "ignores-argument",
                f"Your function never uses `{parameter}`, but the result depends on it.",
            )
    return None


def looks_up_by_value(evidence: Evidence) -> Cause | None:
    """Only calls with a repeated value fail, and the code has a step that finds just the first."""
    has_repeats = [any(map(_repeats, case.args)) for case, _ in evidence.wrong]
    if not all(has_repeats) or len(has_repeats) == len(evidence.pairs):
        return None
    for definition in evidence.definitions.values():
        for node in syntax.walk(definition.node):
            if isinstance(node, ast.Call) and syntax.callee(node) == "index":
                return Cause(
                    "lookup-by-value",
                    "It goes wrong only when a value is repeated, and `.index` always finds the "
                    "first one. Keep track of the position itself, as `enumerate` does.",
                    line=definition.line(node.lineno),
                )
    return None


def _repeats(arg: Any) -> bool:
    return is_sequence(arg) and len({*map(repr, arg)}) < len(arg)


def lasting_state(evidence: Evidence) -> Cause:
    """What survives from one call to the next."""
    for definition in evidence.definitions.values():
        outside = {name.id for name in syntax.outside_names(definition.node)} - {"np", "numpy"}
        for node in syntax.walk(definition.node):
            match node:
                case ast.arguments(defaults=[*_, ast.List() | ast.Dict() | ast.Call() as at]):
                    what = "A default argument, such as `=[]`, is made only once"
                case ast.Global([name, *_]) as at:
                    what = f"`{name}` lives outside the function"
                case ast.Attribute(
                    ast.Name(name) as at, "append" | "extend" | "add"
                ) | ast.Subscript(ast.Name(name) as at, ctx=ast.Store()) if name in outside:
                    what = f"`{name}` lives outside the function"
                case _:
                    continue
            advice = (
                f"{what}, so it still holds what earlier calls put in it. Start it afresh inside "
                "the function."
            )
            return Cause("keeps-state", advice, topics.ARGUMENTS, definition.line(at.lineno))
    advice = "Something is random, never given a starting value, or kept from one call to the next."
    return Cause("keeps-state", advice, topics.ARGUMENTS)


def overwritten_argument(evidence: Evidence, position: int, case: Case) -> Cause:
    kind = wording.kind(case.args[position]).split()[-1]
    advice = f"So the caller's data is lost. Put your results in a new {kind}."
    if definition := evidence.definitions.get(evidence.exercise.name):
        names = syntax.parameters(definition.node)[position:][:1]
        for node in syntax.walk(definition.node):
            match node:
                case ast.Assign([ast.Name(other)], ast.Name(name)) if name in names:
                    names.append(other)
                case (
                    ast.AugAssign(ast.Name(name))
                    | ast.Subscript(ast.Name(name), ctx=ast.Store() | ast.Del())
                    | ast.Attribute(
                        ast.Name(name), "append" | "remove" | "pop" | "sort" | "reverse"
                    )
                    | ast.keyword("out", ast.Name(name))
                ) if name in names:
                    alias = f", and `{name}` is only a second name for `{names[0]}`"
                    advice = (
                        f"This line changes `{name}` in place{alias * (name != names[0])}. {advice}"
                    )
                    return Cause(
                        "changes-argument", advice, topics.STORING, definition.line(node.lineno)
                    )
    advice = (
        f"Something changes it in place, as `+=`, `.sort()` and assigning to an item do. {advice}"
    )
    return Cause("changes-argument", advice, topics.STORING)
