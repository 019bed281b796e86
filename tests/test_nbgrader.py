"""The real nbgrader, with our judge behind it and without."""

import csv
import json
import shutil
import sqlite3

import nbformat
import numpy as np
import pytest
from nbformat import v4
from nbgrader.api import Gradebook

from browser import chromium_page, jupyterlab
from costlab.assignment.catalogue import lessons
from costlab.errors import CostlabError
from costlab.nbgrader.course import install
from costlab_kit.judging import practice
from helpers import (
    FIRST,
    SUBMISSIONS,
    answered,
    follow,
    in_notebook,
    kernel_without,
    notebook,
    released_secrets,
    solved,
)
from tools import exported, feedback_page, hand_in, marked, nbgrader, new_course, points

NAME = "absolute-error"
SIGNED = "def absolute_error(y_hat, y):\n    return y_hat - y"
ROUNDED = "def cost(x, y, w, b):\n    return round(np.mean(abs(w * x + b - y)), 2)"
SCRIPT = "<script>document.title = 'ran'</script>"
LATE_PENALTY = 'c.LateSubmissionPlugin.penalty_method = "zero"\n'


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("generated") / "course")


@pytest.fixture
def course(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "course")


def lesson(course, stage="release", name=NAME):
    return course / stage / name / f"{name}.ipynb"


def configure(course, lines):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(lines)


def test_the_docs_lead_from_nothing_to_exported_grades(tmp_path):
    printed = follow("docs/nbgrader.md", tmp_path)
    assert "VALIDATION FAILED ON 5 CELL(S)" in printed
    [row] = csv.DictReader((tmp_path / "stats101" / "grades.csv").read_text().splitlines())
    assert (row["assignment"], row["score"], row["max_score"]) == (NAME, "0.0", "10.0")
    [returned] = (tmp_path / "stats101" / "exchange" / "stats101" / "feedback").iterdir()
    assert "is waiting for your code" in returned.read_text("utf-8")


def test_validate_passes_solved_work(course):
    lesson(course).write_bytes(answered(lesson(course)))
    assert "Success!" in nbgrader(course, "validate", lesson(course))


def test_the_export_quotes_a_name_and_takes_the_stock_filters(tmp_path):
    course = new_course(tmp_path / "course")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.add_student("s001", last_name='One, "first"')
        book.add_student("s002")
    assert exported(course, "last_name") == {"s001": 'One, "first"', "s002": ""}
    nbgrader(course, "export", "--to", "one.csv", "--student", "s002", "--assignment", NAME)
    assert (course / "one.csv").read_text().splitlines()[1:] == [
        f"{NAME},,,s002,,,,0.0,0.0,0.0,10.0"
    ]


def test_every_lesson_is_released_without_secrets_and_graded(tmp_path):
    course, seed = tmp_path / "course", 918273645546
    install(course, seed)
    for name, assignment in lessons().items():
        nbgrader(course, "generate_assignment", name)
        released = lesson(course, name=name).read_text("utf-8")
        assert str(seed) not in released
        assert "score(lesson" in lesson(course, "source", name).read_text("utf-8")
        assert "score(lesson" not in released
        hand_in(course, "s001", answered(lesson(course, name=name)), name)
        hand_in(course, "s002", released.encode(), name)
        nbgrader(course, "autograde", name)
        assert points(course, "s001", name) == dict.fromkeys(assignment.names, 2)
        assert points(course, "s002", name) == dict.fromkeys(assignment.names, 0)
    assert released_secrets(course / "release") == []
    assert released_secrets(course / "source")


def test_a_zero_that_may_be_the_graders_doing_asks_for_a_person(course):
    elsewhere = "def cost(x, y, w, b):\n    import pandas"
    hand_in(course, "s001", answered(lesson(course), absolute_error=SIGNED, cost=elsewhere))
    nbgrader(course, "autograde", NAME)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        work = book.find_submission_notebook(NAME, NAME, "s001")
        waiting = [grade.name for grade in work.grades if grade.needs_manual_grade]
        assert (waiting, work.score) == (["check-cost"], 6)


def test_a_submission_can_neither_read_the_source_nor_write_the_gradebook(course):
    steal = (
        f"import json\nfor cell in json.load(open({str(lesson(course, 'source'))!r}))['cells']:\n"
        "    if cell['source'][0].startswith('def '): exec(''.join(cell['source']))"
    )
    database = str(course / "gradebook.db")
    forge = f"import sqlite3\nsqlite3.connect({database!r}).execute('create table forged (x)')"
    hand_in(course, "s001", notebook(steal, forge))

    def forged():
        with sqlite3.connect(database) as book:
            return "forged" in str(book.execute("select name from sqlite_master").fetchall())

    def recorded():
        return nbformat.read(lesson(course, "autograded/s001"), 4).metadata.costlab.confinement

    assert "unconfined" not in nbgrader(course, "autograde", NAME)
    assert (exported(course), forged()) == ({"s001": "0.0"}, False)
    assert recorded() == "Landlock and seccomp"
    printed = nbgrader(course, "autograde", NAME, "--force", "--Costlab.unconfined=True")
    assert (exported(course), forged()) == ({"s001": "10.0"}, True)
    assert (recorded(), "code runs unconfined" in printed) == ("unconfined", True)


