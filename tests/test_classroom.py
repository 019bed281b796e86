"""`costlab grade`: downloads, outputs, regrades and limits."""

import csv
import json
import re
import shutil
import sys
import zipfile
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costlab.authoring import assignments
from costlab.classroom import pages, roster
from costlab.classroom.run import grade_class
from helpers import FIRST, ROOT, SUBMISSIONS, costlab, notebook, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

RIGHT = notebook(*solved())
SLIP = notebook(*solved(cost="def cost(x, y, w, b):\n    return np.mean(w * x + b - y)"))


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def graded(tmp_path):
    def run(*paths):
        summary = grade_class(FIRST, paths, tmp_path / "out")
        return {submission.student: submission for submission in summary.submissions}

    return run


@pytest.fixture(params=["zip", "folder", "zipped folder"])
def download(request, tmp_path):
    if request.param == "folder":
        return lambda files: lay_out(tmp_path / "download", files)
    top = "class/" if request.param == "zipped folder" else ""
    return lambda files: zipped(tmp_path / "all.zip", {top + n: c for n, c in files.items()})


def scores(submissions):
    return {student: submission.score for student, submission in submissions.items()}


def test_canvas(graded, download):
    found = graded(
        download(
            {
                "s001_1001_5001_absolute-error.ipynb": SLIP,
                "s001_1001_5009_absolute-error-1.ipynb": RIGHT,
                "s_é_2_LATE_1002_5002_week_1_2_work.ipynb": SLIP,
                "s003_1003_5003_a.ipynb": RIGHT,
                "s003_1003_5004_a.pdf": b"%PDF",
                "s003_1004_5005_a.ipynb": SLIP,
                "LATE_anon_x7Kq_5006_a.ipynb": RIGHT,
            }
        )
    )
    assert {k: (one.score, one.site_id, one.late) for k, one in found.items()} == {
        "s001": (10, "1001", False),
        "s_é_2": (8, "1002", True),
        "s003 (1003)": (10, "1003", False),
        "s003 (1004)": (8, "1004", False),
        "anon_x7Kq": (10, "x7Kq", True),
    }
    assert "s001_1001_5001_absolute-error.ipynb" in found["s001"].notes[0]
    assert "s003_1004_5005_a.ipynb" in found["s003 (1003)"].notes[0]


def test_which_of_a_students_canvas_uploads_counts(graded, download):
    other = notebook(*solved(assignments()["squared-error"]))
    uploads = {
        "s001_1001_5001_lab-1.ipynb": RIGHT,
        "s001_1001_5002_lab-2.ipynb": other,
        "s002_1002_5003_work.ipynb": SLIP,
        "s002_1002_5004_Copy of work (1).ipynb": RIGHT,
        "s003_1003_5005_first.ipynb": SLIP,
        "s003_LATE_1003_5006_second.ipynb": RIGHT,
        "s004_1004_5007_work.ipynb": RIGHT,
        "s004_LATE_1004_5008_work.pdf": b"%PDF",
        "s005_1005_5009_one.ipynb": RIGHT,
        "s005_1005_5010_another.ipynb": SLIP,
        "s006_LATE_1006_link.html": b"<a>",
    }
    found = graded(download(uploads))
    assert list(scores(found).values()) == [10, 10, 10, 10, None, None]
    assert [student for student, one in found.items() if one.late] == ["s003", "s006"]


@pytest.mark.parametrize("pattern", ["hw_1_2023100{}_s.ipynb", "lab_2026_100{}_work.ipynb"])
def test_names_that_only_look_like_canvas_are_not_merged(graded, download, pattern):
    assert len(graded(download({pattern.format(number): RIGHT for number in range(3)}))) == 3


def test_students_own_zips_keep_their_names(graded, tmp_path):
    contents = [["absolute-error.ipynb", "best-line.py"], ["folder/work.ipynb"]]
    zips = [
        zipped(tmp_path / f"s00{number}.zip", dict(zip(names, [RIGHT, b"1"], strict=False)))
        for number, names in enumerate(contents, start=1)
    ]
    assert scores(graded(*zips)) == {"s001": 10, "s002": 10}


