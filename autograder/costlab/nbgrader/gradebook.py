"""What nbgrader's gradebook says about our assignments, whatever the instructor has named them."""

from nbgrader import api

from . import source


def test_cells(notebook: api.Notebook) -> dict[str, str]:
    """The code of each cell that is scored by running it, hidden tests included."""
    scored = {cell.name for cell in notebook.grade_cells}
    scored -= {cell.name for cell in notebook.solution_cells}
    return {cell.name: cell.source for cell in notebook.source_cells if cell.name in scored}


def exercises(notebook: api.Notebook) -> dict[str, str]:
    """The exercise behind each of our test cells. Other notebooks have none."""
    checks = {name: source.CHECK.search(code) for name, code in test_cells(notebook).items()}
    found = {name: check[1] for name, check in checks.items() if check}
    return found if found and assignment_of(notebook) else {}


def assignment_of(notebook: api.Notebook) -> str | None:
    """The name of our assignment that the notebook was made from."""
    return source.assignment_in("\n".join(cell.source for cell in notebook.source_cells))


def without_score(work: api.SubmittedNotebook) -> set[str]:
    """The cells that neither the judge nor a person has scored."""
    return {one.name for one in work.grades if one.auto_score is None and one.manual_score is None}


def is_unscored(work: api.SubmittedNotebook) -> bool:
    return bool(without_score(work) & exercises(work.notebook).keys())


def unscored(assignment: api.Assignment) -> set[api.SubmittedAssignment]:
    """The submissions with an exercise that has no score."""
    return {
        work.assignment
        for notebook in assignment.notebooks
        if (cells := exercises(notebook).keys())
        for work in notebook.submissions
        if without_score(work) & cells
    }
