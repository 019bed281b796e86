"""One learner's day in a real JupyterLab. The tests share its page, and run in this order."""

import io
import re
import shutil

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser import chromium_page, jupyterlab
from costlab.assignment.catalogue import lessons
from helpers import FIRST, ROOT

expect.set_options(timeout=60_000)
SCRATCH = "# scratch"
PREDICT = "def predict(x, w, b): return {}"
SLOW = "def predict(x, w, b): Path('drawing').touch(); sum(range(10**6)); return w * x + b"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The first lesson, with a scratch cell, and the other lessons' tables."""
    folder = tmp_path_factory.mktemp("lab")
    shutil.copytree(ROOT / "assignments", folder, dirs_exist_ok=True)
    first, *others = (nbformat.read(folder / f"{name}.ipynb", 4) for name in lessons())
    tables = [cell.source for one in others for cell in one.cells if "|--" in cell.source]
    first.cells += [*map(nbformat.v4.new_markdown_cell, tables), nbformat.v4.new_code_cell(SCRATCH)]
    nbformat.write(first, folder / f"{FIRST.name}.ipynb")
    return folder


@pytest.fixture(scope="module")
def page(folder):
    with chromium_page() as page, jupyterlab(folder, "--LabApp.expose_app_in_browser=True") as url:
        page.goto(url(f"lab/tree/{FIRST.name}.ipynb"))
        wait_until_idle(page)
        command(page, "runmenu:run-all")
        page.get_by_text("0 of 5 exercises passed").wait_for()
        yield page


def wait_until_idle(page):
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )


def command(page, name, **arguments):
    page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, arguments])


def cell(page, code):
    return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=code)).first


def run(page, code, instead=None, wait=True):
    """Run the first cell with that code, or other code in its place. Returns its output."""
    page.evaluate(
        """async ([code, instead, wait]) => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.activeCellIndex = notebook.widgets.findIndex(
                ({model}) => model.type === "code" && model.sharedModel.source.includes(code))
            if (instead) notebook.activeCell.model.sharedModel.setSource(instead)
            const running = jupyterapp.commands.execute("notebook:run-cell")
            if (wait) await running
        }""",
        [code, instead, wait],
    )
    return cell(page, (instead or code).partition("\n")[0]).locator(".jp-OutputArea")


def scratch(page, code):
    return run(page, SCRATCH, f"{SCRATCH}\n{code}")


def words(page, picture):
    return cell(page, f'lesson.show("{picture}")').locator(".widget-html:visible")


def test_a_learner_slips_reads_why_mends_it_and_moves_the_line(page):
    picture = cell(page, 'lesson.show("line")')
    image = picture.locator("img:visible")
    expect(words(page, "line")).to_contain_text("Write predict to see the line")
    expect(image).to_have_count(1)
    expect(picture.get_by_role("img", name="Seven examples and a line")).to_be_visible()

    run(page, "def predict", PREDICT.format("w * x"))
    expect(run(page, 'lesson.check("predict")')).to_contain_text(re.compile("not right.*intercept"))
    expect(words(page, "line")).to_contain_text("Your predict isn't right yet")

    run(page, "def predict", PREDICT.format("2x"))
    expect(words(page, "line")).to_contain_text("Python couldn't run the cell with predict")

    run(page, "def predict", PREDICT.format("w * x + b"))
    expect(run(page, 'lesson.check("predict")')).to_contain_text("predict: passed")
    expect(words(page, "line")).not_to_contain_text("predict")
    expect(run(page, "lesson.progress()")).to_contain_text("1 of 5 exercises passed")
    expect(scratch(page, "lesson.check()")).to_contain_text("absolute_error: not attempted")

    before = image.screenshot()
    picture.get_by_role("slider").first.press("Home")
    expect(words(page, "line")).to_contain_text("falls by 2.00")
    assert image.screenshot() != before
    expect(image).to_have_count(1)

    question = cell(page, 'lesson.ask("units")')
    expect(question.get_by_text("MAE is in the units of y")).to_be_hidden()
    question.get_by_text("It misses by 0.85 cm on average.").click()
    expect(question.get_by_text("MAE is in the units of y")).to_be_visible()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def test_both_copies_of_a_picture_follow_the_code_and_the_hunt_speaks_of_this_line(page):
    copy = scratch(page, "lesson.show('hunt')").locator(".widget-html:visible")
    expect(copy).to_contain_text("The hunt begins")
    run(page, "def cost", "def cost(x, y, w, b): return abs(w * x + b - y).mean()")
    for one in copy, words(page, "hunt"):
        expect(one).to_contain_text("0.119 to go")
    slope, intercept = cell(page, 'lesson.show("hunt")').locator(".widget-readout").all()
    for readout, value, said in (
        (slope, "0.8", "go"),
        (intercept, "1.75", "found"),
        (slope, "3", "go"),
    ):
        readout.fill(value)
        readout.press("Enter")
        expect(copy).to_contain_text(said)
    expect(copy).not_to_contain_text("You found it")


