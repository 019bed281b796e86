"""Samples with the zeros, repeats and exact fits that random numbers never give.

They are grouped by what their kind speaks of, so that an exercise can take those it can see.
Whole numbers keep the arithmetic exact, in whatever order it is done.
"""

from collections.abc import Sequence

import numpy as np

from .inputs import Sample

X, Y = (1, 2, 4), (6, 3, 8)


def _sample(
    kind: str, x: Sequence[float] = X, y: Sequence[float] = Y, w: float = 2.0, b: float = -3.0
) -> Sample:
    return Sample(kind, np.array(x, float), np.array(y, float), w, b)


def _missing_by(kind: str, errors: Sequence[int], b: float = 3.0) -> Sample:
    """The prediction minus the observation is as given."""
    sample = _sample(kind, [1, 2, 4, 3][: len(errors)], b=b)
    return sample._replace(y=sample.y_hat - errors)


EVERYWHERE = [
    _sample("some values are repeated", x=[3, 3, 1, 5, 3], y=[7, 7, 7, 2, 1]),
    _sample("some values are 0", x=[0, 2, -1, 0], y=[5, 0, -4, 0], b=-4.0),
    _sample("there are just two examples", x=[3, -2], y=[-1, 5]),
]
INPUTS = [
    _sample("every x is the same", x=[3, 3, 3]),
    _sample("every x is 1", x=[1, 1, 1]),
    _sample("every x is 0", x=[0, 0, 0]),
    _sample("the inputs add up to 0", x=[-1, 0, 1]),
    _sample("the inputs are very large", x=[3e6, -1e6, 4e6], w=2.5e-6),
]
OBSERVATIONS = [
    _sample("every y is the same", y=[2, 2, 2]),
    _sample("every y is 0", y=[0, 0, 0]),
]
POINTS = [
    _sample("x and y are equal", x=[1, 2, 3, 7], y=[1, 2, 3, 7], b=-4.0),
    _sample("y holds the values of x in another order", y=[4, 1, 2], w=1.0, b=0.0),
    _sample("x and y each add up to 0", x=[0, 3, 0, -3], y=[1, 0, -1, 0], w=0.0, b=0.0),
    _sample("x and y have opposite sums", x=[1, -1, 1], y=[2, -1, -2], w=-1.0, b=1.0),
]
LINE = [
    _sample("the slope is 0", w=0.0, b=5.0),
    _sample("the intercept is 0", w=3.0, b=0.0),
    _sample("the slope and the intercept are both 0", y=[6, -3, 8], w=0, b=0),
    _sample("the slope and the intercept are equal", w=3.0, b=3.0),
    _sample("the slope is 1 and the intercept is -1", w=1.0, b=-1.0),
    _sample("the line is given as the ints -1 and 1", x=[0.5, 2.25, -3], w=-1, b=1),
]
ERRORS = [
    _missing_by("every prediction is exact", [0, 0, 0]),
    _missing_by("some predictions are exact", [0, 3, -1, 0]),
    _missing_by("all predictions but one are exact", [0, 0, 0, 1]),
    _missing_by("the signed errors add up to 0", [2, -2, 1, -1]),
    _missing_by("every prediction is too low by the same amount", [-2, -2, -2]),
    _missing_by("every prediction is too high by 1", [1, 1, 1]),
    _missing_by("the errors times the inputs add up to 0", [2, 3, -2]),
    _missing_by("the line is the least-squares line", [2, -3, 1]),
    _missing_by("the predictions are the observations in another order", [-6, 2, 4]),
    _sample("each prediction is minus its observation", y=[1, -1, -5]),
    _sample("every prediction is 0", x=[2, 2, 2], y=[6, -3, 8], b=-4.0),
    # Within the default tolerances of np.allclose and of math.isclose.
    _missing_by("the values are large and the errors small", [9, -8, 9], b=1e6),
    _missing_by("the values are huge and the errors small", [3, -1, 2], b=1e10),
]
# It has every coincidence at once, so it goes after those that say more about a failure.
NOTHING = _sample("every number is 0", x=[0, 0], y=[0, 0], w=0.0, b=0.0)
ALL = [*ERRORS, *LINE, *EVERYWHERE, *INPUTS, *OBSERVATIONS, *POINTS, NOTHING]
