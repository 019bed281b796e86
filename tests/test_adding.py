"""Late and emailed work, over a week of runs."""

import json
import shutil
import subprocess
import sys

import pytest

from authors import written
from classes import (
    BLANK,
    RIGHT,
    SLIP,
    lay_out,
    mark_of,
    marks,
    unzipped,
    zipped,
)
from costlab.assignment.catalogue import lessons
from costlab.classroom.run import Request, grade_class
from costlab.errors import CostlabError
from costlab.grading import doubts, grader
from course_sites import BRIGHTSPACE, CANVAS, DUE, MOODLE, saved
from helpers import DATA, FIRST, notebook, solved


def test_added_work_counts_outlives_a_regrade_and_can_be_withdrawn(
    listed_class, run, tmp_path, out
):
    run(tmp_path / "slip.ipynb", add=True, student="S003")
    summary = run(lay_out(tmp_path / "mail", {"s004.ipynb": RIGHT, "s009.py": b""}), add=True)
    expected = {"s001": 10, "s002": 8, "s003": 8, "s004": 10, "s009": None}
    assert marks(summary) == expected
    shutil.rmtree(tmp_path / "mail")
    assert marks(run(listed_class, seed=5)) == expected
    for name in "s003", "s009":
        next(out.glob(f"added/{name}*")).unlink()
    assert marks(run()) == {"s001": 10, "s002": 8, "s003": None, "s004": 10}
    assert not list(out.glob("earlier*"))


def test_added_work_gives_way_to_newer_work_in_the_download(listed_class, run, tmp_path, out):
    for student in "s002", "s003":
        run(tmp_path / "right.ipynb", add=True, student=student)
    summary = run(lay_out(listed_class, {"s003.ipynb": SLIP}))
    assert (marks(summary)["s002"], marks(summary)["s003"]) == (10, 8)
    assert "counts, and not the work in `added/s003" in mark_of(summary, "s003").notes[0]
    assert unzipped(next(out.glob("added/s003*"))) == {"right.ipynb": RIGHT}


def test_adding_never_harms_in_silence(listed_class, run, tmp_path):
    lay_out(tmp_path, {"broken.ipynb": b"{", "blank.ipynb": BLANK})
    for name in "broken.ipynb", "blank.ipynb":
        summary = run(tmp_path / name, add=True, student="s001")
        assert (marks(summary)["s001"], "The earlier work of" in summary.news[0]) == (10, True)
    summary = run(tmp_path / "slip.ipynb", add=True, student="s001")
    assert "`s001.ipynb` scored more" in mark_of(summary, "s001").notes[0]
    with pytest.raises(CostlabError, match="The nearest is `s004`"):
        run(tmp_path / "right.ipynb", add=True, student="s04")
    with pytest.raises(CostlabError, match="whole class"):
        run(tmp_path / "right.ipynb", add=True, seed=5)


def test_adding_to_a_sites_class(run, tmp_path, out):
    lay_out(tmp_path, {"export.csv": saved(CANVAS.rows), "mailed.ipynb": RIGHT})
    options = {"gradebook": tmp_path / "export.csv", "column": "72", "late_penalty": "20"}
    run(zipped(tmp_path / "all.zip", CANVAS.download), **options)
    run(tmp_path / "mailed.ipynb", add=True, student="s002")
    again = CANVAS.download | {"éins004_LATE_1004_5004_work.ipynb": SLIP}
    assert "not new: 5" in run(zipped(tmp_path / "again.zip", again), add=True).news[1]
    assert uploaded(CANVAS, out) == {1: "25", 2: "20", 4: "16"}
    # A partner's file, which Canvas named for its sender.
    [partners] = lay_out(tmp_path / "one", {next(iter(again)): RIGHT}).iterdir()
    run(partners, add=True, student="1003")
    replies = unzipped(out / "upload/feedback.zip")
    assert all(f"s00{CANVAS.recipient(n)}" in text.decode().lower() for n, text in replies.items())
    assert len(replies) == 6


