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
from unittest.mock import patch as patched

import numpy as np
from IPython.display import clear_output

from costlab_kit import calling, notes
from costlab_kit.judge import explain
from costlab_kit.lesson import Lesson
from costlab_kit.model import Args, Case, Outcome
from costlab_kit.practice import with_arrays
from costlab_kit.verdict import settle_all
from costlab_kit.watchdog import TooSlow

from ..program import Program
from ..sandbox.namespace import Load, Loaded, Namespace
from ..versions import Host, Version

_hidden: dict[str, list[Case]] = {}  # of the exercises whose test cells have run


def pack(cases: Sequence[Case], references: str) -> str:
    """Cases and the earlier exercises' code as one word, which stock feedback would print."""
    rows = [(c.args, c.want.shape, c.want.numbers, c.floor, c.kind) for c in cases]
    text = json.dumps([rows, references], default=np.ndarray.tolist)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def score(lesson: Lesson, name: str, packed: str) -> None:
    """Replace the cell's output with what nbgrader reads as no, half or full points."""
    rows, references = json.loads(zlib.decompress(base64.b64decode(packed)))
    _hidden[name] = [
        Case(with_arrays(args), Outcome(tuple(shape), numbers), floor, kind)
        for args, shape, numbers, floor, kind in rows
    ]
    names = list(lesson.exercises)
    earlier = names[: names.index(name)]
    # The references are the set-up, and then the earlier exercises' answers.
    start = references.index(f"def {earlier[0]}(") if earlier else len(references)
    program = Program(lesson.namespace["_ih"])
    host = InProcess(program, names, references[:start], [references[start:]])
    with patched("time.sleep"):
        exercises = [lesson.exercises[one] for one in (*earlier, name)]
        result = explain(settle_all(exercises, host.final, _hidden)[-1], earlier)
    clear_output()
    notes.verdict(result)
    if not result.points:
        print("No points.", file=sys.stderr)
    elif result.status != "passed":
        sys.displayhook(_points_on_offer(name) * result.points / result.max_points)


class InProcess(Host):
    def run(
        self, version: Version, name: str, calls: Sequence[Args], patch: str, hidden: bool
    ) -> list[Outcome]:
        self._prepare(version, hidden)
        return calling.run(self._namespace.names, name, calls, patch)

    def _start(self, load: Load) -> Loaded:
        while True:
            self._namespace = Namespace(load, {})
            with suppress(TooSlow, MemoryError):
                return self._namespace.fill(announce=self._skipped.add)


def _points_on_offer(name: str) -> float:
    """The instructor may have changed them. nbgrader runs a notebook in its own folder."""
    return next(
        float(cell["metadata"]["nbgrader"]["points"])
        for path in Path().glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if "points" in cell["metadata"].get("nbgrader", {})
        and f'score(lesson, "{name}"' in "".join(cell["source"])
    )
