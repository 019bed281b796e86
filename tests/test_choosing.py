"""Which of a student's files is graded, and what is said of the others."""

import pytest

from classes import BLANK, RIGHT, SLIP, lay_out, packed, said
from costlab.submission.files import files_in
from helpers import FIRST, notebook, solved

SCRIPT = "\n\n".join(solved()).encode()
WRONG_SCRIPT = "\n\n".join(solved(cost="def cost(x, y, w, b):\n    return 0")).encode()
RELEASED = "absolute-error.ipynb"
COPIES = [
    "absolute-error-Copy1.ipynb",
    "absolute-error (1).ipynb",
    "absolute-error(2).ipynb",
    "absolute-error - Copy (2).ipynb",
    "absolute-error copy 2.ipynb",
    "Copy of absolute-error.ipynb",
    "Copy_of_absolute_error.ipynb",
    "absolute-error.ipynb.bak",
]
BACKUPS = ["work.py~", "work.py.~2~", "work.py.bak", "work.bak", "work.py.orig", "#work.py#"]


@pytest.fixture
def graded(graders, tmp_path):
    def grade(files):
        return graders[FIRST.name].grade("s001", list(files_in(lay_out(tmp_path, files))))[0]

    return grade


@pytest.mark.parametrize("copy", COPIES)
def test_the_released_name_beats_a_copy(graded, copy):
    found = graded({RELEASED: SLIP, copy: RIGHT})
    assert (found.score, copy in said(found)) == (8, True)


@pytest.mark.parametrize("copy", COPIES)
def test_an_untouched_file_never_beats_a_copy_with_answers(graded, copy):
    found = graded({RELEASED: BLANK, copy: RIGHT})
    assert (found.score, found.file) == (10, copy)


def test_a_copy_in_which_the_work_went_on_beats_the_released_name(graded):
    _, first, second, *_ = solved()
    begun = {RELEASED: notebook(first), COPIES[0]: notebook(second)}
    assert "unclear which file" in graded(begun).problem
    found = graded({COPIES[1]: RIGHT})
    assert (found.score, found.file, RELEASED in said(found)) == (10, COPIES[1], True)


@pytest.mark.parametrize("backup", BACKUPS)
def test_a_file_beats_its_backup(graded, backup):
    found = graded({"work.py": SCRIPT, backup: WRONG_SCRIPT})
    assert (found.score, backup in said(found)) == (10, True)


def test_what_tools_leave_behind_is_not_remarked_on(graded):
    swap = b"b0VIM\0\0" + WRONG_SCRIPT
    clutter = {
        "work.py.swp": swap,
        ".work.py.swp": swap,
        ".ipynb_checkpoints/work-checkpoint.ipynb": SLIP,
        ".venv/bin/activate_this.py": b"import os",
        ".git/work.py": WRONG_SCRIPT,
        "work.pdf": b"%PDF",
        "work.py": SCRIPT,
    }
    found = graded({"work.ipynb": RIGHT} | clutter)
    assert (found.score, found.file, found.notes) == (10, "work.ipynb", [])


@pytest.mark.parametrize(
    "names",
    [[RELEASED, "final (1).ipynb"], ["hw.ipynb", "hw (1).ipynb"], [RELEASED, "absolute-error.py"]],
)
def test_where_no_name_decides_nothing_is_graded_and_all_are_named(graded, names):
    found = graded(dict(zip([*names, "x.py~"], [RIGHT, SLIP, SCRIPT], strict=True)))
    assert found.score is None
    assert all(name in found.problem for name in (*names, "x.py~"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", b"My cost:\n\n```python\n" + WRONG_SCRIPT + b"\n```\n"),
        ("work.txt", WRONG_SCRIPT),
        ("answers", SLIP),
        ("old/work.ipynb", RIGHT),
        (".old/work.ipynb", SLIP),
        ("all.zip/.old/work.ipynb", SLIP),
        ("all.zip/inner.zip", packed({"work.ipynb": SLIP})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_answers_that_were_not_graded_are_named(graded, name, content):
    found = graded({"work.ipynb": RIGHT, name: content})
    assert (found.score, name in said(found)) == (10, True)


def test_a_checkpoint_is_named_when_only_it_has_answers(graded):
    checkpoint = ".ipynb_checkpoints/work-checkpoint.ipynb"
    found = graded({"work.ipynb": BLANK, checkpoint: RIGHT})
    assert (found.score, checkpoint in said(found)) == (0, True)


@pytest.mark.parametrize("name", ["answers.txt", "answers", "work.py~"])
def test_other_files_are_looked_at_when_no_script_holds_answers(graded, name):
    readme = {"README.md": FIRST.references[0].solution.encode()}
    found = graded({"plot.py": b"import numpy", name: SCRIPT} | readme)
    assert (found.score, found.file) == (10, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [("work.pdf", b"%PDF"), ("work.docx", b"PK\3\4"), ("work.html", b"<p>"), ("work.rar", b"Rar!")],
)
def test_work_that_cannot_be_run_beside_an_answerless_script_is_not_a_zero(graded, name, content):
    found = graded({"plot.py": b"import numpy", name: content})
    assert (found.score, name in found.problem) == (None, True)


def test_data_and_pictures_beside_an_untouched_notebook_leave_it_a_zero(graded):
    assert graded({RELEASED: BLANK, "data.csv": b"1,2", "plot.png": b"\x89PNG\0"}).score == 0


@pytest.mark.parametrize(
    ("work", "score"),
    [({RELEASED: BLANK}, 0), ({RELEASED: RIGHT[:-99]}, None), ({"work.pdf": b"%PDF"}, None)],
)
def test_a_readme_that_quotes_an_answer_does_not_stand_in_for_the_work(graded, work, score):
    found = graded(work | {"README.md": FIRST.references[0].solution.encode()})
    assert (found.score, "README.md" in said(found)) == (score, True)
