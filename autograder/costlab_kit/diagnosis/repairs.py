"""Find the mistake by experiment: if one small edit makes the function right, that was it."""

import ast
from collections.abc import Iterator
from itertools import islice

from ..judging import syntax
from ..judging.calling import LONG_CALL, length
from ..judging.model import Cause
from . import edits
from .clues import place
from .evidence import Evidence

MOST_EXPERIMENTS = 120
MOST_HANGS = 3
LONGEST_FUNCTION = 80  # lines
POWER = "(lambda a, b: 1 / 0 if type(a) is type(b) is int and a.bit_length() * b > 1e6 else a ** b)"


def familiar_slip(evidence: Evidence) -> Cause | None:
    cause = _search(evidence, edits.FAMILIAR)
    return cause and (_special_case(evidence) or cause)


def small_edit(evidence: Evidence) -> Cause | None:
    return _special_case(evidence) or _search(evidence, edits.GENERAL)


def _special_case(evidence: Evidence) -> Cause | None:
    """This goes before other edits, many of which would switch a special case off by accident."""
    return _search(evidence, edits.SPECIAL) if evidence.mostly_right else None


def _search(evidence: Evidence, editors: edits.Editors) -> Cause | None:
    exercise, hangs = evidence.exercise, 0
    # On a long case, the clock would decide whether a slow function had been repaired.
    short = [case for case in exercise.cases if length(case.args) <= LONG_CALL]
    for patch, cause in islice(_candidates(evidence, editors), MOST_EXPERIMENTS):
        # Nearly every edit fails the first failing case, so that is tried alone first.
        for cases in ([evidence.wrong[0][0]], short):
            outcomes = evidence.subject.run(exercise.name, [case.args for case in cases], patch)
            hangs += outcomes[-1].fatal
            if not all(map(exercise.right, cases, outcomes)):
                break
        else:
            return cause._replace(advice=evidence.occasion + cause.advice)
        if hangs == MOST_HANGS:
            break
    return None


def _candidates(evidence: Evidence, editors: edits.Editors) -> Iterator[tuple[str, Cause]]:
    functions = [
        (definition, list(syntax.walk(definition.node)))
        for definition in evidence.definitions.values()
        if (definition.node.end_lineno or 0) - definition.node.lineno <= LONGEST_FUNCTION
    ]
    has_integers = any(type(arg) is int for arg in evidence.wrong[0][0].args)
    for editor, topic in editors.items():
        for definition, nodes in functions:
            for node in nodes:
                for edit in editor(node, definition.node):
                    patch = ast.unparse(syntax.edited(definition.node, edit.changes))
                    if "**" in patch and has_integers:
                        patch = ast.unparse(_BoundedPowers().visit(syntax.parse(patch)))
                    where = place(definition, edit.at)
                    yield patch, Cause(edit.label, f"At {where}, {edit.advice}", topic)


class _BoundedPowers(ast.NodeTransformer):
    """Nothing can interrupt Python while it raises a whole number to a huge power."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        is_power = isinstance(node.op, ast.Pow)
        return ast.Call(ast.Name(POWER), [node.left, node.right], []) if is_power else node
