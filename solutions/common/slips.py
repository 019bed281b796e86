"""Mistakes in the steps that several exercises share: predicting, adding up, dividing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from costlab import Mistake, Symptom

Function = Callable[..., Any]
Known = TypeVar("Known", Mistake, Symptom)


def as_part_of(mistakes: Iterable[Mistake], whole: Function) -> list[Mistake]:
    """Mistakes in one step as mistakes in the whole, which takes that step as first argument."""
    return [replace(slip, function=partial(whole, slip.function)) for slip in mistakes]


def without_the_seedlings(mistakes: Iterable[Known]) -> list[Known]:
    """Leaves out those that only make sense beside the seven examples."""
    return [one for one in mistakes if not re.search("seven|lesson-line", one.label or "")]


def with_reteach(reteach: str, *mistakes: Mistake) -> list[Mistake]:
    return [replace(slip, reteach=reteach) for slip in mistakes]


_LINE = with_reteach(
    "The line itself: the slope multiplies the input, and the intercept is added afterwards.",
    Mistake(
        "swapped-parameters",
        lambda x, w, b: b * x + w,
        "`{w}` and `{b}` have changed places, in the formula or in a call: `{b}` acts as the "
        "slope and `{w}` as the intercept.",
    ),
    Mistake(
        "bracketed-intercept",
        lambda x, w, b: w * (x + b),
        "`{b}` is added to `x` before multiplying, so the slope scales it too. Check the brackets.",
    ),
    Mistake(
        "missing-intercept",
        lambda x, w, b: w * x,
        "The intercept `{b}` is left out, so the line always goes through the origin.",
    ),
    Mistake(
        "missing-slope",
        lambda x, w, b: x + b,
        "The slope `{w}` is left out, so the line always rises at the same rate.",
    ),
    Mistake(
        "missing-input",
        lambda x, w, b: w + b + 0 * x,
        "The input `x` plays no part in the prediction, so the line is flat.",
    ),
    Mistake(
        "intercept-sign",
        lambda x, w, b: w * x - b,
        "`{b}` counts with the wrong sign. Check for a stray minus, or missing brackets: to "
        "subtract a prediction, all of it has to be subtracted, intercept included.",
    ),
    Mistake(
        "slope-sign",
        lambda x, w, b: b - w * x,
        "The slope's term counts with the wrong sign, so the line falls where it should rise.",
    ),
    Mistake(
        "adds-slope",
        lambda x, w, b: w + x + b,
        "`{w}` is added to `x`. A slope says how much the line rises for each unit of `x`.",
    ),
    Mistake(
        "multiplies-intercept",
        lambda x, w, b: w * x * b,
        "You multiply by `{b}`. An intercept shifts the whole line up or down.",
    ),
    Mistake(
        "input-as-intercept",
        lambda x, w, b: w * b + x,
        "`{w}` is multiplied by `{b}`, and `x` is added as if it were the intercept. If you call "
        "another function here, its arguments are in the wrong order.",
    ),
    Mistake(
        "lesson-line",
        lambda x, w, b: 1.2 * x + 0.6,
        "The lesson's slope 1.2 and intercept 0.6 are used, whatever `{w}` and `{b}` are.",
    ),
)
_POSITIONS = with_reteach(
    "The example number i is a position in the arrays, not the input value x.",
    *(
        Mistake(
            "index-as-input",
            lambda x, w, b, first=first: w * (np.arange(len(x)) + first) + b,
            "The prediction is made from the example's number `i`, not from its input value.",
        )
        for first in (0, 1)
    ),
)


def line(w: str = "w", b: str = "b", *, arrays: bool = True) -> list[Mistake]:
    """Wrong functions of (x, slope, intercept), with advice in the given notation."""
    slips = _LINE + _POSITIONS if arrays else _LINE
    return [replace(slip, advice=slip.advice.format(w=w, b=b)) for slip in slips]


# Wrong ways to add up an array with a term for each example.
SUM = with_reteach(
    "Adding up in a loop: start the total before it, add inside it, and return after it.",
    Mistake(
        "first-only",
        lambda terms: terms[0],
        "Only the first example counts. Is there a `return` inside the loop, or a fixed index?",
    ),
    Mistake(
        "last-only",
        lambda terms: terms[-1],
        "Only the last example counts. Is the total replaced on each pass, or added to only "
        "after the loop?",
    ),
    Mistake(
        "skips-first",
        lambda terms: terms[1:].sum(),
        "The first example is left out. Formulas count from 1, but Python counts from 0.",
    ),
    Mistake(
        "skips-last",
        lambda terms: terms[:-1].sum(),
        "The last example is left out. A range or a slice already stops before its end value.",
    ),
    Mistake(
        "first-seven",
        lambda terms: terms[:7].sum(),
        "Only the first seven examples count. Other data sets have more than the lesson's.",
    ),
)

# Wrong ways to get a mean from (total, m). Halving and doubling are each exercise's own affair.
MEAN = with_reteach(
    "Averaging: divide the total once, by m, the number of examples that were passed in.",
    Mistake(
        "not-averaged",
        lambda total, m: total,
        "The total is never divided by the number of examples, so it grows with the data set.",
    ),
    Mistake(
        "divides-by-m-minus-1",
        lambda total, m: total / (m - 1),
        "You divide by one less than the number of examples. The last index is not the count, "
        "because Python counts from 0.",
    ),
    Mistake(
        "divides-by-m-plus-1",
        lambda total, m: total / (m + 1),
        "You divide by one more than the number of examples. Does a counter start too high?",
    ),
    Mistake(
        "divides-by-seven",
        lambda total, m: total / 7,
        "The count is always 7, as in the lesson. Take it from the arrays that are passed in.",
    ),
    Mistake(
        "averaged-twice",
        lambda total, m: total / m / m,
        "You divide by the number of examples twice. A mean has already been divided by it.",
    ),
    Mistake(
        "multiplies-by-m",
        lambda total, m: total * m,
        "The total is multiplied by the number of examples, not divided by it. Python works from "
        "left to right, so a divisor with two factors, such as 2m, needs brackets round it.",
    ),
)
