"""The surroundings in which a learner's code runs."""

import builtins
import io
import sys
import threading
import time
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NoReturn

from numpy import errstate, float64, ndarray

from .libraries import only_allowed

SAFE_TO_SHOW = frozenset({ndarray, float64, float, int, str})


class Sink(io.TextIOBase):
    used = False
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def quietly(namespace: dict[str, Any], libraries: Collection[str] = ()) -> Iterator[Sink]:
    """Run learner's code with no output, warnings, prompts, pauses or foreign libraries."""
    sink: Any = Sink()
    real = builtins.input, builtins.print
    builtins.input, builtins.print = _no_input, _quick_print(builtins.print, sink)
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with (
                errstate(all="ignore"),
                only_allowed(namespace, libraries),
                _without_pauses(namespace),
            ):
                yield sink
    finally:
        builtins.input, builtins.print = real


def _quick_print(real: Any, sink: Sink) -> Any:
    """Putting an array into words takes longer than most answers do, and nobody would see them."""

    def print(*shown: object, **options: Any) -> None:
        if options or sys.stdout is not sink or not SAFE_TO_SHOW.issuperset(map(type, shown)):
            real(*shown, **options)
        else:
            sink.used = True

    return print


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to answer it")


@contextmanager
def _without_pauses(namespace: dict[str, Any]) -> Iterator[None]:
    """A pause changes no result, and there are hundreds of calls to make."""
    real, caller = time.sleep, threading.get_ident()

    def sleep(seconds: Any) -> None:
        if threading.get_ident() != caller or time.sleep is real:
            real(seconds)

    imported = [name for name, value in list(namespace.items()) if value is real]
    time.sleep = sleep
    namespace.update(dict.fromkeys(imported, sleep))
    try:
        yield
    finally:
        time.sleep = real
        namespace.update(dict.fromkeys(imported, real))
