"""Known mistakes in `huber_cost`."""

from typing import Any

import numpy as np

from common import slips
from common.inputs import Array
from common.slips import Function, as_part_of, with_reteach, without_the_seedlings
from costlab import Mistake, Symptom

from .shared import MEAN, SUM, mae


def _score(e: Array, delta: float, near: Any = None, far: Any = None, test: Any = None) -> Array:
    """Each absolute error's score, with any of its three parts replaced."""
    near, far = e**2 / 2 if near is None else near, delta * (e - delta / 2) if far is None else far
    return np.where(e <= delta if test is None else test, near, far)


def _beyond(label: str, far: Function, advice: str) -> Mistake:
    opening = "For an error beyond `delta`, "
    return Mistake(label, lambda e, d: _score(abs(e), d, far=far(abs(e), d)), opening + advice)


_SIGNED = (
    "The errors keep their signs, so a large miss on one side of the line counts as below `delta`. "
    "Take the absolute value before you compare."
)
_SIGNED_BEYOND = (
    "The test uses the absolute error, but the formula for beyond `delta` uses the signed one, so "
    "a large miss on one side of the line lowers the cost."
)
# Wrong functions from (signed errors, delta) to each example's score.
_SCORES = with_reteach(
    "Huber's two branches: e²/2 up to delta, delta·(e − delta/2) beyond, with e never negative.",
    *(
        Mistake(label, lambda e, d, side=side, score=score: score(side * e, d), advice)
        for side in (1, -1)
        for label, score, advice in [
            ("missing-abs", _score, _SIGNED),
            ("signed-beyond", lambda e, d: _score(e, d, test=abs(e) <= d), _SIGNED_BEYOND),
        ]
    ),
    Mistake(
        "swapped-branches",
        lambda e, d: _score(abs(e), d, test=abs(e) > d),
        "The two branches have changed places. Small errors are squared; large ones are not.",
    ),
    Mistake(
        "tests-the-square",
        lambda e, d: _score(abs(e), d, test=e**2 <= d),
        "You compare the squared error with `delta`. The absolute error decides the branch.",
    ),
    Mistake(
        "tests-the-square",
        lambda e, d: _score(abs(e), d, test=e**2 / 2 <= d),
        "You compare the squared score with `delta`. The absolute error decides the branch.",
    ),
    Mistake(
        "fixed-threshold",
        lambda e, d: _score(abs(e), d, test=abs(e) <= 1),
        "The error is compared with 1, where it has to be compared with `delta`.",
    ),
    Mistake(
        "ignores-small",
        lambda e, d: _score(abs(e), d, near=0),
        "An error up to `delta` adds nothing. It has a score too: half of its square.",
    ),
    *(
        Mistake(
            "one-branch-for-all",
            lambda e, d, test=test: _score(abs(e), d, test=test(abs(e), d)),
            f"One branch is chosen for the whole data set, by {how}. Each example has to choose "
            "its own.",
        )
        for how, test in [
            ("the mean error", lambda e, d: e.mean() <= d),
            ("whether all errors are small", lambda e, d: e.max() <= d),
            ("whether any error is small", lambda e, d: e.min() <= d),
        ]
    ),
    Mistake(
        "always-squared",
        lambda e, d: e**2 / 2,
        "Every error is squared, however large. Only a test of each error against `delta` can "
        "choose its formula.",
    ),
    Mistake(
        "never-squared",
        lambda e, d: _score(abs(e), d, test=False),
        "Every error gets the formula for beyond `delta`, even a small one. That formula is also "
        "always the smaller of the two, so `min` can't choose: compare the error with `delta`.",
    ),
    Mistake(
        "both-branches",
        lambda e, d: _score(abs(e), d, far=0) + _score(abs(e), d, test=False),
        "A small error gets both branches added. Is an `else` missing?",
    ),
    Mistake(
        "missing-half",
        lambda e, d: _score(abs(e), d, near=e**2),
        "A small error's square is not halved, so the two branches don't meet at `delta`.",
    ),
    Mistake(
        "not-squared",
        lambda e, d: _score(abs(e), d, near=abs(e) / 2),
        "A small error is halved, but never squared.",
    ),
    Mistake(
        "half-is-squared",
        lambda e, d: _score(abs(e), d, near=(e / 2) ** 2),
        "A small error is halved before it is squared. Square it first.",
    ),
    _beyond(
        "missing-brackets",
        lambda e, d: d * e - d / 2,
        "`delta` multiplies the error alone. It has to multiply the whole difference.",
    ),
    _beyond(
        "half-misplaced",
        lambda e, d: d * (e - d) / 2,
        "the whole difference is halved. Only `delta` is halved, before it is subtracted.",
    ),
    _beyond("still-squared", lambda e, d: d * (e**2 - d / 2), "the error is still squared."),
    _beyond("missing-half", lambda e, d: d * (e - d), "you subtract all of `delta`, not half."),
    _beyond("missing-offset", lambda e, d: d * e, "half of `delta` is never subtracted from it."),
    _beyond("missing-delta", lambda e, d: e - d / 2, "the score is not multiplied by `delta`."),
    _beyond(
        "offset-sign", lambda e, d: d * (e + d / 2), "half of `delta` is added, not taken off."
    ),
    _beyond("plain-distance", lambda e, d: e, "the score is just the error, without `delta`."),
    _beyond("ignores-large", lambda e, d: 0, "nothing is added. Large errors count too."),
    _beyond("capped", lambda e, d: d**2 / 2, "the score stops growing. It has to keep on rising."),
)


