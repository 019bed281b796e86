"""The self-learner's loop: start, check, hint, solution and pytest."""

import json
import re
import subprocess
import sys

import pytest

from costlab.assignment.catalogue import lessons
from costlab_kit import Lesson
from helpers import FIRST, SUBMISSIONS, costlab

TASKS = [task for assignment in lessons().values() for task in assignment.references]
SIGNED = "def absolute_error(y_hat, y):\n    return y_hat - y"


@pytest.fixture(params=[".ipynb", ".py"])
def workspace(request, tmp_path):
    scripts = ["--scripts"] * (request.param == ".py")
    assert costlab("start", tmp_path, "--no-open", *scripts).returncode == 0
    return tmp_path


def write(folder, task, code):
    """Replace a stub, as a learner would."""
    for path in folder.glob("*-*.*"):
        text = path.read_text("utf-8")
        if path.suffix == ".py":
            text = text.replace(task.stub, code)
        elif path.suffix == ".ipynb":
            saved = json.loads(text)
            for cell in saved["cells"]:
                if "".join(cell["source"]) == task.stub:
                    cell["source"] = code
            text = json.dumps(saved)
        path.write_text(text, "utf-8")


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_from_the_first_exercise_to_the_last(workspace):
    fresh = costlab("check", cwd=workspace)
    assert fresh.returncode == 1
    assert "0 of 17 exercises passed" in fresh.stdout
    assert "Next: write `predict`" in fresh.stdout

    write(workspace, TASKS[0], TASKS[0].solution)
    write(workspace, TASKS[1], SIGNED)
    said = "call absolute_error(3.36, 5.5) returned -2.14 expected 2.14 cause The sign"
    halfway = " ".join(costlab("check", workspace).stdout.split())
    assert all(part in halfway for part in (said, "1 of 17", "Next: mend `absolute_error`"))
    tested = run_pytest(workspace)
    assert "16 failed, 1 passed" in tested
    assert said in " ".join(tested.split())

    for task in TASKS[2:]:
        write(workspace, task, task.solution)
    for path in workspace.glob("absolute-error.*"):
        path.write_text(path.read_text("utf-8").replace("y_hat - y", "abs(y_hat - y)"), "utf-8")
    before = {path: path.read_bytes() for path in workspace.glob("*-*.*")}
    for kind in [], ["--scripts"]:
        costlab("start", workspace, "--no-open", *kind)
    assert {path: path.read_bytes() for path in before} == before
    done = costlab("check", workspace)
    assert (done.returncode, "17 of 17" in done.stdout) == (0, True)
    assert "17 passed" in run_pytest(workspace)


def test_with_no_folder_named_the_commands_find_each_other(tmp_path):
    nothing = costlab("check", cwd=tmp_path)
    assert (nothing.returncode, "costlab start" in nothing.stderr) == (2, True)
    costlab("start", "--no-open", cwd=tmp_path)
    folder = tmp_path / "my-lessons"
    (folder / "absolute-error.ipynb").rename(folder / "week 1.ipynb")
    (folder / "best-line.ipynb").unlink()
    printed = costlab("check", cwd=tmp_path).stdout
    assert all(part in printed for part in ("(week 1.ipynb)", "file is missing", "0 of 17"))


def test_json_for_one_file_is_the_results_format():
    finished = costlab("check", SUBMISSIONS / "one-slip" / "absolute-error.ipynb", "--json")
    results = json.loads(finished.stdout)
    assert (finished.returncode, results["format"], results["assignment"]) == (1, 1, FIRST.name)
    assert results["submissions"][0]["score"] == 8
    broken = costlab("check", SUBMISSIONS / "truncated" / "absolute-error.ipynb", "--json")
    assert (broken.returncode, json.loads(broken.stdout)["submissions"][0]["score"]) == (1, None)


def test_watch_checks_again_at_each_save(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(SIGNED)
    command = [sys.executable, "-m", "costlab", "check", path, "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            scores = [json.loads(watcher.stdout.readline())["submissions"][0]["score"]]
            path.with_suffix(".new").write_text(TASKS[1].solution)
            path.with_suffix(".new").replace(path)  # as editors save
            scores.append(json.loads(watcher.stdout.readline())["submissions"][0]["score"])
        finally:
            watcher.kill()
    assert scores == [0, 2]


def test_hints_come_one_at_a_time(tmp_path, capsys):
    printed = [costlab("hint", "predict", cwd=tmp_path).stdout for _ in range(4)]
    assert [re.match(r"Hint (\d)", text)[1] for text in printed] == list("1233")
    assert "costlab solution predict" in printed[-1]
    lesson = Lesson(FIRST.name, {})
    for hint in TASKS[0].exercise.hints:
        lesson.hint("predict")
        assert capsys.readouterr().out.strip().endswith(hint)


def test_a_solution_is_printed_ready_to_paste():
    namespace = {}
    exec(costlab("solution", "predict").stdout, namespace)
    assert namespace["predict"](2, 1.2, 0.6) == 3


def test_a_mistyped_name_gets_the_nearest_right_one(capsys):
    for command in "hint", "solution":
        finished = costlab(command, "gradient-decent")
        assert finished.returncode == 2
        assert "Did you mean `gradient_descent`?" in finished.stderr
    mistyped = costlab("check", SUBMISSIONS / "one-slip" / "absolute_error.ipynb")
    assert "Did you mean `absolute-error.ipynb`?" in mistyped.stderr
    Lesson(FIRST.name, {}).check("predcit")
    assert "Did you mean `predict`?" in capsys.readouterr().out
