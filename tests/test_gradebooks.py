"""From a site's download and export to the files that go back."""

import ast
import csv
import io
import json
import re

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classes import (
    RIGHT,
    SLIP,
    active_markup,
    lay_out,
    mark_of,
    marks,
    packed,
    unzipped,
    zipped,
)
from costlab.errors import CostlabError
from costlab.marking import tables
from costlab.marking.record import Copy, Rules
from course_sites import BLACKBOARD, BRIGHTSPACE, CANVAS, DUE, MOODLE, SITES, parsed, saved
from helpers import FIRST, costlab, solved

SCRIPT = "\n".join(solved()).encode()


@pytest.fixture
def fill(run, tmp_path):
    """Grade a download, if there is one, against an export's rows or bytes."""

    def filled(download, export, **options):
        (tmp_path / "export.csv").write_bytes(export if type(export) is bytes else saved(export))
        paths = [zipped(tmp_path / "download.zip", download)] if download else []
        summary = run(*paths, gradebook=tmp_path / "export.csv", **options)
        return summary, (tmp_path / "out/upload/grades.csv").read_bytes()

    return filled


def book(rows, column=None):
    copy = Copy("e.csv", rows if type(rows) is bytes else saved(rows))
    return Rules(copy, column).book(FIRST.name)


@pytest.mark.parametrize("name", SITES)
def test_from_download_and_export_to_upload(tmp_path, name):
    site = SITES[name]
    lay_out(tmp_path, {"download.zip": packed(site.download), "export.csv": saved(site.rows)})
    options = [
        "--gradebook",
        "export.csv",
        "--column",
        "hw 2",
        "--due",
        DUE,
        "--late-penalty",
        "12",
    ]
    done = costlab("grade", FIRST.name, "download.zip", "--out", "out", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    slip = "17,6" if "German" in name else "17.6"
    assert site.grades((tmp_path / "out/upload/grades.csv").read_bytes()) == {1: "25", 2: slip}
    assert f"Upload `out/upload/grades.csv` in {name.split()[0]}, at " in done.stdout
    assert re.search(r"Handed in nothing: .*S004", done.stdout)
    assert re.search(r"Not found in the export: 1\n.*(?:006|406)", done.stdout)
    rows = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
    listed = {
        int(found[1]): row for row in rows if (found := re.search(r"S00(\d)", str(row["name"])))
    }
    assert [(listed[n]["status"], listed[n]["score"], listed[n]["late"]) for n in range(1, 5)] == [
        ("graded", 10, False),
        ("graded", 7.04, True),
        ("unreadable", None, False),
        ("missing", None, False),
    ]
    assert len(rows) == 6
    if not site.recipient:
        assert not (tmp_path / "out/upload/feedback.zip").exists()
        return
    assert "upload `out/upload/feedback.zip`" in done.stdout
    files = unzipped(tmp_path / "out/upload/feedback.zip")
    replies = {site.recipient(name): content.decode() for name, content in files.items()}
    # Moodle's zip leaves out s006, whose number could be a group's.
    assert sorted(replies) == [1, 2, 3, 5, 6][: len(files)]
    assert len(files) == (4 if "Moodle" in name else 5)
    assert all(f"S00{n}" in replies[n] for n in (1, 2, 3, 5))
    assert ("7.04 of 10" in replies[2], "not a zero" in replies[3]) == (True, True)


def in_excel(rows, mark):
    """It drops leading and trailing zeros, and writes the user's decimal mark."""

    def cell(text):
        is_number = re.fullmatch(r"\d+([.,]\d\d)?", text)
        return f"{float(text.replace(',', '.')):g}".replace(".", mark) if is_number else text

    return [list(map(cell, row)) for row in rows]


def workbook(rows):
    def cell(text):
        if text.isdigit():
            return f"<c><v>{text}</v></c>"
        escaped = text.replace("&", "&amp;").replace("<", "&lt;")
        return f'<c t="inlineStr"><is><t>{escaped}</t></is></c>'

    body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    files = {
        "_rels/.rels": link.format(kinds, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets><sheet name="a" r:id="r"/>'
        "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": link.format(kinds, "worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{body}</sheetData></worksheet>",
    }
    return packed(files)


SAVINGS = {
    "with a byte-order mark": lambda rows: saved(rows, encoding="utf-8-sig"),
    "by Excel": lambda rows: saved(in_excel(rows, "."), encoding="cp1252"),
    "by a German Excel": lambda rows: saved(in_excel(rows, ","), ";", "utf-8-sig"),
    "as Unicode text": lambda rows: saved(rows, "\t", "utf-16", quoting=csv.QUOTE_ALL),
    "as a workbook": workbook,
    "on an old Mac": lambda rows: saved(rows, lineterminator="\r"),
    "under a title": lambda rows: b"sep=;\n" + saved([["Grades, autumn"], [], *rows], ";"),
    "with empty rows": lambda rows: saved([r for row in rows for r in (["", ""], [*row, "", ""])]),
    "sorted": lambda rows: saved([rows[0], *sorted(rows[1:], reverse=True)]),
    "with spaces": lambda rows: saved([[f" {cell} " for cell in row] for row in rows]),
}


@pytest.mark.parametrize("name", SITES)
def test_an_export_as_people_save_it_gives_the_same_grades(fill, name):
    site, options = SITES[name], {"column": "HW 2", "due": DUE, "late_penalty": "12"}
    clean, _ = fill(site.download, site.rows, **options)
    files = {how: save(site.rows) for how, save in SAVINGS.items()}
    if "German" not in name:
        files["in lower case"] = saved([list(map(str.lower, site.rows[0])), *site.rows[1:]])
    for how, content in files.items():
        summary, upload = fill(None, content)
        upload = upload.replace(b"hw 2 (", b"HW 2 (")
        grades = {n: float(cell.replace(",", ".")) for n, cell in site.grades(upload).items()}
        assert grades == {1: 25, 2: 17.6}, how
        for aspect in (lambda m: m.member.name), (lambda m: (m.standing, m.score)):
            assert {*map(aspect, summary.everyone)} == {*map(aspect, clean.everyone)}, how


def test_canvas_gets_its_own_separator_and_decimal_mark_back(fill):
    rows = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in CANVAS.rows]
    _, upload = fill(
        CANVAS.download, saved(rows, ";", "utf-8-sig"), column="71", late_penalty="0,1"
    )
    assert [row[-1] for row in parsed(upload.decode(), ";")[:3]] == ["HW 1 (71)", "1000", "799,2"]


def test_an_english_moodle_gets_a_point_whatever_a_spreadsheet_wrote():
    gradebook = book(saved(MOODLE.rows, ";").replace(b"25.00", b"25,00"))
    assert MOODLE.grades(gradebook.filled({gradebook.export.entries[0]: 7.5}, {})) == {1: "7.5"}


@pytest.mark.parametrize("site", [CANVAS, BLACKBOARD, BRIGHTSPACE])
def test_an_unclear_column_names_the_candidates(site):
    for asked, said in (None, "unclear"), ("HW", "unclear"), ("HW 3", "No column"):
        with pytest.raises(CostlabError, match=f"{said}.*`HW 1 .*`HW 2 ") as refusal:
            book(site.rows, asked)
        assert not re.search("`Total|Final", str(refusal.value))


@pytest.mark.parametrize(
    ("titles", "asked", "chosen"),
    [
        (["HW 10", "HW 1: lines"], "hw 1", 1),
        (["HW 1 again", "HW 1"], "HW 1", 1),
        (["Quiz", "Lab 2: Absolute Error"], None, 1),
        (["Quiz", "Quiz"], "70", 0),
        (["Quiz", "Quiz"], "Quiz (71)", 1),
        (["Lab"], None, 0),
        (["HW 10"], "HW 1", None),
        (["absolute-error", "absolute-error again"], None, None),
    ],
)
def test_which_column_is_meant(titles, asked, chosen):
    header = ["Student", "ID", "Section", *(f"{t} ({70 + n})" for n, t in enumerate(titles))]
    rows = [header, ["Points Possible", "", "", *["5"] * len(titles)], ["s001", "1"]]
    if chosen is None:
        with pytest.raises(CostlabError, match="--column"):
            book(rows, asked)
    else:
        assert book(rows, asked).column.at == 3 + chosen


def test_the_only_column_is_not_taken_if_it_has_another_title_and_any_grade():
    rows = [["Student", "ID", "Section", "Exam (70)"], ["Points Possible", "", "", "10"]]
    with pytest.raises(CostlabError, match="unclear which column"):
        book([*rows, ["s001", "1", "", "9.5"], ["s002", "2"], ["s003", "3"]])


def test_the_column_is_remembered_by_its_id(fill):
    fill(CANVAS.download, CANVAS.rows, column="HW 2")
    renamed = changed(CANVAS.rows, "HW 1 (71),HW 2", "HW 2 review (71),Homework 2")
    assert b"Section,Homework 2 (72)" in fill(None, renamed)[1]
    with pytest.raises(CostlabError, match="lacks the column"):
        fill(None, changed(CANVAS.rows, "(72)", "(90)"))


def test_a_lists_own_column_is_filled_and_scaled(fill):
    rows = [
        ["Name", "Statistics"],
        ["ID", "Name", "Absolute error (out of 20)"],
        ["s001"],
        ["s002", "", "EX"],
    ]
    _, upload = fill({"s001.ipynb": SLIP, "s002.ipynb": RIGHT}, rows)
    assert upload.splitlines()[1:] == [b"s001,,16", b"s002,,EX"]


def changed(rows, old, new):
    return saved(rows).replace(old.encode(), new.encode())


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (changed(CANVAS.rows, "1002", "1.002E+15"), "line 5: a spreadsheet has shortened"),
        (changed(CANVAS.rows, "1002", "1001"), "`1001` is on line 4 too"),
        (changed(CANVAS.rows, '"Éin, S002"', "Éin, S002"), "line 5: it has more cells"),
        (changed(CANVAS.rows, '"Éin, S002"', '"Éin S002'), "line 5: a cell starts with"),
        (saved([row for row in CANVAS.rows if "Points" not in row[0]]), "no maximum"),
        (changed(CANVAS.rows, "25.00", "0.00"), "no maximum"),
        (changed(BLACKBOARD.rows, "25 Score", "25 Letter"), "no maximum"),
        (changed(BLACKBOARD.rows, "25 Score", "1.000 Score"), "thousands or decimals"),
        (changed(MOODLE.rows, "25.00", "Fail/Pass").replace(b"Maximum Grade", b"Scale"), "no max"),
        (saved(CANVAS.rows[:3]), "has no students"),
        (b"s001,A\ns002,B\n", "needs a header"),
        (b"", "needs a header"),
        (packed({"s001.py": b""}), "not a table"),
    ],
    ids=range(13),
)
def test_an_export_that_cannot_be_trusted_is_refused_with_the_cause(content, said):
    with pytest.raises(CostlabError, match=said):
        book(content, "HW 2")


