"""The zip that goes with a handout: the learner kit, and the assignment's public part."""

from pathlib import Path

import costlab_kit
from costlab_kit.judging import practice

from ..output import zipped
from . import public
from .catalogue import LESSONS_KIT, is_lesson, lessons
from .model import Assignment


def name_for(assignment: Assignment) -> str:
    """The lessons share one. Any other has its own, so that handouts can share a folder."""
    return LESSONS_KIT if is_lesson(assignment) else f"{assignment.name}-kit.zip"


def practice_file(assignment: Assignment) -> bytes:
    return assignment.published or public.practice_file(assignment)


def packed(assignment: Assignment | None = None) -> bytes:
    """As one importable file. By default, it is the lessons'."""
    root = Path(costlab_kit.__path__[0])
    files = {p.relative_to(root.parent).as_posix(): p.read_bytes() for p in root.rglob("*.py")}
    files[f"{practice.FOLDER}/__init__.py"] = b""  # by which the set-up knows a whole kit
    for one in [assignment] if assignment and not is_lesson(assignment) else lessons().values():
        files[f"{practice.FOLDER}/{one.name}.json"] = practice_file(one)
    return zipped(sorted(files.items()), practice.KIT_MARK)
