"""Grade the same mixed class with costlab, stock nbgrader and stock Otter.

Run `python benchmarks/side_by_side.py`; it takes some minutes. The slow tools get the start of the
class. nbgrader's start-up is left out of its figures, while `costlab grade` pays for its own.
"""

import csv
import json
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from mixed_class import FIRST, handout, worked_through, write_class
from timing import seconds

NAME = FIRST.name
SEED = 1


def costlab_grade(scratch: Path, count: int) -> tuple[float, list[float]]:
    lesson, out = worked_through(FIRST, handout(FIRST)), scratch / "out"
    folder = write_class(FIRST, lesson, count, scratch / "class")
    total = seconds("costlab", "grade", NAME, folder, "--out", out, "--seed", SEED)
    graded = json.loads((out / "results.json").read_text())["submissions"]
    return total / count, [one["score"] for one in graded]


def nbgrader(course: Path, count: int, stock: bool, pictures: bool = True) -> tuple[float, Any]:
    seconds("costlab", "nbgrader", course, "--seed", SEED)
    if stock:
        (course / "nbgrader_config.py").unlink()
    seconds("nbgrader", "generate_assignment", NAME, cwd=course)
    lesson = worked_through(FIRST, course / "release" / NAME / f"{NAME}.ipynb")
    if not pictures:
        lesson["cells"] = [c for c in lesson["cells"] if "lesson.show" not in "".join(c["source"])]
    write_class(FIRST, lesson, count + 1, course / "submitted", f"{{}}/{NAME}/{NAME}.ipynb")
    one = seconds("nbgrader", "autograde", NAME, "--student", "s00001", cwd=course)
    shutil.rmtree(course / "autograded")
    everyone = seconds("nbgrader", "autograde", NAME, cwd=course)
    seconds("nbgrader", "export", cwd=course)
    with (course / "grades.csv").open() as table:
        rows = sorted(csv.DictReader(table), key=lambda row: row["student_id"])
    return (everyone - one) / count, [float(row["score"]) for row in rows]


def stock_otter(out: Path, count: int) -> tuple[float, list[float]]:
    """Without our plugin, Otter runs the notebook and its test files in a kernel."""
    seconds("costlab", "otter", NAME, "--out", out)
    with (
        zipfile.ZipFile(out / "autograder.zip") as ours,
        zipfile.ZipFile(out / "stock.zip", "w") as stock,
    ):
        for name in set(ours.namelist()) - {"otter_config.json"}:
            stock.writestr(name, ours.read(name))
    folder = write_class(
        FIRST, worked_through(FIRST, out / "student" / f"{NAME}.ipynb"), count, out / "class"
    )
    total, scores = 0.0, []
    for path in sorted(folder.iterdir()):
        total += seconds("otter", "run", path, "-a", "stock.zip", cwd=out)
        tests = json.loads((out / "results.json").read_text())["tests"]
        scores.append(sum(test.get("score", 0) for test in tests))
    return total / count, scores


def main(scratch: Path) -> None:
    ours = costlab_grade(scratch, 1000)
    rows = {
        "costlab grade": ours,
        "nbgrader autograde, costlab's settings": nbgrader(scratch / "a", 100, stock=False),
        "nbgrader autograde, stock": nbgrader(scratch / "b", 20, stock=True),
        "nbgrader autograde, stock, no pictures": nbgrader(scratch / "c", 20, True, False),
        "otter run, stock": stock_otter(scratch / "d", 5),
    }
    print(f"{'':40}{'graded':>8}{'ms each':>9}{'× costlab':>11}{'same score':>12}")
    for name, (each, scores) in rows.items():
        same = sum(a == b for a, b in zip(scores, ours[1], strict=False))
        print(f"{name:40}{len(scores):8}{1000 * each:9.1f}{each / ours[0]:11.0f}{same:12}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
