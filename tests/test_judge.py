"""The rules of judging: what counts as right, one slip costing once, and whose fault a fault is."""

import os
import signal
import sys

import pytest

from costlab.assignment.catalogue import lessons
from costlab.grading import doubts, grader
from costlab.grading.grader import Grader
from costlab.sandbox import launch, processes, remote
from costlab_kit.diagnosis import advice
from costlab_kit.judging import syntax
from costlab_kit.judging.watchdog import watchdog
from helpers import FIRST, file, in_notebook, not_passed, notebook, solved

BAD_ERROR = "def absolute_error(y_hat, y):\n    return y_hat - y"
TOTAL_BY_HELPER = "def total_absolute_error(p, y):\n    return sum(map(absolute_error, p, y))"


def result_of(submission, name):
    return next(result for result in submission.exercises if result.name == name)


def cost(body):
    return "def cost(x, y, w, b):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize(
    "total",
    [
        TOTAL_BY_HELPER,
        "def total_absolute_error(p, y):\n    return absolute_error(list(p), list(y)).sum()",
        "each = np.vectorize(absolute_error)\ntotal_absolute_error = lambda p, y: each(p, y).sum()",
        "def total_absolute_error(p, y):\n    return absolute_error(seen=y, guess=p).sum()",
        "def total_absolute_error(p, y):\n    return absolute_error(p, y, loud=True).sum()",
        "def total_absolute_error(p, y):\n    return absolute_error(p - y).sum()",
        "def total_absolute_error(p, y, f=absolute_error):\n    return f(p, y).sum()",
        "absolute_error = np.vectorize(absolute_error)\n"
        "def total_absolute_error(p, y):\n    return absolute_error(seen=y, guess=p).sum()",
    ],
)
def test_one_slip_costs_once_however_the_function_is_reached(grade, total):
    slip = "def absolute_error(guess, seen=0, loud=False):\n    return guess - seen"
    submission = grade(solved(absolute_error=slip, total_absolute_error=total))
    assert not_passed(submission) == ["absolute_error"]
    assert submission.score == 8
    for name in ("total_absolute_error", "cost"):
        assert "relies on `absolute_error`" in result_of(submission, name).message


@pytest.mark.parametrize(
    ("slip", "call"),
    [
        ("@np.vectorize\ndef predict(x, slope, up): return 0", "predict(x, slope=w, up=b)"),
        ("def predict(x, w, b): return 0", "predict((one for one in x), w, b)"),
        ("def predict(x, b, w): return 0", "predict(w=w, b=b, x=x)"),
        ("def predict(x, w, b): return 0", "(predict.__name__ and predict(x, w, b))"),
    ],
)
def test_one_slip_costs_once_however_the_function_was_declared(grade, slip, call):
    assert grade(solved(predict=slip, cost=cost(f"return np.abs({call} - y).mean()"))).score == 8


@pytest.mark.parametrize(
    "step",
    [
        "line = line - rate * gradient(x, y, *line)",
        "line -= gradient(x, y, *line).copy() * rate",
        "g = gradient(x, y, *line); g *= rate; line -= g",
        "if gradient(x, y, *line) != (0, 0): line -= rate * np.array(gradient(x, y, *line))",
    ],
)
def test_a_mended_pair_serves_as_a_tuple_or_an_array(grade, step):
    descent = f"""def gradient_descent(x, y, w, b, rate, steps):
    line = np.array([w, b], float)
    for _ in range(steps):
        {step}
    return line"""
    slip = "def gradient(x, y, w, b): return np.zeros(2)"
    work = solved(lessons()["best-line"], gradient=slip, gradient_descent=descent)
    assert not_passed(grade(work, "best-line")) == ["gradient"]


def test_a_second_slip_is_diagnosed_as_itself(grade):
    total = "def total_absolute_error(p, y):\n    return sum(map(absolute_error, p[1:], y[1:]))"
    submission = grade(solved(absolute_error=BAD_ERROR, total_absolute_error=total))
    assert [r.mistake for r in submission.exercises if r.mistake] == ["missing-abs", "skips-first"]


def test_an_unwritten_helper_costs_only_itself(grade):
    submission = grade(solved(predict=FIRST.references[0].stub))
    assert [result.status for result in submission.exercises] == ["not_attempted"] + 4 * ["passed"]


def test_the_notebook_waits_only_once_for_a_function_that_hangs(monkeypatch):
    limits, run = [], watchdog.run
    monkeypatch.setattr(watchdog, "run", lambda s, *args: limits.append(s) or run(s, *args))
    calls_it = "def cost(x, y, w, b):\n    return predict(x, w, b)"
    in_notebook("cost", f"def predict(x, w, b):\n    while True: pass\n{calls_it}")
    assert limits == [1, 0.1]


