"""An instructor's own assignment gets the same scores from nbgrader, Otter and Gradescope."""

import json
import shutil
import zipfile

import nbformat
import pytest

from authors import folder_with, written
from costlab.assignment.catalogue import load
from costlab.nbgrader.course import install
from costlab.otter import bundle
from helpers import kernel_without, notebook
from tools import exported, gradescope, hand_in, nbgrader, otter_run, points, scores

ASSIGNMENT = """
    import jinja2
    from helper import SECRET_STEP

    @exercise(inputs=lambda rng: (rng.integers(0, 9, 4).tolist(),), points={})
    def cost(items):
        return [item + SECRET_STEP for item in items]

    @exercise(inputs=lambda rng: (rng.integers(0, 9, 4).tolist(),), points=3)
    def report(items):
        return dict(text=jinja2.Template("{{{{ x }}}}").render(x=cost(items)), count=len(items))

    @exercise(examples=[(1,), (2,)], points=0)
    def warm_up(n):
        return n
"""
HELPER = {"helper.py": "SECRET_STEP = 10**20"}
WORK = {
    "cost": "def cost(items):\n    return [item + 1e20 for item in items]",
    "report": "def report(items):\n    text = jinja2.Template('{{ x }}').render(x=cost(items))\n"
    "    return {'count': len(items), 'text': text}",
    "warm_up": "def warm_up(n):\n    return n",
}
RIGHT = WORK | {"cost": WORK["cost"].replace("1e20", "10**20")}
POINTS = {"cost": 0, "report": 3, "warm_up": 0}


@pytest.fixture
def week(tmp_path):
    return written(tmp_path / "week", ASSIGNMENT.format(2), HELPER)


def answered(path, work):
    lesson = nbformat.read(path, 4)
    for cell in lesson.cells:
        cell.source = work.get(cell.id, cell.source)
    return nbformat.writes(lesson).encode()


def test_nbgrader_follows_the_folder_and_then_its_own_copy(tmp_path, week):
    course = tmp_path / "course"
    install(course, 1, [week])
    changed = load(folder_with(week.folder.path, ASSIGNMENT.format(5), HELPER))
    assert "brought up to date" in install(course, None, [changed])
    nbgrader(course, "generate_assignment", "week")
    release = course / "release" / "week"
    assert sorted(path.name for path in release.iterdir()) == ["week-kit.zip", "week.ipynb"]
    assert "SECRET" not in (release / "week.ipynb").read_text()
    hand_in(course, "s001", answered(release / "week.ipynb", WORK), "week")
    hand_in(course, "s002", answered(release / "week.ipynb", RIGHT), "week")
    (week.folder.path / "helper.py").write_text("SECRET_STEP = 1e20")
    nbgrader(course, "autograde", "week")
    assert exported(course) == {"s001": "8.0", "s002": "5.0"}
    shutil.rmtree(week.folder.path)
    nbgrader(course, "autograde", "week", "--force")
    assert points(course, "s001", "week") == POINTS
    assert exported(course) == {"s001": "3.0", "s002": "8.0"}


def test_changes_that_nbgrader_cannot_follow_by_itself_are_named(tmp_path, week):
    course, code = tmp_path / "course", ASSIGNMENT.format(5)
    install(course, 1, [week])
    nbgrader(course, "generate_assignment", "week")
    hand_in(course, "s001", answered(course / "release/week/week.ipynb", RIGHT), "week")
    changed = load(folder_with(week.folder.path, code[: code.rindex("@exercise")], HELPER))
    assert "For `cost`, the released points count" in nbgrader(course, "autograde", "week")
    assert exported(course) == {"s001": "5.0"}
    before = (course / "source/week/week.ipynb").read_bytes()
    assert "can't add or remove an exercise" in install(course, 1, [changed])
    assert (course / "source/week/week.ipynb").read_bytes() == before


def test_an_edited_source_notebook_is_kept(tmp_path, week):
    install(tmp_path / "course", 1, [week])
    path = tmp_path / "course" / "source" / "week" / "week.ipynb"
    path.write_text(mine := path.read_text().replace('"points": 3.0', '"points": 4.0'))
    assert "was edited" in install(tmp_path / "course", 1, [week])
    assert path.read_text() == mine


def test_its_source_folder_grades_under_stock_settings(tmp_path, week):
    install(tmp_path / "ours", 1, [week])
    course = tmp_path / "stock"
    shutil.copytree(tmp_path / "ours" / "source", course / "source")
    nbgrader(course, "generate_assignment", "week")
    hand_in(course, "s001", answered(course / "release/week/week.ipynb", WORK), "week")
    hand_in(course, "s002", (course / "source/week/week.ipynb").read_bytes(), "week")
    nbgrader(course, "autograde", "week")
    assert exported(course) == {"s001": "3.0", "s002": "5.0"}


def test_otters_zip_carries_the_assignment(tmp_path, week):
    bundle.write(week, tmp_path / "otter", 1)
    shutil.rmtree(week.folder.path)
    autograder, sent = tmp_path / "otter" / "autograder.zip", tmp_path / "sent"
    sent.mkdir()
    (sent / "s001.ipynb").write_bytes(notebook(*WORK.values()))
    by_otter = otter_run(autograder, sent / "s001.ipynb", tmp_path / "run")
    jailed, _ = gradescope(autograder, sent, tmp_path / "jail", kernel_without("Landlock"))
    assert scores(by_otter) == scores(jailed) == {"cost": 0, "report": 3}
    assert "SECRET" not in json.dumps(jailed)
    with zipfile.ZipFile(autograder) as archive:
        assert b"jinja2==" in archive.read("environment.yml").lower()
