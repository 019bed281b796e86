"""The exercises of `squared-error`: hints and worked numbers."""

from costlab.authoring import Assignment, Task, Trial

from ..data import SOURCE, X, Y
from ..inputs import Array, line_scale
from . import answers, cases, mistakes

THREE = [1, 2, 3]
SMALL = ([1.0, 2.0, 4.0], [6.0, 3.5, 8.0])


def _squared_scale(x: Array, y: Array, theta0: Array | float, theta1: Array | float) -> float:
    return line_scale(x, y, theta1, theta0) ** 2


TASKS = [
    Task(
        answers.hypothesis,
        returns="an array with a prediction for each input",
        hints=[
            "This is the same straight line as before. Which θ is the intercept, and which the "
            "slope?",
            "Arithmetic on a NumPy array acts on every element: `2 * x` doubles them all. You "
            "need no loop.",
            "Multiply the whole array by the slope, `theta1`, add the intercept, and `return` "
            "the result.",
        ],
        reteach="The θ notation, intercept first, and arithmetic on whole arrays.",
        examples=[
            Trial((SMALL[0], 0.5, 2.0)),
            Trial((X, 0.6, 1.2), worked=[1.20, 1.80, 2.40, 3.00, 3.36, 3.60, 4.20]),
        ],
        trials=cases.inputs,
        seeded=("theta0", "theta1"),
        scale=lambda x, theta0, theta1: line_scale(x, 0, theta1, theta0),
        mistakes=mistakes.HYPOTHESIS,
    ),
    Task(
        answers.squared_error_cost,
        returns="one number",
        hints=[
            "Read the formula from the inside out: predict, subtract, square, add up, divide.",
            "`hypothesis` gives all the predictions, and subtracting `y` gives all the errors. "
            "In Python a power is written `**`.",
            "Square the array of errors, add it up with `np.sum`, and divide by twice the number "
            "of examples. That divisor needs brackets round it.",
        ],
        reteach="The order of the steps in J: predict, subtract, square, add up, divide by 2m.",
        examples=[
            Trial((*SMALL, 0.5, 2.0)),
            Trial((X, Y, 0.6, 1.2), worked=35573 / 70000),
            Trial((THREE, THREE, 0, 0.5), worked=7 / 12),
        ],
        trials=cases.lines,
        seeded=("y", "theta0", "theta1"),
        scale=_squared_scale,
        mistakes=mistakes.COST,
    ),
    Task(
        answers.cost_curve,
        returns="an array with a cost for each slope",
        hints=[
            "Each point of the curve is one call of `squared_error_cost`.",
            "Loop over the slopes themselves, and collect the costs in a list. What is the "
            "intercept in each call?",
            "Start an empty list. For each slope, `.append` the cost with 0 as `theta0` and the "
            "slope as `theta1`. After the loop, `return` the list or an array of it.",
        ],
        reteach="J as a function of the parameter: the data stays fixed while the slope varies.",
        examples=[
            Trial((THREE, THREE, [1, 0.5, 0]), worked=[0, 7 / 12, 7 / 3]),
            Trial((X, Y, [1.2, -0.5])),
        ],
        trials=cases.curves,
        seeded=("y", "theta1_values"),
        scale=lambda x, y, slopes: _squared_scale(x, y, 0, slopes),
        mistakes=mistakes.CURVE,
    ),
    Task(
        answers.cost_surface,
        returns="a 2-D array with a row for each θ0 and a column for each θ1",
        hints=[
            "Think of a table with a row for each θ0 and a column for each θ1. Each entry is one "
            "call of `squared_error_cost`.",
            "`np.zeros((rows, columns))` makes an empty table. The two sizes can differ, so take "
            "each from its own array.",
            "Put a loop over the positions `j` of `theta1_values` inside a loop over the "
            "positions `i` of `theta0_values`, and store the cost of those two values at `[i, j]`.",
        ],
        reteach="Tabulating J over two parameters: a row for each θ0, a column for each θ1.",
        examples=[Trial((*SMALL, [0.5, 3.0], [2.0, -1.0, 1.5])), Trial((X, Y, [0.6], [1.2]))],
        trials=cases.surfaces,
        seeded=("y", "theta0_values", "theta1_values"),
        scale=_squared_scale,
        mistakes=mistakes.SURFACE,
    ),
]

ASSIGNMENT = Assignment("squared-error", 2, TASKS, SOURCE)
