"""Known mistakes. The held-out error inherits those of the line that it fits."""

from typing import Any

import numpy as np

from common import slips
from common.inputs import Array, Pair
from common.slips import Function, about, through, without_the_seedlings
from common.symptoms import IN_THE_DATA
from costlab import Mistake, Symptom

SUM, MEAN = without_the_seedlings(slips.SUM), without_the_seedlings(slips.MEAN)
SYMPTOMS = [
    *without_the_seedlings(IN_THE_DATA),
    Symptom(
        "lesson-size",
        "It is right only for as many examples as there are households. Take their number from "
        "the arrays that are passed in.",
        inputs=lambda *args: len(args[0]) != 235,
        code=r"\b23[45]\b",
    ),
]


# The right steps that the wrong ones are built round. They aren't taken from `exercises.py`, so
# that any exercise can be dropped there.
def _centred(values: Array) -> Array:
    return values - values.mean()


def _top(x: Array, y: Array) -> float:
    return (_centred(x) * _centred(y)).sum()


def _slope(x: Array, y: Array) -> float:
    return _top(x, y) / _top(x, x)


def _line(slope: Function, x: Array, y: Array) -> Pair:
    return (w := slope(x, y)), y.mean() - w * x.mean()


def _fit(x: Array, y: Array) -> Pair:
    return _line(_slope, x, y)


def _errors(x: Array, y: Array, line: Pair) -> Array:
    return line[0] * x + line[1] - y


def _mae(x: Array, y: Array, line: Pair) -> float:
    return abs(_errors(x, y, line)).mean()


