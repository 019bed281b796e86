"""Run the real nbgrader and Otter, and read what they stored."""

import csv
import json
import multiprocessing
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from costlab.nbgrader.course import install
from helpers import FIRST

if sys.platform != "linux":
    pytest.skip("grading needs Linux", allow_module_level=True)

# Importing either tool takes seconds, so each command is forked from a process that has done so.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["nbgrader.apps", "costlab.nbgrader.autograde", "otter.cli"])


def nbgrader(course, *arguments, **options):
    return _command("nbgrader.apps.nbgraderapp:main", course, arguments, **options)


def otter(folder, *arguments, **options):
    return _command("otter.cli:cli", folder, arguments, **options)


def _command(entry_point, folder, arguments, expect=0, before=""):
    """Returns all that the command printed. `before` is code for its process to run first."""
    with tempfile.NamedTemporaryFile() as log:
        details = (entry_point, folder, arguments, before, log.name)
        process = PROCESSES.Process(target=_main, args=details)
        process.start()
        process.join()
        printed = Path(log.name).read_text("utf-8")
    assert process.exitcode == expect, printed
    return printed


def _main(entry_point, folder, arguments, before, log):
    with open(log, "w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(folder)
    os.environ["HOME"] = str(folder.parent)
    sys.argv[1:] = map(str, arguments)
    exec(before, {"sys": sys})
    pkgutil.resolve_name(entry_point)()


def new_course(folder, seed=1):
    """A course with `absolute-error` generated."""
    install(folder, seed, [FIRST])
    nbgrader(folder, "generate_assignment", "absolute-error")
    return folder


def hand_in(course, student, work, assignment="absolute-error"):
    """`work` is a folder, or a notebook's bytes."""
    folder = course / "submitted" / student / assignment
    if isinstance(work, Path):
        return shutil.copytree(work, folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{assignment}.ipynb").write_bytes(work)
    return folder


def marked(cell, name, **roles):
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **plain, **roles}
    return cell


def feedback_page(course, student, assignment="absolute-error"):
    return (course / "feedback" / student / assignment / f"{assignment}.html").read_text("utf-8")


def exported(course, column="score"):
    nbgrader(course, "export")
    with (course / "grades.csv").open() as table:
        return {row["student_id"]: row[column] for row in csv.DictReader(table)}


def points(course, student, assignment="absolute-error"):
    """Each exercise's automatic score in nbgrader's gradebook."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        [notebook] = book.find_submission(assignment, student).notebooks
        return {grade.name.removeprefix("check-"): grade.auto_score for grade in notebook.grades}


def otter_run(autograder, submission, scratch):
    """The results of `otter run` on a file."""
    scratch.mkdir(parents=True)
    otter(scratch, "run", submission, "-a", autograder)
    return json.loads((scratch / "results.json").read_text())


def gradescope(autograder, submission, scratch, before="", python=sys.executable):
    """The results of `run_autograder` on a folder, with `scratch` laid out as /autograder."""
    shutil.copytree(submission, scratch / "submission")
    (scratch / "results").mkdir()
    (scratch / "submission_metadata.json").write_text('{"users": [], "previous_submissions": []}')
    with zipfile.ZipFile(autograder) as archive:
        archive.extractall(scratch / "source")
    script = Path(shutil.copy(scratch / "source" / "run_autograder", scratch))
    script.chmod(0o755)
    done = subprocess.run(
        [sys.executable, "-c", f"import os; {before}\nos.execl({str(script)!r}, 'run_autograder')"],
        cwd=scratch,
        env=os.environ | {"PATH": f"{Path(python).parent}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads((scratch / "results" / "results.json").read_text()), done.stdout


def scores(results):
    """Each exercise's points in Otter's results. Work that was not graded has none."""
    return {test["name"]: test["score"] for test in results["tests"] if test.get("max_score")}
