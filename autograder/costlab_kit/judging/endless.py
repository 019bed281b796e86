"""Loops whose source shows that they can't end, so that nobody need wait for the time limit."""

import ast
import linecache
from contextlib import suppress
from functools import lru_cache
from types import FrameType

from .syntax import callee, names, parse, walk

WAYS_OUT = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom, ast.Try)


def stuck_on(loop: ast.AST) -> list[str]:
    """The names that a `while` compares, if nothing in it can change them or end it."""
    if not (isinstance(loop, ast.While) and isinstance(loop.test, ast.Compare)):
        return []
    tested = [name.id for name in names(loop.test) if name.id != "len"]
    measured = {name.id for call in walk(loop.test) if callee(call) for name in names(call)}
    indexed = [
        one.value
        for one in walk(loop)
        if isinstance(one, ast.Subscript) and isinstance(one.ctx, ast.Load)
    ]
    for node in (one for line in loop.body for one in walk(line)):
        match node:
            case _ if isinstance(node, WAYS_OUT):
                return []
            case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name)) if name in tested:
                return []
            case ast.Name(name) if name in measured and name != "len" and node not in indexed:
                return []
    is_simple = all(
        callee(one) in ("", "len") and not isinstance(one, ast.Subscript | ast.NamedExpr)
        for one in walk(loop.test)
    )
    return tested if is_simple else []


def is_caught(frame: FrameType) -> bool:
    """Whether a frame of the learner's is in such a loop."""
    if frame.f_globals.get("__name__") != "__main__":
        return False
    code = frame.f_code
    own = {*code.co_varnames} - {*code.co_cellvars}  # another function may change any other name
    return any(
        frame.f_lineno in lines and own.issuperset(tested)
        for lines, tested in _loops_in("".join(linecache.getlines(code.co_filename)))
    )


@lru_cache(20)
def _loops_in(source: str) -> list[tuple[range, list[str]]]:
    """The lines of each, and the names in its test."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return [
            (range(loop.lineno, (loop.body[-1].end_lineno or 0) + 1), tested)
            for loop in _unguarded_loops(parse(source))
            if (tested := stuck_on(loop)) or _has_no_exit(loop)
        ]
    return []


def _unguarded_loops(node: ast.AST) -> list[ast.While]:
    """Inside a `try` or a `with`, an exception may be the way that a loop is meant to end."""
    if isinstance(node, ast.Try | ast.With):
        return []
    inner = [loop for child in ast.iter_child_nodes(node) for loop in _unguarded_loops(child)]
    return [node, *inner] if isinstance(node, ast.While) else inner


def _has_no_exit(loop: ast.While) -> bool:
    is_always_true = isinstance(loop.test, ast.Constant) and bool(loop.test.value)
    return is_always_true and not any(isinstance(node, WAYS_OUT) for node in walk(loop))