def test_canvas_goes_by_id_alone_and_says_what_it_would_lower(fill):
    download = {"éins002_1001_5001_a.ipynb": SLIP, "éins002_1007_5002_a.ipynb": RIGHT}
    rows = changed(CANVAS.rows, "s001,A,4.50,", "s001,A,4.50,24")
    summary, upload = fill(download, rows, column="72")
    assert CANVAS.grades(upload) == {1: "20"}
    assert "Lowered by the upload" in [concern.title for concern in summary.concerns]
    assert "lowers their grade from 24 to 20" in mark_of(summary, "éins002 (1001)").notes[0]


def test_a_moodle_group_goes_to_its_members_and_not_to_the_owner_of_its_number(fill, run, tmp_path):
    groups = ["Group", "Blue", "Red", "Red", "", "Blue"]
    rows = [[*row[:4], group, *row[4:]] for row, group in zip(MOODLE.rows, groups, strict=True)]
    download = {f"{n}_11_assignsubmission_file/a.ipynb": SLIP for n in ("Red", "Green")}
    summary, upload = fill(download, rows)
    assert MOODLE.grades(upload) == {2: "20", 3: "20"}
    assert [*map(MOODLE.recipient, unzipped(tmp_path / "out/upload/feedback.zip"))] == [2, 3]
    assert "who has another name" in mark_of(summary, "Green").notes[0]
    (tmp_path / "out/adjustments.csv").write_text(
        "student,exercise,points\nRed,cost,1\n12,predict,0"
    )
    assert MOODLE.grades(fill(None, rows)[1]) == {2: "17.5", 3: "22.5"}
    lay_out(
        tmp_path, {"out/adjustments.csv": b"student,exercise,points\nBlue,total,0", "a.py": SCRIPT}
    )
    for student in "12", "Red":
        run(tmp_path / "a.py", add=True, student=student)
    assert MOODLE.grades(fill(None, rows)[1]) == {1: "0", 2: "25", 3: "25"}


