"""A learner's own folder of lessons: laying it out, checking it, and hints."""

import json
import os
import shlex
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Self

from costlab_kit.judging import wording
from costlab_kit.judging.layout import as_text
from costlab_kit.judging.model import Result

from .assignment.catalogue import LESSONS_KIT, exercise_named, is_lesson, lessons
from .assignment.model import Assignment
from .assignment.reference import Reference
from .errors import CostlabError
from .grading import results
from .grading.grader import Grader
from .sandbox.processes import affordable_jobs
from .submission.choosing import Candidate
from .submission.files import ZIP_ERRORS, File, file_at, is_clutter
from .submission.reader import Unreadable

DEFAULT_FOLDER = Path("my-lessons")
SUFFIXES = (".ipynb", ".py")
HINTS_SEEN = ".costlab-hints.json"
TESTS = "test_exercises.py"
TESTS_SOURCE = '''"""Run `pytest` in this folder: there is one test for each exercise."""

from costlab.workspace import pytest_test

test_exercise = pytest_test(__file__)
'''
NO_FILE = (
    "Its file is missing. `costlab start` brings back a fresh notebook, or with `--scripts` a "
    "script."
)

Assignments = Mapping[str, Assignment]


def default_folder(assignment: Assignment | None = None) -> Path:
    """Here if the lessons are here, or else `my-lessons`."""
    return Path() if assignment or _files_by_assignment(Path(), lessons()) else DEFAULT_FOLDER


def has_only_scripts(folder: Path) -> bool:
    found = _files_by_assignment(folder, lessons()).values() if folder.is_dir() else ()
    return {Path(file.name).suffix for files in found for file in files} == {".py"}


def lay_out(folder: Path, scripts: bool) -> dict[str, bool]:
    """Write what is missing. Returns each lesson's file name, and whether it is new."""
    from .assignment import handout

    folder.mkdir(parents=True, exist_ok=True)
    suffix, render = (".py", handout.as_script) if scripts else (".ipynb", handout.as_ipynb)
    files = {
        name + suffix: _create(folder / (name + suffix), render(handout.notebook(assignment)))
        for name, assignment in lessons().items()
    }
    _create(folder / TESTS, TESTS_SOURCE.encode())
    (folder / LESSONS_KIT).write_bytes(handout.kit(next(iter(lessons().values()))))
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


@dataclass(frozen=True)
class Checked:
    assignment: Assignment
    submission: results.Submission
    saved_at: float = 0.0
    only: str = ""  # the one exercise that was asked about

    @property
    def total(self) -> int:
        return 1 if self.only else len(self.assignment.references)

    @property
    def passed(self) -> int:
        return sum(result.status == "passed" for result in self.submission.exercises)

    @property
    def next_up(self) -> Result | None:
        """The first exercise to mend, or else the first to write."""
        unsolved = [one for one in self.submission.exercises if one.status != "passed"]
        return min(unsolved, key=lambda one: one.status != "failed", default=None)

    @property
    def finished(self) -> bool:
        return self.passed == self.total

    def document(self, seed: int) -> dict[str, Any]:
        return results.document(self.assignment.name, seed, [self.submission])


def in_hand(checked: Sequence[Checked]) -> Checked | None:
    """The lesson that was worked on last, or if that is finished, the first that isn't."""
    begun = [
        lesson
        for lesson in checked
        if any(result.status != "not_attempted" for result in lesson.submission.exercises)
    ]
    latest = sorted(begun, key=lambda lesson: -lesson.saved_at)[:1]
    return next((lesson for lesson in (*latest, *checked) if not lesson.finished), None)


def next_exercise(assignment: Assignment | None) -> str:
    with Checker(default_folder(assignment), assignment=assignment) as checker:
        lesson = in_hand(checker.check())
    if lesson and lesson.next_up:
        return lesson.next_up.name
    problem = lesson.submission.problem if lesson else "Every exercise passes."
    raise CostlabError(f"{problem} For a hint, name an exercise.")


