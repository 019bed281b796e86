"""The report and a feedback page, as their readers see them."""

import re

import pytest
from bs4 import BeautifulSoup

from browser import chromium_page
from classes import BLANK, RIGHT, SLIP, lay_out, words_of
from helpers import FIRST, ROOT, notebook, solved

SIGNED = notebook(
    *solved(
        absolute_error="def absolute_error(y_hat, y):\n    return y_hat - y",
        cost="def cost(x, y, w, b):\n    return np.mean(w * x + b - y)",
    )
)
IN_LOOP = """def total_absolute_error(y_hat, y):
    total = 0
    for one, other in zip(y_hat, y):
        total += gap(one, other)  # a remark that runs on far beyond the edge of any telephone
        return total"""


def sections(path):
    """Each exercise's lines of code with their numbers, and the numbers that are marked."""
    found = {}
    for section in BeautifulSoup(path.read_bytes(), "html.parser").select("section:has(pre)"):
        lines = [(int(line.i.extract().text), line) for line in section.select("pre > *")]
        marked = [number for number, line in lines if line.name == "mark"]
        code = {number: line.text.removesuffix("\n") for number, line in lines}
        found[re.search(r"(\w+):", section.h3.text)[1]] = code, marked
    return found


def test_a_scripts_page_has_each_answer_with_its_own_line_numbers(run, tmp_path):
    script = (ROOT / "assignments/absolute-error.py").read_text("utf-8")
    added = (
        "\n\ndef gap(a, b):\n    return abs(a - b)\n\ndef cost(x, y, w, b)\n    return 0\n\n# End"
    )
    lines = f"{script}\n{IN_LOOP}{added}\nprint(1)\n".split("\n")
    run(lay_out(tmp_path / "class", {"s001.py": "\n".join(lines).encode()}))
    found = sections(tmp_path / "out/feedback/s001.html")
    assert list(found) == ["total_absolute_error", "cost"]
    for (code, marked), count, cited in zip(
        found.values(), (7, 2), ("return total", "def cost"), strict=True
    ):
        assert code == {number: lines[number - 1] for number in code}
        assert (len(code), [cited in code[number] for number in marked]) == (count, [True])


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (
            ("markdown", "Mine:\n```\ndef predict(x, w, b):\n\n    return x\n```\nDone"),
            "    return x",
        ),
        (("markdown", "def predict(x, w, b):\nreturn x\n\nDone"), "return x"),
        ("# def predict(x, w, b):\n#     return x\n\nprint(1)", "#     return x"),
        ("def predikt(x, w, b):\n    return x", "    return x"),
    ],
)
def test_an_answer_in_the_wrong_place_is_shown(run, tmp_path, cell, shown):
    run(lay_out(tmp_path / "class", {"s001.ipynb": notebook(cell, FIRST.references[0].stub)}))
    code, _ = sections(tmp_path / "out/feedback/s001.html")["predict"]
    assert [*code.values()][-1] == shown


def test_unreadable_work_gets_plain_words_and_a_next_step(run, tmp_path):
    files = {"s001.ipynb": RIGHT[:99], "s002.zip": b"PK", "s003.pdf": b"%PDF", "s004/": b""}
    files |= {f"s005/s10{n}/work.ipynb": RIGHT for n in (1, 2)} | {"s006.ipynb": RIGHT}
    run(lay_out(tmp_path / "class", files))
    pages = [words_of(tmp_path / f"out/feedback/s00{n}.html") for n in range(1, 6)]
    assert all("send it to your instructor" in page for page in pages[:4])
    assert "Ask your instructor" in pages[4]
    assert not re.search(r"\(char|not a zip file|--layout|s101", "".join(pages))


def test_a_misconception_counts_once_for_each_student(run, tmp_path):
    summary = run(lay_out(tmp_path / "class", {"s001.ipynb": SIGNED, "s002.ipynb": SLIP}))
    [group] = summary.mistakes
    assert (group.label, len(group.students)) == ("missing-abs", 2)
    assert group.exercises == {"absolute_error": 1, "cost": 2}


def test_the_report_sorts_searches_and_leads_from_bars_and_fits_a_phone_and_paper(run, tmp_path):
    gap = "def gap(a, b):\n    return abs(a - b)"
    work = [
        RIGHT,
        BLANK,
        b"{",
        notebook(gap, *solved(total_absolute_error=IN_LOOP)),
        *[SIGNED] * 13,
    ]
    files = {f"class/s{n:03}.ipynb": content for n, content in enumerate(work, 1)}
    listed = "id,name\n" + "".join(f"s{n:03},Éin {n}\n" for n in range(1, 19))
    lay_out(tmp_path, files | {"list.csv": listed.encode()})
    run(tmp_path / "class", gradebook=tmp_path / "list.csv")
    with chromium_page(390, 800) as page:

        def shown():
            return page.locator("#students tbody tr:visible td:last-child").all_inner_texts()

        page.goto((tmp_path / "out/report.html").as_uri())
        assert page.locator("h2").first.inner_text() == "Need your attention"
        concerns = page.locator(".card.long").all_inner_texts()
        assert [re.search(r"s\d{3}", text)[0] for text in concerns] == ["s003", "s018", "s002"]
        assert len(shown()) == 18
        page.get_by_role("button", name="Score").click()
        assert (shown()[0], shown()[-3:]) == ("s002", ["s001", "s003", "s018"])
        page.get_by_role("button", name="Score").click()
        assert shown()[:2] == ["s001", "s004"]
        page.get_by_role("searchbox").fill("EIN missing-abs 017")
        assert shown() == ["s017"]
        page.get_by_title("Scored 8").click()
        assert shown() == ["s004"]
        page.get_by_title("predict not attempted").click()
        assert shown() == ["s002"]
        page.get_by_role("button", name="Show everyone").click()
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        who = page.locator("details a", has_text="s017")
        assert not who.is_visible()
        page.emulate_media(media="print")
        assert who.evaluate("link => link.checkVisibility()")
        bar = page.locator(".histogram i").last
        assert bar.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"

        page.emulate_media(media="screen")
        page.locator("#students a", has_text="s004").click()
        assert page.locator("mark").inner_text().split() == ["5", "return", "total"]
        assert page.evaluate("document.documentElement.scrollWidth") == 390
