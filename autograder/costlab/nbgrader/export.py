"""`nbgrader export`, with an empty score for work that couldn't be graded."""

import csv
from collections.abc import Iterator
from typing import Any

from nbgrader import api
from nbgrader.plugins import CsvExportPlugin

from ..text import inert
from .gradebook import unscored

WHOSE = ("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email")
SCORES = ("raw_score", "late_submission_penalty", "score", "max_score")


class Export(CsvExportPlugin):
    def export(self, gradebook: api.Gradebook) -> None:
        path = self.to or "grades.csv"
        self.log.info("Exporting grades to %s", path)
        students = [one for one in gradebook.students if _is_asked(one.id, self.student)]
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*WHOSE, *SCORES])
            for assignment in gradebook.assignments:
                if _is_asked(assignment.name, self.assignment):
                    writer.writerows(self._rows(assignment, students))

    def _rows(self, assignment: api.Assignment, students: list[api.Student]) -> Iterator[list[Any]]:
        submitted = {work.student.id: work for work in assignment.submissions}
        without_score = unscored(assignment)
        for student in students:
            work = submitted.get(student.id)
            scores: list[float | None] = [0.0, 0.0, 0.0]  # as nbgrader has it, for no submission
            if work in without_score:
                self.log.warning(inert(f"No score for {student.id} in {assignment.name}"))
                scores = [None, None, None]
            elif work:
                penalty = work.late_submission_penalty
                scores = [work.score, penalty, max(0.0, work.score - penalty)]
            when = assignment.duedate, work and work.timestamp
            who = student.id, student.last_name, student.first_name, student.email
            yield [assignment.name, *when, *who, *scores, assignment.max_score]


def _is_asked(name: str, asked: list[Any]) -> bool:
    return not asked or name in map(str, asked)
