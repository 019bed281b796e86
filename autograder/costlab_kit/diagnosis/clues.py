"""Causes that a failing function's source shows beyond doubt."""

import ast

from ..judging import syntax, wording
from ..judging.model import Cause, Definition
from .evidence import Evidence


def place(definition: Definition, node: ast.stmt | ast.expr) -> str:
    return wording.line(node.lineno, definition.lines[node.lineno - 1])


def lesson_data(evidence: Evidence) -> Cause | None:
    if (error := evidence.wrong[0][1].error) and error.kind == "TypeError":
        return None  # other data wouldn't raise this, so something else is wrong first
    for definition in evidence.definitions.values():
        for name in syntax.outside_names(definition.node):
            if name.id in evidence.exercise.unrelated_data:
                return Cause(
                    "uses-lesson-data",
                    f"At {place(definition, name)}, `{name.id}` is always the lesson's own "
                    "data, whatever was passed in. Use the function's own arguments.",
                )
    return None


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
    )


def ignored_argument(evidence: Evidence) -> Cause | None:
    definition = evidence.definitions.get(evidence.exercise.name)
    if not definition:
        return None
    node = definition.node
    for parameter in syntax.parameters(node)[: len(evidence.exercise.parameters)]:
        for statement in node.body if isinstance(node, ast.FunctionDef) else [node]:
            if any(name.id == parameter for name in syntax.names(statement)):
                break
            assigned = (name.id for name in syntax.names(statement, ast.Store))
            if isinstance(statement, ast.Assign) and parameter in assigned:
                return Cause(
                    "overwrites-argument",
                    f"At {place(definition, statement)}, you replace `{parameter}` before using "
                    "it, so the value that was passed in is lost.",
                )
        else:
            return Cause(
                "ignores-argument",
                f"Your function never uses `{parameter}`, but the result depends on it.",
            )
    return None


def lasting_state(evidence: Evidence) -> str:
    """What survives from one call to the next, in words."""
    afresh = "Start it afresh inside the function."
    for definition in evidence.definitions.values():
        outside = {name.id for name in syntax.outside_names(definition.node)} - {"np", "numpy"}
        for node in syntax.walk(definition.node):
            match node:
                case ast.arguments(defaults=[*_, ast.List() | ast.Dict() | ast.Call()]):
                    return (
                        "A default argument, such as `=[]`, is made only once, so it still holds "
                        f"what earlier calls put in it. {afresh}"
                    )
                case ast.Global([name, *_]):
                    pass
                case ast.Attribute(ast.Name(name), "append" | "extend" | "add") | ast.Subscript(
                    ast.Name(name), ctx=ast.Store()
                ) if name in outside:
                    pass
                case _:
                    continue
            return (
                f"`{name}` lives outside the function, so it still holds what earlier calls put "
                f"in it. {afresh}"
            )
    return "Something is random, never given a starting value, or kept from one call to the next."
