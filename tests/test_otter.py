"""The real Otter with our judge behind it, and its agreement with the other two routes."""

import inspect
import json
import os
import pickle
import re
import shutil
import subprocess
import textwrap
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from costlab.assignment.catalogue import lessons
from costlab.errors import CostlabError
from costlab.grading.grader import Grader
from costlab.otter import bundle, handout
from costlab.submission.files import file_at
from helpers import (
    FIRST,
    OUTCOMES,
    SUBMISSIONS,
    answered,
    costlab,
    environment,
    follow,
    kernel_without,
    notebook,
    released_secrets,
    solved,
)
from tools import gradescope, hand_in, nbgrader, new_course, otter, otter_run, points, scores

SEED = 918273645546
FULL_MARKS = dict.fromkeys(FIRST.names, 2)
CLASS = "one-slip endless-loop exits unknown-kernel copied-cell renamed always-equal windows-script"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("built")
    bundle.write(FIRST, out, SEED)
    return out


@pytest.fixture
def autograder(built):
    return built / "autograder.zip"


@pytest.fixture
def sent(tmp_path):
    (tmp_path / "sent").mkdir()
    return tmp_path / "sent"


def test_the_docs_lead_from_nothing_to_grades(tmp_path):
    assert "`predict` is waiting for your code" in follow("docs/otter.md", tmp_path)
    results = json.loads((tmp_path / "week1" / "results.json").read_text())
    assert scores(results) == dict.fromkeys(FIRST.names, 0)
    assert "s001,,,,graded,0,10" in (tmp_path / "week1/results/grades.csv").read_text("utf-8")


def test_the_three_routes_agree_on_every_score(autograder, tmp_path):
    course, students = new_course(tmp_path / "course", SEED), CLASS.split()
    for student in students:
        hand_in(course, student, SUBMISSIONS / student)
    nbgrader(course, "autograde", FIRST.name)
    costlab("grade", FIRST.name, course / "submitted", "--out", tmp_path / "out", "--seed", SEED)
    graded = json.loads((tmp_path / "out" / "results.json").read_text())["submissions"]
    assert [one["student"] for one in graded] == sorted(students)
    for one in graded:
        student = one["student"]
        ours = {result["name"]: result["points"] for result in one["exercises"]}
        assert ours == FULL_MARKS | dict.fromkeys(OUTCOMES[student], 0)
        [work] = (SUBMISSIONS / student).iterdir()
        results = otter_run(autograder, work, tmp_path / student)
        assert scores(results) == points(course, student) == ours
        messages = [result["message"] for result in one["exercises"]]
        assert [test["output"] for test in results["tests"]] == messages


def test_the_zips_own_wheel_grades_as_gradescope_would_run_it(autograder, tmp_path):
    python = environment(tmp_path / "venv")
    with zipfile.ZipFile(autograder) as archive:
        [name] = [name for name in archive.namelist() if name.endswith(".whl")]
        assert f"/autograder/source/{name}" in archive.read("environment.yml").decode()
        wheel = archive.extract(name, tmp_path)
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-deps", wheel], check=True)
    results, _ = gradescope(autograder, SUBMISSIONS / "endless-loop", tmp_path / "a", "", python)
    assert scores(results) == FULL_MARKS | {"predict": 0}


@pytest.mark.parametrize(
    ("folders", "cause"),
    [(["truncated"], "cut-off notebook"), (["one-slip", "renamed"], "unclear which file")],
)
def test_gradescope_gets_a_cause_and_no_mark_for_unreadable_work(autograder, sent, folders, cause):
    for folder in folders:
        shutil.copytree(SUBMISSIONS / folder, sent, dirs_exist_ok=True)
    results, _ = gradescope(autograder, sent, sent.with_name("autograder"))
    [row] = results["tests"]
    assert (row["name"], row["score"], row["max_score"]) == ("Not graded", 0, 0)
    assert cause in row["output"]


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_otter_runs_and_unpickles_nothing_that_a_student_sent(autograder, sent, tmp_path):
    marks = tmp_path / "marks"
    marks.mkdir()
    (sent / "work.ipynb").write_bytes(notebook(f"open('{marks}/notebook', 'w')", *solved()))
    (sent / ".OTTER_LOG").write_bytes(pickle.dumps(Touch(marks / "log")))
    (sent / "otter.py").write_text(f"open('{marks}/module', 'w')")
    zipped = shutil.make_archive(tmp_path / "work", "zip", sent)
    assert scores(otter_run(autograder, zipped, tmp_path / "a")) == FULL_MARKS
    assert scores(gradescope(autograder, sent, tmp_path / "b")[0]) == FULL_MARKS
    assert os.listdir(marks) == []
    with zipfile.ZipFile(autograder) as ours, zipfile.ZipFile(tmp_path / "stock.zip", "w") as stock:
        for name in set(ours.namelist()) - {"otter_config.json"}:
            stock.writestr(name, ours.read(name))
    otter_run(tmp_path / "stock.zip", zipped, tmp_path / "c")
    assert sorted(os.listdir(marks)) == ["log", "module", "notebook"]


