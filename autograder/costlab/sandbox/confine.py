"""Linux confinement: Landlock for files, seccomp for the rest, and a cap on memory."""

import ctypes
import errno
import os
import resource
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path

from . import jail, libc

# Bytes above what Python and NumPy already use. With Otter beside it, the data has to fit in
# Gradescope's 768 MB. The address space holds libraries too: importing SciPy needs 512 MB.
DATA, ADDRESS_SPACE = 448 * 2**20, 832 * 2**20
THREAD_STACK = 2 * 2**20  # stacks count as data, and SciPy's solver starts one for every two cores

# Enough to compute, to import and to talk over the socket that is already open.
SYSTEM_CALLS = """
    read pread64 readv write writev lseek close fstat stat lstat newfstatat statx access faccessat
    faccessat2 readlink readlinkat getdents64 getcwd mmap munmap mremap mprotect madvise brk mbind
    futex rseq set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getrandom getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo
    sched_yield sched_getaffinity exit exit_group
"""
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 22, 38
SECCOMP_MODE_FILTER = 2
CLONE_THREAD = 0x10000
CAP_DAC_READ_SEARCH = 1 << 2


class FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def prepare(confinement: str, further: Collection[str], at_exit: ExitStack) -> Callable[[], None]:
    """Do in the template what can be inherited, and return what each child has left to do."""
    if confinement == "unprivileged":
        new_root = Path(at_exit.enter_context(tempfile.TemporaryDirectory()))
        jail.furnish(new_root, _python_libraries(further))
    size, _, _, _, _, data, _ = map(int, Path("/proc/self/statm").read_text().split())
    limits = {
        resource.RLIMIT_AS: size * resource.getpagesize() + ADDRESS_SPACE,
        resource.RLIMIT_DATA: data * resource.getpagesize() + DATA,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        if (inherited := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            limits[kind] = min(limit, inherited)
    libc.set_thread_stacks(THREAD_STACK)
    program = None
    if confinement != "off":
        with suppress(*([] if confinement == "required" else [Exception])):
            program = _seccomp_program()
            if confinement != "unprivileged":
                _restrict_files(further)
                # Root keeps only its right to read, within Landlock's rules: Python may be
                # another user's.
                libc.drop_capabilities(keep=CAP_DAC_READ_SEARCH)

    if confinement == "unprivileged":
        enter_jail = jail.entrance(new_root, has_seccomp=program is not None)

    def confine_child() -> None:
        for kind, limit in limits.items():
            resource.setrlimit(kind, (limit, limit))
        if confinement == "unprivileged":
            enter_jail()
        libc.end_with_parent()
        if confinement != "off":
            libc.prctl(PR_SET_NO_NEW_PRIVS, 1)
        if program:
            libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))

    return confine_child


def _seccomp_program() -> FilterProgram:
    """The allow-list, compiled once: compiling it in each child would take most of its life."""
    import fcntl

    import pyseccomp as seccomp

    if seccomp.get_api() < 2:
        raise OSError("this kernel has no seccomp filters")
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS.split():
        with suppress(OSError):  # a call that this libseccomp is too old to know stays refused
            rules.add_rule(seccomp.ALLOW, name)
    # Landlock refuses to open for writing, but its first version lets a reader truncate.
    reading = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC, os.O_RDONLY
    for flags in reading, (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR):
        rules.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, *flags))
    # SciPy's solver starts threads on a large machine. Without clone3, libc falls back on clone.
    thread = seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    rules.add_rule(seccomp.ALLOW, "clone", thread)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    # Other uses of fcntl and ioctl can have a signal sent to another process.
    for command in fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL:
        rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    with tempfile.TemporaryFile() as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        instructions = exported.read()
    return FilterProgram(len(instructions) // 8, instructions)


def _restrict_files(further: Collection[str]) -> None:
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)  # the library mistakes an earlier call's errno for its own
    ruleset = Ruleset()
    for path in _readable(further):
        listable = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
        ruleset.allow(path, rules=FSAccess.READ_FILE | listable)
    ruleset.allow(sysconfig.get_path("stdlib"), rules=FSAccess.READ_DIR)
    ruleset.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    ruleset.apply()
    os.close(ruleset._fd)


def _python_libraries(further: Collection[str]) -> Iterator[Path]:
    """The standard library, NumPy, SciPy and the `further` ones, but no other package."""
    for found in filter(None, map(find_spec, {"numpy", "scipy", *further})):
        for package in map(Path, found.submodule_search_locations or [str(found.origin)]):
            yield from (path for path in (package, package.with_suffix(".libs")) if path.exists())
    stdlib = Path(sysconfig.get_path("stdlib"))
    yield from (path for path in stdlib.iterdir() if not path.name.endswith("-packages"))


def _readable(further: Collection[str]) -> Iterator[Path]:
    """Python's libraries, and the shared libraries that they load."""
    yield from _python_libraries(further)
    folders = [
        Path(sys.base_prefix, "lib"),
        *map(Path, ("/lib", "/lib64", "/usr/lib", "/usr/lib64")),
    ]
    for folder in {folder.resolve() for folder in folders}:
        for pattern in ("*.so*", "*-linux-*", "flexiblas"):
            yield from (path for path in folder.glob(pattern) if path.exists())
    yield from Path("/etc").glob("ld.so.cache")
