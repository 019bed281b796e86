"""An assignment's files. Its modules are run from their source, apart from any other's."""

import ast
import builtins
import hashlib
import random
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import unquote

import numpy as np

import costlab_lessons
from costlab_kit.judging import syntax
from costlab_kit.judging.libraries import ALLOWED
from costlab_kit.judging.quiet import Sink
from costlab_kit.judging.watchdog import TooSlow

from ..errors import CostlabError
from ..text import decoded

EXERCISES, LESSON, QUESTIONS, PICTURES = OWN_FILES = (
    "exercises.py",
    "lesson.md",
    "questions.toml",
    "pictures.py",
)
LESSONS = Path(costlab_lessons.__path__[0]).resolve()
COMMON = "common"  # a package that may lie beside the folder, for several assignments to share
_numbers = count()


class AuthorError(CostlabError):
    """Something in an assignment's own files that has to be mended."""


def place(path: Path, line: int = 0) -> str:
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"`{shown}`, line {line}" if line else f"`{shown}`"


@dataclass(eq=False)
class Module:
    name: str  # as the author imports it
    path: Path
    text: str
    contents: ModuleType

    @property
    def names(self) -> dict[str, Any]:
        return vars(self.contents)

    @cached_property
    def tree(self) -> ast.Module:
        return syntax.parse(self.text)

    def error(self, line: int, message: str) -> AuthorError:
        return AuthorError(f"{place(self.path, line)}: {message}")

    def imported(self, name: str | None, level: int) -> str:
        """The full name of the module that an import in this one means."""
        package = self.name.split(".")[: None if self.path.stem == "__init__" else -1]
        above = package[: len(package) - level + 1] if level else []
        return ".".join([*above, *filter(None, [name])])


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.modules: dict[str, Module] = {}
        self._prefix = f"_assignment_{next(_numbers)}"
        # An author's prints would end up among a command's results.
        self._builtins = vars(builtins) | {"__import__": self._import, "print": _silent}

    def load(self, file: str) -> Module:
        with self.blaming(self.path / file), chdir(self.path), _seeded():
            return self._module(Path(file).stem)

    def text(self, file: str) -> str:
        """Empty if there is no such file."""
        path = self.path / file
        return re.sub(r"\r\n?", "\n", decoded(path.read_bytes())[0]) if path.is_file() else ""

    def is_own(self, module: str) -> bool:
        top = module.partition(".")[0]
        path = self._locate(top)
        is_folder = path.is_dir() and top not in {*ALLOWED, "costlab"}
        return is_folder or path.with_suffix(".py").is_file()

    def module_of(self, names: object) -> Module | None:
        return next((one for one in self.modules.values() if one.names is names), None)

    @contextmanager
    def blaming(self, path: Path, line: int = 0, during: str = "") -> Iterator[None]:
        """Report an exception at the author's innermost line, or else at the one given."""
        try:
            yield
        except AuthorError:
            raise
        except (Exception, SystemExit, TooSlow) as error:
            raise self._blamed(error, path, line, during) from error

    def _blamed(self, error: BaseException, path: Path, line: int, during: str) -> AuthorError:
        frames = list(traceback.walk_tb(error.__traceback__))
        for frame, number in frames:
            if module := self.module_of(frame.f_globals):
                path, line = module.path, number
        said = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
        if isinstance(error, SyntaxError) and Path(error.filename or "").is_file():
            path, line = Path(error.filename or ""), error.lineno or 1
            said = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, TooSlow):
            said = "it did not finish"
        elif frames[-1][0].f_globals["__name__"].endswith("assignment.declare"):
            said = str(error)
        return AuthorError(f"{place(path, line)}: {during}{said.rstrip('.')}.")

    @cached_property
    def files(self) -> dict[str, Path]:
        """Ours by name, and those that they mention. The folder may hold a class's work too."""
        names = [name for name in OWN_FILES if (self.path / name).is_file()]
        return {
            name: self._locate(name) for name in sorted(syntax.reachable(names, self._mentioned))
        }

    @cached_property
    def digest(self) -> str:
        digests = (name.encode() + path.read_bytes() for name, path in self.files.items())
        return hashlib.sha256(b"\0".join(digests)).hexdigest()

    def _mentioned(self, name: str) -> Iterator[str]:
        if name.endswith((".py", ".md")):
            text = unquote(decoded(self._locate(name).read_bytes())[0])  # a link has %20
            for folder in {"", name.rpartition("/")[0]}:
                yield from self._named_in(text, folder and f"{folder}/")

    def _named_in(self, text: str, folder: str) -> Iterator[str]:
        names = {path.name for path in self._locate(folder).iterdir()} | {COMMON}
        imports = " ".join(
            re.findall(r"^ *(?:import|from) [^(\n]*(?:\([^)]*)?", text, re.MULTILINE)
        )
        modules = {"__init__", *re.findall(r"\w+", imports)}
        for name in names:
            if not ((is_imported := name.removesuffix(".py") in modules) or name in text):
                continue
            path = self._locate(folder + name)
            if path.is_dir() and (is_imported or re.search(rf"{re.escape(name)}[/\"']", text)):
                yield from self._named_in(text, f"{folder}{name}/") if folder.count("/") < 4 else ()
            elif path.is_file() and (is_imported if name.endswith(".py") else name in text):
                yield folder + name

    def _locate(self, name: str) -> Path:
        is_beside = name.partition("/")[0] == COMMON and not (self.path / COMMON).exists()
        shared = self.path.parent / name
        return shared if is_beside and (self.path.parent / COMMON).is_dir() else self.path / name

    def _module(self, name: str) -> Module:
        if name in self.modules:
            return self.modules[name]
        package, _, last = name.rpartition(".")
        parent = self._module(package) if package else None
        if not (path := self._source_of(name)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        source = path.read_bytes() if path.exists() else b""
        code = _compiled(source, path)
        contents = sys.modules[f"{self._prefix}.{name}"] = ModuleType(f"{self._prefix}.{name}")
        module = self.modules[name] = Module(name, path, decode_source(source), contents)
        module.names.update(__file__=str(path), __builtins__=self._builtins)
        exec(code, module.names)
        if parent:
            parent.names[last] = contents
        return module

    def _source_of(self, name: str) -> Path | None:
        path = self._locate(name.replace(".", "/"))
        if name and path.with_suffix(".py").is_file():
            return path.with_suffix(".py")
        return path / "__init__.py" if path.is_dir() else None

    def _import(
        self, name: str, names: Any = None, local: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        importer = self.module_of(names)
        if not importer or not (level or self.is_own(name)):
            return __import__(name, names, local, wanted, level)
        module = self._module(importer.imported(name, level))
        for part in wanted or ():
            inner = f"{module.name}.{part}".lstrip(".")
            if part not in module.names and self._source_of(inner):
                module.names[part] = self._module(inner).contents
        return (module if wanted else self._module(name.partition(".")[0])).contents


def _compiled(source: bytes, path: Path) -> Any:
    """Python's cache would miss an author's quick second edit, so only the lessons use it."""
    if source and path.is_relative_to(LESSONS):
        return SourceFileLoader(path.stem, str(path)).get_code(path.stem)
    return compile(source, path, "exec", dont_inherit=True)


@contextmanager
def _seeded() -> Iterator[None]:
    """Data that a file makes up at random has to be the same for every command."""
    python, numpy = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _silent(*values: object, **options: Any) -> None:
    stream = options.get("file") or sys.stdout
    if stream is not sys.stdout or isinstance(stream, Sink):
        print(*values, **options)
