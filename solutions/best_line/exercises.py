"""The exercises of `best-line`: cases, hints and worked numbers."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

import numpy as np

from costlab.authoring import Assignment, Task, Trial

from ..data import SOURCE, X, Y
from ..inputs import Array, Draw, about_data, line_scale, lines, samples, scaled
from . import answers, mistakes

SMALL = ([1.0, 2.0, 4.0], [6.0, 3.5, 8.0])
PAIR = "the pair (w, b)"


def grids(random: Random, tidy: bool) -> Iterator[Trial]:
    """Grids with close rivals, whose winner is in turn first, last and in the middle."""
    draw = Draw(random, tidy)
    shapes = cycle([(4, 5), (6, 3), (5, 5), (3, 7), (4, 4), (1, 3), (3, 1)])
    places = cycle([(1, 1), (0, -1), (-1, 0), (1, 2), (-1, -1), (0, 0)])
    for (kind, x, y, _, _), shape, place in zip(
        samples(random, tidy), shapes, places, strict=False
    ):
        power = round(np.log10(np.abs(y).max() / 5))
        ws = scaled(draw.whole(shape[0]) / 10, power - round(np.log10(np.abs(x).max() / 5)))
        bs = scaled(draw.whole(shape[1]) / 2, power)
        w, b = answers.grid_search(x, y, ws, bs)
        ws = np.roll(ws, place[0] - list(ws).index(w))
        bs = np.roll(bs, place[1] - list(bs).index(b))
        yield Trial((x, y, ws, bs), about_data(kind))


def descents(random: Random, tidy: bool) -> Iterator[Trial]:
    for (kind, x, y, w, b), steps in zip(samples(random, tidy), cycle([3, 2, 1, 7, 20])):
        rate = float(f"{random.uniform(0.1, 0.8) / (1 + np.mean(x**2)):.1g}")
        yield Trial((x, y, w, b, rate, steps), kind)
    _, x, y, w, b = Draw(random, tidy).sample(low=1)
    yield Trial((x, y, w, b, 0.01, 0), "`steps` is 0")
    yield Trial((x, y, w, b, 2.5, 4), "the learning rate is so large that the descent diverges")
    yield Trial((x, y, w, b, 0.001, 150), "there are many steps")


def clouds(random: Random, tidy: bool) -> Iterator[Trial]:
    """Points round lines of every sign. They lie on a lattice, out of a solver's tolerances."""
    draw = Draw(random, tidy)

    def cloud(w: float, b: float, m: int = 0) -> tuple[Array, Array]:
        x = draw.whole(m or (5 if tidy else draw.size()), -12, 12)
        return x, np.round(w * x + b + draw.array(len(x), -3, 3), 1)

    for w, b in (-2, 9), (2, -9), (-1, -9):
        yield Trial(cloud(w, b))
    x, y = cloud(1, -9, 7)
    yield Trial((np.append(x, x[:2]), np.append(y, [y[0], y[1] + 2])), "some x values are repeated")
    yield Trial((x, 4 - 1.5 * x), "the points lie exactly on a line")
    for kind, power in ("the numbers are very large", 6), ("the numbers are very small", -3):
        x, y = cloud(-1, 9)
        yield Trial((x, scaled(y, power)), kind)
    x, y = cloud(2, 9)
    yield Trial((x / 100, y), "the inputs are close together")
    x, y = cloud(1, 9, 21)
    y[0] += 50
    yield Trial((x, y), "one point lies far from the rest")


