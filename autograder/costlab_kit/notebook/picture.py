"""What a lesson needs to declare a picture that the learner's functions draw."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .checks import Checks

# Grading may read a file that declares pictures, and matplotlib is slow to import.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Slider:
    """A slider of whole numbers if `step` is an int."""

    label: str
    low: float
    high: float
    step: float
    start: float
    moves_backdrop: bool = False


@dataclass(frozen=True)
class Readout:
    """The words and numbers beside a frame. The table's first row is its header."""

    text: str
    table: Sequence[Sequence[str]] = ()


class LearnerCode:
    """The learner's functions, as things that always return an array of the shape asked for.

    What can't be had comes back as NaN, which matplotlib leaves out. So a picture needs no
    special cases for a function that is unwritten or broken.
    """

    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._given_up_on: set[str] = set()
        self.used: set[str] = set()
        self.gave_nothing: set[str] = set()

    def call(self, name: str, *arguments: object, shape: tuple[int, ...] = ()) -> Array:
        return np.asarray(self.map(name, [arguments], shape)[0])

    def map(
        self, name: str, calls: Sequence[tuple[object, ...]], shape: tuple[int, ...] = ()
    ) -> Array:
        values = np.full((len(calls), *shape), np.nan)
        self.used.add(name)
        if name in self._given_up_on:
            return values
        for i, outcome in enumerate(self._checks.call(name, calls)):
            if outcome.array is not None and outcome.array.size == math.prod(shape):
                values[i] = outcome.array.reshape(shape)
            else:
                self.gave_nothing.add(name)
            if outcome.fatal:  # A function that hangs would stall every frame.
                self._given_up_on.add(name)
        return values


Update = Callable[..., Readout]
Prepare = Callable[["Figure", LearnerCode], Update]


@dataclass(frozen=True)
class Picture:
    """`prepare` draws what stays still, and returns an update that takes the sliders' values.

    Whatever the update adds to the axes lasts for one frame, and its labels make the legend.
    """

    prepare: Prepare
    description: str
    needs: Mapping[str, str]
    sliders: Sequence[Slider]
    size: tuple[float, float]


def picture(
    *,
    needs: Mapping[str, str],
    sliders: Sequence[Slider] = (),
    size: tuple[float, float] = (5.2, 3.9),
) -> Callable[[Prepare], Picture]:
    """Declare a picture. `needs` maps each exercise to what it adds; the docstring is alt text."""
    return lambda prepare: Picture(prepare, prepare.__doc__ or "", needs, sliders, size)
