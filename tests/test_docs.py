"""What the README and the manual show is what happens."""

import re
import shutil
import subprocess
import sys
import textwrap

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
            assert anchor in [h.lower().replace(" ", "-").replace(".", "") for h in headings]


def test_an_exercise_is_added_as_described_without_touching_the_engine(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    folder = shutil.copytree(ROOT / "solutions", tmp_path / "costlab_lessons") / "absolute_error"
    guide = (ROOT / "docs" / "development.md").read_text("utf-8")
    answer, task = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", guide, re.DOTALL))
    additions = {
        "answers.py": answer,
        "exercises.py": f"from costlab.authoring import Mistake\nTASKS += [{task}]",
        "lesson.md": "```python\n# exercise: max_error\n```",
    }
    for name, addition in additions.items():
        with (folder / name).open("a") as file:
            file.write(f"\n{addition}\n")
    build = [sys.executable, "-m", "costlab.build"]
    built = subprocess.run(build, cwd=tmp_path, capture_output=True, text=True)
    assert "proved 14 stubs" in built.stdout, built.stderr
    assert "def max_error(y_hat, y):" in (tmp_path / "assignments/absolute-error.py").read_text()
