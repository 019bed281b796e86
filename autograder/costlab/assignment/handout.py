"""Generate what a student receives: the notebook, or the same as a script."""

import base64
import hashlib
import json
import mimetypes
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import jupytext
from nbformat import NotebookNode, v4

from ..statement import FIND_KIT
from . import kits
from .folder import LESSON
from .model import Assignment
from .reference import Reference

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SET_UP = "# set-up"
EXERCISE = re.compile(r"# *exercise *: *(\w+)", re.IGNORECASE)
LINK = re.compile(
    r"""(\]\((<)?|<img [^>]*src=(["']))(?P<target>(?(2)[^>]+|(?(3)[^"']+|[^)\s]+)))"""
)
OPENING = """\
# {name}

Keep `{kit}` in the same folder as this notebook, and run the next cell first. Then write each
function, run its cell, and run the check below it."""

Cells = list[NotebookNode]


def exercise_cells(reference: Reference, checker: str = "lesson") -> Cells:
    return [
        v4.new_code_cell(reference.stub, id=reference.name),
        v4.new_code_cell(f'{checker}.check("{reference.name}")', id=f"check-{reference.name}"),
    ]


def set_up_cell(assignment: Assignment) -> NotebookNode:
    long = ", ".join(assignment.set_up.long_data)
    finder = (resources.files("costlab") / "templates" / "find_kit.py").read_text("utf-8")
    source = (
        f"{assignment.set_up.shown.strip()}\n\n\n{finder}\n\n".lstrip()
        + f'{FIND_KIT}("{kits.name_for(assignment)}")\nfrom costlab_kit import Lesson\n\n'
        + f'lesson = Lesson("{assignment.name}", globals())'
        + (long and f"  # this also defines {long}")
    )
    return v4.new_code_cell(source, id="set-up")


def notebook(
    assignment: Assignment, exercise: Callable[[Reference], Cells] = exercise_cells
) -> NotebookNode:
    """The lesson, with its `# set-up` and `# exercise: NAME` cells filled in, or else added."""
    waiting = {reference.name: reference for reference in assignment.references}
    cells: Cells = []
    set_up = [set_up_cell(assignment)]
    for number, cell in enumerate(_lesson_cells(assignment)):
        if cell.cell_type == "code" and set_up:
            cells.append(set_up.pop())
        if name := _marked_exercise(cell):
            cells += exercise(waiting.pop(name)) if name in waiting else []
        elif (cell.cell_type, cell.source.strip()) != ("code", SET_UP):
            cell.update(id=f"lesson-{number}", metadata={})
            cells.append(_with_images(cell, assignment))
    cells += set_up
    for name, reference in waiting.items():
        cells += [v4.new_markdown_cell(f"## `{name}`", id=f"about-{name}"), *exercise(reference)]
    if waiting:
        cells.append(v4.new_code_cell("lesson.progress()", id="lesson-progress"))
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def unused_markers(assignment: Assignment) -> Iterator[str]:
    """The names in `# exercise:` cells that are no exercise's."""
    marked = filter(None, map(_marked_exercise, _lesson_cells(assignment)))
    return (name for name in marked if name not in assignment.names)


def _lesson_cells(assignment: Assignment) -> Cells:
    text = assignment.folder.text(LESSON).strip()
    text = text or OPENING.format(name=assignment.name, kit=kits.name_for(assignment))
    with assignment.folder.blaming(assignment.folder.path / LESSON):
        return jupytext.reads(f"{text}\n", "md").cells


def _marked_exercise(cell: NotebookNode) -> str | None:
    found = cell.cell_type == "code" and EXERCISE.fullmatch(cell.source.strip())
    return found[1] if found else None


def _with_images(cell: NotebookNode, assignment: Assignment) -> NotebookNode:
    """An image in the assignment's folder travels inside the notebook."""

    def attached(found: re.Match[str]) -> str:
        path = assignment.folder.path / unquote(found["target"])
        kind = mimetypes.guess_type(path.name)[0] or ""
        if not (kind.startswith("image/") and len(found["target"]) < 200 and path.is_file()):
            return found[0]
        attachments = cell.setdefault("attachments", {})
        name = f"image-{len(attachments)}{path.suffix}"
        cell.attachments[name] = {kind: base64.b64encode(path.read_bytes()).decode()}
        return f"{found[1]}attachment:{name}"

    if cell.cell_type == "markdown":
        cell.source = LINK.sub(attached, cell.source)
    return cell


def as_ipynb(lesson: NotebookNode) -> bytes:
    return f"{v4.writes(lesson)}\n".encode()


def as_script(lesson: NotebookNode) -> bytes:
    bare: dict[str, Any] = {"jupytext": {"notebook_metadata_filter": "-all"}}
    return jupytext.writes(
        v4.new_notebook(cells=lesson.cells, metadata=bare), "py:percent"
    ).encode()


def sealed(lesson: NotebookNode) -> bytes:
    """As a file of which `is_edited` can tell, later on, whether it may be replaced."""
    lesson.metadata.costlab = {"written": _checksum(lesson)}
    return as_ipynb(lesson)


def is_edited(path: Path) -> bool:
    with suppress(ValueError, LookupError, TypeError, AttributeError, FileNotFoundError):
        lesson = json.loads(path.read_bytes())
        return lesson["metadata"]["costlab"]["written"] != _checksum(lesson)
    return path.exists()


def _checksum(lesson: dict[str, Any]) -> str:
    cells = [("".join(c["source"]), c["metadata"].get("nbgrader")) for c in lesson["cells"]]
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()
