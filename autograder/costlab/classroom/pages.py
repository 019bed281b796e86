"""Render grades, feedback and the report. What students wrote stays text in each."""

import csv
import hashlib
import io
import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from costlab_kit.notebook import notes

from ..assignment.model import Assignment
from ..grading.results import Submission
from ..submission.reader import Work
from ..text import inert
from .summary import Summary

_templates = Environment(
    loader=PackageLoader("costlab"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["prose"] = lambda text: Markup(notes.markup(text))
_templates.filters["points"] = "{:g}".format
_templates.globals["looks"] = notes.LOOKS

WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def feedback_name(student: str) -> str:
    """A file name that is valid everywhere, and that no other id shares."""
    safe = re.sub(r"[^\w ()+@,.-]|^[ .-]", "_", student)[:50]
    if safe != student or WINDOWS_DEVICE.fullmatch(safe):
        safe += "-" + hashlib.sha256(student.encode()).hexdigest()[:10]
    return f"feedback/{safe}.html"


def feedback(assignment: Assignment, submission: Submission, work: Work | None) -> str:
    cells = [cell for cell in work.cells if cell.kind == "code"] if work else []
    own = [cell.source for cell in cells if cell.source.strip() and not cell.only_calls_the_kit]
    page = _templates.get_template("feedback.html")
    return page.render(assignment=assignment.name, submission=submission, cells=own)


def report(summary: Summary) -> str:
    return _templates.get_template("report.html").render(summary=summary)


def grades(summary: Summary) -> bytes:
    names = summary.assignment.names
    table = io.StringIO()
    writer = csv.writer(table)
    leading = ["student", "name", "site_id", "late", "status", "score", "max_score"]
    trailing = ["problem", "notes"]
    exercises = [f"{name}()" if name in leading + trailing else name for name in names]
    writer.writerow([*leading, *exercises, *trailing])
    for one in summary.submissions:
        points = [""] * len(names) if one.problem else [result.points for result in one.exercises]
        row = [one.student, one.name, one.site_id, "late" * one.late, one.status, one.score]
        writer.writerow(
            map(_cell, [*row, one.max_score, *points, one.problem, " ".join(one.notes)])
        )
    return table.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    # A spreadsheet would run a formula, also after a semicolon where that is its separator.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", inert(value))
