"""The exercises of `absolute-error`: reference answers, hints and worked numbers.

To drop an exercise, delete the decorator above its function. The function stays, for later
references to call; with `provide` as its decorator, students get it too.
"""

import numpy as np

import cases
import mistakes
from common.data import LEAST_MAE, X, Y
from common.inputs import Array, Numbers
from common.symptoms import IN_THE_DATA
from costlab import Case, exercise, provide

PREDICTIONS = [1.20, 1.80, 2.40, 3.00, 3.36, 3.60, 4.20]
ERRORS = [0.95, 0.65, 0.55, 0.55, 2.14, 0.55, 0.55]
TABLE_ORDER = [4, 3, 0, 1, 2, 5, 6]  # the high point first: it tells the most mistakes apart
SMALL_PAIRS = ([1.0, 5.0, 2.5], [4.0, 3.5, 3.5])

provide(x_train=np.array(X, float), y_train=np.array(Y, float))


@exercise(
    points=2,
    examples=cases.PREDICT.practice(
        *(Case((X[i], 1.2, 0.6), gives=PREDICTIONS[i]) for i in TABLE_ORDER),
        Case((-2, 3, 4.0)),
    ),
    hidden=cases.PREDICT.hidden,
    hints=[
        "Start at x = 0. How high is the line there?",
        "Each step of 1 to the right adds `w` to the height. How much have `x` steps added?",
        "Multiply the slope by the input with `*`, add the intercept, and `return` that.",
    ],
    mistakes=[*mistakes.PREDICT, *IN_THE_DATA],
    reteach="The line: w is the slope, b the height at x = 0, and a function returns a value.",
)
def predict(x: Numbers, w: float, b: float) -> Numbers:
    """Return the height at x of the line with slope w and intercept b."""
    return w * x + b


@exercise(
    points=2,
    examples=cases.ABSOLUTE_ERROR.practice(
        *(Case((PREDICTIONS[i], Y[i]), gives=ERRORS[i]) for i in TABLE_ORDER),
        Case((-2, 3.0), where="the numbers have opposite signs"),
    ),
    hidden=cases.ABSOLUTE_ERROR.hidden,
    hints=[
        "How far is 3 from 5? How far is 5 from 3? Your function gives the same for both.",
        "Subtracting gives the size of the gap, but sometimes with a minus sign in front.",
        "Python's built-in `abs` removes a number's sign. Give it the difference.",
    ],
    mistakes=[*mistakes.ABSOLUTE_ERROR, *IN_THE_DATA],
    reteach="The error of one prediction is a distance: never negative, and 0 when exact.",
)
def absolute_error(y_hat: Numbers, y: Numbers) -> Numbers:
    """Return the distance between the prediction y_hat and the observation y."""
    return abs(y_hat - y)


@exercise(
    points=2,
    examples=cases.TOTAL_ABSOLUTE_ERROR.practice(
        Case(SMALL_PAIRS), Case((PREDICTIONS, Y), gives=5.94)
    ),
    hidden=cases.TOTAL_ABSOLUTE_ERROR.hidden,
    hints=[
        "Example `i` has the prediction `y_hat[i]` and the observation `y[i]`. You have "
        "already written the error for one such pair.",
        "Keep a running total. Start it at 0 before a loop, and add one example's error to "
        "it on each pass.",
        "Loop with `for i in range(len(y)):`, add the absolute error of pair `i` with `+=`, "
        "and `return` the total after the loop has ended.",
    ],
    mistakes=[*mistakes.TOTAL, *IN_THE_DATA],
    reteach="From Σ to a loop: one term for each example, counted from 0, into one total.",
)
def total_absolute_error(y_hat: Array, y: Array) -> float:
    """Return the sum of the absolute errors. y_hat and y are arrays of equal length."""
    return np.sum(np.abs(y_hat - y))


@exercise(
    points=2,
    examples=cases.MEAN_ABSOLUTE_ERROR.practice(
        Case(SMALL_PAIRS), Case((PREDICTIONS, Y), gives=5.94 / 7)
    ),
    hidden=cases.MEAN_ABSOLUTE_ERROR.hidden,
    hints=[
        "An average is a total shared out equally. You have a function for the total.",
        "m is the number of examples. It isn't always 7, so ask the array with `len`.",
        "Call `total_absolute_error` on the two arrays, and divide by their length with `/`.",
    ],
    mistakes=[*mistakes.MEAN, *IN_THE_DATA],
    reteach="MAE is the total over m: an average distance, in the same units as y.",
)
def mean_absolute_error(y_hat: Array, y: Array) -> float:
    """Return the average absolute error. y_hat and y are arrays of equal length."""
    return total_absolute_error(y_hat, y) / np.size(y)


@exercise(
    points=2,
    examples=cases.COST.practice(
        Case(([1.0, 2.0, 4.0], [6.0, 3.5, 8.0], 2.0, 0.5)),
        Case((X, Y, 1.2, 0.6), gives=5.94 / 7),
        Case((X, Y, 0.8, 1.75), gives=LEAST_MAE),
    ),
    hidden=cases.COST.hidden,
    hints=[
        "This is the mean absolute error again, but you are given a line, not predictions.",
        "There are two steps: make a prediction for every input, then measure those "
        "predictions against `y`.",
        "Call `predict` for each input, and make an `np.array` of the results. Hand that to "
        "`mean_absolute_error` with `y`, and `return` what you get.",
    ],
    mistakes=[*mistakes.COST, *IN_THE_DATA],
    reteach="J is the MAE with the model substituted in: predict, compare, average.",
)
def cost(x: Array, y: Array, w: float, b: float) -> float:
    """Return J(w, b): the mean absolute error of the line w, b on the examples x, y."""
    y_hat = np.array([predict(x_i, w, b) for x_i in x])
    return mean_absolute_error(y_hat, y)
