"""From `nbgrader submit` to `fetch_feedback`, for work that isn't one tidy notebook."""

import base64
import io
import json
import re
import shutil

import nbformat
import pytest
from nbformat import v4
from nbgrader.api import Gradebook
from PIL import Image

from browser import chromium_page
from costlab.nbgrader.course import install
from costlab.nbgrader.rebuild import NOT_FOUND, rebuild
from costlab.submission.reader import read
from helpers import FIRST, answered, notebook, solved
from tools import feedback_page, hand_in, marked, nbgrader

NAME = FIRST.name
RELEASED = f"{NAME}.ipynb"
RUNS = "document.title = 'ran'"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUNS}"/>'


def image(width, kind="png"):
    Image.new("RGB", (width, 30), "teal").save(stored := io.BytesIO(), kind)
    return base64.b64encode(stored.getvalue()).decode()


def by_hand():
    roles = {"grade": True, "solution": True, "points": 1}
    return [
        marked(v4.new_markdown_cell("Why?"), "essay", **roles),
        marked(v4.new_code_cell("### BEGIN SOLUTION\n### END SOLUTION"), "plot", **roles),
    ]


def illustrated(lesson):
    """Answers by hand with three raster images, among things that would run."""
    work = json.loads(answered(lesson))
    essay, plot = work["cells"][-2:]
    essay["source"] = (
        f"![a](attachment:a.png) ![b](attachment:b.png) ![c](data:image/jpeg;base64,"
        f'{image(42, "jpeg")})\n```\n<img src="x" onerror="{RUNS}">'
    )
    essay["attachments"] = {
        "a.png": {"image/png": image(41)},
        "b.png": {"image/png": base64.b64encode(SVG.encode()).decode()},
        "c.png": {f'image/png" onerror="{RUNS}': f'" onerror="{RUNS}'},
    }
    plot["source"] = "plt.plot(x_train, y_train)"
    plot["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": [f"slope <script>{RUNS}</script>"]},
        {"output_type": "display_data", "data": {"image/png": image(43) + "\n"}},
        {"output_type": "display_data", "data": {"image/svg+xml": SVG}},
        {"output_type": "display_data", "data": {"text/html": f"<script>{RUNS}</script>"}},
        {"output_type": "display_data", "data": {"application/javascript": RUNS}},
    ]
    return json.dumps(work).encode()


def as_student(course, student, command):
    """Run in the student's own home, whose nbgrader knows nothing of costlab."""
    folder = course.parent / "homes" / student / "work"
    exchange = f"--Exchange.root={course / 'exchange'}", f"--Exchange.cache={folder / 'cache'}"
    arguments = [NAME, "--course=course", f"--CourseDirectory.student_id={student}", *exchange]
    nbgrader(folder, command, *arguments)
    return folder / NAME


@pytest.fixture(scope="module")
def returned(tmp_path_factory):
    """A course whose feedback has been released, and what `release_feedback` printed."""
    course = tmp_path_factory.mktemp("returned") / "course"
    install(course, 1, [FIRST])
    source = nbformat.read(course / "source" / NAME / RELEASED, 4)
    source.cells += by_hand()
    nbformat.write(source, course / "source" / NAME / RELEASED)
    for command in "generate_assignment", "release_assignment":
        nbgrader(course, command, NAME)
    lesson = course / "release" / NAME / RELEASED
    script = "\n".join(solved()).encode()
    submissions = {
        "renamed": {"Übung [1].v2.ipynb": answered(lesson)},
        "nested": {"mine/work.ipynb": answered(lesson), "scratch.ipynb": notebook("1")},
        "script": {"work.py": script},
        "damaged": {"mine.ipynb": answered(lesson)[:-99]},
        "a1": {RELEASED: lesson.read_bytes()},
        "a[1]": {RELEASED: answered(lesson)},
        "a?": {RELEASED: illustrated(lesson)},
    }
    for student, files in submissions.items():
        for name, content in files.items():
            path = course.parent / "homes" / student / "work" / NAME / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        as_student(course, student, "submit")
    hand_in(course, "a*", script)  # `submit` refuses this name, so it has no receipts
    for command in "collect", "autograde", "generate_feedback":
        nbgrader(course, command, NAME)
    return course, nbgrader(course, "release_feedback", NAME)


@pytest.mark.parametrize(
    ("student", "name"),
    [("renamed", "Übung [1].v2"), ("nested", "scratch"), ("damaged", "mine"), ("a?", NAME)],
)
def test_feedback_is_fetched_whatever_the_notebook_is_called(returned, student, name):
    course, _ = returned
    [page] = as_student(course, student, "fetch_feedback").glob("feedback/*/*")
    assert (page.stem, page.read_text("utf-8")) == (name, feedback_page(course, student))


