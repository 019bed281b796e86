"""The student's files: the lesson with Otter's checks, their test files, and the kit."""

from functools import partial

from nbformat import NotebookNode, v4

from .. import notebooks
from ..authoring import Assignment

START_OTTER = """\
try:
    import otter

    grader = otter.Notebook()
except ImportError:  # the same checks, without Otter
    from types import SimpleNamespace

    grader = SimpleNamespace(check=lesson.check, check_all=lesson.progress)"""

HAND_IN = """\
## Hand in

Run the cell below to check every exercise once more. Then save this notebook and submit it.
Grading also tries your functions on numbers that you haven't seen."""

TEST = """\
import sys

from otter.test_files import test_case

if "{kit}" not in sys.path:
    sys.path.append("{kit}")
from costlab_kit import Lesson

OK_FORMAT = False
name = "{task.name}"
points = {task.points}


@test_case(name="practice cases")
def test_practice_cases(env):
    result = Lesson("{assignment.name}", env).result(name)
    assert result.status == "passed", result.message
"""


def files(assignment: Assignment) -> dict[str, bytes]:
    tests = {
        f"tests/{task.name}.py": TEST.format(kit=notebooks.KIT, assignment=assignment, task=task)
        for task in assignment.tasks
    }
    return {
        f"{assignment.name}.ipynb": notebooks.as_ipynb(_notebook(assignment)),
        notebooks.KIT: notebooks.kit([assignment]),
    } | {name: source.encode() for name, source in tests.items()}


def _notebook(assignment: Assignment) -> NotebookNode:
    lesson = notebooks.notebook(assignment, partial(notebooks.exercise_cells, checker="grader"))
    cells = [cell for cell in lesson.cells if cell.source != "lesson.progress()"]
    after_set_up = [cell.id for cell in cells].index("set-up") + 1
    lesson.cells = [
        *cells[:after_set_up],
        v4.new_code_cell(START_OTTER, id="start-otter"),
        *cells[after_set_up:],
        v4.new_markdown_cell(HAND_IN, id="hand-in"),
        v4.new_code_cell("grader.check_all()", id="check-all"),
    ]
    return lesson
