"""Start an instructor's own assignment, and copy one for a route that has to carry it."""

import shlex
import tempfile
from importlib import resources
from pathlib import Path

from ..errors import CostlabError
from .folder import EXERCISES, AuthorError
from .model import NAME, Assignment


def contents(assignment: Assignment) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in assignment.folder.files.items()}


def write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def new(folder: Path, original: Assignment | None) -> str:
    """Returns what was done, for the instructor to read."""
    starter = resources.files("costlab") / "templates" / EXERCISES
    files = contents(original) if original else {EXERCISES: starter.read_bytes()}
    if not NAME.fullmatch(folder.resolve().name):
        raise CostlabError(
            "An assignment's name may have letters, digits, spaces, `-`, `_` and `.`."
        )
    if taken := [name for name in files if (folder / name).exists()]:
        raise CostlabError(f"`{folder / taken[0]}` exists already, so nothing was written.")
    write(folder, files)
    typed = f"./{folder}" if original and str(folder) == original.name else str(folder)
    return (
        f"Your assignment is in `{folder}`. Keep it from students: it holds the answers.\n"
        f"Edit `{folder / EXERCISES}`, then run `costlab build {shlex.quote(typed)} --out handout`."
    )


def portable(assignment: Assignment) -> dict[str, bytes]:
    """Its files, once a copy of them has proved to be the same assignment."""
    files = contents(assignment)
    if assignment.published:
        return files
    with tempfile.TemporaryDirectory() as scratch:
        write(folder := Path(scratch, assignment.name), files)
        try:
            problem = "" if Assignment(folder).essence == assignment.essence else "It differs."
        except AuthorError as error:
            problem = str(error).replace(str(folder.resolve()), assignment.name)
    if problem:
        raise AuthorError(
            f"`{assignment.name}` has to be copied, and the copy doesn't work. {problem} Keep each "
            "file that it reads in its folder, and spell that file's name in full in the code."
        )
    return files
