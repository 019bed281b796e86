"""Make a notebook that nbgrader accepts, and that is safe to show, from whatever was submitted."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from nbformat import NotebookNode, v4
from nbgrader.utils import is_grade, is_solution, is_task

from ..submission.program import Program
from ..submission.reader import Cell, Work
from . import saved
from .source import ANY_HIDDEN, space_tables

NOT_FOUND = "This cell wasn't found in the submission. The answer may be in another one."


def rebuild(release: NotebookNode, work: Work | None, remarks: Sequence[str]) -> NotebookNode:
    """The student's cells in their order, with each cell that nbgrader tracks exactly once."""
    written = work.cells if work else []
    cells = [replace(cell, source=ANY_HIDDEN.sub("", cell.source)) for cell in written]
    slots = [[_harmless(cell)] for cell in cells] + [[]]
    free, last = dict(enumerate(cells)), len(cells)
    for model in deepcopy(release.cells):
        if not is_solution(model):
            found = _unchanged(model, free)
        else:
            found = _answer(model, replace(work, cells=cells)) if work else None
        if found is not None and found in free:
            last, changed = found, free.pop(found).source != model.source
            shown, slots[last][0] = slots[last][0], model
            if changed:
                model.source = shown.source
            if is_solution(model) and "outputs" in shown:
                model.outputs = shown.outputs
        elif is_solution(model):
            model.source = f"# {NOT_FOUND}" if model.cell_type == "code" else NOT_FOUND
            slots[last].append(model)
        elif is_grade(model) or is_task(model):
            slots[last].append(model)
    heading = [v4.new_markdown_cell(_fenced("\n".join(remarks)))] if remarks else []
    rebuilt = heading + [cell for slot in slots for cell in slot]
    space_tables(rebuilt)  # a course from 0.1.0 lacks the style
    for number, cell in enumerate(rebuilt):
        cell.id = f"cell-{number}"
    return v4.new_notebook(cells=rebuilt, metadata=deepcopy(release.metadata))


def _unchanged(model: NotebookNode, cells: dict[int, Cell]) -> int | None:
    wanted = model.cell_type, model.source
    return next((at for at, cell in cells.items() if (cell.kind, cell.source) == wanted), None)


def _answer(model: NotebookNode, work: Work) -> int | None:
    """The cell with the last attempt at the model's functions, or else the one in its place."""
    functions = set(re.findall(r"^def (\w+)\(", model.source, re.MULTILINE))
    ranked = []
    for place, cell in enumerate(work.cells):
        mentions = any(name in cell.source for name in functions)
        program = Program([cell.source] if mentions and cell.kind == "code" else [])
        defines = any(statement.defines in functions for statement in program.statements)
        if cell.kind == model.cell_type and (defines or _is_marked_as(model, cell)):
            changed = cell.source != model.source
            ranked.append((changed and bool(functions & program.attempts().keys()), changed, place))
    return max(ranked)[-1] if ranked else None


def _is_marked_as(model: NotebookNode, cell: Cell) -> bool:
    match cell.stored:
        case {"metadata": {"nbgrader": {"grade_id": name}}}:
            return name == model.metadata.nbgrader.grade_id
    return False


def _harmless(cell: Cell) -> NotebookNode:
    """nbgrader's pages escape code, but would run a script in Markdown, a raw cell or an output."""
    if cell.kind == "code":
        page = saved.outputs(cell)
        outputs = [v4.new_output("display_data", {"text/html": page})] if page else []
        return v4.new_code_cell(cell.source, outputs=outputs)
    text = _fenced(saved.INLINE_IMAGE.sub("…", cell.source))
    return v4.new_markdown_cell(f"{text}\n\n{saved.pasted_images(cell)}".rstrip())


def _fenced(text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}\n{text}\n{fence}"
