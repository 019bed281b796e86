"""Reference answers. Each also takes arrays, since it may stand in for a learner's function."""

from typing import Any

import numpy as np

from ..inputs import Array


def predict(x: Any, w: float, b: float) -> Any:
    """Return the height at x of the line with slope w and intercept b."""
    return w * x + b


def absolute_error(y_hat: Any, y: Any) -> Any:
    """Return the distance between the prediction y_hat and the observation y."""
    return abs(y_hat - y)


def total_absolute_error(y_hat: Array, y: Array) -> float:
    """Return the sum of the absolute errors. y_hat and y are arrays of equal length."""
    return np.sum(np.abs(y_hat - y))


def mean_absolute_error(y_hat: Array, y: Array) -> float:
    """Return the average absolute error. y_hat and y are arrays of equal length."""
    return total_absolute_error(y_hat, y) / np.size(y)


def cost(x: Array, y: Array, w: float, b: float) -> float:
    """Return J(w, b): the mean absolute error of the line w, b on the examples x, y."""
    y_hat = np.array([predict(x_i, w, b) for x_i in x])
    return mean_absolute_error(y_hat, y)
