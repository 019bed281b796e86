"""In the grader: start workers, talk to them, and end those that overrun."""

import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, Literal

import msgspec
import psutil

from ..errors import CostlabError
from . import further, launch, wire

# "preferred" confines where that is possible; "unprivileged" is for root without Landlock.
Confinement = Literal["required", "preferred", "unprivileged", "off"]

TICK = 0.1
SECONDS_IDLE = 1.5
SECONDS_PER_SUBMISSION = 60
MOST_MEMORY = 2**30
MOST_THREADS = 300
RETRY_PAUSES = (0.01, 0.1, 0.5, 1, 2, 4)


class SandboxFault(CostlabError):
    """Our own machinery failed, which says nothing about the learner's code."""


class NotConfined(CostlabError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Students' code can't be confined here ({reason}), so nothing was graded. Grading "
            "needs Linux 5.13 or later with Landlock, and libseccomp. On Windows, use WSL2; or "
            "grade on Gradescope with `costlab otter`; or pass `--unconfined` to let students' "
            "code do anything that you can."
        )


class Stopped(Exception):
    """The worker is gone. The argument is the kind of Error that says why."""


@dataclass
class Clock:
    """Time spent computing or asleep. Waiting for a turn on a busy machine doesn't count."""

    seconds: float = 0.0


class Worker:
    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], end: Callable[[int], None], clock: Clock
    ) -> None:
        self._requests, self._replies, self._end, self._clock = requests, replies, end, clock
        self._ending = threading.Lock()
        self._reason = "Crash"
        self._allowed = self._used = self._idle = self._processor_time = 0.0
        self._waiting = False
        self.pid = 0

    def send(self, request: Any) -> None:
        self._guarded(SECONDS_PER_SUBMISSION, wire.send, self._requests, wire.pickled(request))

    def receive(self, expected: Any, seconds: float) -> Any:
        """The next reply. One that is not of the expected type counts as a crash."""
        frame = self._guarded(seconds, wire.receive, self._replies, wire.LARGEST_REPLY)
        try:
            return msgspec.msgpack.decode(frame, type=expected)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Stopped("Crash") from error

    def _guarded(self, seconds: float, transfer: Callable[..., Any], *args: Any) -> Any:
        self._allowed, self._used, self._idle, self._waiting = seconds, 0.0, 0.0, True
        try:
            return transfer(*args)
        except (OSError, EOFError) as error:
            raise Stopped(self._reason) from error
        finally:
            self._waiting = False

    def inspect(self) -> None:
        """Called at every tick, from another thread."""
        process = psutil.Process(self.pid)
        with process.oneshot():
            processor_time = sum(process.cpu_times()[:2])
            busy = process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            bloated = (
                process.memory_info().rss > MOST_MEMORY or process.num_threads() > MOST_THREADS
            )
        used, self._processor_time = processor_time - self._processor_time, processor_time
        # Only Linux tells a process that wants a turn from one that is asleep.
        asleep = self._waiting and not used and not (busy and sys.platform == "linux")
        self._used += used
        self._idle = self._idle + TICK if asleep else 0.0
        self._clock.seconds += TICK if asleep else used
        overdue = self._waiting and (self._used > self._allowed or self._idle > SECONDS_IDLE)
        if bloated or overdue or self._clock.seconds > SECONDS_PER_SUBMISSION:
            self._reason = "MemoryError" if bloated else "TooSlow"
            self.kill()

    def kill(self) -> None:
        if self._ending.acquire(blocking=False):
            self._end(self.pid)

    def close(self) -> None:
        self.kill()
        for stream in self._requests, self._replies:
            with suppress(OSError):
                stream.close()


class Sandbox:
    """Hands out workers, to any number of threads."""

    def __init__(
        self, confinement: Confinement, preload: Sequence[str] = (), libraries: Sequence[str] = ()
    ) -> None:
        """Code may use the `libraries` as well as the usual ones. To `preload` only saves time."""
        self._further = further.with_dependencies(libraries)
        self._workers: set[Worker] = set()
        self._closed = threading.Event()
        self._starting = threading.Lock()
        self._ready = not launch.CAN_FORK
        self._template = None
        if launch.CAN_FORK:
            self._control, self._template = launch.template()
            with suppress(OSError):  # if it has ended, that shows when a worker is needed
                self._control.send(msgspec.msgpack.encode([confinement, preload, self._further]))
        elif confinement in ("required", "unprivileged"):
            raise NotConfined(f"this system is {sys.platform}")
        self._monitored_from = 0  # a process's id: a fork of the grader watches its own workers

    def worker(self, clock: Clock) -> Worker:
        """A new worker. At the limit of processes, one that is ending will soon make room."""
        for pause in RETRY_PAUSES:
            try:
                return self._new_worker(clock)
            except SandboxFault:
                if not self.working or self._closed.wait(pause):
                    raise
        return self._new_worker(clock)

    def _new_worker(self, clock: Clock) -> Worker:
        try:
            worker = self._forked(clock) if self._template else self._spawned(clock)
        except OSError as error:
            raise SandboxFault(f"a process could not be started ({error})") from error
        try:
            worker.pid = worker.receive(wire.Started, SECONDS_PER_SUBMISSION).pid
        except Stopped as error:
            worker.close()
            raise SandboxFault("a process ended before it was given any code") from error
        self._workers.add(worker)
        with self._starting:
            if self._monitored_from != os.getpid():
                self._monitored_from = os.getpid()
                threading.Thread(target=self._monitor, daemon=True).start()
        return worker

    @property
    def working(self) -> bool:
        """Asked of the socket, as the template is no child of the grader's forks."""
        if not self._template:
            return True
        if self._closed.is_set():
            return False
        hang_up = select.poll()
        hang_up.register(self._control, select.POLLHUP)
        return not hang_up.poll(0)

    def release(self, worker: Worker) -> None:
        self._workers.discard(worker)
        worker.close()

    def close(self) -> None:
        """End every process, and wait until they are gone."""
        self._closed.set()
        for worker in list(self._workers):
            worker.kill()
        if self._template:
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._control.close()
            self._template.wait()

    def wait_until_ready(self) -> None:
        with self._starting:
            if not self._ready and (answer := self._control.recv(2000)) != b"ready":
                if answer:
                    raise NotConfined(" ".join(answer.decode().split()))
                raise SandboxFault("the process that starts workers ended at once")
            self._ready = True

    def _forked(self, clock: Clock) -> Worker:
        self.wait_until_ready()

        def end(pid: int) -> None:
            with suppress(OSError):  # without the template, its children are gone already
                self._control.send(b"%d" % pid)

        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._control, [b"fork"], [theirs.fileno()])
            return Worker(ours.makefile("wb"), ours.makefile("rb"), end, clock)

    def _spawned(self, clock: Clock) -> Worker:
        if self._closed.is_set():
            raise SandboxFault("grading was stopped")
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = launch.python("worker", *self._further, **pipes)
        assert process.stdin and process.stdout

        def end(pid: int) -> None:
            process.kill()
            process.wait()

        return Worker(process.stdin, process.stdout, end, clock)

    def _monitor(self) -> None:
        while not self._closed.wait(TICK):
            for worker in list(self._workers):
                with suppress(psutil.Error):
                    worker.inspect()