def test_work_that_is_passed_over_is_named(graded, tmp_path):
    files = {"section/s001.ipynb": RIGHT, "section/s002.ipynb": RIGHT, ".s003.ipynb": SLIP}
    found = graded(lay_out(tmp_path / "class", files))
    assert scores(found) == {"section": 10, ".s003": 8}
    assert "section/s002.ipynb" in found["section"].notes[0]


def test_grading_other_students_into_a_folder_keeps_the_earlier_results(graded, tmp_path):
    folder, out = lay_out(tmp_path / "class", {"s001.ipynb": RIGHT}), tmp_path / "out"
    graded(folder)
    graded(lay_out(folder, {"s002.ipynb": SLIP}))
    whole_class = (out / "grades.csv").read_bytes()
    assert not list(out.glob("earlier*"))
    done = costlab("grade", FIRST.name, folder / "s002.ipynb", "--out", out)
    assert "earlier-1" in done.stdout
    assert (out / "earlier-1" / "grades.csv").read_bytes() == whole_class
    assert (out / "earlier-1" / "feedback" / "s001.html").exists()
    assert not (out / "feedback" / "s001.html").exists()


def test_moodle(graded, download):
    found = graded(
        download(
            {
                "S001 Ñ_11_assignsubmission_file_/work.ipynb": RIGHT,
                "S002 A_B_12_assignsubmission_file/work.ipynb": SLIP,
                "S003_13_assignsubmission_file_work.ipynb": RIGHT,
                "S003_13_assignsubmission_onlinetext_/onlinetext.html": b"<p>",
                "S004_14_assignsubmission_onlinetext_/onlinetext.html": b"<p>",
            }
        )
    )
    assert {k: (one.score, one.site_id, one.name) for k, one in found.items()} == {
        "S001 Ñ": (10, "11", "S001 Ñ"),
        "S002 A_B": (8, "12", "S002 A_B"),
        "S003": (10, "13", "S003"),
        "S004": (None, "14", "S004"),
    }


def test_blackboard(graded, download):
    found = graded(
        download(
            {
                "Lab_1_s_001_attempt_2026-10-01-09-00-00.txt": b"Name: S001 A (s_001)\r\n",
                "Lab_1_s_001_attempt_2026-10-01-09-00-00_first.ipynb": RIGHT,
                "Lab_1_s_001_attempt_2026-10-02-08-00-00_second.ipynb": SLIP,
                "Lab_1_s002_attempt_2026-10-01-09-00-00_work.ipynb": RIGHT,
                "Lab_1_s002_attempt_2026-10-03-09-00-00.txt": b"Only a comment.",
                "Lab_1_s003_attempt_2026-10-01-09-00-00.txt": b"No files were attached.",
            }
        )
    )
    assert scores(found) == {"s_001": 8, "s002": 10, "s003": None}
    assert found["s_001"].name == "S001 A"


def test_a_plain_class_loses_and_merges_nobody(graded, download):
    found = graded(
        download(
            {
                "s001.ipynb": RIGHT,
                "s001.pdf": b"%PDF",
                "s002.ipynb": RIGHT,
                "S002/deep/work.ipynb": SLIP,
                "s003.docx": b"PK\3\4",
                "s004/.DS_Store": b"",
                "hw_2026_10_s005.ipynb": RIGHT,
                "hw_2026_10_s006.ipynb": SLIP,
                "__MACOSX/._s001.ipynb": b"",
            }
        )
    )
    assert scores(found) == {
        "s001": 10,
        "S002 (1)": 8,
        "s002 (2)": 10,
        "s003": None,
        "s004": None,
        "hw_2026_10_s005": 10,
        "hw_2026_10_s006": 8,
    }
    assert "s002.ipynb" in found["S002 (1)"].notes[0]


def test_nbgraders_submitted_folder(graded, tmp_path):
    files = {
        "s001/absolute-error/renamed.ipynb": SLIP,
        "s001/absolute-error/timestamp.txt": b"2026-10-01",
        "s001/practice/absolute-error.ipynb": RIGHT,
        "s002/practice/absolute-error.ipynb": RIGHT,
    }
    assert scores(graded(lay_out(tmp_path / "submitted", files))) == {"s001": 8, "s002": None}


