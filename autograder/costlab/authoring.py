"""What an assignment's author writes in `solutions/`, and the catalogue of those assignments."""

import ast
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import costlab_lessons
from costlab_kit import syntax, wording
from costlab_kit.calling import plain
from costlab_kit.model import Args, Case

from . import CostlabError

Function = Callable[..., Any]
NOISE = 1e-12  # of the data's scale; summing in another order changes far less


@dataclass(frozen=True)
class Trial:
    args: Args  # lists become arrays
    kind: str = ""  # what is unusual here, to follow the word "where"
    worked: Any = None  # the result as worked out without the reference


@dataclass(frozen=True)
class Mistake:
    """A working wrong function. Without advice, it is one that general diagnosis has to name."""

    label: str
    function: Function
    advice: str = ""
    reteach: str = ""


def through(mistakes: Iterable[Mistake], whole: Function) -> list[Mistake]:
    """Mistakes in one step as mistakes in the whole, which takes that step as first argument."""
    return [replace(slip, function=partial(whole, slip.function)) for slip in mistakes]


def about(reteach: str, *mistakes: Mistake) -> list[Mistake]:
    return [replace(slip, reteach=reteach) for slip in mistakes]


@dataclass(frozen=True)
class Task:
    """The one declaration of an exercise."""

    answer: Function  # its name, parameters and docstring are the stub's
    returns: str
    hints: Sequence[str]
    reteach: str  # for the class report, when a mistake has no topic of its own
    examples: Sequence[Trial]  # the first practice cases: small ones, for messages to quote
    trials: Callable[[Random, bool], Iterable[Trial]]  # the flag asks for practice cases
    seeded: Sequence[str]  # the parameters in y's units, which the seed stretches together
    scale: Function  # from the arguments to the size of the terms that make up the result
    mistakes: Sequence[Mistake]
    parts: Sequence[str] = ()
    rule: str | None = None  # a Rule in public/rules.py, if several results are right
    slack: float = 1e-7  # in place of NOISE on hidden cases, so no seed can tip a close call
    points: float = 2.0

    @property
    def name(self) -> str:
        return self.answer.__name__

    @property
    def solution(self) -> str:
        return learner_source(self.answer)

    @property
    def head(self) -> str:
        """The `def` line and the docstring."""
        docstring = syntax.parse(self.solution).body[0].body[0]  # type: ignore[attr-defined]
        return "\n".join(self.solution.splitlines()[: docstring.end_lineno])

    @property
    def stub(self) -> str:
        return f"{self.head}\n    # YOUR CODE HERE\n    raise NotImplementedError()"

    def case(self, trial: Trial, noise: float = NOISE) -> Case:
        args = tuple(np.array(a, float) if np.ndim(a) else a for a in trial.args)
        want = plain(self.answer(*args) if trial.worked is None else trial.worked)
        floor = noise * (max(float(self.scale(*args)), *map(abs, want.numbers)) or 1)
        return Case(args, want, floor, trial.kind)

    def practice_trials(self) -> list[Trial]:
        """A learner is shown the first that fails, so those too long to read come last."""
        trials = [*self.examples, *self.trials(Random(f"practice {self.name}"), True)]
        return sorted(
            trials, key=lambda trial: max(map(np.size, trial.args)) > wording.LONGEST_LIST
        )

    def hidden_cases(self, seed: int) -> list[Case]:
        """Fixed trials, in units of y that the seed changes by a few parts in a thousand.

        That spoils a result learnt by heart, but moves no size, sign, zero or tie, so it decides
        no other verdict. The factor has few bits, so small whole numbers stay exact under it.
        """
        stretch = 1 + Random(f"{seed} {self.name}").randrange(2**18, 2**20) / 2**28
        names = inspect.signature(self.answer).parameters
        cases = []
        for trial in self.trials(Random(f"hidden {self.name}"), False):
            args = tuple(
                np.multiply(arg, stretch).tolist() if name in self.seeded else arg
                for name, arg in zip(names, trial.args, strict=True)
            )
            cases.append(self.case(Trial(args, trial.kind), self.slack))
        return cases


@dataclass(frozen=True)
class Assignment:
    name: str
    number: int  # its place in the course
    tasks: Sequence[Task]
    data: str  # source that defines the lesson's data
    provided: Sequence[Function] = ()
    preload: Sequence[str] = ()  # slow imports that most answers need

    @property
    def names(self) -> list[str]:
        return [task.name for task in self.tasks]

    @property
    def package(self) -> str:
        return f"costlab_lessons.{self.name.replace('-', '_')}"

    @property
    def folder(self) -> Path:
        return Path(import_module(self.package).__path__[0])

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks)

    @property
    def set_up(self) -> str:
        """Source for what every answer may take for granted."""
        return "\n\n\n".join([self.data, *map(learner_source, self.provided)])


@cache
def learner_source(function: Function) -> str:
    """A function's source without annotations, which would be one more thing to learn."""
    source = inspect.getsource(function)
    node = syntax.parse(source).body[0]
    assert isinstance(node, ast.FunctionDef)
    body = source.splitlines()[node.body[0].lineno - 1 :]
    return "\n".join([f"def {node.name}({', '.join(syntax.parameters(node))}):", *body])


@cache
def assignments() -> dict[str, Assignment]:
    """Every folder of `solutions/`, in the course's order."""
    folders = [
        found.name for found in pkgutil.iter_modules(costlab_lessons.__path__) if found.ispkg
    ]
    loaded = [import_module(f"costlab_lessons.{name}.exercises").ASSIGNMENT for name in folders]
    return {found.name: found for found in sorted(loaded, key=lambda found: found.number)}


def assignment_named(name: str) -> Assignment:
    if name not in assignments():
        raise CostlabError(wording.unknown("assignment", name, assignments()))
    return assignments()[name]


def task_named(name: str) -> tuple[Assignment, Task]:
    known = {task.name: (owner, task) for owner in assignments().values() for task in owner.tasks}
    if name not in known:
        raise CostlabError(wording.unknown("exercise", name, known))
    return known[name]
