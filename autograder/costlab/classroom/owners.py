"""Whether a folder or a zip holds the work of one student, or of several."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..assignment.catalogue import lessons
from ..assignment.model import Assignment
from ..submission import names
from ..submission.candidate import Candidate
from ..submission.choosing import attempts_in
from ..submission.files import File, printable
from ..submission.reader import Unreadable
from .layout import Unclear

# Words that anyone might call their work, or a folder of it.
ANYONES = (
    r"answers?|assignments?|backups?|class|code|downloads?|exercises?|export|files|final|first|"
    r"handout|helpers?|homework|hw|lab|latest|lessons?|main|mine|my|new|notebooks?|old|original|"
    r"released?|scratch|scripts?|second|solutions?|src|starter|submissions?|submit|submitted|"
    r"template|test|utils?|work|(?:attempt|draft|try|untitled|v|version) ?\d{0,2}"
)
NUMBER = re.compile(r"\d{3,}")
PERSONAL = re.compile(r"\d{6}|@")  # a student number or an address, and no section's name
DEEPEST = 12


class Author(NamedTuple):
    """A name that could be a student's."""

    name: str
    has_folder: bool
    file: str  # one of those under that name


def owner(path: str, assignment: Assignment) -> str:
    """What the first part of a path says of whose it is: for `work (1).ipynb`, nothing."""
    top, slash, _ = path.partition("/")
    if slash and not names.ZIP.search(top):
        stem = names.COPY.sub("", top)
    else:
        name = names.original(top)
        is_known = names.may_be_handed_in(name.name) or names.ALONGSIDE.search(name.name)
        stem = name.stem if is_known else name.name  # `s.one` has no suffix
    return " ".join(
        _anyones(assignment.name).sub("", re.sub(r"[\W_]+", " ", stem.casefold())).split()
    )


@cache
def _anyones(assignment: str) -> re.Pattern[str]:
    titles = (re.sub(r"[\W_]+", " ?", name.casefold()) for name in (assignment, *lessons()))
    return re.compile(rf"\b(?:(?:{'|'.join(titles)})(?: kit)?|{ANYONES})\b")


def work_in(files: Sequence[File]) -> list[str]:
    """The paths that may be work, going by their names, with those inside zips."""
    found = []
    for file in files:
        members = [file]
        if names.ZIP.search(file.name):
            with suppress(Unreadable):
                members = file.members(f"{file.name}/")
        found += [one.name for one in members if names.may_be_work(one.name) and not one.hidden]
    return found


def owners(paths: Sequence[str], assignment: Assignment, depth: int = 0) -> list[Author]:
    """The names at the level where these paths part, below their first `depth` folders."""
    groups: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        if depth <= min(path.count("/"), DEEPEST):
            groups[owner(path.split("/", depth)[depth], assignment)].append(path)
    found = []
    for name, own in groups.items():
        inner = owners(own, assignment, depth + 1)
        has_folder = any(path.count("/") > depth or names.ZIP.search(path) for path in own)
        found += [Author(name, has_folder, own[0])] if name and len(inner) < 2 else inner
    return found


def authors(
    files: Sequence[File], assignment: Assignment, depth: int = 0, spares: bool = True
) -> list[Author]:
    """The owners who have work for the assignment. With `spares`, an untouched notebook is
    taken for a spare copy, unless it has a folder or a number of its own."""

    def counts(found: Candidate) -> bool:
        apart = (
            one.has_folder or NUMBER.search(one.name)
            for one in owners([found.name], assignment, depth)
        )
        return not spares or found.answers(assignment) or any(apart)

    held = [found.name for found in attempts_in(files, assignment) if counts(found)]
    return owners([*held, *filter(names.ZIP.search, work_in(files))], assignment, depth)


def look_like_a_class(found: Sequence[Author]) -> bool:
    """Two or three loose files are as likely to be one student's drafts."""
    folders = sum(one.has_folder for one in found)
    return len(found) > 3 or folders > 1 or _are_a_series(one.name for one in found)


def _are_a_series(found: Iterable[str]) -> bool:
    """Such as `s001` and `s002`."""
    distinct = set(found)
    return len({NUMBER.sub("#", name) for name in distinct}) < len(distinct)


