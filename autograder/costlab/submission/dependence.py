"""What a function depends on, where its source shows that. It only saves needless runs."""

import ast
import marshal
from collections import defaultdict
from collections.abc import Iterator

from costlab_kit.judging import syntax

from .program import Program

ANY_NAME = "*"
# With these, code can reach or set a name without spelling it.
INDIRECT = {"__main__", "eval", "exec", "globals", "locals", "modules", "setattr", "vars"}


class Dependence:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._setters: dict[str, list[int]] = defaultdict(list)
        for number, node in enumerate(program.nodes):
            names = {program.statements[number].defines, *(_names_set_by(node) if node else ())}
            for name in names - {""}:
                self._setters[name].append(number)

    def needs(self, exercise: str, attempt: int, exercises: list[str]) -> set[str] | None:
        """The names that an attempt uses, if each is surely the same at every moment after it."""
        needed = syntax.reachable([exercise], self._used_by)
        is_steady = all(self._is_steady(name, attempt, exercises) for name in needed)
        return set(needed) if is_steady and ANY_NAME not in self._setters else None

    def _used_by(self, name: str) -> Iterator[str]:
        for at in self._setters.get(name, []):
            if self._is_plain_function(at, name) and (code := self._program.statements[at].code):
                yield from syntax.mentioned(marshal.loads(code))

    def _is_steady(self, name: str, attempt: int, exercises: list[str]) -> bool:
        setters = self._setters.get(name, [])
        functions = [at for at in setters if self._is_plain_function(at, name)]
        imports = [at for at in setters if _is_import(self._program.nodes[at])]
        is_ambiguous = functions and len(setters) > 1 and name not in exercises
        if len(functions + imports) < len(setters) or is_ambiguous or name in INDIRECT:
            return False
        return not setters or setters[-1] <= attempt

    def _is_plain_function(self, number: int, name: str) -> bool:
        decorated = getattr(self._program.nodes[number], "decorator_list", None)
        return self._program.statements[number].defines == name and not decorated


def _is_import(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _names_set_by(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Lesson"))):  # it gets `globals()`
            yield name
            return
    at_top_level = not isinstance(statement, ast.FunctionDef)
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, context):
                if name in INDIRECT:
                    yield ANY_NAME
                elif at_top_level and not isinstance(context, ast.Load):
                    yield name
            case ast.Global(names):
                yield from names
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store()):
                if at_top_level or isinstance(node, ast.Attribute):
                    yield from (one.id for one in ast.walk(node) if isinstance(one, ast.Name))
            case ast.alias(name, alias) if at_top_level:
                yield (alias or name).partition(".")[0]
            case _ if at_top_level and isinstance(named := getattr(node, "name", None), str):
                yield named  # a function, a class, or a name after `except ... as`
