"""Call a learner's function and reduce whatever happens to an Outcome."""

import builtins
import gc
import io
import linecache
import re
import reprlib
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from numbers import Number
from typing import Any, NoReturn

from numpy import asarray, errstate, ndarray

from .libraries import only_allowed
from .model import Args, Error, Outcome
from .watchdog import TooSlow, watchdog

SECONDS_PER_CALL = 1.0
SECONDS_PER_DOUBTFUL_CALL = 0.1
# A call on more values or steps than this gets more time, and room to recurse through them.
LONG_CALL, LONG_CALL_FACTOR, FRAMES_PER_VALUE = 100, 5, 3
MOST_NUMBERS = 20_000

# A kernel may answer a slider in one thread while it runs a check in another.
_one_at_a_time = threading.RLock()


class Undefinable(Exception):
    """Raised, with the Error that was the reason, in place of a function whose `def` failed."""


class Sink(io.TextIOBase):
    used = False
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def quietly(namespace: dict[str, Any]) -> Iterator[Sink]:
    """Run learner's code with no output, warnings, prompts or foreign libraries."""
    sink: Any = Sink()
    real_input, builtins.input = builtins.input, _no_input
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with errstate(all="ignore"), only_allowed(namespace):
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
    hung_before: bool = False,
) -> list[Outcome]:
    """One outcome a call, ending early after a fatal one."""
    if not callable(namespace.get(name)):
        return [Outcome(error=Error("Missing"))]
    seconds = SECONDS_PER_DOUBTFUL_CALL if patch or hung_before else SECONDS_PER_CALL
    patched: dict[str, Any] = {}
    outcomes = []
    with _one_at_a_time, quietly(namespace) as sink:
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
                    outcome = _limited_call(function, args, seconds)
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
    return max((arg if type(arg) is int else getattr(arg, "size", 1) for arg in args), default=0)


def _limited_call(function: Any, args: Args, seconds: float) -> Outcome:
    if length(args) <= LONG_CALL:
        return watchdog.run(seconds, _call, function, args)
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(depth + min(FRAMES_PER_VALUE * length(args), 5000))
    try:
        return watchdog.run(seconds * LONG_CALL_FACTOR, _call, function, args)
    finally:
        sys.setrecursionlimit(depth)


def _call(function: Any, args: Args) -> Outcome:
    copies = [arg.copy() if type(arg) is ndarray else arg for arg in args]
    outcome = plain(function(*copies))
    for position, (arg, copy) in enumerate(zip(args, copies, strict=True)):
        if copy is not arg and (copy.shape != arg.shape or copy.tobytes() != arg.tobytes()):
            outcome.changed = position
    return outcome


def plain(value: Any) -> Outcome:
    """Numbers and their shape, or else a description. No method of the value gets a say later."""
    if isinstance(value, float):
        return Outcome((), [float(value)])
    if isinstance(value, Number | list | tuple | ndarray):
        try:
            array = asarray(value)
        except ValueError:
            sizes = [len(part) if hasattr(part, "__len__") else 0 for part in value[:9]]  # type: ignore[index]
            return Outcome(numbers=[float(size) for size in sizes], other="uneven")
        if array.size > MOST_NUMBERS:
            return Outcome(other="oversized", shown=f"{array.size:,} numbers")
        exotic = array.dtype.kind == "O" and all(isinstance(n, Number) for n in array.flat)
        if array.dtype.kind in "iuf" or exotic:
            return Outcome(array.shape, array.astype(float).ravel().tolist())
    kind = type(value).__name__
    simple = value is None or kind in ("str", "bool", "complex", "list", "tuple", "dict", "set")
    return Outcome(
        other=short(kind), shown=short(reprlib.repr(value) if simple else f"a {kind} object")
    )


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
