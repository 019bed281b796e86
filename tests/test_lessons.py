import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from costlab.assignment.catalogue import lessons
from costlab_kit import Lesson
from costlab_kit.notebook import questions
from costlab_kit.notebook.painter import Painter
from helpers import FIRST, X, Y, pictures_of

every_lesson = pytest.mark.parametrize("assignment", lessons())


def source(assignment, name):
    return lessons()[assignment].folder.text(name)


def start(folder):
    shutil.copytree(Path(__file__).parents[1] / "assignments", folder, dirs_exist_ok=True)


def run_notebook(folder, assignment, extra_cell=""):
    start(folder)
    notebook = nbformat.read(folder / f"{assignment}.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(extra_cell))
    return NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def stills(notebook):
    return [output.data for output in outputs(notebook) if "image/png" in output.get("data", {})]


@every_lesson
def test_a_lesson_uses_each_exercise_picture_and_question_once(assignment):
    lesson, text = Lesson(assignment, {}), source(assignment, "lesson.md")
    assert re.findall(r"# exercise: (\w+)", text) == list(lesson.exercises)
    assert re.findall(r'lesson\.show\("(.+)"\)', text) == list(pictures_of(lesson))
    assert re.findall(r'lesson\.ask\("(.+)"\)', text) == list(lesson.practice.questions)


@every_lesson
def test_each_question_has_one_right_choice(assignment):
    for question in map(questions.read, Lesson(assignment, {}).practice.questions.values()):
        assert len(question.choices) > 1
        assert sum(choice.right for choice in question.choices) == 1


def test_a_question_keeps_its_explanations_folded_and_its_text_as_text():
    choice = questions.Choice("a < b", "Because <b> is larger.", right=True)
    html = questions.Question("Which?", [choice])._repr_html_()
    assert re.search("<details.*a &lt; b</summary>.*Yes. Because &lt;b&gt;.*</details>", html)


def test_a_mistyped_name_gets_the_nearest(capsys):
    lesson = Lesson("absolute-error", {})
    lesson.show("gap")
    lesson.ask("unit")
    assert re.findall(r"Did you mean `(\w+)`", capsys.readouterr().out) == ["gaps", "units"]


@every_lesson
def test_no_formula_of_an_answer_is_given_away_as_code(assignment):
    public = "".join(source(assignment, name) for name in ("lesson.md", "pictures.py"))
    formulas = [
        ast.unparse(node.value)
        for reference in lessons()[assignment].references
        for node in ast.walk(reference.node)
        if isinstance(node, ast.Return)
        and isinstance(node.value, ast.BinOp | ast.Call | ast.Tuple)
        and len(ast.unparse(node.value)) > 8
    ]
    assert formulas
    assert [formula for formula in formulas if formula in public] == []


def test_the_worked_grid_and_linear_program_are_right():
    text, namespace = source("best-line", "lesson.md"), {}
    cost = lessons()["best-line"].set_up.provided["cost"]
    for w in (0.5, 1):
        [row] = re.findall(rf"\| \*\*w = {w}\*\*(.*)", text)
        costs = [f"{cost(X, Y, w, b):.2f}" for b in (0.5, 1.5, 2.5)]
        assert re.findall(r"[\d.]+", row) == costs
    exec(re.search(r"from scipy.optimize import linprog[^`]*", text)[0], namespace)
    assert namespace["closest"].x == pytest.approx([-1, 3, 0, 7])


@every_lesson
def test_a_fresh_notebook_runs_cleanly_and_its_export_has_the_pictures(assignment, tmp_path):
    notebook = run_notebook(tmp_path, assignment, "import sys; 'matplotlib.pyplot' in sys.modules")
    assert not [output for output in outputs(notebook) if output.get("name") == "stderr"]
    assert outputs(notebook)[-1].data["text/plain"] == "False"
    page, _ = HTMLExporter().from_notebook_node(notebook)
    count = len(pictures_of(Lesson(assignment, {})))
    assert len(stills(notebook)) == len(re.findall('<img[^>]*src="data:image/png', page)) == count
    assert all("Write <code>" in still["text/html"] for still in stills(notebook))


def test_saved_pictures_catch_up_with_functions_written_below_them(tmp_path):
    answers = "\n".join(reference.solution for reference in FIRST.references)
    notebook = run_notebook(tmp_path, "absolute-error", answers)
    pages = [still["text/html"] for still in stills(notebook)]
    assert "J(1.20, 0.60) = 0.85" in pages[2]
    assert not any("Write <code>" in page for page in pages)


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        ("def predict(x, w, b):\n    return 2x", "Each product needs a `*`"),
        ("import not_installed\ndef predict(x, w, b):\n    return 1", "only the standard library"),
        ('def predict(x, w, b):\n    """Doc."""\nreturn 1', "not inside the function"),
        ("predict = predict(1, 2, 3)", "`predict` is no longer a function"),
        ("def predict(x, w, b):\n    return sum([w * x, b])\nsum = 0", "`sum` is no longer"),
    ],
)
def test_a_check_explains_a_cell_that_left_no_new_function(tmp_path, cell, advice):
    set_up = "from costlab_kit import Lesson; lesson = Lesson('absolute-error', globals())"
    right, check = "def predict(x, w, b):\n    return w * x + b", "lesson.check('predict')"
    cells = map(nbformat.v4.new_code_cell, [set_up, right, cell, check, right, check])
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=list(cells)), allow_errors=True)
    *_, broken, mended = outputs(notebook.execute())
    assert advice in broken.data["text/plain"]
    assert "predict: passed" in mended.data["text/plain"]


def test_a_script_prints_its_questions_and_saves_its_pictures_last(tmp_path):
    start(tmp_path)
    script = tmp_path / "absolute-error.py"
    answer = "\ndef predict(x, w, b):\n    return w * x + b\n"
    script.write_text(script.read_text("utf-8") + answer, "utf-8")
    done = subprocess.run([sys.executable, script], input="", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Question: Our line has an MAE of 0.85." in done.stdout

    lesson = Lesson("absolute-error", {"__name__": "__main__"})
    exec(answer, lesson.namespace)
    frame = Painter(lesson, pictures_of(lesson)["line"]).paint([1.2, 0.6])
    assert (tmp_path / "pictures" / "line.png").read_bytes() == frame.png
