"""What the exercises of `best-line` are tried on."""

from collections.abc import Iterator
from random import Random

import numpy as np

from costlab.authoring import Trial

from ..coincidences import ALL, X, Y
from ..inputs import LONG, MANY_EXAMPLES, MANY_VALUES, Array, Draw, Sample, samples, scaled
from . import answers

GRIDS = [  # x, y, the slopes, the intercepts
    Trial(([1, 1, 1], [4, 5, 7], [1, 2, 3, 4], [2, 4, 1, 3]), "several pairs tie for the best"),
    Trial((X, [5, 7, 11], [2, 1], [3, 4]), "the grid's first line fits exactly"),
    Trial((X, [5, 7, 11], [1, 2, 3], [2, 3, 4]), "a line in the grid fits exactly"),
    Trial((X, [5, 7, 11], [3, 2], [1, 3]), "the grid's last line fits exactly"),
    Trial((X, [3, 3, 3], [1, 0, -1], [0, 2, 6]), "the best slope is 0"),
    Trial((X, [2, 5, 8], [0, 2, 1], [3, 0, -1]), "the best intercept is 0"),
    Trial((X, [0, 0, 0], [1, 0, 2], [-1, 0, 1]), "every y is 0"),
    Trial((X, [-2, -1, -6], [1, -1, 0], [0, -1, 2]), "the best slope and intercept are both -1"),
    Trial((X, X, [0, 1, 2], [2, 1, 3]), "x and y are equal"),
    Trial(([0, 0, 0], Y, [1, 3], [5, 6, 7]), "every x is 0, so all slopes tie"),
    Trial(([-1, 1], [1, 5], [2, 1], [3, 4]), "there are just two examples"),
    Trial(([1, 1], [0, 9], [1, 2], [3, 4]), "every pair has the same cost"),
    Trial((X, Y, [3, 3, 1, 1], [0, 0, 4, 2]), "values are repeated in the grid"),
    Trial(([1, 1, 1, 2, 3], [5, 5, 5, 2, 3], [1, 3], [0, 4]), "one example is repeated"),
    Trial((X, [3, 5, 12], [2, 3], [2, 1]), "the signed errors add up to 0 for one line"),
    Trial(([2, 1, 2], [-3, 0, 3], [-2, 2, -1], [1, -1]), "two slopes tie before the best is met"),
    Trial(([2, -2, 2], [0, -2, 0], [-1, -2, 1], [-1, 2, 1]), "a worse line meets two points"),
    Trial(([1, 2, 3], [0, 0, 10], [0], [-2, 3]), "the observations are lopsided"),
    Trial((X, [3, 1e8, 6], [1, 2], [0, 3, 9]), "the costs differ only in their last digits"),
]
DESCENTS = [  # x, y, w, b, the learning rate, steps
    Trial((X, Y, 2.0, 0.5, 0.01, 0), "`steps` is 0"),
    Trial((X, Y, 2.0, 0.5, 0.1, 1), "`steps` is 1"),
    Trial((X, Y, 2.0, 0.5, 0.0, 2), "the learning rate is 0"),
    Trial(([1, 2], [1, 5], 2.0, 0.0, 0.25, 3), "`dj_db` starts at 0"),
    Trial(([0, 2], [2, 5], 2.0, 1.0, 0.25, 3), "`dj_dw` starts at 0"),
    Trial(([0, 2], [-2, 4], 2.0, 1.0, 0.25, 4), "`dj_dw` becomes 0 on the way"),
    Trial(([0, 2], [-2, 2], 2.0, -1.0, 0.5, 4), "`dj_db` becomes 0 on the way"),
    Trial(([-1, 1], [2, -2], 2.0, 3.0, 0.5, 3), "a step lands on w = 0"),
    Trial(([-1, 1], [-4, -2], 2.0, 3.0, 0.5, 3), "a step lands on b = 0"),
    Trial(([-1, 1], [1, 5], 4.0, 1.0, 0.25, 3), "the two derivatives add up to 0"),
    Trial(([-0.5, 0.5], [1, 5], 2.0, 1.0, 1, 3), "the learning rate is 1"),
    Trial(([-1, 1], [1, 5], 3.0, 1.0, 2.0, 3), "the descent swings between two points"),
    Trial(([-1, 1], [1, 5], 3.0, 1.0, 2.0, 4), "the descent swings between two points"),
    Trial(([-1, 1], [1, 5], 3.0, 1.0, 1.5, 4), "each step overshoots the best line"),
    Trial((X, Y, 2.0, 0.5, 2.5, 24), "the learning rate is so large that the descent diverges"),
    Trial(([-1, 1], [1, 5], 3.0, 1.0, 0.5, 32), "the descent has nearly settled"),
    Trial((X, Y, 2.0, -3.0, 1e-10, 30), "each step is tiny beside w and b"),
    Trial(([0, 2], [-3, 3], 1.0, 1.0, 0.5, 4), "`dj_dw` is the same in two steps running"),
    Trial(([0, -2], [-2, -2], 0.0, -1.0, 1.0, 4), "w and b become equal on the way"),
]
CLOUDS = [  # x, y
    Trial(([-3, 6, 1, 2], [13, -14, 1, -2]), "the points lie exactly on a line"),
    Trial(([1, 2, 3, 4, 5], [3, 7, 3, 1, 3]), "the best line is level"),
    Trial(([1, 2, 4], [3, 3, 3]), "every y is the same"),
    Trial(([0, 1, 2, 4], [0, 3, 1, 4]), "the best line goes through the origin"),
    Trial(([0, 0], [0, 0]), "every number is 0", worked=(0.0, 0.0)),
    Trial(([0, 0, 2, 2], [1, 3, 2, 6]), "several lines are equally good", worked=(0.5, 1.0)),
    Trial(([1, 1, 1, 1, 1, 3], [2, 2, 2, 5, 7, 8]), "some examples are repeated"),
    Trial(([-1, 1, -1, 0, 1], [1, 1, 0, -1, -1]), "every number is -1, 0 or 1"),
    Trial(([-1, 0, -2, -2, 1, -1], [3, 1, 3, 3, -1, 3]), "three points lie on a worse line"),
    Trial(([3, 4, -1, -4], [3, -3, -2, 0]), "x and y are uncorrelated"),
    Trial(([-1, 2, 0, -2, 2], [-2, 4, 0, 0, -2]), "some lines through two points are parallel"),
    Trial(([3, -2], [-1, 5]), "there are just two examples"),
]


