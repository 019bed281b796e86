"""Known mistakes. Each exercise inherits those of the steps that it is made of."""

from functools import reduce

import numpy as np

from common import slips
from common.inputs import Array
from common.slips import as_part_of, with_reteach
from costlab import Mistake


# The right steps that the wrong ones are built round. They aren't taken from `exercises.py`, so
# that any exercise can be dropped there.
def predict(x: Array, w: float, b: float) -> Array:
    return w * x + b


def mean_absolute_error(y_hat: Array, y: Array) -> float:
    return abs(y_hat - y).mean()


PREDICT = [
    *slips.line(arrays=False),
    Mistake("rounded", lambda x, w, b: round(w * x + b, 2)),
    Mistake("prints-instead", lambda x, w, b: print(w * x + b)),
    Mistake("constant-result", lambda x, w, b: 3.0),
]

_SIGNED = (
    "The sign of the difference is kept, so a prediction on one side of its observation counts "
    "as a negative error. An error is a distance, and a distance is never negative."
)
_RELATIVE = (
    "The difference is divided by {}, which makes it a relative error. The absolute error is "
    "in the same units as y."
)
_ABS_TOO_SOON = (
    "The absolute value is taken before subtracting, of the values themselves. It is their "
    "difference that has to lose its sign."
)
_ONE_SIDED = (
    "Predictions that are too {} count as no error at all. A miss is a miss in either direction."
)
ABSOLUTE_ERROR = with_reteach(
    "A signed difference against a distance: subtract first, then take the absolute value.",
    Mistake("missing-abs", lambda y_hat, y: y_hat - y, _SIGNED),
    Mistake("missing-abs", lambda y_hat, y: y - y_hat, _SIGNED),
    Mistake(
        "squared-not-absolute",
        lambda y_hat, y: (y_hat - y) ** 2,
        "The difference is squared. That removes the sign but changes the size too: it gives "
        "the squared error, and this lesson uses the absolute error.",
    ),
    Mistake("relative-error", lambda y_hat, y: abs((y_hat - y) / y), _RELATIVE.format("y")),
    Mistake("relative-error", lambda y_hat, y: abs(y_hat - y) / y, _RELATIVE.format("y")),
    Mistake(
        "relative-error",
        lambda y_hat, y: abs((y_hat - y) / y_hat),
        _RELATIVE.format("the prediction"),
    ),
    Mistake(
        "percentage-error",
        lambda y_hat, y: 100 * abs((y_hat - y) / y),
        "That is the error as a percentage of y. The absolute error is in the same units as y.",
    ),
    Mistake("abs-too-soon", lambda y_hat, y: abs(y_hat) - abs(y), _ABS_TOO_SOON),
    Mistake("abs-too-soon", lambda y_hat, y: abs(y) - abs(y_hat), _ABS_TOO_SOON),
    Mistake("abs-too-soon", lambda y_hat, y: abs(abs(y_hat) - abs(y)), _ABS_TOO_SOON),
    Mistake("abs-too-soon", lambda y_hat, y: abs(y_hat) - y, _ABS_TOO_SOON),
    Mistake(
        "adds-not-subtracts",
        lambda y_hat, y: abs(y_hat + y),
        "The prediction and the observation are added. The gap between them is a difference.",
    ),
    Mistake("one-sided", lambda y_hat, y: np.maximum(y_hat - y, 0), _ONE_SIDED.format("low")),
    Mistake("one-sided", lambda y_hat, y: np.maximum(y - y_hat, 0), _ONE_SIDED.format("high")),
    Mistake(
        "negative-distance",
        lambda y_hat, y: -abs(y_hat - y),
        "The size is right, but it always comes out negative: the larger value is subtracted "
        "from the smaller.",
    ),
)

_TOTAL = [
    *as_part_of(ABSOLUTE_ERROR, lambda error, y_hat, y: np.sum(error(y_hat, y))),
    *as_part_of(slips.SUM, lambda add_up, y_hat, y: add_up(abs(y_hat - y))),
    *with_reteach(
        "Each prediction is compared with its own observation, and each gap loses its sign "
        "before the gaps are added.",
        Mistake(
            "abs-after-sum",
            lambda y_hat, y: abs(np.sum(y_hat - y)),
            "The absolute value is taken after adding up, so errors above and below the line "
            "have already cancelled. Each error has to lose its sign first.",
        ),
        Mistake(
            "all-pairs",
            lambda y_hat, y: abs(y_hat[:, None] - y).sum(),
            "Every prediction is compared with every observation, as happens with one loop "
            "inside another, or a column minus a flat array. Each has just one partner.",
        ),
        Mistake(
            "sorted-apart",
            lambda y_hat, y: abs(np.sort(y_hat) - np.sort(y)).sum(),
            "The arrays are sorted, which parts each prediction from its own observation.",
        ),
        Mistake(
            "lookup-by-value",
            lambda y_hat, y: abs(y_hat - y[[list(y_hat).index(p) for p in y_hat]]).sum(),
            "Each observation is found by looking up a value, as `.index` does. When values "
            "repeat, that always finds the first. Pair them by position.",
        ),
        Mistake(
            "merges-repeats",
            lambda y_hat, y: np.unique(abs(y_hat - y)).sum(),
            "Equal errors count only once, as in a set. Every example counts, even a repeat.",
        ),
    ),
    Mistake(
        "root-of-squares",
        lambda y_hat, y: np.linalg.norm(y_hat - y),
        "The differences are squared and added up, and the root is taken last, as `norm` does by "
        "default. That is not the same as adding up their sizes.",
    ),
]
_LARGEST = Mistake(
    "largest-error",
    lambda y_hat, y: abs(y_hat - y).max(),
    "That is only the largest error. Every example's error counts.",
)
TOTAL = [
    *_TOTAL,
    _LARGEST,
    Mistake(
        "mean-not-total",
        mean_absolute_error,
        "That is the average of the errors. This exercise asks for their total.",
    ),
    Mistake("not-summed", lambda y_hat, y: abs(y_hat - y)),
    Mistake("truncated", lambda y_hat, y: int(abs(y_hat - y).sum())),
]

