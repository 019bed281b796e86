"""nbgrader's exchange between two accounts, set up as the docs say."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from costlab.nbgrader.course import install
from helpers import FIRST, ROOT, answered
from tools import nbgrader, points

NAME = "absolute-error"
SIGNED = "def absolute_error(y_hat, y):\n    return y_hat - y"
STUDENT, UID = "nobody", 65534  # nbgrader looks the name up, so the account has to exist
# The student keeps no privilege, and may be unable to read Python's own files. So all that nbgrader
# imports is loaded first, including the time zones that it falls back on.
AS_STUDENT = f"""
import os, dateutil.tz, jupyter_core.migrate
dateutil.tz.gettz("UTC")
for name in [name for name in os.environ if name.startswith(("JUPYTER", "XDG"))]:
    del os.environ[name]
os.environ["JUPYTER_PREFER_ENV_PATH"] = "0"  # or Jupyter asks who owns the venv
os.setgroups([])
os.setgid({UID})
os.setuid({UID})
"""


@pytest.fixture
def machine():
    """A folder that every account can enter, unlike `tmp_path`, with the usual umask."""
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)
    os.umask(umask)


def documented(exchange):
    """The blocks of the docs' section, with another place for the exchange."""
    page = (ROOT / "docs" / "nbgrader.md").read_text("utf-8")
    section = page.split("## Set up a real class\n")[1].split("\n## ")[0]
    section = section.replace("/srv/nbgrader/exchange", str(exchange))
    [students_file] = re.findall(r"`~/(\S+\.py)`", section)
    return students_file, *re.findall(r"```\w*\n(.*?)```", section, re.DOTALL)


def is_denied(*command):
    done = subprocess.run(
        command, user=UID, group=UID, extra_groups=[], env={"LC_ALL": "C"}, capture_output=True
    )
    return b"Permission denied" in done.stderr


def test_a_student_with_the_docs_settings_gets_a_score_and_feedback_but_no_secret(machine):
    if os.getuid() != 0:
        pytest.skip("only root can switch accounts")
    course, exchange, home = machine / "stats101", machine / "exchange", machine / "home"
    students_file, make_exchange, for_course, for_student, commands = documented(exchange)
    fetch, submit, fetch_feedback = (line.split()[1:] for line in commands.splitlines())
    work, config = home / "work", course / "nbgrader_config.py"
    work.mkdir(parents=True)
    for folder in home, work:
        shutil.chown(folder, UID, UID)

    install(course, 1, [FIRST])
    subprocess.run(shlex.split(make_exchange.removeprefix("sudo ")), check=True)
    config.write_text(re.sub(r"(?m)^c\.Exchange\.root = .*\n", for_course, config.read_text()))
    nbgrader(course, "generate_assignment", NAME)
    nbgrader(course, "release_assignment", NAME)

    refusal = nbgrader(work, *fetch, before=AS_STUDENT, expect=1)
    assert re.search("Unwritable directory|No course id", refusal)
    (home / students_file).parent.mkdir(exist_ok=True)
    (home / students_file).write_text(for_student)
    nbgrader(work, *fetch, before=AS_STUDENT)
    lesson = work / NAME / f"{NAME}.ipynb"
    lesson.write_bytes(answered(lesson, absolute_error=SIGNED))
    nbgrader(work, *submit, before=AS_STUDENT)

    for step in "collect", "autograde", "generate_feedback", "release_feedback":
        nbgrader(course, step, NAME)
    assert sum(points(course, STUDENT).values()) == 8
    nbgrader(work, *fetch_feedback, before=AS_STUDENT)
    [page] = (work / NAME / "feedback").glob("*/*.html")
    assert page.stat().st_uid == UID
    assert "returned -2.14; expected 2.14" in page.read_text("utf-8")

    shared = exchange / course.name
    assert not is_denied("ls", machine, shared / "outbound")
    assert is_denied("cat", config)
    assert is_denied("cat", course / "source" / NAME / lesson.name)
    for others_work in shared / "inbound", shared / "feedback", course / "submitted":
        assert is_denied("ls", others_work)


def test_a_folder_that_was_there_keeps_its_mode_and_is_named_if_open(machine):
    course = machine / "course"
    course.mkdir()
    assert f"run `chmod o-rwx {course}`" in install(course, 1, [FIRST])
    assert course.stat().st_mode & 0o777 == 0o755
    machine.chmod(0o750)
    assert "chmod" not in install(course, 1, [FIRST])