def test_without_a_worksheet_feedback_is_held_back_from_what_looks_like_a_group(run, tmp_path):
    names = ["Team 1_11", "S002 Éin_12", "Default"]
    download = {f"{name}_assignsubmission_file/a.ipynb": RIGHT for name in names}
    run(zipped(tmp_path / "download.zip", download))
    assert [*map(MOODLE.recipient, unzipped(tmp_path / "out/upload/feedback.zip"))] == [2]


@pytest.mark.parametrize("sent", [[1], [1, 2]])
def test_blind_marking_in_moodle(fill, sent):
    download = {f"Participant_1{n}_assignsubmission_file/a.ipynb": RIGHT for n in sent}
    _, upload = fill(download, [[row[0], *row[3:]] for row in MOODLE.rows])
    assert MOODLE.grades(upload) == dict.fromkeys(sent, "25")


def test_namesakes_get_no_grade_until_one_is_named(fill, run, tmp_path):
    rows = changed(BRIGHTSPACE.rows, "S002", "S001")
    folders = [f"30{n}-88 - {name} - Oct 1, 2026 905 PM" for n, name in enumerate(NAMES, 1)]
    summary, upload = fill({f"{name}/a.ipynb": RIGHT for name in folders}, rows, column="HW 2")
    assert BRIGHTSPACE.grades(upload) == {3: "25"}
    assert "fits several" in mark_of(summary, "S001 Éin").notes[0]
    assert "may be theirs" in mark_of(summary, "00702").notes[0]
    folder = lay_out(tmp_path / folders[0], {"a.ipynb": RIGHT})
    assert "S001 Éin" not in marks(run(folder, add=True, student="s002"))
    upload = (tmp_path / "out/upload/grades.csv").read_bytes()
    assert BRIGHTSPACE.grades(upload) == {2: "25", 3: "25"}
    assert f"{folders[0]}/feedback.html" in unzipped(tmp_path / "out/upload/feedback.zip")


