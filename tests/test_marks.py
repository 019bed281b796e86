"""Adjustments and lateness."""

import json
import shutil
from datetime import datetime

import pytest

from classes import (
    CLASS,
    HEADER,
    RIGHT,
    SLIP,
    lay_out,
    mark_of,
    marks,
    unzipped,
    words_of,
    zipped,
)
from costlab.errors import CostlabError
from costlab.grading.grader import Grader
from costlab.marking import times
from course_sites import BLACKBOARD, CANVAS, DUE, MOODLE, saved
from helpers import DATA, FIRST, costlab


def test_adjustments_need_no_download_or_grading_and_outlive_a_regrade(
    listed_class, adjust, run, out
):
    content = (
        HEADER + "Two Ein,cost,1.5,Nearly right\ns001,,,<b>Well done\ns003,total,6\ns004,total,0"
    )
    expected = {"s001": 10, "s002": 9.5, "s003": 6, "s004": 0}
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(Grader, "confined")
        moved = listed_class.rename(listed_class.with_name("elsewhere"))
        (listed_class.parent / "list.csv").unlink()
        assert marks(adjust(content)) == expected
    assert marks(run(moved)) == expected
    assert (out / "adjustments.csv").read_text() == content
    assert "set this to 1.5, from 0. Your instructor: Nearly right" in words_of(
        out / "feedback/s002.html"
    ).replace(".Your", ". Your")
    assert "<b>Well done" in words_of(out / "feedback/s001.html")
    assert "set the total to 6" in words_of(out / "feedback/s003.html")
    rows = json.loads((out / "results.json").read_text())["submissions"]
    assert [(row["status"], row["judged_score"]) for row in rows] == [
        ("graded", score) for score in (10, 8, None, None)
    ]
    assert rows[1]["exercises"][-1]["points"] == 1.5
    assert marks(adjust(HEADER)) == {"s001": 10, "s002": 8, "s003": None, "s004": None}
    assert not list(out.glob("earlier*"))


def test_marking_some_exercises_by_hand_says_which_have_no_points(listed_class, adjust, out):
    mark = mark_of(adjust(HEADER + "s003,predict,2\ns004,cost,,Where is it?"), "s003")
    assert (mark.score, "no points for `absolute_error`" in mark.notes[0]) == (2, True)
    assert "Where is it?" in words_of(out / "feedback/s004.html")


def test_adjustments_as_people_save_them(listed_class, adjust):
    rows = [["student", "exercise", "points", "comment"], ["s002", "cost", "1.5", "Très, bien"]]
    for content in (
        saved(rows, encoding="utf-8-sig"),
        saved(rows, "\t", "utf-16"),
        saved([row[::-1] for row in rows]),
        "Student;Exercise;Points;Comment\r\n;;;\r\nS002;Cost;1,5;Très, bien\r\n".encode("cp1252"),
        "Week 1, late\n\nSTUDENT, EXERCISE, POINTS, COMMENTS\n\n s002 ,cost(), 1.50, Très, bien",
        'student,exercise,points,comment,# by\ns002,cost,"1,5","Très, bien",me\ns002,cost,1.5',
        HEADER + saved(rows).decode(),
    ):
        mark = mark_of(adjust(content), "s002")
        assert (mark.score, mark.adjustments.comments) == (9.5, {"cost": ["Très, bien"]}), content


