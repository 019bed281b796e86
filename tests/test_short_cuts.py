"""What makes grading quick changes no verdict. No test here is timed."""

import ast
import io
import os
import signal
import sys
from contextlib import closing
from dataclasses import replace
from traceback import walk_stack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from authors import grader_for, written
from classes import RIGHT, SLIP, marks, zipped
from costlab import Case
from costlab.assignment.catalogue import lessons
from costlab.checker import Checker
from costlab.classroom.run import Request, grade_class
from costlab.grading.grader import Grader
from costlab.sandbox.forks import shared_out
from costlab.sandbox.launch import CAN_FORK
from costlab.sandbox.processes import SandboxFault
from costlab.submission.program import Program
from costlab.watching import saves
from costlab_kit.judging import calling, endless
from costlab_kit.judging.comparing import difference
from costlab_kit.notebook import png
from helpers import FIRST, file, notebook, run_as_cells, solved

forks = pytest.mark.skipif(not CAN_FORK, reason="only Linux forks")
SHOWN = ["import math\nmath.pi", "def twice(n):\n    return 2 * n", "rows = []", "rows.append(1)"]


@forks
def test_processes_share_a_zip_and_give_what_one_job_gives(tmp_path):
    works = {f"s{n:03}.ipynb": (SLIP if n % 3 else RIGHT) + b" " * 9999 * n for n in range(24)}
    download = zipped(tmp_path / "class.zip", works)
    for jobs in 1, 6:
        summary = grade_class(FIRST, [download], tmp_path / f"{jobs}", Request(seed=1, jobs=jobs))
        assert list(marks(summary).values()) == [10, 8, 8] * 8
    assert (tmp_path / "1/results.json").read_text() == (tmp_path / "6/results.json").read_text()


@forks
def test_work_is_done_in_other_processes_and_losing_one_is_noticed(graders):
    sandbox = graders[FIRST.name].sandbox
    done = dict(shared_out(lambda number: os.getpid(), 9, 3, sandbox))
    assert (sorted(done), len({*done.values()} - {os.getpid()})) == ([*range(9)], 3)
    dying = shared_out(lambda n: n == 5 and os.kill(os.getpid(), signal.SIGKILL), 9, 3, sandbox)
    with closing(dying), pytest.raises(SandboxFault, match="nothing was written"):
        list(dying)


@pytest.mark.parametrize(
    ("own", "kept"),
    [
        ("def f(rows): return rows", []),
        ("def f(n): return math.sqrt(n)", ["import math"]),
        ("def f(n): return twice(n)", ["def twice(n):"]),
        ("def f(n): return rows[0]", "all"),
        ("def f(n): return eval('rows')", "all"),
    ],
)
def test_a_lessons_own_cells_run_only_for_code_that_needs_them(own, kept):
    def lines(program):
        return [part.place.lines[part.place.first - 1] for part in program.parts][:-1]

    every = lines(Program([*SHOWN, own]))
    assert lines(Program([*SHOWN, own], demonstrations=SHOWN)) == (every if kept == "all" else kept)


def test_every_cell_of_an_instructors_own_text_runs(tmp_path):
    shown = ["def load():\n    global FACTOR\n    FACTOR = 2", "load()"]
    text = {"lesson.md": "".join(f"```python\n{cell}\n```\n" for cell in shown)}
    week = written(tmp_path / "week", "@exercise(examples=[(3,)])\ndef f(n): return 2 * n", text)
    with grader_for(week) as grader:
        work = notebook(*shown, "def f(n): return FACTOR * n")
        assert grader.grade("s001", [file(work)])[0].score == 2


@pytest.mark.parametrize("name", lessons())
def test_a_lessons_own_cells_leave_nothing_behind_but_their_names(name):
    for node in ast.walk(ast.parse("\n".join(lessons()[name].demonstrations))):
        assert not isinstance(node, ast.Global)
        for statement in node.body if isinstance(node, ast.Module) else ():
            if isinstance(statement, ast.Expr):
                assert ast.unparse(statement).startswith(("print(", "lesson."))


def test_students_who_share_a_cell_share_nothing_that_it_does(grade):
    shared = "def predict(x, w, b, seen=[]):\n    return w * x + b + len(seen) + offset"
    spoils = "offset = 1\npredict.__defaults__[0].append(1)"
    works = ([*solved(predict=shared), after] for after in (spoils, "offset = 0"))
    assert [grade(work).score for work in works] == [8, 10]