_MIXED_DIVISORS = (
    "The slope's {} is divided by m − 1 and its {} by m, so they don't cancel. `np.cov` and the "
    "`statistics` module divide by m − 1, but `np.var` and `np.mean` by m."
)
_SLOPE = about(
    "The slope's formula: both sums are over centred values, and only x is squared.",
    Mistake(
        "not-centred",
        lambda x, y: x @ y / (x @ x),
        "The slope's sums use x and y as they are, which fits a line through the origin. Subtract "
        "each one's mean first.",
    ),
    Mistake(
        "not-centred",
        lambda x, y: _top(x, y) / (x @ x),
        "The slope's bottom sum squares x itself. It needs each x less the mean of x.",
    ),
    Mistake(
        "not-centred",
        lambda x, y: x @ y / _top(x, x),
        "The slope's top sum multiplies x and y themselves. It needs each of them less its mean.",
    ),
    Mistake(
        "divides-by-y",
        lambda x, y: _top(x, y) / _top(y, y),
        "The slope's bottom sum is over the squares for y. It has to be over those for x.",
    ),
    Mistake(
        "upside-down",
        lambda x, y: _top(x, x) / _top(x, y),
        "The slope's fraction is upside down. The sum of squares goes underneath.",
    ),
    Mistake(
        "correlation",
        lambda x, y: _top(x, y) / np.sqrt(_top(x, x) * _top(y, y)),
        "Your slope is the correlation, which always lies between −1 and 1. A slope's bottom is "
        "the sum of squares for x alone, with no square root.",
    ),
    Mistake(
        "ratio-of-spreads",
        lambda x, y: y.std() / x.std(),
        "Your slope only compares how widely y and x are spread, so it is never negative. The top "
        "has to say how they move together: it sums their centred products.",
    ),
    Mistake(
        "ratio-of-means",
        lambda x, y: y.mean() / x.mean(),
        "Your slope is the mean of y over the mean of x, which forces the line through the "
        "origin. Use the lesson's two sums of centred values.",
    ),
    Mistake(
        "end-points",
        lambda x, y: (y[-1] - y[0]) / (x[-1] - x[0]),
        "Your slope comes from the first and last examples alone. Every example has to count.",
    ),
    *(
        Mistake(
            "divides-too-soon",
            lambda x, y, combine=combine: combine(_centred(y) / _centred(x)),
            "You divide example by example. Add up the top and the bottom separately, and "
            "divide once.",
        )
        for combine in (np.mean, np.sum)
    ),
    Mistake(
        "divides-by-deviation",
        lambda x, y: _top(x, y) / len(x) / x.std(),
        "The slope's bottom is the standard deviation of x. It has to be its square, the variance.",
    ),
    Mistake(
        "absolute-not-squared",
        lambda x, y: _top(x, y) / abs(_centred(x)).sum(),
        "The slope's bottom adds up absolute values. It has to add up squares.",
    ),
    Mistake(
        "mixed-divisors",
        lambda x, y: _slope(x, y) * len(x) / (len(x) - 1),
        _MIXED_DIVISORS.format("top", "bottom"),
    ),
    Mistake(
        "mixed-divisors",
        lambda x, y: _slope(x, y) * (len(x) - 1) / len(x),
        _MIXED_DIVISORS.format("bottom", "top"),
    ),
    Mistake(
        "sum-over-mean",
        lambda x, y: _slope(x, y) * len(x),
        "The slope is m times too large: its top is a sum, but its bottom is a mean, as `np.var` "
        "is. Use two sums or two means.",
    ),
    Mistake(
        "mean-over-sum",
        lambda x, y: _slope(x, y) / len(x),
        "The slope is m times too small: its top is a mean, but its bottom is a sum. Use two sums "
        "or two means.",
    ),
    Mistake(
        "slope-sign",
        lambda x, y: -_slope(x, y),
        "The slope has the wrong sign. Subtract in the same order for x and for y.",
    ),
)
# Wrong functions of (x, y, the right slope).
_INTERCEPT = about(
    "The intercept: the best line goes through the point of the two means.",
    Mistake(
        "intercept-sign",
        lambda x, y, w: y.mean() + w * x.mean(),
        "`w` is right, but for `b` you add `w` times the mean of x. It has to be subtracted.",
    ),
    Mistake(
        "intercept-reversed",
        lambda x, y, w: w * x.mean() - y.mean(),
        "`w` is right, but `b` has the wrong sign. Start from the mean of y, and subtract.",
    ),
    Mistake(
        "swapped-means",
        lambda x, y, w: x.mean() - w * y.mean(),
        "`w` is right, but in `b` the means of x and y have changed places.",
    ),
    Mistake(
        "intercept-is-mean",
        lambda x, y, w: y.mean(),
        "`w` is right, but `b` is just the mean of y: the line's height at the mean of x, not at "
        "0. Is a term missing, or has x been centred before its mean is taken?",
    ),
    Mistake(
        "missing-slope",
        lambda x, y, w: y.mean() - x.mean(),
        "`w` is right, but in `b` the mean of x is not multiplied by it.",
    ),
    Mistake(
        "missing-intercept",
        lambda x, y, w: 0.0,
        "`w` is right, but `b` is always 0. It has to come from the means of the original x and "
        "y; once they are centred, their means are 0.",
    ),
    Mistake(
        "intercept-from-one-point",
        lambda x, y, w: y[0] - w * x[0],
        "`w` is right, but `b` puts the line through the first example. The best line goes "
        "through the point of the two means.",
    ),
    Mistake(
        "intercept-from-sums",
        lambda x, y, w: y.sum() - w * x.sum(),
        "`w` is right, but `b` is made from the sums of x and y, not from their means.",
    ),
)
_FIT = [
    *through(_SLOPE, _line),
    *through(_INTERCEPT, lambda intercept, x, y: (w := _slope(x, y), intercept(x, y, w))),
    Mistake(
        "through-origin",
        lambda x, y: (x @ y / (x @ x), 0.0),
        "That is the best line through the origin. The intercept has to be free too: centre x "
        "and y, or give a solver a column of ones.",
    ),
    Mistake(
        "swapped-data",
        lambda x, y: _fit(y, x),
        "`x` and `y` have changed places in the fit, so the line predicts x from y.",
    ),
]
LEAST_SQUARES_LINE = [
    *_FIT,
    *through(
        SUM,
        lambda add_up, x, y: _line(
            lambda x, y: add_up(_centred(x) * _centred(y)) / add_up(_centred(x) ** 2), x, y
        ),
    ),
    *(
        Mistake(
            "whole-matrix",
            lambda x, y, less=less: _line(lambda x, y: np.cov(x, y) / x.var(ddof=less), x, y),
            "`np.cov` gives a table of 2 by 2 numbers, so `w` is a table too. The entry for x with "
            "y is at `[0, 1]`.",
        )
        for less in (0, 1)
    ),
    Mistake("returns-slope", _slope, "That is the slope alone. Return the intercept with it."),
    Mistake(
        "returns-predictions",
        lambda x, y: _errors(x, y, _fit(x, y)) + y,
        "Those are the line's predictions. The exercise asks for its parameters, (w, b).",
    ),
    Mistake("swapped-results", lambda x, y: _fit(x, y)[::-1]),
]
FITTING_SYMPTOMS = [
    Symptom(
        "flat-design",
        "This routine needs a table with a row for each example, and a column for each parameter: "
        "x for the slope, and ones for the intercept. It is given a flat array.",
        error=r"^LinAlgError: [01]-dimensional array given",
    ),
    Symptom(
        "constant-y",
        "When every y is the same, the best line is level, but the correlation is 0 / 0. The "
        "lesson's two sums have no such trouble.",
        result=lambda line, case: np.ptp(case.args[1]) == 0,
        code=r"corr|pearson|std\(",
    ),
]


