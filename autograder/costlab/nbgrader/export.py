"""`nbgrader export`, with an empty score for work that couldn't be graded."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from .gradebook import unscored


class Export(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        # nbgrader quotes nothing, so a name may hold commas. Rows are read from their two ends.
        starts = tuple(
            f"{assignment.name},{assignment.duedate or ''},{one.timestamp or ''},{one.student.id},"
            for assignment in gradebook.assignments
            for one in unscored(assignment)
        )
        if not starts:
            return
        path, rows = Path(self.to or "grades.csv"), []
        for row in path.read_text().splitlines(keepends=True):
            if row.startswith(starts):
                who, _raw_score, _penalty, _score, max_score = row.rsplit(",", 4)
                self.log.warning("No score for %s", who.rstrip(","))
                row = f"{who},,,,{max_score}"
            rows.append(row)
        path.write_text("".join(rows))
