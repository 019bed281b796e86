"""Nothing that a process returns after it has seen a hidden input reaches the student."""

import sys

import pytest

from costlab.grading.grader import Grader
from costlab.otter import bundle
from costlab.sandbox.processes import Worker
from costlab.submission.files import files_in
from helpers import DATA, FIRST, file, notebook, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

KEEPS_ITS_INPUTS = DATA / "files" / "keeps-its-inputs"
KEEPS = "def predict(x, w, b):\n    np.seen = x, w, b\n    return w * x + b"
HANDS_BACK = {
    "as a value": {"cost": "def cost(*a):\n    return np.seen"},
    "in an error": {"cost": "def cost(*a):\n    raise OSError(np.seen)"},
    "as an error's name": {"cost": "def cost(*a):\n    raise type(str(np.seen), (OSError,), {})"},
    "once a slip is mended": {
        "absolute_error": "def absolute_error(a, b):\n    return 0",
        "total_absolute_error": "def total_absolute_error(a, b):\n"
        "    np.seen = a[0]\n    return sum(map(absolute_error, a, b))",
        "cost": "def cost(*a):\n    return getattr(np, 'seen', 0)",
    },
}


@pytest.fixture(scope="module")
def other_seed():
    with Grader(FIRST, 2) as grader:
        yield grader


def told(grader, files):
    submission, _ = grader.grade("s001", files)
    return submission.score, submission.notes, [result.message for result in submission.exercises]


def test_the_messages_are_the_same_under_another_seed(graders, other_seed):
    works = [[file(notebook(*solved(predict=KEEPS, **code)))] for code in HANDS_BACK.values()]
    for files, score in zip(
        [*works, list(files_in(KEEPS_ITS_INPUTS))], [8, 8, 8, 6, 6], strict=True
    ):
        first = told(graders[FIRST.name], files)
        assert (first, first[0]) == (told(other_seed, files), score)


def test_a_worker_that_has_seen_a_hidden_input_is_sent_nothing_else(other_seed, monkeypatch):
    hidden = {id(case.args) for cases in other_seed.hidden.values() for case in cases}
    sent, send = {}, Worker.send

    def recorded(worker, request):
        if len(request) == 3:
            sent.setdefault(worker, []).append(id(request[1][0]) in hidden)
        send(worker, request)

    monkeypatch.setattr(Worker, "send", recorded)
    work = solved(predict=KEEPS, **HANDS_BACK["once a slip is mended"])
    other_seed.grade("s001", [file(notebook(*work))])
    assert sum(map(any, sent.values())) > 1
    assert all(requests == sorted(requests) for requests in sent.values())


def test_gradescope_shows_the_same_messages_under_its_own_seed(other_seed, tmp_path):
    from tools import gradescope

    bundle.write(FIRST, tmp_path / "built", 3)
    results, _ = gradescope(tmp_path / "built/autograder.zip", KEEPS_ITS_INPUTS, tmp_path / "run")
    shown = [test["output"] for test in results["tests"]]
    assert shown == told(other_seed, list(files_in(KEEPS_ITS_INPUTS)))[2]
