"""Known mistakes. The curve and the surface inherit those of the cost that they tabulate."""

from dataclasses import replace

import numpy as np

from common import slips
from common.inputs import Array
from common.slips import Function, as_part_of, with_reteach
from costlab import Mistake


# The right steps that the wrong ones are built round. They aren't taken from `exercises.py`, so
# that any exercise can be dropped there.
def hypothesis(x: Array, theta0: float, theta1: float) -> Array:
    return theta0 + theta1 * x


def cost(x: Array, y: Array, theta0: float, theta1: float) -> float:
    return _half_mean((hypothesis(x, theta0, theta1) - y) ** 2)


def cost_curve(x: Array, y: Array, slopes: Array) -> Array:
    return _table(cost, x, y, np.zeros(1), slopes)[0]


def cost_surface(x: Array, y: Array, intercepts: Array, slopes: Array) -> Array:
    return _table(cost, x, y, intercepts, slopes)


CONVENTIONS = (
    "The two conventions: (w, b) has the slope first and (θ0, θ1) the intercept; J was the mean "
    "absolute error, and is now the squares summed over 2m."
)
_OTHER_ORDER = Mistake(
    "other-parameter-order",
    lambda x, theta0, theta1: theta0 * x + theta1,
    "Right formula, other convention: `theta0` is used as the slope and `theta1` as the "
    "intercept, in the order of (w, b). In the θ notation the intercept comes first.",
    CONVENTIONS,
)
HYPOTHESIS = [
    _OTHER_ORDER,
    *as_part_of(
        [slip for slip in slips.line("theta1", "theta0") if slip.label != "swapped-parameters"],
        lambda line, x, theta0, theta1: line(x, theta1, theta0),
    ),
]


def _half_mean(terms: Array) -> float:
    return terms.sum() / (2 * len(terms))


_SQUARE_MISPLACED = (
    "The square applies to {} alone. `**` takes only what stands right before it, so the whole "
    "difference needs brackets."
)
_NOT_SQUARED = "The errors are never squared, so those above and below the line cancel out."
# Wrong functions of (predictions, observations).
_SCORE = [
    *with_reteach(
        "Squaring: subtract, square each error by itself, and only then add up.",
        Mistake("not-squared", lambda h, y: _half_mean(h - y), _NOT_SQUARED),
        Mistake("not-squared", lambda h, y: _half_mean(y - h), _NOT_SQUARED),
        Mistake(
            "doubled-not-squared",
            lambda h, y: _half_mean((h - y) * 2),
            "The errors are not squared: they are doubled, as by `* 2` where `** 2` is meant, or "
            "just averaged with their signs.",
        ),
        Mistake(
            "absolute-not-squared",
            lambda h, y: _half_mean(abs(h - y)),
            "You add up the absolute errors. This lesson's cost squares each error.",
        ),
        Mistake(
            "square-of-sum",
            lambda h, y: np.sum(h - y) ** 2 / (2 * len(y)),
            "The sum is squared, after the errors have cancelled each other. Each error has to "
            "be squared before adding up.",
        ),
        Mistake(
            "square-of-sum",
            lambda h, y: np.mean(h - y) ** 2 / 2,
            "The average error is squared, after the errors have cancelled each other. Each "
            "error has to be squared before averaging.",
        ),
        Mistake(
            "square-misplaced", lambda h, y: _half_mean(h - y**2), _SQUARE_MISPLACED.format("`y`")
        ),
        Mistake(
            "square-misplaced",
            lambda h, y: _half_mean(y - h**2),
            _SQUARE_MISPLACED.format("the prediction"),
        ),
        Mistake(
            "difference-of-squares",
            lambda h, y: _half_mean(h**2 - y**2),
            "The prediction and the observation are each squared before subtracting. It is their "
            "difference that gets squared.",
        ),
        Mistake(
            "adds-not-subtracts",
            lambda h, y: _half_mean((h + y) ** 2),
            "The prediction and the observation are added. An error is their difference.",
        ),
    ),
    *with_reteach(
        CONVENTIONS,
        Mistake(
            "other-convention",
            lambda h, y: np.mean(abs(h - y)),
            "Right formula, other convention: that is the mean absolute error, the first "
            "lesson's J. Here J is the sum of the squared errors over 2m.",
        ),
        Mistake(
            "missing-half",
            lambda h, y: np.mean((h - y) ** 2),
            "That is the plain mean squared error, twice the cost. This lesson's convention "
            "divides by 2m, not by m.",
        ),
    ),
    Mistake(
        "not-averaged",
        lambda h, y: np.sum((h - y) ** 2),
        "That is the sum of the squared errors. It is never divided by 2m.",
    ),
    Mistake(
        "halved-twice",
        lambda h, y: _half_mean((h - y) ** 2) / 2,
        "The ½ is applied twice, so the result is half the cost.",
    ),
    Mistake(
        "doubled-not-halved",
        lambda h, y: np.mean((h - y) ** 2) * 2,
        "You multiply by 2 where you should divide by it. Python works from left to right, so "
        "the divisor 2m needs brackets round it.",
    ),
    Mistake(
        "root-mean-square",
        lambda h, y: np.sqrt(np.mean((h - y) ** 2)),
        "That is the root of the mean squared error. This cost takes no root.",
    ),
    Mistake(
        "all-pairs",
        lambda h, y: np.sum((h[:, None] - y) ** 2) / (2 * len(y)),
        "Every prediction is compared with every observation, as happens with a column minus a "
        "flat array, or one loop inside another. Each has just one partner.",
    ),
    *as_part_of(slips.SUM, lambda add_up, h, y: add_up((h - y) ** 2) / (2 * len(y))),
    *as_part_of(slips.MEAN, lambda mean, h, y: mean(np.sum((h - y) ** 2) / 2, len(y))),
]
_SCORING = [
    *as_part_of(
        _SCORE, lambda score, x, y, theta0, theta1: score(hypothesis(x, theta0, theta1), y)
    ),
    Mistake(
        "swapped-data",
        lambda x, y, theta0, theta1: cost(y, x, theta0, theta1),
        "`x` and `y` have changed places: you predict from the observations.",
    ),
]
COST = [
    *_SCORING,
    *as_part_of(HYPOTHESIS, lambda h, x, y, *thetas: _half_mean((h(x, *thetas) - y) ** 2)),
]

