"""Tables as people save them: in any separator or decimal mark, under a title, or as a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import CostlabError
from ..text import decoded, inert
from .names import squashed

LARGEST = 50_000_000  # bytes
MOST_TITLES = 20  # rows above the header
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}")
NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)", re.ASCII)
GROUPED = re.compile(r"\d{1,3}(?P<mark>[., '])\d{3}(?:(?P=mark)\d{3})*(?!(?P=mark))[.,]\d+")

csv.field_size_limit(LARGEST)  # Moodle's worksheet holds whatever students typed


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str
    titles: Sequence[Row]  # above the header
    header: list[str]
    rows: Sequence[Row]
    separator: str
    fault: str = ""  # why the rows can't be trusted, should this be the right reading

    def columns(self, titles: str) -> list[int]:
        """Those whose header matches the pattern, in lower case and without its spaces."""
        return [at for at, text in enumerate(self.header) if re.fullmatch(titles, squashed(text))]

    def column(self, titles: str) -> int | None:
        return next(iter(self.columns(titles)), None)

    def error(self, row: Row, problem: str) -> CostlabError:
        return CostlabError(f"`{self.name}`, line {row.line}: {problem}")

    def check(self) -> None:
        if self.fault:
            raise CostlabError(self.fault)


def content_of(path: Path) -> bytes:
    if not path.is_file():
        raise CostlabError(f"`{path}` {'is not a file' if path.exists() else 'does not exist'}.")
    if path.stat().st_size > LARGEST:
        raise CostlabError(f"`{path}` is larger than the limit of {LARGEST // 10**6} MB.")
    return path.read_bytes()


def readings(content: bytes, name: str) -> list[Table]:
    """Each choice of header and separator, likeliest first. The caller knows the right header."""
    sheets = _sheets(content, name) if content.startswith(WORKBOOKS) else _splits(content, name)
    found = [
        (row.line, -len(row.cells), Table(name, rows[:at], row.cells, rows[at + 1 :], *how))
        for rows, *how in sheets
        for at, row in enumerate(rows[: MOST_TITLES + 1])
    ]
    return [table for *_, table in sorted(found, key=lambda one: one[:2])]


def _splits(content: bytes, name: str) -> Iterator[tuple[list[Row], str, str]]:
    text, encoding = decoded(content, "windows-1252")  # a guess often misreads so short a file
    if not encoding.startswith("utf") and NOT_WESTERN.search(content):
        raise CostlabError(f"`{name}` is in an encoding that may be misread. Save it as CSV UTF-8.")
    for separator in SEPARATORS:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows, line, fault = [], 1, ""
        while True:
            try:
                rows += _filled(line, next(reader))
            except StopIteration:
                break
            except csv.Error:
                fault = fault or (
                    f"`{name}`, line {line}: a cell starts with `\"` but doesn't end with one. "
                    "Put quotes round the whole cell, and double those inside it."
                )
            line = reader.line_num + 1
        yield rows, separator, fault


def _sheets(content: bytes, name: str) -> Iterator[tuple[list[Row], str, str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(one, load_merged_cells=False) for one in book.sheet_names]
    except CalamineError as error:
        raise CostlabError(f"`{name}` is a zip or a damaged workbook, not a table.") from error
    for values in (sheet.to_python(skip_empty_area=False) for sheet in sheets):
        texts = ([f"{v:.15g}" if isinstance(v, float) else str(v) for v in row] for row in values)
        yield [row for line, cells in enumerate(texts, 1) for row in _filled(line, cells)], ",", ""


def _filled(line: int, cells: list[str]) -> list[Row]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [Row(line, cells)] if cells else []


def number(text: str) -> float | None:
    """With either decimal mark. Thousands are taken as such only where decimals follow."""
    if grouped := GROUPED.fullmatch(text := re.sub(r"\s", " ", text)):
        text = text.replace(grouped["mark"], "")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    marks = (re.search(r"[.,](?=\d+$)", cell) for cell in cells if number(cell) is not None)
    return next((found[0] for found in marks if found), None)


def as_text(cell: str) -> str:
    """A spreadsheet would run a formula, also after a semicolon where that is its separator."""
    if cell == "-" or NUMBER.fullmatch(cell):
        return cell
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", inert(cell))


def written(rows: Iterable[Iterable[str]], separator: str = ",", quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return text.getvalue()
