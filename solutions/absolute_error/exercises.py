"""The exercises of `absolute-error`: hints and worked numbers."""

from costlab.authoring import Assignment, Task, Trial

from ..data import SOURCE, X, Y
from ..inputs import Array, line_scale
from . import answers, cases, mistakes

PREDICTIONS = [1.20, 1.80, 2.40, 3.00, 3.36, 3.60, 4.20]
ERRORS = [0.95, 0.65, 0.55, 0.55, 2.14, 0.55, 0.55]
TABLE_ORDER = [4, 3, 0, 1, 2, 5, 6]  # the high point first: it tells the most mistakes apart


def _pair_scale(y_hat: Array, y: Array) -> float:
    return line_scale(y_hat, y, 1, 0)


SMALL_PAIRS = ([1.0, 5.0, 2.5], [4.0, 3.5, 3.5])

TASKS = [
    Task(
        answers.predict,
        returns="one number",
        hints=[
            "Start at x = 0. How high is the line there?",
            "Each step of 1 to the right adds `w` to the height. How much have `x` steps added?",
            "Multiply the slope by the input with `*`, add the intercept, and `return` that.",
        ],
        reteach="The line: w is the slope, b the height at x = 0, and a function returns a value.",
        examples=[
            *(Trial((X[i], 1.2, 0.6), worked=PREDICTIONS[i]) for i in TABLE_ORDER),
            Trial((-2, 3, 4)),
        ],
        trials=cases.single_inputs,
        seeded=("w", "b"),
        scale=lambda x, w, b: line_scale(x, 0, w, b),
        mistakes=mistakes.PREDICT,
    ),
    Task(
        answers.absolute_error,
        returns="one number",
        hints=[
            "How far is 3 from 5? How far is 5 from 3? Your function gives the same for both.",
            "Subtracting gives the size of the gap, but sometimes with a minus sign in front.",
            "Python's built-in `abs` removes a number's sign. Give it the difference.",
        ],
        reteach="The error of one prediction is a distance: never negative, and 0 when exact.",
        examples=[
            *(Trial((PREDICTIONS[i], Y[i]), worked=ERRORS[i]) for i in TABLE_ORDER),
            Trial((-2, 3), "the numbers have opposite signs"),
        ],
        trials=cases.single_pairs,
        seeded=("y_hat", "y"),
        scale=_pair_scale,
        mistakes=mistakes.ABSOLUTE_ERROR,
    ),
    Task(
        answers.total_absolute_error,
        returns="one number",
        hints=[
            "Example `i` has the prediction `y_hat[i]` and the observation `y[i]`. You have "
            "already written the error for one such pair.",
            "Keep a running total. Start it at 0 before a loop, and add one example's error to "
            "it on each pass.",
            "Loop with `for i in range(len(y)):`, add the absolute error of pair `i` with `+=`, "
            "and `return` the total after the loop has ended.",
        ],
        reteach="From Σ to a loop: one term for each example, counted from 0, into one total.",
        examples=[Trial(SMALL_PAIRS), Trial((PREDICTIONS, Y), worked=5.94)],
        trials=cases.paired_arrays,
        seeded=("y_hat", "y"),
        scale=lambda y_hat, y: _pair_scale(y_hat, y) * len(y),
        mistakes=mistakes.TOTAL,
    ),
    Task(
        answers.mean_absolute_error,
        returns="one number",
        hints=[
            "An average is a total shared out equally. You have a function for the total.",
            "m is the number of examples. It isn't always 7, so ask the array with `len`.",
            "Call `total_absolute_error` on the two arrays, and divide by their length with `/`.",
        ],
        reteach="MAE is the total over m: an average distance, in the same units as y.",
        examples=[Trial(SMALL_PAIRS), Trial((PREDICTIONS, Y), worked=5.94 / 7)],
        trials=cases.paired_arrays,
        seeded=("y_hat", "y"),
        scale=_pair_scale,
        mistakes=mistakes.MEAN,
    ),
    Task(
        answers.cost,
        returns="one number",
        hints=[
            "This is the mean absolute error again, but you are given a line, not predictions.",
            "There are two steps: make a prediction for every input, then measure those "
            "predictions against `y`.",
            "Call `predict` for each input, and make an `np.array` of the results. Hand that to "
            "`mean_absolute_error` with `y`, and `return` what you get.",
        ],
        reteach="J is the MAE with the model substituted in: predict, compare, average.",
        examples=[
            Trial(([1.0, 2.0, 4.0], [6.0, 3.5, 8.0], 2.0, 0.5)),
            Trial((X, Y, 1.2, 0.6), worked=5.94 / 7),
            Trial((X, Y, 0.8, 1.75), worked=0.73),
        ],
        trials=cases.lines,
        seeded=("y", "w", "b"),
        scale=line_scale,
        mistakes=mistakes.COST,
    ),
]

ASSIGNMENT = Assignment("absolute-error", 1, TASKS, SOURCE)
