"""`costlab build` proves an assignment before it writes a handout, and the handout stands alone."""

import base64
import json
import subprocess
import sys
import zipfile

import nbformat
import pytest

from authors import grader_for, results, written
from costlab.assignment import handout
from costlab.assignment.catalogue import load
from costlab.errors import CostlabError
from costlab.proving.building import build
from helpers import ROOT

DISTANCE = """
    @exercise(examples=[{}], {})
    def distance(a, b):
        gap = a - b
        return abs(gap) * SCALE
    SCALE = 31415
"""
STRONG = DISTANCE.format("(3.0, 1.0)", "inputs=lambda rng: tuple(rng.normal(size=2))")


def test_edits_that_the_cases_miss_are_listed_by_line(tmp_path):
    weak = build(written(tmp_path / "weak", DISTANCE.format("(3.0, 1.0)", "")), tmp_path / "out")
    assert "exercises.py`, line 6: `gap` in place of `abs(gap)`" in weak
    assert all(part in weak for part in ("no hidden cases", "always returning 62830"))
    assert "The cases catch every" in build(written(tmp_path / "strong", STRONG), tmp_path / "out")


def test_edits_reach_a_helper_module_and_what_students_would_lack_is_named(tmp_path):
    code = """
        import helpers
        RATE = 3
        @exercise(inputs=lambda rng: (rng.normal(),))
        def price(n):
            "Return twice n, plus RATE."
            return helpers.twice(n) + RATE
    """
    text = '[Data](data.csv) <img src="a b.png"> ![A](<a b.png>) [Top](#top)'
    files = {"helpers.py": "def twice(n): return 2 * n", "lesson.md": text, "a b.png": ""}
    said = build(written(tmp_path / "week", code, files), tmp_path / "out")
    assert all(part in said for part in ("catch every", "mentions `RATE`", "`data.csv` is not in"))
    assert said.count("is not in the handout") == 1


@pytest.mark.parametrize(
    ("option", "more"),
    [
        ("accept=lambda got, case: got == _f(*case.args)", ""),
        ("", "@provide\ndef g(n): return _f(n)"),
    ],
)
def test_an_answers_helper_goes_to_students_only_if_it_is_provided(tmp_path, option, more):
    code = (
        f"def _f(n): return n * 7 % 13\n@exercise([(1,)], {option})\ndef f(n): return _f(n)\n{more}"
    )
    with pytest.raises(CostlabError, match=r"`_f`.* put `@provide` above it"):
        build(written(tmp_path / "week", code), tmp_path / "out")
    assert "Hand out" in build(written(tmp_path / "week", f"@provide\n{code}"), tmp_path / "out")


def test_a_slow_reference_is_not_said_to_have_strong_cases(tmp_path):
    code = """
        import time
        @exercise(examples=[(1,)])
        def slow(n):
            end = time.process_time() + 0.3
            while time.process_time() < end: pass
            return n
    """
    said = build(written(tmp_path / "week", code), tmp_path / "out")
    assert "`slow` is too slow" in said
    assert "catch" not in said


def test_the_example_passes_other_right_methods():
    work = """
        from scipy.special import expit as sigmoid
        def logistic_cost(x, y, w, b): return np.mean(np.logaddexp(0, w * x + b) - y * (w * x + b))
        def tally(x, y, w, b):
            right = sum((w * x + b >= 0) == y)
            return dict(wrong=len(y) - right, right=right)
    """
    with grader_for(load(ROOT / "examples" / "logistic-cost")) as grader:
        assert {result.status for result in results(grader, work).values()} == {"passed"}


