"""Score an exercise in the student's own kernel, for a course that lacks costlab's settings.

A course's kit carries a copy of this file, so it imports nothing from the grader.
"""

import base64
import json
import sys
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import clear_output

from costlab_kit import notes
from costlab_kit.judge import judge
from costlab_kit.lesson import Lesson
from costlab_kit.live import Live
from costlab_kit.model import Args, Case, Outcome
from costlab_kit.practice import with_arrays


def pack(cases: Sequence[Case], references: str) -> str:
    """Cases and the earlier exercises' code as one word, which stock feedback would print."""
    rows = [(c.args, c.want.shape, c.want.numbers, c.floor, c.kind) for c in cases]
    text = json.dumps([rows, references], default=np.ndarray.tolist)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def score(lesson: Lesson, name: str, packed: str) -> None:
    """Replace the cell's output with what nbgrader reads as no, half or full points."""
    rows, references = json.loads(zlib.decompress(base64.b64decode(packed)))
    cases = [
        Case(with_arrays(args), Outcome(tuple(shape), numbers), floor, kind)
        for args, shape, numbers, floor, kind in rows
    ]
    earlier = list(lesson.exercises)[: list(lesson.exercises).index(name)]
    # Where all pass their practice cases, any of them may still fail its other ones.
    unsolved = [one for one in earlier if lesson.result(one).status != "passed"] or earlier
    subject = Mendable(lesson.namespace, references)
    result = judge(lesson.exercises[name], subject, earlier, unsolved, cases)
    clear_output()
    notes.verdict(result)
    if not result.points:
        print("No points.", file=sys.stderr)
    elif result.status != "passed":
        sys.displayhook(_points_on_offer(name) * result.points / result.max_points)


class Mendable(Live):
    """The notebook's functions, with correct ones standing in for those in `replaced`."""

    def __init__(self, namespace: dict[str, Any], references: str, replaced: Sequence[str] = ()):
        super().__init__(namespace)
        self._references, self._replaced = references, replaced

    def mended(self, names: Sequence[str]) -> "Mendable":
        return Mendable(self.namespace, self._references, names)

    def run(self, name: str, calls: Sequence[Args], patch: str = "") -> list[Outcome]:
        correct: dict[str, Any] = {}
        exec(self._references, correct)
        own = {one: self.namespace.get(one) for one in self._replaced}
        self.namespace.update({one: partial(_call, correct[one]) for one in own})
        try:
            return super().run(name, calls, patch)
        finally:
            self.namespace.update(own)


def _call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return function(*with_arrays(args), **kwargs)


def _points_on_offer(name: str) -> float:
    """The instructor may have changed them. nbgrader runs a notebook in its own folder."""
    return next(
        float(cell["metadata"]["nbgrader"]["points"])
        for path in Path().glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if "points" in cell["metadata"].get("nbgrader", {})
        and f'score(lesson, "{name}"' in "".join(cell["source"])
    )
