"""Known mistakes."""

from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from common import slips
from common.inputs import Array, Pair
from common.slips import Function, as_part_of, with_reteach
from costlab import Mistake


# The right steps that the wrong ones are built round. They aren't taken from `exercises.py`, so
# that any exercise can be dropped there.
def cost(x: Array, y: Array, w: float, b: float) -> float:
    return abs(w * x + b - y).mean()


def grid_search(x: Array, y: Array, w_values: Array, b_values: Array) -> Pair:
    return _least(cost, x, y, w_values, b_values)


def gradient(x: Array, y: Array, w: float, b: float) -> Array:
    return _from_errors(x, w * x + b - y)


def gradient_descent(x: Array, y: Array, w: float, b: float, rate: float, steps: int) -> Pair:
    return _repeat(partial(_step, gradient), x, y, w, b, rate, steps)


def _least(score: Function, x: Array, y: Array, w_values: Array, b_values: Array) -> Any:
    return min(product(w_values, b_values), key=lambda line: score(x, y, *line))


def _positions(x: Array, y: Array, w_values: Array, b_values: Array) -> Pair:
    w, b = grid_search(x, y, w_values, b_values)
    return list(w_values).index(w), list(b_values).index(b)


def _one_at_a_time(x: Array, y: Array, w_values: Array, b_values: Array, b: float) -> Pair:
    w, _ = grid_search(x, y, w_values, np.array([b]))
    return grid_search(x, y, np.array([w]), b_values)


_RANKING = [
    Mistake(
        "squared-criterion",
        lambda x, y, w, b: np.sum((w * x + b - y) ** 2),
        "That pair has the least squared error. This search ranks the lines by absolute error, "
        "which is what the provided `cost` gives.",
    ),
    Mistake(
        "picks-worst",
        lambda *args: -cost(*args),
        "That is the pair with the highest cost. The best line has the least.",
    ),
    Mistake(
        "missing-abs",
        lambda x, y, w, b: np.sum(w * x + b - y),
        "The lines are ranked by signed error, so the lowest line wins, not the closest.",
    ),
    Mistake(
        "abs-after-sum",
        lambda x, y, w, b: abs(np.sum(w * x + b - y)),
        "The lines are ranked by errors that cancel out before the absolute value is taken.",
    ),
    Mistake(
        "swapped-parameters",
        lambda x, y, w, b: cost(x, y, b, w),
        "When you work out a pair's cost, `b` acts as the slope and `w` as the intercept.",
    ),
    Mistake(
        "swapped-data",
        lambda x, y, w, b: cost(y, x, w, b),
        "When you work out a pair's cost, `x` and `y` have changed places.",
    ),
]
_GREEDY = (
    "You find the best slope for one intercept, then the best intercept for that slope. The two "
    "affect each other, so every pairing has to be tried."
)
GRID_SEARCH = [
    *as_part_of(_RANKING, _least),
    Mistake(
        "always-last",
        lambda x, y, ws, bs: (ws[-1], bs[-1]),
        "You always return the grid's last pair. Either the least cost so far is never lowered "
        "when a better pair turns up, or you return the loop's variables and not the saved ones.",
    ),
    Mistake(
        "always-first",
        lambda x, y, ws, bs: (ws[0], bs[0]),
        "You always return the grid's first pair. Either the search ends at once, or no later "
        "pair ever replaces it.",
    ),
    Mistake(
        "smallest-pair",
        lambda x, y, ws, bs: (min(ws), min(bs)),
        "That is the smallest `w` with the smallest `b`, whatever they cost. `min` and `sorted` "
        "compare tuples by their first item, unless you give a `key`.",
    ),
    Mistake(
        "returns-positions",
        _positions,
        "Those are the positions of the best values in their arrays, not the values themselves.",
    ),
    Mistake(
        "returns-cost",
        lambda x, y, ws, bs: cost(x, y, *grid_search(x, y, ws, bs)),
        "That is the least cost. The exercise asks for the pair (w, b) that reaches it.",
    ),
    Mistake(
        "diagonal-only",
        lambda x, y, ws, bs: min(zip(ws, bs, strict=False), key=lambda line: cost(x, y, *line)),
        "Each slope is tried with just one intercept, as with `zip`. Try every pairing.",
    ),
    Mistake("one-at-a-time", lambda x, y, ws, bs: _one_at_a_time(x, y, ws, bs, bs[0]), _GREEDY),
    Mistake("one-at-a-time", lambda x, y, ws, bs: _one_at_a_time(x, y, ws, bs, 0), _GREEDY),
    Mistake(
        "first-slope-only",
        lambda x, y, ws, bs: grid_search(x, y, ws[:1], bs),
        "Only the first slope is ever tried. Is there a `return` inside the outer loop?",
    ),
    Mistake(
        "last-slope-only",
        lambda x, y, ws, bs: grid_search(x, y, ws[-1:], bs),
        "Only the last slope counts. Does the search start afresh for each slope?",
    ),
    Mistake(
        "last-intercept-only",
        lambda x, y, ws, bs: grid_search(x, y, ws, bs[-1:]),
        "Only the last intercept counts. Is the comparison outside the inner loop?",
    ),
    Mistake("swapped-results", lambda *args: grid_search(*args)[::-1]),
]


