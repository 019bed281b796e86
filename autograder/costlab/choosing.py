"""Decide by content which of a student's files is the work, and for which assignment."""

import ast
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import PurePosixPath

from costlab_kit import wording

from .authoring import Assignment, assignments
from .files import MOST_FILES, File, files_in_zip
from .program import Program
from .reader import LARGEST_FILE, Unreadable, Work, read

SET_UP = re.compile(r'^lesson = Lesson\("([\w-]+)"', re.MULTILINE)
CODE_SUFFIXES = re.compile(r"\.(ipynb|py)\b", re.IGNORECASE)


@dataclass
class Candidate:
    name: str
    work: Work
    program: Program
    notes: list[str] = field(default_factory=list)  # for the instructor

    @classmethod
    def of(cls, file: File) -> "Candidate":
        work = read(file.read())
        program = Program.of(work)
        meant_as_code = work.is_notebook or PurePosixPath(file.name).suffix.lower() == ".py"
        if not meant_as_code and not any(statement.defines for statement in program.statements):
            raise Unreadable("is not a notebook or a Python script")
        return cls(file.name, work, program)

    def assignment(self) -> Assignment | None:
        """The assignment that its set-up names, or else the one whose functions it has most of."""
        for cell in self.work.cells:
            if (named := SET_UP.search(cell.source)) and named[1] in assignments():
                return assignments()[named[1]]
        defined = {statement.defines for statement in self.program.statements}
        written = self.program.attempts().keys()

        def weight(assignment: Assignment) -> int:
            provided = {function.__name__ for function in assignment.provided}
            known = {*assignment.names, *(provided if defined & {*assignment.names} else ())}
            return len(known & written) + len(known & defined)

        # A later lesson provides some of an earlier one's names, so it wins a tie.
        best = max(reversed(assignments().values()), key=weight)
        return best if weight(best) else None

    def answers(self, assignment: Assignment) -> bool:
        """Whether it has any code of the learner's for this assignment."""
        written = self.program.attempts().keys() & assignment.names
        owner = self.assignment()
        if owner and owner is not assignment:
            written -= {function.__name__ for function in owner.provided}
        return bool(written)

    def meant_for_other_than(self, assignment: Assignment) -> Assignment | None:
        owner = self.assignment()
        return owner if owner is not assignment and not self.answers(assignment) else None

    def whereabouts(self, name: str, assignment: Assignment) -> str:
        """Where an answer seems to be when it isn't where it would run."""
        header = re.compile(rf"def\s+{name}\s*\(")
        stubs = sum(s.defines == name for s in self.program.statements)
        for cell in self.work.cells:
            if cell.kind != "code" and header.search(cell.source):
                return (
                    f"There is code for `{name}` in a {cell.kind.title()} cell, which doesn't run. "
                    "Change it to a Code cell."
                )
        code = "\n".join(cell.source for cell in self.work.cells if cell.kind == "code")
        if len(header.findall(code)) > stubs:
            return (
                f"There is code for `{name}` in a place that doesn't run or doesn't last: in a "
                "comment or a string, under a magic such as `%%writefile`, or indented inside "
                "something else. Start its `def` in the first column of a Code cell."
            )
        known = {name for other in assignments().values() for name in other.names}
        own = {other.lower(): other for other in self.program.attempts() if other not in known}
        for close in get_close_matches(name, own, 1, 0.7):
            if get_close_matches(close, assignment.names, 1) == [name]:
                return f"There is a function called `{own[close]}`, but it has to be `{name}`."
        return ""


def choose(files: Sequence[File], assignment: Assignment) -> Candidate:
    """The one file that holds the student's answers. Raises Unreadable, naming the files."""
    problems: list[str] = []
    candidates = list(_candidates(files, problems))
    answering = [found for found in candidates if len(candidates) == 1 or found.answers(assignment)]
    if len(answering) > 1 and len({_functions(found.program) for found in answering}) > 1:
        names = wording.series(found.name for found in answering)
        raise Unreadable(f"It is unclear which file is the work: {names} hold different answers.")
    if problems and not any(found.answers(assignment) for found in answering):
        raise Unreadable(" ".join(problems[:5]))
    if not candidates:
        raise Unreadable("No file was submitted.")
    chosen = max(
        answering or candidates,
        key=lambda found: (found.assignment() is assignment, found.work.is_notebook),
    )
    stem = PurePosixPath(chosen.name).stem
    others = [found for found in candidates if PurePosixPath(found.name).stem != stem]
    if passed_over := [found.name for found in others if found.assignment() is assignment]:
        chosen.notes.append(f"`{chosen.name}` was graded, and not {wording.series(passed_over)}.")
    chosen.notes += [f"`{chosen.name}` was graded, but {problem}" for problem in problems[:5]]
    return chosen


def _candidates(files: Sequence[File], problems: list[str]) -> Iterator[Candidate]:
    unpacked = list(_unpacked(files, problems))
    # Other files, such as a PDF of the notebook, are looked at only if there is nothing else.
    likely = [file for file in unpacked if CODE_SUFFIXES.search(PurePosixPath(file.name).name)]
    likely = likely or unpacked
    total = sum(file.size for file in likely if file.size <= LARGEST_FILE)
    if len(unpacked) > MOST_FILES or total > 4 * LARGEST_FILE:
        raise Unreadable(
            f"The submission is over the limit of {MOST_FILES:,} files, or of "
            f"{4 * LARGEST_FILE // 10**6} MB of notebooks and scripts."
        )
    for file in likely:
        try:
            yield Candidate.of(file)
        except Unreadable as problem:
            problems.append(f"`{file.name}` {problem}.")


def _unpacked(files: Iterable[File], problems: list[str]) -> Iterator[File]:
    """The files, with each zip replaced by its members. A zip inside that stays shut."""
    room = 2 * LARGEST_FILE
    for file in files:
        if not file.name.lower().endswith(".zip") or file.size > room:
            yield file
            continue
        room -= file.size
        try:
            yield from files_in_zip(io.BytesIO(file.read()), f"{file.name}/")
        except Unreadable as problem:
            problems.append(f"`{file.name}` {problem}.")


def _functions(program: Program) -> frozenset[tuple[str, str]]:
    """Equal for a notebook and its export as a script."""
    return frozenset(
        (name, ast.dump(found.node) if found else "") for name, found in program.attempts().items()
    )
