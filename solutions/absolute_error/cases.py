"""What the exercises of `absolute-error` are tried on."""

from collections.abc import Iterator
from random import Random

from costlab.authoring import Trial

from ..coincidences import ALL, ERRORS, EVERYWHERE, LINE, NOTHING, OBSERVATIONS
from ..inputs import samples

SINGLE_INPUTS = [  # x, w, b
    Trial((0.0, -1.5, 2.0), "x is 0"),
    Trial((1.0, 3.0, -5.0), "x is 1"),
    Trial((-1.0, 3.0, 5.0), "x is -1"),
    Trial((3.0, 3.0, 3.0), "x, w and b are equal"),
    Trial((3.0, 2.0, 6.0), "w times x equals b"),
    Trial((3.0, 2.0, -6.0), "the prediction is 0"),
    Trial((0.0, 3.0, 0.0), "x and b are 0"),
    Trial((0.0, 0.0, 2.0), "x and w are 0"),
    Trial((0.0, 0.0, 0.0), "every number is 0"),
    Trial((3e6, 2.5e-6, -3.0), "x is very large"),
    *(Trial((4.5, line.w, line.b), line.kind) for line in LINE),
]
SINGLE_PAIRS = [  # y_hat, y
    Trial((2.5, 2.5), "the prediction is exact"),
    Trial((-3.0, -3.0), "the prediction is exact"),
    Trial((-1.5, -4.0), "both numbers are negative"),
    Trial((-4.0, -1.5), "both numbers are negative"),
    *(Trial((0.0, y), "the prediction is 0") for y in (3.0, -3.0)),
    *(Trial((y_hat, 0.0), "the observation is 0") for y_hat in (3.0, -3.0)),
    *(Trial((y_hat, 3.0), "the error is 1") for y_hat in (2.0, 4.0)),
    Trial((0.0, 0.0), "both numbers are 0"),
    *(Trial((-y, y), "the prediction is minus the observation") for y in (1.0, -1.0)),
    Trial((4.0000001, 4.0), "the prediction is very nearly exact"),
    Trial((1e10, 1e10 + 3), "the values are huge and the error small"),
]


def single_inputs(random: Random, tidy: bool) -> Iterator[Trial]:
    for sample in samples(random, tidy):
        yield Trial((float(sample.x[0]), sample.w, sample.b), _of_numbers(sample.kind))
    yield from SINGLE_INPUTS


def single_pairs(random: Random, tidy: bool) -> Iterator[Trial]:
    for sample in samples(random, tidy):
        yield Trial((_trimmed(sample.y_hat[0]), float(sample.y[0])), _of_numbers(sample.kind))
    yield from SINGLE_PAIRS


def paired_arrays(random: Random, tidy: bool) -> Iterator[Trial]:
    for sample in *samples(random, tidy), *ERRORS, *EVERYWHERE, *OBSERVATIONS, NOTHING:
        yield Trial(([*map(_trimmed, sample.y_hat)], sample.y), sample.kind)


def lines(random: Random, tidy: bool) -> Iterator[Trial]:
    for kind, x, y, w, b in *samples(random, tidy), *ALL:
        yield Trial((x, y, w, b), kind)


def _trimmed(value: float) -> float:
    return float(f"{value:.13g}")


def _of_numbers(kind: str) -> str:
    """The kind of a sample, for an exercise that is given just one of its examples."""
    return "" if "example" in kind else kind
