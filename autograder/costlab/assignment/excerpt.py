"""Code that defines some of an assignment's things and all that they need, and nothing else.

Reference answers, provided functions, authors' tests and pictures all leave the folder this way.
"""

import ast
import dis
import inspect
from collections.abc import Collection, Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from costlab_kit.judging import syntax, values

from . import writing
from .folder import AuthorError, Folder, Module, place

NUMPY = "import numpy as np"


class Excerpt:
    def __init__(
        self, folder: Folder, known: Mapping[str, Any] | None = None, answers: Collection[Any] = ()
    ) -> None:
        """It leaves out what is `known` already, and refuses to take in any of the `answers`."""
        self._folder, self._answers = folder, answers
        self._public = set(known or ())
        self.names = dict(known or {})
        self.parts: list[str] = []
        self.functions: list[tuple[Module, ast.FunctionDef, str]] = []  # each with its code
        self._taken: set[object] = set()

    def __str__(self) -> str:
        return joined(self.parts)

    def define(self, name: str, value: Any, line: tuple[Module, int]) -> None:
        """Give the name to a plain value or a function of the author's. Errors are at `line`."""
        function = inspect.unwrap(value) if callable(value) else None
        module = self._folder.module_of(getattr(function, "__globals__", None))
        if module and module.names.get(own := getattr(function, "__name__", "")) is value:
            self.take(own, module, line)
            self._alias(name, own)
        elif module and inspect.isfunction(value):
            self._take_unnamed(name, value, module)
        elif not self._take_literal(name, value):
            try:
                values.pack(value, strict=True)
            except values.Uncarriable as problem:
                raise line[0].error(
                    line[1],
                    f"`{name}` holds {problem.args[0]}, which can't be handed out. It has to be a "
                    "plain value, or a `def` or `lambda` in the assignment's files.",
                ) from None
        self.names[name] = value

    def take(self, name: str, module: Module, line: tuple[Module, int]) -> None:
        """Take in one of a module's global names."""
        if name not in module.names or not self._is_new(name, module.names[name], line):
            return
        value = self.names[name] = module.names[name]
        if any(value is answer for answer in self._answers):
            raise line[0].error(
                line[1],
                f"this goes to students, so it can't use `{name}`, which is an answer or "
                "part of one. If they may have it, put `@provide` above it.",
            )
        statements = _statements_setting(name, module)
        last = statements[-1] if statements else None
        if self._own_module(value):
            self.parts.append(f'{name} = __import__("types").SimpleNamespace()')
        elif isinstance(last, ast.Import | ast.ImportFrom):
            self._take_import(name, last, module)
        elif isinstance(last, ast.FunctionDef):
            code = str(writing.function(last, module, self._public))
            self.functions.append((module, last, code))
            self._take_code(code, module, last.lineno)
        elif not self._take_literal(name, value):
            making = (one for one in module.tree.body if one in statements or _fills(name, one))
            for statement in filter(self._is_untaken, making):
                self._take_code(ast.unparse(statement), module, statement.lineno)

    def _is_new(self, name: str, value: Any, line: tuple[Module, int]) -> bool:
        if name not in self.names:
            return True
        other = self.names[name]
        if other is value or writing.literal(other) == (writing.literal(value) or "unlike any"):
            return False
        raise line[0].error(line[1], f"`{name}` means two things in this assignment. Rename one.")

    def _is_untaken(self, thing: object) -> bool:
        is_new = thing not in self._taken
        self._taken.add(thing)
        return is_new

    def _own_module(self, value: Any) -> Module | None:
        return self._folder.module_of(vars(value)) if isinstance(value, ModuleType) else None

    def _alias(self, name: str, original: str) -> None:
        self.parts += [f"{name} = {original}"] * (name != original)

    def _take_literal(self, name: str, value: Any) -> bool:
        """The value may have come from a file that only its author has."""
        if (code := writing.literal(value)) is None:
            return False
        self._take_numpy_for(code)
        self.parts.append(f"{name} = {code}")
        return True

    def _take_numpy_for(self, code: str) -> None:
        if "np.array(" in code and "np" not in self.names:
            self.names["np"] = np
            self.parts.append(NUMPY)

    def _take_import(
        self, name: str, statement: ast.Import | ast.ImportFrom, module: Module
    ) -> None:
        alias = next((one for one in statement.names if _bound_by(one) == name), ast.alias(name))
        if isinstance(statement, ast.Import):
            self.parts.append(ast.unparse(ast.Import([alias])))
            return
        source = module.imported(statement.module, statement.level)
        if source in self._folder.modules:
            if alias.name == name:
                del self.names[name]
            self.take(alias.name, self._folder.modules[source], (module, statement.lineno))
            self._alias(name, alias.name)
        else:
            # Students have no costlab, but their kit has what pictures need of it.
            source = module.names[name].__module__ if source == "costlab" else source
            self.parts.append(ast.unparse(ast.ImportFrom(source, [alias], 0)))

    def _take_unnamed(self, name: str, function: Any, module: Module) -> None:
        """A lambda, or a function that was made inside another."""
        node = _node_of(function.__code__, module)
        line = module, node.lineno
        for inner, value in inspect.getclosurevars(function).nonlocals.items():
            if self._is_new(inner, value, line):
                self.define(inner, value, line)
        if isinstance(node, ast.Lambda):
            code = f"{name} = {ast.unparse(node)}"
        else:
            code = f"{ast.unparse(node)}\n{name} = {node.name}"
        self._take_code(code, module, node.lineno, function.__code__.co_freevars)

    def _take_code(self, code: str, module: Module, line: int, own: Collection[str] = ()) -> None:
        tree = syntax.parse(code)
        read = [name for name in _globals_read(compile(code, "", "exec")) if name not in own]
        for name in dict.fromkeys(read):
            self.take(name, module, (module, line))
        for first, *path in filter(None, map(_dotted, ast.walk(tree))):
            if first in read:
                self._take_attributes(first, module.names.get(first), path, (module, line))
        self._take_numpy_for(code)
        self.parts.append(code)

    def _take_attributes(
        self, name: str, value: Any, path: list[str], line: tuple[Module, int]
    ) -> None:
        """For `helpers.f`, take in `f`."""
        if path and (module := self._own_module(value)):
            self.take(path[0], module, line)
            if self._is_untaken(whole := f"{name}.{path[0]}"):
                self._alias(whole, path[0])
            self._take_attributes(whole, module.names.get(path[0]), path[1:], line)


