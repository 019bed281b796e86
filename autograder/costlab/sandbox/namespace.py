"""Run a learner's statements as Python does, but so that nothing careless undoes an attempt."""

import builtins
import dis
import inspect
import linecache
import marshal
import time
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from types import CodeType
from typing import Any, NamedTuple

from costlab_kit.judging import syntax
from costlab_kit.judging.calling import describe, short
from costlab_kit.judging.libraries import Unavailable
from costlab_kit.judging.model import Error
from costlab_kit.judging.quiet import quietly
from costlab_kit.judging.watchdog import TooSlow, watchdog

from ..statement import HANDOUT_LIBRARIES, Statement
from . import stand_ins
from .mending import Correct, Takes
from .obstacles import SKIPPED, obstacle
from .stand_ins import Foreign, Shell, Unset

# Seconds for a top-level statement: at first, and once a file's scratch code has proved slow.
PATIENT, IMPATIENT = 1.0, 0.1
SCRATCH_SHARE = 3.0


class Load(NamedTuple):
    set_up: bytes  # marshalled, like `references`
    statements: list[Statement]
    sources: dict[str, list[str]]
    exercises: list[str]
    libraries: Collection[str]  # beyond the usual ones
    halting: bool = False  # as in a kernel with no extra library, a failure ends its cell
    replaced: Mapping[str, Takes] = {}
    references: bytes = b""
    skipped: Collection[int] = ()
    stepwise: bool = False  # announce every statement, so that a sudden end can be blamed on one


class Loaded(NamedTuple):
    origins: dict[str, int]  # the statement behind each function; an exercise's is its last attempt
    diverges_at: int | None  # the first statement that `halting` would change
    starved: Sequence[str] = ()  # the exercises that read data on which a skipped statement works