NAMES = ["S001 Éin", "S003 Ein - 00703", "S004 Éin", "Éin, S004"]


@pytest.mark.parametrize(
    "listing",
    [
        "id,name\ns001,One Éin\n007,Two Éin\ns003,Three Éin\ns004,Four Éin",
        "Students\n\nLast name;First name;E-mail\n"
        "Éin;One;s001@example.invalid\nÉin;Two;7@example.invalid\nÉin;Three;\nÉin;Four;",
        "Student\tStudent ID\nÉin, One\tS001\nÉin, Two\t7\nÉin, Three\tS003\nÉin, Four\tS004",
    ],
)
def test_a_plain_class_list(run, tmp_path, listing):
    files = {"s001.ipynb": RIGHT, "007.ipynb": SLIP, "three_ein.ipynb": RIGHT, "s009.ipynb": SLIP}
    folder = lay_out(tmp_path / "class", files | {"list.csv": listing.encode()})
    for summary in run(folder, gradebook=folder / "list.csv"), run(folder):
        by_name = {re.sub(r"Éin|\W", "", m.member.name or ""): m.score for m in summary.everyone}
        assert by_name == {"One": 10, "Two": 8, "Three": 10, "Four": None, "": 8}
    upload = (tmp_path / "out/upload/grades.csv").read_text("utf-8-sig")
    rows = parsed(upload, summary.marks.book.separator)
    assert [row[-1] for row in rows] == [FIRST.name, "10", "8", "10", ""]


def test_canvass_squashed_names_match_a_lists_whichever_comes_first(fill):
    _, upload = fill(CANVAS.download, [["name"], ["S001 Éin"]])
    assert upload.decode().endswith("S001 Éin,10\r\n")
    _, upload = fill({"zeins001_1001_5001_a.ipynb": SLIP}, [["name"], ["S001 Zein"]])
    assert upload.endswith(b"S001 Zein,8\r\n")


def test_a_lists_own_numbers_are_not_taken_for_a_sites_ids(fill):
    rows = [["number", "name"], ["12", "S001 É in"], ["11", "S002 É in"]]
    assert fill(MOODLE.download, rows)[1].split()[1:4:2] == [b"12,S001", b"in,10"]
    rows = [["number", "name"], ["1002", "Éin, S001"], ["1001", "Éin, S002"]]
    summary, _ = fill(CANVAS.download, rows)
    assert "but its name that of" in mark_of(summary, "éins001").notes[0]


