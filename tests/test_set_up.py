"""The first cell finds its kit, on a Python that has no costlab."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from costlab.assignment import handout
from costlab.otter import handout as otter_handout
from helpers import DATA, FIRST, ROOT, environment

KIT = ROOT / "assignments" / "costlab_kit.zip"
SET_UP = handout.set_up_cell(FIRST).source
CHECK = "def predict(x, w, b): return w * x + b\n{}.check('predict')"
IN_IPYTHON = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

class Shell(InteractiveShell):
    def __repr__(self):  # which is how Otter knows Colab
        return "<google.colab._shell.Shell>" if "google.colab" in sys.modules else "<Shell>"

shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
"""
UPLOAD = f"__import__('shutil').copy({str(KIT)!r}, '.')"
COLAB = f"""
import sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab.files"] = types.SimpleNamespace(upload=lambda: print("asked") or {UPLOAD})
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("bare") / "venv")


def run_script(python, folder):
    (folder / "lesson.py").write_text(f"{SET_UP}\n{CHECK.format('lesson')}", "utf-8")
    command = [python, f"{folder.name}/lesson.py"]
    return subprocess.run(command, cwd=folder.parent, capture_output=True, encoding="utf-8")


def run_cells(python, folder, *cells):
    return subprocess.run(
        [python, "-c", IN_IPYTHON],
        cwd=folder,
        env=os.environ | {"IPYTHONDIR": str(folder / ".ipython")},
        input=json.dumps(cells),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def unzip(into):
    with zipfile.ZipFile(KIT) as kit:
        kit.extractall(into)


def zip_again(folder):
    unzip(folder.parent / "scratch" / "costlab_kit")
    shutil.make_archive(folder / "costlab_kit", "zip", folder.parent / "scratch")


def beside_an_old_one(folder):
    os.utime(shutil.copy(DATA / "made-by-0.1.0/workspace/costlab_kit.zip", folder), (0, 0))
    shutil.copy(KIT, folder / "costlab_kit (1).zip")


ARRIVALS = {
    "as it is": lambda folder: shutil.copy(KIT, folder),
    "downloaded twice": lambda folder: shutil.copy(KIT, folder / "costlab_kit (1).zip"),
    "unzipped into its own folder": lambda folder: unzip(folder / "costlab_kit"),
    "unzipped here": unzip,
    "newer than an old one": beside_an_old_one,
    "unzipped and zipped again": zip_again,
}


@pytest.mark.parametrize("arrival", ARRIVALS)
def test_a_script_finds_the_kit_from_another_folder(python, tmp_path, arrival):
    (folder := tmp_path / "week [1]").mkdir()
    ARRIVALS[arrival](folder)
    done = run_script(python, folder)
    assert (done.stderr, done.stdout.splitlines()[:1]) == ("", ["✓ predict: passed"])


def test_without_the_kit_a_script_says_one_sentence(python, tmp_path):
    done = run_script(python, tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Put costlab_kit.zip, as it came with this lesson, in ")
    assert done.stderr.count("\n") == 1


def test_the_cell_says_one_sentence_and_works_after_a_late_upload(python, tmp_path):
    (tmp_path / "costlab_kit").mkdir()
    (tmp_path / "costlab_kit.zip").write_bytes(KIT.read_bytes()[:9999])
    printed = run_cells(python, tmp_path, SET_UP, f"{UPLOAD};", SET_UP, CHECK.format("lesson"))
    first, second, *_ = printed.splitlines()
    assert first.startswith("Put costlab_kit.zip")
    assert second == "✓ predict: passed"


def test_on_colab_the_cell_offers_the_upload_once_and_otter_needs_no_tests(python, tmp_path):
    lesson = json.loads(otter_handout.files(FIRST)[f"{FIRST.name}.ipynb"])
    code = {cell["id"]: "".join(cell["source"]) for cell in lesson["cells"]}
    start = [code["set-up"], code["set-up"], code["start-otter"]]
    printed = run_cells(python, tmp_path, COLAB, *start, CHECK.format("grader"), code["check-all"])
    assert printed.count("asked") == 1
    assert "Error" not in printed
    assert "predict: passed" in printed
    assert "1 of 5 exercises passed" in printed


def test_another_handouts_kit_is_not_taken_for_this_ones(python, tmp_path):
    shutil.copy(KIT, tmp_path)
    printed = run_cells(python, tmp_path, SET_UP, "Lesson('week-five', {})")
    assert printed.startswith("Put the zip that came with `week-five`")
    assert printed.count("\n") == 1