@pytest.mark.parametrize("name", lessons())
def test_a_lessons_stored_exercises_are_what_its_files_give(name):
    def comparable(exercise):
        causes = [known.cause for known in exercise.fingerprints]
        tests = bool(exercise.accept), bool(exercise.cost), exercise.symptoms
        plain = replace(exercise, cases=(), fingerprints=(), symptoms=(), accept=None, cost=None)
        listed = {key: [*one] if type(one) is tuple else one for key, one in vars(plain).items()}
        return causes, tests, listed, [repr((case.args, case.where)) for case in exercise.cases]

    assignment = lessons()[name]
    assert assignment.published
    for stored, reference in zip(assignment.exercises, assignment.references, strict=True):
        assert comparable(stored) == comparable(reference.exercise)
        for case, afresh in zip(stored.cases, reference.exercise.cases, strict=True):
            assert reference.exercise.right(afresh, case.want)


@pytest.mark.parametrize(
    ("body", "is_caught"),
    [
        ("while True: look()", True),
        ("i = 0\n    while i < 3: look()", True),
        ("for _ in range(3): look()", False),
        ("while True:\n        if look(): break", False),
        ("try:\n        while True: look()\n    except StopIteration: raise", False),
        ("while outside < 3: look()", False),
        ("look()\n    while True: pass", False),
        ("x, i = np.ones(3), 0\n    while i < len(x): look()", True),
        ("x = y = [1]\n    while len(x) > 0: look(); y.pop()", False),
        ("x = np.ones(1)\n    while x > 0: look(x)", False),
        ("with np.errstate():\n        (lambda: spin())()", False),
        ("spin()", True),
    ],
)
def test_only_a_loop_that_cannot_end_is_cut_short(body, is_caught):
    spin = "import numpy as np\noutside = 0\ndef spin():\n    while True: look()"
    names = run_as_cells([spin, f"def f():\n    {body}"])

    def look(*args):
        raise StopIteration(endless.is_caught(one for one, _ in walk_stack(sys._getframe())))

    names["look"] = look
    with pytest.raises(StopIteration) as seen:
        names["f"]()
    assert seen.value.value == is_caught


def test_a_worker_can_tell_an_endless_loop_too(grade):
    asks = """import sys
def predict(x, w, b):
    endless = sys.modules["costlab_kit.judging.endless"]
    while True: 1 / (not endless.is_caught([sys._getframe()]))"""
    assert "ZeroDivisionError" in grade(solved(predict=asks)).exercises[0].message


def test_watching_waits_for_a_save_that_comes_in_steps(tmp_path, monkeypatch):
    work = tmp_path / "work.ipynb"
    changed, quiet = {("modified", str(work))}, set()

    def batches(*args, **options):
        yield quiet
        work.unlink()
        yield from (changed, quiet)
        work.touch()
        yield changed
        work.write_bytes(RIGHT)
        yield from (changed, quiet)

    monkeypatch.setattr("watchfiles.watch", batches)
    work.write_bytes(SLIP)
    assert [work.read_bytes() for _ in saves(work)] == [SLIP, RIGHT]


def test_a_print_is_noticed_and_one_that_is_captured_still_happens():
    captures = """import contextlib, io
def captures():
    with contextlib.redirect_stdout(text := io.StringIO()):
        print(1.5, "a")
    return text.getvalue()"""
    names = run_as_cells([captures, "shows = lambda: print(1.5)"])
    [shown], [captured] = (calling.run(names, name, [()]) for name in ("shows", "captures"))
    assert (shown.printed, captured.printed, captured.value) == (True, False, "1.5 a\n")


@given(st.lists(st.tuples(st.floats(), st.floats(-1e-6, 1e-6) | st.floats()), min_size=1))
def test_comparing_all_at_once_agrees_with_one_by_one(pairs):
    want, miss = np.array(pairs).T
    with np.errstate(all="ignore"):
        got = want + miss
    for given_, wanted in (got, want), (float(got[0]), float(want[0])):
        case = Case((), wanted, atol=1e-7, rtol=1e-9)
        assert bool(case.difference(given_)) == bool(difference(given_, wanted, case.close))


def test_watching_grades_only_what_has_changed(tmp_path, monkeypatch):
    graded, grade = [], Grader.grade
    monkeypatch.setattr(Grader, "grade", lambda *a: graded.append(a[0].assignment) or grade(*a))
    (tmp_path / "absolute-error.ipynb").write_bytes(SLIP)
    (tmp_path / "squared-error.ipynb").write_bytes(notebook(*solved(lessons()["squared-error"])))
    with Checker(tmp_path) as checker:
        assert [lesson.passed for lesson in checker.check()] == [4, 4]
        (tmp_path / "absolute-error.ipynb").write_bytes(RIGHT)
        assert [lesson.passed for lesson in checker.check()] == [5, 4]
    assert graded[2:] == [FIRST]


@given(st.integers(1, 9), st.integers(2, 9), st.integers(0, 99))
def test_a_frames_png_holds_its_pixels(height, width, seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)[:, 1:]
    assert (np.asarray(Image.open(io.BytesIO(png.encoded(pixels)))) == pixels).all()
