"""The warm process that workers are forked from, on Linux.

A child can read whatever its parent once held. So this process is started afresh, and all that it
ever receives is its settings, a socket to pass on to a child, or the id of a child to end.
"""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module

import msgspec

from costlab_kit.judging.libraries import ALLOWED

from . import confine, worker

LONGEST_ORDER = 100_000  # bytes


def main(at_exit: ExitStack, descriptor: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    confinement, preload, further = msgspec.msgpack.decode(control.recv(LONGEST_ORDER))
    for module in preload:
        if module.partition(".")[0] in {*ALLOWED, *further}:
            with suppress(ImportError):  # it may be a function's name
                import_module(module)
    try:
        confine_child = confine.prepare(confinement, further, at_exit)
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
        return
    worker.prepare(further)
    worker.warm_up()
    gc.freeze()  # or each child's collector would touch, and so copy, every page
    control.send(b"ready")
    running: set[int] = set()
    ended: set[int] = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 32, 1)
            if descriptors:
                ended = {old for old in ended if not os.waitpid(old, os.WNOHANG)[0]}
                with suppress(OSError):  # the grader sees the socket close, and tries again
                    running.add(_fork(control, descriptors[0], confine_child))
                os.close(descriptors[0])
            elif not message:
                break
            elif (pid := int(message)) in running:
                # A child is reaped only after this, so its id can't have been reused.
                os.kill(pid, signal.SIGKILL)
                running.remove(pid)
                ended.add(pid)
    finally:
        for pid in running | ended:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _fork(control: socket.socket, descriptor: int, confine_child: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    try:
        control.close()
        with open(descriptor, "rb") as requests, open(descriptor, "wb", closefd=False) as replies:
            worker.serve(requests, replies, confine_child)
    finally:
        os._exit(1)


if __name__ == "__main__":
    with ExitStack() as at_exit:
        main(at_exit, *sys.argv[1:])
    os._exit(0)
