"""Share work among copies of this process, as threads can keep only one core busy with Python."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from .launch import CAN_FORK
from .processes import Sandbox, SandboxFault

Done = TypeVar("Done")
ENDED = "The grader's own process was ended, so nothing was written."


def shared_out(
    work: Callable[[int], Done], count: int, jobs: int, sandbox: Sandbox
) -> Generator[tuple[int, Done], None, None]:
    """Each number below `count` with its work, as that ends. Closing this stops the rest."""
    share = _among_processes if CAN_FORK and count > jobs > 1 else _among_threads
    sandbox.wait_until_ready()  # it says so only once
    with ExitStack() as at_exit:
        for done in share(work, count, jobs, at_exit):
            if not sandbox.working:
                raise SandboxFault(ENDED)
            yield done


def _among_threads(
    work: Callable[[int], Done], count: int, jobs: int, at_exit: ExitStack
) -> Iterator[tuple[int, Done]]:
    pool = ThreadPoolExecutor(jobs)
    at_exit.callback(pool.shutdown, wait=False, cancel_futures=True)
    numbers = {pool.submit(work, number): number for number in range(count)}
    return ((numbers[future], future.result()) for future in as_completed(numbers))


def _among_processes(
    work: Callable[[int], Done], count: int, jobs: int, at_exit: ExitStack
) -> Iterator[tuple[int, Done]]:
    """The standard pools can't both stop at once and notice that a process has been killed."""
    context, busy = multiprocessing.get_context("fork"), {}
    for number in range(jobs):
        ours, theirs = context.Pipe()
        with theirs:
            (process := context.Process(target=_serve, args=(work, number, theirs))).start()
        for end in ours.close, process.join, process.kill:
            at_exit.callback(end)
        busy[ours] = number
    waiting = iter(range(jobs, count))
    while busy:
        pipe: Any
        for pipe in wait(busy):
            try:
                done = busy.pop(pipe), pipe.recv()
                if (number := next(waiting, 0)) > 0:
                    pipe.send(number)
                    busy[pipe] = number
            except (EOFError, OSError) as error:
                raise SandboxFault(ENDED) from error
            yield done


def _serve(work: Callable[[int], object], number: int, pipe: Connection) -> None:
    from . import libc

    libc.end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and ends this
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    while True:
        pipe.send(work(number))
        number = pipe.recv()
