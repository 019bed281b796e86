"""From a cell's text to its statements, so that a broken one takes no other with it.

IPython's own transformer starts again at every magic, and gives up after 500. This reads a cell
once, so its time grows only as the text does.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from costlab_kit.judging import syntax

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
RUNNING_MAGICS = ("time", "capture", "prun")  # the code under the others defines nothing that lasts
LINE_MAGICS = {
    "pylab": "import numpy; from pylab import *",
    # All that starting afresh can mend is a name that hides one of Python's own.
    "reset": "[globals().pop(n, 0) for n in dir(__import__('builtins')) if n[0] != '_']",
}

CELL_MAGIC = re.compile(r"(\s*+)%%(\w*).*")
PASTED = re.compile(r"\A(?:[ \t]*+\n)*+[ \t]|^[ \t]*+(?:>>>|In \[)", re.MULTILINE)
MAGIC = re.compile(
    r"""(?P<lead>[ \t]*+(?:[^=#'"\n%!]++=[ \t]*+)?)(?:
        (?:%+(?P<name>\w+)|[!?])(?P<rest>(?:.*\\\n)*+.*)
      | [\w.*]++\?++[ \t]*+$
      | get_ipython\(\)\.run_line_magic\('(?P<exported>time|xdel|pylab|reset)',[ ](?P<quoted>.*)\)$
    )""",
    re.VERBOSE | re.MULTILINE,
)
TOKEN = re.compile(
    r"""\#.* | \\[\s\S] | [()\[\]{}\n]
    | (?P<triple>'{3}|"{3}) (?:\\[\s\S]|(?!(?P=triple))[^\\])*+ (?P=triple)
    | (?P<single>['"]) (?:\\[\s\S]|(?!(?P=single))[^\\\n])*+ (?P=single)?""",
    re.VERBOSE,
)
STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally|return)\b)[^\s#)\]}]")
NEVER_IN_BRACKETS = re.compile(r"(?:def|class|import) ")


class Broken(NamedTuple):
    """Text that doesn't parse."""

    text: str
    offset: int  # the lines above it
    error: Exception


class Line(NamedTuple):
    """A line, with any others that a string or a backslash joins to it."""

    text: str
    in_brackets: bool


def statements(cell: str) -> Iterator[ast.stmt | Broken]:
    if magic := CELL_MAGIC.match(cell):
        if magic[2] not in RUNNING_MAGICS:
            return
        cell = "\n" * magic[1].count("\n") + cell[magic.end() :]
    if "run_line_magic" not in cell:
        with suppress(*UNPARSABLE):
            yield from syntax.parse(cell).body
            return
    lines = list(_lines(_unpasted(cell)))
    yield from _parsed(lines, 0, trust_brackets=True)


def exported_cell(node: ast.stmt) -> str | None:
    """The cell that a statement stands for, if exporting a cell magic has made it."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(magic)), _, ast.Constant(str(body))],
            )
        ):
            return f"%%{magic}\n{body}"
    return None


def _unpasted(cell: str) -> str:
    """Without prompts or an indent of the whole cell, which IPython removes too."""
    if not PASTED.search(cell):
        return cell
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    lines = original = [f"{line}\n" for line in cell.split("\n")]
    cleaners: list[Any] = TransformerManager().cleanup_transforms
    for clean in cleaners:
        lines = clean(lines)
    return "\n" * (len(original) - len(lines)) + "".join(lines)


def _lines(cell: str) -> Iterator[Line]:
    """The lines, with Python in place of each magic."""
    start = depth = 0
    while start < len(cell):
        if NEVER_IN_BRACKETS.match(cell, start):
            depth = 0
        in_brackets, end = depth > 0, len(cell)
        if not in_brackets and (magic := MAGIC.match(cell, start)):
            yield Line(_as_python(magic) + "\n" * (magic[0].count("\n") + 1), False)
            start = magic.end() + 1
            continue
        for token in TOKEN.finditer(cell, start):
            if token[0] == "\n":
                end = token.end()
                break
            depth = max(0, depth + (token[0] in "([{") - (token[0] in ")]}"))
        yield Line(cell[start:end], in_brackets)
        start = end


def _as_python(magic: re.Match[str]) -> str:
    """Only a few line magics can change what a function returns."""
    name, rest = magic["name"] or magic["exported"], magic["rest"] or ""
    with suppress(*UNPARSABLE):
        match syntax.parse(magic["quoted"] or "").body:
            case [ast.Expr(ast.Constant(str(unquoted)))]:
                rest = unquoted
    rest = rest.replace("\\\n", " ").replace("\n", " ").strip()
    code = (LINE_MAGICS | {"time": rest, "xdel": f"del {rest.rpartition(' ')[2]}"}).get(name)
    return magic["lead"] + (code or "get_ipython()")


def _parsed(lines: list[Line], offset: int, trust_brackets: bool) -> Iterator[ast.stmt | Broken]:
    """Parse piece by piece. A piece that fails may have a bracket left open, so it is cut again."""
    cuts = [0, *_cuts(lines, trust_brackets), len(lines)]
    for start, end in pairwise(cuts):
        text = "".join(line.text for line in lines[start:end])
        try:
            yield from ast.increment_lineno(syntax.parse(text), offset).body
        except UNPARSABLE as error:
            if trust_brackets and any(_cuts(lines[start:end], False)):
                yield from _parsed(lines[start:end], offset, trust_brackets=False)
            else:
                yield Broken(text, offset, error)
        offset += text.count("\n")


def _cuts(lines: list[Line], trust_brackets: bool) -> Iterator[int]:
    """Where a statement starts in the first column, unless that is under its decorator."""
    decorated = False
    for number, (text, in_brackets) in enumerate(lines):
        if STATEMENT_START.match(text) and not (in_brackets and trust_brackets):
            if number and not decorated:
                yield number
            decorated = text.startswith("@")