def test_the_example_is_proved_with_nothing_to_remark(tmp_path):
    said = build(load(ROOT / "examples" / "logistic-cost"), tmp_path)
    assert len(said.splitlines()) == 6
    assert "The cases catch every" in said


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"lesson.md": "```python\nopen('data.csv')\n```", "data.csv": ""}, "FileNotFoundError"),
        ({"lesson.md": "```python\nimport costlab\n```"}, "ModuleNotFoundError"),
        ({"lesson.md": "```python\ndef distance(a, b): return 0\n```"}, "counts as an attempt"),
        (
            {"lesson.md": "```python\ndef d(a, b):\n  gap = a-b\n  return abs(gap)*SCALE\n```"},
            "holds the answer",
        ),
        ({"questions.toml": "[one]\nprompt = 'Why?'"}, "question `one`.*`choices`"),
        ({"questions.toml": "[one"}, "questions.toml.*line 1|end of document"),
        ({"pictures.py": "\nimport nowhere"}, "pictures.py`, line 2: ModuleNotFoundError"),
        (
            {
                "pictures.py": "from costlab import picture\n@picture(needs={})\n"
                "def plot(figure, yours):\n    1 / 0"
            },
            "ZeroDivisionError",
        ),
    ],
)
def test_nothing_is_written_unless_the_handout_is_sound(tmp_path, files, words):
    with pytest.raises(CostlabError, match=words):
        build(written(tmp_path / "week", STRONG, files), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_work_in_a_handout_is_never_overwritten_and_the_answers_are_never_in_one(tmp_path):
    assignment, path = written(tmp_path / "week", STRONG), tmp_path / "out" / "week.ipynb"
    build(assignment, path.parent)
    nbformat.write(nbformat.read(path, 4), path)
    assert not handout.is_edited(path)
    path.write_text(mine := path.read_text().replace("raise NotImplementedError()", "return 1"))
    with pytest.raises(CostlabError, match="would be lost"):
        build(assignment, path.parent)
    assert path.read_text() == mine
    with pytest.raises(CostlabError, match="holds the answers"):
        build(assignment, tmp_path)


def test_a_lessons_text_as_windows_saves_it_has_its_image_and_every_exercise(tmp_path):
    assignment = written(tmp_path / "week", STRONG, {"my plot.png": "pixels"})
    text = "# Café\r\n\r\n![A plot](my%20plot.png)\r\n\r\n```python\r\nprint(1)\r\n```\r\n"
    (tmp_path / "week" / "lesson.md").write_bytes(text.encode("utf-8-sig"))
    lesson = handout.notebook(assignment)
    nbformat.validate(lesson)
    assert [cell.id for cell in lesson.cells][:3] == ["lesson-0", "set-up", "lesson-1"]
    assert "distance" in [cell.id for cell in lesson.cells]
    assert lesson.cells[0].source == "# Café\n\n![A plot](attachment:image-0.png)"
    assert base64.b64decode(lesson.cells[0].attachments["image-0.png"]["image/png"]) == b"pixels"


def test_two_handouts_share_a_folder_and_use_their_own_kits_beside_an_installed_costlab(tmp_path):
    out, cells = tmp_path / "out", []
    for name, scale in ("absolute-error", 31415), ("other", 27182):  # the first is a lesson's name
        assignment = written(tmp_path / name, STRONG.replace("31415", str(scale)))
        build(assignment, out)
        cells += [handout.set_up_cell(assignment).source, "lesson.check('distance')"]
        with zipfile.ZipFile(out / f"{name}-kit.zip") as kit:
            texts = [(out / f"{name}.ipynb").read_bytes(), *map(kit.read, kit.namelist())]
            hidden = json.dumps(assignment.references[0].cases.hidden(0)[0].args[0]).encode()
        assert not any(
            secret in text for secret in (b"SCALE", b"a - b\\", hidden) for text in texts
        )
    answer = "def distance(a, b): return abs(a - b) * 31415"
    script = "\n".join([answer, *cells, "print(sys.modules['costlab_kit'].__file__)"])
    done = subprocess.run([sys.executable, "-c", script], cwd=out, capture_output=True, text=True)
    assert done.stdout.index("distance: passed") < done.stdout.index("distance: not right yet")
    assert "absolute-error-kit.zip" in done.stdout.splitlines()[-1]
