"""`nbgrader autograde`, with our reader and confined judge in place of a kernel."""

import inspect
import shutil
from dataclasses import replace
from fnmatch import fnmatchcase
from glob import glob
from pathlib import Path

from nbconvert.preprocessors import ExecutePreprocessor
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, BaseConverter, NbGraderException
from nbgrader.preprocessors import ClearOutput, OverwriteCells
from nbgrader.utils import temp_attrs

from ..assignment import kits
from ..errors import CostlabError
from ..grading.doubts import MAY_WORK
from ..grading.grader import Grader
from ..grading.results import Submission
from ..sandbox.launch import affordable_jobs
from ..submission.reader import Work
from ..text import inert
from . import gradebook, settings, source
from .released import Released
from .submitted import Submitted, student_pattern

# These would run students' code, put the hidden tests back, or wipe the verdicts.
LEFT_OUT = (ExecutePreprocessor, OverwriteCells, ClearOutput)


def start(stock: Autograde) -> None:
    """Stands in for `Autograde.start`. The assignment asked for may be a pattern."""
    course = stock.coursedir
    with Gradebook(course.db_url, course.course_id) as book:
        is_ours = {
            assignment.name: any(map(gradebook.exercises, assignment.notebooks))
            for assignment in book.assignments
            if fnmatchcase(assignment.name, course.assignment_id)
        }
    submitted = [name for name in is_ours if _folders(stock, name)]
    if not any(is_ours[name] for name in submitted):
        BaseConverter.start(stock)
        return
    _hook_feedback(stock)
    failures = []
    for name in submitted:
        with temp_attrs(course, assignment_id=name):
            try:
                if is_ours[name]:
                    ConfinedAutograde(stock).start()
                else:
                    BaseConverter.start(stock)
            except NbGraderException as failure:
                failures.append(str(failure))
            except CostlabError as refusal:
                setting = f"set `c.Costlab.unconfined = True` in `{settings.FILE}`"
                failures.append(str(refusal).replace("pass `--unconfined`", setting))
                stock.log.error(failures[-1])
    if failures:
        raise NbGraderException("\n".join(failures))


def _folders(autograde: Autograde, assignment: str) -> list[str]:
    with temp_attrs(autograde.coursedir, assignment_id=assignment) as course:
        return glob(autograde._format_source(assignment, student_pattern(course)))


def _hook_feedback(stock: Autograde) -> None:
    """Where a course's settings call us only to autograde, this is our one chance to add more."""
    path = Path(inspect.getfile(Autograde.start))
    try:
        if path.name == settings.FILE and settings.add_feedback(path):
            stock.log.warning(f"Added costlab's lines for feedback to the end of `{path}`.")
    except OSError as error:
        stock.log.warning(
            f"Some feedback will be wrong or missing, as `{path}` can't be added to "
            f"({error.strerror}). Its owner should run `costlab nbgrader {path.parent}`."
        )


