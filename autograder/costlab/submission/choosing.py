"""Decide by content which of a student's files is the work."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

from costlab_kit.judging import wording

from ..assignment.model import Assignment
from . import names
from .candidate import Candidate
from .files import MOST_FILES, File
from .reader import LARGEST_FILE, Unreadable

MOST_READ = 4 * LARGEST_FILE  # bytes of one student's
MOST_PARSED = 1_000_000  # characters of code; after that, only files that name an exercise
MOST_CAUSES = 10
CHECKPOINTS = ".ipynb_checkpoints/"


class Standing(IntEnum):
    """A file's claim to be the work, best first. It counts only among files that hold answers."""

    CODE = auto()
    OTHER = auto()
    BACKUP = auto()
    ASIDE = auto()


class Problem(NamedTuple):
    file: str
    why: str
    may_be_work: bool  # even when another file holds answers

    @property
    def cause(self) -> str:
        return f"`{self.file}` {self.why}."


def choose(files: Sequence[File], assignment: Assignment) -> tuple[Candidate, list[str]]:
    """The one file with the student's answers, and notes on the rest. Raises Unreadable."""
    candidates, problems = _read(files, assignment)
    ours = [one for one in candidates if not one.may_share_names_with(assignment)]
    if any(one.answers(assignment) for one in ours):
        candidates = ours
    answering = [found for found in candidates if found.answers(assignment)]
    best = _preferred(answering, assignment)
    if best and not _may_only_quote(best[0], candidates, problems, assignment):
        if len(best) > 1 and len({_functions(found) for found in best}) > 1:
            unclear = (
                f"It is unclear which file is the work: {_series(best)} hold different answers."
            )
            raise Unreadable(unclear + _also([one for one in answering if one not in best]))
        # A checkpoint is only an earlier save, and a PDF most likely a print of what was graded.
        candidates = [one for one in candidates if CHECKPOINTS not in one.name]
        problems = [one for one in problems if one.may_be_work or _is_apart(one.file, best[0].name)]
    elif problems or not (best := _preferred([c for c in candidates if c not in best], assignment)):
        causes = " ".join(one.cause for one in problems[:MOST_CAUSES]) or "No file was submitted."
        raise Unreadable(causes + _also(answering))
    chosen = max(
        best, key=lambda one: (one.owner(assignment) == assignment.name, one.work.is_notebook)
    )
    notes = []
    if others := [one for one in candidates if _is_worth_naming(one, chosen, assignment)]:
        notes.append(f"`{chosen.name}` was graded, and not {_series(others)}.")
    notes += [f"`{chosen.name}` was graded, but {p.cause}" for p in problems[:MOST_CAUSES]]
    return chosen, notes


def attempts_in(
    files: Iterable[File], assignment: Assignment, hidden: bool = False
) -> list[Candidate]:
    """The files that hold the assignment's functions, answered or not, whoever sent them."""
    found: list[Candidate] = []
    for file in files:
        with suppress(Exception):  # grading reports a fault, in that student's row alone
            if names.ZIP.search(file.name) or _defines_an_exercise(file, assignment):
                found += [one for one in _read([file], assignment)[0] if one.is_for(assignment)]
    return [one for one in found if hidden or not one.file.hidden]


def _preferred(candidates: Sequence[Candidate], assignment: Assignment) -> list[Candidate]:
    """Those that their names give the best claim to be the work."""
    visible = [one for one in candidates if not one.file.hidden]
    standing = min((_standing(one.file) for one in visible), default=None)
    best = [one for one in visible if _standing(one.file) == standing]
    if all(one.file.own_name.stem != assignment.name for one in best):
        return best

    def attempted(found: Candidate) -> set[str]:
        return found.program.attempts().keys() & assignment.names

    # The released name beats its copies, unless the work went on in one of them.
    copies = [one for one in best if names.is_copy(one.file.own_name.name, assignment.name)]

    def beats(one: Candidate, other: Candidate) -> bool:
        if one in copies:
            return attempted(one) > attempted(other)
        return other in copies and attempted(one) >= attempted(other)

    return [other for other in best if not any(beats(one, other) for one in best)]


def _may_only_quote(
    found: Candidate, others: Sequence[Candidate], problems: list[Problem], assignment: Assignment
) -> bool:
    """Whether a file that isn't named as code may be notes on work that is in another."""
    standing = _standing(found.file)
    if standing == Standing.ASIDE:
        rest = (one for one in others if _standing(one.file) < standing)
        return bool(problems) or any(one.is_for(assignment) for one in rest)
    return standing == Standing.OTHER and any(one.may_be_work for one in problems)


