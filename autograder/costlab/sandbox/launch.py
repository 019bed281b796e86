"""Start our own processes. This imports little, so that a command can do so before all else."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from ..errors import CostlabError

CAN_FORK = sys.platform == "linux"  # on macOS, forking without exec can crash
INHERITED = ("PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "PATH", "SYSTEMROOT", "APPDATA")

Template = tuple[socket.socket, "subprocess.Popen[bytes]"]
_spare: list[Template] = []


def template_ahead() -> None:
    """So that it imports NumPy on another core, while this process does."""
    with suppress(OSError):  # whoever needs it will try again, and say why it can't be started
        _spare.extend([template()] if CAN_FORK else [])


def template() -> Template:
    """One that is waiting to be told how to confine its workers, and the socket to tell it by."""
    if _spare:
        return _spare.pop()
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        return ours, python("template", str(theirs.fileno()), pass_fds=[theirs.fileno()])


def affordable_jobs(wanted: int) -> int:
    """How many of the jobs fit under the limit on processes, found by starting as many threads."""
    fixed = 3  # a monitor, a watchdog, and a watcher of files
    # A process with its monitor and watchdog; its worker, and the threads of SciPy's solver.
    each = 4 + (os.cpu_count() or 1) // 2
    threads, done = [], threading.Event()
    with suppress(RuntimeError):
        for _ in range(fixed + each * wanted):
            (thread := threading.Thread(target=done.wait)).start()
            threads.append(thread)
    done.set()
    for thread in threads:
        thread.join()
    if len(threads) < each:  # a single job shares this process, and its threads
        raise CostlabError(
            f"Only {len(threads)} more processes can be started here, and this needs "
            f"{each}, so nothing was run. Raise `ulimit -u`, or close other programs."
        )
    return max((len(threads) - fixed) // each, 1)


def python(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start one of our modules with none of the grader's environment, folder or terminal."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    search_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    environment |= {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, search_path)),
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "1",
    } | dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    silent: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
        env=environment,
        cwd=os.path.abspath(os.sep),
        start_new_session=True,
        **silent | options,
    )