def has_several_at_the_top(files: Sequence[File], assignment: Assignment) -> bool:
    if _are_numbered(files, assignment):
        return True
    work = [file.name for file in files if names.may_be_work(file.name) and not file.hidden]
    paths = work or [one.name for one in attempts_in(files, assignment)]
    found = {owner(path, assignment) for path in paths}
    return len(found - {""}) > 1 + ("" in found)  # `work.ipynb` suggests one student


def _are_numbered(files: Sequence[File], assignment: Assignment) -> bool:
    """Whether the names are like `s001.py` and `s002.pdf`, and not `hw.py` and numbered scans."""
    work = [owner(file.name, assignment) for file in files if names.may_be_work(file.name)]
    documents = [owner(file.name, assignment) for file in files if names.DOCUMENT.search(file.name)]
    return _are_a_series(work + documents if all(map(NUMBER.search, work)) else work)


def crowds(
    entries: dict[str, list[File]], assignment: Assignment
) -> tuple[dict[str, list[Author]], bool]:
    """The subfolders and zips with several authors, and whether most people seem to be in them."""
    crowded, others = {}, 0
    for entry, files in entries.items():
        found = owners(work_in(files), assignment, depth=1)
        if len(found) > 1 and len(found := authors(files, assignment, depth=1)) > 1:
            crowded[entry] = found
        elif not any(one.has_folder for one in found):  # which could be a section of one
            others += bool(work_in(files))
    uses = Counter(one.name for found in crowded.values() for one in found)
    for entry, found in list(crowded.items()):
        # Drafts have names that other students use too, or that repeat the student's own.
        drafts = (
            uses[one.name] > 1 or owner(entry, assignment) in one.name.split() for one in found
        )
        if (any(drafts) or PERSONAL.search(entry)) and not look_like_a_class(found):
            del crowded[entry]
            others += 1
    is_likely = len(crowded) > 1 or any(map(look_like_a_class, crowded.values()))
    return crowded, is_likely and sum(map(len, crowded.values())) > 2 * others


def class_zips(
    zips: Iterable[tuple[Path, list[File]]], assignment: Assignment, among_others: bool
) -> list[Path]:
    """Which of the zips that were given by name hold a class, and not one student's work."""
    classes, crowded, own = [], {}, 0
    for path, files in zips:
        unnamed = _unnamed(files, assignment)
        if not unnamed and (not among_others or _are_numbered(files, assignment)):
            classes.append(path)
            continue
        # Saving each student's file from an e-mail gives `work.ipynb`, `work (1).ipynb` and so on.
        if not among_others and len(saved := _side_by_side(unnamed, assignment)) > 2:
            raise _one_or_several(path, saved)
        found = authors(files, assignment, spares=bool(unnamed))
        if len(found) > 1 and (not among_others or (look_like_a_class(found) and not unnamed)):
            classes.append(path)
        elif len(found) > 1:
            crowded[path] = found
        elif found and not among_others and any(one.answers(assignment) for one in unnamed):
            raise _one_or_several(path, [unnamed[0].name, found[0].file])
        else:
            own += 1
    uses = Counter(one.name for found in crowded.values() for one in found)
    for path, found in crowded.items():
        if not own and all(uses[one.name] == 1 for one in found):
            classes.append(path)
        elif own < len(found):  # otherwise it is one more student's, among many
            raise _one_or_several(path, [one.file for one in found])
    return classes


def _unnamed(files: Sequence[File], assignment: Assignment) -> list[Candidate]:
    """The attempts whose names don't say whose they are."""
    return attempts_in([file for file in files if not owner(file.name, assignment)], assignment)


def _side_by_side(found: Sequence[Candidate], assignment: Assignment) -> list[str]:
    return [one.name for one in found if "/" not in one.name and one.answers(assignment)]


def may_be_a_section(files: Sequence[File], assignment: Assignment) -> bool:
    """False for what is plainly one student's, such as `work.ipynb` and its helpers."""
    if unnamed := _unnamed(files, assignment):
        return len(_side_by_side(unnamed, assignment)) > 2 or bool(authors(files, assignment))
    work = work_in(files)
    return bool(owners(work, assignment) if work else files)


def _one_or_several(path: Path, files: Sequence[str]) -> Unclear:
    return Unclear(
        [f"{printable(str(path))}/{name}" for name in files],
        student="each path is one student's",
        plain="that zip holds a class",
    )
