"""For root without Landlock: a chroot that holds a copy of Python's libraries and nothing else.

Changing user alone would not do. The solutions are installed readable by all, and Python may lie
under /root, where another user can't import from it.
"""

import ctypes
import os
import resource
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

NOBODY = 65534
# Tests and build files are half of the libraries' size.
NOT_NEEDED = shutil.ignore_patterns("test", "tests", "*.a", "*.opt-?.pyc")


def furnish(jail: Path, libraries: Iterable[Path]) -> None:
    """Copy each library to its own path inside the jail."""
    os.chroot("/")  # changes nothing, but raises here, with a reason, if it is not permitted
    os.umask(0o022)
    jail.chmod(0o755)
    for library in libraries:
        _copy(library, jail / library.relative_to("/"))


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


def enter(jail: Path, has_seccomp: bool) -> None:
    os.chroot(jail)
    os.chdir("/")
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    if not has_seccomp:
        # This limit refuses threads as well as processes. On one core, SciPy's solver wants none.
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
        with suppress(OSError):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
