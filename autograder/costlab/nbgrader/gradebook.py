"""What nbgrader's gradebook says about our lessons, whatever the instructor has named them."""

from nbgrader import api

from . import source


def test_cells(notebook: api.Notebook) -> dict[str, str]:
    """The code of each cell that is scored by running it, hidden tests included."""
    scored = {cell.name for cell in notebook.grade_cells}
    scored -= {cell.name for cell in notebook.solution_cells}
    return {cell.name: cell.source for cell in notebook.source_cells if cell.name in scored}


def exercises(notebook: api.Notebook) -> dict[str, str]:
    """The exercise behind each of our test cells. Other notebooks have none."""
    found = {name: source.exercise_in(code) for name, code in test_cells(notebook).items()}
    return {name: exercise for name, exercise in found.items() if exercise}


def unscored(assignment: api.Assignment) -> list[api.SubmittedAssignment]:
    """The submissions with an exercise that neither the judge nor a person has scored."""
    submissions = []
    for notebook in assignment.notebooks:
        if ours := exercises(notebook):
            submissions += [
                submitted.assignment
                for submitted in notebook.submissions
                if any(
                    grade.auto_score is None and grade.manual_score is None and grade.name in ours
                    for grade in submitted.grades
                )
            ]
    return submissions
