"""An instructor's own assignment, whole in one file: the cost of a classifier."""

import numpy as np

from costlab import Case, Mistake, exercise, provide

HOURS = np.array([0.5, 1.0, 2.0, 2.5, 3.5, 4.0])
PASSED = np.array([0, 0, 1, 0, 1, 1])
provide(hours=HOURS, passed=PASSED)


def model(rng):
    m = rng.integers(1, 9)
    w, b = rng.normal(0, 1, 2).round(1)
    return rng.normal(0, 2, m).round(1), rng.integers(0, 2, m), w, b


@exercise(
    examples=[Case((2.0,), gives=0.88), Case((np.array([0.0, -1.0]),), gives=[0.5, 0.27])],
    inputs=lambda rng: (rng.normal(0, 3),),
    hints=["`np.exp` raises e to a power, for a number or for a whole array."],
    mistakes=[Mistake("sign", lambda z: 1 / (1 + np.exp(z)), "The power of e has lost its minus.")],
)
def sigmoid(z):
    """Return 1 / (1 + e^-z), for a number or for each entry of an array."""
    return 1 / (1 + np.exp(-z))


@exercise(examples=[Case((HOURS, PASSED, 1.5, -3.0), gives=0.38)], inputs=model, points=4)
def logistic_cost(x, y, w, b):
    """Return the mean of -log(the chance of each label in y).

    The chance of a 1 is sigmoid(w x + b).
    """
    chance_of_one = sigmoid(w * x + b)
    return -np.mean(np.log(np.where(y == 1, chance_of_one, 1 - chance_of_one)))


@exercise(
    examples=[Case((HOURS, PASSED, 1.5, -3.0), where="a chance is exactly 0.5")], inputs=model
)
def tally(x, y, w, b):
    """Guess 1 where its chance is 0.5 or more, and else 0.

    Return the counts, as in {"right": 5, "wrong": 1}.
    """
    right = int(np.sum((sigmoid(w * x + b) >= 0.5) == y))
    return {"right": right, "wrong": len(y) - right}
