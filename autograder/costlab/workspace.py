"""A learner's own folder of lessons: laying it out, checking it, and hints."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from costlab_kit import practice, wording

from . import CostlabError, results
from .authoring import Assignment, assignments, task_named
from .choosing import Candidate
from .files import File, file_at, is_clutter
from .grading import Grader
from .reader import Unreadable
from .sandbox.processes import affordable_jobs

DEFAULT_FOLDER = Path("my-lessons")
SUFFIXES = (".ipynb", ".py")
HINTS_SEEN = ".costlab-hints.json"
TESTS = "test_exercises.py"
TESTS_SOURCE = '''"""Run `pytest` in this folder: there is one test for each exercise."""

from costlab.workspace import pytest_test

test_exercise = pytest_test(__file__)
'''


def default_folder() -> Path:
    """Here if the lessons are here, or else `my-lessons`."""
    return Path() if _files_by_assignment(Path()) else DEFAULT_FOLDER


def lay_out(folder: Path, scripts: bool) -> dict[str, bool]:
    """Write what is missing. Returns each lesson's file name, and whether it is new."""
    from . import notebooks

    folder.mkdir(parents=True, exist_ok=True)
    suffix, render = (".py", notebooks.as_script) if scripts else (".ipynb", notebooks.as_ipynb)
    files = {
        name + suffix: _create(folder / (name + suffix), render(notebooks.notebook(assignment)))
        for name, assignment in assignments().items()
    }
    _create(folder / TESTS, TESTS_SOURCE.encode())
    (folder / notebooks.KIT).write_bytes(notebooks.kit(assignments().values()))
    return files


def _create(path: Path, content: bytes) -> bool:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def open_next_lesson(folder: Path) -> None:
    with Checker(folder) as checker:
        lessons = checker.check()
    lesson = next((lesson for lesson in lessons if not lesson.finished), lessons[0])
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    first_page = f"--LabApp.default_url=/lab/tree/{lesson.assignment.name}.ipynb"
    command = [sys.executable, "-P", "-m", "jupyterlab", first_page, *as_root]
    with subprocess.Popen(command, cwd=folder) as server:
        while server.poll() is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do
                server.wait()


def next_hint(name: str) -> str:
    assignment, _ = task_named(name)
    exercise = practice.load(assignment.name)[name]
    folder = default_folder()
    record = (folder if folder.is_dir() else Path()) / HINTS_SEEN
    seen: dict[str, int] = {}
    with suppress(OSError, ValueError, AttributeError, TypeError):
        seen = {key: max(int(count), 0) for key, count in json.loads(record.read_bytes()).items()}
    hint = wording.hint(exercise, seen.get(name, 0))
    seen[name] = seen.get(name, 0) + 1
    record.write_text(json.dumps(seen))
    if seen[name] < len(exercise.hints):
        return f"{hint}\nRun this again for a stronger hint."
    return f"{hint}\nThat is the last hint. `costlab solution {name}` shows the answer."


@dataclass(frozen=True)
class Checked:
    assignment: Assignment
    submission: results.Submission

    @property
    def finished(self) -> bool:
        exercises = self.submission.exercises
        return bool(exercises) and all(result.status == "passed" for result in exercises)

    def document(self, seed: int) -> dict[str, Any]:
        return results.document(self.assignment.name, seed, [self.submission])


class Checker:
    """Checks one's own file or folder, as often as asked."""

    def __init__(self, path: Path, seed: int = 0) -> None:
        if not path.exists():
            problem = (
                "There are no lessons here" if path == DEFAULT_FOLDER else f"`{path}` doesn't exist"
            )
            siblings = sorted(
                {p.name for s in SUFFIXES for p in path.parent.glob(f"*{s}")} - {TESTS}
            )
            if siblings and path != DEFAULT_FOLDER:
                raise CostlabError(wording.unknown("file", path.name, siblings))
            raise CostlabError(f"{problem}. `costlab start` lays the lessons out.")
        self.path, self._seed = path, seed
        self._graders: dict[str, Grader] = {}
        self._jobs = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for grader in self._graders.values():
            grader.close()

    def check(self) -> list[Checked]:
        if self.path.is_dir():
            found = _files_by_assignment(self.path)
        else:
            file = file_at(self.path.resolve(), self.path.name)
            found = {_assignment_of(file) or next(iter(assignments())): [file]}
        if not found:
            raise CostlabError(
                f"There are no lessons in `{self.path}`. `costlab start` lays them out."
            )
        self._jobs = self._jobs or affordable_jobs(len(found), sandboxes=len(found))
        with ThreadPoolExecutor(self._jobs) as pool:
            return list(pool.map(self._check, found, found.values()))

    def saves(self) -> Iterator[None]:
        """Yields at once, and then each time that a lesson is saved."""
        import watchfiles

        path = self.path.resolve()
        folder = path if path.is_dir() else path.parent

        def is_lesson(change: object, name: str) -> bool:
            saved = Path(name)
            code = saved.suffix in SUFFIXES and not is_clutter(saved.name)
            return code if path == folder else saved == path

        # The first time-out comes once watching has begun, so no save can slip in before it.
        batches = watchfiles.watch(
            folder, watch_filter=is_lesson, recursive=False, rust_timeout=100, yield_on_timeout=True
        )
        for number, changes in enumerate(batches):
            if changes or number == 0:
                yield

    def _check(self, name: str, files: list[File]) -> Checked:
        assignment = assignments()[name]
        if name not in self._graders:
            self._graders[name] = Grader(assignment, self._seed, "preferred", reveal=True)
        submission, _ = self._graders[name].grade(self.path.resolve().stem, files)
        if not files:
            submission.problem = (
                "Its file is missing. `costlab start` brings back a fresh notebook, or with "
                "`--scripts` a script."
            )
        return Checked(assignment, submission)


def _files_by_assignment(folder: Path) -> dict[str, list[File]]:
    """A lesson's files: those with its name, or failing that, those with its content."""
    paths = [path for path in sorted(folder.iterdir()) if path.suffix in SUFFIXES]
    files = [file_at(p.resolve(), p.name) for p in paths if p.is_file() and not is_clutter(p.name)]
    named = {name: [f for f in files if Path(f.name).stem == name] for name in assignments()}
    others = [file for file in files if Path(file.name).stem not in assignments()]
    owners = [] if all(named.values()) else list(map(_assignment_of, others))
    found = {
        name: own or [file for file, owner in zip(others, owners, strict=True) if owner == name]
        for name, own in named.items()
    }
    return {name: own for name, own in found.items() if own or (folder / TESTS).exists()}


def _assignment_of(file: File) -> str | None:
    with suppress(Unreadable):
        if owner := Candidate.of(file).assignment():
            return owner.name
    return next((name for name in assignments() if name in file.name.replace("_", "-")), None)


def pytest_test(test_file: str) -> Callable[[str], None]:
    """The test that a workspace's `test_exercises.py` runs for each exercise."""
    import pytest

    @cache
    def submissions() -> dict[str, results.Submission]:
        with Checker(Path(test_file).parent) as checker:
            return {lesson.assignment.name: lesson.submission for lesson in checker.check()}

    @pytest.mark.parametrize("name", [name for one in assignments().values() for name in one.names])
    def test_exercise(name: str) -> None:
        submission = submissions()[task_named(name)[0].name]
        failed = [
            r.message for r in submission.exercises if r.name == name and r.status != "passed"
        ]
        if submission.problem or failed:
            pytest.fail(submission.problem or failed[0], pytrace=False)

    return test_exercise
