"""All that a results folder remembers, so that marks can be worked out again with no download."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..errors import CostlabError
from ..grading.results import Submission
from ..submission.files import printable
from . import tables, times
from .gradebook import Gradebook

FORMAT = 1
FORGET = "none"


class Options(NamedTuple):
    """As they were typed. One that is None stays as the folder remembers it."""

    gradebook: Path | None = None
    column: str | None = None
    due: str | None = None
    late_penalty: str | None = None


class Copy(msgspec.Struct, frozen=True):
    name: str
    content: bytes


class Rules(msgspec.Struct, frozen=True):
    gradebook: Copy | None = None
    column: str | None = None
    due: datetime | None = None
    late_penalty: float = 0.0  # per cent of the points earned

    def changed_by(self, options: Options) -> "Rules":
        path, column, due, penalty = options
        changes: dict[str, object] = {"column": column} if column else {}
        if path and str(path).lower() == FORGET:
            changes |= {"gradebook": None, "column": None}
        elif path:
            changes["gradebook"] = Copy(printable(path.name), tables.content_of(path))
        if due is not None:
            changes["due"] = None if due.lower() == FORGET else times.deadline(due)
        if penalty is not None:
            changes["late_penalty"] = _percentage(penalty)
        rules = msgspec.structs.replace(self, **changes)
        if column and not rules.gradebook:
            raise CostlabError(
                "`--column` chooses a column of the `--gradebook`, so give that too."
            )
        return rules

    def book(self, assignment: str) -> Gradebook | None:
        copy = self.gradebook
        return Gradebook.read(copy.content, copy.name, self.column, assignment) if copy else None


class Record(msgspec.Struct, frozen=True):
    assignment: str
    seed: int
    confined: bool | None = None  # version 0.1.0 didn't record it
    notes: list[str] = []  # on the class as a whole
    submissions: list[Submission] = []
    added: list[Submission] = []  # these count in place of the same students' submissions
    rules: Rules = Rules()
    format: int = FORMAT


def _percentage(text: str) -> float:
    found = 0.0 if text.lower() == FORGET else tables.number(text.removesuffix("%").strip())
    if found is None or not 0 <= found <= 100:
        raise CostlabError(f"`--late-penalty` takes a percentage from 0 to 100, not `{text}`.")
    return found
