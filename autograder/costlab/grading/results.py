"""The record of a graded submission, and its form in `results.json`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec

from costlab_kit.judging.model import Result

from .excerpts import Excerpt

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Submission:
    """A judgement. Adjustments and penalties are no part of it."""

    student: str
    max_score: float
    exercises: Sequence[Result] = ()
    problem: str | None = None  # why it has no score
    file: str | None = None
    notes: Sequence[str] = ()  # what a person should look at
    feedback: str | None = None  # the page, relative to the results
    code: dict[str, list[Excerpt]] = field(default_factory=dict)  # by exercise
    digest: str = ""  # of all its code
    # What a course site's download says of it:
    site: str | None = None
    name: str | None = None
    site_id: str | None = None
    late: bool = False
    handed_in: datetime | None = None
    attempt: int | None = None  # higher for a later one
    reply_to: str | None = None  # the name under which the site takes feedback

    @property
    def account(self) -> str:
        """Who sent it. In Moodle, a group's id can equal a participant's."""
        if not (self.site and self.site_id):
            return self.student.casefold()
        return f"{self.site} {self.site_id} {self.name if self.site == 'Moodle' else ''}"

    def is_older_than(self, other: "Submission") -> bool:
        if self.attempt and other.attempt and self.account == other.account:
            return self.attempt < other.attempt
        return False

    @property
    def has_answers(self) -> bool:
        return any(one.status != "not_attempted" for one in self.exercises)

    @property
    def status(self) -> str:
        return "unreadable" if self.problem else "graded"

    @property
    def score(self) -> float | None:
        """Rounded, since 0.1 and 0.2 would add up to more than 0.3."""
        return None if self.problem else round(sum(one.points for one in self.exercises), 9)


class StoredResult(msgspec.Struct):
    name: str
    status: str
    points: float
    max_points: float
    mistake: str | None
    message: str


class StoredSubmission(msgspec.Struct):
    student: str
    status: str
    problem: str | None
    score: float | None
    max_score: float
    name: str | None
    site_id: str | None
    late: bool
    file: str | None
    feedback: str | None
    notes: list[str]
    exercises: list[StoredResult]


def document(
    assignment: str, seed: int, submissions: Iterable[Submission], **of_the_run: Any
) -> dict[str, Any]:
    rows = msgspec.convert(list(submissions), list[StoredSubmission], from_attributes=True)
    start = {"format": FORMAT, "assignment": assignment, "seed": seed}
    return start | of_the_run | {"submissions": msgspec.to_builtins(rows)}
