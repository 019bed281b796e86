"""A correct function in place of a learner's, which their later code can use in the same ways."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from costlab_kit.libraries import StandIn

SERIES = (list, tuple, Iterator)


class Correct(StandIn):
    def __init__(self, reference: Callable[..., Any], own: Any = None) -> None:
        self._reference, self._own = reference, own
        self._wanted = list(inspect.signature(reference).parameters)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = dict(zip(self._wanted, args, strict=False))
        given |= {name: kwargs[name] for name in self._wanted if name in kwargs}
        if len(given) < len(self._wanted):
            # Renamed keywords and defaults. Behind a decorator, only their order is known.
            with suppress(TypeError, ValueError):
                bound = inspect.signature(self._own).bind(*args, **kwargs)
                bound.apply_defaults()
                args, kwargs = bound.args, bound.kwargs
            given = dict(zip(self._wanted, [*args, *kwargs.values()], strict=False))
        arrays = {k: np.array([*v]) if isinstance(v, SERIES) else v for k, v in given.items()}
        result = self._reference(**arrays)
        return Parts(result) if type(result) is tuple else result


class Parts(NDArrayOperatorsMixin, tuple[Any, ...]):
    """A tuple that does arithmetic too, as the learner's function may have returned an array."""

    __eq__, __ne__, __hash__ = tuple.__eq__, tuple.__ne__, tuple.__hash__

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """In-place arithmetic on this, which is its own `out`, gives a new array."""
        if any(isinstance(one, Parts) for one in options.get("out", ())):
            del options["out"]
        arrays = [np.array([*one]) if isinstance(one, Parts) else one for one in inputs]
        return getattr(ufunc, method)(*arrays, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.array([*self]), name)
