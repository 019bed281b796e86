"""A workspace, a course and an Otter folder that costlab 0.1.0 made still work."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from costlab.assignment.catalogue import lessons
from costlab.nbgrader.course import install
from costlab.otter import bundle, handout
from helpers import DATA, FIRST, answered, costlab, reference_named
from tools import exported, feedback_page, hand_in, nbgrader, otter_run, points, scores

STORED = DATA / "made-by-0.1.0"
NAME = FIRST.name
ALL_PASSED = "13 of 13 exercises passed"
MIXED = {
    "absolute_error": "def absolute_error(y_hat, y):\n    return y_hat - y",
    "total_absolute_error": "def total_absolute_error(a, b):\n"
    "    return sum(map(absolute_error, a, b))",
    "cost": "def cost(x, y, w, b):\n    return round(np.mean(abs(w * x + b - y)), 2)",
}
MIXED_POINTS = dict(zip(FIRST.names, [2, 0, 2, 2, 1], strict=True))
STUB = re.compile(r"^def (\w+).*\n(?:(?: .*)?\n)*? +raise NotImplementedError.*", re.MULTILINE)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def solved_workspace(folder, suffix):
    shutil.copytree(STORED / "workspace", folder)
    (folder / "test_exercises.py.txt").rename(folder / "test_exercises.py")
    for path in folder.glob("*-*.*"):
        if path.suffix != suffix:
            path.unlink()
        elif suffix == ".ipynb":
            path.write_bytes(answered(path))
        else:
            script = STUB.sub(
                lambda stub: reference_named(stub[1]).solution, path.read_text("utf-8")
            )
            path.write_text(script, "utf-8")
    return folder


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout.splitlines()[-1].partition(" in ")[0]


@pytest.mark.parametrize("suffix", [".ipynb", ".py"])
def test_a_finished_workspace_still_passes_and_gains_the_new_lesson(tmp_path, suffix):
    folder = solved_workspace(tmp_path / "lessons", suffix)
    work = {path: path.read_bytes() for path in folder.glob(f"*{suffix}")}
    checked = costlab("check", folder)
    assert checked.returncode == 0
    assert f"{ALL_PASSED}.\nAll done. `costlab start` adds `real-data`." in checked.stdout
    assert run_pytest(folder) == (0, "13 passed, 4 skipped")
    assert costlab("start", folder, "--no-open").returncode == 0
    assert {path: path.read_bytes() for path in work} == work
    assert {*folder.glob("*-*.*")} - {*work} == {folder / f"real-data{suffix}"}
    assert "13 of 17 exercises passed.\nNext: write `least_sq" in costlab("check", folder).stdout


@pytest.mark.parametrize(
    ("name", "own_kit"), [(NAME, True), *((name, False) for name in [*lessons()][:3])]
)
def test_a_notebook_runs_with_its_own_kit_and_with_the_installed_one(tmp_path, name, own_kit):
    folder = solved_workspace(tmp_path / "lessons", ".ipynb")
    lesson = nbformat.read(folder / f"{name}.ipynb", 4)
    first = "import sys; sys.path.insert(0, 'costlab_kit.zip')" if own_kit else ""
    which = f"import costlab_kit; assert ('.zip' in costlab_kit.__file__) == {own_kit}"
    lesson.cells.insert(0, nbformat.v4.new_code_cell(f"{first}\n{which}"))
    NotebookClient(lesson, resources={"metadata": {"path": folder}}).execute()
    [progress] = [cell for cell in lesson.cells if cell.source == "lesson.progress()"]
    assert re.search(r"(\d+) of \1 exercises passed", str(progress.outputs))
    assert "Did you mean" not in str([cell.get("outputs") for cell in lesson.cells])


def test_a_course_grades_and_gets_the_mended_feedback_with_no_step_to_take(tmp_path):
    course = shutil.copytree(STORED / "course", tmp_path / "course")
    config = (course / "nbgrader_config.py").read_bytes()
    nbgrader(course, "generate_assignment", NAME)
    release = course / "release" / NAME / f"{NAME}.ipynb"
    hand_in(course, "s001", answered(release, **MIXED))
    hand_in(course, "s002", answered(release)[:-99])
    hand_in(course, "s[3]", answered(release))
    assert "Added costlab's lines for feedback" in nbgrader(course, "autograde", NAME)
    assert (course / "nbgrader_config.py").read_bytes().startswith(config)
    assert points(course, "s001") == MIXED_POINTS
    assert exported(course) == {"s001": "7.0", "s002": "", "s[3]": "10.0"}
    nbgrader(course, "generate_feedback", NAME)
    assert "returned -2.14; expected 2.14" in feedback_page(course, "s001")
    assert "(Not graded)</h4>" in feedback_page(course, "s002")
    assert "(Score: 10.0 / 10.0)" in feedback_page(course, "s[3]")


def test_making_a_course_again_only_adds_to_it(tmp_path):
    course = shutil.copytree(STORED / "course", tmp_path / "course")
    config = course / "nbgrader_config.py"
    config.write_text(config.read_text() + "if True:\n    c.Costlab.seed = 8  # mine")
    before = contents(course)
    install(course, None)
    after = contents(course)
    assert after[config].startswith(before.pop(config))
    assert b"costlab.nbgrader.feedback" in after[config]
    assert before.items() <= after.items()
    install(course, 8)
    assert contents(course) == after


def test_a_source_folder_grades_under_stock_settings(tmp_path):
    course = tmp_path / "stock"
    shutil.copytree(STORED / "course" / "source", course / "source")
    nbgrader(course, "generate_assignment", NAME)
    hand_in(course, "s001", answered(course / "release" / NAME / f"{NAME}.ipynb", **MIXED))
    nbgrader(course, "autograde", NAME)
    assert points(course, "s001") == MIXED_POINTS


def test_an_autograder_zip_grades_as_it_is(tmp_path):
    work = tmp_path / "s001.ipynb"
    work.write_bytes(answered(STORED / "otter" / "student" / f"{NAME}.ipynb", **MIXED))
    results = otter_run(STORED / "otter" / "autograder.zip", work, tmp_path / "run")
    assert scores(results) == MIXED_POINTS


def test_an_otter_folder_is_brought_up_to_date_but_for_its_edits(tmp_path, monkeypatch):
    out = shutil.copytree(STORED / "otter", tmp_path / "week1")
    config = json.loads((out / "otter_config.json").read_text()) | {"points_possible": 50}
    (out / "otter_config.json").write_text(json.dumps(config))
    (tmp_path / "s001.ipynb").write_bytes(answered(out / "student" / f"{NAME}.ipynb", **MIXED))
    (out / "student/tests/cost.py").write_bytes(b"# mine")
    newer = {name: content + b"\n" for name, content in handout.files(FIRST).items()}
    monkeypatch.setattr(handout, "files", lambda assignment: newer)
    said = bundle.write(FIRST, out, None)
    assert re.findall(r"(\w+\.\w+)` was edited", said) == ["cost.py"]
    written = {name: (out / "student" / name).read_bytes() for name in newer}
    assert written == newer | {"tests/cost.py": b"# mine"}
    earlier = (STORED / "otter" / "autograder.zip").read_bytes()
    assert (out / "autograder-earlier-1.zip").read_bytes() == earlier
    with zipfile.ZipFile(out / "autograder.zip") as archive:
        assert json.loads(archive.read("otter_config.json")) == config
    results = otter_run(out / "autograder.zip", tmp_path / "s001.ipynb", tmp_path / "run")
    assert (scores(results), results["score"]) == (MIXED_POINTS, 35)
