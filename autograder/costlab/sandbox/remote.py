"""A learner's program in a worker, as the judge's Subject. Dead workers are replaced."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from costlab_kit.model import Args, Definition, Error, Outcome

from ..program import Program
from ..reader import Unreadable
from .namespace import Load
from .processes import SECONDS_PER_SUBMISSION, Clock, Sandbox, SandboxFault, Stopped, Worker

# The worker's own watchdog stops most slow code after a second. These catch what escapes it,
# and leave room for importing SciPy.
SECONDS_PER_BATCH = 3.0
SECONDS_ALONE = 6.0


@dataclass
class Job:
    """What all the workers of one submission share."""

    sandbox: Sandbox
    program: Program
    exercises: list[str]
    set_up: bytes
    references: Callable[[str], bytes]  # the answers up to and including an exercise
    clock: Clock = field(default_factory=Clock)
    skipped: set[int] = field(default_factory=set)
    stepwise: bool = False


class Remote:
    def __init__(self, job: Job, replaced: Sequence[str] = ()) -> None:
        self._job, self._replaced = job, tuple(replaced)
        self._worker: Worker | None = None
        self._origins: dict[str, int] | None = None
        self._mended: Remote | None = None

    def definition(self, name: str) -> Definition | None:
        if self._origins is None:
            self._loaded()
        definitions, number = self._job.program.definitions, (self._origins or {}).get(name, -1)
        known = 0 <= number < len(definitions) and name not in self._replaced
        return definitions[number] if known else None

    def run(self, name: str, calls: Sequence[Args], patch: str = "") -> list[Outcome]:
        try:
            return self._ask(name, calls, patch, SECONDS_PER_BATCH)
        except Stopped as stop:
            if patch:
                return [Outcome(error=Error(str(stop)))]
        # One at a time shows which call is to blame, or that none is.
        outcomes: list[Outcome] = []
        for call in calls:
            try:
                outcomes += self._ask(name, [call], patch, SECONDS_ALONE)
            except Stopped as stop:
                outcomes.append(Outcome(error=Error(str(stop))))
            if outcomes[-1].fatal:
                break
        return outcomes

    def mended(self, names: Sequence[str]) -> "Remote":
        if not self._mended or self._mended._replaced != tuple(names):
            if self._mended:
                self._mended.close()
            self._mended = Remote(self._job, names)
        return self._mended

    def close(self) -> None:
        self._retire()
        if self._mended:
            self._mended.close()

    def _ask(self, name: str, calls: Sequence[Args], patch: str, seconds: float) -> list[Outcome]:
        worker = self._loaded()
        try:
            worker.send((name, calls, patch))
            outcomes: list[Outcome] = worker.receive(list[Outcome], seconds)
            if not _well_formed(outcomes, len(calls)):
                raise Stopped("Crash")
        except Stopped:
            self._retire()
            self._check_clock()
            raise
        if outcomes[-1].fatal and outcomes[-1].error != Error("Missing"):
            self._retire()
        return outcomes

    def _loaded(self) -> Worker:
        """A worker that has run the program, less any statement that a worker didn't survive."""
        job, program = self._job, self._job.program
        while not self._worker:
            self._check_clock()
            worker = self._worker = job.sandbox.worker(job.clock)
            references = job.references(self._replaced[-1]) if self._replaced else b""
            current = -1
            try:
                worker.send(
                    Load(
                        job.set_up,
                        program.statements,
                        program.sources,
                        job.exercises,
                        job.skipped,
                        job.stepwise,
                        self._replaced,
                        references,
                    )
                )
                while isinstance(reply := worker.receive(int | dict[str, int], SECONDS_ALONE), int):
                    if not current < reply < len(program.statements) or reply in job.skipped:
                        raise Stopped("Crash")
                    current = reply
                self._origins = reply
            except Stopped as stop:
                self._retire()
                self._check_clock()
                if current >= 0:
                    job.skipped.add(current)
                elif job.stepwise:
                    raise SandboxFault("a process ended before it ran any code") from stop
                job.stepwise = True
        return self._worker

    def _retire(self) -> None:
        if self._worker:
            self._job.sandbox.release(self._worker)
            self._worker = None

    def _check_clock(self) -> None:
        if self._job.clock.seconds > SECONDS_PER_SUBMISSION:
            raise Unreadable(f"ran for longer than the limit of {SECONDS_PER_SUBMISSION} seconds")


def _well_formed(outcomes: list[Outcome], calls: int) -> bool:
    """A learner's code can write to the socket too, so nothing about a reply is assumed."""
    complete = len(outcomes) == calls or (0 < len(outcomes) < calls and outcomes[-1].fatal)
    return complete and all(map(_is_consistent, outcomes))


def _is_consistent(got: Outcome) -> bool:
    """Either numbers that fill their shape, or a short account of what came instead."""
    if got.shape is None:
        return bool(got.error or got.other) and len(f"{got.shown}{got.other}{got.error}") < 10_000
    fills = len(got.shape) <= 64 and math.prod(got.shape) == len(got.numbers)
    return fills and not (got.error or got.other or got.shown)
