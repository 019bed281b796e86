"""Read Moodle's grading worksheet. Its headers are translated, so its cells say which is which."""

import re
from collections.abc import Callable
from statistics import mode

from .export import Column, Entry, Export
from .tables import Table, number

IDENTIFIER = re.compile(r"(?P<word>\D{2,40}?)\s*(?P<id>\d+)")
DATE = re.compile(r"-|(?=.{,60}$).*\d:\d\d.*")
STATUS = r"(?:stat[uo]|estad|etat)\w*"
LATE = re.compile(r"\blate\b|spät|retard|tarde|retras|atras|ritardo|te laat", re.IGNORECASE)
EXTENSION = re.compile(r"extensi|verlänger|prolong|pr[óo]rr?oga|uitstel", re.IGNORECASE)
LOCKED = re.compile(r"n(?:o|on|ein|ee|ão|ej|ei|ie|e)|ei|нет|否|いいえ", re.IGNORECASE)


def moodle(table: Table) -> Export | None:
    key = table.column("identifier") or 0
    rows = [row for row in table.rows if IDENTIFIER.fullmatch(row.cell(key))]
    is_header = table.columns("identifier") or rows[:1] == table.rows[:1]
    if not rows or not is_header or IDENTIFIER.fullmatch(table.header[key]):
        return None

    def where(holds: Callable[[list[str]], object]) -> list[int]:
        return [at for at in range(len(table.header)) if holds([row.cell(at) for row in rows])]

    dates = where(lambda cells: all(map(DATE.fullmatch, cells)))
    constant = where(lambda cells: len(set(cells)) == 1 and number(cells[0]) is not None)
    guessed = [at for at in constant if at > key + 1 and at < max(dates, default=0)][-1:]
    maximum = next(iter(table.columns("maximumgrade") or guessed), None)
    grade = table.column("grade") or (maximum - 1 if maximum else None)
    if grade is None or not (dates or table.columns("lastmodifiedgrade")):
        return None
    # Before the grade, dates are those of overrides.
    dates = [at for at in dates if at > grade or table.column("lastmodifiedgrade") == at]
    status, name = table.column(STATUS), table.column("fullname")
    if name is None and grade > 2 and status != 1:  # blind marking leaves it out
        name = 1
    sent = table.column("lastmodifiedsubmission") or (dates[0] if dates[1:] else None)
    can_change = table.column("gradecanbechanged") or (maximum + 1 if maximum else None)
    about = [at for at in range(grade) if at not in (key, name)]
    others = [at for at in about if at != status]
    ids = [at for at in where(_are_ids) if at in others]
    entries = [
        Entry(
            row,
            re.sub(r"\D", "", row.cell(key)),
            row.cell(name),
            [row.cell(key), *map(row.cell, ids)],
            [cell for cell in map(row.cell, others) if "@" not in cell],
            is_locked=bool(LOCKED.fullmatch(row.cell(can_change))),
            # In some languages, work that is overdue has the same word.
            late=bool(LATE.search(row.cell(status))) and row.cell(sent) != "-",
            handed_in=row.cell(sent).strip("-"),
            has_extension=bool(EXTENSION.search(row.cell(status))),
        )
        for row in rows
    ]
    # The import replaces a stored comment with whatever the file has, so that column stays out.
    needed = {key, name, *about, maximum, can_change, *dates, *table.columns("lastmodified.*")}
    headers = ("Identifier", "Grade", "Last modified (grade)")
    spelling = {
        at: header
        for header in headers
        for at, text in enumerate(table.header)
        if text.casefold() == header.casefold()
    }
    column = Column(grade, table.header[grade], mode(row.cell(maximum) for row in rows))
    kept = sorted(at for at in needed if at is not None)
    return Export("Moodle", table, entries, [column], [key], kept, ",;\t", spelling)


def _are_ids(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) and not any(" " in cell for cell in filled)


def moodle_reply(name: str, participant: str) -> str:
    """The import cuts a name at its underscores, and skips one that looks hidden."""
    plain = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
    return f"{plain}_{participant}_assignsubmission_file_/feedback.html"