def test_a_slip_in_the_adjustments_is_named_and_changes_nothing(listed_class, adjust, run, out):
    before = (out / "results.json").read_bytes()
    for content, said in {
        HEADER + "s02,cost,1": "line 2: There is no student called `s02`. The nearest is `s002`",
        HEADER + "Ein Twoo,cost,1": "The nearest is `Éin Two`",
        HEADER + "Same Éin,cost,1": "could be any of `s003` and `s004`",
        HEADER
        + "\ns002,cots,1": "line 3: There is no exercise called `cots`. The nearest is `cost`",
        HEADER + "s002,late,0": "its own column",
        HEADER + "s002,cost,20": "from 0 to 2, not `20`",
        HEADER + "s002,total,11": "from 0 to 10",
        HEADER + "s002,cost,nan": "not `nan`",
        HEADER + "s002,cost,+1": "looks like a change",
        HEADER + "s002,cost,1,5": "`1,5` may be one number",
        HEADER + "s002,total,,9": "`9` is in the column `comment`",
        HEADER + "s002,,,waived": "`waived` is in the column `comment`",
        HEADER + "s002,,,An extension? Sorry, no": "not `no`",
        "id,name,exercise,points\ns001,Éin Two,cost,1": "are different students",
        HEADER + "s002,,1": "points but no exercise",
        HEADER + ",cost,1": "names no student",
        HEADER + "s002,cost": "no points, comment",
        HEADER + "s002,cost,1\nÉin Two,cost,2": "line 3: line 2 already sets `cost`",
        HEADER + "s002,cost,1\ns002,total,2": "both this student's total and an exercise",
        HEADER + "s002,cost,1,Good, mostly": "put quotes round the comment",
        HEADER + 's002,cost,1,"Good\ns001,cost,1': "line 2: a cell starts with",
        "student,exercise,pionts\ns002,cost,1": "no column called `pionts`. Did you mean `points`",
        (HEADER + "s002,,,Хорошо").encode("cp1251"): "Save it as CSV UTF-8",
        "s002,cost,1": "needs the header",
        "s002,cost,1\n" + HEADER: "above the header",
    }.items():
        with pytest.raises(CostlabError, match=said.replace("+", r"\+")):
            adjust(content)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CostlabError, match="above the"):
        patch.delattr(Grader, "confined")
        run(listed_class)
    assert (out / "results.json").read_bytes() == before
    (out / "adjustments.csv").rename(out / "Adjustments.csv.txt")
    with pytest.raises(CostlabError, match=r"`Adjustments\.csv\.txt`, but only"):
        run()


def test_lateness_costs_only_what_is_asked_and_can_be_waived_or_declared(
    run, adjust, tmp_path, out
):
    assert mark_of(run(zipped(tmp_path / "all.zip", CANVAS.download)), "éins002").score == 8
    assert mark_of(run(late_penalty="25%"), "éins002").score == 6
    assert "25% of the 8 points earned, which leaves 6" in words_of(out / "feedback/éins002.html")
    summary = adjust(HEADER + "1002,,,Ill,Waived\n1001,,,,yes")
    assert (marks(summary)["éins001"], marks(summary)["éins002"]) == (7.5, 8)
    assert "waived the lateness" in words_of(out / "feedback/éins002.html")
    assert marks(run(late_penalty="0"))["éins001"] == 10
    assert "there is none that can be read" in run(due=DUE).notes[0]


def test_a_deadline_is_remembered_moved_and_forgotten(run, tmp_path, out):
    def late(summary):
        return [mark.member.student for mark in summary.everyone if mark.late]

    download = zipped(tmp_path / "all.zip", BLACKBOARD.download)
    assert "add `--due`" in run(download, late_penalty="50").notes[0]
    assert late(run(due="2026-10-01")) == late(run(download)) == ["00402"]
    page = words_of(out / "feedback/00402.html")
    assert "handed in on 2026-10-02 00:00, and due by 2026-10-01 23:59" in page
    assert len(late(run(due="2026-10-01T23:59:58"))) == 5
    assert late(run(due="none")) == []


def test_moodles_mark_counts_without_a_deadline_and_its_extension_with_one(run, tmp_path):
    export = lay_out(tmp_path, {"export.csv": saved(MOODLE.rows)}) / "export.csv"
    summary = run(zipped(tmp_path / "all.zip", MOODLE.download), gradebook=export)
    assert [mark.member.site_id for mark in summary.everyone if mark.late] == ["12"]
    export.write_bytes(export.read_bytes().replace(b"9 hours 6 mins late", b"Extension granted"))
    assert not any(mark.late for mark in run(gradebook=export, due=DUE).everyone)


def test_nbgraders_times_are_compared_across_zones(run, tmp_path):
    sent = {"s001": b"2026-10-01 21:59:30.123456 UTC", "s002": b"2026-10-01 22:00:00.000001 UTC"}
    files = {f"{s}/{FIRST.name}/timestamp.txt": time for s, time in sent.items()}
    files |= {f"{s}/{FIRST.name}/work.ipynb": RIGHT for s in sent}
    summary = run(lay_out(tmp_path / "submitted", files), due=f"{DUE}+02:00", late_penalty="10")
    assert marks(summary) == {"s001": 10, "s002": 9}


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-10-01", (2026, 10, 1, 23, 59, 59)),
        ("2026-10-01 17:00", (2026, 10, 1, 17, 0, 59)),
        ("2026-10-01T17:00:00Z", (2026, 10, 1, 17, 0, 0)),
        ("2026-10-01 9:05 UTC+01:00", (2026, 10, 1, 9, 5, 59)),
        ("2026-10-01+01:00", (2026, 10, 1, 23, 59, 59)),
    ],
)
def test_a_deadline_includes_its_last_minute_or_day(text, moment):
    assert times.deadline(text).replace(tzinfo=None) == datetime(*moment)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"due": "01/02/2027 23:59"}, "is not a date"),
        ({"due": "2027-01-31 2359"}, "is not a date"),
        ({"due": "0001-01-01"}, "is not a date"),
        ({"due": "2027-13-01"}, "is not a date"),
        ({"late_penalty": "110"}, "from 0 to 100"),
        ({"late_penalty": "nan"}, "from 0 to 100"),
        ({"column": "HW"}, "give that too"),
        ({"student": "s001"}, "needs both"),
    ],
)
def test_a_wrong_option_is_explained(run, tmp_path, out, options, said):
    with pytest.raises(CostlabError, match=said):
        run(lay_out(tmp_path / "class", CLASS), **options)
    assert not out.exists()


