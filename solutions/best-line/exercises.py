"""The exercises of `best-line`: reference answers, hints and worked numbers.

To drop an exercise, delete the decorator above its function. The function stays, for later
references to call; with `provide` as its decorator, students get it too.
"""

import numpy as np

import cases
import mistakes
import rules
from common.data import X, Y
from common.inputs import Array, Pair
from common.symptoms import IN_THE_DATA
from costlab import Case, exercise, provide

SMALL = ([1.0, 2.0, 4.0], [6.0, 3.5, 8.0])
PAIR = "the pair (w, b)"

provide(x_train=np.array(X, float), y_train=np.array(Y, float))


@provide
def cost(x: Array, y: Array, w: float, b: float) -> float:
    """Return the mean absolute error of the line w, b on the examples x, y."""
    return np.fabs(np.polyval([w, b], x) - y).mean()


@exercise(
    points=2,
    examples=cases.GRID_SEARCH.practice(
        Case((*SMALL, [2.0, 0.5, -1.0], [0.5, 5.5, 3.0, -2.0])),
        Case((X, Y, [0.4, 0.8, 1.2, 1.6], [0.6, 1.05, 1.75, 2.5]), gives=(0.8, 1.75)),
        Case((*SMALL, [0.6665, 0.6667, 0.667], [5.334, 5.3333, 5.33]), where="the costs are close"),
    ),
    hidden=cases.GRID_SEARCH.hidden,
    accept=rules.is_best_on_the_grid,
    cost=rules.cost_reached,
    returns=PAIR,
    parts=("w", "b"),
    hints=[
        "Try every slope with every intercept. The provided `cost` scores one pair.",
        "Use one loop inside another, and remember two things as you go: the least cost so "
        "far, and the pair that gave it.",
        "Start the least cost at `np.inf`. Whenever a pair's cost is below it, save both that "
        "cost and that pair. After both loops, `return` the saved pair.",
    ],
    mistakes=[*mistakes.GRID_SEARCH, *IN_THE_DATA],
    reteach="Best so far: start at infinity, and update the cost and the pair together.",
)
def grid_search(x: Array, y: Array, w_values: Array, b_values: Array) -> Pair:
    """Return the pair (w, b) from the grid that has the least mean absolute error."""
    best, least = (w_values[0], b_values[0]), np.inf
    for w in w_values:
        for b in b_values:
            here = cost(x, y, w, b)
            if here < least:
                best, least = (w, b), here
    return best


@exercise(
    points=2,
    examples=cases.GRADIENT.practice(
        Case((*SMALL, 2.0, 0.5)),
        Case((X, Y, 1.2, 0.6), gives=(-4.197 / 7, -2.44 / 7)),
    ),
    hidden=cases.GRADIENT.hidden,
    returns="the pair (dj_dw, dj_db)",
    parts=("dj_dw", "dj_db"),
    hints=[
        "Both derivatives are built from the same signed errors: prediction minus observation.",
        "`dj_db` is the average error. `dj_dw` is an average too, but each error is first "
        "multiplied by its own input.",
        "Make an array of the errors. Take `np.mean` of that array times `x`, then `np.mean` "
        "of the array alone, and `return` the two with a comma between them.",
    ],
    mistakes=[*mistakes.GRADIENT, *IN_THE_DATA],
    reteach="The two derivatives: averages of the signed errors, with a factor x for w only.",
)
def gradient(x: Array, y: Array, w: float, b: float) -> Pair:
    """Return (dj_dw, dj_db): the slopes of the squared-error cost at w, b."""
    errors = w * x + b - y
    return np.mean(errors * x), np.mean(errors)


@exercise(
    points=2,
    examples=cases.GRADIENT_DESCENT.practice(
        Case((*SMALL, 2.0, 0.5, 0.1, 2)), Case((X, Y, 1.2, 0.6, 0.1, 5))
    ),
    hidden=cases.GRADIENT_DESCENT.hidden,
    returns=PAIR,
    parts=("w", "b"),
    hints=[
        "The gradient points uphill. Take a small step the other way, and repeat.",
        "Call `gradient` once in each step, and keep both derivatives before you change "
        "either parameter.",
        "In a loop over `range(steps)`, get `dj_dw` and `dj_db`, then subtract the learning "
        "rate times each from its own parameter. After the loop, `return` both.",
    ],
    mistakes=[*mistakes.GRADIENT_DESCENT, *IN_THE_DATA],
    reteach="The descent loop: a fresh gradient on each pass, and exactly `steps` passes.",
)
def gradient_descent(
    x: Array, y: Array, w: float, b: float, learning_rate: float, steps: int
) -> Pair:
    """Return (w, b) after exactly `steps` updates from the given w, b. steps may be 0."""
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w - learning_rate * dj_dw, b - learning_rate * dj_db
    return w, b


@exercise(
    points=2,
    examples=cases.LEAST_ABSOLUTE_LINE.practice(
        Case(([1.0, 2.0, 3.0, 4.0, 6.0], [1.0, -2.5, -2.0, -7.0, -8.0])),
        Case((X, Y), gives=(0.8, 1.75)),
        Case(([0.0, 1.0, 2.0, 5.0], [-2.0, 2.5, 1.0, 8.0])),
        Case(([2.0], [3.0]), where="there is only one example", gives=(0.0, 3.0)),
        Case(([2.0] * 3, [1.0, 7.0, 3.0]), where="every x is the same", gives=(0.0, 3.0)),
    ),
    hidden=cases.LEAST_ABSOLUTE_LINE.hidden,
    accept=rules.is_best_of_all,
    cost=rules.cost_reached,
    returns=PAIR,
    parts=("w", "b"),
    hints=[
        "There are m + 2 unknowns: w, b, and a lid for each example's absolute error. "
        "Only the lids count towards what is minimised.",
        "Each example gives two rows. One says that its prediction, minus its lid, is at "
        "most y. The other says that minus its prediction, minus its lid, is at most −y.",
        "For example i, one row starts `x[i], 1` and the other `-x[i], -1`; both have -1 in "
        "column `i + 2` and zeros elsewhere. Their limits are `y[i]` and `-y[i]`.",
        "`c` is two zeros and then m ones. Pass `bounds=(None, None)`, or w and b "
        "can't be negative. They are the first two entries of the result's `.x`.",
    ],
    mistakes=[*mistakes.LEAST_ABSOLUTE_LINE, *rules.SOLVER_SYMPTOMS, *IN_THE_DATA],
    reteach="The linear program: a lid and two rules for each example, w and b free.",
)
def least_absolute_line(x: Array, y: Array) -> Pair:
    """Return a pair (w, b) whose line has the least mean absolute error of all lines."""
    from scipy.optimize import linprog

    # The unknowns are w, b, and a lid on each example's absolute error.
    m = len(x)
    rows, limits = [], []
    for i in range(m):
        for sign in (1, -1):
            row = [0] * (m + 2)
            row[0] = sign * x[i]
            row[1] = sign
            row[i + 2] = -1
            rows.append(row)
            limits.append(sign * y[i])
    found = linprog(c=[0, 0] + [1] * m, A_ub=rows, b_ub=limits, bounds=(None, None))
    return found.x[0], found.x[1]
