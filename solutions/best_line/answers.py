"""Reference answers, and the `cost` that the set-up provides."""

from typing import Any

import numpy as np

from ..inputs import Array

Pair = tuple[Any, Any]  # Python or NumPy floats


def cost(x: Array, y: Array, w: float, b: float) -> float:
    """Return the mean absolute error of the line w, b on the examples x, y."""
    return np.fabs(np.polyval([w, b], x) - y).mean()


def grid_search(x: Array, y: Array, w_values: Array, b_values: Array) -> Pair:
    """Return the pair (w, b) from the grid that has the least mean absolute error."""
    best, least = (w_values[0], b_values[0]), np.inf
    for w in w_values:
        for b in b_values:
            here = cost(x, y, w, b)
            if here < least:
                best, least = (w, b), here
    return best


def gradient(x: Array, y: Array, w: float, b: float) -> Pair:
    """Return (dj_dw, dj_db): the slopes of the squared-error cost at w, b."""
    errors = w * x + b - y
    return np.mean(errors * x), np.mean(errors)


def gradient_descent(
    x: Array, y: Array, w: float, b: float, learning_rate: float, steps: int
) -> Pair:
    """Return (w, b) after exactly `steps` updates from the given w, b. steps may be 0."""
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w - learning_rate * dj_dw, b - learning_rate * dj_db
    return w, b


def least_absolute_line(x: Array, y: Array) -> Pair:
    """Return a pair (w, b) whose line has the least mean absolute error of all lines."""
    from scipy.optimize import linprog

    # The unknowns are w, b, and a lid on each example's absolute error.
    m = len(x)
    line = np.column_stack([x, np.ones(m)])
    found = linprog(
        c=[0, 0] + [1] * m,
        A_ub=np.block([[line, -np.eye(m)], [-line, -np.eye(m)]]),
        b_ub=np.concatenate([y, -y]),
        bounds=(None, None),
    )
    return found.x[0], found.x[1]
