"""Whether a result is the expected one, and if not, where in it the first difference lies."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .values import Path, is_sequence

# Takes the number that came back, the float expected, and the keys and tuple positions above it.
Close = Callable[[Any, Any, Path], bool]
REAL = (float, int, bool)
MOST_UNMATCHED = 300  # members of a set that are looked for among its near neighbours


class Difference(NamedTuple):
    path: Path
    got: Any
    want: Any


def difference(got: Any, want: Any, close: Close, part: Path = ()) -> Difference | None:
    """Both are plain values. Only where a float is expected does being `close` count."""
    kind = type(want)
    if kind is float:
        same = type(got) in REAL and (got == want or _is_near(got, want, close, part))
    elif not same_kind(got, want):
        same = False
    elif kind is complex:
        same = got == want or _is_near(got, want, close, part)
    elif kind is dict:
        if got.keys() == want.keys():
            return _first(((key, got[key], want[key]) for key in want), close, part, True)
        same = False
    elif kind is set or kind is frozenset:
        same = len(got) == len(want) and _pair_off(list(got - want), want - got, close)
    elif is_sequence(want):
        if _fits(got, want):
            return _first(
                zip(range(len(want)), _items(got), _items(want), strict=True),
                close,
                part,
                kind is tuple,
            )
        same = False
    else:
        same = got == want
    return None if same else Difference((), got, want)


def _is_near(got: Any, want: Any, close: Close, part: Path) -> bool:
    if want - want != 0:  # infinite, or not a number
        return got != got and want != want
    try:
        return close(got, want, part)
    except OverflowError:
        return False


def _first(entries: Any, close: Close, part: Path, are_fields: bool) -> Difference | None:
    for key, got, want in entries:
        if found := difference(got, want, close, (*part, key) if are_fields else part):
            return found._replace(path=(key, *found.path))
    return None


def _fits(got: Any, want: Any) -> bool:
    both_arrays = type(got) is type(want) is np.ndarray
    return got.shape == want.shape if both_arrays and len(got) else len(got) == len(want)


def _items(sequence: Any) -> Any:
    return sequence.tolist() if type(sequence) is np.ndarray and sequence.ndim == 1 else sequence


def _pair_off(extra: list[Any], missing: set[Any], close: Close) -> bool:
    for want in missing if len(missing) <= MOST_UNMATCHED else ():
        near = (at for at, got in enumerate(extra) if not difference(got, want, close))
        if (at := next(near, None)) is None:
            return False
        del extra[at]
    return not extra


def same_kind(got: Any, want: Any) -> bool:
    """An array stands for any sequence. Lists and tuples differ, but for pairs and floats."""
    if is_sequence(want):
        if {type(got), type(want)} != {list, tuple} or len(got) == 2:
            return is_sequence(got)
        return type(want) is tuple and any(type(one) in (float, np.ndarray) for one in want)
    for family in REAL, (set, frozenset):
        if type(want) in family:
            return type(got) in family
    return type(got) is type(want) or (type(want) is complex and type(got) in REAL)


def in_the_form_of(want: Any, got: Any) -> Any:
    """The result with the expected one's types, for an author's own test. Raises if it can't be."""
    if want is None or got is None:
        return got
    if not same_kind(got, want):
        raise TypeError
    if type(want) is tuple and len(got) == len(want):
        return tuple(map(in_the_form_of, want, _items(got)))
    if type(want) is np.ndarray:
        array = np.array(got, float if want.dtype.kind == "f" else None)
        if array.ndim != want.ndim:
            raise TypeError
        return array
    if type(want) is list and want and all(type(one) is tuple for one in want):
        return [in_the_form_of(want[0], one) for one in got]
    if is_sequence(want):
        return type(want)(got.tolist() if type(got) is np.ndarray else got)
    return type(want)(got) if type(want) in REAL and type(want)(got) == got else got
