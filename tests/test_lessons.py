import ast
import os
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
from helpers import FIRST, X, Y, pictures_of, reference_named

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
def test_a_lesson_uses_each_exercise_picture_and_question(assignment):
    lesson, text = Lesson(assignment, {}), source(assignment, "lesson.md")
    assert re.findall(r"# exercise: (\w+)", text) == list(lesson.exercises)
    assert {*re.findall(r'lesson\.show\("(.+)"\)', text)} == {*pictures_of(lesson)}
    assert re.findall(r'lesson\.ask\("(.+)"\)', text) == list(lesson.practice.questions)


@every_lesson
def test_each_question_has_one_right_choice(assignment):
    for question in map(questions.read, Lesson(assignment, {}).practice.questions.values()):
        assert len(question.choices) > 1
        assert sum(choice.right for choice in question.choices) == 1


def test_a_question_keeps_its_explanations_folded_and_its_text_as_text():
    choice = questions.Choice("a < b", "Because <b> is larger.", right=True)
    html = questions.Question("Which?", [choice]).as_html()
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


def test_the_worked_grid_is_right():
    text, cost = source("best-line", "lesson.md"), lessons()["best-line"].set_up.provided["cost"]
    for b in (0.5, 1.5, 2.5):
        [row] = re.findall(rf"\| \*\*b = {b}\*\*(.*)", text)
        assert re.findall(r"[\d.]+", row) == [f"{cost(X, Y, w, b):.2f}" for w in (0.5, 1)]


def test_each_step_to_the_linear_program_runs_and_its_reference_is_the_taught_loop():
    steps, namespace = source("best-line", "lesson.md").split("### Step")[1:], {}
    for step in steps:
        exec(re.search(r"```python\n([^`]*)", step)[1], namespace)
    assert namespace["lowest"].x == pytest.approx([2])
    assert namespace["closest"].x == pytest.approx([-1, 3, 0, 7])
    assert namespace["closest_number"]([9, -4, -1, 6, 2]) == pytest.approx(2)
    assert namespace["two_points"].x == pytest.approx([0.5, 4, 0, 0])
    reference = reference_named("least_absolute_line")
    loop = "    for i in range(m):\n        for sign in (1, -1):\n"
    assert loop in steps[2]
    assert loop in reference.solution
    said = " ".join([*steps, reference.solution, *reference.declared.hints])
    assert {*re.findall(r"bounds=(\S+ \w+\S)", said)} == {"(None, None)"}


def test_the_first_lessons_best_line_passes_through_two_points_as_it_says():
    assert sum(abs(0.8 * X + 1.75 - Y) < 1e-9) == 2
    text = " ".join(source("absolute-error", "lesson.md").split())
    assert "need not pass through every point" in text
    assert "some best line always passes through two points" in text


@every_lesson
def test_no_lesson_asks_for_a_drag(assignment):
    text = source(assignment, "lesson.md") + source(assignment, "questions.toml")
    assert not re.search(r"\b[Dd]rag (the|a|it)\b", text)


@every_lesson
def test_a_fresh_notebook_runs_cleanly_and_its_export_has_the_pictures(assignment, tmp_path):
    notebook = run_notebook(tmp_path, assignment, "import sys; 'matplotlib.pyplot' in sys.modules")
    assert not [output for output in outputs(notebook) if output.get("name") == "stderr"]
    assert outputs(notebook)[-1].data["text/plain"] == "False"
    page, _ = HTMLExporter().from_notebook_node(notebook)
    count = source(assignment, "lesson.md").count("lesson.show(")
    assert len(stills(notebook)) == page.count("This is a saved picture") == count
    images = re.findall('<img[^>]*src="data:image/png[^>]*>', page)
    assert len(images) >= count
    assert all(re.search('alt="[^"]{30}', image) for image in images)
    assert all("Write <code>" in still["text/html"] for still in stills(notebook))


def test_saved_pictures_catch_up_with_functions_written_below_them(tmp_path):
    answers = "\n".join(reference.solution for reference in FIRST.references)
    notebook = run_notebook(tmp_path, "absolute-error", answers)
    pages = [still["text/html"] for still in stills(notebook)]
    assert "J(1.20, 0.60) = 0.85" in pages[2]
    assert not any("Write <code>" in page for page in pages)


LEAVES_NO_NEW_FUNCTION = {
    "def predict(x, w, b):\n    return 2x": "Each product needs a `*`",
    "import not_installed\ndef predict(x, w, b):\n    return 1": "only the standard library",
    'def predict(x, w, b):\n    """Doc."""\nreturn 1': "not inside the function",
    "predict = predict(1, 2, 3)": "`predict` is no longer a function",
    "def predict(x, w, b):\n    return sum([w * x, b])\nsum = 0": "`sum` is no longer",
}


def test_a_check_explains_a_cell_that_left_no_new_function():
    set_up = "from costlab_kit import Lesson; lesson = Lesson('absolute-error', globals())"
    right = '"""The model,\nfrom the lecture.\n"""\ndef predict(x, w, b):\n    return w * x + b'
    check = "lesson.check('predict')"
    rounds = (one for cell in LEAVES_NO_NEW_FUNCTION for one in (cell, check, right, check))
    cells = map(nbformat.v4.new_code_cell, [set_up, right, *rounds])
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=list(cells)), allow_errors=True)
    said = [one.data["text/plain"] for one in outputs(notebook.execute()) if "data" in one]
    for advice, broken in zip(LEAVES_NO_NEW_FUNCTION.values(), said[::2], strict=True):
        assert advice in broken
    assert all("predict: passed" in mended for mended in said[1::2])


def run_script(script, **environment):
    done = subprocess.run(
        [sys.executable, script], input=b"", capture_output=True, env=os.environ | environment
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def test_a_script_keeps_its_answers_back_and_saves_its_pictures_last(tmp_path):
    start(tmp_path)
    script = tmp_path / "absolute-error.py"
    answer = "\ndef predict(x, w, b):\n    return w * x + b\n"
    asked = 'lesson.ask("units", "a")\nlesson.hint("cost")\nlesson.hint("predict", 2)\n'
    script.write_text(script.read_text("utf-8") + answer + asked, "utf-8")
    printed = run_script(script, PYTHONIOENCODING="utf-8").decode()
    assert "Question: Our line has an MAE of 0.85." in printed
    assert re.findall("✓ Yes|✗ Not quite. MAE is not", printed) == ["✗ Not quite. MAE is not"]
    assert 'add the line `lesson.hint("predict")`' in printed
    assert re.search(r'lesson.hint\("cost", 2\).*Hint 2 of 3 for `predict`', printed, re.DOTALL)
    assert "costlab hint" not in printed

    lesson = Lesson("absolute-error", {"__name__": "__main__"})
    exec(answer, lesson.namespace)
    frame = Painter(lesson, pictures_of(lesson)["line"]).paint([1.2, 0.6])
    assert (tmp_path / "pictures" / "line.png").read_bytes() == frame.png


@every_lesson
def test_a_script_spells_out_what_a_windows_pipe_lacks(assignment, tmp_path):
    start(tmp_path)
    script = tmp_path / f"{assignment}.py"
    text = re.sub(r"lesson\.show.*", "", script.read_text("utf-8"))
    script.write_text(f"{text}\nprint('θ₁ ≤ −2, é')", "utf-8")
    printed = run_script(script, PYTHONIOENCODING="cp1252").decode("cp1252")
    assert printed.splitlines()[-1] == "theta1 <= -2, é"
    assert not re.search(r"(?<![\w)%])\?", printed)