class ConfinedAutograde(Autograde):
    """Grades one lesson. nbgrader's own loop calls the public methods, in the order they stand."""

    def __init__(self, stock: Autograde) -> None:
        super().__init__(stock.coursedir, parent=stock.parent, config=stock.config, log=stock.log)
        for name, value in stock.trait_values(config=True).items():
            if value is not None:  # the Formgrader sets some directly
                setattr(self, name, value)
        with self._gradebook() as book:
            assignment = book.find_assignment(self.coursedir.assignment_id)
            self._released = Released(self.coursedir, assignment)
            self._to_retry = {one.student.id for one in gradebook.unscored(assignment)}
        self._problems: dict[str, str] = {}

    def start(self) -> None:
        ours = settings.Costlab(config=self.config)
        if ours.seed is None:
            raise CostlabError(
                f"`c.Costlab.seed` is not set, so nothing was graded. Does `{settings.FILE}` have "
                "an error? If the line is gone, `costlab nbgrader` adds a new one."
            )
        if ours.unconfined:
            self.log.warning("Students' code runs unconfined: it can do anything that you can.")
        affordable_jobs(1)
        lesson, self._unconfined = self._released.lesson, ours.unconfined
        with Grader(lesson, ours.seed, "off" if ours.unconfined else "required") as self._grader:
            try:
                BaseConverter.start(self)
            finally:
                for warning in self._released.warnings:
                    self.log.warning(warning)
                for student, problem in self._problems.items():
                    self.log.error(inert(f"No score for {student}: {problem}"))

    def init_notebooks(self) -> None:
        """Every folder is a submission, whatever its files are called."""
        course = self.coursedir
        if not fnmatchcase(self._released.name, course.notebook_id):
            raise CostlabError(f"No notebooks were matched by `{course.notebook_id}`.")
        folders = _folders(self, course.assignment_id)
        self.assignments = {one: [str(Path(one, self._released.path.name))] for one in folders}

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """Work that has no score is tried again without `--force`."""
        retry = student_id in self._to_retry or Submitted(self.coursedir, student_id).refusal()
        with temp_attrs(self, force=self.force or bool(retry)):
            return super().init_destination(assignment_id, student_id)

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        """Record the submission. Its files are not copied, as the Formgrader would serve them."""
        submitted = Submitted(self.coursedir, student_id)
        destination = self._format_dest(assignment_id, student_id)
        ignore = shutil.ignore_patterns(
            "*.ipynb", kits.name_for(self._released.lesson), *self.coursedir.ignore
        )
        handouts = self._released.path.parent
        shutil.copytree(handouts, destination, False, ignore, _copy, dirs_exist_ok=True)
        for receipt in [] if submitted.refusal() else submitted.receipts():
            _copy(receipt, Path(destination, receipt.name))
        timestamp = self.coursedir.get_existing_timestamp(destination)
        with self._gradebook() as book:
            if self.create_student:
                book.update_or_create_student(student_id)
            when = {"timestamp": timestamp} if timestamp else {}
            book.update_or_create_submission(assignment_id, student_id, **when)

    def convert_single_notebook(self, notebook_filename: str) -> None:
        resources = self.init_single_notebook_resources(notebook_filename)
        submission, work = self._grade(Submitted(self.coursedir, resources["nbgrader"]["student"]))
        if submission.problem:
            self._problems[submission.student] = submission.problem
        for note in submission.notes:
            self.log.warning(inert(f"{submission.student}: {note}"))
        notebook = self._released.graded(submission, work)
        protection = "unconfined" if self._unconfined else "Landlock and seccomp"
        notebook.metadata.costlab = {"confinement": protection}
        self._init_preprocessors()
        self.write_single_notebook(*self.exporter.from_notebook_node(notebook, resources))
        if submission.problem or submission.notes or self._released.instructors_tests:
            self._ask_for_a_person(submission)

    def _grade(self, submitted: Submitted) -> tuple[Submission, Work | None]:
        self.log.info(inert(f"Autograding {submitted.folder}"))
        if refusal := submitted.refusal():
            return Submission(submitted.student, 0, problem=refusal), None
        submission, chosen = self._grader.grade(submitted.student, submitted.work())
        work = chosen.work if chosen else None
        if work and any(source.ANY_HIDDEN.search(cell.source) for cell in work.cells):
            note = "This is a copy of the source notebook, not of the release."
            submission = replace(submission, notes=[*submission.notes, note])
        return submission, work

    def _init_preprocessors(self) -> None:
        """The course's own steps save the scores and set late penalties."""
        self.exporter._preprocessors = []
        for step in [*self.sanitize_preprocessors, *self.autograde_preprocessors]:
            self.exporter.register_preprocessor(step)
        steps = self.exporter._preprocessors
        self.exporter._preprocessors = [step for step in steps if not isinstance(step, LEFT_OUT)]

    def _ask_for_a_person(self, submission: Submission) -> None:
        """nbgrader has saved a zero for each cell that was not run, or that may deserve more."""
        released, assignment = self._released, self.coursedir.assignment_id
        not_run = [*released.instructors_tests, *(released.exercises if submission.problem else ())]
        doubted = [
            cell
            for cell, exercise in released.exercises.items()
            if any(note.startswith(f"`{exercise}` {MAY_WORK}") for note in submission.notes)
        ]
        with self._gradebook() as book:
            for cell in *not_run, *doubted:
                grade = book.find_grade(cell, released.name, assignment, submission.student)
                grade.needs_manual_grade = True
                if cell in not_run:
                    grade.auto_score = None
            book.db.commit()

    def _gradebook(self) -> Gradebook:
        return Gradebook(self.coursedir.db_url, self.coursedir.course_id)


def _copy(original: str | Path, copy: str | Path) -> None:
    Path(copy).unlink(missing_ok=True)  # an earlier run left it read-only
    shutil.copyfile(original, copy)
