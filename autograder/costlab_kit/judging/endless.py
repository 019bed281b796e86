"""Loops whose source shows that they can't end, so that nobody need wait for the time limit."""

import ast
import linecache
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from types import FrameType

from numpy import ndarray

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


def is_caught(frames: Iterable[FrameType]) -> bool:
    """Whether a call, which has these frames, is in such a loop."""
    own = [frame for frame in frames if frame.f_globals.get("__name__") == "__main__"]
    # Under a `try` or a `with`, an exception may be the way that a loop is meant to end.
    if any(frame.f_code.co_exceptiontable for frame in own):
        return False
    return any(_is_endless(loop, frame) for frame in own for loop in _loops_round(frame))


def _loops_round(frame: FrameType) -> list[ast.While]:
    lines = (line.removesuffix("\n") for line in linecache.getlines(frame.f_code.co_filename))
    loops = _loops_in(source) if "while" in (source := "\n".join(lines)) else []
    return [one for one in loops if one.lineno <= frame.f_lineno <= (one.body[-1].end_lineno or 0)]


@lru_cache(20)
def _loops_in(source: str) -> list[ast.While]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return [node for node in ast.walk(parse(source)) if isinstance(node, ast.While)]
    return []


def _is_endless(loop: ast.While, frame: FrameType) -> bool:
    """Only a local number, or an array's length, is safe from what the loop's body calls."""
    if not stuck_on(loop):
        return _has_no_exit(loop)
    local = {*frame.f_code.co_varnames} - {*frame.f_code.co_cellvars}
    measured = [
        call.args[0] for call in walk(loop.test) if isinstance(call, ast.Call) and call.args
    ]
    return all(
        name.id in local
        and isinstance(frame.f_locals.get(name.id), ndarray if name in measured else Number)
        for name in names(loop.test)
        if name.id != "len"
    )


def _has_no_exit(loop: ast.While) -> bool:
    is_always_true = isinstance(loop.test, ast.Constant) and bool(loop.test.value)
    return is_always_true and not any(isinstance(node, WAYS_OUT) for node in walk(loop))
