"""How the lessons turn their samples into practice cases and hidden ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from costlab import Case

NOISE = 1e-12  # of the data's scale; summing in another order changes far less
LOOSER = 1e-7  # on hidden cases, so that no seed can tip a close call


@dataclass(frozen=True)
class Trials:
    name: str
    draw: Callable[[Random, bool], Iterable[Case]]  # the flag asks for practice cases
    scale: Callable[..., Any]  # from the arguments to the size of the terms in the result
    seeded: Sequence[int]  # the positions of the arguments that are in y's units
    slack: float = LOOSER

    def practice(self, *first: Case) -> Iterator[Case]:
        """The `first` cases are small ones, for messages to quote."""
        for case in *first, *self.draw(Random(f"practice {self.name}"), True):
            yield self._with_arrays(case, NOISE)

    def hidden(self, seed: int) -> Iterator[Case]:
        """Fixed cases, in units of y that the seed changes by a few parts in a thousand.

        That spoils a result learnt by heart, but moves no size, sign, zero or tie, so it decides
        no other verdict. The factor has few bits, so small whole numbers stay exact under it.
        """
        stretch = 1 + Random(f"{seed} {self.name}").randrange(2**18, 2**20) / 2**28
        for case in self.draw(Random(f"hidden {self.name}"), False):
            args = tuple(
                np.multiply(arg, stretch).tolist() if at in self.seeded else arg
                for at, arg in enumerate(case.args)
            )
            yield self._with_arrays(Case(args, where=case.where, rtol=LOOSER), self.slack)

    def _with_arrays(self, case: Case, noise: float) -> Case:
        args = tuple(np.array(arg, float) if np.ndim(arg) else arg for arg in case.args)
        return replace(case, args=args, atol=noise * (float(self.scale(*args)) or 1))
