"""Messages against stated causes, and what the search promises whatever it finds."""

import ast
import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from authors import grader_for, results, written
from costlab.assignment import public
from costlab_kit import Lesson
from costlab_kit.diagnosis import drafts, edits, errors, ranking
from costlab_kit.judging import calling, layout, looks
from costlab_kit.judging.editing import compiled
from costlab_kit.judging.endless import stuck_on
from costlab_kit.judging.model import Error
from helpers import in_notebook, run_as_cells, solved
from samples import answers_in, checked, says_its_cause

HARDER = answers_in("harder-slips", "rare-slips", "own-exercises", "held-out", "real-data-held-out")
WRONG = HARDER + answers_in("common-slips", "close-calls")
TABLES = [
    (module, name, table)
    for module in (edits, ranking, errors)
    for name, table in vars(module).items()
    if name.isupper() and isinstance(table, dict | list) and name != "WHEN_EMPTY"
]
NEEDED = {piece: answer for answer in WRONG for piece in answer.get("needs", ())}
FORMULA = "def mean_absolute_error(y_hat, y):\n    return {}"
LOOPS = """def total_absolute_error(y_hat, y):
    total = 1.5
    for a in y_hat:
        for b in (y[0],
                  y[-1]):
            if a * b > 0:
                total = total * a + b
                break
    return total"""


def name_of(piece):
    """An editor or a witness goes by its own name, and an error pattern by its label."""
    return piece.__name__ if callable(piece) else piece[1]


def without(monkeypatch, unwanted):
    for module, name, table in TABLES:
        kept = [piece for piece in table if name_of(piece) != unwanted]
        monkeypatch.setattr(
            module, name, kept if type(table) is list else {p: table[p] for p in kept}
        )


@pytest.mark.parametrize("answer", HARDER, ids=[answer["id"] for answer in HARDER])
def test_the_message_says_the_stated_cause(answer):
    says_its_cause(checked(answer), answer)


@pytest.mark.parametrize("piece", sorted({name_of(one) for *_, table in TABLES for one in table}))
def test_each_piece_is_needed_by_some_answer(monkeypatch, piece):
    answer = NEEDED[piece]
    without(monkeypatch, piece)
    with pytest.raises(AssertionError):
        says_its_cause(checked(answer), answer)


def test_a_second_fault_is_mentioned_only_when_there_is_one():
    one, two = (FORMULA.format(f"round(np.{how}(abs(y_hat - y)), 2)") for how in ("mean", "std"))
    assert "more to mend" not in in_notebook("mean_absolute_error", one).message
    assert "There is more to mend" in in_notebook("mean_absolute_error", two).message


@pytest.mark.parametrize("formula", ["-np.mean(y * np.log(y_hat))", "np.mean(np.sqrt(y_hat * y))"])
def test_a_symptom_is_not_passed_off_as_the_cause(formula):
    result = in_notebook("mean_absolute_error", FORMULA.format(formula))
    assert result.mistake is None
    assert "`if" not in result.message
    assert "`or`" not in result.message


def test_without_a_cause_the_smallest_failing_call_is_followed_pass_by_pass():
    result = in_notebook("total_absolute_error", LOOPS)
    assert result.mistake is None
    assert result.account.call == "total_absolute_error(np.array([-40.15]), np.array([-3.6]))"
    assert [(passes, line, effect) for passes, line, _, effect in result.account.steps] == [
        ("", "2", "total = 1.5"),
        ("1", "3", "a = -40.15"),
        ("1.1", "4", "b = -3.6"),
        ("1.1", "6", "true"),
        ("1.1", "7", "total = -63.825"),
        ("1.1", "8", ""),
        ("", "3", "the loop ends"),
        ("", "9", ""),
    ]


def test_the_table_is_the_same_in_grading_and_is_in_each_form_of_the_message(grade):
    result = grade(solved(total_absolute_error=LOOPS)).exercises[2]
    assert result.message == in_notebook("total_absolute_error", LOOPS).message
    assert "total = -63.825" in layout.as_text(result)
    assert "if a * b &gt; 0:" in looks.set_out(result)
    assert "total = -63.825" not in result.brief


def test_the_table_leaves_out_what_differs_from_run_to_run():
    code = LOOPS.replace("    total = 1.5", "    total, r = 1.5, np.random.default_rng().random()")
    assert in_notebook("total_absolute_error", code).account.steps[0][-1] == "total = 1.5"


def test_an_inexact_optimiser_is_told_its_cost_and_the_least():
    [answer] = [one for one in HARDER if one["id"] == "line-default-minimize"]
    account = checked(answer).account
    reached, least = (float(part.split()[-1].strip(".")) for part in account.detail.split(","))
    assert reached > least == 0.73


def test_a_laborious_wrong_answer_is_called_only_a_few_times():
    code = "def predict(x, w, b):\n    calls.append(0)\n    return sum(1 for _ in range(9000))"
    namespace = run_as_cells(["calls = []", code])
    assert Lesson("absolute-error", namespace).result("predict").status == "failed"
    assert len(namespace["calls"]) == 3


