"""`adjustments.csv`: the instructor's overrides and comments. No row is ever passed over."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from costlab_kit.judging import wording

from ..errors import CostlabError
from ..submission.names import BACKUP
from ..text import some
from . import tables
from .directory import Directory
from .member import Member
from .names import nearest, squashed
from .tables import Row, Table

FILE = "adjustments.csv"
HEADERS = {
    "student": r"students?(?:id|name)?|id|name",
    "exercise": r"exercises?|function",
    "points": r"points?|score|marks?",
    "comment": r"comments?|feedback",
    "late": r"late(?:ness)?",
}
BLANK = f"{','.join(HEADERS)}\r\n".encode("utf-8-sig")
TOTAL = "total score"  # no function can be called that
LATE = {"waived": False, "waive": False, "yes": True, "late": True}
MOST_ERRORS = 20


@dataclass
class Adjustments:
    """One student's. A key is an exercise's name, or TOTAL."""

    points: dict[str, float] = field(default_factory=dict)
    comments: dict[str, list[str]] = field(default_factory=dict)
    late: bool | None = None
    lines: dict[str, int] = field(default_factory=dict)  # where each thing was set

    @property
    def has_any(self) -> bool:
        return bool(self.lines or self.comments)


def content_in(folder: Path) -> tuple[bytes, list[str]]:
    """With a note on files that seem to be adjustments too. Raises if they are the only ones."""
    content = tables.content_of(folder / FILE) if (folder / FILE).exists() else b""
    others = [
        path.name
        for path in folder.glob("[Aa][Dd][Jj]*")
        if squashed(path.name).startswith("adjustment") and not _is_same(path, folder / FILE)
        if not BACKUP.search(path.name)
    ]
    notes = (
        [f"The results folder has {some(sorted(others))}, but only `{FILE}` is read."]
        if others
        else []
    )
    if notes and content in (b"", BLANK):
        raise CostlabError(f"{notes[0]} Save it under that name, or move it away.")
    return content, notes


def _is_same(path: Path, other: Path) -> bool:
    return other.exists() and path.exists() and path.samefile(other)


def read(
    content: bytes, members: Sequence[Member], maxima: Mapping[str, float]
) -> tuple[dict[Member, Adjustments], list[str]]:
    """Each student's, and notes on the file. The `maxima` are the exercises' points."""
    if not (table := _table(content)):
        return {}, []
    notes = _check_layout(table)
    found: dict[Member, Adjustments] = defaultdict(Adjustments)
    errors: list[str] = []
    columns = {name: table.column(titles) for name, titles in HEADERS.items()}
    students = table.columns(HEADERS["student"])
    directory = Directory(members if table.rows else ())
    for row in table.rows:
        try:
            if not _repeats_header(table, row):
                cells = _cells(table, row, columns)
                for member in _members([*filter(None, map(row.cell, students))], directory):
                    _apply(found[member], row.line, cells, maxima)
        except CostlabError as error:
            errors += table.error(row, str(error)).args
            if len(errors) == MOST_ERRORS:
                break
    if errors:
        raise CostlabError(*errors, "Nothing was changed.")
    return dict(found), notes


def _table(content: bytes) -> Table | None:
    found = tables.readings(content, FILE)
    if not found and b'"' not in content:
        return None
    for table in found:
        named = [name for name, titles in HEADERS.items() if table.columns(titles)]
        if "student" in named and named[1:]:
            return table
    raise CostlabError(f"`{FILE}` needs the header `{','.join(HEADERS)}` above its rows.")


def _check_layout(table: Table) -> list[str]:
    table.check()
    for row in table.titles:
        if len(row.cells) > 2:
            raise table.error(row, "this looks like an adjustment, but is above the header.")
    unknown = set(range(len(table.header)))
    for name, titles in HEADERS.items():
        unknown -= {*(same := table.columns(titles))}
        if same[1:] and name != "student":
            named = wording.series(table.header[at] for at in same)
            raise CostlabError(f"`{FILE}` has more than one column for `{name}`: {named}.")
    unread = [
        table.header[at]
        for at in sorted(unknown)
        if not table.header[at].startswith("#") and any(row.cell(at) for row in table.rows)
    ]
    lacking = [name for name, titles in HEADERS.items() if not table.columns(titles)]
    advice = "For notes of your own, start a column's header with `#`."
    if unread and (lacking not in ([], ["late"]) or "" in unread):
        raise CostlabError(f"`{FILE}`: {wording.unknown('column', unread[0], HEADERS)} {advice}")
    return [f"In `{FILE}`, {some(unread)} is not a column that is read. {advice}"] if unread else []


def _repeats_header(table: Table, row: Row) -> bool:
    """As when one file is pasted under another."""
    pairs = zip(row.cells, table.header, strict=False)
    return len(row.cells) > 1 and all(squashed(cell) == squashed(title) for cell, title in pairs)


def _cells(table: Table, row: Row, columns: Mapping[str, int | None]) -> dict[str, str]:
    cells = {name: row.cell(at) for name, at in columns.items()}
    if columns["points"] is not None and table.separator == ",":
        whole, decimals = cells["points"], row.cell(columns["points"] + 1)
        if whole.isdigit() and decimals.isdigit():
            raise CostlabError(
                f"`{whole},{decimals}` may be one number. If it is, write `{whole}.{decimals}`; "
                "if not, put a word in the comment."
            )
    comment = cells["comment"]
    is_points = not cells["points"] and tables.number(comment) is not None
    if is_points or (
        not cells["late"] and squashed(comment).startswith("waive") and " " not in comment
    ):
        raise CostlabError(f"`{comment}` is in the column `comment`. Is it in the wrong one?")
    last = len(table.header) - 1
    if columns["comment"] == last:  # it may have been typed with a comma, and no quotes
        cells["comment"] = f"{table.separator} ".join(row.cells[last:])
    elif row.cells[last + 1 :]:
        raise CostlabError(
            f"it has more cells than the header. Put quotes round text with `{table.separator}`."
        )
    return cells


def _members(texts: Sequence[str], directory: Directory) -> list[Member]:
    """A row may have both an id and a name."""
    if not texts:
        raise CostlabError("it names no student.")
    readings: list[list[Member]] = []
    for text in texts:
        with suppress(CostlabError):  # one of two may be a namesake's
            readings += filter(None, [directory.named(text)])
    if any(one != readings[0] for one in readings):
        raise CostlabError(f"{some(texts)} are different students.")
    return readings[0] if readings else directory.require(texts[0])


def _apply(own: Adjustments, line: int, cells: dict[str, str], maxima: Mapping[str, float]) -> None:
    def once(what: str, differs: bool) -> None:
        if differs:
            raise CostlabError(f"line {own.lines[what]} already sets `{what}` for this student.")
        own.lines[what] = line

    target = _exercise(cells["exercise"], maxima) if cells["exercise"] else TOTAL
    if not (cells["points"] or cells["comment"] or cells["late"]):
        raise CostlabError("it has no points, comment or `late`. Fill one in, or delete the row.")
    if cells["points"]:
        if not cells["exercise"]:
            raise CostlabError("it has points but no exercise. For the whole score, write `total`.")
        points = _points(cells["points"], maxima.get(target, round(sum(maxima.values()), 9)))
        once(target, own.points.setdefault(target, points) != points)
        if TOTAL in own.points and len(own.points) > 1:
            other = next(own.lines[name] for name in own.points if name != target)
            raise CostlabError(
                f"with line {other}, it sets both this student's total and an exercise. Keep one."
            )
    if cells["late"]:
        if (late := LATE.get(squashed(cells["late"]))) is None:
            raise CostlabError(
                f"`late` takes `waived` or `yes`, not `{cells['late']}`. If that is part of the "
                "comment, put quotes round the comment."
            )
        once("late", own.late not in (None, late))
        own.late = late
    if cells["comment"] and cells["comment"] not in own.comments.setdefault(target, []):
        own.comments[target].append(cells["comment"])


def _exercise(text: str, maxima: Mapping[str, float]) -> str:
    bare = re.sub(r"\(\)$", "", text)
    same = [name for name in maxima if squashed(name) == squashed(bare)]
    if bare in maxima or len(same) == 1:
        return bare if bare in maxima else same[0]
    if not same and squashed(text) in ("total", squashed(TOTAL)):
        return TOTAL
    advice = nearest(text, (*maxima, "total"))
    advice = "Lateness has its own column, `late`." if squashed(text) in LATE else advice
    raise CostlabError(f"There is no exercise called `{text}`. {advice}")


def _points(text: str, maximum: float) -> float:
    if text[0] in "+-":
        raise CostlabError(f"`{text}` looks like a change. Write the points that it is to earn.")
    points = tables.number(text)
    if points is None or points > max(maximum, float(f"{maximum:g}")):
        raise CostlabError(f"the points have to be a number from 0 to {maximum:g}, not `{text}`.")
    return min(points, maximum)
