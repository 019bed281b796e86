"""Properties of the data that a function may fail on, when no known mistake explains why."""

from typing import Any

import numpy as np

from costlab import Symptom

from .data import X


def _all_numbers(*args: Any) -> np.ndarray:
    return np.abs(np.hstack(args))


def _huge(*args: Any) -> bool:
    """Values that are large but close together test tolerances, not limits, and don't count."""
    return np.ptp(args[1]) > 1e5 or _all_numbers(*args).max() > 1e11


IN_THE_DATA = [
    Symptom(
        "one-example",
        "It goes wrong only when there is a single example, which is a valid data set too.",
        inputs=lambda *args: isinstance(args[0], np.ndarray) and len(args[0]) == 1,
    ),
    Symptom(
        "repeated-values",
        "It goes wrong only when examples share a value. Each example counts, even a repeat; "
        "sets, dictionaries and looking up by value all merge them.",
        inputs=lambda *args: np.unique(args[0]).size < np.size(args[0]),
    ),
    Symptom(
        "seven-examples",
        "It is right only for as many examples as the lesson has. Take their number "
        "from the arrays that are passed in.",
        inputs=lambda *args: isinstance(args[0], np.ndarray) and len(args[0]) != len(X),
    ),
    Symptom(
        "many-examples",
        "It goes wrong only on a large data set. Look for a fixed limit on the number of "
        "examples, or for a step that treats long arrays differently.",
        inputs=lambda *args: np.size(args[0]) > 20,
    ),
    Symptom(
        "negative-values",
        "It goes wrong only when some of the numbers are negative. Look for a misplaced `abs`, "
        "or a step that assumes positive values.",
        inputs=lambda *args: np.hstack(args).min() < 0,
    ),
    Symptom(
        "zero-values",
        "It goes wrong only when some of the numbers are 0. Zero is an ordinary value here, but "
        "`if value:` and `or` treat it as missing.",
        inputs=lambda *args: _all_numbers(*args).min() == 0,
    ),
    Symptom(
        "tiny-values",
        "It goes wrong only when the numbers are very small, as if small values were treated "
        "as zero. Data can be in any units, so no fixed threshold is safe.",
        inputs=lambda *args: 0 < np.abs(args[1]).max() < 1e-2,
    ),
    Symptom(
        "huge-values",
        "It goes wrong only when the numbers are very large, as if they were capped. Data can "
        "be in any units, so no fixed limit is safe.",
        inputs=_huge,
    ),
]
