"""Call a learner's function and reduce whatever happens to an Outcome."""

import builtins
import gc
import io
import linecache
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from typing import Any, NoReturn

from numpy import errstate

from . import values
from .libraries import only_allowed
from .model import Args, Error, Outcome
from .watchdog import TooSlow, watchdog

SECONDS_PER_CALL = 1.0
SECONDS_PER_DOUBTFUL_CALL = 0.1
# A call on more values or steps than this gets more time, and room to recurse through them.
LONG_CALL, LONG_CALL_FACTOR, FRAMES_PER_VALUE = 100, 5, 3

# A kernel may answer a slider in one thread while it runs a check in another.
one_at_a_time = threading.RLock()


class Undefinable(Exception):
    """Raised, with the Error that was the reason, in place of a function whose `def` failed."""


class Sink(io.TextIOBase):
    used = False
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def quietly(namespace: dict[str, Any], libraries: Collection[str] = ()) -> Iterator[Sink]:
    """Run learner's code with no output, warnings, prompts or foreign libraries."""
    sink: Any = Sink()
    real_input, builtins.input = builtins.input, _no_input
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with errstate(all="ignore"), only_allowed(namespace, libraries):
                yield sink
    finally:
        builtins.input = real_input


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to answer it")


def run(
    namespace: dict[str, Any],
    name: str,
    calls: Sequence[Args],
    patch: str = "",
    libraries: Collection[str] = (),
    hung_before: bool = False,
    keep: Callable[[Any], Any] = values.plain,
) -> list[Outcome]:
    """One outcome a call, ending early after a fatal one. Each holds what `keep` makes of it."""
    if not callable(namespace.get(name)):
        return [Outcome(error=Error("Missing"))]
    seconds = SECONDS_PER_DOUBTFUL_CALL if patch or hung_before else SECONDS_PER_CALL
    patched: dict[str, Any] = {}
    outcomes = []
    with one_at_a_time, quietly(namespace, libraries) as sink:
        try:
            if patch:
                exec(patch, namespace, patched)
        except Exception as error:
            return [Outcome(error=describe(error, namespace))]
        originals = {key: namespace.get(key) for key in patched}
        namespace.update(patched)
        function, collecting = namespace[name], gc.isenabled()
        try:
            if patch:  # collecting a large kernel's garbage would use up the call's time
                gc.disable()
            for args in calls:
                sink.used = False
                try:
                    outcome = limited_call(function, args, seconds, keep)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    outcome = Outcome(error=describe(error, namespace))
                outcome.printed = sink.used
                outcomes.append(outcome)
                if outcome.fatal:
                    break
        finally:
            namespace.update(originals)
            if collecting:
                gc.enable()
    return outcomes


def length(args: Args) -> int:
    """How many values or steps a call is about."""
    longest = 0
    for arg in args:
        if type(arg) is not float:
            longest = max(longest, arg if type(arg) is int else values.size(arg))
    return longest


def limited_call(
    function: Any, args: Args, seconds: float, keep: Callable[[Any], Any] = values.plain
) -> Outcome:
    if (steps := length(args)) <= LONG_CALL:
        return watchdog.run(seconds, _call, function, args, keep)
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(depth + min(FRAMES_PER_VALUE * steps, 5000))
    try:
        return watchdog.run(seconds * LONG_CALL_FACTOR, _call, function, args, keep)
    finally:
        sys.setrecursionlimit(depth)


def _call(function: Any, args: Args, keep: Callable[[Any], Any]) -> Outcome:
    copies = list(map(values.fresh, args))
    returned = function(*copies)
    try:
        outcome = Outcome(keep(returned))
    except values.Uncarriable as problem:
        foreign, kind = map(short, problem.args)
        outcome = Outcome(foreign_type=kind, foreign=foreign)
    for position, copy in enumerate(copies):
        if copy is not args[position] and not values.unchanged(copy, args[position]):
            outcome.changed = position
    return outcome


def describe(error: BaseException, namespace: dict[str, Any]) -> Error:
    if isinstance(error, Undefinable):
        return error.args[0]
    kind = next(
        (base.__name__ for base in (TooSlow, MemoryError) if isinstance(error, base)),
        type(error).__name__,
    )
    own = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    described = Error(short(kind), short(str(error)), from_system=isinstance(error, OSError))
    if not own:
        return described
    code, number = own[-1]
    named = [code.co_name for code, _ in own if not code.co_name.startswith("<")]
    line = linecache.getline(code.co_filename, number or 0).strip()
    function = named[-1] if named else ""
    return replace(described, line=short(line), line_number=number or 0, function=short(function))


def unparsable(name: str, error: Exception, lines: Sequence[str], offset: int = 0) -> Error:
    """Why the `lines` that should define a function don't compile."""
    number = min(getattr(error, "lineno", None) or 1, len(lines))
    kind = type(error).__name__ if isinstance(error, SyntaxError) else "SyntaxError"
    text = re.sub(r" on line \d+| \(detected at.*", "", getattr(error, "msg", "too complex"))
    return Error(kind, short(text), short(lines[number - 1].strip()), number + offset, name)


def short(text: str) -> str:
    return text[:200].encode(errors="replace").decode()
