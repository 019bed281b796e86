"""Read the gradebooks of Canvas, Blackboard and Brightspace, and plain class lists.

Each reader returns None for a table that is not its own.
"""

import re

from .export import EMAIL, FIRST_NAME, LAST_NAME, LIST, Column, Entry, Export, full_name
from .names import squashed
from .tables import Row, Table

CANVAS_COLUMN = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
CANVAS_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)", re.IGNORECASE)
# The import is particular about these, and about their order.
CANVAS_HEADERS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
CANVAS_TESTER = re.compile(r"Student, Test|Test Student|[0-9a-f]{40}", re.IGNORECASE)
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?) *(?:\[[^\[\]:]*: *(?P<sum>[^\d\]]*)(?P<maximum>\d[\d.,]*)(?P<kind>[^\]]*)\])?"
    r" *\|(?P<id>\d+)"
)
NOT_POINTS = re.compile(r"percent|pro[zc]ent|po[ur]+cent|letter|text|complete", re.IGNORECASE)
USERNAME = (
    r"username|benutzername|nombredeusuario|nomdutilisateur|gebruikersnaam|nomede\w+|nomeutente"
)
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*) Points Grade(?: *<[^<>]*?MaxPoints: *(?P<maximum>[\d.,]+)[^<>]*>)?", re.I
)
ID = (
    r"(?:student|user|login|sis|sisuser|sislogin|canvas|net|campus)?id|idnumber|identifier|login|"
    rf"student(?:no|nr|number)|number|matri[kc]\w*|numero\w*|identifiant|kennung|{USERNAME}"
)
NAME = r"(?:full|student|display)?name|vollstandigername|nomcomplet|nombrecompleto|naam|nome"
OUT_OF = re.compile(r"(?:out of|[ (]/) *(\d+(?:[.,]\d+)?)", re.IGNORECASE)


def _cells(row: Row, columns: list[int]) -> list[str]:
    return [row.cell(at) for at in columns]


def canvas(table: Table) -> Export | None:
    found = {table.column(squashed(header)): header for header in CANVAS_HEADERS}
    spelling = {at: header for at, header in found.items() if at is not None}
    key, name = table.column("id"), table.column("student|lastname")
    titles = {
        at: title
        for at, header in enumerate(table.header)
        if (title := CANVAS_COLUMN.fullmatch(header)) and not CANVAS_TOTAL.search(header)
    }
    if key is None or name is None or not titles or "Section" not in spelling.values():
        return None
    first, others = table.column("firstname"), table.columns("sis(?:user|login)id|integrationid")
    points = next((row for row in table.rows if not row.cell(key) and row.cell(name)), None)
    entries = [
        Entry(
            row,
            row.cell(key),
            full_name(row, name, first),
            _cells(row, others),
            is_test=any(
                map(CANVAS_TESTER.fullmatch, [full_name(row, name, first), *row.cells[:5]])
            ),
        )
        for row in table.rows
        if row.cell(key)
    ]
    columns = [
        Column(at, title["title"], points.cell(at) if points else "", title["id"])
        for at, title in titles.items()
    ]
    return Export("Canvas", table, entries, columns, [key], list(spelling), ",;", spelling)


def blackboard(table: Table) -> Export | None:
    found = {
        at: title
        for at, header in enumerate(table.header)
        if (title := BLACKBOARD_COLUMN.fullmatch(header))
    }
    key, last, first = map(table.column, (USERNAME, LAST_NAME, FIRST_NAME))
    if key is None and found and min(found) >= 3:  # in any language, these three come first
        last, first, key = range(3)
    if key is None or not found:
        return None
    columns = [
        Column(
            at,
            title["title"],
            "" if NOT_POINTS.search(kind) else title["maximum"] or "",
            title["id"],
        )
        for at, title in found.items()
        if not title["sum"]  # a total's is "up to" so many points
        for kind in [title["kind"] or ""]
    ]
    others = [at for at in table.columns(f"{ID}|{EMAIL}") if at != key]
    entries = [
        Entry(
            row,
            row.cell(key),
            full_name(row, last, first),
            _cells(row, others),
            is_test=row.cell(key).endswith("_previewuser"),
        )
        for row in table.rows
        if row.cell(key)
    ]
    kept = sorted(at for at in (last, first, key) if at is not None)
    spelling = dict.fromkeys(table.columns("username"), "Username")
    return Export("Blackboard", table, entries, columns, [key], kept, ",\t", spelling)


def brightspace(table: Table) -> Export | None:
    headers = ("OrgDefinedId", "Username", "End-of-Line Indicator")
    spelling = {at: header for header in headers for at in table.columns(squashed(header))}
    keys = [*table.columns("orgdefinedid"), *table.columns("username")]
    columns = [
        Column(at, title["title"], title["maximum"] or "", squashed(title["title"]))
        for at, header in enumerate(table.header)
        if (title := BRIGHTSPACE_COLUMN.fullmatch(header))
    ]
    if not keys or not (columns or headers[-1] in spelling.values()):
        return None
    last, first, emails = table.column(LAST_NAME), table.column(FIRST_NAME), table.columns(EMAIL)
    entries = [
        Entry(row, ids[0], full_name(row, last, first), [*ids[1:], *_cells(row, emails)])
        for row in table.rows
        if (ids := [cell.lstrip("#") for cell in _cells(row, keys) if cell.strip("#")])
    ]
    kept = sorted({*spelling, *(at for at in (last, first) if at is not None)})
    return Export("Brightspace", table, entries, columns, keys, kept, ",\t", spelling)


def class_list(table: Table) -> Export | None:
    ids, first = [*table.columns(ID), *table.columns(EMAIL)], table.column(FIRST_NAME)
    name = next(iter([*table.columns(LAST_NAME), *table.columns(NAME)]), None)
    for at in table.columns("students?"):  # which is whichever of the two the list lacks
        if name is None and table.columns(ID):
            name = at
        else:
            ids.insert(len(table.columns(ID)), at)
    if not ids and name is None and first is None:
        return None
    if table.columns(NAME) and not table.columns(LAST_NAME) and first is not None:
        # Beside a first name, `Name` is the last, unless it has both.
        is_whole = all(row.cell(first) in row.cell(name) for row in table.rows)
        first = None if is_whole else first
    entries = [
        Entry(row, next(iter(own), ""), full_name(row, name, first), own[1:])
        for row in table.rows
        if row.cells != table.header
        and ((own := list(filter(None, _cells(row, ids)))) or full_name(row, name, first))
    ]
    about = {*ids, name, first}
    columns = [
        Column(at, text, found[1] if (found := OUT_OF.search(text)) else None)
        for at, text in enumerate(table.header)
        if at not in about
    ]
    kept = range(len(table.header))
    return Export(LIST, table, entries, columns, ids[:1], kept, table.separator)