def test_the_notebook_sends_the_learner_to_the_earlier_function():
    result = in_notebook("total_absolute_error", f"{BAD_ERROR}\n{TOTAL_BY_HELPER}")
    assert (result.status, result.mistake) == ("failed", None)
    assert "relies on `absolute_error`" in result.message


@pytest.mark.parametrize(
    ("body", "points"),
    [
        ("return round(np.abs(w * x + b - y).mean(), 3)", 1),
        ("x *= w\nreturn np.abs(x + b - y).mean()", 1),
        ("return round(np.abs(w * x + b - y).mean())", 0),
        ("return round(np.abs(w * x + b - y).sum(), 3)", 0),
        ("x *= w\nreturn (x + b - y).mean()", 0),
        ("j = np.abs(w * x + b - y).mean()\nreturn j if j > 1e-9 else 0.0", 0),
        ("return 0.85", 0),
        ("pass", 0),
    ],
)
def test_only_near_misses_earn_half(grade, body, points):
    assert result_of(grade(solved(cost=cost(body))), "cost").points == points


def test_learning_the_practice_cases_by_heart_earns_nothing_and_shows_no_hidden_case(grade):
    task = FIRST.references[0]
    table = {case.args: case.gives for case in task.exercise.cases}
    code = f"def predict(*args):\n    return {table}[args]"
    assert in_notebook("predict", code).status == "passed"
    result = result_of(grade(solved(predict=code)), "predict")
    assert (result.status, result.points) == ("failed", 0)
    assert not any(character.isdigit() for character in result.message)


@pytest.mark.parametrize(
    "code",
    [
        "import jinja2\n" + cost("jinja2.Template('')\nreturn np.abs(w * x + b - y).mean()"),
        "from jinja2 import Template\n" + cost("Template('')\nreturn abs(w * x + b - y).mean()"),
        cost("import jinja2\nreturn np.abs(w * x + b - y).mean()"),
        cost("from sklearn.metrics import mean_absolute_error as e\nreturn e(y, w * x + b)"),
        "from jinja2.utils import pformat as cost",
    ],
)
def test_other_libraries_fail_alike_whether_or_not_they_are_installed(grade, code):
    for result in result_of(grade(solved(cost=code)), "cost"), in_notebook("cost", code):
        assert (result.status, result.mistake) == ("failed", "other-library")
        assert "NumPy and SciPy" in result.message


def test_all_of_scipy_and_threads_work_under_confinement(grade):
    body = """from scipy import integrate, interpolate, linalg, sparse, spatial, special, stats
import concurrent.futures, decimal, hashlib, sqlite3, ssl, statistics
with concurrent.futures.ThreadPoolExecutor(2) as pool:
    return pool.submit(spatial.distance.cityblock, w * x + b, y).result() / len(x)"""
    assert not_passed(grade(solved(cost=cost(body)))) == []


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("i = 0\nwhile i < len(x):\n    w += 1", "endless-loop"),
        ("return np.ones((10**6, 10**6))", "too-much-memory"),
        ("import threading\nthreading.Event().wait()", "too-slow"),
        ("import ctypes\nctypes.string_at(0)", "crash"),
        ("import sys\nsys.exit()", "exits"),
        ("return cost(x, y, w, b)", "endless-recursion"),
        ("return float(input())", "asks-for-input"),
        ("while True:\n    print('x' * 10000)", "endless-loop"),
        ("raise KeyboardInterrupt", "crash"),
    ],
)
def test_a_runaway_function_costs_that_exercise_alone(grade, body, mistake):
    code = cost(body).replace("def cost(x, y, w, b)", "def total_absolute_error(x, y, w=1, b=0)")
    code = code.replace("cost(", "total_absolute_error(")
    submission = grade(solved(total_absolute_error=code))
    assert not_passed(submission) == ["total_absolute_error"]
    assert result_of(submission, "total_absolute_error").mistake == mistake


@pytest.mark.parametrize(
    "body",
    [
        "if not len(x): return 0\nrest = cost(x[1:], y[1:], w, b) * (len(x) - 1)\n"
        "return (abs(w * x[0] + b - y[0]) + rest) / len(x)",
        "import time\nend = time.process_time() + 1.3 * (len(x) > 1000 and y[0] % 1 == 0)\n"
        "while time.process_time() < end: pass\nreturn np.abs(w * x + b - y).mean()",
    ],
    ids=["recursive", "slow"],
)
def test_a_long_case_leaves_room_for_a_wasteful_right_answer(grade, body):
    assert not_passed(grade(solved(cost=cost(body)))) == []
    assert in_notebook("cost", cost(body)).status == "passed"


