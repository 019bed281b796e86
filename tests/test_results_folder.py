"""The results folder loses nothing: to a regrade, to another run, or to a kill."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count

import pytest
from filelock import FileLock

from classes import RIGHT, SLIP, lay_out
from costlab.classroom.layout import Layout
from costlab.classroom.roster import roster
from costlab.classroom.run import grade_class
from costlab.classroom.store import LOCK, Store
from costlab.errors import CostlabError
from helpers import DATA, FIRST, costlab

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

OUTPUTS = ["grades.csv", "report.html", "results.json", "feedback/s001.html"]


def outputs(version, students):
    pages = {student: f"feedback/{student}.html" for student in students}
    rows = [{"student": name, "feedback": page, "score": version} for name, page in pages.items()]
    results = {"format": 1, "assignment": FIRST.name, "seed": 7, "submissions": rows}
    files = {name: f"{name} {version}".encode() for name in (*pages.values(), *OUTPUTS[:2])}
    return files | {"results.json": json.dumps(results).encode()}


def write(folder, version, *students):
    return " ".join(Store(folder, FIRST.name).replace(outputs(version, students).items()))


def contents(folder):
    paths = [path for path in folder.rglob("[!.]*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edit(path):
    content = path.read_bytes()
    is_json = path.suffix == ".json"
    path.write_bytes(content.replace(b'"score": ', b'"score": 9') if is_json else content + b"!")
    return path.read_bytes()


def test_an_unedited_folder_is_replaced_quietly(tmp_path):
    assert write(tmp_path, 1, "s001") + write(tmp_path, 2, "s001", "s002") == ""
    assert contents(tmp_path) == outputs(2, ["s001", "s002"])


@pytest.mark.parametrize("name", OUTPUTS)
@pytest.mark.parametrize("version", [1, 2])
def test_an_edit_is_kept_once_and_named(tmp_path, name, version):
    write(tmp_path, 1, "s001")
    edited = edit(tmp_path / name)
    news = write(tmp_path, version, "s001")
    assert ("earlier-1" in news, name in news) == (True, True)
    assert (tmp_path / "earlier-1" / name).read_bytes() == edited
    assert write(tmp_path, 3, "s001") == ""


def test_an_added_file_is_kept_when_a_new_page_takes_its_name(tmp_path):
    write(tmp_path, 1, "s001")
    lay_out(tmp_path, {"feedback/s002.html": b"mine"})
    assert "s002.html" in write(tmp_path, 1, "s001", "s002")
    assert (tmp_path / "earlier-1/feedback/s002.html").read_bytes() == b"mine"


def test_a_stored_name_cannot_remove_a_file_elsewhere(tmp_path):
    write(tmp_path, 1, "s001")
    results = lay_out(tmp_path, {"mine.txt": b"mine"}) / "results.json"
    results.write_text(results.read_text().replace("feedback/s001.html", "feedback/../mine.txt"))
    write(tmp_path, 2, "s001")
    assert (tmp_path / "mine.txt").exists()


@pytest.fixture
def released(tmp_path):
    """A class, and the results that version 0.1.0 wrote for it."""
    return shutil.copytree(DATA / "made-by-0.1.0" / "graded", tmp_path / "course")


def test_a_folder_from_the_first_release_regrades_with_its_seed(released):
    out = released / "results"
    before, edited = json.loads((out / "results.json").read_text()), edit(out / "grades.csv")
    done = costlab("grade", FIRST.name, released / "class", "--out", out)
    after = json.loads((out / "results.json").read_text())
    assert after["seed"] == before["seed"]
    assert [one["score"] for one in after["submissions"]] == [10, 8]
    assert "earlier-1" in done.stdout
    assert (out / "earlier-1" / "grades.csv").read_bytes() == edited
    assert grade_class(FIRST, [released / "class"], out).news == []


def test_a_folder_without_checksums_is_replaced_quietly_if_nothing_differs(released):
    files = contents(released / "results")
    files["results.json"] = files["results.json"].replace(b"{", b'{"confined": true, ', 1)
    assert Store(released / "results", FIRST.name).replace(files.items()) == []


def test_pages_that_a_killed_run_of_the_first_release_left_aside_come_back(released):
    out = lay_out(released / "results", {"feedback/mine.txt": b"mine", ".costlab-unfinished/": b""})
    (out / "feedback").rename(out / ".costlab-unfinished" / "old")
    write(out, 1, "s001", "s002")
    assert (out / "feedback" / "mine.txt").read_bytes() == b"mine"


def killed_at(step, *arguments):
    """Whether a run was killed just before its `step`th change to the disk, rather than ending."""
    if not (child := os.fork()):
        steps = count(1)
        changes = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "open")

        def audit(event, _):
            if event in changes and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(audit)
            write(*arguments)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["new", "unedited", "edited", "without checksums"])
def test_a_kill_at_any_point_loses_nothing_and_the_next_run_finishes(tmp_path, start):
    for step in count(1):
        out, precious = tmp_path / str(step), []
        if start != "new":
            write(out, 1, "s001", "s002")
            lay_out(out, {"feedback/mine.txt": b"mine"})
        if start in ("edited", "without checksums"):
            precious = [edit(out / name) for name in OUTPUTS] + [b"feedback/s002.html 1"]
        if start == "without checksums":
            (out / ".costlab-written.json").unlink()
        students = ["s001", "s003"] if precious else ["s001", "s002"]
        if not killed_at(step, out, 2, *students):
            break
        had_finished = contents(out).items() >= outputs(2, students).items()
        news = write(out, 3, *students)
        found = contents(out)
        assert set(precious) <= set(found.values())
        assert found.pop("feedback/mine.txt", None) == (None if start == "new" else b"mine")
        if precious:
            assert "earlier-" in news or had_finished
            found = {name: found[name] for name in found if not name.startswith("earlier-")}
        assert found == outputs(3, students)
    assert step > 10


def test_a_run_waits_for_one_that_is_writing(tmp_path):
    script = (
        "import sys, pathlib; from costlab.classroom.store import Store\n"
        "def files():\n print(flush=True); input(); raise SystemExit; yield\n"
        "Store(pathlib.Path(sys.argv[1]), 'absolute-error').replace(files())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as writer:
        writer.stdout.readline()
        with pytest.raises(TimeoutError):
            FileLock(tmp_path / LOCK).acquire(timeout=0)
        writer.communicate(b"\n")


@pytest.mark.parametrize("student", ["s001", "s002"])
def test_results_that_arrive_during_a_run_are_kept(tmp_path, student):
    slow = Store(tmp_path, FIRST.name)
    write(tmp_path, 1, "s001")
    [news] = slow.replace(outputs(2, [student]).items())
    assert "Another run" in news
    assert contents(tmp_path / "earlier-1") == outputs(1, ["s001"])


def test_two_sections_graded_into_one_folder_at_once_are_both_there(tmp_path):
    lay_out(tmp_path, {"am/s001.ipynb": RIGHT, "pm/s002.ipynb": SLIP})
    command = [sys.executable, "-m", "costlab", "grade", FIRST.name, "--out", "out"]
    runs = [
        subprocess.Popen([*command, section], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        for section in ("am", "pm")
    ]
    assert "earlier-1" in "".join(run.communicate()[0] for run in runs)
    assert sorted(page.name for page in tmp_path.rglob("s00?.html")) == ["s001.html", "s002.html"]


@pytest.mark.parametrize(
    ("path", "out", "layout"),
    [
        ("class", "class/s001", None),
        ("class", "class/s001/results", None),
        ("class", "class/s001/../s001/a/b", None),
        ("class", "class/empty", None),
        ("class", "class/graded-into", None),
        ("class", "class/linked/results", None),
        ("class", "shortcut/results", None),
        ("class/s001", "class/s001/results", Layout.STUDENT),
        ("out/feedback", "out", None),
    ],
)
def test_results_may_not_overlap_the_submissions(tmp_path, path, out, layout):
    names = ["class/s001/", "class/graded-into/", "elsewhere/", "out/feedback/"]
    lay_out(tmp_path, {f"{name}work.ipynb": RIGHT for name in names} | {"class/empty/": b""})
    write(tmp_path / "class/graded-into", 1, "s001")
    (tmp_path / "shortcut").symlink_to(tmp_path / "class/s001")
    (tmp_path / "class/linked").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(CostlabError, match="--out"):
        roster([tmp_path / path], FIRST, tmp_path / out, layout)


@pytest.mark.parametrize("out", ["class/results", "class/results/week 1", "."])
def test_results_may_lie_beside_the_submissions(tmp_path, out):
    folder = lay_out(tmp_path / "class", {"s001.ipynb": RIGHT})
    for _ in range(2):
        everyone = grade_class(FIRST, [folder], tmp_path / out).everyone
        assert [one.member.student for one in everyone] == ["s001"]
