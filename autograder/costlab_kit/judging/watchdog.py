"""A limit on a call's processor time that works on every system and inside a notebook."""

import ctypes
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType
from typing import Any

from .endless import is_caught

TICK = 0.05
FOR_AN_ENDLESS_LOOP = 0.1  # of a call's time
# A call that gets under this share of a processor, for so many seconds, is waiting for something.
IDLE_SHARE, IDLE_SECONDS = 0.02, 3.0


class TooSlow(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through.

    A bare `except` doesn't. So if it is dropped while its call goes on, or has to be raised a
    second time, the learner's next line raises it too, from outside their `try`.
    """

    def __init__(self) -> None:
        _end_at_the_next_line(watchdog.frames_interrupted(times=2))

    def __del__(self) -> None:
        _end_at_the_next_line(watchdog.frames_interrupted(times=1))


def _end_at_the_next_line(frames: list[FrameType]) -> None:
    def trace(frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            raise TooSlow
        return trace

    for frame in frames:
        if frame.f_globals.get("__name__") == "__main__":
            sys.settrace(lambda *event: None)
            frame.f_trace = trace


@dataclass
class _Call:
    seconds: float
    frame: FrameType
    thread: int
    interruptions: int = 0
    may_look: bool = True  # for an endless loop

    def start_clocks(self) -> None:
        self._used, self._noted_at, self._is_idle = time.process_time(), time.monotonic(), False
        self._deadline = self._used + self.seconds

    def note_idleness(self) -> None:
        if (waited := time.monotonic() - self._noted_at) >= IDLE_SECONDS:
            before, self._used, self._noted_at = self._used, time.process_time(), time.monotonic()
            self._is_idle = self._used - before < IDLE_SHARE * waited

    def is_late(self) -> bool:
        left = self._deadline - time.process_time()
        if self._is_idle or left <= 0:
            return True
        # A tracer would count the looking among the call's steps.
        if not self.may_look or sys.gettrace() or left > self.seconds * (1 - FOR_AN_ENDLESS_LOOP):
            return False
        self.may_look = False  # another signal may come meanwhile
        try:
            return is_caught(self.inner_frames())
        finally:
            self.may_look = True

    def inner_frames(self) -> list[FrameType]:
        """Empty once it has ended. With our own among them, a cycle would keep its arrays alive."""
        inner: list[FrameType] = []
        for frame, _ in traceback.walk_stack(sys._current_frames()[self.thread]):
            if frame is self.frame:
                return inner
            if frame.f_globals is not globals():
                inner.append(frame)
        return []


class Watchdog:
    """Interrupts one call at a time. Processor time ignores how busy the machine is.

    Only a signal reaches a wait, or a long operation of NumPy's, and only in Unix's main thread.
    Elsewhere a second thread raises the exception, at the call's next step of Python.
    """

    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):  # a fork has no threads, and may find the lock held
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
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
        self._call, is_signalled = call, call.thread == self._signalled_thread
        try:
            if is_signalled:
                signal.setitimer(signal.ITIMER_VIRTUAL, seconds, TICK)
            result = function(*args)
        finally:
            with self._lock:
                self._call = None
            if is_signalled:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            del call.frame  # or the two would keep each other, and the arguments, alive
            if call.interruptions:
                sys.settrace(tracer)
        if call.interruptions:
            raise TooSlow
        return result

    def frames_interrupted(self, times: int) -> list[FrameType]:
        """Those of this thread's call, if it has been interrupted that often."""
        call = self._call
        is_own = call and call.interruptions >= times and call.thread == threading.get_ident()
        return call.inner_frames() if call and is_own else []

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if (call := self._call) and call.thread == threading.get_ident() and _must_end(call):
            raise TooSlow

    def _watch(self) -> None:
        while True:
            time.sleep(TICK)
            with self._lock:
                if self._call:
                    self._look_at(self._call)

    def _look_at(self, call: _Call) -> None:
        call.note_idleness()
        if call.thread == self._signalled_thread:
            if call.is_late():
                signal.pthread_kill(call.thread, signal.SIGVTALRM)
        elif _must_end(call):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(call.thread), ctypes.py_object(TooSlow)
            )


def _must_end(call: _Call) -> bool:
    frames = call.inner_frames() if call.is_late() else []
    if not frames:  # it is about to start, or has ended
        return False
    call.start_clocks()
    # Importing SciPy can take a second, through no fault of the learner's.
    if any(frame.f_code.co_name == "_find_and_load" for frame in frames):
        return False
    call.interruptions += 1
    return True


watchdog = Watchdog()
