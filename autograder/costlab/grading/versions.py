"""A learner's program at one moment, as the judge's Subject. Every route judges these."""

import marshal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, product
from typing import Protocol

from numpy import ndarray

from costlab_kit.judging.model import Args, Definition, Exercise, Outcome, Trial

from ..sandbox.mending import Takes
from ..sandbox.namespace import Load, Loaded
from ..submission.dependence import Dependence
from ..submission.program import Program


@dataclass(frozen=True)
class Version:
    host: "Host"
    moment: int  # how many statements have run
    halting: bool = False  # whether a failure ended its cell, as it does in a kernel
    mended: tuple[str, ...] = ()
    plainly: bool = False  # see `Takes`

    def definition(self, name: str) -> Definition | None:
        origin = self._origin(name)
        if origin is None or name in self.mended:
            return None
        return self.host.program.parts[origin].definition

    def run(
        self, name: str, calls: Sequence[Args], trials: Sequence[Trial] = (), hidden: bool = False
    ) -> list[Outcome]:
        return self.host.runner(self, hidden, name).run(name, calls, trials)

    def versions(self, name: str, mended: Sequence[str] = ()) -> Iterator["Version"]:
        host, origin = self.host, self._origin(name)
        moments, diverges = [self.moment], host.loaded(self).diverges_at
        if origin is not None:
            needs = host.dependence.needs(name, origin, host.names)
            if needs is None:
                moments = host.program.moments(name, origin)
            elif not mended or needs.intersection(mended):
                diverges = None
            else:
                return
        either = any(_has_two_manners(one) for one in host.exercises if one.name in mended)
        for moment, plainly in product(moments, (False, True) if either else (False,)):
            yield Version(host, moment, False, tuple(mended), plainly)
            if diverges is not None and diverges < moment:
                yield Version(host, moment, True, tuple(mended), plainly)

    def _origin(self, name: str) -> int | None:
        origin = self.host.loaded(self).origins.get(name, -1)
        return origin if 0 <= origin < self.moment else None


class Runner(Protocol):
    """Where statements and calls are run."""

    def start(self, load: Load) -> Loaded:
        """Run the statements, in a namespace that has seen nothing else."""

    def run(
        self, name: str, calls: Sequence[Args], trials: Sequence[Trial] = ()
    ) -> list[Outcome]: ...


class Host:
    """Runs the versions of one program, one at a time."""

    def __init__(
        self,
        runner: Runner,
        program: Program,
        exercises: Sequence[Exercise],
        set_up: str,
        answers: Sequence[str],
    ) -> None:
        """The `answers` are correct definitions, in the exercises' order."""
        self.program, self.names = program, [exercise.name for exercise in exercises]
        self._runner, self.exercises = runner, exercises
        self._set_up, self._answers = set_up, answers
        self._loaded: dict[Version, Loaded] = {}
        self._running: Version | None = None
        self._has_seen_hidden, self._last_called = False, ""
        self._need_fresh_data = {one.name for one in exercises if one.reads_data}

    @property
    def final(self) -> Version:
        return Version(self, len(self.program.statements))

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.program)

    def loaded(self, version: Version) -> Loaded:
        if version not in self._loaded:
            self.runner(version, hidden=False)
        return self._loaded[version]

    def runner(self, version: Version, hidden: bool, name: str = "") -> Runner:
        """Code that has seen a hidden input could hand it back, so it answers nothing else."""
        # Another exercise's answer may have changed the provided data.
        is_spoilt = name in self._need_fresh_data and self._last_called not in ("", name)
        if version != self._running or (self._has_seen_hidden and not hidden) or is_spoilt:
            self._loaded[version] = self._runner.start(self._load(version))
        self._running, self._has_seen_hidden, self._last_called = version, hidden, name
        return self._runner

    def _load(self, version: Version) -> Load:
        needed = max(map(self.names.index, version.mended), default=-1) + 1
        return Load(
            _compiled(self._set_up),
            self.program.statements[: version.moment],
            self.program.sources,
            self.names,
            self.program.libraries,
            version.halting,
            {
                one.name: _takes(one, version.plainly)
                for one in self.exercises
                if one.name in version.mended
            },
            _compiled("\n".join(self._answers[:needed])),
        )


def _has_two_manners(exercise: Exercise) -> bool:
    """Later code may count on an argument being changed or not, or on a tuple or an array."""
    return exercise.may_change_arguments or type(exercise.cases[0].gives) is tuple


def _takes(exercise: Exercise, plainly: bool) -> Takes:
    def always(*kinds: type) -> list[str]:
        given = ({type(c.args[at]) for c in exercise.cases if c.args[at:]} for at in count())
        pairs = zip(exercise.parameters, given, strict=False)
        return [name for name, types in pairs if types and types <= {*kinds}]

    return Takes(
        numbers=always(float, int), arrays=always(ndarray), lists=always(list), plainly=plainly
    )


@cache
def _compiled(source: str) -> bytes:
    return marshal.dumps(compile(source, "<costlab>", "exec"))
