"""Known mistakes in `least_squares_line`."""

from functools import partial
from typing import Any

import numpy as np

from common.inputs import Array, Pair
from common.slips import Function, as_part_of, with_reteach
from costlab import Mistake, Symptom

from .shared import SUM, centred, errors_of, fit, line_with, slope_of, top_sum


def from_centres(x: Array, y: Array, x_centre: Any, y_centre: Any) -> Pair:
    w = (x - x_centre) @ (y - y_centre) / ((x - x_centre) ** 2).sum()
    return w, y_centre - w * x_centre


def _from_raw_sums(top: int, bottom: int, x: Array, y: Array) -> float:
    """With m to these powers, where each should be 1."""
    m = len(x)
    return (m**top * (x @ y) - x.sum() * y.sum()) / (m**bottom * (x @ x) - x.sum() ** 2)


def _through_two(pick: Function, x: Array, y: Array) -> Pair:
    first, last = pick(x)
    return (w := (y[last] - y[first]) / (x[last] - x[first])), y[first] - w * x[first]


_TWO_POINTS = "Your slope comes from just two examples. Every example has to count, in both sums."
_PAIRS: list[Function] = [lambda x: (0, -1), lambda x: (0, 1), lambda x: (x.argmin(), x.argmax())]
_RAW_SUMS = "That form of the slope is (m·Σxy − Σx·Σy) / (m·Σx² − (Σx)²), but {}."
_MIXED_DIVISORS = (
    "The slope's {} is divided by m − 1 and its {} by m, so they don't cancel. `np.cov` and the "
    "`statistics` module divide by m − 1, but `np.var` and `np.mean` by m."
)
_SLOPE = with_reteach(
    "The slope's formula: both sums are over centred values, and only x is squared.",
    Mistake(
        "not-centred",
        lambda x, y: x @ y / (x @ x),
        "The slope's sums use x and y as they are, which fits a line through the origin. Subtract "
        "each one's mean first.",
    ),
    Mistake(
        "not-centred",
        lambda x, y: top_sum(x, y) / (x @ x),
        "The slope's bottom sum squares x itself. It needs each x less the mean of x.",
    ),
    Mistake(
        "not-centred",
        lambda x, y: x @ y / top_sum(x, x),
        "The slope's top sum multiplies x and y themselves. It needs each of them less its mean.",
    ),
    Mistake(
        "divides-by-y",
        lambda x, y: top_sum(x, y) / top_sum(y, y),
        "The slope's bottom sum is over the squares for y. It has to be over those for x.",
    ),
    Mistake(
        "upside-down",
        lambda x, y: top_sum(x, x) / top_sum(x, y),
        "The slope's fraction is upside down. The sum of squares goes underneath.",
    ),
    Mistake(
        "correlation",
        lambda x, y: top_sum(x, y) / np.sqrt(top_sum(x, x) * top_sum(y, y)),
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
        "product-of-sums",
        lambda x, y: 0.0,
        "Your slope is always 0. Centred values add up to 0, so multiply each example's two "
        "together first, and add up afterwards.",
    ),
    Mistake(
        "loses-sign",
        lambda x, y: abs(centred(x) * centred(y)).sum() / top_sum(x, x),
        "The products in the slope's top sum have lost their signs, so the line can never fall.",
    ),
    Mistake(
        "top-squared",
        lambda x, y: ((centred(x) * centred(y)) ** 2).sum() / top_sum(x, x),
        "The products in the slope's top sum are squared. Only the bottom sum has squares.",
    ),
    Mistake(
        "spreads-upside-down",
        lambda x, y: top_sum(x, y) / top_sum(y, y) * x.std() / y.std(),
        "The correlation is scaled the wrong way round: it needs y's spread over x's.",
    ),
    Mistake(
        "neighbouring-slopes",
        lambda x, y: np.mean(np.diff(y) / np.diff(x)),
        "You average the slopes between neighbouring examples, which gives another line. Use the "
        "lesson's two sums of centred values.",
    ),
    *(
        Mistake("raw-sums", partial(_from_raw_sums, *powers), _RAW_SUMS.format(slip))
        for powers, slip in [
            ((0, 1), "your top's Σxy isn't multiplied by m"),
            ((0, 0), "neither Σxy nor Σx² is multiplied by m"),
            ((1, 0), "your bottom's Σx² isn't multiplied by m"),
        ]
    ),
    Mistake(
        "raw-sums",
        lambda x, y: len(x) * top_sum(x, y) / ((len(x) - 1) * x @ x),
        _RAW_SUMS.format("you have the sum of the squares where the square of the sum belongs"),
    ),
    Mistake(
        "raw-sums",
        lambda x, y: len(x) * top_sum(x, y) / ((len(x) - 1) * x.sum() ** 2),
        _RAW_SUMS.format("you have the square of the sum where the sum of the squares belongs"),
    ),
    *(
        Mistake(
            "divides-too-soon",
            lambda x, y, combine=combine: combine(centred(y) / centred(x)),
            "You divide example by example. Add up the top and the bottom separately, and "
            "divide once.",
        )
        for combine in (np.mean, np.sum)
    ),
    Mistake(
        "divides-by-deviation",
        lambda x, y: top_sum(x, y) / len(x) / x.std(),
        "The slope's bottom is the standard deviation of x. It has to be its square, the variance.",
    ),
    Mistake(
        "needless-root",
        lambda x, y: top_sum(x, y) / np.sqrt(top_sum(x, x)),
        "The slope's bottom is the sum of squares itself, with no square root.",
    ),
    Mistake(
        "absolute-not-squared",
        lambda x, y: top_sum(x, y) / abs(centred(x)).sum(),
        "The slope's bottom adds up absolute values. It has to add up squares.",
    ),
    Mistake(
        "mixed-divisors",
        lambda x, y: slope_of(x, y) * len(x) / (len(x) - 1),
        _MIXED_DIVISORS.format("top", "bottom"),
    ),
    Mistake(
        "mixed-divisors",
        lambda x, y: slope_of(x, y) * (len(x) - 1) / len(x),
        _MIXED_DIVISORS.format("bottom", "top"),
    ),
    Mistake(
        "sum-over-mean",
        lambda x, y: slope_of(x, y) * len(x),
        "The slope is m times too large: its top is a sum, but its bottom is a mean, as `np.var` "
        "is. Use two sums or two means.",
    ),
    Mistake(
        "mean-over-sum",
        lambda x, y: slope_of(x, y) / len(x),
        "The slope is m times too small: its top is a mean, but its bottom is a sum. Use two sums "
        "or two means.",
    ),
    Mistake(
        "slope-sign",
        lambda x, y: -slope_of(x, y),
        "The slope has the wrong sign. Subtract in the same order for x and for y.",
    ),
)
# Wrong functions of (x, y, the right slope).
_INTERCEPT = with_reteach(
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
        "bracketed-intercept",
        lambda x, y, w: (y.mean() - w) * x.mean(),
        "`w` is right, but in `b` it is subtracted before multiplying. Check the brackets.",
    ),
    Mistake(
        "intercept-from-sums",
        lambda x, y, w: y.sum() - w * x.sum(),
        "`w` is right, but `b` is made from the sums of x and y, not from their means.",
    ),
)
WRONG_FITS = [
    *as_part_of(_SLOPE, line_with),
    *as_part_of(_INTERCEPT, lambda intercept, x, y: (w := slope_of(x, y), intercept(x, y, w))),
    Mistake(
        "through-origin",
        lambda x, y: (x @ y / (x @ x), 0.0),
        "That is the best line through the origin. The intercept has to be free too: centre x "
        "and y, or give a solver a column of ones.",
    ),
    Mistake(
        "swapped-data",
        lambda x, y: fit(y, x),
        "`x` and `y` have changed places in the fit, so the line predicts x from y.",
    ),
]
MISTAKES = [
    *WRONG_FITS,
    *(Mistake("two-points", partial(_through_two, pick), _TWO_POINTS) for pick in _PAIRS),
    *(
        Mistake(
            "two-points",
            partial(line_with, lambda x, y, pick=pick: _through_two(pick, x, y)[0]),
            _TWO_POINTS,
        )
        for pick in _PAIRS
    ),
    Mistake(
        "median-for-mean",
        lambda x, y: from_centres(x, y, np.median(x), np.median(y)),
        "You centre on the medians. The formula is built on the means.",
    ),
    Mistake(
        "sum-for-mean",
        lambda x, y: from_centres(x, y, x.sum(), y.sum()),
        "What you use as the means are the totals. Divide each by the number of examples.",
    ),
    Mistake(
        "standardised-units",
        lambda x, y: fit(centred(x) / x.std(), y),
        "That is the line for the standardised x. The exercise asks for it in x's own units.",
    ),
    *as_part_of(
        SUM,
        lambda add_up, x, y: line_with(
            lambda x, y: add_up(centred(x) * centred(y)) / add_up(centred(x) ** 2), x, y
        ),
    ),
    *(
        Mistake(
            "whole-matrix",
            lambda x, y, less=less: line_with(lambda x, y: np.cov(x, y) / x.var(ddof=less), x, y),
            "`np.cov` gives a table of 2 by 2 numbers, so `w` is a table too. The entry for x with "
            "y is at `[0, 1]`.",
        )
        for less in (0, 1)
    ),
    Mistake("returns-slope", slope_of, "That is the slope alone. Return the intercept with it."),
    Mistake(
        "returns-predictions",
        lambda x, y: errors_of(x, y, fit(x, y)) + y,
        "Those are the line's predictions. The exercise asks for its parameters, (w, b).",
    ),
    Mistake("swapped-results", lambda x, y: fit(x, y)[::-1]),
]
SYMPTOMS = [
    Symptom(
        "approximate",
        "Descent or a search only comes close to the best line, and how close depends on the "
        "data's scale. This exercise needs the exact line, from the lesson's formula.",
        result=lambda line, case: True,
        code=r"(?:rate|\blr|\balpha|\beta|\de-\d+) \*|(?:linspace|minimize|fmin|curve_fit)\("
        r"|arange\([^)]*,",
    ),
    Symptom(
        "absolute-criterion",
        "The linear program finds the line of least absolute error. The least squared error needs "
        "this lesson's formula.",
        result=lambda line, case: True,
        code=r"linprog\(",
    ),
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
