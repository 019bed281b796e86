"""The exercises of `best-line`: hints and worked numbers."""

import numpy as np

from costlab.authoring import Assignment, Task, Trial

from ..data import SOURCE, X, Y
from ..inputs import line_scale
from . import answers, cases, mistakes

SMALL = ([1.0, 2.0, 4.0], [6.0, 3.5, 8.0])
PAIR = "the pair (w, b)"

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
        trials=cases.grids,
        seeded=("y", "w_values", "b_values"),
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
        trials=cases.lines,
        seeded=("y", "w", "b"),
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
        trials=cases.descents,
        seeded=("y", "w", "b"),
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
        trials=cases.clouds,
        seeded=("y",),
        slack=1e-5,  # the rule makes this 1% of the largest y
        scale=lambda x, y: np.abs(y).max(),
        mistakes=mistakes.LEAST_ABSOLUTE_LINE,
        rule="BEST",
    ),
]

ASSIGNMENT = Assignment("best-line", 3, TASKS, SOURCE, [answers.cost], ["scipy.optimize"])
