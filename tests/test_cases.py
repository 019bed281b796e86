"""The cases leave no gap: the notebook sees what grading sees, and the seed decides nothing."""

from functools import cache

import numpy as np
import pytest

from costlab.assignment.catalogue import lessons
from costlab_kit.judging import practice
from costlab_kit.notebook.live import Live
from helpers import in_notebook, judge, owner_of, reference_named, solved
from samples import answers_in

SEEDS = [*range(29), 2**52]
ANSWERS = {answer["id"]: answer for answer in answers_in("close-calls")}
EXERCISES = [name for assignment in lessons().values() for name in assignment.names]


def answers(verdict):
    chosen = {name: answer for name, answer in ANSWERS.items() if answer["verdict"] == verdict}
    return pytest.mark.parametrize("answer", chosen.values(), ids=chosen)


@cache
def hidden(name, seed):
    return reference_named(name).cases.hidden(seed)


def exercise_named(name):
    return practice.load(owner_of(name).name).exercises[name]


def defined(answer):
    name, namespace = answer["exercise"], {"__name__": "__main__"}
    exec("\n".join(solved(owner_of(name), **{name: answer["code"]})), namespace)
    return namespace[name]


def key(args):
    return tuple(np.asarray(arg, float).tobytes() for arg in args)


def by_heart(cases):
    return {key(case.args): np.reshape(case.want.numbers, case.want.shape) for case in cases}


def statuses(name, function, known=None, seeds=SEEDS):
    """The verdicts under all seeds. Results are remembered, as most cases are the same in each."""
    known = known or {}

    def remembering(*args):
        if key(args) not in known:
            known[key(args)] = function(*args)
        return known[key(args)]

    exercise, subject = exercise_named(name), Live({"__name__": __name__, name: remembering})
    return {judge(exercise, subject, hidden=hidden(name, seed)).status for seed in seeds}


@answers("wrong")
def test_a_wrong_answer_fails_on_the_practice_cases(answer):
    result = in_notebook(answer["exercise"], answer["code"])
    assert (result.status, result.mistake) == ("failed", answer.get("mistake")), result.message


@answers("right")
def test_an_unusual_right_answer_passes_under_every_seed(answer):
    assert statuses(answer["exercise"], defined(answer)) == {"passed"}


@answers("steady")
def test_an_inexact_method_gets_the_notebooks_verdict_under_every_seed(answer):
    own_check = in_notebook(answer["exercise"], answer["code"])
    assert statuses(answer["exercise"], defined(answer)) == {own_check.status}


@pytest.mark.parametrize("name", EXERCISES)
def test_results_learnt_under_one_seed_fail_under_the_others(name):
    known = by_heart([*exercise_named(name).cases, *hidden(name, SEEDS[0])])
    assert statuses(name, lambda *args: None, known, SEEDS[:1]) == {"passed"}
    assert statuses(name, lambda *args: None, known, SEEDS[1:]) == {"failed"}


@pytest.mark.parametrize(
    "name",
    ["errors-that-cancel", "zero-cost-is-falsy", "row-and-column-apart", "stops-on-a-repeat"],
)
def test_coincidences_survive_the_seed_so_patching_the_practice_cases_is_no_use(name):
    answer = ANSWERS[name]
    known = by_heart(exercise_named(answer["exercise"]).cases)
    assert statuses(answer["exercise"], defined(answer), known) == {"failed"}


def test_the_slack_on_hidden_cases_lets_no_least_squares_line_through():
    known = by_heart(exercise_named("least_absolute_line").cases)

    def least_squares(x, y):
        return np.polyfit(x, y, 1) if np.ptp(x) else (0, np.median(y))

    assert statuses("least_absolute_line", least_squares, known) == {"failed"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("first-256-rows", "an array whose entry [256, 0] is 0; expected "),
        ("first-256-rows", "In this call there are 263 intercepts."),
        ("fixed-buffer", "In this call there are 1,031 examples."),
        ("row-and-column-apart", "several pairs tie for the best."),
        ("zero-slope-is-falsy", "In this call the best slope is 0."),
    ],
)
def test_a_message_says_what_is_special_about_the_call(name, words):
    assert words in in_notebook(ANSWERS[name]["exercise"], ANSWERS[name]["code"]).message
