"""Check one's own work: a file, a folder of lessons, or one lesson or exercise in it."""

import os
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from costlab_kit.judging import wording
from costlab_kit.judging.model import Result

from .assignment.catalogue import LESSONS_KIT, is_lesson, lessons
from .assignment.model import Assignment
from .errors import CostlabError
from .grading import results
from .grading.grader import Grader
from .sandbox.processes import Sandbox, affordable_jobs
from .submission.candidate import Candidate
from .submission.choosing import attempts_in
from .submission.files import ZIP_ERRORS, File, file_at, is_clutter
from .submission.reader import Unreadable

DEFAULT_FOLDER = Path("my-lessons")
SUFFIXES = (".ipynb", ".py")
TESTS = "test_exercises.py"
QUIET = 10  # milliseconds without a change, after which a save is taken to be whole
NO_FILE = "Its file is missing. `costlab start` lays out a fresh one."

Assignments = Mapping[str, Assignment]


def default_folder(assignment: Assignment | None = None) -> Path:
    """Here if the lessons are here, or else `my-lessons`."""
    return Path() if assignment or files_by_assignment(Path(), lessons()) else DEFAULT_FOLDER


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
        lesson for lesson in checked if lesson.submission.has_answers or lesson.submission.problem
    ]
    latest = sorted(begun, key=lambda lesson: -lesson.saved_at)[:1]
    return next((lesson for lesson in (*latest, *checked) if not lesson.finished), None)


class Checker:
    """Checks one's own file or folder, as often as asked. The path may be an exercise or lesson."""

    def __init__(self, path: Path, seed: int = 0, assignment: Assignment | None = None) -> None:
        self._assignments: Assignments = {assignment.name: assignment} if assignment else lessons()
        self._is_chosen = assignment is not None
        self.path, self._seed, self._asked, self._owner = path, seed, "", ""
        if not path.exists():
            every = self._assignments.values()
            owners = {name: one.name for one in every for name in (one.name, *one.names)}
            if str(path) in owners:
                self._asked, self._owner = str(path), owners[str(path)]
                self.path = default_folder(assignment)
            if not self.path.exists():
                raise CostlabError(_why_absent(self.path, owners))
        self._graders: dict[str, Grader] = {}
        self._sandbox: Sandbox | None = None
        self._jobs, self._is_watching = 0, False
        self._last: dict[str, tuple[list[object], results.Submission]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._sandbox:
            self._sandbox.close()

    def check(self) -> list[Checked]:
        if self.path.is_dir():
            lessons().make()  # before there are threads
            found = files_by_assignment(self.path, self._assignments)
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
        if not self._sandbox:
            self._jobs, self._sandbox = affordable_jobs(len(found)), self._sandbox_for(found)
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

        path, self._is_watching = self.path.resolve(), True
        folder = path if path.is_dir() else path.parent

        def is_work(change: object, name: str) -> bool:
            saved = Path(name)
            code = saved.suffix in SUFFIXES and not is_clutter(saved.name)
            return code if path == folder else saved == path

        # The first time-out comes once watching has begun, so no save can slip in before it.
        batches = watchfiles.watch(
            folder,
            watch_filter=is_work,
            recursive=False,
            step=QUIET,
            rust_timeout=100,
            yield_on_timeout=True,
        )
        is_due = True
        for changes in batches:
            is_due = is_due or bool(changes)
            # An editor may have moved or emptied the file, and be about to write it.
            is_midway = any(not _size(Path(name)) for _, name in changes) or not path.exists()
            if is_due and not is_midway:
                is_due = False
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

    def _sandbox_for(self, found: Mapping[str, list[File]]) -> Sandbox:
        """One for all. It imports ahead what the answers so far, or any to come, may need."""
        imports, libraries = [], []
        for name, files in found.items():
            assignment = self._assignments[name]
            works = attempts_in(files, assignment)
            begun = {exercise for work in works for exercise in work.program.attempts()}
            imports += assignment.imports(None if self._is_watching else begun)
            libraries += assignment.set_up.libraries
        return Sandbox("preferred", imports, libraries)

    def _graded(self, name: str, files: list[File]) -> results.Submission:
        """Again only if its files have changed, so that a save waits for its own lesson alone."""
        if name not in self._graders:
            self._graders[name] = Grader(
                self._assignments[name], self._seed, "preferred", True, sandbox=self._sandbox
            )
        content, last = list(map(_content, files)), self._last.get(name)
        if not last or last[0] != content or last[1].problem:
            self._last[name] = (
                content,
                self._graders[name].grade(self.path.resolve().stem, files)[0],
            )
        return self._last[name][1]

    def _check(self, name: str, files: list[File]) -> Checked:
        assignment, submission = self._assignments[name], self._graded(name, files)
        if only := self._asked * (self._asked in assignment.names):
            asked = [result for result in submission.exercises if result.name == only]
            submission = replace(
                submission, exercises=asked, max_score=assignment.reference(only).points
            )
        submission = submission if files else replace(submission, problem=NO_FILE)
        return Checked(assignment, submission, max(map(_saved_at, files), default=0), only)


def _content(file: File) -> object:
    with suppress(Unreadable):
        return file.name, file.read()
    return None


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _saved_at(file: File) -> float:
    with suppress(OSError):  # an editor may be replacing it
        return os.path.getmtime(file.path or "")
    return 0


def _why_absent(path: Path, names: Collection[str]) -> str:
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
        work = Candidate.of(file)
        if owner := work.set_up_for or work.owner(*among.values()):
            return owner
    return next((name for name in among if name in file.name.replace("_", "-")), None)
