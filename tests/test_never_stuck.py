"""Whatever state a notebook is in, a check ends and says what to do."""

import gc
import signal
import sys
import threading
import time
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from costlab.nbgrader import source
from costlab_kit import Lesson
from costlab_kit.judging import calling, watchdog
from costlab_kit.notebook.painter import Painter
from helpers import FIRST, pictures_of, run_as_cells, solved

ENDLESS = {
    "sleep": "while True:\n        time.sleep(1)",
    "imported sleep": "while True:\n        sleep(1)",
    "bare except": "while True:\n        try:\n            np.sort(np.ones(999))\n"
    "        except:\n            pass",
    "nested": "while True:\n        try:\n            while True:\n                try:\n"
    "                    np.ones(999).sum()\n                except: continue\n"
    "        except BaseException as error:\n            pass",
    "kept": "kept = []\n    while True:\n        try: np.sort(np.ones(99999))\n"
    "        except BaseException as error: kept.append(error)",
    "swallowed once": "try:\n        while True: np.ones(9)\n    except:\n        return w * x + b",
    "short waits": "while True:\n        threading.Event().wait(0.01)",
}
# Only a signal reaches these.
UNBROKEN = {
    "one long wait": "threading.Event().wait()",
    "a list in itself": "rows = []\n    for _ in range(9): rows.append(rows)\n    np.array(rows)",
}
IMPORTS = "import threading, time\nfrom time import sleep"


def lesson_after(*cells):
    return Lesson(FIRST.name, run_as_cells([FIRST.set_up.source, *cells]))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(calling, "SECONDS_PER_CALL", 0.05)
    monkeypatch.setattr(calling, "SECONDS_PER_DOUBTFUL_CALL", 0.05)
    monkeypatch.setattr(watchdog, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "IDLE_SHARE", 0.2)


@pytest.mark.parametrize(
    ("kind", "by_signal"),
    [*((kind, False) for kind in ENDLESS), *((kind, True) for kind in ENDLESS | UNBROKEN)],
)
def test_a_call_that_never_ends_is_stopped_and_leaves_nothing_behind(
    impatient, monkeypatch, kind, by_signal
):
    if by_signal and not hasattr(signal, "SIGVTALRM"):
        pytest.skip("it needs Unix")
    monkeypatch.setattr(calling, "watchdog", own := watchdog.Watchdog())
    monkeypatch.setattr(watchdog, "watchdog", own)
    lesson = lesson_after(IMPORTS, f"def predict(x, w, b):\n    {(ENDLESS | UNBROKEN)[kind]}")
    handler, tracer, sleep = signal.getsignal(signal.SIGVTALRM), sys.gettrace(), time.sleep
    if by_signal:
        own.start()
    else:  # as on Windows
        (starter := threading.Thread(target=own.start)).start()
        starter.join()
    try:
        [outcome] = lesson.call("predict", [(1.0, 2.0, 3.0)] * 2)
    finally:
        signal.signal(signal.SIGVTALRM, handler)
    assert outcome.error.kind == "TooSlow"
    assert (sys.gettrace(), time.sleep, lesson.namespace["sleep"]) == (tracer, sleep, sleep)


def test_a_call_that_gets_a_tenth_of_a_processor_is_not_taken_to_be_waiting(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now, process_time=lambda: now * share)
    monkeypatch.setattr(watchdog, "time", clock)
    for share, is_late in (0.1, False), (0.001, True):
        now, call = 0, watchdog._Call(1.0, None, threading.get_ident())
        call.start_clocks()
        now = 9
        call.note_idleness()
        assert call.is_late() == is_late, share


def test_a_pause_costs_a_right_answer_nothing():
    lesson = lesson_after(IMPORTS, "def predict(x, w, b):\n    sleep(60)\n    return w * x + b")
    assert lesson.result("predict").status == "passed"


def test_stop_gives_one_sentence():
    lesson = lesson_after("def predict(x, w, b):\n    raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt) as stopped:
        lesson.check("predict")
    [sentence] = stopped.value._render_traceback_()
    assert sentence.startswith("Stopped.")


def test_progress_counts_every_exercise_whether_or_not_its_cell_has_run(capsys):
    lesson_after().progress()
    lesson_after(FIRST.references[0].solution).progress()
    printed = capsys.readouterr().out
    assert "0 of 5 exercises" in printed
    assert (
        "1 of 5 exercises passed\n✓ `predict`: passed\n○ `absolute_error`: not run yet" in printed
    )


def test_progress_leaves_out_an_exercise_that_an_instructor_dropped(capsys, tmp_path, monkeypatch):
    from nbformat import write
    from traitlets.config import Config

    released = source.notebook(FIRST, 1, Config())
    released.cells = [cell for cell in released.cells if cell.id not in ("cost", "check-cost")]
    write(released, tmp_path / f"{FIRST.name}.ipynb")
    monkeypatch.chdir(tmp_path)
    lesson_after().progress()
    assert "0 of 4 exercises" in capsys.readouterr().out


def test_after_a_restart_a_right_answer_is_told_which_cell_to_run(capsys):
    predict, absolute_error, *_, cost = (one.solution for one in FIRST.references)
    lesson_after(predict, absolute_error, cost).check("cost")
    printed = capsys.readouterr().out
    assert printed.startswith("○ cost: can't be checked yet")
    assert "Run the cell that defines `mean_absolute_error`" in printed
    assert "Did you mean" not in printed


def test_a_variable_named_like_a_later_exercise_is_not_taken_for_its_cell():
    lesson = lesson_after("def predict(x, w, b):\n    cots = w * x + b\n    return cost")
    assert "Did you mean `cots`?" in lesson.result("predict").message


def test_a_check_with_no_name_takes_the_first_unsolved_exercise(capsys):
    lesson_after(FIRST.references[0].solution).check()
    assert capsys.readouterr().out.startswith("○ absolute_error: not attempted")
    lesson_after(*solved()).check()
    assert capsys.readouterr().out.startswith("5 of 5 exercises passed")


@pytest.mark.parametrize("before", [FIRST.references[0].stub, FIRST.references[0].solution])
def test_a_picture_says_that_a_cell_has_a_syntax_error(before):
    lesson = lesson_after(before)
    painter = Painter(lesson, pictures_of(lesson)["line"])
    painter.paint([1, 1])
    lesson.namespace["_ih"].append("def predict(x, w, b):\n    return 2x")
    assert painter.is_stale()
    [note] = painter.paint([1, 1]).notes
    assert note.text.startswith("Python couldn't run the cell with `predict`.")
    assert "line 2" in note.text


def test_looking_at_a_call_keeps_nothing_of_it_alive():
    def looked_at():
        scratch = np.ones(3)
        watchdog.watchdog._call.inner_frames()
        return weakref.ref(scratch)

    gc.disable()
    try:
        assert watchdog.watchdog.run(9, looked_at)() is None
    finally:
        gc.enable()
