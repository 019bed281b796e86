"""The self-learner's loop: start, check, hint, solution and pytest."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from costlab.assignment.catalogue import lessons
from costlab.workspace import lay_out
from costlab_kit import Lesson
from helpers import FIRST, SUBMISSIONS, costlab

TASKS = [task for assignment in lessons().values() for task in assignment.references]
SIGNED = "def absolute_error(y_hat, y):\n    return y_hat - y"
LONG_STORY = """def total_absolute_error(y_hat, y):
    total = 1.5
    for a in y_hat:
        for b in (y[0], y[-1], y[0], y[-1]):
            total = total * a + b
            total = total + np.sin(total)
    return total"""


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
    costlab("start", workspace, "--no-open")
    assert {path: path.read_bytes() for path in workspace.glob("*-*.*")} == before
    other_kind = "--scripts" if any(workspace.glob("*.ipynb")) else "--notebooks"
    costlab("start", workspace, "--no-open", other_kind)
    assert {path: path.read_bytes() for path in before} == before
    assert len([*workspace.glob("*-*.*")]) == 2 * len(before)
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


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("code", [SIGNED, LONG_STORY], ids=["short", "long"])
def test_watch_keeps_the_cause_on_a_small_screen(tmp_path, code):
    lay_out(tmp_path, scripts=True)
    write(tmp_path, next(task for task in TASKS if f"def {task.name}(" in code), code)
    ours, theirs = os.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}
    command = [sys.executable, "-m", "costlab", "check", tmp_path, "--watch"]
    with subprocess.Popen(command, stdout=theirs, env=os.environ | size) as watcher:
        os.close(theirs)
        printed = b""
        try:
            while b"Ctrl-C" not in printed:
                printed += os.read(ours, 9999)
        finally:
            watcher.kill()
            os.close(ours)
    screen = re.sub(r"\x1b\[[\d;]*\w", "", printed.decode()).splitlines()
    assert len(screen) < 24
    assert max(map(len, screen)) <= 80
    assert re.search(r"not right yet.*expected.*(cause|note).*Next: mend", " ".join(screen))
    assert "not attempted" not in " ".join(screen)
    assert ("shows the rest" in " ".join(screen)) == (code is LONG_STORY)


def test_check_and_hint_know_an_exercise_and_the_one_in_hand(tmp_path):
    lay_out(folder := tmp_path / "my-lessons", scripts=True)
    write(folder, TASKS[0], TASKS[0].solution)
    one = costlab("check", "predict", cwd=tmp_path)
    assert (one.returncode, "1 of 1 exercise passed" in one.stdout) == (0, True)
    assert "absolute_error" not in one.stdout
    lesson = json.loads(costlab("check", "real-data", "--json", cwd=folder).stdout)
    assert (lesson["assignment"], lesson["submissions"][0]["score"]) == ("real-data", 0)
    assert "Did you mean `predict`?" in costlab("check", "predcit", cwd=folder).stderr
    assert "Hint 1 of 3 for `absolute_error`" in costlab("hint", cwd=tmp_path).stdout
    write(folder, TASKS[-1], "def held_out_error(x, y, k):\n    return k")
    (folder / "real-data.py").touch()
    assert "Hint 1 of 3 for `held_out_error`" in costlab("hint", cwd=folder).stdout


def test_the_version_is_shown():
    assert costlab("--version").stdout == f"costlab {version('costlab')}\n"


def test_a_hint_keeps_its_signs_in_a_windows_pipe(tmp_path):
    piped = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}}
    assert "Which theta is" in costlab("hint", "hypothesis", **piped).stdout


def test_hints_come_one_at_a_time(tmp_path, capsys):
    printed = [costlab("hint", "predict", cwd=tmp_path).stdout for _ in range(4)]
    assert [re.match(r"Hint (\d)", text)[1] for text in printed] == list("1233")
    assert "costlab solution predict" in printed[-1]
    lesson = Lesson(FIRST.name, {})
    for hint in TASKS[0].exercise.hints:
        lesson.hint("predict")
        assert hint in capsys.readouterr().out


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
