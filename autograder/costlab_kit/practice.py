"""Read an assignment's public part: its exercises, practice cases and fingerprints."""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from importlib import import_module, resources
from typing import Any

import numpy as np

from .model import Args, Case, Cause, Exercise, Fingerprint, Outcome


def public_package(assignment: str) -> str:
    return f"costlab_lessons.{assignment.replace('-', '_')}.public"


@cache
def load(assignment: str) -> dict[str, Exercise]:
    package = public_package(assignment)
    stored = json.loads((resources.files(package) / "practice.json").read_bytes())
    return {entry["name"]: _exercise(entry, package) for entry in stored}


def _exercise(entry: dict[str, Any], package: str) -> Exercise:
    cases = [
        Case(with_arrays(args), _outcome(want), floor, kind)
        for args, want, floor, kind in entry["cases"]
    ]
    fingerprints = _Fingerprints(entry["fingerprints"])
    rule = entry["rule"] and getattr(import_module(f"{package}.rules"), entry["rule"])
    fields: dict[str, Any] = {"cases": cases, "fingerprints": fingerprints, "rule": rule}
    return Exercise(**{**entry, **fields})


class _Fingerprints(Sequence[Fingerprint]):
    """Unpacked on first use: they are most of the file, and a right answer needs none."""

    def __init__(self, stored: list[Any]) -> None:
        self._stored = stored

    @cached_property
    def _unpacked(self) -> list[Fingerprint]:
        return [
            Fingerprint(Cause(label, advice), {i: got and _outcome(got) for i, got in wrong})
            for label, advice, wrong in self._stored
        ]

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, index: Any) -> Any:
        return self._unpacked[index]


def with_arrays(args: Sequence[Any]) -> Args:
    return tuple(np.array(arg, float) if isinstance(arg, list | tuple) else arg for arg in args)


def _outcome(stored: list[Any]) -> Outcome:
    shape, numbers = stored
    return Outcome(tuple(shape), numbers)
