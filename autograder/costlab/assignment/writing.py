"""Write a value or a function as the code that a student could have typed."""

import ast
import builtins
import copy
import math
from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from costlab_kit.judging import syntax, values

from .folder import Module

OUR_DECORATORS = ("exercise", "provide")


def literal(value: Any) -> str | None:
    """None unless it is a plain value. An array's needs `np`."""
    try:
        return _literal(values.plain(value, strict=True))
    except values.Uncarriable:
        return None


def _literal(value: Any) -> str:
    match value:
        case float() if not math.isfinite(value):
            return f'float("{value}")'
        case int() if value.bit_length() > 4000:
            return hex(value)
        case np.ndarray():
            is_usual = value.size and (value.dtype in (float, int, bool) or value.dtype.kind == "U")
            dtype = "" if is_usual else f', dtype="{value.dtype}"'
            shape = "" if value.size or value.ndim == 1 else f".reshape({value.shape})"
            return f"np.array({_literal(value.tolist())}{dtype}){shape}"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case tuple():
            return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
        case dict():
            return f"{{{', '.join(': '.join(map(_literal, item)) for item in value.items())}}}"
        case set() | frozenset() if value:
            members = f"{{{', '.join(sorted(map(_literal, value)))}}}"
            return members if type(value) is set else f"frozenset({members})"
    return repr(value)


class Written(NamedTuple):
    """A function, in the parts that a stub and an answer are made of."""

    decorators: str
    head: str  # the `def` line and the docstring
    body: str
    indent: str

    def __str__(self) -> str:
        return f"{self.decorators}{self.head}\n{self.body}".rstrip()


def function(node: ast.FunctionDef, module: Module, public: Collection[str]) -> Written:
    """Its first lines name nothing but what is `public`, where that can be managed."""
    lines = module.text.split("\n")
    if any(lines[one.lineno - 1].encode()[: one.col_offset].strip() for one in node.body[:2]):
        lines = ast.unparse(node).split("\n")  # each statement gets a line of its own
        node = syntax.parse("\n".join(lines)).body[0]  # type: ignore[assignment]
    first = node.body[0]
    indent = lines[first.lineno - 1][: first.col_offset]
    head = [_def_line(node, lines[node.lineno - 1].rstrip(), module, public)]
    start = min(one.lineno for one in [first, *getattr(first, "decorator_list", [])]) - 1
    if ast.get_docstring(node) is not None:
        *most, last = lines[start : first.end_lineno]
        head += [*most, last.encode()[: first.end_col_offset].decode()]
        start = first.end_lineno or 0
    value = module.names.get(node.name)
    is_bare = getattr(getattr(value, "__code__", None), "co_name", "") == node.name
    kept = [] if is_bare else [one for one in node.decorator_list if not _is_ours(one, module)]
    decorators = "".join(f"@{ast.unparse(one)}\n" for one in kept)
    return Written(decorators, "\n".join(head), "\n".join(lines[start : node.end_lineno]), indent)


def _is_ours(decorator: ast.expr, module: Module) -> bool:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    value = module.names.get(named.id) if isinstance(named, ast.Name) else None
    name = getattr(value, "__name__", getattr(named, "attr", type(value).__name__))
    return name in OUR_DECORATORS


def _def_line(node: ast.FunctionDef, typed: str, module: Module, public: Collection[str]) -> str:
    def is_public(part: ast.expr) -> bool:
        return all(name.id in public or hasattr(builtins, name.id) for name in syntax.names(part))

    def spelled_out(default: Any) -> Any:
        if default is None or is_public(default):
            return default
        value = literal(eval(ast.unparse(default), module.names))
        return default if value is None else ast.Name(value)

    signature, returns = copy.deepcopy(node.args), node.returns
    parameters = [one for one in ast.walk(signature) if isinstance(one, ast.arg)]
    if not all(map(is_public, filter(None, [returns, *(one.annotation for one in parameters)]))):
        returns = None
        for parameter in parameters:
            parameter.annotation = None
    signature.defaults = list(map(spelled_out, signature.defaults))
    signature.kw_defaults = list(map(spelled_out, signature.kw_defaults))
    arrow = f" -> {ast.unparse(returns)}" if returns else ""
    line = f"def {node.name}({ast.unparse(signature)}){arrow}:"
    with suppress(SyntaxError):  # the author's own spacing, if it says the same
        if ast.unparse(syntax.parse(f"{typed} pass")) == f"{line}\n    pass":
            return typed
    return line
