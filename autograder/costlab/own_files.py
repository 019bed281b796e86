"""Find a learner's own files, and which assignment each is for."""

import zipfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from costlab_kit.judging import wording

from .assignment.catalogue import LESSONS_KIT, is_lesson, lessons
from .assignment.model import Assignment
from .submission.candidate import Candidate
from .submission.files import ZIP_ERRORS, File, file_at, is_clutter
from .submission.reader import Unreadable

DEFAULT_FOLDER = Path("my-lessons")
SUFFIXES = (".ipynb", ".py")
TESTS = "test_exercises.py"

Assignments = Mapping[str, Assignment]


def default_folder(assignment: Assignment | None = None) -> Path:
    """Here if the lessons are here, or else `my-lessons`."""
    return Path() if assignment or files_by_assignment(Path(), lessons()) else DEFAULT_FOLDER


def why_absent(path: Path, names: Collection[str]) -> str:
    if path == DEFAULT_FOLDER:
        return "There are no lessons here. `costlab start` lays them out."
    if not path.suffix and get_close_matches(str(path), names, cutoff=0.7):
        return wording.unknown("file or exercise", str(path), names)
    if siblings := {one.name for end in SUFFIXES for one in path.parent.glob(f"*{end}")} - {TESTS}:
        return wording.unknown("file", path.name, sorted(siblings))
    return f"`{path}` doesn't exist. `costlab start` lays the lessons out."


def files_by_assignment(folder: Path, among: Assignments) -> dict[str, list[File]]:
    """An assignment's files: those with its name, or failing that, those with its content."""
    paths = [path for path in sorted(folder.iterdir()) if path.suffix in SUFFIXES]
    files = [file_at(p.resolve(), p.name) for p in paths if p.is_file() and not is_clutter(p.name)]
    named = {name: [f for f in files if Path(f.name).stem == name] for name in among}
    others = [file for file in files if Path(file.name).stem not in among]
    owners = [] if all(named.values()) else [assignment_of(file, among) for file in others]
    found = {
        name: own or [file for file, owner in zip(others, owners, strict=True) if owner == name]
        for name, own in named.items()
    }
    return {name: own for name, own in found.items() if own or _was_laid_out(among[name], folder)}


def _was_laid_out(assignment: Assignment, folder: Path) -> bool:
    """The kit is written with the lessons, so it tells a deleted one from a newer one."""
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(folder / LESSONS_KIT) as kit:
        is_in_kit = assignment.name in " ".join(kit.namelist()).replace("_", "-")
        return is_in_kit and is_lesson(assignment) and (folder / TESTS).exists()
    return False


def assignment_of(file: File, among: Assignments) -> str | None:
    with suppress(Unreadable):
        work = Candidate.of(file)
        if owner := work.set_up_for or work.owner(*among.values()):
            return owner
    return next((name for name in among if name in file.name.replace("_", "-")), None)