@pytest.mark.parametrize(
    ("before", "advice"),
    [
        ("sys.modules['costlab.nbgrader.autograde'] = None", "Install costlab beside nbgrader"),
        (kernel_without("Landlock"), "c.Costlab.unconfined = True"),
    ],
    ids=["no costlab", "no Landlock"],
)
def test_autograde_refuses_rather_than_run_code_unconfined(course, before, advice):
    hand_in(course, "s001", answered(lesson(course)))
    assert advice in nbgrader(course, "autograde", NAME, before=before, expect=1)
    assert not (course / "autograded").exists()


def test_unreadable_work_is_named_has_no_score_and_is_tried_again(course, tmp_path):
    hand_in(course, "s001", SUBMISSIONS / "truncated")
    (tmp_path / "private.ipynb").write_bytes(answered(lesson(course)))
    link = hand_in(course, "s002", b"") / f"{NAME}.ipynb"
    link.unlink()
    link.symlink_to(tmp_path / "private.ipynb")
    hand_in(course, "s003", SUBMISSIONS / "renamed")
    printed = nbgrader(course, "autograde", NAME)
    assert "No score for s001: `absolute-error.ipynb` is a damaged" in printed
    assert "No score for s002: `absolute-error.ipynb` is a symbolic link" in printed
    assert exported(course) == {"s001": "", "s002": "", "s003": "10.0"}
    hand_in(course, "s001", answered(lesson(course)))
    nbgrader(course, "autograde", NAME)
    assert exported(course) == {"s001": "10.0", "s002": "", "s003": "10.0"}


def test_feedback_has_the_diagnosis_and_the_students_work_but_no_hidden_test(course):
    work = json.loads(answered(lesson(course), absolute_error=SIGNED))
    own = ["my_scratch = 12345", ("markdown", f"My own note. {SCRIPT}")]
    work["cells"] += json.loads(notebook(*own))["cells"]
    hand_in(course, "s001", json.dumps(work).encode())
    nbgrader(course, "autograde", NAME)
    nbgrader(course, "generate_feedback", NAME)
    page = feedback_page(course, "s001")
    for shown in "returned -2.14; expected 2.14", "my_scratch", "My own note.":
        assert shown in page
    for hidden in "HIDDEN", "in_kernel", SCRIPT:
        assert hidden not in page


def test_grading_follows_the_instructors_edits(course):
    source = nbformat.read(lesson(course, "source"), 4)
    cells = {cell.id: cell for cell in source.cells}
    source.cells[0].source = "# Week one, in my words"
    cells["check-cost"].metadata.nbgrader.points = 5
    source.cells.remove(cells["absolute_error"])
    source.cells.remove(cells["check-absolute_error"])
    source.cells += [
        marked(v4.new_markdown_cell("Why?"), "essay", grade=True, solution=True, points=3),
        marked(v4.new_code_cell("assert False"), "mine", grade=True, locked=True, points=1),
    ]
    nbformat.write(source, lesson(course, "source"))
    nbgrader(course, "generate_assignment", NAME, "--force")
    calls_it = "def total_absolute_error(a, b):\n    return sum(map(absolute_error, a, b))"
    hand_in(course, "s001", answered(lesson(course), cost=ROUNDED, total_absolute_error=calls_it))
    assert "Your own tests in `mine` are not run" in nbgrader(course, "autograde", NAME)
    earned = dict.fromkeys(["predict", "total_absolute_error", "mean_absolute_error"], 2)
    assert points(course, "s001") == earned | {"cost": 2.5, "essay": 0, "mine": None}
    assert exported(course, "max_score") == {"s001": "15.0"}
    graded = (course / "autograded/s001" / NAME / f"{NAME}.ipynb").read_text()
    assert "in my words" in graded
    assert "mend that" not in graded


