"""The process that holds one learner's code. It gets inputs, and never an expected result."""

import io
import marshal
import mmap
import os
import pickle
import random
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from types import ModuleType
from typing import IO

import msgspec
import numpy as np

from costlab_kit.judging import calling, values
from costlab_kit.judging.libraries import ALLOWED
from costlab_kit.judging.watchdog import watchdog

from ..statement import Statement
from . import wire
from .namespace import Load, Namespace

KEPT_FOR_ANSWERS = 160 * 2**20  # bytes; importing all of SciPy takes 120 MB
SAMPLE = """
import numpy as np
def sample(x, a):
    y = np.array([abs(a * one - a) ** 2 / a for one in x]) + np.zeros(len(x))
    return np.abs(a * x - y + a) ** 2 / a, np.mean(x * y), np.sum(y), y @ y, np.argmin(y < a)
"""


class NoOtherLibraries:
    """An import hook: NumPy and SciPy use some libraries if present, and confinement hides them."""

    def __init__(self, further: Collection[str]) -> None:
        self._allowed = ALLOWED.union(further)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and name not in self._allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def prepare(further: Collection[str]) -> None:
    """Make every worker start alike, whatever the machine and whoever came before."""
    os.environ.clear()
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONBREAKPOINT": "0"}
    np.random.seed(0)
    sys.meta_path.insert(0, NoOtherLibraries(further))


def warm_up() -> None:
    """Python and NumPy fill their caches on a first use, which each fork would do for itself."""
    code = marshal.dumps(compile(SAMPLE, "", "exec"))
    load = Load(marshal.dumps(compile("", "", "exec")), [Statement(code)] * 9, {}, ["sample"], ())
    requests = io.BytesIO()
    for request in load, *[("sample", [(np.arange(3.0), 2.0)] * 3, ())] * 9:
        wire.send(requests, wire.pickled(request))
    requests.seek(0)
    main_module = sys.modules["__main__"]
    with suppress(EOFError):
        _answer(requests, io.BytesIO())
    sys.modules["__main__"] = main_module


def serve(requests: IO[bytes], replies: IO[bytes], confine: Callable[[], None]) -> None:
    random.seed(0)
    watchdog.start(use_signals=sys.platform == "linux")
    confine()
    _answer(requests, replies)


def _answer(requests: IO[bytes], replies: IO[bytes]) -> None:
    def reply(message: object) -> None:
        wire.send(replies, msgspec.msgpack.encode(message))

    reply(wire.Started(os.getpid()))
    load: Load = pickle.loads(wire.receive(requests))
    sys.modules["__main__"] = main_module = ModuleType("__main__")
    namespace = Namespace(load, vars(main_module))
    # Scratch arrays must leave the answers room to run. These pages are never touched.
    with mmap.mmap(-1, KEPT_FOR_ANSWERS, access=mmap.ACCESS_COPY):
        loaded = namespace.fill(announce=lambda number: reply(wire.Reached(number)))
    reply(wire.Ready(loaded))
    while True:
        name, calls, trials = pickle.loads(wire.receive(requests))
        outcomes = calling.run(
            namespace.names, name, calls, trials, load.libraries, keep=values.pack
        )
        reply(wire.Called(outcomes))


def main() -> None:
    """Serve over standard input and output, where workers can't be forked."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    prepare(sys.argv[1:])
    try:
        serve(requests, replies, confine=lambda: None)
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
