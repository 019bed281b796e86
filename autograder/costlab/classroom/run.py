"""One run of `costlab grade`: judge what is given, mark everyone, and write the results folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace as changed

from ..assignment.model import Assignment
from ..errors import CostlabError
from ..grading.grader import Grader, new_seed
from ..grading.results import Submission
from ..marking import adjustments
from ..marking.marks import Marks, mark_class
from ..marking.record import Options, Record
from ..reporting import pages, sheets
from ..reporting.feedback import feedback_on
from ..reporting.report import report
from ..reporting.summary import Summary
from ..sandbox.launch import affordable_jobs
from ..text import some
from . import added
from .finding import Student
from .judging import judge_all, signed
from .layout import Layout
from .remembered import remembered
from .roster import roster
from .store import GRADES, RECORD, REPORT, RESULTS, UPLOAD, Store, lock

MOST_GUARDED = 20  # paths that the canary tries


class Request(NamedTuple):
    seed: int | None = None
    jobs: int | None = None
    unconfined: bool = False
    layout: Layout | None = None
    add: bool = False
    student: str | None = None
    options: Options = Options()


DEFAULTS = Request()


def grade_class(
    assignment: Assignment, paths: Sequence[Path], out: Path, request: Request = DEFAULTS
) -> Summary:
    if request.student is not None and not (request.add and paths and request.student.strip()):
        raise CostlabError("`--student` says whose work `--add` is given, so it needs both.")
    builds_on_earlier = request.add or not paths
    # Two runs that each build on the earlier results have to take turns.
    with lock(out) if builds_on_earlier and (out / RESULTS).exists() else nullcontext():
        store = Store(out, assignment.name)
        run = Run(assignment, paths, out, request, store.seed, builds_on_earlier)
        if paths:
            run.add() if request.add else run.regrade()
        summary = Summary(assignment, run.marks(run.record))
        kept = store.replace(run.files(summary), run.losses)
    summary.news = [*run.news, *kept]
    with suppress(FileExistsError), (out / adjustments.FILE).open("xb") as blank:
        blank.write(adjustments.BLANK)
    return summary


@dataclass
class Run:
    assignment: Assignment
    paths: Sequence[Path]
    out: Path
    request: Request
    stored_seed: int | None
    builds_on_earlier: bool
    copies: dict[str, bytes] = field(default_factory=dict)  # of work that this run adds
    losses: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        name, asked = self.assignment.name, self.request.seed
        earlier = remembered(self.out, self.assignment, whole=self.builds_on_earlier)
        if not earlier and not self.paths:
            raise CostlabError(f"`{self.out}` has no results yet. Give the submissions to grade.")
        if earlier and self.builds_on_earlier:
            self._require_same_test(earlier)
        if not earlier and self.stored_seed is not None:
            self.losses.append(f"Without `{RECORD}`, give their options and added work again.")
        seed = new_seed() if self.stored_seed is None else self.stored_seed
        earlier = earlier or Record(name, seed, confined=True)
        rules = earlier.rules.changed_by(self.request.options)
        self.book = rules.book(name)
        self.export = self.book.export if self.book else None
        if self.book:
            rules = changed(rules, filled=(self.book.site, self.book.column.key))
        kept = added.still_there(earlier.added, self.out)
        seed = earlier.seed if asked is None else asked
        self.record = changed(earlier, seed=seed, rules=rules, added=kept)

    def regrade(self) -> None:
        earlier = self.record
        students, notes = self._students(self.request.layout)
        blanks = list(map(self._unjudged, students))
        self.marks(changed(earlier, submissions=blanks))  # to find a typing slip before the wait
        judged = self._judge([*students, *(added.as_student(w, self.out) for w in earlier.added)])
        submissions, again = judged[: len(students)], judged[len(students) :]
        before, now = (
            {one.site_id or one.student for one in own}
            for own in (earlier.submissions, submissions)
        )
        if before - now:
            self.losses.append("They had other students.")
        self.record = changed(
            earlier,
            submissions=submissions,
            added=list(map(added.judged_again, earlier.added, again)),
            notes=notes,
            standard=self.assignment.standard,
            confined=not self.request.unconfined,
        )

    def add(self) -> None:
        earlier, whose = self.record, self.request.student
        standard = self.assignment.standard
        if earlier.standard not in ("", standard):
            raise self._changed("references or cases")
        students, self.news = self._one_student() if whose else self._students(self.request.layout)
        adding = added.Adding(earlier, self.export, whose)
        for student, work in zip(students, self._judge(students), strict=True):
            adding.take(student, work)
        self.copies, self.news = adding.copies, [*self.news, *adding.news]
        confined = False if self.request.unconfined else earlier.confined
        self.record = changed(earlier, added=adding.added, confined=confined, standard=standard)

    def marks(self, record: Record) -> Marks:
        maxima = {one.name: float(one.points) for one in self.assignment.references}
        content, notes = adjustments.content_in(self.out)
        return mark_class(
            changed(record, notes=[*record.notes, *notes]), self.book, content, maxima
        )

    def files(self, summary: Summary) -> Iterator[tuple[str, bytes]]:
        for mark, page in summary.pages.items():
            yield page, pages.feedback(feedback_on(mark, summary.marks)).encode()
        for name in dict.fromkeys(one.copy for one in self.record.added):
            yield name, self.copies.get(name) or (self.out / name).read_bytes()
        for name, content in summary.upload.files():
            yield f"{UPLOAD}/{name}", content
        yield GRADES, sheets.grades(summary)
        yield REPORT, report(summary).encode()
        yield RESULTS, sheets.results(summary)
        yield RECORD, msgspec.json.encode(self.record)

    def _students(self, layout: Layout | None) -> tuple[list[Student], list[str]]:
        copy, given = self.record.rules.gradebook, self.request.options.gradebook
        beside = [path / copy.name for path in self.paths if copy and path.is_dir()]
        return roster(
            self.paths, self.assignment, self.out, layout, [*beside, *filter(None, [given])]
        )

    def _one_student(self) -> tuple[list[Student], list[str]]:
        """All that was given, as the work of one student."""
        named: list[Student] = []
        with suppress(CostlabError):
            named = [one for one in self._students(self.request.layout)[0] if one.uploads]
        if named[1:]:
            senders = some(one.id for one in named)
            raise CostlabError(f"`--student` takes one student's work, but this is from {senders}.")
        parts, notes = self._students(Layout.STUDENT)
        files = [file for part in parts for file in part.files]
        return named or [replace(parts[0], files=files, notes=[])], notes  # a site's has its time

    def _unjudged(self, student: Student) -> Submission:
        blank = Submission(student.id, self.assignment.max_score, problem="It is not graded yet.")
        return signed(blank, student, self.assignment)

    def _judge(self, students: Sequence[Student]) -> list[Submission]:
        # More jobs than cores, so that a hanging submission leaves no core to itself.
        jobs = affordable_jobs(self.request.jobs or min(2 * (os.cpu_count() or 1), 16))
        assignment, seed = self.assignment, self.record.seed
        if self.request.unconfined:
            started = Grader(assignment, seed, "off")
        else:
            started = Grader.confined(assignment, seed, [self.out, *self.paths[:MOST_GUARDED]])
        with started as grader:
            return judge_all(grader, students, jobs)

    def _require_same_test(self, earlier: Record) -> None:
        if self.request.seed not in (None, earlier.seed):
            raise CostlabError("Another `--seed` needs the whole class to be graded again.")
        outline = [(one.name, one.points) for one in self.assignment.references]
        for work in (*earlier.submissions, *(one.work for one in earlier.added)):
            if work.exercises and [(r.name, r.max_points) for r in work.exercises] != outline:
                raise self._changed("exercises or points")

    def _changed(self, what: str) -> CostlabError:
        return CostlabError(
            f"The {what} of `{self.assignment.name}` have changed since `{self.out}` was written, "
            "so grade the whole class again."
        )