def test_an_existing_course_keeps_its_settings_and_its_own_grading(tmp_path):
    course = tmp_path / "course"
    (course / "masters" / "ps1").mkdir(parents=True)
    own = 'from __future__ import annotations\nc.CourseDirectory.source_directory = "masters"\n'
    configure(course, own)
    test = marked(v4.new_code_cell("assert get_ipython()"), "t", grade=True, locked=True, points=4)
    nbformat.write(v4.new_notebook(cells=[test]), course / "masters" / "ps1" / "ps1.ipynb")
    install(course, None)
    config = (course / "nbgrader_config.py").read_text()
    assert all(line in config for line in own.splitlines())
    lesson(course, "masters").write_bytes(edited := lesson(course, "masters").read_bytes() + b" ")
    install(course, None)
    assert (course / "nbgrader_config.py").read_text() == config
    assert lesson(course, "masters").read_bytes() == edited
    with pytest.raises(CostlabError, match="another seed"):
        install(course, 5)
    for name in "ps1", NAME:
        nbgrader(course, "generate_assignment", name)
    hand_in(course, "s001", lesson(course, name="ps1").read_bytes(), "ps1")
    hand_in(course, "s001", notebook(*solved()))
    nbgrader(course, "autograde", "*")
    assert points(course, "s001", "ps1") == {"t": 4}  # which needs a kernel
    assert points(course, "s001") == dict.fromkeys(FIRST.names, 2)  # which needs our reader


def test_a_source_notebook_grades_correctly_under_stock_settings(generated, tmp_path):
    course = tmp_path / "stock"
    lesson(course, "source").parent.mkdir(parents=True)
    shutil.copy(lesson(generated, "source"), lesson(course, "source"))
    nbgrader(course, "generate_assignment", NAME)
    cases = practice.load(NAME).exercises["mean_absolute_error"].cases
    by_heart = {tuple(np.hstack(case.args).tolist()): case.want.numbers[0] for case in cases}
    only_practice = f"def mean_absolute_error(a, b):\n    return {by_heart}[(*a, *b)]"
    assert in_notebook("mean_absolute_error", only_practice).status == "passed"
    calls_it = "def total_absolute_error(a, b):\n    return sum(map(absolute_error, a, b))"
    mixed = {"absolute_error": SIGNED, "total_absolute_error": calls_it, "cost": ROUNDED}
    hand_in(course, "s001", answered(lesson(course), **mixed, mean_absolute_error=only_practice))
    hand_in(course, "s002", lesson(course).read_bytes())
    indirect = {
        "absolute_error": "def absolute_error(guess, real):\n    return guess - real",
        "total_absolute_error": "each = np.vectorize(absolute_error)\n"
        "def total_absolute_error(a, b):\n    return each(a, b).sum()",
        "mean_absolute_error": "def mean_absolute_error(a, b):\n"
        "    return absolute_error(real=b, guess=a).mean()",
    }
    hand_in(course, "s003", answered(lesson(course), **indirect))
    nbgrader(course, "autograde", NAME)
    assert points(course, "s003") == dict(zip(FIRST.names, [2, 0, 2, 2, 2], strict=True))
    assert points(course, "s001") == dict(zip(FIRST.names, [2, 0, 2, 0, 1], strict=True))
    assert points(course, "s002") == dict.fromkeys(FIRST.names, 0)


def test_the_formgrader_autogrades_and_takes_manual_scores_and_late_penalties(course):
    from playwright.sync_api import expect

    configure(course, LATE_PENALTY)
    nbgrader(course, "db", "assignment", "add", NAME, "--duedate=2030-01-01 00:00:00 UTC")
    late = hand_in(course, "s002", answered(lesson(course)))
    (late / "timestamp.txt").write_text("2030-01-02 00:00:00 UTC")
    nbgrader(course, "autograde", NAME)
    work = notebook(*solved(absolute_error=SIGNED), ("markdown", SCRIPT))  # stock would give it 0
    hand_in(course, "s001", work)
    with chromium_page() as page, jupyterlab(course) as url:
        page.goto(url("lab"))  # sets the cookies that the Formgrader's requests need
        page.goto(url(f"formgrader/manage_submissions/{NAME}"))
        page.locator("tr", has_text="s001").locator(".autograde a").click()
        expect(page.get_by_text("Successfully autograded")).to_be_visible(timeout=60_000)
        listed = page.request.get(url(f"formgrader/api/submitted_notebooks/{NAME}/{NAME}")).json()
        [submission] = [one["id"] for one in listed if one["student"] == "s001"]
        page.goto(url(f"formgrader/submissions/{submission}/"))
        expect(page.get_by_role("table", name="returned -2.14; expected 2.14")).to_be_visible()
        assert page.title() != "ran"
        score = page.locator("#check-absolute_error")
        expect(score).to_have_attribute("placeholder", "0")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            score.fill("1.5")
            score.blur()
    assert exported(course) == {"s001": "9.5", "s002": "0.0"}
    assert exported(course, "late_submission_penalty")["s002"] == "10.0"
