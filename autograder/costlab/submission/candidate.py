"""One file that may be a student's work: which assignment it is for, and what it answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from ..assignment.catalogue import is_lesson, lessons
from ..assignment.model import Assignment
from .compiling import SET_UP, Place
from .files import File
from .program import Program
from .reader import Cell, Unreadable, Work, read

MOST_MISPLACED = 5  # in one cell


@dataclass(frozen=True, eq=False)
class Candidate:
    file: File
    work: Work
    program: Program

    @classmethod
    def of(cls, file: File, assignment: Assignment | None = None) -> "Candidate":
        work = read(file.read())
        libraries = assignment.set_up.libraries if assignment else ()
        provided = assignment.set_up.names if assignment and not assignment.published else ()
        shown = assignment.demonstrations if assignment else ()
        program = Program(work.code, libraries, provided, shown)
        meant_as_code = work.is_notebook or PurePosixPath(file.name).suffix.lower() == ".py"
        if not meant_as_code and not any(statement.defines for statement in program.statements):
            raise Unreadable("is not a notebook or a Python script")
        return cls(file, work, program)

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def _set_up(self) -> re.Match[str] | None:
        return next(filter(None, (SET_UP.search(cell.source) for cell in self.work.cells)), None)

    @property
    def set_up_for(self) -> str | None:
        return self._set_up[1] if self._set_up else None

    def owner(self, *own: Assignment) -> str | None:
        """The assignment that its set-up names, or else the one whose functions it has most of."""
        if self.set_up_for:
            return self.set_up_for
        defined = {statement.defines for statement in self.program.statements}
        written = self.program.attempts().keys()

        def weight(assignment: Assignment) -> int:
            provided = assignment.set_up.functions if defined & {*assignment.names} else ()
            known = {*assignment.names, *provided}
            return len(known & written) + len(known & defined)

        # A later lesson provides some of an earlier one's names, so it wins a tie.
        best = max(reversed(_known(*own).values()), key=weight)
        return best.name if weight(best) else None

    def answers(self, assignment: Assignment) -> bool:
        """Whether it has any code of the learner's for this assignment."""
        written = self.program.attempts().keys() & assignment.names
        if (owner := self.owner(assignment)) != assignment.name:
            # What another assignment's set-up provides may have the name of an exercise here.
            before = self._set_up.string[: self._set_up.start()] if self._set_up else ""
            written -= {*re.findall(r"^def (\w+)", before, re.MULTILINE)}
            written -= (
                {*lessons()[owner].set_up.functions} if owner and owner in lessons() else set()
            )
        return bool(written)

    def may_share_names_with(self, assignment: Assignment) -> bool:
        """Whether it is another assignment's handout, whose exercises may be named like these."""
        are_lessons = is_lesson(assignment) and self.set_up_for in lessons()
        return self.set_up_for not in (None, assignment.name) and not are_lessons

    def is_for(self, assignment: Assignment) -> bool:
        return self.owner(assignment) == assignment.name or self.answers(assignment)

    def meant_for_other_than(self, assignment: Assignment) -> str | None:
        return None if self.is_for(assignment) else self.owner(assignment)

    def misplaced(self, name: str) -> Iterator[tuple[Cell, Place]]:
        """Definitions that don't run, as in a Markdown cell or a comment."""
        header = re.compile(rf"def\s+{name}\s*\(")
        running = [part.place for part in self.program.parts if part.statement.defines == name]
        for cell in self.work.cells:
            if found := list(header.finditer(cell.source))[-MOST_MISPLACED:]:
                lines = cell.source.split("\n")
                own = [one for one in running if one.lines == lines and cell.kind == "code"]
                for first in (cell.source.count("\n", 0, one.start()) + 1 for one in found):
                    if not any(one.first <= first <= one.last for one in own):
                        yield cell, Place(lines, first, first + _length_of_body(lines[first - 1 :]))

    def whereabouts(self, name: str, assignment: Assignment) -> str:
        """Where an answer seems to be when it isn't where it would run."""
        kinds = [cell.kind for cell, _ in self.misplaced(name)]
        if kind := next((kind for kind in kinds if kind != "code"), None):
            return (
                f"There is code for `{name}` in a {kind.title()} cell, which doesn't run. "
                "Change it to a Code cell."
            )
        if kinds:
            return (
                f"There is code for `{name}` in a place that doesn't run or doesn't last: in a "
                "comment or a string, under a magic such as `%%writefile`, or indented inside "
                "something else. Start its `def` in the first column of a Code cell."
            )
        known = {name for other in _known(assignment).values() for name in other.names}
        own = {other.lower(): other for other in self.program.attempts() if other not in known}
        for close in get_close_matches(name, own, 1, 0.7):
            if get_close_matches(close, assignment.names, 1) == [name]:
                return f"There is a function called `{own[close]}`, but it has to be `{name}`."
        return ""


def _known(*own: Assignment) -> dict[str, Assignment]:
    return {**lessons(), **{assignment.name: assignment for assignment in own}}


def _length_of_body(lines: Sequence[str]) -> int:
    """Markdown may have lost the indentation, so the first paragraph counts whatever it has."""

    def depth(text: str) -> int:
        return len(text) - len(text.lstrip("# \t"))

    paragraph = len(list(takewhile(lambda text: text.strip("#` \t"), lines[1:])))
    rest = lines[1 + paragraph :]
    return paragraph + len(list(takewhile(lambda t: not t or depth(t) > depth(lines[0]), rest)))
