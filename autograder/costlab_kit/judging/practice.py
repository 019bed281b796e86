"""Read an assignment's public part: what a learner's checks, pictures and questions need."""

import json
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib import resources
from pathlib import Path
from typing import Any
from zipimport import zipimporter

from .model import Case, Cause, Exercise, Fingerprint, Outcome, Symptom
from .values import pack, unpack

FOLDER = "costlab_practice"  # in a handout's kit; an installed costlab has it as a package
KIT_MARK = b"costlab kit"  # its zip's comment, since students hand it back with their work
EXPORTED = "exported"  # the name under which stored code leaves what it defines


@dataclass(frozen=True)
class Practice:
    exercises: dict[str, Exercise]
    libraries: Sequence[str]
    data: dict[str, Any]  # provided values that are too long to spell out in the set-up
    questions: dict[str, Any]
    pictures: str  # as code


def load(assignment: str) -> Practice:
    """From the first kit on the search path that has it, so that handouts can share a folder."""
    name = f"{assignment}.json"
    for entry in sys.path:
        path, kit = Path(entry, FOLDER, name), pkgutil.get_importer(entry)
        with suppress(OSError):
            return read(
                kit.get_data(str(path)) if isinstance(kit, zipimporter) else path.read_bytes()
            )
    with suppress(ImportError, OSError):
        return read((resources.files(FOLDER) / name).read_bytes())
    raise FileNotFoundError(
        f"Put the zip that came with `{assignment}` in the same folder as this file, and run "
        "this again."
    )


@cache
def read(content: bytes) -> Practice:
    stored = json.loads(content)
    exercises = {entry["name"]: _exercise(entry) for entry in stored["exercises"]}
    return Practice(
        exercises, stored["libraries"], stored["data"], stored["questions"], stored["pictures"]
    )


def defined_by(code: str) -> Any:
    names: dict[str, Any] = {"__name__": __name__}
    exec(code, names)
    return names[EXPORTED]


def packed_case(case: Case) -> list[Any]:
    args = [pack(arg, strict=True) for arg in case.args]
    return [args, pack(case.gives), case.where, case.atol, case.rtol, pack(case.floors)]


def unpacked_case(stored: list[Any]) -> Case:
    args, gives, where, atol, rtol, floors = stored
    return Case(tuple(unpack(args)), unpack(gives), where, atol, rtol, unpack(floors))


def _exercise(entry: dict[str, Any]) -> Exercise:
    cases = list(map(unpacked_case, entry["cases"]))
    symptoms = [Symptom(**one) for one in entry["symptoms"]]
    unpacked: dict[str, Any] = {
        "cases": cases,
        "accept": _function(entry["accept"]),
        "cost": _function(entry["cost"]),
        "symptoms": [
            replace(one, inputs=_function(one.inputs), result=_function(one.result))
            for one in symptoms
        ],
        "fingerprints": [
            Fingerprint(Cause(*cause), _StoredResults(cases, wrong).on, is_derived)
            for cause, wrong, is_derived in entry["fingerprints"]
        ],
    }
    return Exercise(**entry | unpacked)


def _function(code: Any) -> Any:
    """Compiled on first use, as a right answer needs none of the symptoms."""
    defined = cache(partial(defined_by, code))
    return code and (lambda *args: defined()(*args))


@dataclass
class _StoredResults:
    """Unpacked on first use: they are most of the file, and a right answer needs none."""

    cases: Sequence[Case]
    wrong: list[Any]  # each is a case's number, and then the result if it is dependable

    @cached_property
    def _results(self) -> dict[int, Outcome | None]:
        return {at: Outcome(unpack(got[0])) if got else None for at, *got in self.wrong}

    def on(self, number: int) -> Outcome | None:
        return self._results.get(number, self.cases[number].want)
