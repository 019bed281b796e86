"""What the README and the manual show is what happens."""

import re
import shutil
import sys

import pytest

from helpers import ROOT, costlab

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = PAGES[0].read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")
@pytest.mark.parametrize("command", ["check", "grade"])
def test_the_readme_shows_real_output(tmp_path, command):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    [(arguments, shown)] = re.findall(rf"\$ costlab ({command} .*?)\n(.*?)```", README, re.DOTALL)
    printed = " ".join(costlab(*arguments.split(), cwd=tmp_path).stdout.split())
    for part in shown.split("...\n"):
        assert " ".join(part.split()) in printed


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"&& (pytest.*?) +#", README)
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / name).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text("utf-8"), re.M)
            assert anchor in [re.sub("[.']", "", h.lower()).replace(" ", "-") for h in headings]