def test_two_additions_at_once_are_both_kept(listed_class, tmp_path, out):
    command = [sys.executable, "-m", "costlab", "grade", FIRST.name, "right.ipynb", "--out", "out"]
    runs = [
        subprocess.Popen(
            [*command, "--add", "--student", s], cwd=tmp_path, stdout=subprocess.DEVNULL
        )
        for s in ("s003", "s004")
    ]
    assert [one.wait() for one in runs] == [0, 0]
    rows = json.loads((out / "results.json").read_text())["submissions"]
    assert [row["score"] for row in rows] == [10, 8, 10, 10]


def test_no_download_that_repeats_itself_undoes_an_emailed_fix(run, tmp_path):
    lay_out(tmp_path, {"fix.ipynb": RIGHT})
    first = zipped(tmp_path / "first.zip", CANVAS.download)
    second = zipped(
        tmp_path / "second.zip", CANVAS.download | {"s004_LATE_1004_5004_a.ipynb": SLIP}
    )
    run(first, late_penalty="10")
    run(second, add=True)
    run(tmp_path / "fix.ipynb", add=True, student="1004")
    for summary in run(second, add=True), run(second), run(first), run(second):
        assert marks(summary)["s004"] == 9
    assert "s004_LATE_1004_5004_a.ipynb" in unzipped(tmp_path / "out/upload/feedback.zip")


def test_a_fix_outlives_a_regrade_of_a_folder_from_the_first_release(run, tmp_path, out):
    stored = shutil.copytree(DATA / "made-by-0.1.0/graded/results", out).parent
    run(lay_out(stored, {"fix.ipynb": RIGHT}) / "fix.ipynb", add=True, student="s002")
    for add in True, False:
        assert marks(run(DATA / "made-by-0.1.0/graded/class", add=add))["s002"] == 10


def test_each_addition_can_be_undone_by_itself(listed_class, run, tmp_path, out):
    run(tmp_path / "right.ipynb", add=True, student="s004")
    [news] = run(tmp_path / "slip.ipynb", add=True, student="s004").news
    (out / news.split("`")[-2]).unlink()
    assert marks(run())["s004"] == 10


def test_an_older_download_does_not_replace_a_later_attempt(run, tmp_path):
    attempt = "HW_s001_attempt_2026-10-0{}-10-00-00_a.ipynb".format
    run(zipped(tmp_path / "new.zip", {attempt(3): RIGHT}))
    assert marks(run(zipped(tmp_path / "old.zip", {attempt(1): SLIP}), add=True)) == {"s001": 10}


def test_emailed_work_is_not_made_late_by_what_the_site_gets_afterwards(run, tmp_path):
    lay_out(tmp_path, {"export.csv": saved(MOODLE.rows), "mailed.ipynb": RIGHT})
    others = {name: work for name, work in MOODLE.download.items() if "S002" not in name}
    run(zipped(tmp_path / "a.zip", others), gradebook=tmp_path / "export.csv", late_penalty="50")
    run(tmp_path / "mailed.ipynb", add=True, student="12")
    for work in BLANK, RIGHT:
        summary = run(zipped(tmp_path / "b.zip", dict.fromkeys(MOODLE.download, work)))
        assert marks(summary)["S002 É in"] == 10


@pytest.fixture
def namesakes(run, tmp_path):
    """The files of two late Brightspace students with one name, and of one who has left."""
    names = ["S001 Éin", "S001 Éin", "S009 Éin"]
    files = [f"30{n}-88 - {name} - Oct 2, 2026 905 AM/a.ipynb" for n, name in enumerate(names, 1)]
    lay_out(tmp_path / "download", dict.fromkeys(files, RIGHT))
    lay_out(tmp_path, {"export.csv": saved(BRIGHTSPACE.rows).replace(b"S002", b"S001")})
    options = {"column": "HW 2", "due": DUE, "late_penalty": "20"}
    run(tmp_path / "download", gradebook=tmp_path / "export.csv", **options)
    return [tmp_path / "download" / name for name in files]


def test_naming_an_unmatched_file_moves_that_one_with_its_time_and_address(namesakes, run, out):
    for _ in range(2):
        summary = run(namesakes[0], add=True, student="s002")
    assert uploaded(BRIGHTSPACE, out) == {2: "20"}
    assert [one.member.site_id for one in summary.everyone if one.member.doubt] == [
        "302-88",
        "303-88",
    ]
    assert len(unzipped(out / "upload/feedback.zip")) == 3
    summary = run(namesakes[0], add=True, student="s001")
    assert "One submission counts for" in mark_of(summary, "00701").notes[0]
    assert len(unzipped(out / "upload/feedback.zip")) == 2


