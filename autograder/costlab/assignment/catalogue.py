"""The lessons that come with costlab, and finding an assignment by what a user typed."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import costlab_lessons
from costlab_kit.judging import wording

from ..errors import CostlabError
from ..lazy import Lazy
from .again import proving_the_same
from .folder import EXERCISES, LESSONS
from .model import Assignment
from .reference import Reference

LESSONS_KIT = "costlab_kit.zip"


@cache
def lessons() -> Lazy[Assignment]:
    """In the course's order. Loading one changes every thread's directory, for that moment."""
    return Lazy(costlab_lessons.COURSE, lambda name: Assignment(LESSONS / name))


def is_lesson(assignment: Assignment) -> bool:
    return assignment.folder.path.parent == LESSONS


def load(folder: Path) -> Assignment:
    assignment = Assignment(folder)
    if not assignment.published:
        with proving_the_same(assignment):
            assignment.check()
    return assignment


def assignment_named(text: str) -> Assignment:
    """A lesson by its name, or any assignment by its folder."""
    path = Path(text)
    folder = path.parent if path.name == EXERCISES else path
    is_own = (folder / EXERCISES).is_file()
    if text in costlab_lessons.COURSE:
        if is_own and folder.resolve() != (LESSONS / text).resolve():
            raise CostlabError(
                f"`{text}` is both a lesson and a folder here. Write `./{text}` for the folder; "
                "for the lesson, run this somewhere else."
            )
        return lessons()[text]
    if is_own:
        return load(folder)
    if path.exists():
        raise CostlabError(
            f"`{text}` is not an assignment: that is a folder with an `{EXERCISES}` in it. "
            "`costlab new` starts one."
        )
    nearby = sorted(str(found.parent) for found in path.parent.glob(f"*/{EXERCISES}"))
    raise CostlabError(wording.unknown("assignment", text, [*costlab_lessons.COURSE, *nearby]))


def exercise_named(name: str, among: Iterable[Assignment]) -> tuple[Assignment, Reference]:
    known = {one.name: (owner, one) for owner in among for one in owner.references}
    if name not in known:
        raise CostlabError(wording.unknown("exercise", name, known))
    return known[name]
