"""Sample answers and submissions, and ways to hand code to the two checks."""

import io
import json
import linecache
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import warnings
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from costlab.assignment.catalogue import exercise_named, lessons
from costlab.submission.files import File
from costlab_kit import Lesson
from costlab_kit.diagnosis.advice import explain
from costlab_kit.judging import practice
from costlab_kit.judging.verdict import settle_all

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SUBMISSIONS = DATA / "submissions"
OUTCOMES = tomllib.loads((DATA / "submissions.toml").read_text())
FIRST = lessons()["absolute-error"]
X, Y = FIRST.set_up.data.values()
_cell_numbers = count()


def reference_named(name):
    return exercise_named(name, lessons().values())[1]


def owner_of(name):
    return exercise_named(name, lessons().values())[0]


def pictures_of(lesson):
    return practice.defined_by(lesson.practice.pictures)


def judge(exercise, subject, hidden=(), reveal=False):
    return explain(settle_all([exercise], subject, {exercise.name: hidden})[0], reveal=reveal)


def costlab(*arguments, **options):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-m", "costlab", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def follow(page, folder, **environment):
    """Run the `sh` blocks of a page of the docs in one shell. Returns all that they printed."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    done = subprocess.run(
        ["bash", "-ec", "".join(blocks)],
        cwd=folder,
        env=os.environ | {"HOME": str(folder)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def environment(folder):
    """A venv that sees every library of this one, to save downloading them, but not costlab."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "costlab" not in entry.name and entry.name != "__pycache__":
            (packages / entry.name).symlink_to(entry)
    python = folder / "bin" / "python"
    found = subprocess.run([python, "-c", "import costlab_kit"], cwd=folder, capture_output=True)
    assert b"ModuleNotFoundError" in found.stderr
    return python


def kernel_without(*features):
    """Code that makes its process, and all that it starts, see a kernel that lacks the features."""
    refuse_unshare = "rules.add_rule(s.ERRNO(errno.EPERM), 'unshare', s.Arg(0, s.MASKED_EQ"
    rules = {
        "Landlock": "rules.add_rule(s.ERRNO(errno.ENOSYS), 'landlock_create_ruleset')",
        "seccomp": "rules.add_rule(s.ERRNO(errno.ENOSYS), 'seccomp'); "
        "rules.add_rule(s.ERRNO(errno.EINVAL), 'prctl', s.Arg(0, s.EQ, 22))",
        "user namespaces": f"{refuse_unshare}, 1 << 28, 1 << 28))",
        "root's namespaces": f"{refuse_unshare}, 1 << 28, 0))",
    }
    start = "import errno, pyseccomp as s; rules = s.SyscallFilter(s.ALLOW)"
    return "; ".join([start, *map(rules.get, features), "rules.load()"])


def answered(lesson, **code):
    """A lesson's notebook with the reference answers in place of its stubs, or other `code`."""
    content = json.loads(lesson.read_bytes())
    for cell in content["cells"]:
        if found := re.match(r"def (\w+)", "".join(cell["source"])):
            cell["source"] = code.get(found[1], reference_named(found[1]).solution)
    return json.dumps(content, indent=1).encode()


def notebook(*cells):
    """A notebook's bytes. A cell is its code, or a pair of its type and its source."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    stored = [{"cell_type": kind, "metadata": {}, "source": source} for kind, source in pairs]
    content = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": stored}
    return json.dumps(content, indent=1).encode()


def solved(assignment=FIRST, **instead):
    """The cells of a solved assignment, with other code for some exercises."""
    return [
        assignment.set_up.source,
        *(instead.get(t.name, t.solution) for t in assignment.references),
    ]


def file(content, name="work.ipynb"):
    data = content.encode() if isinstance(content, str) else content
    return File(name, len(data), lambda: io.BytesIO(data))


def not_passed(submission):
    assert submission.problem is None
    return [result.name for result in submission.exercises if result.status != "passed"]


def in_notebook(exercise, code):
    """What the notebook's own check says, after the cells have run as a kernel runs them."""
    assignment = owner_of(exercise)
    cells = [task.stub for task in assignment.references] + solved(assignment, **{exercise: code})
    return Lesson(assignment.name, run_as_cells(cells)).result(exercise)


def run_as_cells(cells):
    namespace = {"__name__": "__main__", "_ih": cells}
    for cell in cells:
        filename = f"<notebook cell {next(_cell_numbers)}>"
        linecache.cache[filename] = (0, None, cell.splitlines(keepends=True), filename)
        with suppress(SyntaxError, ImportError), warnings.catch_warnings(action="ignore"):
            exec(compile(cell, filename, "exec"), namespace)
    return namespace


def released_secrets(folder):
    """The lines of reference answers, and the private sources, found in a folder or its zips."""
    texts = []
    for path in filter(Path.is_file, folder.rglob("*")):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                texts += [archive.read(name) for name in archive.namelist()]
        else:
            texts.append(path.read_bytes())
    secrets = ["Mistake(", "Trials(", "@exercise", "def samples"]
    for assignment in lessons().values():
        for task in assignment.references:
            lines = task.solution.removeprefix(task.written.head).split("\n")
            secrets.append(max(lines, key=len).strip())
    return [secret for secret in secrets if any(secret.encode() in text for text in texts)]
