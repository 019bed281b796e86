"""From an author's arguments to cases, each with what the reference gives."""

import inspect
import math
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from costlab_kit.judging import calling, values, wording
from costlab_kit.judging.comparing import difference, in_the_form_of
from costlab_kit.judging.model import Args, Case, Outcome, holds
from costlab_kit.judging.watchdog import watchdog

from .declare import exercise
from .folder import AuthorError, Folder, Module
from .tolerances import is_a_toss_up, with_tolerances

SECONDS = 5.0  # for a call of the author's, while other threads are at work too
MOST_CASES, FEWEST_DRAWS = 2_000, 5
PLAIN = "numbers, booleans, text, None, NumPy arrays, and lists, tuples, sets and dicts of these"


def call(function: Callable[..., Any], args: Args) -> Outcome:
    """Call an author's function in this process. It may raise anything, TooSlow included."""
    with calling.one_at_a_time, np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        watchdog.start()
        return calling.limited_call(function, args, SECONDS)


@dataclass(frozen=True)
class Cases:
    function: Callable[..., Any]
    declared: exercise
    folder: Folder
    module: Module
    declared_at: int  # the lines of the decorator and of the `def`
    defined_at: int

    @cached_property
    def practice(self) -> list[Case]:
        """A learner is shown the first that fails, so those too long to read come last."""
        if not (self._examples or self._drawn[0]):
            raise self._error("it has no cases: give it `examples`, `inputs` or both.")
        cases = self._answered(self._examples, self._drawn[0])
        if all(case.gives is None for case in cases):
            raise self.module.error(
                self.defined_at,
                f"`{self._name}` returns None for every case. Only what it returns is checked.",
            )
        return sorted(
            cases, key=lambda c: any(values.size(a) > wording.LONGEST_LIST for a in c.args)
        )

    def hidden(self, seed: int) -> list[Case]:
        if callable(self.declared.hidden):
            return self._answered(self._written_hidden(seed), self._drawn[1])
        return self._unseeded_hidden

    @cached_property
    def _unseeded_hidden(self) -> list[Case]:
        return self._answered(self._listed_hidden, self._drawn[1])

    @property
    def arguments(self) -> list[str]:
        practice, hidden = self._drawn
        return list(map(_key, [*self._examples, *practice, *hidden, *self._written_hidden(0)]))

    @cached_property
    def _examples(self) -> list[Case]:
        return self._read(self.declared.examples)

    def _written_hidden(self, seed: int) -> list[Case]:
        if not callable(self.declared.hidden):
            return self._listed_hidden
        with self._blaming():
            return self._read(self.declared.hidden(seed))

    @cached_property
    def _listed_hidden(self) -> list[Case]:
        return self._read(self.declared.hidden)

    def prove_steady(self, cases: Sequence[Case]) -> None:
        """Raise if the reference, or `inputs`, gives something else the second time."""
        if self.declared.inputs and _key(next(self._draws())) != _key(next(self._draws())):
            raise self._error("`inputs` has to take all its randomness from the `rng` it is given.")
        accept = self.declared.accept
        for case in cases:
            again = Outcome(self._result(case.args))
            if accept and not holds(accept, again, case):
                with self._blaming("in `accept`, "):
                    accept(values.fresh(again.value), case)
                problem = f"gives {wording.value(again.value)}, which its own `accept` turns down."
            elif not accept and case.difference(again.value):
                first, second = (wording.value(one, 15) for one in (case.gives, again.value))
                problem = f"varies: it gave {first}, and then {second}."
            else:
                continue
            raise self.module.error(self.defined_at, f"{self._call(case.args)} {problem}")

    @property
    def _name(self) -> str:
        return self.function.__name__

    def _call(self, args: Args) -> str:
        return f"`{wording.call(self._name, args)}`"

    def _error(self, message: str) -> AuthorError:
        return self.module.error(self.declared_at, f"for `{self._name}`, {message}")

    def _blaming(self, during: str = "") -> Any:
        return self.folder.blaming(self.module.path, self.declared_at, during)

    @cached_property
    def _drawn(self) -> tuple[list[Case], list[Case]]:
        """Practice and hidden cases. No seed changes them, so no verdict rests on one."""
        distinct: dict[str, Case] = {}
        room = 3 * values.MOST_VALUES
        for case in islice(self._draws(), min(int(self.declared.draws), MOST_CASES)):
            distinct.setdefault(_key(case), case)
            room -= values.size(case.args)
            if room < 0 and len(distinct) >= FEWEST_DRAWS:
                break
        drawn, count = list(distinct.values()), math.ceil(len(distinct) / 3)
        return sorted(drawn[:count], key=lambda case: values.size(case.args)), drawn[count:]

    def _draws(self) -> Iterator[Case]:
        rng = np.random.default_rng(zlib.crc32(self._name.encode()))
        while self.declared.inputs:
            with self._blaming(f"in the `inputs` of `{self._name}`, "):
                drawn = self.declared.inputs(rng)
            yield self._case(drawn)

    def _read(self, given: Any) -> list[Case]:
        with self._blaming(f"in the cases of `{self._name}`, "):
            cases = list(map(self._case, islice(given, MOST_CASES + 1)))
        if len(cases) > MOST_CASES:
            raise self._error(f"there are more than the limit of {MOST_CASES:,} cases.")
        return cases

    def _case(self, given: Any) -> Case:
        case = given if isinstance(given, Case) else Case(given)
        if not isinstance(case.args, tuple):
            raise self._error(
                f"a case is a {type(case.args).__name__}, but has to be a tuple of arguments. "
                "A single argument needs a comma, as in `(value,)`."
            )
        try:
            names = list(self._signature.bind(*case.args).arguments)
        except TypeError as error:
            count = f"{len(case.args)} argument{'s' * (len(case.args) != 1)}"
            raise self._error(f"a case with {count} doesn't fit its `def` line: {error}.") from None
        args = []
        for position, arg in enumerate(case.args):
            try:
                args.append(values.plain(arg, strict=True))
            except values.Uncarriable as problem:
                name = names[min(position, len(names) - 1)]
                raise self._error(_uncarriable(f"the argument `{name}`", problem)) from None
        return Case(tuple(args), case.gives, case.where, case.atol, case.rtol)

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def _result(self, args: Args) -> Any:
        try:
            got = call(self.function, args)
        except BaseException:
            with self.folder.blaming(self.module.path, self.defined_at, f"in {self._call(args)}, "):
                raise
        if got.foreign:
            problem = _uncarriable("the result", values.Uncarriable(got.foreign, got.foreign_type))
        elif got.changed is not None and not self.declared.may_change_arguments:
            names = list(self._signature.parameters)
            problem = (
                f"the reference changes its argument `{names[min(got.changed, len(names) - 1)]}`. "
                "Work on a copy, or allow it with `may_change_arguments=True`."
            )
        else:
            return got.value
        raise self.module.error(self.defined_at, f"in {self._call(args)}, {problem}")

    def _answered(self, written: Sequence[Case], drawn: Sequence[Case]) -> list[Case]:
        """A draw that rounding decides is left out, unless that is the exercise's nature."""
        given = [*written, *drawn]
        cases = [replace(case, gives=self._result(case.args)) for case in given]
        cases = self._with_worked_numbers(
            given, [*with_tolerances(cases, self.declared, self._result)]
        )
        draws = cases[len(written) :]
        clear = [
            case for case in draws if self.declared.accept or not is_a_toss_up(case, self._result)
        ]
        return [*cases[: len(written)], *(clear if len(clear) * 2 > len(draws) else draws)]

    def _with_worked_numbers(self, given: Sequence[Case], cases: Sequence[Case]) -> list[Case]:
        """Raises unless each holds. Of several right results, the worked one is then shown."""
        checked, wrong, accept = [], [], self.declared.accept
        for written, case in zip(given, cases, strict=True):
            if written.gives is not ...:
                with self._blaming(f"in the `gives` of {self._call(case.args)}, "):
                    worked = values.plain(written.gives)
                if accept and holds(accept, Outcome(worked), case):
                    case = replace(case, gives=in_the_form_of(case.gives, worked))
                elif difference(worked, case.gives, partial(_agrees_as_written, case)):
                    found, stated = (wording.value(one, 9) for one in (case.gives, worked))
                    wrong.append(f"{self._call(case.args)} gives {found}, not {stated}")
            checked.append(case)
        if wrong:
            raise self._error(f"a worked number doesn't hold: {'; '.join(wrong)}.")
        return checked


def _uncarriable(what: str, problem: values.Uncarriable) -> str:
    found, kind = problem.args
    rule = "which is past the limit" if kind == "oversized" else f"but only {PLAIN} can be carried"
    return f"{what} holds {found}, {rule}."


def _key(case: Case) -> str:
    return repr([values.pack(arg) for arg in case.args])


def _agrees_as_written(case: Case, worked: float, exact: float, part: values.Path) -> bool:
    """To the decimals that the worked number has, and two at least."""
    if type(worked) is not float or not math.isfinite(worked):
        return case.close(worked, exact, part)
    last_digit = 10.0 ** min(int(Decimal(repr(worked)).as_tuple().exponent), -2)
    return case.close(worked, exact, part) or abs(worked - exact) <= 0.5001 * last_digit
