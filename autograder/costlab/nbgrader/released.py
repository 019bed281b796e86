"""A lesson as the instructor released it, with their wording, points and cells."""

from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4
from nbgrader import api
from nbgrader.coursedir import CourseDirectory

from costlab_kit.judging import layout, looks, wording
from costlab_kit.judging.model import ALL_RIGHT, Result

from ..assignment.catalogue import is_lesson
from ..errors import CostlabError
from ..grading.results import Submission
from ..submission.reader import Work
from . import gradebook, kept, source
from .rebuild import rebuild

NOT_RUN = "Not run: a person has to score this."


class Released:
    def __init__(self, course: CourseDirectory, assignment: api.Assignment) -> None:
        if len(assignment.notebooks) > 1:
            raise CostlabError(
                f"`{assignment.name}` holds several notebooks, so nothing was graded. "
                "Give each of costlab's notebooks an assignment of its own."
            )
        [notebook] = assignment.notebooks
        self.name: str = notebook.name
        self.lesson = kept.assignment(Path(course.root), str(gradebook.assignment_of(notebook)))
        checks = gradebook.exercises(notebook)
        self.exercises = {cell: name for cell, name in checks.items() if name in self.lesson.names}
        points = {cell.name: cell.max_score for cell in notebook.grade_cells}
        self.instructors_tests = [
            name
            for name, code in gradebook.test_cells(notebook).items()
            if name not in checks or source.has_other_code(code)
        ]
        self.warnings = [
            f"Your own tests in `{name}` are not run. Score it by hand."
            for name in self.instructors_tests
        ]
        for cell, name in checks.items():
            if name not in self.lesson.names and points[cell]:
                self.instructors_tests.append(cell)
                self.warnings.append(
                    f"`{name}` is no longer an exercise. Set its points to 0, or score it by hand."
                )
        if not is_lesson(self.lesson):
            released = {name: points[cell] for cell, name in self.exercises.items()}
            if changed := [
                one.name for one in self.lesson.references if released.get(one.name) != one.points
            ]:
                self.warnings.append(
                    f"For {wording.series(changed)}, the released points count, and not those in "
                    "`exercises.py`. To change that, run `costlab nbgrader` again, then "
                    "`generate_assignment` and `autograde` with `--force`."
                )
        folder = course.format_path(course.release_directory, ".", assignment.name)
        self.path = Path(folder, f"{self.name}.ipynb")
        if not self.path.is_file():
            raise CostlabError(
                f"`{self.path}` is missing, so nothing was graded. "
                f"Run `nbgrader generate_assignment {assignment.name} --force`."
            )
        self._notebook = nbformat.read(self.path, 4)

    def graded(self, submission: Submission, work: Work | None) -> NotebookNode:
        """The student's work, with outputs from which nbgrader reads the judge's scores."""
        remarks = list(submission.notes)
        if submission.problem:
            remarks.insert(0, f"NOT GRADED automatically. {submission.problem}")
        elif submission.file != self.path.name:
            remarks.insert(0, f"Graded from `{submission.file}`.")
        notebook = rebuild(self._notebook, work, remarks)
        results = {result.name: result for result in submission.exercises}
        for cell in notebook.cells:
            name = cell.metadata.get("nbgrader", {}).get("grade_id")
            if result := results.get(self.exercises.get(name, "")):
                blames = any(f"`{one}`" in result.message for one in self.exercises.values())
                if result.status == "passed" and not blames:  # it may call a dropped exercise
                    result = replace(result, message=ALL_RIGHT)
                cell.outputs = _verdict(result, float(cell.metadata.nbgrader.points))
            elif name in self.exercises or name in self.instructors_tests:
                # A test cell without output would get full marks.
                cell.outputs = [v4.new_output("stream", name="stderr", text=NOT_RUN)]
        return notebook


def _verdict(result: Result, points: float) -> list[NotebookNode]:
    """The diagnosis, then the number that nbgrader takes as the cell's score."""
    page = looks.as_html(*looks.heading(result), [result])
    share = result.points / result.max_points if result.max_points else result.status == "passed"
    earned = points * share
    return [
        v4.new_output("display_data", {"text/html": page, "text/plain": layout.as_text(result)}),
        v4.new_output("execute_result", {"text/plain": repr(earned)}),
    ]
