"""How far from the reference's floats another right method may land, through rounding alone."""

import math
import statistics
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from costlab_kit.judging import values
from costlab_kit.judging.comparing import difference
from costlab_kit.judging.model import Args, Case
from costlab_kit.judging.values import Path

from .declare import exercise
from .folder import AuthorError

NOISE = 1e-12  # of the data's scale; summing in another order changes far less
LARGEST_FLOOR = 1e-7  # of a usual result, which may be far smaller than the data
LAST_DIGITS, MARGIN = 1e-14, 1e3
SINGLE_PRECISION = 1e-5
REST: Path = ()


def with_tolerances(
    cases: Sequence[Case], declared: exercise, result_of: Callable[[Args], Any]
) -> Iterator[Case]:
    """Each field of a tuple or dict has its own floor, or a large one would excuse the rest."""
    if any(type(case.gives) is float for case in cases):
        cases = list(map(_as_float, cases))
    counts = Counter(part for case in cases for part in {part for part, _ in _floats(case.gives)})
    fields = {part for part, count in counts.items() if count * 2 > len(cases)}
    fields = set() if declared.accept else fields
    all_sizes = [_sizes(_floats(case.gives), fields) for case in cases]
    usual = {
        part: statistics.median([sizes[part] for sizes in all_sizes if sizes.get(part)] or [0.0])
        for part in (*fields, REST)
    }
    for case, sizes in zip(cases, all_sizes, strict=True):
        is_single = _has_single_precision((case.args, case.gives))
        wobble, floors = cache(partial(_wobble, case, result_of)), {}
        for part, size in (sizes or {REST: 0.0}).items():
            if (floor := case.atol or declared.atol) is None:
                floor = NOISE * max(_largest(case.args), usual[part])
                cap = LARGEST_FLOOR * (max(size, usual[part]) or np.inf)
                if floor > cap:  # the result is truly small, or else it is what cancelling left
                    floor = min(floor, max(cap, MARGIN * _sizes(wobble(), fields).get(part, 0)))
            floors[part] = max(floor, size * (SINGLE_PRECISION if is_single else NOISE))
        rtol = max(case.rtol or declared.rtol, SINGLE_PRECISION * is_single)
        atol = floors.pop(REST, None) or min(floors.values(), default=0.0)
        wider = {part: floor for part, floor in floors.items() if floor != atol}
        yield Case(case.args, case.gives, case.where, atol, rtol, wider)


def _as_float(case: Case) -> Case:
    """The 0 that `max(0, x)` gives for a float is whole by accident."""
    is_accident = type(case.gives) is int and abs(case.gives) <= 100
    from_floats = float in map(type, values.leaves(case.args))
    return replace(case, gives=float(case.gives)) if is_accident and from_floats else case


def is_a_toss_up(case: Case, result_of: Callable[[Args], Any]) -> bool:
    """Whether its floats' last digits decide it, as in whether 1.5 * 0.2 - 0.3 is below 0."""

    def nudged(sign: int, number: float) -> float:
        """Equal numbers stay equal, and those that floats hold exactly stay as they are."""
        is_exact = not math.isfinite(number) or (number * 1024).is_integer()
        share = zlib.crc32(repr(abs(number)).encode()) / 2**32
        return number if is_exact else number * (1 + sign * NOISE * share)

    def is_no_jump(got: float, want: float, part: Path) -> bool:
        return case.close(want + (got - want) / MARGIN, want, part)

    packed = values.pack(case.args, strict=True)
    for other in (values.with_floats(partial(nudged, sign), packed) for sign in (1, -1)):
        with suppress(AuthorError):
            if other != packed and difference(
                result_of(values.unpack(other)), case.gives, is_no_jump
            ):
                return True
    return False


def _floats(value: Any, part: Path = REST) -> Iterator[tuple[Path, Any]]:
    """Each float in a result, with the keys and tuple positions that lead to it."""
    if type(value) in (dict, tuple):
        for key, item in value.items() if type(value) is dict else enumerate(value):
            yield from _floats(item, (*part, key))
    elif type(value) is list:
        for item in value:
            yield from _floats(item, part)
    else:
        yield from ((part, one) for one in values.leaves(value) if type(one) in (float, complex))


def _sizes(floats: Iterable[tuple[Path, Any]], fields: Collection[Path]) -> dict[Path, float]:
    sizes: dict[Path, float] = defaultdict(float)
    for part, number in floats:
        field = part if part in fields else REST
        sizes[field] = max(sizes[field], abs(number) if abs(number) < np.inf else 0.0)
    return dict(sizes)


def _wobble(case: Case, result_of: Callable[[Args], Any]) -> list[tuple[Path, Any]]:
    """How each float of the result moves when the last digits of the arguments do."""
    rng, moves = np.random.default_rng(0), []
    for _ in range(3):  # once, the rounding may happen to come out the same
        packed = values.with_floats(
            lambda number: number * (1 + LAST_DIGITS * rng.normal()), values.pack(case.args, True)
        )
        with suppress(AuthorError, ValueError):
            pairs = zip(_floats(case.gives), _floats(result_of(values.unpack(packed))), strict=True)
            moves += [(part, before - after) for (part, before), (_, after) in pairs]
    return moves


def _largest(value: Any) -> float:
    numbers = (abs(one) for one in values.leaves(value) if type(one) in (float, int, complex))
    return float(max((one for one in numbers if one < 1e300), default=0))


def _has_single_precision(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype in (np.float16, np.float32, np.complex64)
    parts = value.values() if type(value) is dict else value
    return type(value) in (list, tuple, dict) and any(map(_has_single_precision, parts))
