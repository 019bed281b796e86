"""An assignment, loaded from its folder."""

import ast
import hashlib
import inspect
import re
from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any

from costlab_kit.judging import practice, syntax
from costlab_kit.judging.model import Exercise

from .declare import recording
from .folder import EXERCISES, LESSON, AuthorError, Folder, Module, place
from .reference import Reference
from .set_up import SetUp

NAME = re.compile(r"\w[\w .-]{0,99}")
EXERCISE_NAME = re.compile(r"[A-Za-z]\w{0,49}", re.ASCII)  # it names cells and files too
CODE_CELL = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
HANDOUT_NAMES = ("Lesson", "grader", "lesson", "os", "otter", "sys")


class Assignment:
    """Loading runs the author's file. All else is worked out when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.name = self.folder.path.name
        if not NAME.fullmatch(self.name):
            raise AuthorError(
                f"The folder's name, `{self.name}`, is the assignment's. It may have letters, "
                "digits, spaces, `-`, `_` and `.`."
            )
        with recording() as declared:
            module = self.folder.load(EXERCISES)
        if not declared.exercises:
            raise AuthorError(
                f"{place(module.path)} has no exercise. Put `@exercise(examples=[...])` above "
                "each reference answer."
            )
        answers: dict[str, Any] = {}
        self.set_up = SetUp(self.folder, module, declared.provided, answers.values())
        self.references: list[Reference] = []
        for function, options in declared.exercises:
            name, home = self._placed(function, module)
            self.references.append(
                Reference(name, options, self.folder, home, self.set_up, dict(answers))
            )
            answers[name] = home.names[name]

    def _placed(self, function: Any, main: Module) -> tuple[str, Module]:
        """An exercise's name, and the module that defines it."""
        inner = inspect.unwrap(function)
        home = self.folder.module_of(getattr(inner, "__globals__", None)) or main
        name, code = getattr(inner, "__name__", ""), getattr(inner, "__code__", None)
        defined = [one.name for one in home.tree.body if isinstance(one, ast.FunctionDef)]
        if getattr(inner, "__qualname__", None) not in defined:
            problem = "an exercise has to be a `def` that starts in the first column."
        elif name in self.names or inspect.unwrap(home.names[name]) is not inner:
            problem = f"the name `{name}` is used for something else too."
        elif name in HANDOUT_NAMES or name in self.set_up.provided:
            problem = f"the students' set-up uses the name `{name}`. Choose another."
        elif not EXERCISE_NAME.fullmatch(name):
            problem = "an exercise's name has up to 50 of A to Z, digits and `_`, a letter first."
        else:
            return name, home
        raise home.error(code.co_firstlineno if code else 0, problem)

    @property
    def names(self) -> list[str]:
        return [reference.name for reference in self.references]

    @property
    def max_score(self) -> float:
        return round(sum(reference.points for reference in self.references), 9)

    def reference(self, name: str) -> Reference:
        return self.references[self.names.index(name)]

    def imports(self, only: Container[str] | None = None) -> list[str]:
        """What the set-up and the references import, most answers will."""
        answers = (one.solution for one in self.references if only is None or one.name in only)
        tree = syntax.parse("\n".join([self.set_up.source, *answers]))
        return [module for node in ast.walk(tree) for module in syntax.imports(node)]

    @cached_property
    def published(self) -> bytes | None:
        """The practice file that comes with costlab, if it was made from these very files.

        Such an assignment has been proved already, and its answers are no secret.
        """
        with suppress(OSError, ImportError):
            stored = (resources.files(practice.FOLDER) / f"{self.name}.json").read_bytes()
            return stored if self.folder.digest.encode() in stored[:100] else None
        return None

    @cached_property
    def exercises(self) -> list[Exercise]:
        """For grading. What a published one's references and mistakes give is known already."""
        if not self.published:
            return [reference.exercise for reference in self.references]
        public = practice.read(self.published).exercises
        return [reference.with_reteach(public[reference.name]) for reference in self.references]

    @cached_property
    def demonstrations(self) -> set[str]:
        """The code cells of its text, if they are known to do nothing but set names and print."""
        cells = CODE_CELL.findall(self.folder.text(LESSON)) if self.published else ()
        return set(map(str.strip, cells))

    @cached_property
    def essence(self) -> str:
        """A digest of what it asks, which is the same wherever and whenever it is loaded."""
        asked = [self.set_up.source, *(reference.cases.arguments for reference in self.references)]
        return hashlib.sha256(ascii(asked).encode()).hexdigest()

    @cached_property
    def standard(self) -> str:
        """A digest that changes with the references, or with an author's cases."""
        answers = [ast.unparse(syntax.parse(one.solution)) for one in self.references]
        asked = self.set_up.source if self.published else self.essence
        return hashlib.sha256(ascii([answers, asked]).encode()).hexdigest()[:16]

    def check(self) -> None:
        """Raise for whatever is wrong with the exercises, so that no command starts on them."""
        for reference in self.references:  # first, as running one may fill a cache that it names
            _ = reference.solution
        reasons: list[str] = []
        for cases in (reference.cases for reference in self.references):
            try:
                cases.prove_steady([*cases.practice, *cases.hidden(seed=0)])
            except AuthorError as error:
                reasons += error.args
        if reasons:
            raise AuthorError(*reasons)