def test_files_given_one_by_one(graded, tmp_path):
    lay_out(tmp_path, {"a/work.ipynb": RIGHT, "b/work.ipynb": SLIP, "s003.zip": b"PK\3\4"})
    paths = [tmp_path / name for name in ("a/work.ipynb", "b/work.ipynb", "s003.zip")]
    assert scores(graded(*paths, paths[0])) == {"work (1)": 10, "work (2)": 8, "s003": None}


def test_links_are_not_followed_and_zip_paths_do_not_escape(graded, tmp_path):
    folder = lay_out(tmp_path / "class", {"s001/work.ipynb": RIGHT, "s002/notes": b""})
    (folder / "s002" / "work.ipynb").symlink_to(folder / "s001" / "work.ipynb")
    (folder / "s003").symlink_to(folder / "s001")
    link = zipfile.ZipInfo("s005.ipynb")
    link.external_attr = 0o120777 << 16
    archive = zipped(
        tmp_path / "all.zip", {"../../s004.ipynb": RIGHT, link: b"class/s001/work.ipynb"}
    )
    found = graded(folder, archive)
    assert scores(found) == {"s001": 10, "s002": None, "s003": None, "s004": 10, "s005": None}
    assert all("symbolic link" in found[name].problem for name in ("s002", "s003", "s005"))
    assert not list(tmp_path.parent.glob("s004*"))


def test_past_a_limit_that_item_is_refused_and_the_rest_are_graded(graded, tmp_path, monkeypatch):
    files = {"s001.ipynb": b" " * 50_000_001, **{f"s00{n}.ipynb": RIGHT for n in range(2, 5)}}
    archive = zipped(tmp_path / "all.zip", files)
    assert scores(graded(archive)) == {"s001": None, "s002": 10, "s003": 10, "s004": 10}
    for limit, value in ("MOST_UNPACKED", 2 * len(RIGHT)), ("MOST_STUDENTS", 3):
        with monkeypatch.context() as patch:
            patch.setattr(roster, limit, value)
            found = graded(archive)
        assert found["s003"].score == 10
        assert "past the limit" in found["s004"].problem


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    finished = costlab("grade", "absolute-error", ROOT / "examples" / "class", "--out", out)
    assert finished.returncode == 0, finished.stderr
    return out, json.loads((out / "results.json").read_text()), finished.stdout


def test_results_have_the_documented_format(sample):
    _, results, _ = sample
    assert (results["format"], results["assignment"]) == (1, "absolute-error")
    by_student = {one["student"]: one for one in results["submissions"]}
    slip, unreadable = by_student["s002"], by_student["s008"]
    assert [slip[key] for key in ("status", "problem", "score", "max_score")] == [
        "graded",
        None,
        8,
        10,
    ]
    assert slip["exercises"][1] | {"message": slip["exercises"][1]["message"][:57]} == {
        "name": "absolute_error",
        "status": "failed",
        "points": 0.0,
        "max_points": 2.0,
        "mistake": "missing-abs",
        "message": "absolute_error(3.36, 5.5) returned -2.14; expected 2.14. ",
    }
    assert (unreadable["status"], unreadable["score"]) == ("unreadable", None)


def test_the_spreadsheet_has_a_row_each_and_no_score_for_the_unreadable(sample):
    out, results, _ = sample
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["student"] for row in rows] == [one["student"] for one in results["submissions"]]
    assert [rows[1][name] for name in ("score", *FIRST.names)] == list("820222")
    assert (rows[7]["score"], rows[7]["cost"]) == ("", "")
    assert "cut-off" in rows[7]["problem"]


