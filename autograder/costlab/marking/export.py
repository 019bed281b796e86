"""What a course site's export has to say, whichever site it is from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .tables import Row, Table

LIST = "a class list"
LAST_NAME = r"(?:student)?(?:last|family|sur)name|last|nachname|nom|nomdefamille|apellidos?"
FIRST_NAME = r"(?:student)?(?:first|given|fore)names?|first|vorname|prenom|nombre"
EMAIL = r"(?:student|adresse|direccionde)?(?:e?mail(?:add?resse?)?|courriel|correo\w*)"
EXCUSED = re.compile(
    r"(?:ex|excused|exempt\w*|exent\w+|befreit|vrijgesteld|n/a)(?: *\(.*\))?", re.IGNORECASE
)
LOST_DIGITS = re.compile(r"#?\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Entry:
    """A student in the export."""

    row: Row
    site_id: str  # by which the site's import knows them
    name: str
    other_ids: Sequence[str] = ()
    groups: Sequence[str] = ()  # the cells that may name their group
    is_test: bool = False  # the site's own, for trying a course out
    is_locked: bool = False
    late: bool = False
    handed_in: str = ""
    has_extension: bool = False

    @property
    def ids(self) -> list[str]:
        given = [one for one in (self.site_id, *self.other_ids) if one]
        return [*given, *(one.partition("@")[0] for one in given if "@" in one[1:])]


class Column(NamedTuple):
    """One that takes an assignment's grades."""

    at: int
    title: str
    maximum: str | None  # None where scores go in unscaled
    key: str = ""  # by which the import knows it


@dataclass(frozen=True)
class Export:
    site: str
    table: Table
    entries: Sequence[Entry]
    columns: Sequence[Column]
    keys: Sequence[int]  # the columns by which the import knows a student
    kept: Sequence[int]  # the columns that an upload needs beside the grades
    separators: str  # that the site's import reads
    spelling: dict[int, str] = field(default_factory=dict)  # of headers, as the import needs it


Reader = Callable[[Table], Export | None]


def full_name(row: Row, last: int | None, first: int | None) -> str:
    return ", ".join(filter(None, (row.cell(last), row.cell(first))))