def test_marks_are_never_taken_for_judgements(listed_class, run, out, monkeypatch):
    record = (out / "judgements.json").read_text()
    for content, said in {
        record[:-9]: "is damaged",
        record.replace('"max_points":2.0', '"max_points":3.0'): "have changed since",
    }.items():
        (out / "judgements.json").write_text(content)
        with pytest.raises(CostlabError, match=said):
            run()
    (out / "judgements.json").unlink()
    with pytest.raises(CostlabError, match="is gone"):
        run()
    summary = run(listed_class)
    assert marks(summary) == {"s001": 10, "s002": 8, "s003": None}
    assert "give their options and added work again" in summary.news[0]


def test_a_folder_from_the_first_release_takes_added_work_and_adjustments(tmp_path, out):
    shutil.copytree(DATA / "made-by-0.1.0/graded/results", out)
    seed = json.loads((out / "results.json").read_text())["seed"]
    adjustments = f"{HEADER}s002,absolute_error,1,Half".encode()
    lay_out(tmp_path, {"mailed.ipynb": SLIP, "out/adjustments.csv": adjustments})
    add = ["mailed.ipynb", "--add", "--student", "s003"]
    assert costlab("grade", FIRST.name, *add, "--out", out, cwd=tmp_path).returncode == 0
    results = json.loads((out / "results.json").read_text())
    assert [one["score"] for one in results["submissions"]] == [10, 9, 8]
    assert results["seed"] == seed
    page = words_of(out / "feedback/s002.html")
    assert all(part in page for part in ("Half", "expected 2.14", "11 return y_hat - y"))


def test_a_sites_class_from_the_first_release_goes_back_to_the_site(run, tmp_path, out):
    shutil.copytree(DATA / "made-by-0.1.0/graded/results", out)
    results = json.loads((out / "results.json").read_text())
    for n, row in enumerate(results["submissions"], 1):
        row |= {"site_id": f"100{n}", "file": f"s00{n}_100{n}_500{n}_work.ipynb", "late": n == 2}
    lay_out(
        tmp_path,
        {"export.csv": saved(CANVAS.rows), "out/results.json": json.dumps(results).encode()},
    )
    run(gradebook=tmp_path / "export.csv", column="72", late_penalty="50")
    assert CANVAS.grades((out / "upload/grades.csv").read_bytes()) == {1: "25", 2: "10"}
    assert [*map(CANVAS.recipient, unzipped(out / "upload/feedback.zip"))] == [1, 2]


def test_what_is_not_read_is_named_and_so_is_an_adjustment_that_costs_points(
    listed_class, adjust, out
):
    (out / "adjustments (1).csv").touch()
    summary = adjust("student,exercise,points,comment,penalty\ns001,cost,1,,0")
    assert ("`adjustments (1).csv`" in summary.notes[0], "`penalty`" in summary.notes[1]) == (
        True,
        True,
    )
    assert mark_of(summary, "s001").notes == ["`cost` is set to 1, though the work earns 2."]


def test_an_adjustment_never_moves_to_a_namesake(run, adjust, tmp_path):
    lay_out(tmp_path, {"export.csv": saved(CANVAS.rows).replace(b"S002", b"S001")})
    first, second = (
        zipped(tmp_path / f"{n}.zip", {f"éins001_100{n}_500{n}_a.ipynb": RIGHT}) for n in (1, 2)
    )
    run(first, gradebook=tmp_path / "export.csv", column="72")
    with pytest.raises(CostlabError, match="could be any of `1001` and `1002`"):
        adjust(HEADER + "éins001,total,1")
    adjust(HEADER + "éins001 (1002),total,1")
    assert [one.member.site_id for one in run(second).everyone if one.score == 1] == ["1002"]
