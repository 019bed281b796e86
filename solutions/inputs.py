"""Data sets of every kind that the exercises are tried on."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from costlab.authoring import Trial

Array = NDArray[np.float64]


# Kinds of sample that mean nothing to an exercise that isn't given the line.
ABOUT_THE_LINE = FLAT, THROUGH_ORIGIN, WHOLE_LINE, WIDE = (
    "the slope is 0",
    "the intercept is 0",
    "the line is given in whole numbers",
    "the inputs are very large",
)

ABOUT_PREDICTIONS = EXACT, PARTLY_EXACT = "every prediction is exact", "some predictions are exact"


class Sample(NamedTuple):
    kind: str
    x: Array
    y: Array
    w: float
    b: float

    @property
    def y_hat(self) -> Array:
        return self.w * self.x + self.b


class Draw:
    """Random numbers; tidy ones have one decimal, so that a learner can check them by hand."""

    def __init__(self, random: Random, tidy: bool) -> None:
        self.random, self.tidy = random, tidy

    def number(self, low: float = -9, high: float = 9) -> float:
        value = self.random.uniform(low, high)
        return round(value, 1) or 0.1 if self.tidy else value

    def array(self, m: int, low: float = -9, high: float = 9) -> Array:
        return np.array([self.number(low, high) for _ in range(m)])

    def whole(self, m: int, low: int = -9, high: int = 9) -> Array:
        return np.array(self.random.sample(range(low, high + 1), m), float)

    def size(self) -> int:
        return self.random.randint(3, 5 if self.tidy else 18)

    def sample(self, kind: str = "", m: int = 0, low: float = -9, high: float = 9) -> Sample:
        m = m or self.size()
        x, y = self.array(m, low, high), self.array(m, low, high)
        return Sample(kind, x, y, self.number(low, high), self.number(low, high))


def scaled(values: Array | float, power: int) -> Array:
    """Values times ten to a power, without the stray last digits that multiplying leaves."""
    return np.vectorize(lambda value: float(f"{value:.12f}e{power}"))(values)


def samples(random: Random, tidy: bool) -> Iterator[Sample]:
    """Practice and hidden cases are of the same kinds, so that grading brings no surprise."""
    draw = Draw(random, tidy)
    for _ in range(1 if tidy else 6):
        yield draw.sample()
    yield draw.sample("there is only one example", 1)
    yield draw.sample("the observations are negative", high=-0.5)
    yield draw.sample(low=0.5)

    _, x, y, w, b = draw.sample()
    x[-1], y[1] = x[0], y[0]
    yield Sample("some values are repeated", np.append(x, x[1]), np.append(y, y[1]), w, b)
    _, x, y, w, b = draw.sample()
    x[0] = y[1] = 0
    yield Sample("some values are 0", x, y, w, b)
    yield draw.sample(FLAT)._replace(w=0.0)
    yield draw.sample(THROUGH_ORIGIN)._replace(b=0.0)

    # Halves and whole numbers are exact in binary, so an exact prediction really is exact.
    x, w, b = draw.whole(draw.size()), random.choice([-2.5, -1.5, 1.5, 2.5]), random.randint(1, 9)
    yield Sample(EXACT, x, w * x + b, w, b)
    misses = np.arange(len(x)) % 2 * draw.whole(len(x), 1, 18) / 4
    yield Sample(PARTLY_EXACT, x, w * x + b - misses, w, b)
    whole_w, whole_b = random.sample([-4, -3, -2, 2, 3, 4], 2)
    yield draw.sample(WHOLE_LINE)._replace(w=whole_w, b=whole_b)

    yield Draw(random, tidy=False).sample("the numbers have many decimals", 3)
    for kind, power in ("the numbers are very large", 12), ("the numbers are very small", -12):
        _, x, y, w, b = draw.sample()
        yield Sample(kind, x, scaled(y, power), float(scaled(w, power)), float(scaled(b, power)))
    _, x, y, w, b = draw.sample()
    yield Sample(WIDE, scaled(x, 6), y, float(scaled(w, -6)), b)
    yield draw.sample("there are many examples", 130 if tidy else random.randint(30, 130))


def lines(random: Random, tidy: bool) -> Iterator[Trial]:
    for kind, x, y, w, b in samples(random, tidy):
        yield Trial((x, y, w, b), kind)


def line_scale(x: Array | float, y: Array | float, w: Array | float, b: Array | float) -> float:
    return float(np.max(np.abs(w)) * np.max(np.abs(x)) + np.max(np.abs(b)) + np.max(np.abs(y)))


def about_data(kind: str) -> str:
    """The kind of a sample, for an exercise that is given only its x and y."""
    return "" if kind in ABOUT_THE_LINE + ABOUT_PREDICTIONS else kind
