"""Random data sets of every size and scale, for the exercises to be tried on."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Numbers = Any  # one or many: a reference may stand in for a learner's function that takes either
Pair = tuple[Any, Any]  # Python or NumPy floats

# Past the limits that code tends to have, such as 256 or 1,000. Primes leave a part of any batch.
MANY_EXAMPLES, MANY_VALUES = 1031, 263
LONG = f"there are {MANY_EXAMPLES:,} examples"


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


def scaled(values: Any, power: int) -> Any:
    """Values times ten to a power, without the stray last digits that multiplying leaves."""
    if np.ndim(values):
        return np.array([scaled(value, power) for value in values])
    return float(f"{values:.12f}e{power}")


def samples(random: Random, tidy: bool) -> Iterator[Sample]:
    draw = Draw(random, tidy)
    yield draw.sample()
    yield draw.sample("there is only one example", 1)
    yield draw.sample("there are negative numbers", high=-0.5)
    yield draw.sample(low=0.5)
    yield Draw(random, tidy=False).sample("the numbers have many decimals", 3)
    for kind, power in ("the numbers are very large", 12), ("the numbers are very small", -12):
        _, x, y, w, b = draw.sample()
        yield Sample(kind, x, scaled(y, power), scaled(w, power), scaled(b, power))
    # The long sample repeats itself, which keeps the kit small.
    x, y = (np.resize(draw.whole(period), MANY_EXAMPLES) for period in (13, 17))
    yield Sample(LONG, x, y, draw.number(), draw.number())


def line_scale(x: Array | float, y: Array | float, w: Array | float, b: Array | float) -> float:
    return float(np.max(np.abs(w)) * np.max(np.abs(x)) + np.max(np.abs(b)) + np.max(np.abs(y)))
