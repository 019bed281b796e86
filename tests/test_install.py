"""The product as users get it: installed outside the checkout, or not installed at all."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from costlab.assignment.catalogue import lessons
from costlab.nbgrader.course import install
from costlab.otter import bundle
from helpers import FIRST, ROOT, answered, environment, follow, released_secrets
from tools import new_course, scores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")


def run(*command, cwd=None, expect=0):
    finished = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == expect, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in "autograder", "solutions", "assignments":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in ["init"], ["add", "."], ["commit", "-m", "Source"]:
        run(*git, *arguments)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, repository)
    [built] = folder.glob("*.whl")
    assert all(name.startswith("costlab") for name in zipfile.ZipFile(built).namelist())
    return built


def test_the_docs_lead_from_a_new_assignment_to_grades_by_all_three_routes(wheel, tmp_path):
    python = environment(tmp_path / "venv")
    run(python, "-m", "pip", "install", "--no-deps", wheel)
    for tool in "nbgrader", "otter":  # their own scripts would run on the Python of these tests
        script = Path(shutil.copy(shutil.which(tool), python.parent))
        script.write_text(f"#!{python}\n{script.read_text()}")
    follow("docs/authoring.md", tmp_path, PATH=f"{python.parent}:{os.environ['PATH']}")
    for table in "results/grades.csv", "stats101/grades.csv":
        [row] = csv.DictReader((tmp_path / table).read_text("utf-8-sig").splitlines())
        assert (float(row["score"]), float(row["max_score"])) == (2, 5)
    assert scores(json.loads((tmp_path / "otter/results.json").read_text())) == {
        "mean": 2,
        "centre": 0,
    }
    assert (tmp_path / "seedlings" / "common" / "data.py").exists()


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_start_check_and_grade_work_once_installed(repository, wheel, tmp_path, route):
    python = environment(tmp_path / "venv")
    source = wheel if route == "wheel" else f"git+{repository.as_uri()}"
    run(python, "-m", "pip", "install", "--no-deps", source)
    costlab = python.with_name("costlab")
    run(costlab, "start", "lessons", "--no-open", cwd=tmp_path)
    assert "0 of 17" in run(costlab, "check", "lessons", cwd=tmp_path, expect=1)
    run(costlab, "grade", "absolute-error", ROOT / "examples/class", "--out", "out", cwd=tmp_path)
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert [one["score"] for one in results["submissions"]] == [10, 8, 8, 7, 10, 8, 8, None]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """One that has no costlab."""
    return environment(tmp_path_factory.mktemp("venv"))


def plain_handout(scratch):
    return shutil.copytree(ROOT / "assignments", scratch / "lessons")


def nbgrader_release(scratch):
    return new_course(scratch / "course") / "release" / FIRST.name


def otter_handout(scratch):
    bundle.write(FIRST, scratch / "otter", 1)
    (scratch / "otter/student/otter.py").write_text("raise ImportError")  # nor is Otter needed
    return scratch / "otter/student"


@pytest.mark.parametrize(
    ("name", "hand_out"),
    [
        *((name, plain_handout) for name in lessons()),
        (FIRST.name, nbgrader_release),
        (FIRST.name, otter_handout),
    ],
)
def test_a_lesson_works_without_costlab(python, tmp_path, name, hand_out):
    folder = hand_out(tmp_path)
    first, second = lessons()[name].references[:2]
    path = folder / f"{name}.ipynb"
    answers = {task.name: task.stub for task in lessons()[name].references}
    answers |= {first.name: first.solution, second.name: f"{second.written.head}\n    print(0)"}
    lesson = json.loads(answered(path, **answers))
    lesson["cells"][-1]["source"] = f"lesson.hint({second.name!r})"
    for picture in [cell for cell in lesson["cells"] if "lesson.show" in str(cell["source"])][1:]:
        lesson["cells"].remove(picture)  # each is drawn in test_lessons.py
    path.write_text(json.dumps(lesson))
    # The kernel that ipykernel supplies when none is registered runs on this same Python.
    execute = """import nbclient, nbformat, sys
from jupyter_client import KernelManager, kernelspec
kernel = KernelManager(kernel_spec_manager=kernelspec.KernelSpecManager(kernel_dirs=[]))
lesson = nbformat.read(sys.argv[1], 4)
lesson.cells.append(nbformat.v4.new_code_cell("print(sys.modules['costlab_kit'].__file__)"))
nbclient.NotebookClient(lesson, km=kernel).execute(cleanup_kc=True)
print([output for cell in lesson.cells for output in cell.get("outputs", [])])"""
    outputs = run(python, "-c", execute, path, cwd=folder)
    expected = [f"{first.name}: passed", "prints but returns nothing", "Hint 1 of", "image/png"]
    assert [part for part in [*expected, "costlab_kit.zip/"] if part not in outputs] == []
    assert "stderr" not in outputs


def test_a_courses_kit_scores_a_test_cell_without_costlab(python, tmp_path):
    course = tmp_path / "course"
    install(course, 1, [FIRST])
    source = course / "source" / FIRST.name
    cells = json.loads((source / f"{FIRST.name}.ipynb").read_bytes())["cells"]
    code = {cell["id"]: "".join(cell["source"]) for cell in cells}
    by_name = "def cost(x, y, w, b):\n    return abs(predict(c=b, a=x, b=w) - y).mean()"
    work = [code["set-up"], "def predict(a, b, c): return 0", by_name, code["check-cost"]]
    command = [python, ROOT / "tests" / "real_ipython.py"]
    done = subprocess.run(
        command, cwd=source, input=json.dumps([work]), stdout=subprocess.PIPE, text=True
    )
    assert "Right in itself, but it relies on `predict`" in done.stdout


def test_what_students_receive_holds_no_answer(tmp_path):
    assert released_secrets(ROOT / "assignments") == []
    shutil.make_archive(tmp_path / "control", "zip", ROOT / "solutions")
    assert len(released_secrets(tmp_path)) > 13
