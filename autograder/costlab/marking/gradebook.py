"""The instructor's export with one column chosen, and the file that goes back to the site.

An import changes whatever differs from the site, and the site may have moved on since the export.
So an upload holds the grades that it means to set, and nothing else that could be stale.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..errors import CostlabError
from ..text import inert
from . import sites, tables
from .export import EXCUSED, LIST, LOST_DIGITS, Column, Entry, Export, Reader
from .moodle import moodle
from .names import id_key

SITES: tuple[Reader, ...] = (sites.canvas, sites.blackboard, sites.brightspace, moodle)
MOST_ENTRIES = 50_000


@dataclass(frozen=True)
class Gradebook:
    export: Export
    column: Column
    maximum: float | None

    @property
    def site(self) -> str:
        return self.export.site

    def grade_of(self, entry: Entry) -> str:
        return entry.row.cell(self.column.at)

    def is_excused(self, entry: Entry) -> bool:
        return bool(EXCUSED.fullmatch(self.grade_of(entry)))

    def reason_to_leave(self, entry: Entry) -> str:
        """Why the site's grade has to stay as it is, if it has."""
        grade = self.grade_of(entry)
        if entry.is_locked:
            return "the export says that their grade can't be changed"
        # Blackboard's words for work that awaits a grade are translated.
        is_word = grade.strip("-") and tables.number(grade) is None and self.site != "Blackboard"
        return f"the export has `{grade}` for them" if is_word or self.is_excused(entry) else ""

    def scaled(self, score: float, max_score: float) -> float:
        if self.maximum is None:
            return score
        if not max_score:
            raise CostlabError("The assignment has no points, so there is no grade to fill in.")
        return min(round(score * self.maximum / max_score + 1e-9, 2), self.maximum)

    @cached_property
    def separator(self) -> str:
        own = self.export.table.separator
        return own if own in self.export.separators else ","

    @cached_property
    def _decimal_mark(self) -> str:
        export, maximum = self.export, self.column.maximum or ""
        # A new separator is a spreadsheet's habit, so the decimal mark may be one too.
        if self.site == "Moodle" and self.separator != "," and export.table.columns("identifier"):
            return "."  # in English, it would drop what follows a comma
        if self.separator != export.table.separator:
            return tables.decimal_mark([maximum]) or "."
        grades = (entry.row.cell(one.at) for one in export.columns for entry in export.entries)
        # Canvas reads either mark. Moodle reads a point in any language, but a comma only in some.
        usual = "," if self.separator == ";" and self.site in ("Canvas", LIST) else "."
        return tables.decimal_mark([maximum, *grades]) or usual

    def filled(self, grades: Mapping[Entry, float], ids: Mapping[Entry, str]) -> bytes:
        """The `ids` are the download's, which a spreadsheet can't have robbed of leading zeros."""
        export, target, is_list = self.export, self.column.at, self.site == LIST
        header = dict(enumerate(export.table.header)) | export.spelling
        header.setdefault(target, self.column.title)
        ends = [at for at in export.kept if header[at] == "End-of-Line Indicator"]
        order = [at for at in export.kept if at not in (target, *ends)]
        order = [*order, target] if self.site == "Canvas" else [*sorted({*order, target}), *ends]
        keys = () if is_list else export.keys

        def cell(entry: Entry, at: int) -> str:
            text = entry.row.cell(at)
            if at == target and entry in grades:
                return f"{grades[entry]:.10g}".replace(".", self._decimal_mark)
            if at in export.keys[:1] and text.isdigit():
                text = ids[entry] if id_key(ids.get(entry, "")) == id_key(text) else text
            is_key = at in keys and "=" not in text
            return "#" if at in ends else inert(text) if is_key else tables.as_text(text)

        rows = [[cell(e, at) for at in order] for e in export.entries if is_list or e in grades]
        # Only Brightspace finds a column by its title.
        titles = [
            header[at] if self.site == "Brightspace" else tables.as_text(header[at]) for at in order
        ]
        text = tables.written([titles, *rows], self.separator, self.site == "Blackboard")
        if self.site == "Blackboard" and self.separator == "\t":
            return text.encode("utf-16")
        return text.encode("utf-8-sig" if is_list else "utf-8")


def read_export(content: bytes, name: str) -> Export:
    found = tables.readings(content, name)
    exports = (read(table) for table in found for read in SITES)
    # A title such as `Students` could pass for a list's header, but has fewer that fit.
    lists = filter(None, map(sites.class_list, found))
    export = next(filter(None, exports), None) or max(
        lists, key=lambda one: len(one.table.header) - len(one.columns), default=None
    )
    if not export:
        raise CostlabError(
            f"`{name}` is not a gradebook of Canvas, Blackboard or Brightspace, nor Moodle's "
            "grading worksheet. A plain class list needs a header with `id`, `name` or both."
        )
    export.table.check()
    _check_students(export)
    return export


def _check_students(export: Export) -> None:
    table = export.table
    if not 0 < len(export.entries) <= MOST_ENTRIES:
        count = f"more than the limit of {MOST_ENTRIES:,}" if export.entries else "no"
        raise CostlabError(f"`{table.name}` has {count} students.")
    seen: dict[str, Entry] = {}
    for entry in export.entries:
        if LOST_DIGITS.fullmatch(entry.site_id):
            raise table.error(
                entry.row,
                f"a spreadsheet has shortened an id to `{entry.site_id}`. Export the file again, "
                "and give it without opening it.",
            )
        if any(entry.row.cells[len(table.header) :]):
            raise table.error(
                entry.row,
                "it has more cells than the header. Put quotes round a name or a number that has "
                f"`{table.separator}` in it.",
            )
        first = seen.setdefault(id_key(entry.site_id), entry)
        if entry.site_id and first is not entry:
            raise table.error(
                entry.row, f"`{entry.site_id}` is on line {first.row.line} too. Keep one of them."
            )