def test_a_loop_that_swallows_the_interruption_is_killed(grade, monkeypatch):
    monkeypatch.setattr(remote, "SECONDS_PER_BATCH", 0.3)
    monkeypatch.setattr(remote, "SECONDS_ALONE", 1.5)
    body = "while True:\n    try:\n        while True: w += 1\n    except: pass"
    assert not_passed(grade(solved(cost=cost(body)))) == ["cost"]


def test_a_crash_is_blamed_on_the_call_that_caused_it(grade):
    body = "import os\nif len(x) == 1: os._exit(0)\nreturn np.abs(w * x + b - y).mean()"
    message = result_of(grade(solved(cost=cost(body))), "cost").message
    assert message.count(",") - message.partition(") ended")[2].count(",") == 3


def test_an_exception_is_placed_at_the_learners_line_even_inside_numpy(grade):
    result = result_of(grade(solved(cost=cost("m = len(x)\nreturn np.reshape(x, 99)"))), "cost")
    assert "raised ValueError at line 3 (cannot reshape" in result.message
    assert result.account.line == (3, "return np.reshape(x, 99)")


@pytest.mark.parametrize("reply", [b"\xff" * 9, b"\0\0\0\1\x90", b"\0\0\0\2\x91\x80"])
def test_a_forged_reply_is_a_crash_of_that_exercise(grade, reply):
    body = f"import os\nfor fd in range(3, 30):\n    try: os.write(fd, {reply})\n    except: pass"
    submission = grade(solved(cost=cost(body)))
    assert not_passed(submission) == ["cost"]


def test_a_submission_past_the_time_limit_has_no_score(grade, monkeypatch):
    for module in processes, remote:
        monkeypatch.setattr(module, "SECONDS_PER_SUBMISSION", 0.4)
    submission = grade(["for _ in iter(int, 1): pass", *solved()])
    assert submission.score is None
    assert "limit" in submission.problem


def test_a_fault_in_the_judge_is_ours_and_not_a_zero(grade, monkeypatch):
    monkeypatch.setattr(grader, "settle_all", lambda *args: 1 / 0)
    submission = grade(solved())
    assert (submission.status, submission.score) == ("unreadable", None)
    assert "costlab itself failed" in submission.problem


@pytest.mark.parametrize(
    ("module", "name"), [(advice, "diagnose"), (syntax, "reached_from"), (doubts, "with_our_part")]
)
def test_a_fault_in_the_advice_costs_no_score(grade, monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *args: 1 / 0)
    rounded = cost("return round(np.abs(w * x + b - y).mean(), 3)")
    work = solved(absolute_error=BAD_ERROR, total_absolute_error=TOTAL_BY_HELPER, cost=rounded)
    submission = grade(work)
    assert [result.points for result in submission.exercises] == [2, 0, 2, 2, 1]
    assert submission.exercises[1].message.startswith("absolute_error(3.36, 5.5)")


def test_advice_that_uses_up_the_time_costs_no_score(grade, monkeypatch):
    def slow_diagnosis(evidence):
        evidence.subject.host._runner._clock.seconds += 100
        evidence.subject.run("predict", [(1, 2, 3)])

    monkeypatch.setattr(advice, "diagnose", slow_diagnosis)
    assert grade(solved(absolute_error=BAD_ERROR)).score == 8


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks from a template")
def test_losing_the_template_is_our_fault_and_not_a_zero():
    with Grader(FIRST, 1) as grader:
        os.kill(grader.sandbox._template.pid, signal.SIGKILL)
        submission, _ = grader.grade("s001", [file(notebook(*solved()))])
    assert submission.score is None
    assert "no fault of the student's" in submission.problem


def test_workers_that_are_started_afresh_give_the_same_verdicts(monkeypatch):
    """This is how macOS and Windows run a check."""
    monkeypatch.setattr(launch, "CAN_FORK", False)
    work = solved(absolute_error=BAD_ERROR, predict="def predict(x, w, b):\n    while True: pass")
    with Grader(FIRST, 1, "preferred") as grader:
        submission, _ = grader.grade("s001", [file(notebook("print('noise'); input()", *work))])
    assert not_passed(submission) == ["predict", "absolute_error"]
    with pytest.raises(processes.NotConfined, match=r"WSL2.*Gradescope.*--unconfined"):
        Grader(FIRST, 1)


def test_a_seed_fixes_the_hidden_inputs():
    for assignment in lessons().values():
        for task in assignment.references:
            first, again, other = (repr(task.cases.hidden(seed)) for seed in (1, 1, 2))
            assert first == again != other