class Checker:
    """Checks one's own file or folder, as often as asked. The path may be an exercise or lesson."""

    def __init__(self, path: Path, seed: int = 0, assignment: Assignment | None = None) -> None:
        self._assignments = {assignment.name: assignment} if assignment else lessons()
        self._is_chosen = assignment is not None
        owners = {n: one.name for one in self._assignments.values() for n in (one.name, *one.names)}
        self._asked, self._owner = "", ""
        if not path.exists() and str(path) in owners:
            self._asked, self._owner, path = (
                str(path),
                owners[str(path)],
                default_folder(assignment),
            )
        if not path.exists():
            problem = (
                "There are no lessons here" if path == DEFAULT_FOLDER else f"`{path}` doesn't exist"
            )
            siblings = sorted(
                {p.name for s in SUFFIXES for p in path.parent.glob(f"*{s}")} - {TESTS}
            )
            if not path.suffix and get_close_matches(str(path), owners, cutoff=0.7):
                raise CostlabError(wording.unknown("file or exercise", str(path), owners))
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
            found = _files_by_assignment(self.path, self._assignments)
        else:
            file = file_at(self.path.resolve(), self.path.name)
            found = {self._assignment_for(file): [file]}
        if not found and self._is_chosen:
            raise CostlabError(
                f"There is no work for `{next(iter(self._assignments))}` in `{self.path}`."
            )
        if not found:
            raise CostlabError(
                f"There are no lessons in `{self.path}`. `costlab start` lays them out."
            )
        if self._owner:
            found = {self._owner: found.get(self._owner, [])}
        self._jobs = self._jobs or affordable_jobs(len(found), sandboxes=len(found))
        with ThreadPoolExecutor(self._jobs) as pool:
            return list(pool.map(self._check, found, found.values()))

    @property
    def is_about_one_file(self) -> bool:
        return bool(self._owner) or not self.path.is_dir()

    def new_lessons(self, checked: Sequence[Checked]) -> list[str]:
        """Those that an upgrade has brought since this workspace was laid out."""
        is_workspace = (self.path / TESTS).exists() and not (self._is_chosen or self._owner)
        present = [lesson.assignment.name for lesson in checked]
        return [name for name in lessons() if is_workspace and name not in present]

    def saves(self) -> Iterator[None]:
        """Yields at once, and then each time that a lesson is saved."""
        import watchfiles

        path = self.path.resolve()
        folder = path if path.is_dir() else path.parent

        def is_work(change: object, name: str) -> bool:
            saved = Path(name)
            code = saved.suffix in SUFFIXES and not is_clutter(saved.name)
            return code if path == folder else saved == path

        # The first time-out comes once watching has begun, so no save can slip in before it.
        batches = watchfiles.watch(
            folder, watch_filter=is_work, recursive=False, rust_timeout=100, yield_on_timeout=True
        )
        for number, changes in enumerate(batches):
            if changes or number == 0:
                yield

    def _assignment_for(self, file: File) -> str:
        if self._is_chosen:
            return next(iter(self._assignments))
        name = _assignment_of(file, self._assignments) or next(iter(self._assignments))
        if name not in self._assignments:
            raise CostlabError(
                f"`{file.name}` is for `{name}`, which is not one of costlab's lessons. Its own "
                "checks are in the file. If you have its folder, give that as `--assignment`."
            )
        return name

    def _check(self, name: str, files: list[File]) -> Checked:
        assignment = self._assignments[name]
        if name not in self._graders:
            self._graders[name] = Grader(assignment, self._seed, "preferred", reveal=True)
        submission, _ = self._graders[name].grade(self.path.resolve().stem, files)
        if only := self._asked * (self._asked in assignment.names):
            asked = [result for result in submission.exercises if result.name == only]
            submission = replace(submission, exercises=asked)
        submission = submission if files else replace(submission, problem=NO_FILE)
        saved_at = max((os.path.getmtime(file.path or "") for file in files), default=0)
        return Checked(assignment, submission, saved_at, only)


def _files_by_assignment(folder: Path, among: Assignments) -> dict[str, list[File]]:
    """An assignment's files: those with its name, or failing that, those with its content."""
    paths = [path for path in sorted(folder.iterdir()) if path.suffix in SUFFIXES]
    files = [file_at(p.resolve(), p.name) for p in paths if p.is_file() and not is_clutter(p.name)]
    named = {name: [f for f in files if Path(f.name).stem == name] for name in among}
    others = [file for file in files if Path(file.name).stem not in among]
    owners = [] if all(named.values()) else [_assignment_of(file, among) for file in others]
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


def _assignment_of(file: File, among: Assignments) -> str | None:
    with suppress(Unreadable):
        if owner := Candidate.of(file).owner(*among.values()):
            return owner
    return next((name for name in among if name in file.name.replace("_", "-")), None)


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
