"""Time what else a user waits for: each short command, a save under `--watch`, and a new kernel.

Run `python benchmarks/commands.py`.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from costlab.assignment.catalogue import lessons
from mixed_class import ROOT, handout, submissions
from timing import seconds

REPEATS, SAVES = 3, 30
OWN = ROOT / "examples/logistic-cost"
COMMANDS = [
    "start new-{turn} --no-open",
    "start --no-open",
    "hint",
    "hint cost",
    "build {own} --out handout",
    "build best-line --out handout",
    "check handout/logistic-cost.ipynb --assignment {own}",
    "nbgrader course-{turn} {own}",
    "otter {own} --out otter-{turn}",
]
IN_A_KERNEL = """
import json, sys, time
from IPython.core.interactiveshell import InteractiveShell
shell, times = InteractiveShell.instance(), []
shell.kernel = None  # so that pictures get their sliders
for cell in json.load(sys.stdin):
    began = time.perf_counter()
    shell.run_cell(cell, store_history=True).raise_error()
    times.append(time.perf_counter() - began)
print(json.dumps(times), file=sys.stderr)
"""


def after_saves(name: str, workspace: Path) -> list[float]:
    """Seconds from saving another student's notebook in the workspace to the verdicts on it."""
    assignment, times = lessons()[name], []
    command = ["costlab", "check", "--watch", "--json"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE) as watch:
        assert watch.stdout
        watch.stdout.readline()
        for _, work in submissions(assignment, json.loads(handout(assignment).read_bytes()), SAVES):
            time.sleep(0.2)
            began = time.perf_counter()
            (workspace / f"{name}.ipynb").write_text(work)
            watch.stdout.readline()
            times.append(time.perf_counter() - began)
        watch.terminate()
    return times


def first_cells(name: str, workspace: Path) -> list[float]:
    """Seconds for the set-up cell and for the first picture, in a new Python."""
    cells = json.loads(handout(lessons()[name]).read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    given = json.dumps([code[0], next(cell for cell in code if "lesson.show" in cell)])
    done = subprocess.run(
        [sys.executable, "-c", IN_A_KERNEL],
        cwd=workspace,
        input=given.encode(),
        capture_output=True,
    )
    return json.loads(done.stderr)


def main(workspace: Path) -> None:
    seconds("costlab", "start", ".", "--no-open", cwd=workspace)
    for command in COMMANDS:
        words = ([w.format(turn=turn, own=OWN) for w in command.split()] for turn in range(REPEATS))
        took = statistics.median(seconds("costlab", *one, cwd=workspace) for one in words)
        print(f"{command:56}{took:6.2f} s")
    for name in lessons():
        runs = [first_cells(name, workspace) for _ in range(REPEATS)]
        set_up, picture = map(statistics.median, zip(*runs, strict=True))
        times = [1000 * one for one in after_saves(name, workspace)]
        print(
            f"{name:16} set-up {set_up:.2f} s, first picture {picture:.2f} s; after a save, median "
            f"{statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
