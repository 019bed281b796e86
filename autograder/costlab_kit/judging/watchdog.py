"""A limit on a call's processor time that works on every system and inside a notebook."""

import ctypes
import math
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

TICK = 0.05


class TooSlow(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class Watchdog:
    """Interrupts one call at a time. Processor time ignores how busy the machine is."""

    def __init__(self) -> None:
        self._started = False
        self._watched = 0
        self._seconds = 0.0
        self._deadline = math.inf
        self._lock = threading.Lock()

    def start(self, use_signals: bool = False) -> None:
        """Signals cost less than a thread, but only suit a Unix process that is all ours."""
        if use_signals:
            signal.signal(signal.SIGPROF, self._on_signal)
            signal.setitimer(signal.ITIMER_PROF, TICK, TICK)
        elif not self._started:
            threading.Thread(target=self._watch, daemon=True).start()
        self._started = True

    def run(self, seconds: float, function: Callable[..., Any], *args: Any) -> Any:
        self._watched, self._seconds = threading.get_ident(), seconds
        self._deadline = time.process_time() + seconds
        try:
            return function(*args)
        finally:
            with self._lock:
                self._deadline = math.inf

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if self._overdue():
            raise TooSlow

    def _watch(self) -> None:
        pause = threading.Event().wait  # a worker's time.sleep returns at once
        while True:
            pause(TICK)
            with self._lock:
                if self._overdue():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self._watched), ctypes.py_object(TooSlow)
                    )

    def _overdue(self) -> bool:
        if time.process_time() < self._deadline:
            return False
        # Importing SciPy can take a second, through no fault of the learner's.
        stack = traceback.walk_stack(sys._current_frames()[self._watched])
        importing = any(frame.f_code.co_name == "_find_and_load" for frame, _ in stack)
        self._deadline = time.process_time() + self._seconds if importing else math.inf
        return not importing


watchdog = Watchdog()