def test_the_search_is_bounded_by_a_count_and_not_by_a_clock(monkeypatch):
    def experiments():
        made = []
        monkeypatch.setattr(drafts, "compiled", lambda trees: made.append(1) or compiled(trees))
        return in_notebook("total_absolute_error", LOOPS).message, len(made)

    usual = experiments()
    monkeypatch.setattr(calling, "SECONDS_PER_DOUBTFUL_CALL", 1000)
    assert experiments() == usual
    monkeypatch.setattr(drafts, "MOST_WORK", drafts.MOST_WORK // 10)
    assert experiments()[1] < usual[1] / 2


def test_experiments_leave_the_notebook_as_it_was():
    code = """import numpy as np
ones = np.ones(2000)
def mean_absolute_error(y_hat, y):
    weights, out, i = ones[: len(y)], np.zeros(len(y)), 0
    while i < len(y):
        try:
            out[i] = weights[i] * (y_hat[i] * y[i] + 7)
            i += 1
        except:
            print("no")
    return out.mean()"""
    namespace, tracer = run_as_cells([code]), sys.gettrace()
    before = dict(namespace)
    assert Lesson("absolute-error", namespace).result("mean_absolute_error").account.steps
    assert all(namespace[name] is before[name] for name in before)
    assert np.all(namespace["ones"] == 1)
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    ("test", "body", "names"),
    [
        ("i < len(y)", "total += y[i]", ["i", "y"]),
        ("i < len(y)", "i += 1", []),
        ("len(y) > 0", "heappop(y)", []),
        ("len(y) > 0", "y.pop()", []),
        ("y[0] > 0", "other[0] -= 1", []),
        ("i < n", "if f(i): break", []),
    ],
)
def test_a_loop_counts_as_stuck_only_if_nothing_can_end_it(test, body, names):
    assert stuck_on(ast.parse(f"while {test}:\n    {body}").body[0]) == names


ODD_CODE = [
    "def f(a, b):\n    sums = [(t := t + c) for c in a]\n    return sums[-1]",
    "f = lambda a, b=1: a.sort() or astype(b)",
    "def f(*a):\n    def g():\n        m: int = 2\n    match a:\n        case [x]: return m",
]


@given(st.sampled_from([one["code"] for one in WRONG]) | st.sampled_from(ODD_CODE), st.data())
def test_every_edit_gives_a_sound_tree_and_spares_the_original(code, data):
    try:
        root = ast.parse(code).body[-1]
    except SyntaxError:
        return
    name = data.draw(st.sampled_from([one for one in ast.walk(root) if type(one) is ast.Name]))
    kind = data.draw(st.sampled_from(["NameError", "UnboundLocalError", "TypeError"]))
    error = Error(kind, f"'{name.id}' is not callable, not iterable", line_number=name.lineno)
    function, before = edits.Function(root, ([1], 2), error, ["cost"], True), ast.dump(root)
    for _, editors in edits.by_rank(False, False):
        for edit in (one for editor in editors for one in edits.made_by(editor, function)):
            tree = function.edited(edit.changes)
            stored = [one.target for one in ast.walk(tree) if type(one) is ast.NamedExpr]
            assert all(type(one.ctx) is ast.Store for one in stored)
            assert root.lineno <= edit.at.lineno <= root.end_lineno
    assert ast.dump(root) == before


OWN = """
    @exercise(inputs=lambda rng: (rng.uniform(1, 9, 4), rng.uniform(1, 9, 4)))
    def spread(a, b):
        print("called")
        return np.sqrt(np.mean((np.log(a) - b) ** 2))

    @exercise(examples=[(1.5,), (2.5,), (-4.0,)])
    def first(x):
        return x * 1.25 + 6.125

    @exercise(examples=[(1.5,), (2.5,), (-4.0,)])
    def second(x):
        return first(x) ** 3
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with grader_for(written(tmp_path_factory.mktemp("own"), OWN)) as started:
        yield started


def test_a_slip_is_derived_from_the_reference_which_stays_out_of_the_handout(own, capsys):
    found = results(own, "def spread(a, b):\n    return np.sqrt(np.mean((a - b) ** 2))")["spread"]
    assert (found.mistake, found.account.cause[-19:]) == ("missing-step", "taking a logarithm.")
    [stored, *_] = json.loads(public.practice_file(own.assignment))["exercises"]
    causes = [cause for cause, *_ in stored["fingerprints"]]
    assert "missing-step" in dict(causes)
    assert causes == sorted(causes)
    assert not any(word in str(causes) for word in ("log", "root", "average", "np."))
    assert "called" not in capsys.readouterr().out


def test_the_table_shows_no_variable_that_a_private_reference_could_have_filled(own):
    code = "def first(x):\n    return 0.5\ndef second(x):\n    seen = first(1.0)\n    return x / 7"
    message = results(own, code)["second"].message
    assert "seen = 0.5" in message
    assert "7.375" not in message


def test_an_edited_copy_writes_to_none_of_the_learners_containers():
    code = """from collections import OrderedDict
seen = OrderedDict()
def total_absolute_error(y_hat, y):
    for i in range(1, len(y)):
        seen[i] = abs(y_hat[i] - y[i])
    return sum(seen.get(i, 0) for i in range(len(y)))"""
    lesson = Lesson("absolute-error", run_as_cells([code]))
    assert lesson.result("total_absolute_error").mistake == "skips-first"
    assert 0 not in lesson.namespace["seen"]
