"""The Otter plugin: our judge grades the submission, and Otter runs a blank one in its place."""

import shutil
import sys
from pathlib import Path

import click
from nbformat import NotebookNode, v4
from otter.plugins import AbstractOtterPlugin
from otter.run import AutograderConfig
from otter.test_files import GradingResults

from ..assignment.catalogue import lessons, load
from ..assignment.folder import AuthorError
from ..errors import CostlabError
from ..grading.grader import Grader
from ..grading.results import Submission
from ..sandbox.launch import affordable_jobs
from ..sandbox.processes import NotConfined
from ..submission.files import files_in
from . import scores, settings

SENT = "sent"  # beside `submission`: where the student's files are, out of Otter's reach
PROTECTION = {"required": "under Landlock and seccomp", "unprivileged": "as `nobody`, in a chroot"}


class Judge(AbstractOtterPlugin):
    def before_grading(self, config: AutograderConfig) -> None:
        """Grade now: every worker has to be gone before Otter's log server, which unpickles."""
        self._stand_in = Path(self.submission_path)
        self._protection: str | None = None  # until the code has been run
        sent = _set_aside(self._stand_in.parent)
        self._stand_in.write_text(v4.writes(v4.new_notebook()))
        try:
            self._submission = self._grade(sent, own_container=not config.otter_run)
        except CostlabError as error:
            if config.otter_run:
                hint = "`--unconfined` is an option of `costlab grade`, not of `otter run`."
                refusal = f"{error} {hint}" if isinstance(error, NotConfined) else str(error)
                raise click.ClickException(refusal) from error
            print(error, file=sys.stderr)
            # Students read this, and an author's error may quote a hidden case.
            cause = (
                "Its log shows a fault in the assignment."
                if isinstance(error, AuthorError)
                else error
            )
            problem = f"{scores.OUR_FAULT} {cause}"
            self._submission = Submission("", 0, problem=problem)
        if self._submission.problem:
            config.print_score = False

    def before_execution(self, submission: NotebookNode) -> NotebookNode:
        self._stand_in.unlink()  # the student chose its name, which may hide a module
        return v4.new_notebook()

    def after_grading(self, results: GradingResults) -> None:
        scores.fill_in(results, self._submission, self._protection)

    def generate_report(self) -> str:
        if self._submission.problem:
            return f"{scores.NOT_GRADED}: {self._submission.problem}"
        return f"The student's code ran {self._protection}."

    def _grade(self, sent: Path, own_container: bool) -> Submission:
        name = self.plugin_config["assignment"]
        carried = sent.with_name("source") / settings.CARRIED / name
        # A zip of format 1 only names its lesson.
        assignment = (
            lessons()[name] if name in lessons() and not carried.exists() else load(carried)
        )
        affordable_jobs(1)
        seed = self.plugin_config["seed"]
        grader = (
            Grader.confined(assignment, seed, hosted=True)
            if own_container
            else Grader(assignment, seed)
        )
        self._protection = PROTECTION[grader.confinement]
        with grader:
            return grader.grade("", list(files_in(sent)))[0]


def _set_aside(submission: Path) -> Path:
    """Empty the folder, in which Otter would unpickle `.OTTER_LOG` and import any module."""
    sent = submission.with_name(SENT)
    from_otter = {"tests", *(path.name for path in submission.parent.glob("source/files/*"))}
    if (marker := submission / "__init__.py").read_bytes() == b"":
        from_otter.add(marker.name)
    discarded = submission.with_name("discarded")
    for folder in sent, discarded:
        folder.mkdir(exist_ok=True)
    for path in list(submission.iterdir()):
        shutil.move(path, discarded if path.name in from_otter or sent.is_symlink() else sent)
    return sent
