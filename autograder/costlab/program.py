"""From cells to top-level statements, each of which can fail without harming the others."""

import __future__

import ast
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from costlab_kit import syntax
from costlab_kit.calling import unparsable
from costlab_kit.libraries import ALLOWED
from costlab_kit.model import Definition

from .reader import Work
from .sandbox.namespace import Statement

# Learners' dubious escapes and comparisons are no news for whoever runs the grader.
warnings.filterwarnings("ignore", module=r"<(unknown|cell \d+)>")

# Annotations are never evaluated, so they may name anything.
FLAGS = __future__.annotations.compiler_flag
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
RUNNING_MAGICS = ("time", "capture", "prun")  # the others' code defines nothing that lasts
STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally|return)\b)[^\s#)\]}]")
ATTEMPT = re.compile(
    r"^\s*(?:[Dd]ef\s+(\w+)|(\w+)\s*=\s*lambda\b|(\w+)\s*\(.*\)\s*:$)", re.MULTILINE
)
LONGEST_BRACKET = 100  # unindented lines


@dataclass
class Program:
    statements: list[Statement] = field(default_factory=list)
    definitions: list[Definition | None] = field(default_factory=list)  # one for each statement
    sources: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, work: Work) -> "Program":
        program = cls()
        for number, cell in enumerate(work.cells):
            if cell.kind == "code" and not cell.only_calls_the_kit:
                program._add_cell(cell.source, f"<cell {number}>")
        return program

    def attempts(self) -> dict[str, Definition | None]:
        """The last definition of each function, stubs aside; None for one that doesn't parse."""
        pairs = zip(self.statements, self.definitions, strict=True)
        return {one.defines: found for one, found in pairs if one.defines and not one.is_stub}

    def _add_cell(self, source: str, filename: str) -> None:
        lines = self.sources[filename] = source.split("\n")
        for part in _parts(source):
            if isinstance(part, Statement):
                self._add(part, None)
                continue
            for node in _single_imports(part):
                if not _only_shows(node):
                    statement = self._with_owner(_compiled(node, filename, lines), lines)
                    is_function = statement.defines and not statement.error
                    self._add(statement, Definition(node, lines) if is_function else None)

    def _with_owner(self, statement: Statement, lines: list[str]) -> Statement:
        """An unindented `return` is the fault of the function above it, if that has none."""
        if statement.error and "'return' outside" in statement.error.text:
            above = next(filter(None, reversed(self.definitions)), None)
            if above and above.lines is lines and isinstance(above.node, ast.FunctionDef):
                returns = any(isinstance(node, ast.Return) for node in ast.walk(above.node))
                return statement if returns else statement._replace(defines=above.node.name)
        return statement

    def _add(self, statement: Statement, definition: Definition | None) -> None:
        self.statements.append(statement)
        self.definitions.append(definition)


def _parts(source: str, offset: int = 0) -> Iterator[ast.stmt | Statement]:
    """The statements that parse, and a broken Statement for each definition that doesn't."""
    try:
        nodes = _parse(source, offset)
    except UNPARSABLE:
        yield from _salvaged(source, offset)
    else:
        yield from _unwrapped(nodes)


def _parse(source: str, offset: int) -> list[ast.stmt]:
    try:
        tree = syntax.parse(source)
    except SyntaxError:
        # IPython is slow, so it sees only what has a magic, a prompt or an indent to remove.
        if not re.search(r"\A\s*[ \t]\S|^\s*(?:[%!?]|>>>|In \[)|= *[%!]|\?$", source, re.MULTILINE):
            raise
        offset += len(re.match(r"(?:[ \t]*\n)*", source)[0].split("\n")) - 1  # type: ignore[index]
        tree = syntax.parse(_transformer().transform_cell(source))
    return ast.increment_lineno(tree, offset).body if offset else tree.body


@cache
def _transformer() -> Any:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager()


def _unwrapped(nodes: list[ast.stmt]) -> Iterator[ast.stmt | Statement]:
    """The statements, with the code inside magics such as `%%time` taken out."""
    for node in nodes:
        match node:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic" | "run_line_magic" as kind),
                    [ast.Constant(magic), *_, ast.Constant(str(body))],
                )
            ):
                if magic in RUNNING_MAGICS:
                    yield from _parts(body, node.lineno - (kind == "run_line_magic"))
            case _:
                yield node


def _salvaged(source: str, offset: int) -> Iterator[ast.stmt | Statement]:
    """Parse piece by piece, cutting wherever a line starts in the first column."""
    lines = source.split("\n")
    cuts = [0] + [
        number
        for number in range(1, len(lines))
        if STATEMENT_START.match(lines[number]) and not lines[number - 1].startswith("@")
    ]
    pieces = ["\n".join(lines[a:b]) for a, b in zip(cuts, [*cuts[1:], len(lines)], strict=True)]
    start = 0
    while start < len(pieces):
        try:
            nodes, end = _parse_from(pieces, start, offset + cuts[start])
            yield from _unwrapped(nodes)
        except UNPARSABLE as error:
            end = start + 1
            if attempt := ATTEMPT.search(pieces[start]):
                name = next(filter(None, attempt.groups()))
                why = unparsable(name, error, pieces[start].split("\n"), offset + cuts[start])
                yield Statement(defines=name, error=why)
        start = end


def _parse_from(pieces: list[str], start: int, offset: int) -> tuple[list[ast.stmt], int]:
    """Parse a piece, joined to the next ones if a string or a bracket runs on into them."""
    try:
        return _parse(pieces[start], offset), start + 1
    except SyntaxError as first:
        problem, tries = first.msg, 0
        for end in range(start + 2, len(pieces) + 1):
            in_string = "triple-quoted" in problem
            if tries == LONGEST_BRACKET or not (
                in_string or re.search("never closed|EOF", problem)
            ):
                break
            if in_string and not re.search("'''|\"\"\"", pieces[end - 1]):
                continue
            try:
                return _parse("\n".join(pieces[start:end]), offset), end
            except SyntaxError as error:
                problem, tries = error.msg, tries + 1
        raise first from None


def _single_imports(node: ast.stmt) -> list[ast.stmt]:
    """Each import as a statement of its own, so that a missing library takes no other with it."""
    if isinstance(node, ast.Try):
        inner = [single for line in node.body for single in _single_imports(line)]
        return [*filter(_imports_an_allowed_library, inner), node]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _imports_an_allowed_library(node: ast.stmt) -> bool:
    match node:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] in ALLOWED
    return False


def _only_shows(node: ast.stmt) -> bool:
    """Nobody sees the output, and printing an array takes longer than judging an exercise."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson")))):
            return True
        case ast.Expr(ast.Call(ast.Name("print"), shown, [])):
            return all(isinstance(item, ast.Name | ast.Constant) for item in shown)
    return False


def _compiled(node: ast.stmt, filename: str, lines: list[str]) -> Statement:
    defines, imports = "", None
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            defines = name
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            imports = tuple((alias.asname or alias.name).partition(".")[0] for alias in aliases)
    try:
        code = compile(ast.Module([node], []), filename, "exec", FLAGS, dont_inherit=True)
    except UNPARSABLE as error:
        return Statement(defines=defines, error=unparsable(defines, error, lines))
    calls = [n.func for n in ast.walk(node) if isinstance(n, ast.Call)] if defines else []
    called = tuple(function.id for function in calls if isinstance(function, ast.Name))
    return Statement(marshal.dumps(code), defines, syntax.is_stub(node), called, imports)
