import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import chromium_page, jupyterlab

expect.set_options(timeout=60_000)


@pytest.fixture
def page(tmp_path):
    """The first lesson in JupyterLab, freshly run from top to bottom."""
    with chromium_page() as page:
        shutil.copytree(Path(__file__).parents[1] / "assignments", tmp_path, dirs_exist_ok=True)
        with jupyterlab(tmp_path) as url:
            page.goto(url("lab/tree/absolute-error.ipynb"))
            page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
            page.get_by_text("0 of 5 exercises passed").wait_for()
            yield page


def cell(page, code):
    return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=code))


def answer_and_check(page, formula):
    cell(page, "def predict").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(f"def predict(x, w, b): return {formula}")
    page.keyboard.press("Control+Enter")
    cell(page, 'lesson.check("predict")').locator(".cm-content").click()
    page.keyboard.press("Control+Enter")


def test_a_learner_slips_reads_why_mends_it_and_moves_the_line(page):
    picture = cell(page, 'lesson.show("line")')
    verdict = cell(page, 'lesson.check("predict")').locator(".jp-OutputArea")
    image = picture.locator("img:visible")
    words = picture.locator(".widget-html:visible")
    expect(words).to_contain_text("Write predict to see the line")
    expect(image).to_have_count(1)

    answer_and_check(page, "w * x")
    expect(verdict).to_contain_text("predict: not right yet")
    expect(verdict).to_contain_text("intercept")
    expect(words).to_contain_text("Your predict isn't right yet")

    answer_and_check(page, "w * x + b")
    expect(verdict).to_contain_text("predict: passed")
    expect(words).not_to_contain_text("predict")

    before = image.screenshot()
    picture.get_by_role("slider").first.press("Home")
    expect(words).to_contain_text("falls by 2.00")
    assert image.screenshot() != before
    expect(image).to_have_count(1)

    question = cell(page, 'lesson.ask("units")')
    expect(question.get_by_text("MAE is in the units of y")).to_be_hidden()
    question.get_by_text("It misses by 0.85 cm on average.").click()
    expect(question.get_by_text("MAE is in the units of y")).to_be_visible()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
