"""The symptoms that any exercise may show, and the right steps that the wrong ones share."""

from common import slips
from common.inputs import Array, Pair
from common.slips import Function, without_the_seedlings
from common.symptoms import IN_THE_DATA
from costlab import Symptom

SUM, MEAN = without_the_seedlings(slips.SUM), without_the_seedlings(slips.MEAN)
SYMPTOMS = [
    *without_the_seedlings(IN_THE_DATA),
    Symptom(
        "lesson-size",
        "It is right only for as many examples as there are households. Take their number from "
        "the arrays that are passed in.",
        inputs=lambda *args: len(args[0]) != 235,
        code=r"\b23[45]\b",
    ),
]


# The right steps that the wrong ones are built round. They aren't taken from `exercises.py`, so
# that any exercise can be dropped there.
def centred(values: Array) -> Array:
    return values - values.mean()


def top_sum(x: Array, y: Array) -> float:
    return (centred(x) * centred(y)).sum()


def slope_of(x: Array, y: Array) -> float:
    return top_sum(x, y) / top_sum(x, x)


def line_with(slope: Function, x: Array, y: Array) -> Pair:
    return (w := slope(x, y)), y.mean() - w * x.mean()


def fit(x: Array, y: Array) -> Pair:
    return line_with(slope_of, x, y)


def errors_of(x: Array, y: Array, line: Pair) -> Array:
    return line[0] * x + line[1] - y


def mae(x: Array, y: Array, line: Pair) -> float:
    return abs(errors_of(x, y, line)).mean()
