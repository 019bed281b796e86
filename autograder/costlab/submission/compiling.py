"""One cell's text as compiled top-level statements."""

import __future__

import ast
import marshal
import re
import warnings
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType
from typing import NamedTuple

from costlab_kit.judging import syntax
from costlab_kit.judging.calling import unparsable
from costlab_kit.judging.libraries import ALLOWED
from costlab_kit.judging.model import Definition, Error

from ..statement import FIND_KIT, HANDOUT_LIBRARIES, Statement
from . import splitting
from .binding import names_set_by
from .splitting import UNPARSABLE, Broken

# Learners' dubious escapes and comparisons are no news for whoever runs the grader.
warnings.filterwarnings("ignore", module=r"<(unknown|cell \d+)>")

POSTPONED = __future__.annotations.compiler_flag
ATTEMPT = re.compile(
    r"""^([ \t]*+)(?: [Dd]ef\s+(\w+) | (\w++)\s*+=\s*+lambda\b
        | (\w++)\s*+\(.*\)\s*+:\s*\n\1[ \t]++\S  # a body, with `def` left out above it
    )""",
    re.MULTILINE | re.VERBOSE,
)
BINDING = re.compile(r"\s*+(?:(?:class|type) ++(\w+)|(\w++) *+=)")
SET_UP = re.compile(r"""^lesson = Lesson\(["'](\w[\w .-]{0,99})["']""", re.MULTILINE)
EVERY_EXERCISE = ""
MOST_KEPT, LONGEST_KEPT = 200, 5_000  # cells, and characters in one


class Place(NamedTuple):
    """Where a statement is."""

    lines: Sequence[str]  # all of its cell's
    first: int
    last: int


class Check(NamedTuple):
    """A point at which the learner checked an exercise."""

    exercise: str


@dataclass(frozen=True, eq=False)
class Part:
    """A statement, and what its source says of it."""

    statement: Statement
    place: Place
    node: ast.stmt | None = None  # unless it doesn't compile
    code: CodeType | None = None

    @property
    def definition(self) -> Definition | None:
        if self.node and self.statement.defines:
            return Definition(self.node, self.place.lines)
        return None

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @cached_property
    def sets(self) -> set[str]:
        return {self.statement.defines, *(names_set_by(self.node) if self.node else ())} - {""}

    @cached_property
    def mentions(self) -> list[str]:
        return syntax.mentioned(self.code) if self.code else []


class Setting(NamedTuple):
    """All that a cell's compiled form depends on, apart from its text."""

    libraries: tuple[str, ...]  # that its assignment adds to the usual ones
    provided: tuple[str, ...]  # which may have changed since the handout, so its own are left out
    future: int = 0  # the flags of earlier cells' imports from `__future__`


class CompiledCell:
    """Never changed once it is made, as a class shares those of its handout."""

    def __init__(self, source: str, setting: Setting) -> None:
        self.setting, self._lines = setting, source.split("\n")
        self._filename = f"<cell {zlib.crc32(source.encode(errors='replace'))}>"
        self.sources = {self._filename: self._lines}
        self._last_function: ast.stmt | None = None
        self.items = list(self._items(source))

    def _items(self, source: str) -> Iterator[Part | Check]:
        set_up = SET_UP.search(source) if self.setting.provided else None
        set_up_lines = source.count("\n", 0, set_up.start()) if set_up else 0
        for part in splitting.statements(source):
            if isinstance(part, Broken):
                last = part.offset + part.text.rstrip().count("\n") + 1
                yield Part(_broken(part), Place(self._lines, part.offset + 1, last))
            elif _finds_the_kit(part) or (
                part.lineno <= set_up_lines and _named_by(part) in self.setting.provided
            ):
                continue
            elif exported := splitting.exported_cell(part):
                inner = CompiledCell(exported, self.setting)
                self.setting, self.sources = inner.setting, self.sources | inner.sources
                yield from inner.items
            elif (checked := _checked(part)) is not None:
                yield Check(checked)
            elif quiet := _without_showing(part):
                yield (compiled := self._part(quiet))
                if compiled.code and "check" in compiled.code.co_names:  # in a loop, say
                    yield Check(EVERY_EXERCISE)

    def _part(self, node: ast.stmt) -> Part:
        first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
        defines, place = "", Place(self._lines, first, node.end_lineno or first)
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                defines, self._last_function = name, node
        try:
            _fail_optional_imports(node, self.setting.libraries)
            code = self._compiled(node, self.setting.future)
            lenient = marshal.dumps(self._compiled(node, POSTPONED)) if _is_annotated(node) else b""
            packed = marshal.dumps(code)
        except UNPARSABLE as error:
            why = unparsable(defines, error, self._lines)
            defines = defines or self._owner_of_return(why)
            bound = _bound_by(self._lines[node.lineno - 1][node.col_offset : node.col_offset + 200])
            return Part(Statement(defines=defines, error=why, would_bind=bound), place)
        if code.co_flags & POSTPONED:
            self.setting = self.setting._replace(future=POSTPONED)
        reuse = not defines and _is_reuse(node)
        statement = Statement(packed, lenient, defines, syntax.is_stub(node), reuse)
        return Part(statement, place, node, code)

    def _compiled(self, node: ast.stmt, flags: int) -> CodeType:
        return compile(ast.Module([node], []), self._filename, "exec", flags, dont_inherit=True)

    def _owner_of_return(self, error: Error) -> str:
        """An unindented `return` is the fault of the function above it, if that has none."""
        above = self._last_function
        if "'return' outside" in error.text and isinstance(above, ast.FunctionDef):
            self._last_function = None
            if not any(isinstance(node, ast.Return) for node in ast.walk(above)):
                return above.name
        return ""


_kept = lru_cache(MOST_KEPT)(CompiledCell)


def compiled_cell(source: str, setting: Setting) -> CompiledCell:
    return (_kept if len(source) <= LONGEST_KEPT else CompiledCell)(source, setting)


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


def _broken(part: Broken) -> Statement:
    is_class = part.text.lstrip().startswith("class ")  # whose methods are no attempts
    attempt = None if is_class else ATTEMPT.search(part.text)
    name = next(filter(None, attempt.groups()[1:])) if attempt else ""
    why = unparsable(name, part.error, part.text.split("\n"), part.offset)
    return Statement(defines=name, error=why, would_bind=_bound_by(part.text))


def _bound_by(text: str) -> str:
    found = BINDING.match(text)
    return found[1] or found[2] if found else ""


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
        imported = (module for line in node.body for module in syntax.imports(line))
        optional = {module.partition(".")[0] for module in imported} - HANDOUT_LIBRARIES
        if not optional.issubset({*ALLOWED, *further}):
            failure = ast.Raise(ast.Name("ModuleNotFoundError", ast.Load()))
            node.body += [*node.orelse, ast.fix_missing_locations(ast.copy_location(failure, node))]
            node.orelse = []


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
