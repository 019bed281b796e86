"""Values for what a learner's kernel has and grading lacks. An answer that uses one fails."""

import builtins
import dis
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from costlab_kit.judging.calling import Undefinable
from costlab_kit.judging.libraries import StandIn, Unavailable
from costlab_kit.judging.model import Error

from ..statement import HANDOUT_LIBRARIES
from .obstacles import SKIPPED

ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or"
OPERATIONS = "getitem setitem enter neg abs lt le gt ge"
CONVERSIONS = "float index"  # no stand-in can pass for a number
PYLAB_BUILTINS = "abs bool bytes max min pow round"  # it keeps Python's own, and not NumPy's


class Placeholder(StandIn):
    """Sends every operation to `_use`."""

    def _use(self, *args: Any) -> Any:
        raise NotImplementedError

    def _refuse(self) -> NoReturn:
        raise Unavailable(self.library)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._use()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._use()

    def __iter__(self) -> Iterator[Any]:
        """As many items as `fig, ax = ...` asks for."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self._use()] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))

    def __exit__(self, *exception: object) -> None:
        pass

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type("Base", (), {"__new__": lambda *args, **kwargs: self._use()}),)


for _name in *OPERATIONS.split(), *(side + op for op in ARITHMETIC.split() for side in ("", "r")):
    setattr(Placeholder, f"__{_name}__", lambda self, *args: self._use())
for _name in CONVERSIONS.split():
    setattr(Placeholder, f"__{_name}__", lambda self: self._refuse())


class Unset(Placeholder):
    """A name that a failed statement would have set. Using it reports that failure."""

    def __init__(self, error: Error) -> None:
        self.error = error

    def _refuse(self) -> NoReturn:
        raise Undefinable(self.error)

    def _use(self, *args: Any) -> NoReturn:
        self._refuse()

    __bool__ = _use


class Shell(Placeholder):
    """What `get_ipython` gives: magics do nothing, even inside an answer."""

    def _use(self, *args: Any) -> Any:
        return self


class Foreign(Placeholder):
    """Anything from another library. Top-level code may plot with it, and nothing happens."""

    at_top_level = False

    def _use(self, *args: Any) -> Any:
        return self if Foreign.at_top_level else self._refuse()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self._use()
        decorates = self.library in HANDOUT_LIBRARIES and args and callable(args[0])
        return args[0] if decorates or (self.library == "tqdm" and args) else result


def cause(error: Error, used: Iterable[Any]) -> Error:
    """Why a statement failed. If it used a stand-in, the real thing may well have worked."""
    for value in used:
        if isinstance(value, Unset):
            return value.error
        if isinstance(value, Foreign) and error.kind not in ("NameError", SKIPPED):
            return replace(error, kind="Unavailable", text=value.library)
    return error


def imported(module: str, wanted: Iterable[str], unset: Callable[[], set[str]]) -> Foreign:
    """A module of another library. Its `*` is every name that is used and is still `unset`."""
    stand_in = Foreign(module.partition(".")[0])
    known: dict[str, Any] = {}
    if wanted and module.endswith("pylab"):  # which passes NumPy's names on
        for source in np, np.random, np.linalg:
            known |= {name: getattr(source, name, stand_in) for name in source.__all__}
        known |= {name: getattr(builtins, name) for name in PYLAB_BUILTINS.split()}
    if "*" in wanted:
        known["__all__"] = [*known, *(unset() - vars(builtins).keys())]
    vars(stand_in).update(known)
    return stand_in
