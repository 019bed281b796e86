"""What the exercises of `squared-error` are tried on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from common.coincidences import ALL, EVERYWHERE, INPUTS, LINE, NOTHING, OBSERVATIONS, POINTS, X, Y
from common.inputs import MANY_VALUES, Array, line_scale, samples
from common.trials import Trials
from costlab import Case

DATA = [*EVERYWHERE, *INPUTS, *OBSERVATIONS, *POINTS, NOTHING]
MANY = np.arange(MANY_VALUES) - 100.0

CURVES = [  # x, y, the slopes
    Case((X, Y, [3, 3, -1, 3]), where="a slope is repeated"),
    Case((X, Y, [0, -1, 0, 1, 2]), where="some slopes are 0"),
    Case(
        (X, [2, 4, 8], [1, 2, 3, 5]),
        where="one slope fits exactly, and those beside it cost the same",
    ),
    Case((X, [3, 5, 6], [2, -2]), where="the signed errors add up to 0 for one slope"),
    Case((X, Y, X), where="the slopes are the same numbers as x"),
    Case(([1e6, 2e6], [1e6 + 9, 2e6 - 19], [1]), where="the values are large and the errors small"),
]
SURFACES = [  # x, y, the intercepts, the slopes
    Case((X, Y, [3, 3, -1], [2, 5, 2, 2]), where="values are repeated in the grid"),
    Case((X, Y, [0, 1, -1], [-1, 0, 1]), where="the grid holds 0, 1 and -1"),
    Case((X, Y, X, X), where="both axes of the grid hold the same numbers as x"),
    Case((X, [5, 7, 11], [2, 3, 4], [1, 2, 3]), where="a line in the grid fits exactly"),
    Case((X, [3, 9, 11], [3, 0], [2, -2]), where="the signed errors add up to 0 for one line"),
    Case(
        (X, [1e6 - 8, 1e6 + 11, 1e6 - 5], [1e6], [1]),
        where="the values are large and the errors small",
    ),
]


def inputs(random: Random, for_practice: bool) -> Iterator[Case]:
    for kind, x, _, w, b in *samples(random, for_practice), *LINE, *EVERYWHERE, *INPUTS, NOTHING:
        yield Case((x, b, w), where=kind)


def lines(random: Random, for_practice: bool) -> Iterator[Case]:
    for kind, x, y, w, b in *samples(random, for_practice), *ALL:
        yield Case((x, y, b, w), where=kind)


def curves(random: Random, for_practice: bool) -> Iterator[Case]:
    counts = [4, 2, 3, 1, 2, 2, 2, 1]
    for (kind, x, y, w, _), count in zip(samples(random, for_practice), counts, strict=True):
        yield Case((x, y, _around(w, count, random)), where=kind)
    yield from CURVES
    yield from (Case((x, y, [w]), where=kind) for kind, x, y, w, _ in DATA)
    if for_practice:  # too slow to be run twice
        yield Case((X, Y, MANY), where=f"there are {MANY_VALUES} slopes")


def surfaces(random: Random, for_practice: bool) -> Iterator[Case]:
    shapes = [(3, 2), (2, 2), (1, 3), (3, 1), (1, 2), (2, 1), (1, 2), (1, 1)]
    for (kind, x, y, w, b), (rows, columns) in zip(
        samples(random, for_practice), shapes, strict=True
    ):
        yield Case((x, y, _around(b, rows, random), _around(w, columns, random)), where=kind)
    yield from SURFACES
    yield from (Case((x, y, [b], [w]), where=kind) for kind, x, y, w, b in DATA)
    if for_practice:
        yield Case((X, Y, MANY, [2]), where=f"there are {MANY_VALUES} intercepts")
        yield Case((X, Y, [3], MANY), where=f"there are {MANY_VALUES} slopes")


def _around(value: float, count: int, random: Random) -> list[float]:
    """The value and others of its size, in no order."""
    factors = random.sample([-2, -1.5, -0.5, 0.5, 1.5, 2], count - 1)
    return [value, *(float(f"{value * factor:.12g}") for factor in factors)]


def _squared_scale(x: Array, y: Array, theta0: Array | float, theta1: Array | float) -> float:
    return line_scale(x, y, theta1, theta0) ** 2


HYPOTHESIS = Trials(
    "hypothesis", inputs, lambda x, theta0, theta1: line_scale(x, 0, theta1, theta0), seeded=(1, 2)
)
SQUARED_ERROR_COST = Trials("squared_error_cost", lines, _squared_scale, seeded=(1, 2, 3))
COST_CURVE = Trials(
    "cost_curve", curves, lambda x, y, slopes: _squared_scale(x, y, 0, slopes), seeded=(1, 2)
)
COST_SURFACE = Trials("cost_surface", surfaces, _squared_scale, seeded=(1, 2, 3))
