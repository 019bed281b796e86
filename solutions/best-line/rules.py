"""How results are judged where the best line need not be unique: by the cost that they reach."""

import numpy as np

from common.inputs import Pair
from costlab import Case, Symptom


def _heights_above(line: Pair, case: Case) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.polyval(line, case.args[0]) - case.args[1]


def cost_reached(line: Pair, case: Case) -> float:
    return float(np.fabs(_heights_above(line, case)).mean())


def _excess(line: Pair, case: Case, relative: float) -> float:
    """How far the line's cost is above the best line's, beyond a relative allowance."""
    return cost_reached(line, case) - cost_reached(case.gives, case) * (1 + relative)


def _on_grid(line: Pair, case: Case) -> bool:
    return all(
        (abs(axis - value) <= 1e-9 * abs(value)).any() and np.isfinite(value)
        for axis, value in zip(case.args[2:], line, strict=True)
    )


def is_best_on_the_grid(line: Pair, case: Case) -> bool:
    return _on_grid(line, case) and _excess(line, case, 1e-9) <= case.atol


def is_best_of_all(line: Pair, case: Case) -> bool:
    # A solver's noise is larger than that of plain arithmetic.
    return _excess(line, case, 1e-6) <= 1e3 * case.atol


def _joins_neighbours(line: Pair, case: Case) -> bool:
    touches = np.fabs(_heights_above(line, case)) <= 1e3 * case.atol
    orders = (touches, touches[np.argsort(case.args[0], kind="stable")])
    return line[0] == 0 or any((one[1:] & one[:-1]).any() for one in orders)


_BOUNDS = "`linprog` keeps each unknown at 0 or more unless `bounds` sets it free."
_ONE_SIDE = (
    "No point ever lies {} your line, so only the errors on one side of it are held in check. "
    "Print your rows: each example needs two, with opposite signs for w, b and y."
)
_EXACT = "This exercise needs an exact method, such as the lesson's linear program."
_NO_SOLVER = r"\A(?!.*linprog).*?"
_SIGNS = r"for \w+ in [(\[]\+?-?1, ?\+?-?1[)\]]:.*?"
_UNSIGNED = "is the same in both of an example's rules. For −e ≤ t, it has to change its sign too."
# Slips in adapting the lesson's loop, which the solver may or may not notice.
_IN_THE_LOOP = [
    ("missing-sign", rf"{_SIGNS}\[0\] ?= ?x\[\w+\] *$", f"The entry for `w` {_UNSIGNED}"),
    ("missing-sign", rf"{_SIGNS}\[1\] ?= ?1 *$", f"The entry for `b` {_UNSIGNED}"),
    ("missing-sign", rf"{_SIGNS}\.append\(y\[\w+\]\)", f"The limit {_UNSIGNED}"),
    (
        "lid-column",
        r"for (\w+) in range\([^,\n]*\):.*?\[\1 ?\+ ?1\] ?= ?-1",
        "The lids start in column 2 now, after `w` and `b`. This line puts each one a column too "
        "early, so the first overwrites the entry for `b`.",
    ),
]
SOLVER_SYMPTOMS = [
    *(
        symptom
        for label, code, advice in _IN_THE_LOOP
        for symptom in (
            Symptom(label, advice, result=lambda line, case: True, code=f"(?m){code}"),
            Symptom(label, advice, error="^TypeError: .*NoneType", code=f"(?m){code}"),
        )
    ),
    Symptom(
        "intercept-bounded",
        f"The intercept sticks at 0 whenever it ought to be negative. {_BOUNDS}",
        result=lambda line, case: line[1] == 0 and case.gives[1] < 0,
        code=r"linprog\(",
    ),
    Symptom(
        "slope-bounded",
        f"The slope sticks at 0 whenever it ought to be negative. {_BOUNDS}",
        result=lambda line, case: line[0] == 0 and case.gives[0] < 0,
        code=r"linprog\(",
    ),
    Symptom(
        "default-bounds",
        "Your slope and intercept are never negative, even where the best line needs that. "
        + _BOUNDS,
        result=lambda line, case: min(line) == 0 and min(case.gives) < 0,
        code=r"linprog\(",
    ),
    Symptom(
        "one-sided-constraints",
        _ONE_SIDE.format("below"),
        result=lambda line, case: _heights_above(line, case).max() <= 1e3 * case.atol,
        code=r"linprog\(",
    ),
    Symptom(
        "one-sided-constraints",
        _ONE_SIDE.format("above"),
        result=lambda line, case: _heights_above(line, case).min() >= -1e3 * case.atol,
        code=r"linprog\(",
    ),
    Symptom(
        "approximate",
        "A general minimiser stops as soon as its progress is small, and this cost has sharp "
        f"corners, at which it stalls short of the least. {_EXACT}",
        result=lambda line, case: True,
        code=rf"{_NO_SOLVER}(?:minimize\w*|fmin\w*|basinhopping|differential_evolution)\(",
    ),
    Symptom(
        "least-squares",
        "That routine makes the squared errors least. The best line for the absolute error is "
        f"usually another, and weights or a softer loss only come close to it. {_EXACT}",
        result=lambda line, case: True,
        code=rf"{_NO_SOLVER}(?:polyfit|lstsq|linregress|least_?sq\w*|curve_fit|solve|gradient_descent)\(",
    ),
    Symptom(
        "fixed-grid",
        "You search a fixed grid of values, so you miss every line that lies between or beyond "
        f"them. {_EXACT}",
        result=lambda line, case: True,
        code=rf"{_NO_SOLVER}(?:linspace\(|arange\([^)]*,|range\(-)",
    ),
    Symptom(
        "approximate",
        "Steps downhill stall at this cost's sharp corners, or jump to and fro across them, so "
        f"they stop short of the least. {_EXACT}",
        result=lambda line, case: True,
        code=rf"{_NO_SOLVER}(?:sign\(|(?:rate|lr|alpha|step\w*) (?:\*|/=))",
    ),
    Symptom(
        "through-origin",
        "Your intercept is always 0, so only lines through the origin are tried. It has to be "
        "free too.",
        result=lambda line, case: line[1] == 0,
        code=_NO_SOLVER + "return",
    ),
    Symptom(
        "neighbours-only",
        "Only lines through neighbouring examples are tried. The best may go through any two.",
        result=_joins_neighbours,
        code=_NO_SOLVER + r"(?:\[\w+ ?[+-] ?1\]|\[1:\]|diff\(|pairwise\()",
    ),
    Symptom(
        "approximate",
        f"Your line is always close to the best, but stops short of it. {_EXACT}",
        result=lambda line, case: _excess(line, case, 0.02) <= 1e10 * case.atol,
    ),
    Symptom(
        "linprog-shapes",
        "The pieces handed to `linprog` don't fit together. Pass each by its name. `c`, every "
        "row of `A_ub` and a list of `bounds` need an entry for each unknown, and `b_ub` one for "
        "each row.",
        error="^ValueError: Invalid input for linprog",
    ),
    Symptom(
        "no-solution",
        "The solver found no solution{where}, so its `.x` is `None`. Either your rules contradict "
        "each other, or the sum can fall for ever. Print your rows; check signs and columns.",
        error=r"^TypeError: .*NoneType.* @ .*\.x\b",
    ),
    Symptom(
        "indexes-a-record",
        "That line picks by position from something that holds its parts by name, such as a "
        "dictionary or a solver's result. A solver's unknowns are in its result's `.x`.",
        error=r"^KeyError: (?:\d+|slice)",
    ),
]