def test_an_added_namesake_does_not_take_anothers_grade(run, tmp_path, out):
    lay_out(tmp_path, {"export.csv": saved(BRIGHTSPACE.rows)})
    run(
        zipped(tmp_path / "a.zip", BRIGHTSPACE.download),
        gradebook=tmp_path / "export.csv",
        column="HW 2",
    )
    other = {"399-88 - S001 Éin - Oct 2, 2026 905 AM/a.ipynb": SLIP}
    summary = run(zipped(tmp_path / "b.zip", other), add=True)
    assert uploaded(BRIGHTSPACE, out) == {2: "20"}
    assert (marks(summary)["S001 Éin"], marks(summary)["S001 Éin (399-88)"]) == (10, 8)


def test_feedback_never_goes_to_the_account_that_a_file_came_from_if_it_is_anothers(
    run, tmp_path, out
):
    lay_out(tmp_path, {"export.csv": saved(CANVAS.rows)})
    download = lay_out(tmp_path / "download", CANVAS.download)
    run(download, gradebook=tmp_path / "export.csv", column="72")
    with pytest.raises(CostlabError, match="takes one student's work"):
        run(download, add=True, student="s004")
    run(download / "éins006_1006_5006_work.ipynb", add=True, student="s004")
    assert [*map(CANVAS.recipient, unzipped(out / "upload/feedback.zip"))] == [1, 2, 3, 5]


def test_added_work_does_not_follow_a_lists_number_to_another_student(run, tmp_path):
    files = {"list.csv": "id,name\n1001,S004 Éin".encode(), "export.csv": saved(CANVAS.rows)}
    lay_out(tmp_path, files | {"mailed.ipynb": SLIP, "class/s001.ipynb": RIGHT})
    run(tmp_path / "class", gradebook=tmp_path / "list.csv")
    run(tmp_path / "mailed.ipynb", add=True, student="S004 Éin")
    assert marks(run(gradebook=tmp_path / "export.csv", column="72"))["s001"] == 10


def uploaded(site, out):
    return site.grades((out / "upload/grades.csv").read_bytes())


def test_added_work_stays_with_its_student_when_they_leave_a_namesake_behind(run, tmp_path, out):
    both = saved(BRIGHTSPACE.rows).replace(b"S002", b"S001")
    files = {"both.csv": both, "one.csv": saved([*BRIGHTSPACE.rows[:2], *BRIGHTSPACE.rows[3:]])}
    lay_out(tmp_path, files | {"a.ipynb": SLIP})
    run(tmp_path / "a.ipynb", add=True, student="s002", gradebook=tmp_path / "both.csv", column="2")
    assert uploaded(BRIGHTSPACE, out) == {2: "20"}
    assert mark_of(run(gradebook=tmp_path / "one.csv"), "00702").member.doubt
    assert uploaded(BRIGHTSPACE, out) == {}


def test_adding_the_same_class_again_changes_nothing(listed_class, run):
    before = marks(run(lay_out(listed_class, {"One Éin.ipynb": SLIP, "hw.ipynb": SLIP})))
    assert marks(run(listed_class, add=True)) == before
    run(listed_class / "hw.ipynb", add=True, student="s004")
    before.pop("hw")
    assert marks(run(listed_class, add=True)) == before | {"s004": 8}
    assert marks(run(lay_out(listed_class, {"hw.ipynb": RIGHT}))) == before | {"s004": 10}


def test_a_groups_fix_reaches_members_who_are_listed_later(run, tmp_path, out):
    groups = ["Group", "Red", "Red", "", "", ""]
    rows = [[*row[:4], group, *row[4:]] for row, group in zip(MOODLE.rows, groups, strict=True)]
    lay_out(tmp_path, {"export.csv": saved(rows), "fix.ipynb": RIGHT})
    run(zipped(tmp_path / "a.zip", {"Red_7_assignsubmission_file/a.ipynb": SLIP}))
    run(tmp_path / "fix.ipynb", add=True, student="Red")
    run(gradebook=tmp_path / "export.csv")
    assert uploaded(MOODLE, out) == {1: "25", 2: "25"}


