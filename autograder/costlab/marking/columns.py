"""Which column of an export is the assignment's. A wrong guess would overwrite other grades."""

import re

from costlab_kit.judging import wording

from ..errors import CostlabError
from . import tables
from .export import LIST, Column, Export
from .names import words

MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def choose(
    export: Export, asked: str | None, filled: tuple[str, str] | None, assignment: str
) -> tuple[Column, float | None]:
    """The column and its maximum. `filled` is the site and the key of an earlier choice."""
    name = export.table.name
    if export.site not in (LIST, "Moodle") and filled and filled[0] == export.site:
        found = [one for one in export.columns if one.key == filled[1]]
        problem = f"`{name}` lacks the column that was filled in before."
    else:
        found = _candidates(export, asked, assignment)
        problem = f"It is unclear which column of `{name}` is for `{asked or assignment}`."
        problem = f"No column of `{name}` is called `{asked}`." if asked and not found else problem
    if len(found) == 1:
        return found[0], _maximum(export, found[0])
    if not export.columns:
        raise CostlabError(f"`{name}` has no column for points. Export it with the assignment's.")
    candidates = wording.series(export.table.header[one.at] for one in found or export.columns)
    raise CostlabError(f"{problem} Give `--column` the title or the id of one of {candidates}.")


def _candidates(export: Export, asked: str | None, assignment: str) -> list[Column]:
    header, columns, wanted = export.table.header, export.columns, _plain(asked or assignment)
    if export.site == "Moodle":
        return list(columns)
    exact = [one for one in columns if wanted in map(_plain, (one.title, header[one.at]))]
    part = re.compile(rf"(?<!\d){re.escape(wanted)}(?!\d)")  # `HW 1` is not `HW 10`
    like = [one for one in columns if part.search(_plain(one.title))]
    if export.site == LIST:
        return exact or like or [Column(len(header), asked or assignment, None)]
    if asked:
        return exact or [one for one in columns if one.key == asked] or like
    # The only column will do, unless it has grades, which may be an earlier assignment's.
    grades = [entry.row.cell(one.at) for one in columns[:1] for entry in export.entries]
    is_graded = any(tables.number(grade) is not None for grade in grades)
    return like or (list(columns) if len(columns) == 1 and not is_graded else [])


def _plain(text: str) -> str:
    return " ".join(words(text))


def _maximum(export: Export, column: Column) -> float | None:
    if column.maximum is None:
        return None
    where = f"The column `{export.table.header[column.at]}` of `{export.table.name}`"
    if not (maximum := tables.number(column.maximum)) or maximum < 0:
        raise CostlabError(
            f"{where} has no maximum in points, so scores can't be scaled to it. In {export.site}, "
            "have the assignment graded and shown in points, then export again and delete no rows."
        )
    if export.site != "Moodle" and MAY_BE_THOUSANDS.fullmatch(column.maximum):
        raise CostlabError(
            f"{where} has the maximum `{column.maximum}`, which may be thousands or decimals. "
            "Write it without the mark, or with another number of decimals."
        )
    return maximum
