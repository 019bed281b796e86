"""A correct function in place of a learner's, which their later code can use in the same ways."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from costlab_kit.judging.libraries import StandIn
from costlab_kit.judging.values import fresh

SERIES = (list, tuple, Iterator)


class Takes(NamedTuple):
    numbers: Collection[str]  # the parameters that an exercise's cases always give a number
    arrays: Collection[str]
    lists: Collection[str]
    plainly: bool  # whether it gets copies of its arguments, and returns a mere tuple


class Correct(StandIn):
    def __init__(self, reference: Callable[..., Any], takes: Takes, own: Any = None) -> None:
        self._reference, self._takes, self._own = reference, takes, own
        self._signature = inspect.signature(reference)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        try:
            bound = self._signature.bind(*args, **kwargs)
        except TypeError:
            bound = self._signature.bind(*self._by_position(args, kwargs))
        given = bound.arguments
        if self._takes.plainly:
            given.update(fresh(given))
        for name in given.keys() & {*self._takes.numbers, *self._takes.arrays}:
            if isinstance(given[name], SERIES):
                given[name] = _as_array(given[name])
        for name in given.keys() & {*self._takes.lists}:
            if isinstance(given[name], np.ndarray):
                given[name] = given[name].tolist()
        try:
            result = self._reference(*bound.args, **bound.kwargs)
        except (TypeError, ValueError):
            if not (many := [name for name in self._takes.numbers if np.ndim(given.get(name, 0))]):
                raise
            return self._one_by_one(bound, many)
        is_numeric = type(result) is tuple and all(isinstance(part, float) for part in result)
        return Parts(result) if is_numeric and result and not self._takes.plainly else result

    def _by_position(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        """For a learner's function that has renamed parameters, more of them, or defaults."""
        wanted = list(self._signature.parameters)
        given = dict(zip(wanted, args, strict=False)) | kwargs
        if given.keys() >= {*wanted}:
            return [given[name] for name in wanted]
        with suppress(TypeError, ValueError):  # behind a decorator, only their order is known
            bound = inspect.signature(self._own).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, bound.kwargs
        return [*args, *kwargs.values()][: len(wanted)]

    def _one_by_one(self, bound: inspect.BoundArguments, many: list[str]) -> Any:
        """The learner's own function may have taken arrays where the reference takes numbers."""
        together = np.broadcast(*(bound.arguments[name] for name in many))
        results = []
        for numbers in together if many[1:] else zip(bound.arguments[many[0]].flat):
            bound.arguments.update(zip(many, (one.item() for one in numbers), strict=True))
            results.append(self._reference(*bound.args, **bound.kwargs))
        return np.reshape(results, together.shape + np.shape(results)[1:])


def _as_array(series: Any) -> Any:
    """Unless it holds something other than numbers."""
    series = [*series] if isinstance(series, Iterator) else series
    with suppress(ValueError):
        if (array := np.array([*series])).dtype.kind in "biuf":
            return array
    return series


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