@pytest.mark.parametrize("missing", [["Landlock"], ["Landlock", "seccomp"]], ids=" or ".join)
def test_without_landlock_root_drops_to_a_user_who_reaches_nothing(autograder, sent, missing):
    if os.geteuid() != 0:
        pytest.skip("Gradescope runs as root, and this test doesn't")
    container = sent.with_name("autograder")
    attempts = [
        f"open('{container}/source/otter_config.json').read()",
        f"open('{container}/results/forged', 'w')",
        f"open({inspect.getfile(FIRST.references[0].function)!r}).read()",
        "os.fork() or os._exit(0)",
        "assert os.getuid() != 0; from scipy.optimize import linprog; linprog([1])",
    ]
    # An exercise gets its right answer only if its attempt gets through.
    cells = [
        f"if True:\n    {attempt}\n{textwrap.indent(task.solution, '    ')}"
        for attempt, task in zip(attempts, FIRST.references, strict=True)
    ]
    (sent / "work.ipynb").write_bytes(notebook("import os", *cells))
    results, printed = gradescope(autograder, sent, container, kernel_without(*missing))
    assert "as `nobody`" in printed
    assert "as `nobody`" in results["extra_data"]["confinement"]
    assert list(scores(results).values()) == [0, 0, 0, 0, 2]
    with Grader(FIRST, SEED, "off") as unconfined:
        control, _ = unconfined.grade("s001", [file_at(sent / "work.ipynb")])
    assert [result.points for result in control.exercises] == [2, 2, 2, 2, 0]


def test_otter_run_refuses_without_landlock(autograder, tmp_path):
    work = SUBMISSIONS / "one-slip" / "absolute-error.ipynb"
    before = kernel_without("Landlock")
    assert "can't be confined" in otter(
        tmp_path, "run", work, "-a", autograder, before=before, expect=1
    )
    assert not (tmp_path / "results.json").exists()


@pytest.mark.parametrize("has_otter", [True, False])
def test_the_students_checks_work_with_otter_and_without(built, tmp_path, has_otter):
    folder = shutil.copytree(built / "student", tmp_path / "student")
    work = answered(folder / "absolute-error.ipynb", cost="def cost(x, y, w, b):\n    print(1)")
    lesson = nbformat.reads(work.decode(), 4)
    if not has_otter:
        lesson.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['otter'] = None"))
    lesson.cells = [cell for cell in lesson.cells if "lesson.show" not in cell.source]
    NotebookClient(lesson, resources={"metadata": {"path": folder}}).execute()
    shown = {cell.id: str(cell.get("outputs")) for cell in lesson.cells}
    assert ("All test cases passed" if has_otter else "predict: passed") in shown["check-predict"]
    assert "prints but returns nothing" in shown["check-cost"]
    assert "total_absolute_error" in shown["check-all"]


def test_what_students_receive_holds_no_answer_or_seed(tmp_path):
    for name, assignment in lessons().items():
        bundle.write(assignment, tmp_path / name, SEED)
        student = tmp_path / name / "student"
        assert released_secrets(student) == []
        assert not any(b"%d" % SEED in path.read_bytes() for path in student.rglob("*.*"))


def with_settings(autograder, copy, **settings):
    """A zip whose settings were changed behind our back, as `otter grade` changes them."""
    with zipfile.ZipFile(autograder) as original, zipfile.ZipFile(copy, "w") as changed:
        files = {name: original.read(name) for name in original.namelist()}
        files["otter_config.json"] = json.dumps(json.loads(files["otter_config.json"]) | settings)
        for name, content in files.items():
            changed.writestr(name, content)
    return copy


