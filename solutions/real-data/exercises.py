"""The exercises of `real-data`: reference answers, hints and worked numbers.

To drop an exercise, delete the decorator above its function. The function stays, for later
references to call; with `provide` as its decorator, students get it too.
"""

import numpy as np

import cases
from common.inputs import Array, Numbers, Pair
from costlab import Case, exercise, provide
from households import FOOD, INCOME
from mistakes import fitting, huber, scaling, shared, splitting

provide(income=INCOME, food=FOOD)


@provide
def cost(x: Array, y: Array, w: float, b: float) -> float:
    """Return the mean absolute error of the line w, b on the examples x, y."""
    return np.fabs(np.polyval([w, b], x) - y).mean()


@exercise(
    points=2,
    examples=cases.LEAST_SQUARES_LINE.practice(
        Case(([1, 2, 6], [4, 1, 10]), gives=(1.5, 0.5)),
        Case((INCOME, FOOD), gives=(0.48518, 147.475)),
    ),
    hidden=cases.LEAST_SQUARES_LINE.hidden,
    returns="the pair (w, b)",
    parts=("w", "b"),
    hints=[
        "Find the two means first. The slope comes next, and the intercept last.",
        "Make two arrays: each x less the mean of x, and each y less the mean of y. The slope's "
        "top and bottom are both sums built from those.",
        "With those arrays as `dx` and `dy`, divide the sum of `dx * dy` by the sum of `dx * dx`. "
        "Then `b` is the mean of y, less `w` times the mean of x. `return` both, `w` first.",
    ],
    mistakes=[*fitting.MISTAKES, *fitting.SYMPTOMS, *shared.SYMPTOMS],
    reteach="The formula: centre x and y, divide two sums, then go through the two means.",
)
def least_squares_line(x: Array, y: Array) -> Pair:
    """Return the pair (w, b) whose line has the least squared error. x is not constant."""
    dx, dy = x - np.mean(x), y - np.mean(y)
    w = np.sum(dx * dy) / np.sum(dx**2)
    return w, np.mean(y) - w * np.mean(x)


@exercise(
    points=2,
    examples=cases.STANDARDISE.practice(
        Case(([2, 4, 4, 10],), gives=[-1.0, -0.333, -0.333, 1.667]), Case((INCOME,))
    ),
    hidden=cases.STANDARDISE.hidden,
    hints=[
        "Every value gets the same two steps: shift it, then scale it.",
        "The shift is the mean of x. The scale is its standard deviation: the square root of the "
        "average squared distance from that mean.",
        "`np.mean` and `np.std` give the two numbers. Subtract the first from `x`, in brackets, "
        "and divide by the second. That makes a new array, and leaves `x` as it was.",
    ],
    mistakes=[*scaling.MISTAKES, *shared.SYMPTOMS],
    reteach="Standardising: subtract the mean, then divide by the standard deviation over m.",
)
def standardise(x: Array) -> Array:
    """Return a new array: x less its mean, over its standard deviation. x is not constant."""
    return (x - np.mean(x)) / np.std(x)


@exercise(
    points=2,
    examples=cases.HUBER_COST.practice(
        Case(([1, 2, 4], [4, 0, 19], 2.0, 1.0, 3.0), gives=36.5 / 3),
        Case((INCOME, FOOD, 0.5, 100.0, 100.0)),
    ),
    hidden=cases.HUBER_COST.hidden,
    hints=[
        "Score each example by itself, then average the scores.",
        "Take each error's absolute value first, and compare that with `delta`. A loop can "
        "choose with `if` and `else`; for whole arrays, `np.where(test, this, that)` chooses.",
        "In a loop, let `e` be the absolute error. If it is at most `delta`, add half its square "
        "to a total; if not, add `delta` times (`e` less half of `delta`). Then divide by m.",
    ],
    mistakes=[*huber.MISTAKES, *huber.SYMPTOMS, *shared.SYMPTOMS],
    reteach="Huber's cost: each absolute error picks its own branch, and the scores are averaged.",
)
def huber_cost(x: Array, y: Array, w: float, b: float, delta: float) -> Numbers:
    """Return the mean Huber score of the line w, b: squared up to delta, and straight beyond."""
    e = np.abs(w * x + b - y)
    return np.mean(np.where(e <= delta, e**2 / 2, delta * (e - delta / 2)))


@exercise(
    points=2,
    examples=cases.HELD_OUT_ERROR.practice(
        Case(([1, 2, 6, 8, 3], [4, 1, 10, 11, 9], 3), gives=2.75),
        Case((INCOME, FOOD, 100), gives=86.3658),
    ),
    hidden=cases.HELD_OUT_ERROR.hidden,
    hints=[
        "Fit on one part of the examples, and score on the other. No example is in both.",
        "`x[:k]` is the first k inputs, and `x[k:]` is the rest. Split `y` in the same way.",
        "Call `least_squares_line` on the first parts, to get `w` and `b`. Then give the other "
        "parts, with that `w` and `b`, to the provided `cost`.",
    ],
    mistakes=[*splitting.MISTAKES, *splitting.SYMPTOMS, *shared.SYMPTOMS],
    reteach="Holding out: fit on the first k examples, and take the MAE on the rest alone.",
)
def held_out_error(x: Array, y: Array, k: int) -> float:
    """Return the MAE, on the other examples, of the least-squares line through the first k."""
    w, b = least_squares_line(x[:k], y[:k])
    return cost(x[k:], y[k:], w, b)
