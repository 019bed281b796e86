"""Generate what a student receives: the notebook, the script and the kit that they import."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode, v4

import costlab_kit
import costlab_lessons

from .authoring import Assignment, Task

KIT = "costlab_kit.zip"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def exercise_cells(task: Task, checker: str = "lesson") -> list[NotebookNode]:
    return [
        v4.new_code_cell(task.stub, id=task.name),
        v4.new_code_cell(f'{checker}.check("{task.name}")', id=f"check-{task.name}"),
    ]


def set_up_cell(assignment: Assignment) -> NotebookNode:
    source = (
        "import os\nimport sys\n\n"
        f'sys.path.append(os.path.abspath("{KIT}"))  # the checks, hints and pictures\n'
        f"from costlab_kit import Lesson\n{assignment.set_up}\n\n"
        f'lesson = Lesson("{assignment.name}", globals())'
    )
    return v4.new_code_cell(source, id="set-up")


def notebook(
    assignment: Assignment, exercise: Callable[[Task], list[NotebookNode]] = exercise_cells
) -> NotebookNode:
    """The lesson, with its `# set-up` and `# exercise: NAME` cells filled in."""
    text = (assignment.folder / "lesson.md").read_text("utf-8")
    tasks = {task.name: task for task in assignment.tasks}
    cells = []
    for number, cell in enumerate(jupytext.reads(text, "md").cells):
        if cell.source.strip() == "# set-up":
            cells.append(set_up_cell(assignment))
        elif marker := re.fullmatch(r"# exercise: (\w+)", cell.source.strip()):
            cells += exercise(tasks[marker[1]])
        else:
            cell.update(id=f"lesson-{number}", metadata={})
            cells.append(cell)
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def as_ipynb(lesson: NotebookNode) -> bytes:
    return f"{v4.writes(lesson)}\n".encode()


def as_script(lesson: NotebookNode) -> bytes:
    bare: dict[str, Any] = {"jupytext": {"notebook_metadata_filter": "-all"}}
    return jupytext.writes(
        v4.new_notebook(cells=lesson.cells, metadata=bare), "py:percent"
    ).encode()


def kit(assignments: Iterable[Assignment]) -> bytes:
    """The learner kit and the assignments' public folders, as one importable file."""
    kit_root, lessons = (Path(package.__path__[0]) for package in (costlab_kit, costlab_lessons))
    paths = {f"costlab_kit/{p.relative_to(kit_root).as_posix()}": p for p in kit_root.rglob("*.py")}
    public = [lessons / name for name in ("__init__.py", "data.py", "plots.py")]
    for assignment in assignments:
        public += [assignment.folder / "__init__.py", *assignment.folder.glob("public/*.*")]
    paths |= {f"costlab_lessons/{path.relative_to(lessons).as_posix()}": path for path in public}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(paths):
            archive.writestr(zipfile.ZipInfo(name), paths[name].read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
