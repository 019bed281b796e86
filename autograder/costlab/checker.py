"""Check one's own work: a file, a folder of lessons, or one lesson or exercise in it."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from costlab_kit.judging.model import Result

from .assignment.catalogue import lessons
from .assignment.model import Assignment
from .errors import CostlabError
from .grading import results
from .grading.grader import Grader
from .own_files import (
    TESTS,
    Assignments,
    assignment_of,
    default_folder,
    files_by_assignment,
    why_absent,
)
from .sandbox.launch import affordable_jobs
from .sandbox.processes import Sandbox
from .submission.choosing import attempts_in
from .submission.files import File, file_at
from .submission.reader import Unreadable

NO_FILE = "Its file is missing. `costlab start` lays out a fresh one."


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

    def __init__(
        self,
        path: Path,
        seed: int = 0,
        assignment: Assignment | None = None,
        is_watching: bool = False,
    ) -> None:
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
                raise CostlabError(why_absent(self.path, owners))
        self._graders: dict[str, Grader] = {}
        self._sandbox: Sandbox | None = None
        self._jobs, self._is_watching = 0, is_watching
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

    def _assignment_for(self, file: File) -> str:
        if self._is_chosen:
            return next(iter(self._assignments))
        name = assignment_of(file, self._assignments) or next(iter(self._assignments))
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
            submission, _ = self._graders[name].grade(self.path.resolve().stem, files)
            self._last[name] = content, submission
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


def _saved_at(file: File) -> float:
    with suppress(OSError):  # an editor may be replacing it
        return os.path.getmtime(file.path or "")
    return 0
