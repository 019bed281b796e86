"""Write a lesson as an nbgrader source notebook, and recognise its test cells again."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from traitlets.config import Config

from .. import notebooks
from ..authoring import Assignment, Task, assignments
from . import in_kernel

OURS = Path(__file__).parent.parent
IN_KERNEL = """
    dependence nbgrader/in_kernel obstacles program splitting versions
    sandbox/mending sandbox/namespace sandbox/stand_ins
"""
CHECK = re.compile(r"""^lesson\.check\(["'](\w+)["']\)""", re.MULTILINE)
HIDDEN = """
### {begin}
# Only for courses without costlab's settings. The long word holds the inputs and their answers.
from costlab.nbgrader.in_kernel import score
score(lesson, "{name}", "{packed}")
### {end}"""
ANY_HIDDEN = re.compile(
    r"\n### .*\n# Only for courses .*\nfrom costlab\S+ import score\n"
    r'score\(lesson, "\w+", "[\w+/=]+"\)\n### .*'
)


def notebook(assignment: Assignment, seed: int, config: Config) -> NotebookNode:
    """The course's `config` says how it marks solutions and hidden tests."""
    solutions, tests = ClearSolutions(config=config), ClearHiddenTests(config=config)

    def exercise(task: Task) -> list[NotebookNode]:
        answer = (
            f"{task.head}\n    ### {solutions.begin_solution_delimeter}"
            f"{task.solution.removeprefix(task.head)}\n    ### {solutions.end_solution_delimeter}"
        )
        earlier = assignment.tasks[: assignment.names.index(task.name)]
        references = "\n".join([assignment.set_up, *(one.solution for one in earlier)])
        test = f'lesson.check("{task.name}")' + HIDDEN.format(
            begin=tests.begin_test_delimeter,
            name=task.name,
            packed=in_kernel.pack(task.hidden_cases(seed), references),
            end=tests.end_test_delimeter,
        )
        return [
            _marked(v4.new_code_cell(answer, id=task.name), solution=True, locked=False),
            _marked(
                v4.new_code_cell(test, id=f"check-{task.name}"), grade=True, points=task.points
            ),
        ]

    lesson = notebooks.notebook(assignment, exercise)
    _marked(next(cell for cell in lesson.cells if cell.id == "set-up"))
    return lesson


def kit(assignment: Assignment) -> bytes:
    """The learner kit, and the modules of ours that a test cell needs."""
    packed = io.BytesIO(notebooks.kit([assignment]))
    with zipfile.ZipFile(packed, "a") as archive:
        for package in "costlab", "costlab/nbgrader", "costlab/sandbox":
            archive.writestr(f"{package}/__init__.py", "")
        for module in IN_KERNEL.split():
            archive.writestr(f"costlab/{module}.py", (OURS / f"{module}.py").read_bytes())
    return packed.getvalue()


def exercise_in(test: str) -> str | None:
    """The exercise that a test cell checks."""
    known = {name for assignment in assignments().values() for name in assignment.names}
    return next((name for name in CHECK.findall(test) if name in known), None)


def has_other_code(test: str) -> bool:
    """Whether a test cell does more than check one exercise."""
    rest = CHECK.sub("", ANY_HIDDEN.sub("", test), count=1)
    return any(line.partition("#")[0].strip() for line in rest.splitlines())


def _marked(cell: NotebookNode, **roles: Any) -> NotebookNode:
    read_only = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **read_only, **roles}
    return cell