def joined(parts: list[str]) -> str:
    """With the blank lines that a person would leave."""
    text, previous = "", ""
    for part in parts:
        kinds = {"def" if "\n" in one else "import" in one.split()[:3] for one in (previous, part)}
        text += "\n" * bool(text) * (3 if "def" in kinds else len(kinds)) + part
        previous = part
    return text


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _statements_setting(name: str, module: Module) -> list[ast.stmt]:
    found = [one for one in module.tree.body if name in _names_set_by(one)]
    return found or [one for one in module.tree.body if "*" in _names_set_by(one)]


def _names_set_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias():
            yield _bound_by(node)
        case ast.stmt() | ast.Tuple() | ast.List() | ast.withitem() | ast.ExceptHandler():
            for child in ast.iter_child_nodes(node):
                yield from _names_set_by(child)


def _fills(name: str, node: ast.AST) -> bool:
    """Whether a top-level statement does such as `name[key] = ...` or `name[key].append(...)`."""
    match node:
        case ast.Expr(ast.Call(part)) | ast.AugAssign(part) | ast.Assign([part]):
            while isinstance(part, ast.Attribute | ast.Subscript | ast.Call):
                part = part.func if isinstance(part, ast.Call) else part.value
            return isinstance(part, ast.Name) and part.id == name
        case ast.For() | ast.While() | ast.If() | ast.With():
            return any(_fills(name, child) for child in ast.iter_child_nodes(node))
    return False


def _globals_read(code: CodeType) -> Iterator[str]:
    for inner in syntax.codes_in(code):
        for step in dis.get_instructions(inner):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and not step.argval.startswith("__"):
                yield step.argval


def _dotted(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(value, name) if start := _dotted(value):
            return [*start, name]
    return []


def _node_of(code: CodeType, module: Module) -> ast.Lambda | ast.FunctionDef:
    """Several lambdas may share a line, so the places of its instructions decide."""
    places = [(line, at) for line, _, at, end in code.co_positions() if line and at and end != at]
    for node in reversed([*ast.walk(module.tree)]):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if code.co_firstlineno in (node.lineno, *(one.lineno for one in node.decorator_list)):
                return node
        elif isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            body = node.body
            start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
            if code.co_name == "<lambda>" and all(start <= one < end for one in places):
                return node
    raise AuthorError(f"{place(module.path, code.co_firstlineno)}: write this with `def`.")