MEAN = [
    *as_part_of(_TOTAL, lambda total, y_hat, y: total(y_hat, y) / len(y)),
    *as_part_of(slips.MEAN, lambda mean, y_hat, y: mean(abs(y_hat - y).sum(), len(y))),
    _LARGEST,
    *with_reteach(
        "The two conventions for J: the mean absolute error, and the squares summed over 2m.",
        Mistake(
            "divides-by-2m",
            lambda y_hat, y: mean_absolute_error(y_hat, y) / 2,
            "You divide by 2m. That ½ belongs to the squared-error cost; the mean absolute error "
            "is a plain average.",
        ),
        Mistake(
            "other-convention",
            lambda y_hat, y: np.mean((y_hat - y) ** 2) / 2,
            "Right formula, other convention: that is the squared-error cost, with squares "
            "summed over 2m. In this lesson J is the mean absolute error.",
        ),
    ),
    Mistake(
        "root-mean-square",
        lambda y_hat, y: np.sqrt(np.mean((y_hat - y) ** 2)),
        "That is the root of the mean squared error. A root taken after averaging doesn't undo "
        "the squares, so it is not the mean absolute error.",
    ),
    Mistake(
        "median-not-mean",
        lambda y_hat, y: np.median(abs(y_hat - y)),
        "That is the median error, the middle one. The mean takes in every error's size.",
    ),
    Mistake(
        "all-pairs",
        lambda y_hat, y: abs(y_hat[:, None] - y).mean(),
        "Every prediction is compared with every observation, in an m by m table. That happens "
        "with a column minus a flat array, or one loop inside another. Each has just one partner.",
    ),
    Mistake(
        "skips-exact",
        lambda y_hat, y: abs(y_hat - y).sum() / np.count_nonzero(y_hat - y),
        "Examples that are predicted exactly are left out of the count. An error of 0 is still "
        "one of the m examples.",
    ),
    Mistake(
        "divides-by-two",
        lambda y_hat, y: abs(y_hat - y).sum() / 2,
        "You always divide by 2, not by the number of examples.",
    ),
    Mistake(
        "step-inside-loop",
        lambda y_hat, y: reduce(lambda mean, error: (mean + error) / len(y), abs(y_hat - y), 0),
        "The running total is divided on every pass of the loop. Divide once, after it.",
    ),
    Mistake(
        "floor-division",
        lambda y_hat, y: abs(y_hat - y).sum() // len(y),
        "The fraction has been cut off the average, as `//` and `int` do.",
    ),
]

COST = [
    *as_part_of(MEAN, lambda mean, x, y, w, b: mean(predict(x, w, b), y)),
    *as_part_of(slips.line(), lambda line, x, y, w, b: mean_absolute_error(line(x, w, b), y)),
    Mistake(
        "no-prediction",
        lambda x, y, w, b: mean_absolute_error(x, y),
        "The inputs `x` themselves are compared with `y`. They have to become predictions first.",
    ),
    Mistake(
        "swapped-data",
        lambda x, y, w, b: mean_absolute_error(predict(y, w, b), x),
        "`x` and `y` have changed places: you predict from the observations.",
    ),
    Mistake(
        "compares-with-input",
        lambda x, y, w, b: mean_absolute_error(predict(x, w, b), x),
        "The predictions are compared with the inputs `x`, not with the observations.",
    ),
    Mistake(
        "predicts-from-y",
        lambda x, y, w, b: mean_absolute_error(predict(y, w, b), y),
        "The predictions are made from the observations `y`, not from the inputs.",
    ),
    Mistake(
        "merges-repeats",
        lambda x, y, w, b: np.mean(list(dict(zip(x, abs(w * x + b - y), strict=True)).values())),
        "Examples that share an x count only once, as when x is a dictionary's key. Every "
        "example counts, even a repeat.",
    ),
    Mistake("constant-result", lambda x, y, w, b: 5.94 / 7),
]
