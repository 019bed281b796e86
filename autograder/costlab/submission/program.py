"""A learner's cells as compiled top-level statements, and the moments between them that count."""

import __future__

import ast
import marshal
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import NamedTuple

from costlab_kit.judging import syntax
from costlab_kit.judging.calling import unparsable
from costlab_kit.judging.libraries import ALLOWED
from costlab_kit.judging.model import Definition, Error

from ..statement import FIND_KIT, HANDOUT_LIBRARIES, Statement
from . import splitting
from .splitting import UNPARSABLE, Broken

# Learners' dubious escapes and comparisons are no news for whoever runs the grader.
warnings.filterwarnings("ignore", module=r"<(unknown|cell \d+)>")

POSTPONED = __future__.annotations.compiler_flag
ATTEMPT = re.compile(
    r"^[ \t]*+(?:[Dd]ef\s+(\w+)|(\w++)\s*+=\s*+lambda\b|(\w++)\s*+\(.*\)\s*+:$)", re.MULTILINE
)
BINDING = re.compile(r"\s*+(?:(?:class|type) ++(\w+)|(\w++) *+=)")
SET_UP = re.compile(r"""^lesson = Lesson\(["'](\w[\w .-]{0,99})["']""", re.MULTILINE)
EVERY_EXERCISE = ""


class Place(NamedTuple):
    """Where a statement is."""

    lines: Sequence[str]  # all of its cell's
    first: int
    last: int


@dataclass
class _Cell:
    number: int
    filename: str
    lines: list[str]
    last_function: ast.stmt | None = None


class Program:
    def __init__(
        self, cells: Iterable[str], libraries: Collection[str] = (), provided: Collection[str] = ()
    ) -> None:
        """The `libraries` are those that its assignment adds to the usual ones.

        What is `provided` may have changed since the handout, so its set-up's own is left out.
        """
        self.libraries, self._provided = libraries, provided
        self.statements: list[Statement] = []
        self.nodes: list[ast.stmt | None] = []  # one for each statement, like the definitions
        self.definitions: list[Definition | None] = []
        self.places: list[Place] = []
        self.sources: dict[str, list[str]] = {}
        # A moment is the number of statements that have run.
        self._checks: dict[str, list[int]] = defaultdict(list)
        self._cell_ends: list[int] = []
        self._future = 0
        for number, source in enumerate(cells):
            if source.strip():
                self._add_cell(source, number)
            self._cell_ends.append(len(self.statements))

    def attempts(self) -> dict[str, Definition | None]:
        """The last definition of each function, stubs aside; None for one that doesn't parse."""
        return {name: self.definitions[at] for name, at in self.attempt_positions().items()}

    def attempt_positions(self) -> dict[str, int]:
        numbered = enumerate(self.statements)
        return {one.defines: at for at, one in numbered if one.defines and not one.is_stub}

    def moments(self, name: str, attempt: int) -> list[int]:
        """The end; the learner's checks; and just after the `attempt`'s cell and its statement."""
        checks = sorted(
            at for at in self._checks[name] + self._checks[EVERY_EXERCISE] if at > attempt
        )
        after = self._cell_ends[self.statements[attempt].cell], attempt + 1
        return sorted({len(self.statements), *checks[:1], *checks[-3:], *after}, reverse=True)

    def _add_cell(self, source: str, number: int) -> None:
        cell = _Cell(number, f"<cell {len(self.sources)}>", source.split("\n"))
        self.sources[cell.filename] = cell.lines
        set_up = SET_UP.search(source) if self._provided else None
        set_up_lines = source.count("\n", 0, set_up.start()) if set_up else 0
        for part in splitting.statements(source):
            if isinstance(part, Broken):
                last = part.offset + part.text.rstrip().count("\n") + 1
                self._add(_broken(part, number), Place(cell.lines, part.offset + 1, last))
            elif _finds_the_kit(part) or (
                part.lineno <= set_up_lines and _named_by(part) in self._provided
            ):
                continue
            elif inner := splitting.exported_cell(part):
                self._add_cell(inner, number)
            elif (checked := _checked(part)) is not None:
                self._checks[checked].append(len(self.statements))
            elif quiet := _without_showing(part):
                self._add_statement(quiet, cell)

    def _add_statement(self, node: ast.stmt, cell: _Cell) -> None:
        first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
        defines, place = "", Place(cell.lines, first, node.end_lineno or first)
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                defines, cell.last_function = name, node
        try:
            _fail_optional_imports(node, self.libraries)
            code = _compiled(node, cell.filename, self._future)
            annotated = _is_annotated(node)
            lenient = marshal.dumps(_compiled(node, cell.filename, POSTPONED)) if annotated else b""
            packed = marshal.dumps(code)
        except UNPARSABLE as error:
            why = unparsable(defines, error, cell.lines)
            defines = defines or _owner_of_return(why, cell)
            bound = _bound_by(cell.lines[node.lineno - 1][node.col_offset : node.col_offset + 200])
            self._add(Statement(cell.number, defines=defines, error=why, would_bind=bound), place)
            return
        self._future |= code.co_flags & POSTPONED
        reuse = not defines and _is_reuse(node)
        statement = Statement(cell.number, packed, lenient, defines, syntax.is_stub(node), reuse)
        self._add(statement, place, Definition(node, cell.lines))
        if "check" in code.co_names:  # in a loop, say
            self._checks[EVERY_EXERCISE].append(len(self.statements))

    def _add(self, statement: Statement, place: Place, source: Definition | None = None) -> None:
        self.statements.append(statement)
        self.places.append(place)
        self.nodes.append(source.node if source else None)
        self.definitions.append(source if statement.defines else None)