def test_canvas_feedback_is_the_kind_of_file_that_came_in(run, tmp_path):
    sent = {
        "ipynb": SLIP,
        "py": SCRIPT,
        "zip": packed({"a.py": SCRIPT}),
        "pdf": b"%PDF",
        "doc": b"",
    }
    download = {f"s_{kind}_100{n}_500{n}_a.{kind}": sent[kind] for n, kind in enumerate(sent)}
    run(zipped(tmp_path / "download.zip", download))
    attack = "<img src=x onerror=alert(1)>\n\nimport os\x0c$\\href{x}$"
    rows = [["student", "comment"], *([f"100{n}", attack] for n in range(3))]
    (tmp_path / "out/adjustments.csv").write_bytes(saved(rows))
    summary = run()
    replies = unzipped(tmp_path / "out/upload/feedback.zip")
    assert replies.keys() == {name for name in download if not name.endswith("doc")}
    assert "can't take feedback for `s_doc`" in summary.upload.steps("")[-1]
    by_kind = {name.rpartition(".")[2]: content for name, content in replies.items()}
    notebook = nbformat.reads(by_kind["ipynb"].decode(), 4)
    nbformat.validate(notebook)
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert ("&lt;img" in prose, active_markup(prose), "$" in prose) == (True, [], False)
    assert "np.mean(w * x + b - y)" in notebook.cells[-1].source
    assert (ast.parse(by_kind["py"]).body, b"import os" in by_kind["py"]) == ([], True)
    assert b"10 of 10" in unzipped(io.BytesIO(by_kind["zip"]))["feedback.html"]
    assert by_kind["pdf"].startswith(b"%PDF")


def test_text_in_an_export_stays_text(tmp_path):
    attack = '=cmd|x;@a<img src=x onerror=alert(1)>"\x1b[2J'
    rows = [[attack if "Éin" in cell or cell == "A" else cell for cell in r] for r in CANVAS.rows]
    lay_out(tmp_path, {"class.zip": packed(CANVAS.download), "export.csv": saved(rows)})
    options = ["--out", "out", "--gradebook", "export.csv", "--column", "72"]
    printed = costlab("grade", FIRST.name, "class.zip", *options, cwd=tmp_path).stdout
    assert ("\x1b" in printed, "\\x1b[2J" in printed) == (False, True)
    for page in (tmp_path / "out").rglob("*.html"):
        assert active_markup(page.read_text()) == ["script"] * (page.name == "report.html")
    for name in "grades.csv", "upload/grades.csv":
        rows = parsed((tmp_path / "out" / name).read_text("utf-8-sig"))
        cells = [cell for row in rows for cell in row]
        assert [cell for cell in cells if re.search("(^|;)[=@]", cell)] == []
        assert any(cell.startswith("'=cmd") for cell in cells)


@given(
    st.integers(0, 10**8),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ",")]),
)
def test_a_number_reads_the_same_in_any_style(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate(dict(zip(b",.", marks, strict=True)))
    assert tables.number(text) == hundredths / 100


@given(st.floats(0, 10), st.sampled_from(["0.5", "7", "33.335", "100"]))
def test_a_scaled_grade_is_near_its_share_and_never_over_the_maximum(score, maximum):
    gradebook = book(changed(MOODLE.rows, "25.00", maximum))
    for points in score, 10:
        scaled = gradebook.scaled(points, 10)
        assert scaled <= float(maximum)
        assert scaled == pytest.approx(points / 10 * float(maximum), abs=0.00501)


CELLS = st.sampled_from(["", "-", '"', "7", "a,b", "ID", "Name", "Grade", "x (1)", "a |1", "1:00"])


@given(st.sampled_from(list(SITES)), st.lists(st.tuples(st.integers(0), st.integers(0), CELLS)))
def test_a_spoilt_export_is_filled_in_or_refused_but_never_crashes(name, edits):
    rows = [list(row) for row in SITES[name].rows]
    for row, column, text in edits:
        rows[row % len(rows)][column % len(rows[0])] = text
    try:
        gradebook = book(rows, "HW 2")
    except CostlabError as refusal:
        assert "e.csv" in str(refusal)
    else:
        assert b"77" in gradebook.filled(dict.fromkeys(gradebook.export.entries, 77), {})
