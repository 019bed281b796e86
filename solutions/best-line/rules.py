"""How results are judged where the best line need not be unique: by the cost that they reach."""

import numpy as np

from common.inputs import Pair
from costlab import Case, Symptom


def _heights_above(line: Pair, case: Case) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.polyval(line, case.args[0]) - case.args[1]


def _excess(line: Pair, case: Case, relative: float) -> float:
    """How far the line's cost is above the best line's, beyond a relative allowance."""
    reached, least = (np.fabs(_heights_above(p, case)).mean() for p in (line, case.gives))
    return float(reached - least * (1 + relative))


def _on_grid(line: Pair, case: Case) -> bool:
    return all(
        np.isclose(axis, value, rtol=1e-9, atol=0).any()
        for axis, value in zip(case.args[2:], line, strict=True)
    )


def is_best_on_the_grid(line: Pair, case: Case) -> bool:
    return _on_grid(line, case) and _excess(line, case, 1e-9) <= case.atol


def is_best_of_all(line: Pair, case: Case) -> bool:
    # A solver's noise is larger than that of plain arithmetic.
    return _excess(line, case, 1e-6) <= 1e3 * case.atol


_BOUNDS = "`linprog` keeps each unknown at 0 or more unless `bounds` sets it free."
_ONE_SIDE = (
    "No point ever lies {} your line, so only the errors on one side of it are held in check. "
    "Print your rows: each example needs two, with opposite signs for w, b and y."
)
SOLVER_SYMPTOMS = [
    Symptom(
        "intercept-bounded",
        f"The intercept sticks at 0 whenever it ought to be negative. {_BOUNDS}",
        result=lambda line, case: line[1] == 0 and case.gives[1] < 0,
    ),
    Symptom(
        "slope-bounded",
        f"The slope sticks at 0 whenever it ought to be negative. {_BOUNDS}",
        result=lambda line, case: line[0] == 0 and case.gives[0] < 0,
    ),
    Symptom(
        "default-bounds",
        f"Your slope and intercept are never negative, though the best ones are. {_BOUNDS}",
        result=lambda line, case: min(line) == 0 and min(case.gives) < 0,
    ),
    Symptom(
        "one-sided-constraints",
        _ONE_SIDE.format("below"),
        result=lambda line, case: _heights_above(line, case).max() <= 1e3 * case.atol,
    ),
    Symptom(
        "one-sided-constraints",
        _ONE_SIDE.format("above"),
        result=lambda line, case: _heights_above(line, case).min() >= -1e3 * case.atol,
    ),
    Symptom(
        "approximate",
        "Your line is close to the best but doesn't reach it, as happens with rounding, a "
        "grid or a general minimiser. This exercise needs an exact method.",
        result=lambda line, case: _excess(line, case, 0.02) <= 1e10 * case.atol,
    ),
    Symptom(
        "linprog-shapes",
        "The pieces handed to `linprog` don't fit together. Pass each by its name. `c`, `bounds` "
        "and every row of `A_ub` need an entry for each unknown, and `b_ub` one for each row.",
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
