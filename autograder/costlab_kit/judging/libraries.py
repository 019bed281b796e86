"""Keep an answer to the standard library, NumPy, SciPy and its assignment's libraries."""

import builtins
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any, NoReturn

ALLOWED = sys.stdlib_module_names | {"__main__", "numpy", "scipy"}


class Unavailable(ModuleNotFoundError):
    """Raised with the name of the library."""


class StandIn:
    """Takes the place of something from another library, and objects only when it is used."""

    def __init__(self, library: str) -> None:
        self.library = library

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Unavailable(self.library)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("__") else Unavailable(self.library)


@contextmanager
def only_allowed(namespace: dict[str, Any], further: Collection[str] = ()) -> Iterator[None]:
    """Refuse the namespace's imports of other libraries, and hide those that it already holds."""
    real_import, allowed = builtins.__import__, ALLOWED.union(further) if further else ALLOWED

    def checked_import(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        library = name.partition(".")[0]
        if globals is namespace and library not in allowed:
            raise Unavailable(library)
        return real_import(name, globals, *args, **kwargs)

    hidden = {}
    for name, value in list(namespace.items()):
        library = _library_of(value)
        own = library.startswith("_") or library in (namespace.get("__name__"), "costlab_kit")
        if library not in allowed and not own and not issubclass(type(value), StandIn):
            hidden[name], namespace[name] = value, StandIn(library)
    builtins.__import__ = checked_import
    try:
        yield
    finally:
        builtins.__import__ = real_import
        namespace.update(hidden)


def _library_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    owner = value if isinstance(value, FunctionType | type) else type(value)
    return str(owner.__module__ or "builtins").partition(".")[0]
