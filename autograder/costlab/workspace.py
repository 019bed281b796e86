"""A learner's own folder of lessons: laying it out, hints, and its tests."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from costlab_kit.judging import wording
from costlab_kit.judging.layout import as_text

from .assignment.catalogue import LESSONS_KIT, exercise_named, is_lesson, lessons
from .assignment.model import Assignment
from .assignment.reference import Reference
from .checker import Checker, in_hand
from .errors import CostlabError
from .grading import results
from .own_files import TESTS, default_folder, files_by_assignment

HINTS_SEEN = ".costlab-hints.json"
TESTS_SOURCE = '''"""Run `pytest` in this folder: there is one test for each exercise."""

from costlab.workspace import pytest_test

test_exercise = pytest_test(__file__)
'''


def has_only_scripts(folder: Path) -> bool:
    found = files_by_assignment(folder, lessons()).values() if folder.is_dir() else ()
    return {Path(file.name).suffix for files in found for file in files} == {".py"}


def lay_out(folder: Path, scripts: bool) -> dict[str, bool]:
    """Write what is missing. Returns each lesson's file name, and whether it is new."""
    from .assignment import kits

    folder.mkdir(parents=True, exist_ok=True)
    files = {}
    for name, assignment in lessons().items():
        path = folder / (name + (".py" if scripts else ".ipynb"))
        files[path.name] = not path.exists() and _create(path, _handout(assignment, scripts))
    _create(folder / TESTS, TESTS_SOURCE.encode())
    (folder / LESSONS_KIT).write_bytes(kits.packed())
    return files


def _handout(assignment: Assignment, scripts: bool) -> bytes:
    from .assignment import handout  # nbformat takes a second to import

    return (handout.as_script if scripts else handout.as_ipynb)(handout.notebook(assignment))


def _create(path: Path, content: bytes) -> bool:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def open_next_lesson(folder: Path) -> None:
    with Checker(folder) as checker:
        checked = checker.check()
    lesson = next((lesson for lesson in checked if not lesson.finished), checked[0])
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    first_page = f"--LabApp.default_url=/lab/tree/{lesson.assignment.name}.ipynb"
    jupyterlab = [sys.executable, "-P", "-m", "jupyterlab", first_page, *as_root]
    with subprocess.Popen(jupyterlab, cwd=folder) as server:
        while server.poll() is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do
                server.wait()


def command(verb: str, exercise: str, assignment: Assignment) -> str:
    """What to type for an exercise's hint or solution."""
    option = [] if is_lesson(assignment) else ["--assignment", str(assignment.folder.path)]
    return shlex.join(["costlab", verb, exercise, *option])


def next_hint(assignment: Assignment, reference: Reference) -> str:
    name, hints = reference.name, reference.declared.hints
    key = name if is_lesson(assignment) else f"{assignment.name}/{name}"
    folder = default_folder(None if is_lesson(assignment) else assignment)
    record = (folder if folder.is_dir() else Path()) / HINTS_SEEN
    seen: dict[str, int] = {}
    with suppress(OSError, ValueError, AttributeError, TypeError):
        seen = {key: max(int(count), 0) for key, count in json.loads(record.read_bytes()).items()}
    hint = wording.hint(name, hints, seen.get(key, 0))
    seen[key] = seen.get(key, 0) + 1
    record.write_text(json.dumps(seen))
    if seen[key] < len(hints):
        return f"{hint}\nRun this again for a stronger hint."
    last = "That is the last hint. " * bool(hints)
    return f"{hint}\n{last}`{command('solution', name, assignment)}` shows the answer."


def next_exercise(assignment: Assignment | None) -> str:
    with Checker(default_folder(assignment), assignment=assignment) as checker:
        lesson = in_hand(checker.check())
    if lesson and lesson.next_up:
        return lesson.next_up.name
    problem = lesson.submission.problem if lesson else "Every exercise passes."
    raise CostlabError(f"{problem} For a hint, name an exercise.")


def pytest_test(test_file: str) -> Callable[[str], None]:
    """The test that a workspace's `test_exercises.py` runs for each exercise."""
    import pytest

    @cache
    def submissions() -> dict[str, results.Submission]:
        with Checker(Path(test_file).parent) as checker:
            return {lesson.assignment.name: lesson.submission for lesson in checker.check()}

    @pytest.mark.parametrize("name", [name for one in lessons().values() for name in one.names])
    def test_exercise(name: str) -> None:
        lesson = exercise_named(name, lessons().values())[0].name
        if not (submission := submissions().get(lesson)):
            pytest.skip(f"`costlab start` adds the lesson `{lesson}`")
        failed = [
            as_text(r) for r in submission.exercises if r.name == name and r.status != "passed"
        ]
        if submission.problem or failed:
            pytest.fail(submission.problem or failed[0], pytrace=False)

    return test_exercise