def test_whoever_cannot_fetch_is_named(returned):
    named = re.findall(r"(\S+) can't fetch their feedback", returned[1])
    assert named == ["a*", "a[1]", "script"]
    for student in named[1:]:
        assert not list(as_student(returned[0], student, "fetch_feedback").glob("feedback/*/*"))


def test_a_students_name_is_no_pattern(returned, tmp_path):
    course = shutil.copytree(returned[0], tmp_path / "course")
    for student, score in {"a1": 0, "a[1]": 10, "a?": 10, "a*": 10}.items():
        assert f"(Score: {score}.0 / 12.0)</h4>" in feedback_page(course, student)
    for command in "autograde", "generate_feedback", "release_feedback":
        force = ["--force"] * (command != "release_feedback")
        printed = nbgrader(course, command, NAME, "--student=a[1]", *force)
        assert re.search(r"[/']a\[1\][/']", printed)
        assert not re.search(r"[/']a1[/']", printed)


def test_unreadable_work_shows_no_score_until_a_person_gives_one(returned, tmp_path):
    course = shutil.copytree(returned[0], tmp_path / "course")
    page = feedback_page(course, "damaged")
    assert ("(Not graded)</h4>" in page, "Score:" in page) == (True, False)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for grade in book.find_submission_notebook(NAME, NAME, "damaged").grades:
            grade.manual_score = 1
        book.db.commit()
    nbgrader(course, "generate_feedback", NAME, "--student=damaged", "--force")
    assert "(Score: 7.0 / 12.0)</h4>" in feedback_page(course, "damaged")


def test_images_are_shown_the_rest_is_noted_and_nothing_runs(returned):
    with chromium_page() as page:
        page.route("**/*", lambda route: route.abort())  # nbgrader's page asks for MathJax
        page.set_content(feedback_page(returned[0], "a?"))
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert (widths, page.title()) == ([41, 42, 43], NAME)
        assert page.get_by_text("is not shown here").count() == 2
        assert page.get_by_text("slope <script>").count() == 1
        cell = page.get_by_role("cell", name="2.15").first
        assert cell.evaluate("cell => parseFloat(getComputedStyle(cell).paddingLeft)") > 8


MODEL = "def f(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
ANSWER = "def f(x):\n    return x"


def rebuilt(*cells):
    """The cells that stand for the answer cells of `f` and `g`."""
    models = [
        marked(v4.new_code_cell(MODEL.replace("f(", f"{n}(")), n, solution=True) for n in "fg"
    ]
    stored = json.dumps({"cells": [{"source": c} if isinstance(c, str) else c for c in cells]})
    result = rebuild(v4.new_notebook(cells=models), read(stored.encode()), [])
    nbformat.validate(result)
    found = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in result.cells}
    return found["f"], found["g"]


@pytest.mark.parametrize(
    "other",
    [
        "# def f(x):\n#     return 1",
        'old = """\ndef f(x):\n    return 1\n"""',
        "def f(x):\n    pass",
        MODEL,
        "class Mine:\n    def f(self):\n        return 1",
        {"source": "# def f(x): ...", "metadata": {"nbgrader": {"grade_id": "f"}}},
    ],
)
def test_only_an_attempt_is_labelled_as_the_answer(other):
    assert rebuilt(ANSWER, other)[0].source == rebuilt(other, ANSWER)[0].source == ANSWER


@pytest.mark.parametrize(
    "last", ["f = lambda x: x", "def  f (x): return x", "def f(x)\n  return x"]
)
def test_the_attempt_that_was_judged_is_labelled(last):
    assert rebuilt(ANSWER, last)[0].source == last


def test_a_discarded_attempt_is_not_labelled_when_two_answers_share_a_cell():
    both = f"{ANSWER}\ndef g(x):\n    return 2"
    f, g = rebuilt("def g(x):\n    return 1", both)
    assert (f.source, g.source) == (both, f"# {NOT_FOUND}")


@pytest.mark.parametrize("junk", [None, 5, "é\ud800", [[]], {"data": {"image/png": [5, "é"]}}])
def test_damaged_outputs_and_attachments_cost_nothing(junk):
    outputs = [junk, {"output_type": "stream", "text": junk}, {"data": {"text/plain": junk}}]
    text = {"cell_type": "markdown", "source": "", "attachments": {"a": junk}, "metadata": junk}
    answer, _ = rebuilt({"source": ANSWER, "outputs": outputs}, text)
    assert b"is not shown here" in answer.outputs[0].data["text/html"].encode()
