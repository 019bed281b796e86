"""A learner's program in a confined worker. Dead workers are replaced."""

import math
from collections.abc import Sequence

from costlab_kit.model import Args, Error, Outcome

from ..program import Program
from ..reader import Unreadable
from ..versions import Host, Version
from .namespace import Load, Loaded
from .processes import SECONDS_PER_SUBMISSION, Clock, Sandbox, SandboxFault, Stopped, Worker

# The worker's own watchdog stops most slow code after a second. These catch what escapes it,
# and leave room for importing SciPy.
SECONDS_PER_BATCH = 3.0
SECONDS_ALONE = 7.0


class Remote(Host):
    def __init__(
        self,
        sandbox: Sandbox,
        program: Program,
        exercises: list[str],
        set_up: str = "",
        answers: Sequence[str] = (),
    ) -> None:
        super().__init__(program, exercises, set_up, answers)
        self._sandbox, self._clock = sandbox, Clock()
        self._worker: Worker | None = None
        self._stepwise = False

    def run(
        self, version: Version, name: str, calls: Sequence[Args], patch: str, hidden: bool
    ) -> list[Outcome]:
        def ask(some: Sequence[Args], seconds: float) -> list[Outcome]:
            self._prepare(version, hidden)
            return self._ask(name, some, patch, seconds)

        try:
            return ask(calls, SECONDS_PER_BATCH)
        except Stopped as stop:
            if patch:
                return [Outcome(error=Error(str(stop)))]
        # One at a time shows which call is to blame, or that none is.
        outcomes: list[Outcome] = []
        for call in calls:
            try:
                outcomes += ask([call], SECONDS_ALONE)
            except Stopped as stop:
                outcomes.append(Outcome(error=Error(str(stop))))
            if outcomes[-1].fatal:
                break
        return outcomes

    def close(self) -> None:
        super().close()
        if self._worker:
            self._sandbox.release(self._worker)
            self._worker = None

    def _ask(self, name: str, calls: Sequence[Args], patch: str, seconds: float) -> list[Outcome]:
        assert self._worker
        try:
            self._worker.send((name, calls, patch))
            outcomes: list[Outcome] = self._worker.receive(list[Outcome], seconds)
            if not _well_formed(outcomes, len(calls)):
                raise Stopped("Crash")
        except Stopped:
            self.close()
            self._check_clock()
            raise
        if outcomes[-1].fatal and outcomes[-1].error != Error("Missing"):
            self.close()
        return outcomes

    def _start(self, load: Load) -> Loaded:
        """Run the program, less any statement that a worker doesn't survive."""
        while True:
            self._check_clock()
            worker = self._worker = self._sandbox.worker(self._clock)
            current = -1
            try:
                worker.send(load._replace(stepwise=self._stepwise))
                while isinstance(reply := worker.receive(int | Loaded, SECONDS_ALONE), int):
                    if not current < reply < len(load.statements) or reply in self._skipped:
                        raise Stopped("Crash")
                    current = reply
                return reply
            except Stopped as stop:
                self.close()
                self._check_clock()
                if current >= 0:
                    self._skipped.add(current)
                elif self._stepwise:
                    raise SandboxFault("a process ended before it ran any code") from stop
                self._stepwise = True

    def _check_clock(self) -> None:
        if self._clock.seconds > SECONDS_PER_SUBMISSION:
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