# Wrong functions from x to its spread.
_SPREAD = about(
    "The standard deviation: square the distances from the mean, average over m, take the root.",
    Mistake(
        "divides-by-m-minus-1",
        lambda x: x.std(ddof=1),
        "Your standard deviation divides by m − 1, as `statistics.stdev` and `ddof=1` do. This "
        "lesson's divides by m.",
    ),
    Mistake(
        "divides-by-variance",
        np.var,
        "You divide by the variance. The standard deviation is its square root.",
    ),
    Mistake(
        "divides-by-variance",
        lambda x: x.var(ddof=1),
        "You divide by a variance, and not by its square root. It is also taken over m − 1, where "
        "this lesson's is over m.",
    ),
    Mistake(
        "divides-by-variance",
        lambda x: _top(x, x),
        "You divide by the sum of the squares. Divide that by m, and take the square root, first.",
    ),
    Mistake(
        "not-averaged",
        lambda x: np.sqrt(_top(x, x)),
        "The squares are added up but never divided by m, so the standard deviation is too large.",
    ),
    Mistake(
        "root-before-mean",
        lambda x: np.sqrt(_top(x, x)) / len(x),
        "You take the square root first, and divide by m afterwards. Divide by m inside the root.",
    ),
    Mistake(
        "mean-distance",
        lambda x: abs(_centred(x)).mean(),
        "You divide by the mean distance from the mean. A standard deviation squares each "
        "distance, averages the squares, and takes one square root at the very end.",
    ),
    Mistake(
        "not-centred",
        lambda x: np.sqrt(np.mean(x**2)),
        "Your standard deviation squares the values themselves, not their distances from the mean.",
    ),
    Mistake(
        "divides-by-range",
        np.ptp,
        "You divide by the range, from the least value to the greatest, not by the standard "
        "deviation.",
    ),
    Mistake("divides-by-mean", np.mean, "You divide by the mean, not by the standard deviation."),
    Mistake(
        "not-scaled",
        lambda x: 1.0,
        "The values are shifted to a mean of 0, but never divided by their standard deviation.",
    ),
)
STANDARDISE = [
    *through(_SPREAD, lambda spread, x: _centred(x) / spread(x)),
    Mistake(
        "missing-brackets",
        lambda x: x - x.mean() / x.std(),
        "Only the mean is divided by the standard deviation, as Python divides before it "
        "subtracts. Put brackets round the difference.",
    ),
    Mistake(
        "not-shifted",
        lambda x: x / x.std(),
        "The values are divided by their standard deviation, but their mean is never subtracted.",
    ),
    Mistake(
        "wrong-order",
        lambda x: x / x.std() - x.mean(),
        "You divide first, and then subtract the original mean. Subtract first.",
    ),
    Mistake(
        "min-max",
        lambda x: (x - x.min()) / np.ptp(x),
        "That is another kind of scaling, which squeezes the values between 0 and 1. "
        "Standardising uses the mean and the standard deviation.",
    ),
    Mistake(
        "median-for-mean",
        lambda x: (x - np.median(x)) / x.std(),
        "You subtract the median, where the mean is asked for.",
    ),
    Mistake(
        "loses-sign",
        lambda x: abs(_centred(x)) / x.std(),
        "The results have lost their signs. A value below the mean has to come out negative.",
    ),
    Mistake(
        "wrong-sign",
        lambda x: -_centred(x) / x.std(),
        "Every result has the wrong sign. Subtract the mean from the value, in that order.",
    ),
    Mistake(
        "swapped-statistics",
        lambda x: (x - x.std()) / x.mean(),
        "The mean and the standard deviation have changed places.",
    ),
]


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
_SCORES = about(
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
        "Every error is squared, however large, so `delta` plays no part.",
    ),
    Mistake(
        "never-squared",
        lambda e, d: _score(abs(e), d, test=False),
        "Every error gets the formula for beyond `delta`, even a small one.",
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


HUBER_COST = [
    *through(_SCORES, lambda score, x, y, w, b, delta: score(w * x + b - y, delta).mean()),
    *through(
        without_the_seedlings(slips.line()),
        lambda line, x, y, w, b, delta: _score(abs(line(x, w, b) - y), delta).mean(),
    ),
    *through(SUM, lambda add_up, *args: add_up(_scores(*args)) / len(args[0])),
    *through(MEAN, lambda mean, *args: mean(_scores(*args).sum(), len(args[0]))),
    Mistake(
        "halved-twice",
        lambda *args: _scores(*args).mean() / 2,
        "The result is half of what it should be. The scores have their ½ already, so divide "
        "their total by m, not by 2m.",
    ),
    Mistake(
        "scores-the-mean",
        lambda x, y, w, b, delta: float(_score(np.array(_mae(x, y, (w, b))), delta)),
        "You average the errors first, and score that one number. Score each error, then average.",
    ),
]


BRANCH_SYMPTOMS = [
    Symptom(
        "if-on-array",
        "This `if` is asked about all the errors at once, but each needs its own answer. Put it "
        "inside a loop over the examples, or let `np.where` choose for each.",
        error=r"^ValueError: The truth value of an array.* @ (?:.* )?if ",
    ),
]


def _split(label: str, parts: Function, advice: str) -> Mistake:
    """`parts` takes k, and gives the slices that are fitted and scored."""

    def wrong(x: Array, y: Array, k: int) -> float:
        fitted, scored = parts(k)
        return _mae(x[scored], y[scored], _fit(x[fitted], y[fitted]))

    return Mistake(label, wrong, advice)


def _held_out(x: Array, y: Array, k: int, fit: Function = _fit) -> Array:
    return _errors(x[k:], y[k:], fit(x[:k], y[:k]))


_ = np.s_
_SPLIT = about(
    "The split: `[:k]` is fitted and `[k:]` is scored, so each example is in exactly one part.",
    _split(
        "training-error",
        lambda k: (_[:k], _[:k]),
        "The line is scored on the k examples that it was fitted to. Score it on the rest.",
    ),
    _split(
        "scores-everything",
        lambda k: (_[:k], _[:]),
        "The line is scored on every example, even those that it was fitted to.",
    ),
    _split(
        "fits-everything",
        lambda k: (_[:], _[k:]),
        "The line is fitted to every example, so it has already seen those that are held out.",
    ),
    _split(
        "no-split",
        lambda k: (_[:], _[:]),
        "The line is fitted and scored on all the examples, so nothing is held out.",
    ),
    _split(
        "fits-held-out",
        lambda k: (_[k:], _[k:]),
        "The line is fitted to the held-out examples. Fit it to the first k.",
    ),
    _split(
        "swapped-parts",
        lambda k: (_[k:], _[:k]),
        "The two parts have changed places. The first k are for fitting, and the rest for scoring.",
    ),
    _split(
        "holds-out-k",
        lambda k: (_[:-k], _[-k:]),
        "You hold out the last k examples. `k` counts those that the line is fitted to.",
    ),
    _split(
        "scores-last-k",
        lambda k: (_[:k], _[-k:]),
        "The line is scored on the last k examples. The rest are all those from position k on.",
    ),
    _split(
        "skips-one",
        lambda k: (_[:k], _[k + 1 :]),
        "The first held-out example is skipped. Python counts from 0, so it is at position k.",
    ),
    _split(
        "overlap",
        lambda k: (_[:k], _[k - 1 :]),
        "The last fitted example is scored too. The held-out ones start at position k.",
    ),
    _split(
        "overlap",
        lambda k: (_[: k + 1], _[k:]),
        "The line is fitted to k + 1 examples, so it sees one that is held out. A slice that ends "
        "at k has k of them.",
    ),
    _split(
        "fits-one-too-few",
        lambda k: (_[: k - 1], _[k:]),
        "The line is fitted to only k − 1 examples. A slice already stops before its end value.",
    ),
    _split(
        "skips-last",
        lambda k: (_[:k], _[k:-1]),
        "The last example is left out. A slice to -1 stops before it, so leave the end open.",
    ),
    _split(
        "skips-first",
        lambda k: (_[1:k], _[k:]),
        "The first example is left out of the fit. Python counts from 0.",
    ),
    _split(
        "scores-one",
        lambda k: (_[:k], _[k : k + 1]),
        "Only the first held-out example is scored. Is a `:` missing, or a `return` in a loop?",
    ),
)
_NO_ABS = "The held-out errors keep their signs, so those above and below the line cancel out."
# Wrong functions of the held-out errors.
_JUDGING = about(
    "The held-out error is an MAE, though the line is fitted by least squares.",
    Mistake("missing-abs", np.mean, _NO_ABS),
    Mistake("missing-abs", lambda e: -e.mean(), _NO_ABS),
    Mistake(
        "abs-after-sum",
        lambda e: abs(e.mean()),
        "The errors cancel out before the absolute value is taken. Take it of each error.",
    ),
    *(
        Mistake(
            "squared-criterion",
            score,
            "The held-out errors are squared. The line is fitted by least squares, but this "
            "exercise scores it by its mean absolute error.",
        )
        for score in [
            lambda e: np.mean(e**2),
            lambda e: np.mean(e**2) / 2,
            lambda e: np.sqrt(np.mean(e**2)),
        ]
    ),
    Mistake(
        "averaged-twice",
        lambda e: abs(e).mean() / len(e),
        "You divide by the number of held-out examples twice. `cost` gives a mean already.",
    ),
    Mistake(
        "not-averaged",
        lambda e: abs(e).sum(),
        "That is the total of the held-out errors. Divide it by how many there are.",
    ),
)
_DIVISOR = "The held-out errors' total is divided by {}. There are m − k of them."
HELD_OUT_ERROR = [
    *_SPLIT,
    *through(_JUDGING, lambda judge, *args: judge(_held_out(*args))),
    *through(_FIT, lambda fit, x, y, k: abs(_held_out(x, y, k, fit)).mean()),
    Mistake(
        "divides-by-m",
        lambda x, y, k: abs(_held_out(x, y, k)).sum() / len(x),
        _DIVISOR.format("m, the number of all the examples"),
    ),
    Mistake(
        "divides-by-k",
        lambda x, y, k: abs(_held_out(x, y, k)).sum() / k,
        _DIVISOR.format("`k`, the number of fitted examples"),
    ),
    Mistake(
        "swapped-parameters",
        lambda x, y, k: _mae(x[k:], y[k:], _fit(x[:k], y[:k])[::-1]),
        "The fitted slope and intercept change places before they are used. `w` comes first.",
    ),
    Mistake(
        "swapped-held-out-data",
        lambda x, y, k: _mae(y[k:], x[k:], _fit(x[:k], y[:k])),
        "When you score the line, `x` and `y` have changed places.",
    ),
    Mistake(
        "returns-both",
        lambda x, y, k: (_mae(x[:k], y[:k], _fit(x[:k], y[:k])), abs(_held_out(x, y, k)).mean()),
        "You return the training error too. The exercise asks for the held-out error alone.",
    ),
    Mistake(
        "returns-line",
        lambda x, y, k: _fit(x[:k], y[:k]),
        "That is the fitted line. The exercise asks for its error on the held-out examples.",
    ),
]
