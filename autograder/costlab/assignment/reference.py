"""One exercise as its author has it: the answer, its stub, and the cases that follow from it."""

import ast
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from costlab_kit.judging import syntax, wording
from costlab_kit.judging.model import Exercise, Symptom

from . import writing
from .cases import Cases
from .declare import Mistake, exercise
from .derived import derived_mistakes
from .excerpt import Excerpt, joined
from .fingerprints import fingerprint
from .folder import AuthorError, Folder, Module
from .set_up import SetUp


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    declared: exercise
    folder: Folder
    module: Module
    set_up: SetUp
    earlier: Mapping[str, Any]  # the functions of the exercises before it

    @property
    def function(self) -> Any:
        return self.module.names[self.name]

    @property
    def points(self) -> float:
        return float(self.declared.points)

    @property
    def mistakes(self) -> list[Mistake]:
        return [one for one in self.declared.mistakes if isinstance(one, Mistake)]

    @cached_property
    def node(self) -> ast.FunctionDef:
        functions = (one for one in self.module.tree.body if isinstance(one, ast.FunctionDef))
        return [one for one in functions if one.name == self.name][-1]

    def error(self, message: str) -> AuthorError:
        return self.module.error(self.node.lineno, message)

    @cached_property
    def written(self) -> writing.Written:
        return writing.function(self.node, self.module, self.set_up.names)

    @cached_property
    def excerpt(self) -> Excerpt:
        """The function, after the private things that it needs."""
        excerpt = Excerpt(self.folder, self.set_up.names | dict(self.earlier))
        excerpt.take(self.name, self.module, (self.module, self.node.lineno))
        return excerpt

    @property
    def helpers(self) -> str:
        return joined(self.excerpt.parts[:-1])

    @property
    def solution(self) -> str:
        """What would pass, typed into the handout."""
        return str(self.excerpt)

    @property
    def stub(self) -> str:
        _, head, _, indent = self.written
        return f"{head}\n{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError()"

    @cached_property
    def cases(self) -> Cases:
        first_line = min([self.node.lineno, *(one.lineno for one in self.node.decorator_list)])
        return Cases(
            self.function, self.declared, self.folder, self.module, first_line, self.node.lineno
        )

    @property
    def _reads_data(self) -> bool:
        """Itself, or through any function that it may call."""
        known = map(inspect.unwrap, filter(callable, self.excerpt.names.values()))
        own = (one for one in known if self.folder.module_of(getattr(one, "__globals__", None)))
        return any(
            name in self.set_up.data for one in own for name in syntax.mentioned(one.__code__)
        )

    @cached_property
    def exercise(self) -> Exercise:
        declared, words = self.declared, set(re.findall(r"\w+", self.solution))
        cases = self.cases.practice
        kinds = dict.fromkeys(wording.kind(case.gives) for case in cases)
        plain = Exercise(
            name=self.name,
            parameters=list(inspect.signature(self.function).parameters),
            returns=declared.returns or " or ".join(kinds),
            parts=declared.parts,
            hints=declared.hints,
            points=self.points,
            may_change_arguments=declared.may_change_arguments,
            libraries=self.set_up.libraries,
            unrelated_data=[name for name in self.set_up.data if name not in words],
            provided=self.set_up.function_codes,
            reads_data=self._reads_data,
            cases=cases,
            accept=declared.accept,
            cost=declared.cost,
            symptoms=self._symptoms,
        )
        advised = [fingerprint(mistake, plain) for mistake in self.mistakes if mistake.advice]
        others = (
            ()
            if advised
            else derived_mistakes(self.name, self.solution, self.set_up.source, self.earlier)
        )
        derived = [replace(fingerprint(one, plain), is_derived=True) for one in others]
        return replace(plain, fingerprints=advised + derived)

    def with_reteach(self, public: Exercise) -> Exercise:
        """The exercise as students get it, with the words that are for the instructor put back."""
        advised = (mistake for mistake in self.mistakes if mistake.advice)
        fingerprints = [
            replace(known, cause=known.cause._replace(reteach=mistake.reteach))
            for known, mistake in zip(public.fingerprints, advised, strict=True)
        ]
        return replace(public, symptoms=self._symptoms, fingerprints=fingerprints)

    @property
    def _symptoms(self) -> list[Symptom]:
        return [one for one in self.declared.mistakes if isinstance(one, Symptom)]
