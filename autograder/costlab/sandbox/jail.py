"""For root without Landlock: a chroot that holds a copy of Python's libraries and nothing else.

Changing user alone would not do. The solutions are installed readable by all, and Python may lie
under /root, where another user can't import from it.
"""

import ctypes
import os
import resource
import shutil
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from . import libc

NOBODY = 65534
CLONE_NEWIPC, CLONE_NEWUSER, CLONE_NEWNET = 0x08000000, 0x10000000, 0x40000000
# Tests and build files are half of the libraries' size.
NOT_NEEDED = shutil.ignore_patterns("test", "tests", "*.a", "*.opt-?.pyc")


def furnish(jail: Path, libraries: Iterable[Path]) -> None:
    """Copy each library to its own path inside the jail."""
    os.chroot("/")  # changes nothing, but raises here, with a reason, if it is not permitted
    os.umask(0o022)
    jail.chmod(0o755)
    for library in libraries:
        _copy(library, jail / library.relative_to("/"))
    (jail / "dev").mkdir()
    with suppress(OSError):  # not every container lets root make a device
        os.mknod(jail / "dev/null", stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        (jail / "dev/null").chmod(0o666)


def _copy(original: Path, copy: Path) -> None:
    if NOT_NEEDED("", [original.name]):
        return
    if original.is_dir():
        copy.mkdir(parents=True, exist_ok=True)
        for name in os.listdir(original):
            _copy(original / name, copy / name)
    elif original.is_file():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
        status = original.stat()
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # or the .pyc would be stale
        if original.suffix == ".so":
            with suppress(OSError):  # brings in the system libraries that it needs, while we can
                ctypes.CDLL(str(original))


def entrance(jail: Path, has_seccomp: bool) -> Callable[[], None]:
    """The way in for each worker. Without seccomp, only namespaces can close the network."""
    ways = () if has_seccomp else (_isolated_by_nobody, _isolated_by_root)
    way_in = next((way for way in ways if _works(partial(way, jail))), _as_nobody)

    def enter() -> None:
        way_in(jail)
        os.chdir("/")
        if not has_seccomp:
            # This refuses threads as well as processes. On one core, SciPy's solver wants none.
            resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
            with suppress(OSError):
                os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    return enter


def _works(attempt: Callable[[], None]) -> bool:
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    try:
        attempt()
        os._exit(0)
    finally:
        os._exit(1)


def _as_nobody(jail: Path) -> None:
    os.chroot(jail)
    _become_nobody()


def _isolated_by_root(jail: Path) -> None:
    # Shared memory would let one worker leave hidden inputs for the next.
    libc.unshare(CLONE_NEWNET | CLONE_NEWIPC)
    _as_nobody(jail)


def _isolated_by_nobody(jail: Path) -> None:
    """A container's root may lack the right to make namespaces, which a user namespace gives."""
    os.chdir(jail)
    _become_nobody()
    libc.unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWIPC)
    os.chroot(".")
    libc.drop_capabilities()  # or the code could chroot its way out


def _become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
