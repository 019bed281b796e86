"""Make a notebook that nbgrader accepts, and that is safe to show, from whatever was submitted.

Of a student's cell only the text is kept: no output, attachment or metadata.
"""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from nbformat import NotebookNode, v4
from nbgrader.utils import is_grade, is_solution, is_task

from ..reader import Cell
from .source import ANY_HIDDEN

NOT_FOUND = "This cell wasn't found in the submission. The answer may be in another one."


def rebuild(release: NotebookNode, cells: Sequence[Cell], remarks: Sequence[str]) -> NotebookNode:
    """The student's cells in their order, with each cell that nbgrader tracks exactly once."""
    cells = [replace(cell, source=ANY_HIDDEN.sub("", cell.source)) for cell in cells]
    slots = [[_as_text(cell)] for cell in cells] + [[]]
    free, last = dict(enumerate(cells)), len(cells)
    for model in deepcopy(release.cells):
        found = _find(model, free)
        if found is not None:
            last, written = found, free.pop(found)
            if written.source != model.source:
                model.source = _as_text(written).source
            slots[last][0] = model
        elif is_solution(model):
            model.source = f"# {NOT_FOUND}" if model.cell_type == "code" else NOT_FOUND
            slots[last].append(model)
        elif is_grade(model) or is_task(model):
            slots[last].append(model)
    heading = [_as_text(Cell("raw", "\n".join(remarks)))] if remarks else []
    rebuilt = heading + [cell for slot in slots for cell in slot]
    for number, cell in enumerate(rebuilt):
        cell.id = f"cell-{number}"
    return v4.new_notebook(cells=rebuilt, metadata=deepcopy(release.metadata))


def _find(model: NotebookNode, cells: dict[int, Cell]) -> int | None:
    """Which of the student's cells stands for one in the release."""
    alike = {place: cell for place, cell in cells.items() if cell.kind == model.cell_type}
    if not is_solution(model):
        return next((place for place in alike if alike[place].source == model.source), None)
    headers = re.findall(r"^def \w+\(", model.source, re.MULTILINE)
    answers = [
        place
        for place, cell in alike.items()
        if _grade_id(cell) == model.metadata.nbgrader.grade_id
        or any(header in cell.source for header in headers)
    ]
    return max(answers, key=lambda at: (alike[at].source != model.source, at), default=None)


def _grade_id(cell: Cell) -> str | None:
    match cell.stored:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}}:
            return name
    return None


def _as_text(cell: Cell) -> NotebookNode:
    """nbgrader's pages escape code, but would run a script in Markdown or a raw cell."""
    if cell.kind == "code":
        return v4.new_code_cell(cell.source)
    fence = "```" + max(re.findall("`+", cell.source), key=len, default="")
    return v4.new_markdown_cell(f"{fence}\n{cell.source}\n{fence}")