def test_a_loop_that_sleeps_and_swallows_errors_doesnt_freeze_the_notebook(page):
    loop = "while True:\n        try: __import__('time').sleep(1)\n        except: pass"
    run(page, "def predict", f"def predict(x, w, b):\n    {loop}")
    expect(words(page, "hunt")).to_contain_text("never to end")


def test_stop_says_one_sentence_and_later_cells_run(page, folder):
    scratch(page, "from pathlib import Path")
    output = run(page, "def predict", SLOW, wait=False)
    while not (folder / "drawing").exists():
        page.wait_for_timeout(20)
    command(page, "notebook:interrupt-kernel")
    expect(output).to_contain_text("Stopped.")
    assert len(output.inner_text()) < 200
    (folder / "drawing").unlink()
    expect(scratch(page, "6 * 7")).to_contain_text("42")
    wait_until_idle(page)
    assert not (folder / "drawing").exists()
    run(page, "def predict", PREDICT.format("w * x + b"))
    expect(words(page, "line")).to_contain_text("For each 1 across")


def test_on_a_tablet_panels_stack_at_nearly_full_size_and_tables_fit(page):
    output = scratch(page, "Lesson('squared-error', {}).show('contours')")
    panels = output.locator("img:visible")
    expect(panels).to_have_count(2)
    first, second = (panel.bounding_box() for panel in panels.all())
    assert first["y"] == second["y"]
    page.set_viewport_size({"width": 768, "height": 1024})
    page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 600")
    first, second = (panel.bounding_box() for panel in panels.all())
    assert second["y"] >= first["y"] + first["height"] - 1
    assert first["width"] > 300
    overhangs = page.locator(".jp-Notebook table:visible").evaluate_all(
        """tables => tables.map(table => table.getBoundingClientRect().right - table
            .closest(".jp-RenderedMarkdown, .jp-OutputArea").getBoundingClientRect().right)"""
    )
    assert len(overhangs) > 15
    assert max(overhangs) <= 0
    page.set_viewport_size({"width": 1200, "height": 900})


def test_a_picture_is_dark_in_the_dark_theme(page):
    def brightness():
        image = cell(page, 'lesson.show("gaps")').locator("img:visible")
        return Image.open(io.BytesIO(image.screenshot())).convert("L").resize((1, 1)).tobytes()[0]

    assert brightness() > 230
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert brightness() < 40


def test_after_a_restart_or_a_reopening_the_notebook_says_what_to_run(page):
    def shows_a_still():
        picture = cell(page, 'lesson.show("line")')
        expect(picture.get_by_text("run the notebook's cells again from the top")).to_be_visible()
        expect(picture.get_by_role("img", name="Seven examples and a line")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    shows_a_still()
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.reload()
    complaint = page.get_by_text("Error displaying widget").first
    expect(complaint).to_be_attached()
    expect(complaint).to_be_hidden()
    shows_a_still()

    wait_until_idle(page)
    run(page, "_find_kit")
    expect(run(page, "lesson.progress()")).to_contain_text("0 of 5 exercises passed")
    run(page, "def cost", FIRST.references[-1].solution)
    expect(run(page, 'lesson.check("cost")')).to_contain_text("Run the cells that define predict")
    expect(run(page, 'lesson.show("line")').get_by_role("slider")).to_have_count(2)