def _from_errors(x: Array, errors: Array) -> Array:
    return np.array([np.mean(errors * x), np.mean(errors)])


# Wrong functions of (x, errors).
_DERIVATIVES = [
    *with_reteach(
        "Where the derivatives come from: the 2 from the square cancels the ½, the error keeps "
        "its sign, and only dj_dw has the factor x, inside the sum.",
        Mistake(
            "missing-x-factor",
            lambda x, e: (e.mean(), e.mean()),
            "`dj_dw` lacks its factor x. A change of slope moves each prediction in proportion "
            "to that example's input.",
        ),
        Mistake(
            "extra-x-factor",
            lambda x, e: (np.mean(e * x), np.mean(e * x)),
            "`dj_db` has a factor x too. A change of intercept moves every prediction equally.",
        ),
        Mistake(
            "x-outside-sum",
            lambda x, e: (e.mean() * x.mean(), e.mean()),
            "The errors and the inputs are averaged separately. Each error has to be multiplied "
            "by its own input first.",
        ),
        Mistake(
            "x-outside-sum",
            lambda x, e: (e.mean() * x.sum(), e.mean()),
            "The errors and the inputs are added up separately. Each error has to be multiplied "
            "by its own input first.",
        ),
        Mistake(
            "keeps-half",
            lambda x, e: _from_errors(x, e) / 2,
            "Both derivatives are half the size they should be. The cost's ½ doesn't survive: "
            "it cancels the 2 that comes down from the square.",
        ),
        Mistake(
            "other-convention",
            lambda x, e: _from_errors(x, e) * 2,
            "Right formula, other convention: the factor 2 makes this the gradient of the plain "
            "mean squared error. Our cost has a ½, which cancels it.",
        ),
        Mistake(
            "absolute-cost-gradient",
            lambda x, e: _from_errors(x, np.sign(e)),
            "Only the errors' signs are used, which gives the gradient of the absolute-error "
            "cost. This exercise is about the squared-error cost.",
        ),
        Mistake(
            "errors-squared",
            lambda x, e: _from_errors(x, e**2),
            "The errors are still squared. The square belongs to the cost, not to its derivative.",
        ),
        Mistake(
            "errors-lose-sign",
            lambda x, e: _from_errors(x, abs(e)),
            "The errors have lost their signs, and the sign is what says which way is downhill.",
        ),
    ),
    Mistake(
        "db-not-averaged",
        lambda x, e: (np.mean(e * x), e.sum()),
        "`dj_dw` is divided by the number of examples, but `dj_db` is not.",
    ),
    Mistake(
        "dw-not-averaged",
        lambda x, e: (np.sum(e * x), e.mean()),
        "`dj_db` is divided by the number of examples, but `dj_dw` is not.",
    ),
    *as_part_of(slips.SUM, lambda add_up, x, e: (add_up(e * x) / len(x), add_up(e) / len(x))),
    *as_part_of(slips.MEAN, lambda mean, x, e: mean(np.array([np.sum(e * x), e.sum()]), len(x))),
]
_GRADIENT = [
    *as_part_of(_DERIVATIVES, lambda derive, x, y, w, b: derive(x, w * x + b - y)),
    *as_part_of(slips.line(), lambda line, x, y, w, b: _from_errors(x, line(x, w, b) - y)),
]
GRADIENT = [
    *_GRADIENT,
    Mistake(
        "wrong-sign",
        lambda *args: -np.array(gradient(*args)),
        "Both derivatives have the wrong sign. The error here is the prediction minus the "
        "observation, in that order.",
    ),
    Mistake("swapped-results", lambda *args: gradient(*args)[::-1]),
    Mistake("part-is-array", lambda x, y, w, b: (x * gradient(x, y, w, b)[1], 0.0)),
]


