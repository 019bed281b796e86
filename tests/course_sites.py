"""A download and an export from each course site, and a model of each site's import.

The class is the same everywhere. s001 is right, s002 has a slip and is late, s003 sent a broken
file, s004 sent nothing, s005 is excused but right, and s006 is right but has left the course.
An import returns the changes that the site would make, and fails on a file that it would refuse.
"""

import csv
import io
import re
from typing import NamedTuple

from classes import RIGHT, SLIP

WORK = {1: RIGHT, 2: SLIP, 3: RIGHT[:200], 5: RIGHT, 6: RIGHT}
LISTED = range(1, 6)
CANVAS_NAMES = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
DUE = "2026-10-01 23:59"


class Site(NamedTuple):
    download: dict
    rows: list  # of the export
    grades: object  # from an upload's bytes to the cells that it sets, by student
    recipient: object  # from the name of a feedback file to its student


def saved(rows, separator=",", encoding="utf-8", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **style).writerows(rows)
    return text.getvalue().encode(encoding)


def parsed(text, separator=","):
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    assert len({len(row) for row in rows}) == 1
    return rows


def canvas_grades(content):
    text = content.decode()
    header, *rows = max((parsed(text, mark) for mark in ",;" if mark in text[:10]), key=len)
    assert header == [*CANVAS_NAMES, "HW 2 (72)"]
    assert all(row[1] for row in rows)  # a row of Points Possible would set the points
    return {int(row[1]) - 1000: row[-1] for row in rows}  # a blank would wipe a grade


CANVAS = Site(
    {f"éins00{n}{'_LATE' * (n == 2)}_100{n}_500{n}_work.ipynb": work for n, work in WORK.items()},
    [
        [*CANVAS_NAMES, "HW 1 (71)", "HW 2 (72)", "Final Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "1,000.00", "25.00", "(read only)"],
        *(
            [f"Éin, S00{n}", f"100{n}", f"0070{n}", f"s00{n}", "A", "4.50", grade, "80.00"]
            for n, grade in zip(LISTED, ["", "", "3.00", "7.00", "EX"], strict=True)
        ),
        ["Student, Test", "1999", "", "f" * 40, "A", "", "", ""],
    ],
    canvas_grades,
    lambda name: int(re.fullmatch(r"[^/_]+(?:_LATE)?_100(\d)_500\1_work\.ipynb", name)[1]),
)

ENGLISH = (
    "Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed|"
    "Last modified (submission)|Online text|Last modified (grade)|Feedback comments"
)
GERMAN = (
    "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|"
    "Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Texteingabe online|"
    "Zuletzt geändert (Bewertung)|Feedback als Kommentar"
)


def moodle(header, word, statuses, maximum, yes_no, dates):
    header = header.split("|")
    rows = [
        [
            *(f"{word}1{n}", f"S00{n} É_in", f"s00{n}@example.invalid", statuses[n == 2], ""),
            *(maximum, yes_no[n == 5], "-" if n == 4 else dates[n == 2], "=1+1"),
            *(dates[0] if n == 1 else "-", "<p>Stored, earlier</p>" * (n < 3)),
        ]
        for n in LISTED
    ]

    def grades(content):
        text = content.decode("utf-8-sig")
        titles, *filled = parsed(text, text[len(header[0])])
        assert header[-1] not in titles  # whatever it held would replace the stored comments
        key, grade, modified = (titles.index(header[at]) for at in (0, 4, 9))
        found = {int(row[key].removeprefix(word)) - 10: row for row in filled}
        assert all(row[modified] == rows[n - 1][9] for n, row in found.items())
        return {n: row[grade] for n, row in found.items()}

    def recipient(name):
        _, number, *plugin, file = name.split("_")
        assert (plugin, file[0]) == (["assignsubmission", "file"], "/")
        return int(number) - 10

    download = {f"S00{n} É in_1{n}_assignsubmission_file/work.ipynb": w for n, w in WORK.items()}
    return Site(download, [header, *rows], grades, recipient)


MOODLE = moodle(
    ENGLISH,
    "Participant ",
    ["Submitted for grading", "Submitted for grading - 9 hours 6 mins late"],
    "25.00",
    ["Yes", "No"],
    ["Thursday, 1 October 2026, 11:59 PM", "Friday, 2 October 2026, 9:05 AM"],
)
MOODLE_IN_GERMAN = moodle(
    GERMAN,
    "Teilnehmer/in",
    ["Zur Bewertung abgegeben"] * 2,
    "25,00",
    ["Ja", "Nein"],
    ["Donnerstag, 1. Oktober 2026, 23:59", "Freitag, 2. Oktober 2026, 09:05"],
)


def blackboard_grades(content):
    is_tabbed = content.startswith(b"\xff\xfe")
    header, *rows = parsed(content.decode("utf-16" if is_tabbed else "utf-8"), ",\t"[is_tabbed])
    assert [title[-3:] for title in header if "|" in title] == ["|72"]
    return {int(row[header.index("Username")].removeprefix("0040")): row[-1] for row in rows}


BLACKBOARD = Site(
    {
        f"HW 2_0040{n}_attempt_2026-10-0{'2-00-00-00' if n == 2 else '1-23-59-59'}_work.ipynb": work
        for n, work in WORK.items()
    },
    [
        [
            *("Last Name", "First Name", "Username", "Student ID", "Last Access"),
            "Total [Total Pts: up to 35 Score] |70",
            *("HW 1 [Total Pts: 10 Score] |71", "HW 2 [Total Pts: 25 Score] |72"),
        ],
        *(
            ["Éin", f"S00{n}", f"0040{n}", f"s00{n}", "2026-10-01 10:00:00", "4.50", "4.50", grade]
            for n, grade in zip(LISTED, ["Needs Grading"] * 3 + ["7.00", "Exempt"], strict=True)
        ),
    ],
    blackboard_grades,
    None,
)


def brightspace_grades(content):
    header, *rows = parsed(content.decode(), "\t" if b"\t" in content else ",")
    assert (header[0], header[-1]) == ("OrgDefinedId", "End-of-Line Indicator")
    assert [title[:4] for title in header if "points grade" in title.lower()] in (
        ["HW 2"],
        ["hw 2"],
    )
    assert all(row[-1] == "#" for row in rows)
    return {int(row[0].removeprefix("#0070")): row[-2] for row in rows}


def brightspace_folder(n):
    return f"30{n}-88 - S00{n} Éin - Oct {'2, 2026 905 AM' if n == 2 else '1, 2026 1159 PM'}"


BRIGHTSPACE = Site(
    {f"{brightspace_folder(n)}/work.ipynb": work for n, work in WORK.items()} | {"index.html": b""},
    [
        [
            *("OrgDefinedId", "Username", "Last Name", "First Name"),
            "HW 1 Points Grade <Numeric MaxPoints:10 Weight:5>",
            "HW 2 Points Grade <Numeric MaxPoints:25 Weight:5 Category:Homework>",
            "End-of-Line Indicator",
        ],
        *(
            [f"#0070{n}", f"#s00{n}", "Éin", f"S00{n}", "4.5", grade, "#"]
            for n, grade in zip(LISTED, ["", "", "3", "7", "Exempt"], strict=True)
        ),
    ],
    brightspace_grades,
    {f"{brightspace_folder(n)}/feedback.html": n for n in WORK}.__getitem__,
)

SITES = {
    "Canvas": CANVAS,
    "Moodle": MOODLE,
    "Moodle in German": MOODLE_IN_GERMAN,
    "Blackboard": BLACKBOARD,
    "Brightspace": BRIGHTSPACE,
}
