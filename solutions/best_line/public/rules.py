"""How results are judged where the best line need not be unique: by the cost that they reach."""

import numpy as np

from costlab_kit.model import Case, Cause, Rule, Symptom


def _heights_above(case: Case, line: list[float]) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.polyval(line, case.args[0]) - case.args[1]


def _excess(case: Case, line: list[float], relative: float) -> float:
    """How far the line's cost is above the best line's, beyond a relative allowance."""
    reached, least = (np.fabs(_heights_above(case, p)).mean() for p in (line, case.want.numbers))
    return float(reached - least * (1 + relative))


def _on_grid(case: Case, line: list[float]) -> bool:
    return all(
        np.isclose(axis, value, rtol=1e-9, atol=0).any()
        for axis, value in zip(case.args[2:], line, strict=True)
    )


GRID = Rule(
    lambda case, line: _on_grid(case, line) and _excess(case, line, 1e-9) <= case.floor,
)

_BOUNDS = "`linprog` keeps each unknown at 0 or more unless `bounds` sets it free."
_ONE_SIDE = (
    "No point ever lies {} your line, so only the errors on one side of it are held in check. "
    "Print your rows: each example needs two, with opposite signs for w, b and y."
)
BEST = Rule(
    # A solver's noise is larger than that of plain arithmetic.
    lambda case, line: _excess(case, line, 1e-6) <= 1e3 * case.floor,
    [
        Symptom(
            Cause(
                "intercept-bounded",
                f"The intercept sticks at 0 whenever it ought to be negative. {_BOUNDS}",
            ),
            lambda case, line: line[1] == 0 and case.want.numbers[1] < 0,
        ),
        Symptom(
            Cause(
                "slope-bounded",
                f"The slope sticks at 0 whenever it ought to be negative. {_BOUNDS}",
            ),
            lambda case, line: line[0] == 0 and case.want.numbers[0] < 0,
        ),
        Symptom(
            Cause(
                "default-bounds",
                f"Your slope and intercept are never negative, though the best ones are. {_BOUNDS}",
            ),
            lambda case, line: min(line) == 0 and min(case.want.numbers) < 0,
        ),
        Symptom(
            Cause("one-sided-constraints", _ONE_SIDE.format("below")),
            lambda case, line: _heights_above(case, line).max() <= 1e3 * case.floor,
        ),
        Symptom(
            Cause("one-sided-constraints", _ONE_SIDE.format("above")),
            lambda case, line: _heights_above(case, line).min() >= -1e3 * case.floor,
        ),
        Symptom(
            Cause(
                "approximate",
                "Your line is close to the best but doesn't reach it, as happens with rounding, a "
                "grid or a general minimiser. This exercise needs an exact method.",
            ),
            lambda case, line: _excess(case, line, 0.02) <= 1e10 * case.floor,
        ),
    ],
)