def rebuild_with(out, **settings):
    config = json.loads((out / "otter_config.json").read_text()) | settings
    (out / "otter_config.json").write_text(json.dumps(config))
    return bundle.write(FIRST, out, None)


def test_settings_that_would_stop_otter_are_named_and_not_applied(built, sent, tmp_path):
    stopping = {"zips": True, "grade_from_log": True, "assignment_name": "hw1", "lang": "r"}
    out = shutil.copytree(built, tmp_path / "out")
    said = rebuild_with(out, **stopping, course_id=1, debug=True, log_level="INFO", seed=3)
    assert all(f"`{name}` in `otter_config.json` has no effect" in said for name in stopping)
    assert stopping.items() <= json.loads((out / "otter_config.json").read_text()).items()
    zipped = shutil.make_archive(sent / "work", "zip", SUBMISSIONS / "renamed")
    results = otter_run(out / "autograder.zip", zipped, tmp_path / "a")
    assert scores(results) == FULL_MARKS
    assert results["extra_data"] == {"confinement": "under Landlock and seccomp"}
    changed = with_settings(
        out / "autograder.zip", tmp_path / "changed.zip", **stopping, debug=True
    )
    assert scores(gradescope(changed, sent, tmp_path / "b")[0]) == FULL_MARKS


@pytest.mark.parametrize("wrong", [{"points_possible": "50"}, {"log_level": "loud"}], ids=str)
def test_a_setting_of_the_wrong_type_is_refused(built, tmp_path, wrong):
    with pytest.raises(CostlabError, match=f"Otter can't use `{next(iter(wrong))}`"):
        rebuild_with(shutil.copytree(built, tmp_path / "out"), **wrong)


def test_a_missing_plugin_is_refused_and_on_gradescope_gives_a_cause(built, autograder, tmp_path):
    plugins = ["no_such.Plugin", *json.loads((built / "otter_config.json").read_text())["plugins"]]
    with pytest.raises(CostlabError, match="no_such"):
        rebuild_with(shutil.copytree(built, tmp_path / "out"), plugins=plugins)
    changed = with_settings(autograder, tmp_path / "changed.zip", plugins=plugins)
    [row] = gradescope(changed, SUBMISSIONS / "renamed", tmp_path / "a")[0]["tests"]
    assert (row["name"], row["max_score"]) == ("Not graded", 0)
    assert "ModuleNotFoundError" in row["output"]


def test_a_rebuild_updates_what_we_wrote_and_loses_no_edit(built, tmp_path, monkeypatch):
    out = shutil.copytree(built, tmp_path / "out")
    edits = {"absolute-error.ipynb": b"mine", "tests/cost.py": b"# mine", "data.csv": b"1,2"}
    for name, content in edits.items():
        (out / "student" / name).write_bytes(content)
    (out / "student/tests/predict.py").unlink()
    edited = with_settings(
        built / "autograder.zip", out / "autograder.zip", logo=False
    ).read_bytes()
    newer = {name: content + b"\n" for name, content in handout.files(FIRST).items()}
    monkeypatch.setattr(handout, "files", lambda assignment: newer)
    first, second = (bundle.write(FIRST, out, seed) for seed in (None, 5))
    assert "predict.py` was missing" in first
    assert "autograder-earlier-1.zip" in first
    for said in first, second:
        assert re.findall(r"([\w.-]+)` was edited", said) == ["absolute-error.ipynb", "cost.py"]
    assert {name: (out / "student" / name).read_bytes() for name in newer | edits} == newer | edits
    assert [path.read_bytes() for path in out.glob("*earlier*")] == [edited]


def test_a_rebuild_keeps_the_seed_and_settings_and_spares_other_folders(built, tmp_path):
    out = shutil.copytree(built, tmp_path / "out")
    config = json.loads((out / "otter_config.json").read_text()) | {"points_possible": 50}
    (out / "otter_config.json").write_text(json.dumps(config))
    bundle.write(FIRST, out, None)
    with zipfile.ZipFile(out / "autograder.zip") as archive:
        assert json.loads(archive.read("otter_config.json")) == config
    with pytest.raises(CostlabError, match="Choose another `--out`"):
        bundle.write(lessons()["best-line"], out, None)
