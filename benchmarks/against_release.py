"""Time `grade` and `check` in turn with version 0.1.0, which this installs from the git history.

Run `python benchmarks/against_release.py`. It takes about a quarter of an hour.
"""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from costlab.assignment.catalogue import lessons
from mixed_class import ROOT, handout, worked_through, write_class
from timing import Run, measure

RELEASE, NOT_IN_IT = "c7e0462", "real-data"
STUDENTS, GRADINGS, CHECKS = 1000, 3, 15
OLD, NEW = "0.1.0", "now"


class Versions:
    def __init__(self, scratch: Path) -> None:
        install = sys.executable, "-m", "pip", "install", "--target", scratch / OLD
        measure(*install, "--no-deps", f"git+{ROOT.resolve().as_uri()}@{RELEASE}")
        measure(*install, "typer")  # all that it needs and today's doesn't
        self._environments = {OLD: os.environ | {"PYTHONPATH": str(scratch / OLD)}, NEW: None}

    def run(self, version: str, *arguments: object) -> Run:
        return measure(sys.executable, "-m", "costlab", *arguments, env=self._environments[version])


def row(title: str, times: dict[str, list[float]], unit: float, remark: str = "") -> None:
    *old, new = (unit * statistics.median(one) for one in times.values())
    compared = f"{old[0]:9.1f}{new:9.1f}{old[0] / new:9.2f}" if old else f"{new:18.1f}{'':9}"
    print(f"{title:42}{compared}  {remark}", flush=True)


def compare_lesson(name: str, versions: Versions, scratch: Path) -> None:
    assignment, folder, out = lessons()[name], scratch / "class", scratch / "out"
    write_class(assignment, worked_through(assignment, handout(assignment)), STUDENTS, folder)
    runs: dict[str, list[Run]] = {NEW: []} if name == NOT_IN_IT else {OLD: [], NEW: []}
    for version in [*runs] * GRADINGS:
        runs[version].append(versions.run(version, "grade", name, folder, "--out", out))
        shutil.rmtree(out)
    shares = [
        statistics.median(r.own_processor / r.processor for r in one) for one in runs.values()
    ]
    times = {version: [one.seconds for one in runs[version]] for version in runs}
    remark = "the parent's share: " + ", ".join(f"{share:.0%}" for share in shares)
    row(f"grade {name}, each", times, 1000 / STUDENTS, remark)
    times = {version: [] for version in runs}
    for work in sorted(folder.iterdir())[:CHECKS]:
        for version in times:
            times[version].append(versions.run(version, "check", work).seconds)
    row(f"check one {name} notebook", times, 1000)


def compare_workspaces(versions: Versions, scratch: Path) -> None:
    times: dict[str, list[float]] = {OLD: [], NEW: []}
    for version in times:
        versions.run(version, "start", scratch / f"lessons-{version}", "--no-open")
    for version in [*times] * CHECKS:
        times[version].append(
            versions.run(version, "check", scratch / f"lessons-{version}").seconds
        )
    row("check an untouched workspace", times, 1000)


def main(scratch: Path) -> None:
    versions = Versions(scratch)
    print(f"{'median milliseconds':42}{OLD:>9}{NEW:>9}{'speed-up':>9}")
    compare_workspaces(versions, scratch)
    for name in lessons():
        compare_lesson(name, versions, scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
