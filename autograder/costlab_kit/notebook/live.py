"""The functions in a namespace of this process, such as a notebook's, as the judge's Subject."""

import ast
import inspect
import linecache
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from ..judging import calling, syntax
from ..judging.libraries import ALLOWED
from ..judging.model import Args, Definition, Error, Outcome, Trial
from ..judging.watchdog import watchdog


class Live:
    def __init__(self, namespace: dict[str, Any], libraries: Collection[str] = ()) -> None:
        self.namespace, self._libraries = namespace, libraries
        self._hung: dict[int, str] = {}  # by the number of the cell that was running
        watchdog.start()  # now, since a script draws at its exit, when no thread can be started

    def definition(self, name: str) -> Definition | None:
        function = self.namespace.get(name)
        own = inspect.isfunction(function) and function.__globals__ is self.namespace
        if not own or self.cell_error(name):
            return None
        code = self.namespace[name].__code__
        lines = linecache.getlines(code.co_filename)
        with suppress(SyntaxError):
            for node in syntax.parse("".join(lines)).body:
                if node.lineno == code.co_firstlineno:
                    return Definition(node, lines)
        return None

    def run(
        self, name: str, calls: Sequence[Args], trials: Sequence[Trial] = (), hidden: bool = False
    ) -> list[Outcome]:
        if error := self.cell_error(name):
            return [Outcome(error=error) for _ in calls]
        # Pictures and later exercises call a function too. Within one cell, only the first waits.
        cell = len(self._history)
        hung_before = cell in self._hung and self._hung[cell] in syntax.reached_from(self, name)
        outcomes = calling.run(self.namespace, name, calls, trials, self._libraries, hung_before)
        hung = any(got.error and got.error.kind == "TooSlow" for got in outcomes)
        if hung and cell and not trials:
            self._hung.setdefault(cell, name)
        return outcomes

    def reused_name(self, name: str, reached: Mapping[str, Definition]) -> str | None:
        """The function, or one that it calls, if that name now holds a value."""
        needed = [name]
        for definition in reached.values():
            called = [
                node.func for node in syntax.walk(definition.node) if isinstance(node, ast.Call)
            ]
            needed += [one.id for one in syntax.outside_names(definition.node) if one in called]
        return next((one for one in needed if not callable(self.namespace.get(one, print))), None)

    def versions(self, name: str, mended: Sequence[str] = ()) -> Iterator["Live"]:
        return iter(())  # a kernel has one moment, and the kit holds no correct functions

    @property
    def _history(self) -> Sequence[str]:
        """The cells that IPython has run."""
        return self.namespace.get("_ih", ())

    def cell_error(self, name: str) -> Error | None:
        """Why the function's latest cell didn't define it, which left an older one in force."""
        header = re.compile(rf"^(?:[Dd]ef +{name}\b|{name} *=(?! *{name}\b))", re.MULTILINE)
        for cell in reversed(self._history):
            if found := header.search(cell):
                try:
                    with warnings.catch_warnings(action="ignore"):
                        compile(cell, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                        statements = syntax.parse(cell).body if "import" in cell else []
                except SyntaxError as error:
                    return calling.unparsable(name, error, cell.split("\n"))
                above = cell[: found.start()].split("\n")[:-1]
                return _missing_library(name, statements, above)
        return None


def _missing_library(name: str, statements: list[ast.stmt], above: list[str]) -> Error | None:
    for node in (one for one in statements if one.lineno <= len(above)):
        for library in (module.partition(".")[0] for module in syntax.imports(node)):
            if library not in ALLOWED and not find_spec(library):
                return Error("Unavailable", library, above[node.lineno - 1], node.lineno, name)
    return None
