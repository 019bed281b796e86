"""All that a results folder remembers, so that marks can be worked out again with no download."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..errors import CostlabError
from ..grading.results import Submission
from ..submission.files import printable
from . import tables, times
from .columns import choose
from .gradebook import Gradebook, read_export

RECORD_FORMAT = 1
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
    filled: tuple[str, str] | None = None  # the site, and its key for the column that was chosen
    due: datetime | None = None
    late_penalty: float = 0.0  # per cent of the points earned

    def changed_by(self, options: Options) -> "Rules":
        path, column, due, penalty = options
        changes: dict[str, object] = {"column": column, "filled": None} if column else {}
        if path and str(path).lower() == FORGET:
            changes |= {"gradebook": None, "column": None, "filled": None}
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
        if not self.gradebook:
            return None
        export = read_export(self.gradebook.content, self.gradebook.name)
        return Gradebook(export, *choose(export, self.column, self.filled, assignment))


@dataclass(frozen=True)
class Owner:
    """Every way to find a student again, as downloads and exports come and go."""

    student: str
    name: str | None = None
    ids: tuple[str, ...] = ()
    account: str | None = None
    site: str | None = None  # of the export that listed them
    listed: str | None = None  # and its key for them


@dataclass(frozen=True)
class Added:
    work: Submission
    copy: str  # in the results folder
    outranks: list[str]  # the digests of the student's work that came before it
    owner: Owner | None = None  # unless it is its sender's, as in any download
    source: str | None = None  # the account of the unmatched submission that it is


class Record(msgspec.Struct, frozen=True):
    assignment: str
    seed: int
    confined: bool | None = None  # version 0.1.0 didn't record it
    notes: list[str] = []  # on the class as a whole
    submissions: list[Submission] = []
    added: list[Added] = []
    rules: Rules = Rules()
    format: int = RECORD_FORMAT
    standard: str = ""  # the assignment's, when the class was judged; 0.1.0 didn't record it


def _percentage(text: str) -> float:
    found = 0.0 if text.lower() == FORGET else tables.number(text.removesuffix("%").strip())
    if found is None or not 0 <= found <= 100:
        raise CostlabError(f"`--late-penalty` takes a percentage from 0 to 100, not `{text}`.")
    return found
