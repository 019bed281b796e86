"""The record of a graded submission, and its form in `results.json`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from costlab_kit.model import Result

FORMAT = 1
EXERCISE_FIELDS = ("name", "status", "points", "max_points", "mistake", "message")


@dataclass(slots=True)
class Submission:
    student: str
    max_score: float
    exercises: list[Result] = field(default_factory=list)
    problem: str | None = None  # why it has no score
    file: str | None = None
    notes: list[str] = field(default_factory=list)  # what a person should look at
    name: str | None = None  # these three are known from a course site's download
    site_id: str | None = None
    late: bool = False
    feedback: str | None = None  # the page, relative to the results

    @property
    def status(self) -> str:
        return "unreadable" if self.problem else "graded"

    @property
    def score(self) -> float | None:
        return None if self.problem else sum(result.points for result in self.exercises)

    def as_json(self) -> dict[str, Any]:
        fields = "student status problem score max_score name site_id late file feedback notes"
        exercises = [{key: getattr(one, key) for key in EXERCISE_FIELDS} for one in self.exercises]
        return {key: getattr(self, key) for key in fields.split()} | {"exercises": exercises}


def document(
    assignment: str, seed: int, submissions: Iterable[Submission], **of_the_run: Any
) -> dict[str, Any]:
    rows = [submission.as_json() for submission in submissions]
    return {
        "format": FORMAT,
        "assignment": assignment,
        "seed": seed,
        **of_the_run,
        "submissions": rows,
    }
