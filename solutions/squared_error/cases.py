"""What the exercises of `squared-error` are tried on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from costlab.authoring import Trial

from ..coincidences import ALL, EVERYWHERE, INPUTS, LINE, NOTHING, OBSERVATIONS, POINTS, X, Y
from ..inputs import MANY_VALUES, samples

DATA = [*EVERYWHERE, *INPUTS, *OBSERVATIONS, *POINTS, NOTHING]
MANY = np.arange(MANY_VALUES) - 100.0

CURVES = [  # x, y, the slopes
    Trial((X, Y, [3, 3, -1, 3]), "a slope is repeated"),
    Trial((X, Y, [0, -1, 0, 1, 2]), "some slopes are 0"),
    Trial(
        (X, [2, 4, 8], [1, 2, 3, 5]), "one slope fits exactly, and those beside it cost the same"
    ),
    Trial((X, [3, 5, 6], [2, -2]), "the signed errors add up to 0 for one slope"),
    Trial((X, Y, X), "the slopes are the same numbers as x"),
    Trial(([1e6, 2e6], [1e6 + 9, 2e6 - 19], [1]), "the values are large and the errors small"),
]
SURFACES = [  # x, y, the intercepts, the slopes
    Trial((X, Y, [3, 3, -1], [2, 5, 2, 2]), "values are repeated in the grid"),
    Trial((X, Y, [0, 1, -1], [-1, 0, 1]), "the grid holds 0, 1 and -1"),
    Trial((X, Y, X, X), "both axes of the grid hold the same numbers as x"),
    Trial((X, [5, 7, 11], [2, 3, 4], [1, 2, 3]), "a line in the grid fits exactly"),
    Trial((X, [3, 9, 11], [3, 0], [2, -2]), "the signed errors add up to 0 for one line"),
    Trial(
        (X, [1e6 - 8, 1e6 + 11, 1e6 - 5], [1e6], [1]), "the values are large and the errors small"
    ),
]


def inputs(random: Random, tidy: bool) -> Iterator[Trial]:
    for kind, x, _, w, b in *samples(random, tidy), *LINE, *EVERYWHERE, *INPUTS, NOTHING:
        yield Trial((x, b, w), kind)


def lines(random: Random, tidy: bool) -> Iterator[Trial]:
    for kind, x, y, w, b in *samples(random, tidy), *ALL:
        yield Trial((x, y, b, w), kind)


def curves(random: Random, tidy: bool) -> Iterator[Trial]:
    counts = [4, 2, 3, 1, 2, 2, 2, 1]
    for (kind, x, y, w, _), count in zip(samples(random, tidy), counts, strict=True):
        yield Trial((x, y, _around(w, count, random)), kind)
    yield from CURVES
    yield from (Trial((x, y, [w]), kind) for kind, x, y, w, _ in DATA)
    if tidy:  # too slow to be run twice
        yield Trial((X, Y, MANY), f"there are {MANY_VALUES} slopes")


def surfaces(random: Random, tidy: bool) -> Iterator[Trial]:
    shapes = [(3, 2), (2, 2), (1, 3), (3, 1), (1, 2), (2, 1), (1, 2), (1, 1)]
    for (kind, x, y, w, b), (rows, columns) in zip(samples(random, tidy), shapes, strict=True):
        yield Trial((x, y, _around(b, rows, random), _around(w, columns, random)), kind)
    yield from SURFACES
    yield from (Trial((x, y, [b], [w]), kind) for kind, x, y, w, b in DATA)
    if tidy:
        yield Trial((X, Y, MANY, [2]), f"there are {MANY_VALUES} intercepts")
        yield Trial((X, Y, [3], MANY), f"there are {MANY_VALUES} slopes")


def _around(value: float, count: int, random: Random) -> list[float]:
    """The value and others of its size, in no order."""
    factors = random.sample([-2, -1.5, -0.5, 0.5, 1.5, 2], count - 1)
    return [value, *(float(f"{value * factor:.12g}") for factor in factors)]
