"""A limit on a call's processor time that works on every system and inside a notebook."""

import ctypes
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from types import FrameType
from typing import Any

TICK = 0.05
WAITING = 3.0  # further seconds on the clock, for a call that waits and so uses no processor


class TooSlow(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""

    def __del__(self) -> None:
        """A bare `except` has swallowed it, if the call is still going. Its next line raises."""
        for frame in watchdog.overdue_frames():
            if frame.f_globals.get("__name__") == "__main__":
                sys.settrace(lambda *event: None)
                frame.f_trace = _raise_too_slow


def _raise_too_slow(*event: object) -> None:
    raise TooSlow


@dataclass
class _Call:
    seconds: float
    frame: FrameType
    thread: int
    is_overdue: bool = False

    def start_clocks(self) -> None:
        self._deadline = time.process_time() + self.seconds
        self._latest = time.monotonic() + self.seconds + WAITING

    def is_late(self) -> bool:
        return time.process_time() >= self._deadline or time.monotonic() >= self._latest

    def inner_frames(self) -> list[FrameType]:
        """None once it has ended."""
        stack = [frame for frame, _ in traceback.walk_stack(sys._current_frames()[self.thread])]
        return [*takewhile(lambda one: one is not self.frame, stack)] if self.frame in stack else []


class Watchdog:
    """Interrupts one call at a time. Processor time ignores how busy the machine is.

    Only a signal reaches a wait, or a long operation of NumPy's, and only in Unix's main thread.
    Elsewhere a second thread raises the exception, at the call's next step of Python.
    """

    def __init__(self) -> None:
        self._started = False
        self._signalled_thread: int | None = None
        self._call: _Call | None = None
        self._lock = threading.Lock()

    def start(self, use_signals: bool = False) -> None:
        """Signals alone cost least, but only suit a Unix process that is all ours."""
        if use_signals:
            signal.signal(signal.SIGPROF, self._on_signal)
            signal.setitimer(signal.ITIMER_PROF, TICK, TICK)
        elif not self._started:
            threading.Thread(target=self._watch, daemon=True).start()
            with suppress(AttributeError, ValueError):
                signal.signal(signal.SIGVTALRM, self._on_signal)
                self._signalled_thread = threading.get_ident()
        self._started = True

    def run(self, seconds: float, function: Callable[..., Any], *args: Any) -> Any:
        call, tracer = _Call(seconds, sys._getframe(), threading.get_ident()), sys.gettrace()
        call.start_clocks()
        self._call = call
        try:
            self._set_alarm(call, seconds)
            result = function(*args)
        finally:
            with self._lock:
                self._call = None
            self._set_alarm(call, 0)
            del call.frame  # or the two would keep each other, and the arguments, alive
            if call.is_overdue:
                sys.settrace(tracer)
        if call.is_overdue:
            raise TooSlow
        return result

    def overdue_frames(self) -> list[FrameType]:
        """Those of this thread's call, if it has been interrupted."""
        call = self._call
        is_overdue = call and call.is_overdue and call.thread == threading.get_ident()
        return call.inner_frames() if call and is_overdue else []

    def _set_alarm(self, call: _Call, seconds: float) -> None:
        if call.thread == self._signalled_thread:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, TICK)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if (call := self._call) and call.thread == threading.get_ident() and _must_end(call):
            raise TooSlow

    def _watch(self) -> None:
        pause = threading.Event().wait  # a worker's time.sleep returns at once
        while True:
            pause(TICK)
            with self._lock:
                if not ((call := self._call) and call.is_late()):
                    continue
                if call.thread == self._signalled_thread:
                    signal.pthread_kill(call.thread, signal.SIGVTALRM)
                elif _must_end(call):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(call.thread), ctypes.py_object(TooSlow)
                    )


def _must_end(call: _Call) -> bool:
    frames = call.inner_frames() if call.is_late() else []
    if not frames or frames[-1].f_globals is globals():  # it is about to start, or has ended
        return False
    call.start_clocks()
    # Importing SciPy can take a second, through no fault of the learner's.
    if any(frame.f_code.co_name == "_find_and_load" for frame in frames):
        return False
    call.is_overdue = True
    return True


watchdog = Watchdog()