TASKS = [
    Task(
        answers.grid_search,
        returns=PAIR,
        parts=("w", "b"),
        hints=[
            "Try every slope with every intercept. The provided `cost` scores one pair.",
            "Use one loop inside another, and remember two things as you go: the least cost so "
            "far, and the pair that gave it.",
            "Start the least cost at `np.inf`. Whenever a pair's cost is below it, save both that "
            "cost and that pair. After both loops, `return` the saved pair.",
        ],
        reteach="Best so far: start at infinity, and update the cost and the pair together.",
        examples=[
            Trial((*SMALL, [2.0, 0.5, -1.0], [0.5, 5.5, 3.0, -2.0])),
            Trial((X, Y, [0.4, 0.8, 1.2, 1.6], [0.6, 1.05, 1.75, 2.5]), worked=(0.8, 1.75)),
            Trial((*SMALL, [0.6665, 0.6667, 0.667], [5.334, 5.3333, 5.33]), "the costs are close"),
        ],
        trials=grids,
        scale=line_scale,
        mistakes=mistakes.GRID_SEARCH,
        rule="GRID",
    ),
    Task(
        answers.gradient,
        returns="the pair (dj_dw, dj_db)",
        parts=("dj_dw", "dj_db"),
        hints=[
            "Both derivatives are built from the same signed errors: prediction minus observation.",
            "`dj_db` is the average error. `dj_dw` is an average too, but each error is first "
            "multiplied by its own input.",
            "Make an array of the errors. Take `np.mean` of that array times `x`, then `np.mean` "
            "of the array alone, and `return` the two with a comma between them.",
        ],
        reteach="The two derivatives: averages of the signed errors, with a factor x for w only.",
        examples=[
            Trial((*SMALL, 2.0, 0.5)),
            Trial((X, Y, 1.2, 0.6), worked=(-4.197 / 7, -2.44 / 7)),
        ],
        trials=lines,
        scale=lambda x, y, w, b: line_scale(x, y, w, b) * max(1, np.abs(x).max()),
        mistakes=mistakes.GRADIENT,
    ),
    Task(
        answers.gradient_descent,
        returns=PAIR,
        parts=("w", "b"),
        hints=[
            "The gradient points uphill. Take a small step the other way, and repeat.",
            "Call `gradient` once in each step, and keep both derivatives before you change "
            "either parameter.",
            "In a loop over `range(steps)`, get `dj_dw` and `dj_db`, then subtract the learning "
            "rate times each from its own parameter. After the loop, `return` both.",
        ],
        reteach="The descent loop: a fresh gradient on each pass, and exactly `steps` passes.",
        examples=[Trial((*SMALL, 2.0, 0.5, 0.1, 2)), Trial((X, Y, 1.2, 0.6, 0.1, 5))],
        trials=descents,
        scale=lambda x, y, w, b, rate, steps: line_scale(x, y, w, b),
        mistakes=mistakes.GRADIENT_DESCENT,
    ),
    Task(
        answers.least_absolute_line,
        returns=PAIR,
        parts=("w", "b"),
        hints=[
            "There are m + 2 unknowns: w, b, and a lid for each example's absolute error. "
            "Only the lids count towards what is minimised.",
            "Each example gives two rows. One says that its prediction, minus its lid, is at "
            "most y. The other says that minus its prediction, minus its lid, is at most −y.",
            "For example i, one row starts `x[i], 1` and the other `-x[i], -1`; both have -1 in "
            "column `i + 2` and zeros elsewhere. Their limits are `y[i]` and `-y[i]`.",
            "`c` is two zeros and then m ones. Pass `bounds=(None, None)`, or w and b "
            "can't be negative. They are the first two entries of the result's `.x`.",
        ],
        reteach="The linear program: a lid and two rules for each example, w and b free.",
        examples=[
            Trial(([1.0, 2.0, 3.0, 4.0, 6.0], [1.0, -2.5, -2.0, -7.0, -8.0])),
            Trial((X, Y), worked=(0.8, 1.75)),
            Trial(([0.0, 1.0, 2.0, 5.0], [-2.0, 2.5, 1.0, 8.0])),
            Trial(([2.0], [3.0]), "there is only one example", worked=(0.0, 3.0)),
            Trial(([2.0] * 3, [1.0, 7.0, 3.0]), "every x is the same", worked=(0.0, 3.0)),
        ],
        trials=clouds,
        scale=lambda x, y: np.abs(y).max(),
        mistakes=mistakes.LEAST_ABSOLUTE_LINE,
        rule="BEST",
    ),
]

ASSIGNMENT = Assignment("best-line", 3, TASKS, SOURCE, [answers.cost], ["scipy.optimize"])
