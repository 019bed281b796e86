"""What a function depends on, where its source shows that. It only saves needless runs."""

import ast
import marshal
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType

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
        needed, waiting = {exercise}, [exercise]
        for name in waiting:
            setters = self._setters.get(name, [])
            functions = [at for at in setters if self._is_plain_function(at, name)]
            imports = [at for at in setters if _is_import(self._program.nodes[at])]
            is_ambiguous = functions and len(setters) > 1 and name not in exercises
            if len(functions + imports) < len(setters) or is_ambiguous or name in INDIRECT:
                return None
            if setters and setters[-1] > attempt:
                return None
            used = {one for at in functions for one in _names_in(self._program.statements[at].code)}
            waiting += used - needed
            needed |= used
        return None if ANY_NAME in self._setters else needed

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


def _names_in(code: bytes) -> Iterator[str]:
    waiting = [marshal.loads(code)] if code else []
    for one in waiting:
        yield from one.co_names
        waiting += [inner for inner in one.co_consts if isinstance(inner, CodeType)]
