"""Score an exercise in the student's own kernel, for a course that lacks costlab's settings.

The cells run so far are run again and judged by the grader's own code, though unconfined. A
course's kit carries copies of the modules that this needs.
"""

import base64
import json
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import clear_output

from costlab_kit.diagnosis.advice import explain
from costlab_kit.judging import calling, practice, values
from costlab_kit.judging.model import Args, Case, Outcome, Trial
from costlab_kit.judging.verdict import settle_all
from costlab_kit.judging.watchdog import TooSlow
from costlab_kit.notebook import notes
from costlab_kit.notebook.lesson import Lesson

from ..grading.versions import Host
from ..sandbox.namespace import Load, Loaded, Namespace
from ..submission.program import Program

_hidden: dict[str, list[Case]] = {}  # of the exercises whose test cells have run


def pack(cases: Sequence[Case], set_up: str, answers: Sequence[str]) -> str:
    """Cases and the earlier exercises' code as one word, which stock feedback would print."""
    stored = {"cases": list(map(practice.packed_case, cases)), "set_up": set_up, "answers": answers}
    return base64.b64encode(zlib.compress(json.dumps(stored).encode())).decode()


def score(lesson: Lesson, name: str, packed: str) -> None:
    """Replace the cell's output with what nbgrader reads as no, half or full points."""
    names = list(lesson.exercises)
    earlier = names[: names.index(name)]
    stored = json.loads(zlib.decompress(base64.b64decode(packed)))
    if isinstance(stored, list):
        stored = _from_format_1(stored[0], stored[1], earlier)
    _hidden[name] = list(map(practice.unpacked_case, stored["cases"]))
    exercises = list(lesson.exercises.values())
    program = Program(lesson.namespace["_ih"], lesson.practice.libraries)
    host = Host(InProcess(), program, exercises, stored["set_up"], stored["answers"])
    result = explain(settle_all(exercises[: len(earlier) + 1], host.final, _hidden)[-1], earlier)
    clear_output()
    notes.verdict(result, bool(lesson.exercises[name].hints))
    if result.status != "passed" and not result.points:
        print("No points.", file=sys.stderr)
    elif result.status != "passed":
        sys.displayhook(_points_on_offer(name) * result.points / result.max_points)


def _from_format_1(rows: list[Any], references: str, earlier: Sequence[str]) -> dict[str, Any]:
    """Its lists were all arrays of floats, and its code was the set-up and then the answers."""
    cases = []
    for args, shape, numbers, atol, where in rows:
        arrays = tuple(np.array(arg, float) if isinstance(arg, list) else arg for arg in args)
        cases.append(Case(arrays, values.plain(np.reshape(numbers, shape)), where, atol, 1e-9))
    start = references.index(f"def {earlier[0]}(") if earlier else len(references)
    return {
        "cases": list(map(practice.packed_case, cases)),
        "set_up": references[:start],
        "answers": [references[start:]],
    }


class InProcess:
    def __init__(self) -> None:
        self._skipped: set[int] = set()

    def start(self, load: Load) -> Loaded:
        while True:
            self._namespace = Namespace(load._replace(skipped=self._skipped), {})
            with suppress(TooSlow, MemoryError):
                return self._namespace.fill(announce=self._skipped.add)

    def run(self, name: str, calls: Sequence[Args], trials: Sequence[Trial] = ()) -> list[Outcome]:
        namespace = self._namespace
        return calling.run(namespace.names, name, calls, trials, namespace.load.libraries)


def _points_on_offer(name: str) -> float:
    """The instructor may have changed them. nbgrader runs a notebook in its own folder."""
    return next(
        float(cell["metadata"]["nbgrader"]["points"])
        for path in Path().glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if "points" in cell["metadata"].get("nbgrader", {})
        and f'score(lesson, "{name}"' in "".join(cell["source"])
    )
