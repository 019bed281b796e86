"""Call a learner's function and reduce whatever happens to an Outcome."""

import gc
import linecache
import marshal
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from copy import copy as shallow_copy
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from numpy import broadcast_to, ndarray

from . import syntax, values
from .model import Args, Error, Outcome, Trace, Trial
from .quiet import quietly
from .tracing import Tracer
from .watchdog import TooSlow, watchdog

SECONDS_PER_CALL = 1.0
SECONDS_PER_DOUBTFUL_CALL = 0.1
# A call on more values or steps than this gets more time, and room to recurse through them.
LONG_CALL, LONG_CALL_FACTOR, FRAMES_PER_VALUE = 100, 5, 3
DATA = (ndarray, list, dict, set, deque)

# A kernel may answer a slider in one thread while it runs a check in another.
one_at_a_time = threading.RLock()


class Undefinable(Exception):
    """Raised, with the Error that was the reason, in place of a function whose `def` failed."""


def run(
    namespace: dict[str, Any],
    name: str,
    calls: Sequence[Args],
    trials: Sequence[Trial] = (),
    libraries: Collection[str] = (),
    is_doubtful: bool = False,
    keep: Callable[[Any], Any] = values.plain,
) -> list[Outcome]:
    """One outcome a call, ending early after a fatal one. Each holds what `keep` makes of it."""
    if not callable(namespace.get(name)):
        return [Outcome(error=Error("Missing"))]
    is_doubtful = is_doubtful or any(trial.patch for trial in trials)
    seconds = SECONDS_PER_DOUBTFUL_CALL if is_doubtful else SECONDS_PER_CALL
    outcomes, collecting = [], gc.isenabled()
    with one_at_a_time, quietly(namespace, libraries) as sink, _Patches(namespace) as patches:
        own = namespace[name]
        try:
            if trials:  # collecting a large kernel's garbage would use up the call's time
                gc.disable()
            for args, trial in zip_longest(calls, trials, fillvalue=Trial()):
                sink.used, tracer = False, Tracer(namespace, trial) if trial.steps else None
                try:
                    function = patches.apply(trial.patch).get(name, own) if trials else own
                    function = partial(tracer.call, function) if tracer else function
                    outcome = limited_call(function, args, seconds, keep)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    outcome = Outcome(error=describe(error, namespace))
                outcome.printed = sink.used
                if tracer:
                    outcome.traced = Trace(tracer.steps, frozenset(tracer.lines), tracer.noted)
                outcomes.append(outcome)
                if outcome.fatal:
                    break
        finally:
            if collecting:
                gc.enable()
    return outcomes


class _Patches(ExitStack):
    """Keeps one patch at a time in a namespace, and none afterwards."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self._namespace = namespace

    def apply(self, patch: bytes) -> dict[str, Any]:
        """An edit may write to what the code only read, so it gets copies of outside data."""
        self.close()
        if not patch:
            return {}
        names, code = self._namespace, marshal.loads(patch)
        mentioned = {name: names[name] for name in syntax.mentioned(code) if name in names}
        defined = {name: _spare(one) for name, one in mentioned.items() if isinstance(one, DATA)}
        exec(code, names, defined)
        self.callback(names.update, {key: names.get(key) for key in defined})
        names.update(defined)
        return defined


def _spare(data: Any) -> Any:
    if type(data) is ndarray and data.size > values.MOST_VALUES:
        return broadcast_to(data, data.shape)  # which is read-only, and takes no time
    spare = values.fresh(data)
    return shallow_copy(data) if spare is data else spare  # such as an OrderedDict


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
        if type(returned) in (list, tuple, dict) and kind != "oversized":
            foreign = f"a {type(returned).__name__} that holds {foreign}"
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
    frames = syntax.reachable([error.__traceback__], lambda one: [one.tb_next] if one else [])
    own = [one for one in frames if one and one.tb_frame.f_globals is namespace]
    described = Error(short(kind), short(str(error)), from_system=isinstance(error, OSError))
    if not own:
        return described
    code, number = own[-1].tb_frame.f_code, own[-1].tb_lineno or 0
    named = [name for one in own if (name := one.tb_frame.f_code.co_name)[0] != "<"]
    *_, start, end = next(islice(code.co_positions(), own[-1].tb_lasti // 2, None), (0, 0))
    described.line = short(linecache.getline(code.co_filename, number).strip())
    described.line_number, described.columns = number, (start or 0, end or 0)
    described.function = short(named[-1] if named else "")
    return described


def unparsable(name: str, error: Exception, lines: Sequence[str], offset: int = 0) -> Error:
    """Why the `lines` that should define a function don't compile."""
    number = min(getattr(error, "lineno", None) or 1, len(lines))
    kind = type(error).__name__ if isinstance(error, SyntaxError) else "SyntaxError"
    text = re.sub(r" on line \d+| \(detected at.*", "", getattr(error, "msg", "too complex"))
    return Error(kind, short(text), short(lines[number - 1].strip()), number + offset, name)


def short(text: str) -> str:
    return text[:200].encode(errors="replace").decode()
