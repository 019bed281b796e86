"""The student's files: the lesson with Otter's checks, their test files, and the kit."""

from functools import partial

from nbformat import NotebookNode, v4

from ..assignment import handout as plain
from ..assignment import kits
from ..assignment.model import Assignment

START_OTTER = """\
try:
    import otter

    open("tests/{first}.py").close()  # Otter's checks are in this folder
    grader = otter.Notebook()
except (ImportError, OSError):  # the same checks, without Otter
    from types import SimpleNamespace

    grader = SimpleNamespace(check=lesson.check, check_all=lesson.progress)"""

HAND_IN = """\
## Hand in

Run the cell below to check every exercise once more. Then save this notebook and submit it.
Grading also tries your functions on arguments that you haven't seen."""

TEST = """\
import sys

from otter.test_files import test_case

if "{kit}" not in sys.path:
    sys.path.insert(0, "{kit}")
from costlab_kit import Lesson
from costlab_kit.judging.layout import as_text

OK_FORMAT = False
name = "{reference.name}"
points = {reference.points}


@test_case(name="practice cases")
def test_practice_cases(env):
    lesson = env.get("lesson")  # another handout in this folder may have an exercise of this name
    if name not in getattr(lesson, "exercises", ()):
        lesson = Lesson("{assignment.name}", env)
    result = lesson.result(name)
    assert result.status == "passed", "\\n" + as_text(result)
"""


def files(assignment: Assignment) -> dict[str, bytes]:
    kit = kits.name_for(assignment)
    tests = {
        f"tests/{reference.name}.py": TEST.format(
            kit=kit, assignment=assignment, reference=reference
        )
        for reference in assignment.references
    }
    return {
        f"{assignment.name}.ipynb": plain.as_ipynb(_notebook(assignment)),
        kit: kits.packed(assignment),
    } | {name: source.encode() for name, source in tests.items()}


def _notebook(assignment: Assignment) -> NotebookNode:
    lesson = plain.notebook(assignment, partial(plain.exercise_cells, checker="grader"))
    cells = [cell for cell in lesson.cells if cell.source != "lesson.progress()"]
    after_set_up = [cell.id for cell in cells].index("set-up") + 1
    lesson.cells = [
        *cells[:after_set_up],
        v4.new_code_cell(START_OTTER.format(first=assignment.names[0]), id="start-otter"),
        *cells[after_set_up:],
        v4.new_markdown_cell(HAND_IN, id="hand-in"),
        v4.new_code_cell("grader.check_all()", id="check-all"),
    ]
    return lesson
