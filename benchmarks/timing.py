"""Time a command as its user would see it."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


class Run(NamedTuple):
    seconds: float
    processor: float  # seconds, of it and all that it started
    own_processor: float  # of its first process alone
    megabytes: float  # the most that its processes held together, if that was watched


def measure(*command: object, watch_memory: bool = False, **options: Any) -> Run:
    """Exit status 1 is let through, as `check` gives it for unsolved work."""
    with tempfile.TemporaryFile() as complaints:
        began, most = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=complaints, **options
        )
        # Until it is reaped, its times can still be read.
        flags = os.WEXITED | os.WNOWAIT | os.WNOHANG * watch_memory
        while not os.waitid(os.P_PID, process.pid, flags):
            most = max(most, _held_by(process))
            time.sleep(0.25)
        took, times = time.perf_counter() - began, process.cpu_times()
        complaints.seek(0)
        if process.wait() and (said := complaints.read().decode()):
            sys.exit(said)
    return Run(took, sum(times[:4]), sum(times[:2]), most / 1e6)


def _held_by(process: psutil.Process) -> int:
    """A page that several share is counted once."""
    held = 0
    for one in process, *process.children(recursive=True):
        with suppress(psutil.Error):
            held += one.memory_full_info().pss
    return held


def seconds(*command: object, cwd: Path | None = None) -> float:
    return measure(*command, cwd=cwd).seconds
