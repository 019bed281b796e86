"""What the exercises of `real-data` are tried on. No line is fitted to one input alone."""

from collections.abc import Iterator
from random import Random

import numpy as np

from common.coincidences import ALL, EVERYWHERE, INPUTS, POINTS, X, Y
from common.inputs import LONG, MANY_EXAMPLES, Array, Draw, line_scale, samples, scaled
from common.trials import Trials
from costlab import Case

# NumPy's `Polynomial` drops a slope that comes out as exactly 0, which is no fault of a learner's.
DATA = [
    sample
    for sample in (*EVERYWHERE, *INPUTS, *POINTS)
    if np.ptp(sample.x) and np.cov(sample.x, sample.y)[0, 1]
]
CLOUDS = [  # x, y
    Case(([-3, 6, 1, 2], [13, -14, 1, -2]), where="the points lie exactly on a line"),
    Case(([1, 2, 3, 4], [4, 7, 7, 4.1]), where="the best line is nearly level"),
    Case(([1, 2, 3], [3, 2, 7]), where="the best line goes through the origin"),
    Case(([1, 2, 3, 6], [2, 2, 0, 4]), where="one y equals the mean of y"),
    Case(([5, 5, 1, 5], [1, 4, 2, 9]), where="the first two inputs, and the last, are equal"),
    Case(([2019, 2020, 2022, 2025], [3, 8, 6, 9]), where="the inputs are years, close together"),
    Case(([1e-6, 2e-6, 5e-6], Y), where="the inputs are very small"),
]
VALUES = [
    Case(([1, 2, 3, 6],), where="one value equals the mean"),
    Case(([-3, 1, 2],), where="the mean is 0"),
    Case(([4, 6, 6, 4],), where="the standard deviation is 1"),
    Case(([1, -1],), where="the values are standardised already"),
    Case(([3, -2],), where="there are just two values"),
    Case(([5, 5, 1, 5],), where="some values are repeated"),
    Case(([0, 0, 7, 0],), where="some values are 0"),
    Case(([*[1] * 16, 50],), where="one value lies far from the rest"),
    Case(([2019, 2020, 2022, 2025],), where="the values are years, close together"),
]
THRESHOLDS = [  # x, y, w, b, delta. The errors are -7, -2 and -3.
    Case((X, Y, 2.0, -3.0, 3.0), where="one error equals `delta`"),
    Case((X, [2, -2, 8], 2.0, -3.0, 3.0), where="every error equals `delta`"),
    Case((X, Y, 2.0, -3.0, 50.0), where="every error is below `delta`"),
    Case((X, Y, 2.0, -3.0, 0.25), where="every error is above `delta`"),
    Case((X, Y, 2.0, -3.0, 1.0), where="`delta` is 1"),
    Case((X, Y, 2.0, -3.0, 5), where="`delta` is an int"),
    Case((X, [2.01, -1.99, 8], 2.0, -3.0, 3.0), where="the errors are just either side of `delta`"),
    Case((X, [-1.4, 1.7, 5.1], 2.0, -3.0, 0.5), where="`delta` and the errors are below 1"),
]
SPLITS = [  # x, y, k
    Case(([1, 3, 2, 6, 4], [2, 7, 1, 9, 12], 2), where="`k` is 2"),
    Case(([1, 3, 2, 6, 4], [2, 7, 1, 9, 12], 4), where="only one example is held out"),
    Case(([1, 3, 2], [2, 7, 1], 2), where="there are just three examples"),
    Case(([1, 3, 2, 6, 4, 5], [2, 7, 1, 9, 12, 3], 3), where="exactly half is held out"),
    Case(([1, 2, 4, 3], [3, 5, 9, 7], 2), where="the points lie exactly on a line"),
    Case(([1, 2, 4, 3], [3, 5, 11, 5], 2), where="the held-out errors add up to 0"),
    Case(([1, 2, 4, 1, 2], [6, 3, 8, 6, 0], 3), where="a held-out example repeats an earlier one"),
    Case(([1, 2, 4, 3, 3], [6, 3, 8, 1, 9], 3), where="the held-out inputs are equal"),
    Case(([2, 2, 5, 1, 7], [1, 4, 3, 8, 2], 3), where="the first two inputs are equal"),
    Case(([0, 2, -2, 0, 1], [0, 3, 0, 2, 0], 3), where="some values are 0"),
    Case(([1e-6, 2e-6, 5e-6, 4e-6], [6, 3, 8, 1], 3), where="the inputs are very small"),
    Case(([3e6, -1e6, 4e6, 2e6], [6, 3, 8, 1], 3), where="the inputs are very large"),
]


