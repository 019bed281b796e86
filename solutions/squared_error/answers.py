"""Reference answers."""

import numpy as np

from ..inputs import Array


def hypothesis(x: Array, theta0: float, theta1: float) -> Array:
    """Return an array of predictions, one for each input in the array x."""
    return theta0 + theta1 * x


def squared_error_cost(x: Array, y: Array, theta0: float, theta1: float) -> float:
    """Return J(theta0, theta1): the sum of the squared errors, over 2m."""
    errors = hypothesis(x, theta0, theta1) - y
    return np.sum(errors**2) / (2 * np.size(y))


def cost_curve(x: Array, y: Array, theta1_values: Array) -> Array:
    """Return an array with J(0, theta1) for each slope in theta1_values."""
    return np.array([squared_error_cost(x, y, 0, theta1) for theta1 in theta1_values])


def cost_surface(x: Array, y: Array, theta0_values: Array, theta1_values: Array) -> Array:
    """Return a 2-D array whose entry [i, j] is J(theta0_values[i], theta1_values[j])."""
    surface = np.zeros((len(theta0_values), len(theta1_values)))
    for i, theta0 in enumerate(theta0_values):
        for j, theta1 in enumerate(theta1_values):
            surface[i, j] = squared_error_cost(x, y, theta0, theta1)
    return surface