CURVE = [
    *as_part_of(_SCORING, lambda cost, x, y, slopes: [cost(x, y, 0, slope) for slope in slopes]),
    replace(
        _OTHER_ORDER,
        function=lambda x, y, slopes: [cost(x, y, slope, 0) for slope in slopes],
        advice="Each value is used as `theta0`, and 0 as `theta1`, in the order of (w, b). In "
        "the θ notation the intercept comes first; it is the slope that should vary.",
    ),
    Mistake(
        "index-as-slope",
        lambda x, y, slopes: cost_curve(x, y, np.arange(len(slopes), dtype=float)),
        "The positions 0, 1, 2, ... are used as the slopes, not the values at those positions.",
    ),
    Mistake(
        "intercept-not-zero",
        lambda x, y, slopes: [cost(x, y, 1, slope) for slope in slopes],
        "The intercept is 1. For this curve θ0 stays at 0.",
    ),
    Mistake(
        "intercept-not-zero",
        lambda x, y, slopes: [cost(x, y, slope, slope) for slope in slopes],
        "Each value is used as the intercept too. For this curve θ0 stays at 0.",
    ),
    Mistake(
        "not-reset",
        lambda x, y, slopes: np.cumsum(cost_curve(x, y, slopes)),
        "Each cost includes all those before it. The total has to start afresh for each slope.",
    ),
    Mistake(
        "lowest-only",
        lambda x, y, slopes: cost_curve(x, y, slopes).min(),
        "That is only the lowest cost. The curve has a cost for every slope.",
    ),
    Mistake("truncated", lambda x, y, slopes: cost_curve(x, y, slopes).astype(int)),
]


def _table(cost: Function, x: Array, y: Array, intercepts: Array, slopes: Array) -> Array:
    return np.array([[cost(x, y, theta0, theta1) for theta1 in slopes] for theta0 in intercepts])


_SAME_VALUES = "`{}` is used along both axes, so the other array plays no part."
SURFACE = [
    *as_part_of(COST, _table),
    *with_reteach(
        "Grids: entry [i, j] has θ0 from row i and θ1 from column j, and need not be square.",
        Mistake(
            "transposed",
            lambda *args: cost_surface(*args).T,
            "The table is transposed: θ1 runs down its rows, where θ0 should. `np.meshgrid` does "
            "that by default, and so do loops or indices in the other order.",
        ),
        Mistake(
            "same-values-twice",
            lambda x, y, intercepts, slopes: cost_surface(x, y, slopes, slopes),
            _SAME_VALUES.format("theta1_values"),
        ),
        Mistake(
            "same-values-twice",
            lambda x, y, intercepts, slopes: cost_surface(x, y, intercepts, intercepts),
            _SAME_VALUES.format("theta0_values"),
        ),
        Mistake(
            "scrambled",
            lambda *args: cost_surface(*args).T.reshape(len(args[2]), -1),
            "The costs are right but scrambled. They are listed with θ1 in the outer loop, while "
            "`reshape` fills the table row by row, and each row is one θ0.",
        ),
        Mistake(
            "shared-rows",
            lambda *args: [cost_surface(*args)[-1]] * len(args[2]),
            "Every row holds the last row's costs, as when all the rows are one and the same list.",
        ),
        Mistake(
            "index-as-value",
            lambda x, y, *axes: _table(
                cost, x, y, *(np.arange(len(axis), dtype=float) for axis in axes)
            ),
            "The positions `i` and `j` are used as the parameters, not the values at them.",
        ),
        Mistake(
            "assumes-square",
            lambda x, y, intercepts, slopes: _table(
                cost, x, y, intercepts, slopes[np.arange(len(intercepts))]
            ),
            "Both sides of the table are sized from `theta0_values`, so it only works when the "
            "grid is square.",
        ),
        Mistake(
            "assumes-square",
            lambda x, y, intercepts, slopes: _table(
                cost, x, y, intercepts[np.arange(len(slopes))], slopes
            ),
            "Both sides of the table are sized from `theta1_values`, so it only works when the "
            "grid is square.",
        ),
        Mistake(
            "diagonal-only",
            lambda x, y, *axes: [cost(x, y, *pair) for pair in zip(*axes, strict=False)],
            "Each θ0 is paired with just one θ1, as `zip` does. The table needs every pairing.",
        ),
    ),
    Mistake("flattened", lambda *args: cost_surface(*args).ravel()),
]