def _scattered(random: Random, for_practice: bool) -> Iterator[tuple[str, Array, Array]]:
    """Five or more examples, whose inputs differ well enough for every right method to agree."""
    draw = Draw(random, for_practice)

    def drawn(low: int = -9, high: int = 9) -> tuple[Array, Array]:
        m = random.randint(5, 7 if for_practice else 9)
        return draw.whole(m, low, high) / 2, draw.array(m, low, high)

    yield "", *drawn()
    yield "", *drawn(1, 12)
    yield "there are negative numbers", *drawn(-12, -1)
    x, y = drawn()
    yield "the numbers have many decimals", x + Draw(random, False).array(len(x), 0, 0.1), y / 7
    for kind, power in ("the numbers are very large", 12), ("the numbers are very small", -12):
        x, y = drawn()
        yield kind, x, scaled(y, power)
    # The long sample repeats itself, which keeps the kit small.
    x, y = (np.resize(draw.whole(period), MANY_EXAMPLES) for period in (13, 17))
    yield LONG, x, y + x


def clouds(random: Random, for_practice: bool) -> Iterator[Case]:
    yield from (Case((x, y), where=kind) for kind, x, y in _scattered(random, for_practice))
    yield from CLOUDS
    if for_practice:  # under a seed, its slope could come out as exactly 0
        yield Case((X, [0.7] * 3), where="every y is the same")
    yield from (Case((x, y), where=kind) for kind, x, y, _, _ in DATA)


def columns(random: Random, for_practice: bool) -> Iterator[Case]:
    yield from (Case((y,), where=kind) for kind, _, y in _scattered(random, for_practice))
    yield from VALUES


def lines(random: Random, for_practice: bool) -> Iterator[Case]:
    for sample in samples(random, for_practice):
        usual = np.abs(sample.y_hat - sample.y).mean()  # so that errors fall on both sides of it
        yield Case((*sample[1:], float(f"{0.8 * usual:.2g}")), where=sample.kind)
    yield from THRESHOLDS
    yield from (Case((*sample[1:], 2.5), where=sample.kind) for sample in ALL)


def splits(random: Random, for_practice: bool) -> Iterator[Case]:
    for kind, x, y in _scattered(random, for_practice):
        yield Case((x, y, 521 if kind == LONG else random.randint(3, len(x) - 2)), where=kind)
    yield from SPLITS


def _cancelling(x: Array) -> float:
    """How much the textbook's sums of raw squares magnify their rounding."""
    return float(np.mean(x**2) / np.var(x))


def _magnified(x: Array) -> float:
    """The same for a fit, which may also be found by inverting the normal equations."""
    terms = np.column_stack([x, np.ones(len(x))])
    return _cancelling(x) + np.linalg.cond(terms) ** 2 / 1000


def _fit_scale(x: Array, y: Array) -> float:
    return np.abs(y).max() * _magnified(x) * (1 + 1 / np.std(x))


def _huber_scale(x: Array, y: Array, w: float, b: float, delta: float) -> float:
    return line_scale(x, y, w, b) * delta + (np.abs(w * x + b - y).max() + delta) ** 2


def _held_out_scale(x: Array, y: Array, k: int) -> float:
    return np.abs(y).max() * _magnified(x[:k]) * np.abs(x).max() / np.std(x[:k])


LEAST_SQUARES_LINE = Trials("least_squares_line", clouds, _fit_scale, seeded=(1,))
STANDARDISE = Trials("standardise", columns, _cancelling, seeded=(0,))
HUBER_COST = Trials("huber_cost", lines, _huber_scale, seeded=(1, 2, 3, 4))
HELD_OUT_ERROR = Trials("held_out_error", splits, _held_out_scale, seeded=(1,))