def _repeat(step: Function, x: Array, y: Array, w: float, b: float, rate: float, n: int) -> Pair:
    for _ in range(n):
        w, b = step(x, y, w, b, rate)
    return w, b


def _step(slopes: Function, x: Array, y: Array, w: float, b: float, rate: float) -> Pair:
    dj_dw, dj_db = slopes(x, y, w, b)
    return w - rate * dj_dw, b - rate * dj_db


def _w_then_b(x: Array, y: Array, w: float, b: float, rate: float) -> Pair:
    w -= rate * gradient(x, y, w, b)[0]
    return w, b - rate * gradient(x, y, w, b)[1]


def _b_then_w(x: Array, y: Array, w: float, b: float, rate: float) -> Pair:
    b -= rate * gradient(x, y, w, b)[1]
    return w - rate * gradient(x, y, w, b)[0], b


def _example_by_example(x: Array, y: Array, w: float, b: float, rate: float) -> Pair:
    for i in range(len(x)):
        w, b = _step(gradient, x[i : i + 1], y[i : i + 1], w, b, rate)
    return w, b


_SEQUENTIAL = (
    "The update is not simultaneous: `{}` is changed first, and its new value is used for the "
    "other derivative. Work out both derivatives before changing either parameter."
)
_STEP = with_reteach(
    "One step of descent: both derivatives at the current point, then both parameters move "
    "against them, scaled by the learning rate.",
    Mistake("not-simultaneous", _w_then_b, _SEQUENTIAL.format("w")),
    Mistake("not-simultaneous", _b_then_w, _SEQUENTIAL.format("b")),
    Mistake(
        "climbs",
        lambda x, y, w, b, rate: _step(gradient, x, y, w, b, -rate),
        "Each step goes uphill, with the gradient, so the cost grows. Descent goes against it.",
    ),
    Mistake(
        "no-learning-rate",
        lambda x, y, w, b, rate: _step(gradient, x, y, w, b, 1),
        "The steps are not scaled by `learning_rate`.",
    ),
    Mistake(
        "updates-per-example",
        _example_by_example,
        "`w` and `b` move after each example. A step moves them once, by the gradient over all "
        "the examples.",
    ),
    Mistake(
        "swapped-derivatives",
        lambda *args: _step(lambda *point: gradient(*point)[::-1], *args),
        "Each parameter is moved by the other one's derivative. `gradient` gives `dj_dw` first.",
    ),
    Mistake(
        "intercept-not-updated",
        lambda x, y, w, b, rate: (_step(gradient, x, y, w, b, rate)[0], b),
        "`b` never moves. Each step updates both parameters.",
    ),
    Mistake(
        "slope-not-updated",
        lambda x, y, w, b, rate: (w, _step(gradient, x, y, w, b, rate)[1]),
        "`w` never moves. Each step updates both parameters.",
    ),
    Mistake(
        "replaces-parameters",
        lambda x, y, w, b, rate: -rate * np.array(gradient(x, y, w, b)),
        "The parameters are replaced by the step, not moved by it. Is there a `=-` for a `-=`?",
    ),
)
GRADIENT_DESCENT = [
    *as_part_of(_STEP + as_part_of(_GRADIENT, _step), _repeat),
    Mistake(
        "stale-value",
        lambda x, y, w, b, rate, steps: _step(gradient, x, y, w, b, rate * steps),
        "Every step uses the gradient from the starting point. It changes as `w` and `b` move.",
    ),
    Mistake(
        "ignores-start",
        lambda x, y, w, b, rate, steps: gradient_descent(x, y, 0, 0, rate, steps),
        "The descent always starts from (0, 0), not from the `w` and `b` that were passed in.",
    ),
    Mistake(
        "one-step-short",
        lambda x, y, w, b, rate, steps: gradient_descent(x, y, w, b, rate, steps - 1),
        "You take one step too few, or return the point from before the last one.",
    ),
    Mistake(
        "one-step-over",
        lambda x, y, w, b, rate, steps: gradient_descent(x, y, w, b, rate, steps + 1),
        "You take one step too many.",
    ),
    Mistake(
        "single-step",
        lambda x, y, w, b, rate, steps: gradient_descent(x, y, w, b, rate, min(steps, 1)),
        "Only one step takes effect. Either the function returns inside the loop, or each pass "
        "starts again from the original `w` and `b`.",
    ),
    Mistake(
        "never-moves",
        lambda x, y, w, b, rate, steps: (w, b),
        "That is the starting point. The updated values never get back into `w` and `b`.",
    ),
    Mistake(
        "returns-gradient",
        lambda x, y, w, b, rate, n: gradient(x, y, *gradient_descent(x, y, w, b, rate, n - 1)),
        "Those are the last derivatives. The exercise asks for the parameters.",
    ),
    Mistake("swapped-results", lambda *args: gradient_descent(*args)[::-1]),
]


