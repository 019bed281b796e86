"""What the exercises of `absolute-error` are tried on."""

from collections.abc import Iterator
from random import Random

from common.coincidences import ALL, ERRORS, EVERYWHERE, LINE, NOTHING, OBSERVATIONS
from common.inputs import Array, line_scale, samples
from common.trials import Trials
from costlab import Case

SINGLE_INPUTS = [  # x, w, b
    Case((0.0, -1.5, 2.0), where="x is 0"),
    Case((1.0, 3.0, -5.0), where="x is 1"),
    Case((-1.0, 3.0, 5.0), where="x is -1"),
    Case((3.0, 3.0, 3.0), where="x, w and b are equal"),
    Case((3.0, 2.0, 6.0), where="w times x equals b"),
    Case((3.0, 2.0, -6.0), where="the prediction is 0"),
    Case((0.0, 3.0, 0.0), where="x and b are 0"),
    Case((0.0, 0.0, 2.0), where="x and w are 0"),
    Case((0.0, 0.0, 0.0), where="every number is 0"),
    Case((3e6, 2.5e-6, -3.0), where="x is very large"),
    *(Case((4.5, line.w, line.b), where=line.kind) for line in LINE),
]
SINGLE_PAIRS = [  # y_hat, y
    Case((2.5, 2.5), where="the prediction is exact"),
    Case((-3.0, -3.0), where="the prediction is exact"),
    Case((-1.5, -4.0), where="both numbers are negative"),
    Case((-4.0, -1.5), where="both numbers are negative"),
    *(Case((0.0, y), where="the prediction is 0") for y in (3.0, -3.0)),
    *(Case((y_hat, 0.0), where="the observation is 0") for y_hat in (3.0, -3.0)),
    *(Case((y_hat, 3.0), where="the error is 1") for y_hat in (2.0, 4.0)),
    Case((0.0, 0.0), where="both numbers are 0"),
    *(Case((-y, y), where="the prediction is minus the observation") for y in (1.0, -1.0)),
    Case((4.0000001, 4.0), where="the prediction is very nearly exact"),
    Case((1e10, 1e10 + 3), where="the values are huge and the error small"),
]


def single_inputs(random: Random, for_practice: bool) -> Iterator[Case]:
    for sample in samples(random, for_practice):
        yield Case((float(sample.x[0]), sample.w, sample.b), where=_of_numbers(sample.kind))
    yield from SINGLE_INPUTS


def single_pairs(random: Random, for_practice: bool) -> Iterator[Case]:
    for sample in samples(random, for_practice):
        yield Case((_trimmed(sample.y_hat[0]), float(sample.y[0])), where=_of_numbers(sample.kind))
    yield from SINGLE_PAIRS


def paired_arrays(random: Random, for_practice: bool) -> Iterator[Case]:
    for sample in *samples(random, for_practice), *ERRORS, *EVERYWHERE, *OBSERVATIONS, NOTHING:
        yield Case(([*map(_trimmed, sample.y_hat)], sample.y), where=sample.kind)


def lines(random: Random, for_practice: bool) -> Iterator[Case]:
    for kind, x, y, w, b in *samples(random, for_practice), *ALL:
        yield Case((x, y, w, b), where=kind)


def _trimmed(value: float) -> float:
    return float(f"{value:.13g}")


def _of_numbers(kind: str) -> str:
    """The kind of a sample, for an exercise that is given just one of its examples."""
    return "" if "example" in kind else kind


def _pair_scale(y_hat: Array, y: Array) -> float:
    return line_scale(y_hat, y, 1, 0)


PREDICT = Trials("predict", single_inputs, lambda x, w, b: line_scale(x, 0, w, b), seeded=(1, 2))
ABSOLUTE_ERROR = Trials("absolute_error", single_pairs, _pair_scale, seeded=(0, 1))
TOTAL_ABSOLUTE_ERROR = Trials(
    "total_absolute_error",
    paired_arrays,
    lambda y_hat, y: _pair_scale(y_hat, y) * len(y),
    seeded=(0, 1),
)
MEAN_ABSOLUTE_ERROR = Trials("mean_absolute_error", paired_arrays, _pair_scale, seeded=(0, 1))
COST = Trials("cost", lines, line_scale, seeded=(1, 2, 3))