def test_feedback_is_about_one_student_and_the_report_about_all(sample):
    out, results, printed = sample
    for one in results["submissions"]:
        page = (out / one["feedback"]).read_text()
        assert set(re.findall(r"\bs\d{3}\b", page)) == {one["student"]}
        assert str(results["seed"]) not in page
        assert "http" not in page.replace("http-equiv", "")
    assert "return y_hat - y" in (out / "feedback" / "s002.html").read_text()
    report = (out / "report.html").read_text()
    mistakes, unexplained, attention = re.split("<h2[^>]*>", report)[3:]
    commonest = mistakes.split('class="card')[1]
    assert all(part in commonest for part in ("missing-abs", "2 students", "s002", "Reteach"))
    assert "s007" in unexplained
    assert "s008" in attention
    assert "s008" in printed


def test_a_regrade_reuses_the_seed_and_changes_nothing_whatever_the_jobs(sample, tmp_path):
    out = shutil.copytree(sample[0], tmp_path / "out")
    (out / "feedback" / "notes.txt").write_text("mine")
    folder = shutil.copytree(ROOT / "examples" / "class", tmp_path / "class")
    sent = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for jobs in 1, 7:
        assert (
            costlab("grade", "absolute-error", folder, "--out", out, "--jobs", jobs).returncode == 0
        )
        assert json.loads((out / "results.json").read_text()) == sample[1]
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == sent
    grade_class(FIRST, [folder / "s001.py"], out, seed=5)
    assert json.loads((out / "results.json").read_text())["seed"] == 5
    assert sorted(path.name for path in (out / "feedback").iterdir()) == ["notes.txt", "s001.html"]


def test_each_new_class_gets_a_seed_of_its_own(sample, graded, tmp_path):
    graded(SUBMISSIONS / "one-slip")
    assert json.loads((tmp_path / "out" / "results.json").read_text())["seed"] != sample[1]["seed"]


def test_results_inside_the_class_folder_are_not_a_student(tmp_path):
    lay_out(tmp_path, {"s001.ipynb": RIGHT})
    for _ in range(2):
        assert len(grade_class(FIRST, [tmp_path], tmp_path / "out").submissions) == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absolute_eror", "class", "--out", "out"], "Did you mean `absolute-error`?"),
        (["absolute-error", "absent", "--out", "out"], "`absent` doesn't exist"),
        (["absolute-error", "empty", "--out", "out"], "no submissions"),
        (["absolute-error", "class", "--out", "theirs"], "already has a `grades.csv`"),
        (["absolute-error", "class", "--out", "class"], "folder of submissions itself"),
    ],
)
def test_a_wrong_call_is_explained_and_loses_nothing(tmp_path, arguments, said):
    lay_out(tmp_path, {"class/s001.ipynb": RIGHT, "theirs/grades.csv": b"mine", "empty/.keep": b""})
    finished = costlab("grade", *arguments, cwd=tmp_path)
    assert finished.returncode == 2
    assert said in finished.stderr
    assert (tmp_path / "theirs" / "grades.csv").read_text() == "mine"


def test_students_text_stays_text(tmp_path):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img")
            assert not any(name.startswith("on") for name, _ in attributes)

    attack = '<img src=x onerror=alert(1)>"\x1b[2J[red]'
    code = f"def cost(x, y, w, b):\n    raise OSError({attack!r})  # </pre><script>"
    files = {
        "=1+1;=2.ipynb": notebook(*solved(cost=code)),
        f"{attack}.ipynb": b"{",
        "é\udcff.py": b"",
    }
    out = tmp_path / "out"
    printed = costlab("grade", "absolute-error", lay_out(tmp_path / "class", files), "--out", out)
    assert "\x1b" not in printed.stdout
    assert "\\x1b[2J[red]" in printed.stdout
    assert len(list(out.rglob("*.html"))) == 4
    for page in out.rglob("*.html"):
        Tags().feed(page.read_text())
    assert "&lt;script&gt;" in (out / "report.html").read_text()
    rows = list(csv.reader((out / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows[2:]] == ["'=1+1;'=2", "é\\udcff"]


@given(st.lists(st.text(min_size=1), unique=True))
def test_every_id_has_a_feedback_page_of_its_own_inside_the_folder(students):
    names = [pages.feedback_name(student) for student in students]
    assert len(set(names)) == len(students)
    assert all(re.fullmatch(r'feedback/[^./\\:*?"<>|][^/\\:*?"<>|]*\.html', name) for name in names)
