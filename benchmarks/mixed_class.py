"""Classes of distinct, full-size notebooks, half of them with a mistake, for the benchmarks."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import nbclient
import nbformat

from costlab.assignment.catalogue import lessons
from costlab.assignment.model import Assignment

ROOT = Path(__file__).parent.parent
FIRST = lessons()["absolute-error"]


@cache
def answers_in(name: str) -> list[dict[str, str]]:
    return tomllib.loads((ROOT / f"tests/data/answers/{name}.toml").read_text("utf-8"))["answer"]


def handout(assignment: Assignment) -> Path:
    return ROOT / "assignments" / f"{assignment.name}.ipynb"


def answer_cells(assignment: Assignment, lesson: Any) -> Iterator[tuple[Any, Any]]:
    for cell in lesson["cells"]:
        for task in assignment.references:
            if cell["cell_type"] == "code" and f"def {task.name}(" in "".join(cell["source"]):
                yield task, cell


def worked_through(assignment: Assignment, released: Path) -> Any:
    """The notebook as it is saved after a run, with every picture and check among its outputs."""
    lesson = nbformat.read(released, 4)
    for task, cell in answer_cells(assignment, lesson):
        cell.source = task.solution
    resources = {"metadata": {"path": released.parent}}
    nbclient.NotebookClient(lesson, resources=resources, store_widget_state=False).execute()
    return json.loads(nbformat.writes(lesson))


def _codes(exercise: str, *files: str) -> list[str]:
    """Few students import SciPy where the lesson doesn't, which would swamp any grader's time."""
    every = [one for name in files for one in answers_in(name) if one["exercise"] == exercise]
    codes = [one["code"] for one in every if f"def {exercise}(" in one["code"]]
    return [code for code in codes if "scipy" not in code or exercise == "least_absolute_line"]


def submissions(assignment: Assignment, lesson: Any, count: int) -> Iterator[tuple[str, str]]:
    """Each student's id and notebook. A larger class starts with the smaller one's students."""
    right = {name: _codes(name, "right") for name in assignment.names}
    wrong = {
        name: _codes(name, "common-slips") or _codes(name, "real-data-held-out")
        for name in assignment.names
    }
    cells = list(answer_cells(assignment, lesson))
    for number in range(count):
        random, student = Random(number), f"s{number + 1:05}"
        slip = random.choice(assignment.names) if number % 2 else None
        for task, cell in cells:
            code = random.choice((wrong if task.name == slip else right)[task.name])
            cell["source"] = f"attempt = {random.random()}  # by {student}\n{code}"
        yield student, json.dumps(lesson, indent=1)


def write_class(
    assignment: Assignment, lesson: Any, count: int, folder: Path, layout: str = "{}.ipynb"
) -> Path:
    for student, notebook in submissions(assignment, lesson, count):
        path = folder / layout.format(student)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(notebook)
    return folder