class Namespace:
    def __init__(self, load: Load, names: dict[str, Any]) -> None:
        self.load, self.names = load, names
        self._references: dict[str, Any] = {}
        for code in (load.set_up, load.references) if load.replaced else ():
            exec(marshal.loads(code), self._references)
        exec(marshal.loads(load.set_up), names)
        for name in load.exercises:  # the set-up may import something of the same name
            names.pop(name, None)
        self._functions: dict[str, Any] = dict.fromkeys(load.exercises)
        self._functions |= {name: one for name, one in names.items() if inspect.isfunction(one)}
        for name in load.replaced:
            names[name] = self._functions[name] = self._correct(name)
        names |= {"__name__": "__main__", "__file__": "work.py"}
        names |= {"display": print, "get_ipython": Shell("IPython")}
        names |= dict.fromkeys(["_", "In", "Out"], Foreign("IPython"))
        self._origins: dict[str, int] = {}
        self._attempted: set[str] = set()
        self._halted = {statement.cell for statement in load.statements if statement.error}
        self._number = 0  # of the statement that is running
        self._divergences: list[int] = []
        self._starved: set[str] = set()
        self._began = time.process_time()
        for filename, lines in load.sources.items():
            linecache.cache[filename] = (0, None, lines, filename)

    def fill(self, announce: Callable[[int], None]) -> Loaded:
        """Run the statements. One that runs out of time or memory raises, and is not survived."""
        with quietly(self.names, self.load.libraries):
            # `quietly` puts the real one back.
            builtins.__import__ = partial(self._import, builtins.__import__)
            Foreign.at_top_level = True
            try:
                for number, statement in enumerate(self.load.statements):
                    self._number = number
                    if statement.is_stub and statement.defines in self._attempted:
                        continue
                    is_attempt = statement.defines in self.load.exercises
                    if statement.cell in self._halted and statement.code and not is_attempt:
                        self._divergences.append(number)
                        if self.load.halting:
                            continue
                    if self.load.stepwise and number not in self.load.skipped:
                        announce(number)
                    try:
                        self._step(number, statement)
                    except (TooSlow, MemoryError):
                        if not self.load.stepwise:
                            announce(number)
                        raise
            finally:
                Foreign.at_top_level = False
        return Loaded(self._origins, min(self._divergences, default=None), sorted(self._starved))

    def _step(self, number: int, statement: Statement) -> None:
        names, error = self.names, statement.error
        code = marshal.loads(statement.code) if statement.code else None
        mentioned = code.co_names if code else ()
        before = {name: names[name] for name in mentioned if name in names}
        if code and number in self.load.skipped:
            error = _skipped(code)
            self._starved.update(self._fed_by(code))
        elif code:
            error = self._run(code, statement)
        if error:
            self._note_failure(statement, code, stand_ins.cause(error, map(names.get, mentioned)))
        for name, value in before.items():  # as if the other library's import had failed
            if isinstance(names.get(name), Foreign) and name not in self._functions:
                names[name] = value
        self._keep_functions(number, statement, mentioned)

    def _run(self, code: CodeType, statement: Statement) -> Error | None:
        # Once scratch code has had its share of time, only quick statements get through.
        slow = len(self.load.skipped) > 1 or time.process_time() - self._began >= SCRATCH_SHARE
        seconds = IMPATIENT if slow and not self._fed_by(code) else PATIENT
        try:
            watchdog.run(seconds, exec, code, self.names)
        except (TooSlow, MemoryError):
            raise
        except BaseException as failure:
            error = describe(failure, self.names)
            if statement.lenient_code:  # from Python 3.14 on, an annotation may name anything
                lenient = marshal.loads(statement.lenient_code)
                return self._run(lenient, statement._replace(lenient_code=b""))
            return error
        return None

    def _fed_by(self, code: CodeType) -> list[str]:
        """The exercises that mention data which a statement sets, or may change."""
        values = ((name, self.names.get(name)) for name in syntax.mentioned(code))
        data = {name for name, one in values if isinstance(one, Container)}
        data.update(_names_in(code, "STORE_NAME"))
        return [name for name, used in self._used_by_answers.items() if data.intersection(used)]

    @cached_property
    def _used_by_answers(self) -> dict[str, list[str]]:
        codes = {one.defines: one.code for one in self.load.statements if one.defines and one.code}

        def used_by(name: str) -> list[str]:
            return syntax.mentioned(marshal.loads(codes[name])) if name in codes else []

        return {name: syntax.reachable([name], used_by) for name in self.load.exercises}

    def _note_failure(self, statement: Statement, code: CodeType | None, error: Error) -> None:
        """An answer that needs what a broken `def`, or the grader, left unset is told of this."""
        name, unset = statement.defines, {statement.defines}
        if error.kind == "Unavailable" or obstacle(error):
            unset |= {statement.would_bind, *_names_in(code, "STORE_NAME")}
        for one in unset - {""}:
            if one not in self.names or (one == name and name in self.load.exercises):
                self.names[one] = Unset(error)
        if not error.from_system:  # a kernel isn't confined, so it would have gone on
            self._halted.add(statement.cell)

    def _keep_functions(self, number: int, statement: Statement, mentioned: Iterable[str]) -> None:
        """Note new attempts, and undo what hides a function, such as `cost = cost(...)`."""
        if statement.defines:
            self._origins[statement.defines] = number
        for name, kept in self._functions.items():
            value = self.names.get(name)
            if value is kept:
                continue
            if name == statement.defines or not self._only_hides(name, value):
                self._adopt(name, value, statement, name in mentioned)
            elif kept is not None:
                self.names[name] = kept

    def _is_in_use(self, name: str) -> bool:
        """Whether the name has a function that is worth keeping: an attempt, or a provided one."""
        return name in self._attempted or name not in self.load.exercises

    def _only_hides(self, name: str, value: Any) -> bool:
        return not callable(value) or (isinstance(value, Foreign) and self._is_in_use(name))

    def _adopt(self, name: str, value: Any, statement: Statement, is_mentioned: bool) -> None:
        is_defined, is_first = name == statement.defines, not self._is_in_use(name)
        is_attempt = is_defined or (not statement.is_reuse and _is_function(value))
        if name in self.load.replaced:
            own = value if is_defined or is_first else self._functions[name]
            value = self.names[name] = self._correct(name, own)
        self._functions[name] = value
        if is_attempt or (is_first and is_mentioned):
            self._origins[name] = self._number
            if not statement.is_stub:
                self._attempted.add(name)

    def _correct(self, name: str, own: Any = None) -> Correct:
        return Correct(self._references[name], self.load.replaced[name], own)

    def _import(self, strict: Callable[..., Any], module: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return strict(module, *args, **kwargs)
        except Unavailable as absent:
            _, scope, wanted, *_ = *args, None, None
            if str(absent) not in HANDOUT_LIBRARIES:
                # Inside a function, the import may have a fallback of its own.
                if self.load.halting or scope is not self.names:
                    raise
                self._divergences.append(self._number)
            return stand_ins.imported(module, wanted or (), self._unset_names)

    def _unset_names(self) -> set[str]:
        return {name for name in self._used_at_top_level if name not in self.names}

    @cached_property
    def _used_at_top_level(self) -> set[str]:
        codes = (marshal.loads(one.code) for one in self.load.statements if one.code)
        used = {name for code in codes for name in _names_in(code, "LOAD_NAME")}
        return used - self._functions.keys()


def _is_function(value: Any) -> bool:
    """Or an object of the learner's own class; but no other value, such as a fitted polynomial."""
    with suppress(Exception):
        return type(value).__module__ == "__main__" or inspect.isfunction(inspect.unwrap(value))
    return False


def _names_in(code: CodeType | None, operation: str) -> list[str]:
    steps = dis.get_instructions(code) if code else ()
    return [step.argval for step in steps if step.opname == operation]


def _skipped(code: CodeType) -> Error:
    number = min((line for _, _, line in code.co_lines() if line), default=1)
    return Error(SKIPPED, "", short(linecache.getline(code.co_filename, number).strip()), number)
