"""Read an assignment's public part: its exercises, practice cases and fingerprints."""

import json
from collections.abc import Sequence
from functools import cache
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
    fingerprints = [
        Fingerprint(Cause(label, advice), {int(i): got and _outcome(got) for i, got in wrong})
        for label, advice, wrong in entry["fingerprints"]
    ]
    rule = entry["rule"] and getattr(import_module(f"{package}.rules"), entry["rule"])
    fields: dict[str, Any] = {"cases": cases, "fingerprints": fingerprints, "rule": rule}
    return Exercise(**{**entry, **fields})


def with_arrays(args: Sequence[Any]) -> Args:
    return tuple(np.array(arg, float) if isinstance(arg, list | tuple) else arg for arg in args)


def _outcome(stored: list[Any]) -> Outcome:
    shape, numbers = stored
    return Outcome(tuple(shape), numbers)
