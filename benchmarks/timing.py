"""Time a command as its user would see it."""

import os
import subprocess
import sys
import time
from pathlib import Path

os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def measure(*command: object, cwd: Path | None = None) -> tuple[float, float]:
    """The seconds that it took, and the most megabytes that one of its processes held."""
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        complaints = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(complaints.decode())
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def seconds(*command: object, cwd: Path | None = None) -> float:
    return measure(*command, cwd=cwd)[0]
