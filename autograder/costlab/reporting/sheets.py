"""The marks as data: `grades.csv` and `results.json`."""

import json
from dataclasses import replace
from typing import Any

from ..grading import results as stored
from ..grading.results import Submission
from ..marking import tables
from ..marking.adjustments import TOTAL
from ..marking.marks import Mark
from .summary import Summary

LEADING = ["student", "name", "site_id", "late", "status", "score", "max_score"]
TRAILING = ["problem", "notes", "late_penalty", "adjusted"]


def grades(summary: Summary) -> bytes:
    names = summary.assignment.names
    rows = [[*LEADING, *(f"{n}()" if n in LEADING + TRAILING else n for n in names), *TRAILING]]
    for mark in summary.everyone:
        member, points = mark.member, mark.points
        cells = [member.student, member.name, member.site_id, mark.lateness, mark.status]
        row = [*cells, mark.score, mark.max_score, *map(points.get, names), mark.problem]
        row += [" ".join(mark.notes), mark.penalty or None, ", ".join(mark.adjustments.points)]
        rows.append(list(map(_cell, row)))
    return tables.written(rows).encode("utf-8-sig")  # Excel needs the mark to read accents


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return tables.as_text(value)
    return "" if value is None else f"{value:g}"


def results(summary: Summary) -> bytes:
    record, rules = summary.marks.record, summary.marks.record.rules
    document = stored.document(
        record.assignment,
        record.seed,
        (_as_submission(mark, summary.pages.get(mark)) for mark in summary.everyone),
        confined=record.confined,
        notes=summary.marks.notes,
        due=rules.due and rules.due.isoformat(),
        late_penalty=rules.late_penalty,
    )
    for row, mark in zip(document["submissions"], summary.everyone, strict=True):
        row |= _marked(mark)
    return json.dumps(document).encode()


def _as_submission(mark: Mark, page: str | None) -> Submission:
    member = mark.member
    return replace(
        member.work or Submission(member.student, mark.max_score),
        student=member.student,
        name=member.name,
        site_id=member.site_id,
        exercises=mark.exercises,
        problem=mark.problem,
        late=mark.late,
        notes=mark.notes,
        feedback=page,
    )


def _marked(mark: Mark) -> dict[str, Any]:
    own, work = mark.adjustments, mark.member.work
    adjustments = [
        {
            "exercise": None if name == TOTAL else name,
            "points": own.points.get(name),
            "comments": own.comments.get(name, []),
        }
        for name in own.points | own.comments
    ]
    return {
        "status": mark.status,
        "score": mark.score,
        "judged_score": work.score if work else None,
        "adjustments": adjustments,
        "handed_in": mark.handed_in and mark.handed_in.isoformat(),
        "late_waived": mark.is_waived,
        "late_penalty": mark.penalty,
    }