def _scores(x: Array, y: Array, w: float, b: float, delta: float) -> Array:
    return _score(abs(w * x + b - y), delta)


def _group_means(x: Array, y: Array, w: float, b: float, delta: float) -> list[float]:
    scores, is_small = _scores(x, y, w, b, delta), abs(w * x + b - y) <= delta
    return [scores[group].mean() for group in (is_small, ~is_small)]


MISTAKES = [
    *(
        Mistake(
            "averages-each-group",
            lambda *args, combine=combine: combine(_group_means(*args)),
            "The small errors and the large ones are averaged separately. Add up all the scores, "
            "and divide once, by the number of all the examples.",
        )
        for combine in (np.sum, np.mean)
    ),
    Mistake(
        "not-combined",
        _scores,
        "You return every example's score. The cost is one number: their mean.",
    ),
    *as_part_of(_SCORES, lambda score, x, y, w, b, delta: score(w * x + b - y, delta).mean()),
    *as_part_of(
        without_the_seedlings(slips.line()),
        lambda line, x, y, w, b, delta: _score(abs(line(x, w, b) - y), delta).mean(),
    ),
    *as_part_of(SUM, lambda add_up, *args: add_up(_scores(*args)) / len(args[0])),
    *as_part_of(MEAN, lambda mean, *args: mean(_scores(*args).sum(), len(args[0]))),
    Mistake(
        "halved-twice",
        lambda *args: _scores(*args).mean() / 2,
        "The result is half of what it should be. The scores have their ½ already, so divide "
        "their total by m, not by 2m.",
    ),
    Mistake(
        "scores-the-mean",
        lambda x, y, w, b, delta: float(_score(np.array(mae(x, y, (w, b))), delta)),
        "You average the errors first, and score that one number. Score each error, then average.",
    ),
]


SYMPTOMS = [
    Symptom(
        "mask-on-one-side",
        "The test in square brackets picks only some of the examples, but the other side of the "
        "`=` has a value for each of them. Pick with the same test on both sides.",
        error=r"^ValueError: NumPy boolean array indexing assignment",
    ),
    Symptom(
        "if-on-array",
        "This `if` is asked about all the errors at once, but each needs its own answer. Put it "
        "inside a loop over the examples, or let `np.where` choose for each.",
        error=r"^ValueError: The truth value of an array.* @ (?:.* )?if ",
    ),
]
