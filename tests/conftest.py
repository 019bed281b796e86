import os
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from classes import CLASS, LIST, RIGHT, SLIP, lay_out
from costlab.assignment.catalogue import lessons
from costlab.classroom.run import Request, grade_class
from costlab.grading.grader import Grader
from costlab.marking.record import Options
from helpers import FIRST, file, notebook

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# nbgrader and Otter look for their programs on PATH, and this venv may not be activated.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


SLOWEST = ("test_otter", "test_install", "test_nbgrader", "test_workspace", "test_stored_folders")


def pytest_configure(config):
    config.option.loadscopereorder = False  # or xdist would start with the files of most tests


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that both processes finish together."""
    items.sort(key=lambda item: item.path.stem not in SLOWEST)


@pytest.fixture(scope="session")
def graders():
    confinement = "required" if sys.platform == "linux" else "off"
    started = {name: Grader(one, 1, confinement) for name, one in lessons().items()}
    yield started
    for grader in started.values():
        grader.close()


@pytest.fixture(scope="session")
def grade(graders):
    """Grade a list of cells, or a file's content."""

    def graded(content, assignment="absolute-error", name="work.ipynb"):
        data = notebook(*content) if isinstance(content, list) else content
        return graders[assignment].grade("s001", [file(data, name)])[0]

    return graded


@pytest.fixture
def run(graders, monkeypatch, tmp_path):
    """`costlab grade` into `out`, in this process and with a grader that is already started."""
    monkeypatch.setattr(Grader, "confined", lambda *_: nullcontext(graders[FIRST.name]))

    def graded(*paths, add=False, student=None, seed=None, **options):
        request = Request(seed, add=add, student=student, options=Options(**options))
        return grade_class(FIRST, paths, tmp_path / "out", request)

    return graded


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def listed_class(run, tmp_path):
    """A class that has been graded against its list."""
    lay_out(tmp_path, {"list.csv": LIST.encode(), "right.ipynb": RIGHT, "slip.ipynb": SLIP})
    run(lay_out(tmp_path / "class", CLASS), gradebook=tmp_path / "list.csv")
    return tmp_path / "class"


@pytest.fixture
def adjust(run, out):
    def adjusted(content):
        (out / "adjustments.csv").write_bytes(
            content if type(content) is bytes else content.encode()
        )
        return run()

    return adjusted
