"""Make small wrong edits to the references. One that passes shows what the cases never ask."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from costlab_kit.diagnosis.edits import OPERATORS
from costlab_kit.judging import syntax
from costlab_kit.judging.model import Subject
from costlab_kit.judging.syntax import changed

from ..assignment.folder import Module, place
from ..assignment.reference import Reference
from ..grading.grader import Grader
from ..sandbox.remote import OutOfTime

MOST_MUTANTS = 300  # of one exercise
OTHER_OPERATORS: dict[type, tuple[type, ...]] = {
    **{operator: others[:1] for operator, (_, others) in OPERATORS.items()},
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
CONFUSED = ("min max", "minimum maximum", "argmin argmax", "any all", "sum mean", "floor ceil")
OTHER_NAMES = {a: b for pair in CONFUSED for a, b in (pair.split(), pair.split()[::-1])}
# Leaving out one of these changes no result, as a rule.
CONVERSIONS = (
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
)


class Mutant(NamedTuple):
    module: Module
    line: int
    column: int
    old: str
    new: str

    def __str__(self) -> str:
        edit = f"`{self.new}` in place of `{self.old}`" if self.new else f"without `{self.old}`"
        return f"{place(self.module.path, self.line)}: {edit}"


class Survey(NamedTuple):
    tried: int
    passing: list[Mutant]
    too_slow: list[str]  # the exercises for which not every edit could be tried


def survey(grader: Grader) -> Survey:
    """An edit to a helper counts as caught if any exercise fails."""
    passes: dict[Mutant, bool] = {}
    too_slow = grader.assignment.names
    for reference in grader.assignment.references:
        with suppress(OutOfTime), grader.running(grader.solved) as subject:
            # An edited function gets less time, and running out of it must mean something.
            if not _passes(reference, reference.solution, subject, grader):
                continue
            for mutant, patch in islice(_mutants(reference), MOST_MUTANTS):
                if passes.get(mutant, True):
                    passes[mutant] = _passes(reference, patch, subject, grader)
            too_slow.remove(reference.name)
    found = [mutant for mutant, passed in passes.items() if passed]
    found.sort(key=lambda one: (one.module.path, one.line, one.column))
    return Survey(len(passes), found, too_slow)


def _passes(reference: Reference, patch: str, subject: Subject, grader: Grader) -> bool:
    exercise = reference.exercise
    for cases in exercise.cases[:1], exercise.cases[1:], grader.hidden[exercise.name]:
        calls = [case.args for case in cases]
        outcomes = subject.run(exercise.name, calls, patch, hidden=True) if calls else []
        for case, got in zip(cases, outcomes, strict=False):
            if exercise.spoils(got) or not exercise.right(case, got):
                return False
    return True


def _mutants(reference: Reference) -> Iterator[tuple[Mutant, str]]:
    for module, function, code in reference.excerpt.functions:
        [bare] = syntax.parse(code).body
        parents = {child: one for one in ast.walk(function) for child in ast.iter_child_nodes(one)}
        for node, new in _edits(function):
            wrong = ast.unparse(changed(bare, body=syntax.edited(function.body, {node: new})))
            patch = "\n".join(wrong if part is code else part for part in reference.excerpt.parts)
            # A lone name or number says too little about where it is.
            old = parents[node] if isinstance(node, ast.Name | ast.Constant) else node
            shown = "" if isinstance(new, ast.Pass) else _brief(syntax.edited(old, {node: new}))
            yield Mutant(module, node.lineno, node.col_offset, _brief(old), shown), patch


def _edits(function: ast.FunctionDef) -> Iterator[tuple[Any, ast.AST]]:
    nodes = [node for statement in function.body for node in syntax.walk(statement)]
    for node in nodes:
        yield from ((node, new) for new in _variants(node))
    parameters = syntax.parameters(function)
    # Arguments often have the same length, and then either one's will do.
    lengths = (node for node in nodes if syntax.callee(node) in ("len", "size"))
    measured = {name for length in lengths for name in syntax.names(length)}
    for name in (name for statement in function.body for name in syntax.names(statement)):
        if name.id in parameters and name not in measured and parameters[1:]:
            yield name, ast.Name(parameters[parameters.index(name.id) - 1])


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            yield from (
                changed(node, op=other()) for other in OTHER_OPERATORS.get(type(operator), ())
            )
        case ast.Compare(ops=operators):
            for at, comparison in enumerate(operators):
                for other in OTHER_OPERATORS.get(type(comparison), ()):
                    yield changed(node, ops=[*operators[:at], other(), *operators[at + 1 :]])
        case ast.UnaryOp(ast.USub() | ast.Not(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Subscript(whole, ast.Slice(lower, upper, step), ast.Load()) if (
            lower or upper or step
        ):
            yield whole
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.If(orelse=[]) | ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.Call():
            yield from _other_calls(node)
    if isinstance(node, ast.BoolOp):
        yield from node.values


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    name, is_method = syntax.callee(call), isinstance(call.func, ast.Attribute)
    if name == "range" and len(call.args) == 1:
        yield changed(call, args=[ast.Constant(1), *call.args])
        yield changed(call, args=[ast.BinOp(call.args[0], ast.Sub(), ast.Constant(1))])
    if name in OTHER_NAMES:
        yield changed(
            call, func=changed(call.func, **{"attr" if is_method else "id": OTHER_NAMES[name]})
        )
    if name not in CONVERSIONS:
        yield from call.args[:2] if name in OTHER_NAMES else call.args[:1]
        if isinstance(call.func, ast.Attribute) and not call.args:
            yield call.func.value


def _brief(node: ast.AST) -> str:
    first = ast.unparse(node).strip().partition("\n")[0]
    return first if len(first) <= 70 else f"{first[:67]}..."
