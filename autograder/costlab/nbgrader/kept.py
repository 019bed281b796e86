"""Where a course finds an instructor's own assignment: in its folder, or else in a copy.

The copy is for a course that has been moved or archived. It is outside `source/`, all of which
nbgrader hands out.
"""

import os
import shutil
from pathlib import Path

from ..assignment import copying
from ..assignment.catalogue import lessons, load
from ..assignment.folder import EXERCISES
from ..assignment.model import Assignment
from ..errors import CostlabError

FOLDER = "costlab-assignments"
ORIGIN = ".origin"  # in a copy: the path of the folder that it was made from


def keep(root: Path, assignment: Assignment, files: dict[str, bytes]) -> None:
    copy, origin = root / FOLDER / assignment.name, assignment.folder.path
    if copy.resolve() != origin:
        if (copy / ORIGIN).exists():
            shutil.rmtree(copy)
        is_inside = origin.is_relative_to(root.resolve())
        place = origin.relative_to(root.resolve()) if is_inside else origin
        copying.write(copy, files | {ORIGIN: bytes(place)})


def assignment(root: Path, name: str) -> Assignment:
    copy = root / FOLDER / name
    origin = root / os.fsdecode((copy / ORIGIN).read_bytes()) if (copy / ORIGIN).exists() else copy
    for folder in origin, copy:
        if os.access(folder / EXERCISES, os.R_OK):
            return load(folder)
    if name not in lessons():
        raise CostlabError(
            f"This course doesn't know where the assignment `{name}` is, so nothing was graded. "
            f"Run `costlab nbgrader {root} FOLDER` with its folder."
        )
    return lessons()[name]
