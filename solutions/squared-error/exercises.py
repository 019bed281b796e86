"""The exercises of `squared-error`: reference answers, hints and worked numbers.

To drop an exercise, delete the decorator above its function. The function stays, for later
references to call; with `provide` as its decorator, students get it too.
"""

import numpy as np

import cases
import mistakes
from common.data import X, Y
from common.inputs import Array
from common.symptoms import IN_THE_DATA
from costlab import Case, exercise, provide

THREE = [1, 2, 3]
SMALL = ([1.0, 2.0, 4.0], [6.0, 3.5, 8.0])

provide(x_train=np.array(X, float), y_train=np.array(Y, float))


@exercise(
    points=2,
    examples=cases.HYPOTHESIS.practice(
        Case((SMALL[0], 0.5, 2.0)),
        Case((X, 0.6, 1.2), gives=[1.20, 1.80, 2.40, 3.00, 3.36, 3.60, 4.20]),
    ),
    hidden=cases.HYPOTHESIS.hidden,
    returns="an array with a prediction for each input",
    hints=[
        "This is the same straight line as before. Which θ is the intercept, and which the slope?",
        "Arithmetic on a NumPy array acts on every element: `2 * x` doubles them all. You "
        "need no loop.",
        "Multiply the whole array by the slope, `theta1`, add the intercept, and `return` "
        "the result.",
    ],
    mistakes=[*mistakes.HYPOTHESIS, *IN_THE_DATA],
    reteach="The θ notation, intercept first, and arithmetic on whole arrays.",
)
def hypothesis(x: Array, theta0: float, theta1: float) -> Array:
    """Return an array of predictions, one for each input in the array x."""
    return theta0 + theta1 * x


@exercise(
    points=2,
    examples=cases.SQUARED_ERROR_COST.practice(
        Case((*SMALL, 0.5, 2.0)),
        Case((X, Y, 0.6, 1.2), gives=35573 / 70000),
        Case((THREE, THREE, 0, 0.5), gives=7 / 12),
    ),
    hidden=cases.SQUARED_ERROR_COST.hidden,
    hints=[
        "Read the formula from the inside out: predict, subtract, square, add up, divide.",
        "`hypothesis` gives all the predictions, and subtracting `y` gives all the errors. "
        "In Python a power is written `**`.",
        "Square the array of errors, add it up with `np.sum`, and divide by twice the number "
        "of examples. That divisor needs brackets round it.",
    ],
    mistakes=[*mistakes.COST, *IN_THE_DATA],
    reteach="The order of the steps in J: predict, subtract, square, add up, divide by 2m.",
)
def squared_error_cost(x: Array, y: Array, theta0: float, theta1: float) -> float:
    """Return J(theta0, theta1): the sum of the squared errors, over 2m."""
    errors = hypothesis(x, theta0, theta1) - y
    return np.sum(errors**2) / (2 * np.size(y))


@exercise(
    points=2,
    examples=cases.COST_CURVE.practice(
        Case((THREE, THREE, [1, 0.5, 0]), gives=[0, 7 / 12, 7 / 3]),
        Case((X, Y, [1.2, -0.5])),
    ),
    hidden=cases.COST_CURVE.hidden,
    returns="an array with a cost for each slope",
    hints=[
        "Each point of the curve is one call of `squared_error_cost`.",
        "Loop over the slopes themselves, and collect the costs in a list. What is the "
        "intercept in each call?",
        "Start an empty list. For each slope, `.append` the cost with 0 as `theta0` and the "
        "slope as `theta1`. After the loop, `return` the list or an array of it.",
    ],
    mistakes=[*mistakes.CURVE, *IN_THE_DATA],
    reteach="J as a function of the parameter: the data stays fixed while the slope varies.",
)
def cost_curve(x: Array, y: Array, theta1_values: Array) -> Array:
    """Return an array with J(0, theta1) for each slope in theta1_values."""
    return np.array([squared_error_cost(x, y, 0, theta1) for theta1 in theta1_values])


@exercise(
    points=2,
    examples=cases.COST_SURFACE.practice(
        Case((*SMALL, [0.5, 3.0], [2.0, -1.0, 1.5])), Case((X, Y, [0.6], [1.2]))
    ),
    hidden=cases.COST_SURFACE.hidden,
    returns="a 2-D array with a row for each θ0 and a column for each θ1",
    hints=[
        "Think of a table with a row for each θ0 and a column for each θ1. Each entry is one "
        "call of `squared_error_cost`.",
        "`np.zeros((rows, columns))` makes an empty table. The two sizes can differ, so take "
        "each from its own array.",
        "Put a loop over the positions `j` of `theta1_values` inside a loop over the "
        "positions `i` of `theta0_values`, and store the cost of those two values at `[i, j]`.",
    ],
    mistakes=[*mistakes.SURFACE, *IN_THE_DATA],
    reteach="Tabulating J over two parameters: a row for each θ0, a column for each θ1.",
)
def cost_surface(x: Array, y: Array, theta0_values: Array, theta1_values: Array) -> Array:
    """Return a 2-D array whose entry [i, j] is J(theta0_values[i], theta1_values[j])."""
    surface = np.zeros((len(theta0_values), len(theta1_values)))
    for i, theta0 in enumerate(theta0_values):
        for j, theta1 in enumerate(theta1_values):
            surface[i, j] = squared_error_cost(x, y, theta0, theta1)
    return surface