def test_a_partners_folder_does_not_take_their_feedback_with_it(run, tmp_path, out):
    download = lay_out(tmp_path / "download", BRIGHTSPACE.download)
    run(download)
    run(min(download.iterdir()), add=True, student="S002 Éin")
    replies = unzipped(out / "upload/feedback.zip")
    assert [b"S00%d" % BRIGHTSPACE.recipient(n) in replies[n] for n in replies] == [True] * 5


def test_added_work_from_nbgrader_has_its_own_time(run, tmp_path):
    def collected(day, work):
        files = {"timestamp.txt": b"2026-10-0%d 10:00:00.0 UTC" % day, "a.ipynb": work}
        lay_out(tmp_path / f"{day}/submitted/s001/{FIRST.name}", files)
        return tmp_path / f"{day}/submitted"

    run(collected(1, SLIP), due=DUE, late_penalty="50")
    assert marks(run(collected(3, RIGHT), add=True)) == {"s001": 5}
    assert marks(run(collected(2, SLIP + b" "), add=True)) == {"s001": 5}


def test_a_later_download_has_the_last_word_on_lateness_and_an_earlier_has_none(run, tmp_path):
    def download(name, work):
        return zipped(tmp_path / "a.zip", {f"s001{name}_a.ipynb": work})

    run(download("_LATE_1001_5002", RIGHT), add=True, late_penalty="50")
    assert marks(run(download("_1001_5002", RIGHT))) == {"s001": 10}
    assert marks(run(download("_1001_5001", SLIP), add=True)) == {"s001": 10}


def test_a_late_file_from_the_site_keeps_its_address_and_one_named_by_an_id_replaces(
    run, tmp_path, out
):
    late = "éins004_LATE_1004_5004_work.ipynb"
    lay_out(tmp_path, {"export.csv": saved(CANVAS.rows), late: SLIP, "s003.ipynb": RIGHT})
    options = {"gradebook": tmp_path / "export.csv", "column": "72", "late_penalty": "50"}
    run(zipped(tmp_path / "a.zip", CANVAS.download), **options)
    run(tmp_path / late, add=True, student="s004")
    run(tmp_path / "s003.ipynb", add=True)
    assert uploaded(CANVAS, out) == {1: "25", 2: "10", 3: "25", 4: "10"}
    assert late in unzipped(out / "upload/feedback.zip")


def test_late_work_for_another_assignment_does_not_make_this_one_late(run, tmp_path):
    other = notebook(*solved(lessons()["squared-error"]))
    files = {"s001_1001_5001_a.ipynb": RIGHT, "s001_LATE_1001_5002_b.ipynb": other}
    assert marks(run(zipped(tmp_path / "a.zip", files), late_penalty="50")) == {"s001": 10}


def test_work_on_which_grading_failed_can_be_added_again(run, tmp_path, monkeypatch):
    folder = lay_out(tmp_path / "class", {"s001.ipynb": RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr(grader, "settle_all", lambda *args: 1 / 0)
        assert marks(run(folder)) == {"s001": None}
    assert marks(run(folder / "s001.ipynb", add=True)) == {"s001": 10}


def test_a_regrade_renews_the_doubts_about_added_work(listed_class, run, tmp_path, monkeypatch):
    reads = "def predict(x, w, b):\n    import sklearn"
    lay_out(tmp_path, {"s004.ipynb": notebook(*solved(predict=reads))})
    run(tmp_path / "s004.ipynb", add=True)
    monkeypatch.setitem(doubts.REASONS, "other-library", "for a new reason")
    [note] = mark_of(run(listed_class), "s004").notes
    assert note.endswith("for a new reason.")


def test_work_is_not_added_under_another_reference_than_the_class_had(tmp_path):
    def graded(factor, remark="", **options):
        code = f"@exercise(examples=[(3,)])\ndef f(n):\n    return {factor} * n{remark}"
        week = written(tmp_path / "week", code)
        return grade_class(week, [work], tmp_path / "out", Request(**options))

    work = lay_out(tmp_path / "class", {"s001.py": b"def f(n): return 2 * n"})
    graded(2)
    assert marks(graded(2, "  # a comment", add=True)) == {"s001": 2}
    with pytest.raises(CostlabError, match=r"references or cases .* whole class"):
        graded(3, add=True)
    assert marks(graded(3)) == {"s001": 0}