def grids(random: Random, tidy: bool) -> Iterator[Trial]:
    yield from GRIDS
    # Grids with close rivals, whose winner is in turn first, last and in the middle.
    draw = Draw(random, tidy)
    shapes = [(4, 5), (6, 3), (4, 4), (3, 7), (1, 3), (3, 2), (4, 1)]
    places = [(1, 1), (0, -1), (-1, 0), (1, 2), (-1, -1), (1, 1), (2, 0)]
    for (kind, x, y, _, _), shape, place in zip(
        samples(random, tidy), shapes, places, strict=False
    ):
        power = round(np.log10(np.abs(y).max() / 5))
        ws, bs = scaled(draw.whole(shape[0]) / 10, power), scaled(draw.whole(shape[1]) / 2, power)
        w, b = answers.grid_search(x, y, ws, bs)
        ws = np.roll(ws, place[0] - list(ws).index(w))
        bs = np.roll(bs, place[1] - list(bs).index(b))
        yield Trial((x, y, ws, bs), kind)
    # The upper line wins by one example, and loses if the start or the end is left out.
    x, upper = np.resize([1, 2], MANY_EXAMPLES), np.ones(MANY_EXAMPLES)
    upper[20 : 20 + MANY_EXAMPLES // 2] = 0
    yield Trial((x, x + 2 * upper, [1], [0, 2]), LONG)
    if tidy:  # too slow to be run twice
        # The first value is the runner-up, so a search that loses patience misses the winner too.
        many = 1 - np.arange(MANY_VALUES)
        many[-4] = 2
        yield Trial((X, Y, many, [-9, -6, -3, 0]), f"there are {MANY_VALUES} slopes")
        yield Trial((X, Y, [1], many + 2), f"there are {MANY_VALUES} intercepts")


def lines(random: Random, tidy: bool) -> Iterator[Trial]:
    for kind, x, y, w, b in *samples(random, tidy), *ALL:
        yield Trial((x, y, w, b), kind)


def descents(random: Random, tidy: bool) -> Iterator[Trial]:
    def steady(sample: Sample, steps: int) -> Trial:
        rate = float(f"{random.uniform(0.1, 0.8) / (1 + np.mean(sample.x**2)):.1g}")
        return Trial((*sample[1:], rate, steps), sample.kind)

    yield from map(steady, samples(random, tidy), [3, 2, 7, 20, 3, 2, 3, 2])
    yield from DESCENTS
    yield from (steady(sample, 2) for sample in ALL)
    if tidy:
        yield Trial(([1, 2], [6, 3], 2.0, 0.5, 1 / 64, 1031), "there are 1,031 steps")


def clouds(random: Random, tidy: bool) -> Iterator[Trial]:
    """Points round lines of every sign. They lie on a lattice, out of a solver's tolerances."""
    draw = Draw(random, tidy)

    def cloud(w: float, b: float, m: int = 5) -> tuple[Array, Array]:
        x = draw.whole(m, -12, 12)
        return x, np.round(w * x + b + draw.array(m, -3, 3), 1)

    x, y = cloud(1, 9, 21)
    y[0] += 50
    yield Trial((x, y), "one point lies far from the rest")
    yield Trial(cloud(-2, 9))
    if not tidy:  # a solver's path is chaotic, so the seed gets only cases that are easy for it
        yield Trial(([4], [-5]), "there is only one example")
        yield Trial(([4, 4, 4], [-2, 9, -5]), "every x is the same")
        return
    yield Trial(cloud(2, -9))
    yield Trial(cloud(-1, -9))
    yield from CLOUDS
    # SciPy's older simplex method has a fixed tolerance, which these values' rounding stays within.
    yield Trial(([2, 4, 1, 3], [5e7, 7e7, -1e7, -8e7]), "the numbers are very large")
    x, y = cloud(-1, 9, 6)
    yield Trial((x, scaled(y, -3)), "the numbers are very small")
    x, y = cloud(2, 9)
    yield Trial((x / 100, y), "the inputs are close together")
    yield Trial(([1e-7, 2e-7, 4e-7], [1, 2, 4]), "the inputs are very small")
    # With only two x values, trying every pair of points stays quick. The last sets the slope.
    yield Trial(([1] * 257 + [3], [*range(128, 257), *range(128), 8]), "there are 258 examples")