def _named_by(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
            return name
    return ""


def _finds_the_kit(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(name) | ast.Expr(ast.Call(ast.Name(name))):
            return name == FIND_KIT
    return False


def _compiled(node: ast.stmt, filename: str, flags: int) -> CodeType:
    return compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)


def _broken(part: Broken, cell: int) -> Statement:
    attempt = ATTEMPT.search(part.text)
    name = next(filter(None, attempt.groups())) if attempt else ""
    why = unparsable(name, part.error, part.text.split("\n"), part.offset)
    return Statement(cell, defines=name, error=why, would_bind=_bound_by(part.text))


def _bound_by(text: str) -> str:
    found = BINDING.match(text)
    return found[1] or found[2] if found else ""


def _owner_of_return(error: Error, cell: _Cell) -> str:
    """An unindented `return` is the fault of the function above it, if that has none."""
    if "'return' outside" in error.text and isinstance(
        above := cell.last_function, ast.FunctionDef
    ):
        cell.last_function = None
        if not any(isinstance(node, ast.Return) for node in ast.walk(above)):
            return above.name
    return ""


def _is_annotated(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr | ast.Assign | ast.Import | ast.ImportFrom):
        return False
    if isinstance(node, ast.FunctionDef):  # those in its body are never evaluated
        return bool(node.returns) or any(getattr(n, "annotation", 0) for n in ast.walk(node.args))
    return any(getattr(n, "annotation", 0) or getattr(n, "returns", 0) for n in ast.walk(node))


def _is_reuse(node: ast.stmt) -> bool:
    match node:
        case ast.Assign([ast.Name(name)], value):
            return any(used.id == name for used in syntax.names(value))
    return isinstance(node, ast.Import | ast.ImportFrom)


def _fail_optional_imports(node: ast.stmt, further: Collection[str]) -> None:
    """A `try` round another library runs its body, and then its fallback as if that were absent."""
    if isinstance(node, ast.FunctionDef):
        return
    for inner in getattr(node, "body", []):
        _fail_optional_imports(inner, further)
    if isinstance(node, ast.Try) and node.handlers:
        optional = {name for line in node.body for name in _libraries(line)} - HANDOUT_LIBRARIES
        if not optional.issubset({*ALLOWED, *further}):
            failure = ast.Raise(ast.Name("ModuleNotFoundError", ast.Load()))
            node.body += [*node.orelse, ast.fix_missing_locations(ast.copy_location(failure, node))]
            node.orelse = []


def _libraries(node: ast.stmt) -> list[str]:
    match node:
        case ast.Import(aliases):
            return [alias.name.partition(".")[0] for alias in aliases]
        case ast.ImportFrom(str(module)):
            return [module.partition(".")[0]]
    return []


def _checked(node: ast.stmt) -> str | None:
    """The exercise, if this is the notebook's check or Otter's."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("lesson" | "grader"), method), arguments)):
            match method, arguments:
                case "check", [ast.Constant(str(name))]:
                    return name
                case "check" | "progress" | "check_all", _:
                    return EVERY_EXERCISE
    return None


def _without_showing(node: ast.stmt) -> ast.stmt | None:
    """Nobody sees the output, and printing an array takes longer than judging an exercise."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Attribute(ast.Name("lesson")))):
            return None
        case ast.Expr(ast.Call(ast.Name("print"), shown, []) as call):
            node.value = ast.copy_location(ast.Tuple(shown, ast.Load()), call)
    return node
