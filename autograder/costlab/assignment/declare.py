"""What an author writes in `exercises.py`."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar, overload

from numpy.random import Generator

from costlab_kit.judging.model import Args, Case, Symptom, Test

Function = TypeVar("Function", bound=Callable[..., Any])
GivenCases = Iterable[Args | Case]


@dataclass(frozen=True)
class Mistake:
    """A working wrong function. Without advice, it is one that general diagnosis has to name."""

    label: str
    function: Callable[..., Any]
    advice: str = ""
    reteach: str = ""


@dataclass
class exercise:
    """Makes the function below it a reference answer. Its `def` line and docstring are the stub."""

    examples: GivenCases = ()
    _: KW_ONLY
    inputs: Callable[[Generator], Args | Case] | None = None
    draws: int = 90  # from `inputs`; a third of them are practice cases
    hidden: GivenCases | Callable[[int], GivenCases] = ()  # a function takes the seed
    points: float = 2.0
    hints: Sequence[str] = ()
    may_change_arguments: bool = False
    rtol: float = 1e-9
    atol: float | None = None  # by default it follows the data's scale
    accept: Test | None = None
    cost: Test | None = None  # with `accept`, what a result is to make least
    mistakes: Sequence[Mistake | Symptom] = ()
    returns: str = ""  # in words, for messages
    parts: Sequence[str] = ()  # the names of a tuple's parts
    reteach: str = ""  # for the class report, when a mistake has no topic of its own

    def __post_init__(self) -> None:
        if callable(self.examples) or not (self.examples or self.inputs):
            raise ValueError("this exercise has no cases: give it `examples`, `inputs` or both")
        if isinstance(self.hints, str):
            self.hints = [self.hints]
        for name in "points", "draws", "rtol", "atol":
            amount = getattr(self, name)
            is_number = isinstance(amount, int | float) and 0 <= amount < math.inf
            if not (is_number or (name, amount) == ("atol", None)):
                raise ValueError(f"`{name}` has to be a number that is 0 or more")
        for name in "inputs", "accept", "cost":
            if not callable(getattr(self, name) or print):
                raise ValueError(f"`{name}` has to be a function")
        for name, kinds in LISTS.items():
            items = getattr(self, name)
            if not isinstance(items, list | tuple) or not all(isinstance(i, kinds) for i in items):
                wanted = " or ".join(f"`{kind.__name__}`" for kind in kinds)
                raise ValueError(f"`{name}` has to be a list of {wanted}")

    def __call__(self, function: Function) -> Function:
        _declared.get(Declared()).exercises.append((function, self))
        return function


LISTS = {"hints": (str,), "parts": (str,), "mistakes": (Mistake, Symptom)}


@overload
def provide(function: Function, /) -> Function: ...
@overload
def provide(**data: Any) -> None: ...
def provide(function: Any = None, /, **data: Any) -> Any:
    """Puts the function below it, or the named values, into the students' set-up."""
    if function is not None and not hasattr(function, "__name__"):
        raise ValueError("a provided value needs a name, as in `provide(heights=...)`")
    _declared.get(Declared()).provided.update(
        data | ({function.__name__: function} if function else {})
    )
    return function


@dataclass
class Declared:
    exercises: list[tuple[Any, exercise]] = field(default_factory=list)
    provided: dict[str, Any] = field(default_factory=dict)


_declared: ContextVar[Declared] = ContextVar("declared")


@contextmanager
def recording() -> Iterator[Declared]:
    """What is declared meanwhile. At other times, such as in an author's own tests, nothing is."""
    token = _declared.set(declared := Declared())
    try:
        yield declared
    finally:
        _declared.reset(token)
