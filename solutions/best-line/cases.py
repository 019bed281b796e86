"""What the exercises of `best-line` are tried on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from common.coincidences import ALL, X, Y
from common.inputs import (
    LONG,
    MANY_EXAMPLES,
    MANY_VALUES,
    Array,
    Draw,
    Sample,
    line_scale,
    samples,
    scaled,
)
from common.trials import Trials
from costlab import Case
from mistakes import grid_search

GRIDS = [  # x, y, the slopes, the intercepts
    Case(
        ([1, 1, 1], [4, 5, 7], [1, 2, 3, 4], [2, 4, 1, 3]), where="several pairs tie for the best"
    ),
    Case((X, [5, 7, 11], [2, 1], [3, 4]), where="the grid's first line fits exactly"),
    Case((X, [5, 7, 11], [1, 2, 3], [2, 3, 4]), where="a line in the grid fits exactly"),
    Case((X, [5, 7, 11], [3, 2], [1, 3]), where="the grid's last line fits exactly"),
    Case((X, [3, 3, 3], [1, 0, -1], [0, 2, 6]), where="the best slope is 0"),
    Case((X, [2, 5, 8], [0, 2, 1], [3, 0, -1]), where="the best intercept is 0"),
    Case((X, [0, 0, 0], [1, 0, 2], [-1, 0, 1]), where="every y is 0"),
    Case(
        (X, [-2, -1, -6], [1, -1, 0], [0, -1, 2]), where="the best slope and intercept are both -1"
    ),
    Case((X, X, [0, 1, 2], [2, 1, 3]), where="x and y are equal"),
    Case(([0, 0, 0], Y, [1, 3], [5, 6, 7]), where="every x is 0, so all slopes tie"),
    Case(([-1, 1], [1, 5], [2, 1], [3, 4]), where="there are just two examples"),
    Case(([1, 1], [0, 9], [1, 2], [3, 4]), where="every pair has the same cost"),
    Case((X, Y, [3, 3, 1, 1], [0, 0, 4, 2]), where="values are repeated in the grid"),
    Case(([1, 1, 1, 2, 3], [5, 5, 5, 2, 3], [1, 3], [0, 4]), where="one example is repeated"),
    Case((X, [3, 5, 12], [2, 3], [2, 1]), where="the signed errors add up to 0 for one line"),
    Case(
        ([2, 1, 2], [-3, 0, 3], [-2, 2, -1], [1, -1]), where="two slopes tie before the best is met"
    ),
    Case(([2, -2, 2], [0, -2, 0], [-1, -2, 1], [-1, 2, 1]), where="a worse line meets two points"),
    Case(([1, 2, 3], [0, 0, 10], [0], [-2, 3]), where="the observations are lopsided"),
    Case((X, [3, 1e8, 6], [1, 2], [0, 3, 9]), where="the costs differ only in their last digits"),
]
DESCENTS = [  # x, y, w, b, the learning rate, steps
    Case((X, Y, 2.0, 0.5, 0.01, 0), where="`steps` is 0"),
    Case((X, Y, 2.0, 0.5, 0.1, 1), where="`steps` is 1"),
    Case((X, Y, 2.0, 0.5, 0.0, 2), where="the learning rate is 0"),
    Case(([1, 2], [1, 5], 2.0, 0.0, 0.25, 3), where="`dj_db` starts at 0"),
    Case(([0, 2], [2, 5], 2.0, 1.0, 0.25, 3), where="`dj_dw` starts at 0"),
    Case(([0, 2], [-2, 4], 2.0, 1.0, 0.25, 4), where="`dj_dw` becomes 0 on the way"),
    Case(([0, 2], [-2, 2], 2.0, -1.0, 0.5, 4), where="`dj_db` becomes 0 on the way"),
    Case(([-1, 1], [2, -2], 2.0, 3.0, 0.5, 3), where="a step lands on w = 0"),
    Case(([-1, 1], [-4, -2], 2.0, 3.0, 0.5, 3), where="a step lands on b = 0"),
    Case(([-1, 1], [1, 5], 4.0, 1.0, 0.25, 3), where="the two derivatives add up to 0"),
    Case(([-0.5, 0.5], [1, 5], 2.0, 1.0, 1, 3), where="the learning rate is 1"),
    Case(([-1, 1], [1, 5], 3.0, 1.0, 2.0, 3), where="the descent swings between two points"),
    Case(([-1, 1], [1, 5], 3.0, 1.0, 2.0, 4), where="the descent swings between two points"),
    Case(([-1, 1], [1, 5], 3.0, 1.0, 1.5, 4), where="each step overshoots the best line"),
    Case(
        (X, Y, 2.0, 0.5, 2.5, 24), where="the learning rate is so large that the descent diverges"
    ),
    Case(([-1, 1], [1, 5], 3.0, 1.0, 0.5, 32), where="the descent has nearly settled"),
    Case((X, Y, 2.0, -3.0, 1e-10, 30), where="each step is tiny beside w and b"),
    Case(([0, 2], [-3, 3], 1.0, 1.0, 0.5, 4), where="`dj_dw` is the same in two steps running"),
    Case(([0, -2], [-2, -2], 0.0, -1.0, 1.0, 4), where="w and b become equal on the way"),
]
CLOUDS = [  # x, y
    Case(([-3, 6, 1, 2], [13, -14, 1, -2]), where="the points lie exactly on a line"),
    Case(([1, 2, 3, 4, 5], [3, 7, 3, 1, 3]), where="the best line is level"),
    Case(([1, 2, 4], [3, 3, 3]), where="every y is the same"),
    Case(([0, 1, 2, 4], [0, 3, 1, 4]), where="the best line goes through the origin"),
    Case(([0, 0], [0, 0]), where="every number is 0", gives=(0.0, 0.0)),
    Case(([0, 0, 2, 2], [1, 3, 2, 6]), where="several lines are equally good", gives=(0.5, 1.0)),
    Case(([1, 1, 1, 1, 1, 3], [2, 2, 2, 5, 7, 8]), where="some examples are repeated"),
    Case(([-1, 1, -1, 0, 1], [1, 1, 0, -1, -1]), where="every number is -1, 0 or 1"),
    Case(([-1, 0, -2, -2, 1, -1], [3, 1, 3, 3, -1, 3]), where="three points lie on a worse line"),
    Case(([3, 4, -1, -4], [3, -3, -2, 0]), where="x and y are uncorrelated"),
    Case(
        ([-1, 2, 0, -2, 2], [-2, 4, 0, 0, -2]), where="some lines through two points are parallel"
    ),
    Case(([3, -2], [-1, 5]), where="there are just two examples"),
]


def grids(random: Random, for_practice: bool) -> Iterator[Case]:
    yield from GRIDS
    # Grids with close rivals, whose winner is in turn first, last and in the middle.
    draw = Draw(random, for_practice)
    shapes = [(4, 5), (6, 3), (4, 4), (3, 7), (1, 3), (3, 2), (4, 1)]
    places = [(1, 1), (0, -1), (-1, 0), (1, 2), (-1, -1), (1, 1), (2, 0)]
    for (kind, x, y, _, _), shape, place in zip(
        samples(random, for_practice), shapes, places, strict=False
    ):
        power = round(np.log10(np.abs(y).max() / 5))
        ws, bs = scaled(draw.whole(shape[0]) / 10, power), scaled(draw.whole(shape[1]) / 2, power)
        w, b = grid_search(x, y, ws, bs)
        ws = np.roll(ws, place[0] - list(ws).index(w))
        bs = np.roll(bs, place[1] - list(bs).index(b))
        yield Case((x, y, ws, bs), where=kind)
    # The upper line wins by one example, and loses if the start or the end is left out.
    x, upper = np.resize([1, 2], MANY_EXAMPLES), np.ones(MANY_EXAMPLES)
    upper[20 : 20 + MANY_EXAMPLES // 2] = 0
    yield Case((x, x + 2 * upper, [1], [0, 2]), where=LONG)
    if for_practice:  # too slow to be run twice
        # The first value is the runner-up, so a search that loses patience misses the winner too.
        many = 1 - np.arange(MANY_VALUES)
        many[-4] = 2
        yield Case((X, Y, many, [-9, -6, -3, 0]), where=f"there are {MANY_VALUES} slopes")
        yield Case((X, Y, [1], many + 2), where=f"there are {MANY_VALUES} intercepts")


def lines(random: Random, for_practice: bool) -> Iterator[Case]:
    for kind, x, y, w, b in *samples(random, for_practice), *ALL:
        yield Case((x, y, w, b), where=kind)


def descents(random: Random, for_practice: bool) -> Iterator[Case]:
    def steady(sample: Sample, steps: int) -> Case:
        rate = float(f"{random.uniform(0.1, 0.8) / (1 + np.mean(sample.x**2)):.1g}")
        return Case((*sample[1:], rate, steps), where=sample.kind)

    yield from map(steady, samples(random, for_practice), [3, 2, 7, 20, 3, 2, 3, 2])
    yield from DESCENTS
    yield from (steady(sample, 2) for sample in ALL)
    if for_practice:
        yield Case(([1, 2], [6, 3], 2.0, 0.5, 1 / 64, 1031), where="there are 1,031 steps")


def clouds(random: Random, for_practice: bool) -> Iterator[Case]:
    """Points round lines of every sign. They lie on a lattice, out of a solver's tolerances."""
    draw = Draw(random, for_practice)

    def cloud(w: float, b: float, m: int = 5) -> tuple[Array, Array]:
        x = draw.whole(m, -12, 12)
        return x, np.round(w * x + b + draw.array(m, -3, 3), 1)

    x, y = cloud(1, 9, 21)
    y[0] += 50
    yield Case((x, y), where="one point lies far from the rest")
    yield Case(cloud(-2, 9))
    # A solver's path is chaotic, so the seed gets only cases that are easy for it.
    if not for_practice:
        yield Case(([4], [-5]), where="there is only one example")
        yield Case(([4, 4, 4], [-2, 9, -5]), where="every x is the same")
        return
    yield Case(cloud(2, -9))
    yield Case(cloud(-1, -9))
    yield from CLOUDS
    # SciPy's older simplex method has a fixed tolerance, which these values' rounding stays within.
    yield Case(([2, 4, 1, 3], [5e7, 7e7, -1e7, -8e7]), where="the numbers are very large")
    x, y = cloud(-1, 9, 6)
    yield Case((x, scaled(y, -3)), where="the numbers are very small")
    x, y = cloud(2, 9)
    yield Case((x / 100, y), where="the inputs are close together")
    yield Case(([1e-7, 2e-7, 4e-7], [1, 2, 4]), where="the inputs are very small")
    # With only two x values, trying every pair of points stays quick. The last sets the slope.
    yield Case(
        ([1] * 257 + [3], [*range(128, 257), *range(128), 8]), where="there are 258 examples"
    )


GRID_SEARCH = Trials("grid_search", grids, line_scale, seeded=(1, 2, 3))
GRADIENT = Trials(
    "gradient",
    lines,
    lambda x, y, w, b: line_scale(x, y, w, b) * max(1, np.abs(x).max()),
    seeded=(1, 2, 3),
)
GRADIENT_DESCENT = Trials(
    "gradient_descent",
    descents,
    lambda x, y, w, b, rate, steps: line_scale(x, y, w, b),
    seeded=(1, 2, 3),
)
LEAST_ABSOLUTE_LINE = Trials(
    "least_absolute_line",
    clouds,
    lambda x, y: np.abs(y).max(),
    seeded=(1,),
    slack=1e-5,  # its rule makes this 1% of the largest y
)
