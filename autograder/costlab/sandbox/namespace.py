"""In the worker: run a learner's statements, and keep the last attempt at each function."""

import builtins
import inspect
import linecache
import marshal
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, NoReturn

import numpy as np

from costlab_kit.calling import Undefinable, describe, quietly
from costlab_kit.libraries import StandIn, Unavailable
from costlab_kit.model import Error
from costlab_kit.watchdog import TooSlow, watchdog

# Seconds for a top-level statement: at first, and once a file's scratch code has proved slow.
PATIENT, IMPATIENT = 1.0, 0.1
SCRATCH_SHARE = 3.0


class Statement(NamedTuple):
    code: bytes = b""  # marshalled
    defines: str = ""  # the function, if it is a `def` or names a lambda
    is_stub: bool = False
    calls: tuple[str, ...] = ()  # the names that this function calls
    imports: tuple[str, ...] | None = None  # the names that it binds, if it is an import
    error: Error | None = None  # why it didn't compile


class Load(NamedTuple):
    set_up: bytes  # marshalled, like `references`
    statements: list[Statement]
    sources: dict[str, list[str]]
    exercises: list[str]
    skipped: Collection[int]
    stepwise: bool  # announce every statement, so that a sudden end can be blamed on one
    replaced: Collection[str] = ()
    references: bytes = b""


class Namespace:
    def __init__(self, load: Load) -> None:
        self.load = load
        self.names: dict[str, Any] = {"__name__": "__main__", "display": print}
        self.origins: dict[str, int] = {}  # the statement behind each function in force
        self._attempted: set[str] = set()
        self._functions: dict[str, Any] = dict.fromkeys(load.exercises)
        self._references: dict[str, Any] = {}
        exec(marshal.loads(load.set_up), self.names)
        if load.replaced:
            exec(marshal.loads(load.set_up), self._references)
            exec(marshal.loads(load.references), self._references)
        for name in load.replaced:
            self.names[name] = self._functions[name] = partial(
                _correct, self._references[name], None
            )
        for filename, lines in load.sources.items():
            linecache.cache[filename] = (0, None, lines, filename)

    def fill(self, announce: Callable[[int], None]) -> None:
        """Run the statements. One that runs out of time or memory raises, and is not survived."""
        with quietly(self.names):
            for number, statement in enumerate(self.load.statements):
                idle_stub = statement.is_stub and statement.defines in self._attempted
                if number in self.load.skipped or idle_stub:
                    continue
                if self.load.stepwise:
                    announce(number)
                try:
                    self._run(statement)
                except (TooSlow, MemoryError):
                    announce(number)
                    raise
                self._keep_functions(number, statement)

    def _run(self, statement: Statement) -> None:
        error = statement.error
        try:
            if not error:
                # Once scratch code has had its share of time, only quick statements get through.
                slow = len(self.load.skipped) > 1 or time.process_time() >= SCRATCH_SHARE
                seconds = IMPATIENT if slow else PATIENT
                watchdog.run(seconds, exec, marshal.loads(statement.code), self.names)
        except (TooSlow, MemoryError):
            raise
        except BaseException as failure:
            error = describe(failure, self.names) if statement.defines else None
            if isinstance(failure, Unavailable):
                self.names |= dict.fromkeys(statement.imports or (), StandIn(str(failure)))
        name = statement.defines
        if error and name and (name in self.load.exercises or name not in self.names):
            self.names[name] = partial(_undefinable, error)

    def _keep_functions(self, number: int, statement: Statement) -> None:
        """Note new attempts, and undo what hides a function, such as `cost = cost(...)`."""
        names, exercises = self.names, self.load.exercises
        for name in statement.calls:
            self._functions.setdefault(name, None)
        if statement.defines:
            self.origins[statement.defines] = number
            if not statement.is_stub:
                self._attempted.add(statement.defines)
        for name, kept in self._functions.items():
            value = names.get(name, vars(builtins).get(name))
            if value is kept:
                continue
            only_imported = statement.imports is not None and (
                name in self._attempted or (name in exercises and name not in statement.imports)
            )
            if not callable(value) or only_imported:
                if kept is not None or only_imported:
                    names[name] = kept
                continue
            if name in self.load.replaced:
                value = names[name] = partial(_correct, self._references[name], value)
            self._functions[name] = value
            if name != statement.defines and name in exercises:
                self.origins[name] = number
                if statement.imports is None:
                    self._attempted.add(name)


def _undefinable(error: Error, /, *args: Any, **kwargs: Any) -> NoReturn:
    raise Undefinable(error)


def _correct(reference: Callable[..., Any], own: Any, /, *args: Any, **kwargs: Any) -> Any:
    """The correct function, taking lists too, and keywords as the learner named them."""
    if kwargs:
        with suppress(TypeError, ValueError):
            args, kwargs = inspect.signature(own).bind(*args, **kwargs).args, {}
    return reference(*(np.array(a) if isinstance(a, list | tuple) else a for a in args), **kwargs)