def _standing(file: File) -> Standing:
    name = file.own_name.name
    if file.hidden or (name.lower().startswith("readme") and not names.CODE.search(name)):
        return Standing.ASIDE
    if names.BACKUP.search(name):
        return Standing.BACKUP
    return Standing.CODE if names.CODE.search(name) else Standing.OTHER


def _is_apart(document: str, work: str) -> bool:
    """In a folder beside the work's, it may be a classmate's."""
    one, other = PurePosixPath(document).parent, PurePosixPath(work).parent
    return one != other and one.parent == other.parent and bool(one.parent.name)


def _is_worth_naming(other: Candidate, chosen: Candidate, assignment: Assignment) -> bool:
    if other is chosen:
        return False
    if other.answers(assignment):
        ours, theirs = chosen.file.own_name, other.file.own_name
        is_export = (ours.parent, ours.stem) == (theirs.parent, theirs.stem) and ours != theirs
        return not is_export or _functions(other) != _functions(chosen)
    # A backup stands in for an untouched notebook, which a person should know.
    stands_in = _standing(other.file) < _standing(chosen.file)
    # A blank under any other name may be a classmate's.
    is_spare = names.original(other.file.own_name.name).stem in (assignment.name, "Untitled")
    misplaced = (other.whereabouts(name, assignment) for name in assignment.names)
    return other.is_for(assignment) and (stands_in or not is_spare or any(misplaced))


def _read(files: Sequence[File], assignment: Assignment) -> tuple[list[Candidate], list[Problem]]:
    """What could be read of the files that may be the work, and what couldn't."""
    candidates: list[Candidate] = []
    problems: list[Problem] = []
    unpacked = list(_unpacked(files, problems))
    visible = [file for file in unpacked if not file.hidden]
    code = [file for file in visible if _standing(file) == Standing.CODE]
    room = MOST_READ - sum(file.size for file in code or visible if file.size <= LARGEST_FILE)
    if len(visible) > MOST_FILES or room < 0:
        raise Unreadable(
            f"The submission is over the limit of {MOST_FILES:,} files, or of "
            f"{MOST_READ // 10**6} MB of notebooks and scripts."
        )
    likely, parsed = set(code or visible), 0
    for file in unpacked:
        if file not in likely:
            room -= file.size if file.size <= LARGEST_FILE else 0
        if parsed > 2 * MOST_PARSED:
            raise Unreadable(
                f"The submission is over the limit of {2 * MOST_PARSED:,} characters of code."
            )
        try:
            is_likely = file in likely and parsed <= MOST_PARSED
            if is_likely or (room >= 0 and _defines_an_exercise(file, assignment)):
                candidates.append(Candidate.of(file, assignment))
                parsed += candidates[-1].work.code_size
            elif names.DOCUMENT.search(file.name):
                raise Unreadable("is in a format that can't be run")
        except Unreadable as problem:
            if not file.hidden:
                problems.append(Problem(file.name, str(problem), _matters(file, assignment)))
    return candidates, problems


def _matters(unread: File, assignment: Assignment) -> bool:
    if names.DOCUMENT.search(unread.name) or _standing(unread) > Standing.OTHER:
        return False
    return _standing(unread) == Standing.CODE or _defines_an_exercise(unread, assignment)


def _defines_an_exercise(file: File, assignment: Assignment) -> bool:
    """A quick look, so that data and pictures are never parsed."""
    functions = "|".join(assignment.names)
    pattern = rf"def +(?:{functions})\b|(?:{functions}) *= *lambda".encode()
    with suppress(Unreadable):
        return bool(re.search(pattern, file.read().replace(b"\0", b"")))  # UTF-16 too
    return False


def _unpacked(files: Iterable[File], problems: list[Problem]) -> Iterator[File]:
    """The files, with each zip replaced by its members. A zip inside that stays shut."""
    room = 2 * LARGEST_FILE
    for file in files:
        if not names.ZIP.search(file.name):
            yield file
            continue
        try:
            if file.size > room:
                raise Unreadable(f"is past the limit of {2 * LARGEST_FILE // 10**6} MB of zips")
            room -= file.size
            members = file.members(f"{file.name}/")
        except Unreadable as problem:
            problems.append(Problem(file.name, str(problem), True))
            continue
        for member in members:
            if names.ZIP.search(member.name):
                problems.append(Problem(member.name, "is a zip inside another zip", True))
            else:
                yield member


def _functions(candidate: Candidate) -> frozenset[tuple[str, str]]:
    """Equal for a notebook and its export as a script."""
    attempts = candidate.program.attempts().items()
    return frozenset((name, ast.dump(found.node) if found else "") for name, found in attempts)


def _series(candidates: Sequence[Candidate]) -> str:
    return wording.series(found.name for found in candidates)


def _also(answering: Sequence[Candidate]) -> str:
    return f" The answers in {_series(answering)} were passed over." if answering else ""
