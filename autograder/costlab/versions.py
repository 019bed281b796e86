"""A learner's program at one moment, as the judge's Subject. Every route judges these."""

import marshal
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from costlab_kit.model import Args, Definition, Outcome

from .dependence import Dependence
from .program import Program
from .sandbox.namespace import Load, Loaded


@dataclass(frozen=True)
class Version:
    host: "Host"
    moment: int  # how many statements have run
    halting: bool = False  # whether a failure ended its cell, as it does in a kernel
    mended: tuple[str, ...] = ()

    def definition(self, name: str) -> Definition | None:
        origin = self._origin(name)
        return (
            None if origin is None or name in self.mended else self.host.program.definitions[origin]
        )

    def run(
        self, name: str, calls: Sequence[Args], patch: str = "", hidden: bool = False
    ) -> list[Outcome]:
        return self.host.run(self, name, calls, patch, hidden)

    def versions(self, name: str, mended: Sequence[str] = ()) -> Iterator["Version"]:
        host, origin = self.host, self._origin(name)
        moments, diverges = [self.moment], host.loaded(self).diverges_at
        if origin is not None:
            needs = host.dependence.needs(name, origin, host.exercises)
            if needs is None:
                moments = host.program.moments(name, origin)
            elif not mended or needs.intersection(mended):
                diverges = None
            else:
                return
        for moment in moments:
            yield Version(host, moment, False, tuple(mended))
            if diverges is not None and diverges < moment:
                yield Version(host, moment, True, tuple(mended))

    def _origin(self, name: str) -> int | None:
        origin = self.host.loaded(self).origins.get(name, -1)
        return origin if 0 <= origin < self.moment else None


class Host(ABC):
    """Runs the versions of one program, one at a time."""

    def __init__(self, program: Program, exercises: list[str], set_up: str, answers: Sequence[str]):
        """The `answers` are correct definitions, in the exercises' order."""
        self.program, self.exercises = program, exercises
        self._set_up, self._answers = set_up, answers
        self._skipped: set[int] = set()  # the statements that ran out of time or memory
        self._loaded: dict[Version, Loaded] = {}
        self._running: Version | None = None
        self._has_seen_hidden = False

    @property
    def final(self) -> Version:
        return Version(self, len(self.program.statements))

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.program)

    def loaded(self, version: Version) -> Loaded:
        if version not in self._loaded:
            self._prepare(version, hidden=False)
        return self._loaded[version]

    def close(self) -> None:
        self._running = None

    @abstractmethod
    def run(
        self, version: Version, name: str, calls: Sequence[Args], patch: str, hidden: bool
    ) -> list[Outcome]:
        """Make the calls, each time after `_prepare`."""

    @abstractmethod
    def _start(self, load: Load) -> Loaded:
        """Run the statements, in a namespace that has seen nothing else."""

    def _prepare(self, version: Version, hidden: bool) -> None:
        """Code that has seen a hidden input could hand it back, so it answers nothing else."""
        if version != self._running or (self._has_seen_hidden and not hidden):
            self.close()
            self._loaded[version] = self._start(self._load(version))
        self._running, self._has_seen_hidden = version, hidden

    def _load(self, version: Version) -> Load:
        needed = max(map(self.exercises.index, version.mended), default=-1) + 1
        return Load(
            _compiled(self._set_up),
            self.program.statements[: version.moment],
            self.program.sources,
            self.exercises,
            version.halting,
            version.mended,
            _compiled("\n".join(self._answers[:needed])),
            self._skipped,
        )


@cache
def _compiled(source: str) -> bytes:
    return marshal.dumps(compile(source, "<costlab>", "exec"))
