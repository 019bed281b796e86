"""Verdicts and diagnoses on the sample answers."""

import tomllib

import pytest

from costlab.assignment.catalogue import lessons
from costlab_kit.notebook.live import Live
from helpers import DATA, in_notebook, judge, not_passed, solved

ANSWERS = [
    answer
    for path in sorted(DATA.glob("*answers.toml"))
    for answer in tomllib.loads(path.read_text("utf-8"))["answer"]
]
CAUSES = tomllib.loads((DATA / "causes.toml").read_text())


def answers(verdict):
    chosen = [answer for answer in ANSWERS if answer["verdict"] == verdict]
    return pytest.mark.parametrize("answer", chosen, ids=[answer["id"] for answer in chosen])


def graded(grade, answer):
    assignment = lessons()[answer["assignment"]]
    return grade(solved(assignment, **{answer["exercise"]: answer["code"]}), assignment.name)


@answers("right")
def test_a_right_answer_passes_in_grading_and_in_the_notebook(grade, answer):
    submission = graded(grade, answer)
    assert not_passed(submission) == []
    assert submission.score == submission.max_score
    assert in_notebook(answer["exercise"], answer["code"]).status == "passed"


@answers("wrong")
def test_a_wrong_answer_fails_alone_with_its_cause_named(grade, answer):
    submission = graded(grade, answer)
    assert not_passed(submission) == [answer["exercise"]]
    result = next(result for result in submission.exercises if result.name == answer["exercise"])
    assert (result.status, result.mistake) == ("failed", CAUSES.get(answer["id"]))
    assert result.points <= result.max_points / 2
    assert result.message.startswith(f"{result.name}(")
    assert "Traceback" not in result.message
    # The practice cases are part of every grading, so no seed can let this answer through.
    own_check = in_notebook(answer["exercise"], answer["code"])
    assert (own_check.status, own_check.mistake) == ("failed", result.mistake)


@pytest.mark.parametrize("seed", [2, 3, 2**52])
def test_right_answers_pass_under_other_seeds(seed):
    for assignment in lessons().values():
        for task in assignment.references:
            hidden, exercise = task.cases.hidden(seed), task.exercise
            for answer in ANSWERS:
                if (answer["exercise"], answer["verdict"]) == (task.name, "right"):
                    namespace = {"__name__": "__main__"}
                    exec("\n".join(solved(assignment, **{task.name: answer["code"]})), namespace)
                    result = judge(exercise, Live(namespace), hidden=hidden, reveal=True)
                    assert result.status == "passed", (answer["id"], result.message)