def _program(
    x: Array,
    y: Array,
    line_weight: float = 0,
    one_lid: bool = False,
) -> Array:
    from scipy.optimize import linprog

    line = np.column_stack([x, np.ones(len(x))])
    lids = np.ones((len(x), 1)) if one_lid else np.eye(len(x))
    count = lids.shape[1]
    found = linprog(
        [line_weight] * 2 + [1] * count,
        np.block([[side * line, -lids] for side in (1, -1)]),
        np.concatenate([side * y for side in (1, -1)]),
        bounds=[(None, None)] * 2 + [(0, None)] * count,
    )
    if not found.success:
        raise ValueError
    return found.x[:2]


def _through_pairs(x: Array, y: Array) -> list[Pair]:
    pairs = [(i, j) for i, j in combinations(range(len(x)), 2) if x[i] != x[j]]
    slopes = [(y[j] - y[i]) / (x[j] - x[i]) for i, j in pairs]
    return [(w, y[i] - w * x[i]) for w, (i, _) in zip(slopes, pairs, strict=True)]


def _median_slope(x: Array, y: Array) -> Any:
    w = np.median([w for w, _ in _through_pairs(x, y)] or [0])
    return w, np.median(y - w * x)


def _varied(x: Array) -> Array:
    """Inputs that fix a slope. On others a mistake's result depends on how it is written."""
    if np.ptp(x) == 0:
        raise ValueError
    return x


LEAST_ABSOLUTE_LINE = [
    Mistake(
        "least-squares",
        lambda x, y: np.polyfit(_varied(x), y, 1),
        "That is the least-squares line, the best for the squared error. The best for the "
        "absolute error is usually another.",
        "Different costs have different best lines: an outlier pulls harder on the squared one.",
    ),
    Mistake(
        "median-slope",
        _median_slope,
        "You take the median of the slopes between pairs of points. That line resists outliers, "
        "but it is not the one with the least absolute error.",
    ),
    Mistake(
        "neighbours-only",
        lambda x, y: min(
            (line for i in range(len(x)) for line in _through_pairs(x[i : i + 2], y[i : i + 2])),
            key=lambda line: cost(x, y, *line),
        ),
        "Only lines through neighbouring examples are tried. The best may go through any two.",
    ),
    Mistake(
        "returns-cost",
        lambda x, y: cost(x, y, *_program(x, y)),
        "That is the least cost. The exercise asks for the pair (w, b) that reaches it.",
    ),
    Mistake(
        "largest-error",
        lambda x, y: _program(_varied(x), y, one_lid=True),
        "That line makes the largest error as small as it can be, not their sum. Each example "
        "needs a lid of its own.",
    ),
    Mistake(
        "line-in-objective",
        lambda x, y: _program(_varied(x), y, line_weight=1),
        "`w` and `b` count towards what is minimised, which pulls them down. Only the lids "
        "count in `c`.",
    ),
    Mistake("approximate", lambda x, y: np.multiply(_program(x, y), 1.0001)),
    Mistake("swapped-results", lambda x, y: _program(x, y)[::-1]),
]
