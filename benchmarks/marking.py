"""How long an instructor waits for each step after the first, in a Canvas class.

Run `python benchmarks/marking.py`. It takes a few minutes.
"""

import csv
import json
import tempfile
import zipfile
from pathlib import Path

from mixed_class import FIRST, ROOT, handout, submissions
from timing import seconds


def write_site(count: int, folder: Path) -> None:
    """A download in which every tenth student is late, and its export."""
    with (
        zipfile.ZipFile(folder / "download.zip", "w") as download,
        (folder / "export.csv").open("w", newline="") as export,
    ):
        table = csv.writer(export)
        table.writerow(["Student", "ID", "Section", f"{FIRST.name} (7)"])
        table.writerow(["Points Possible", "", "", "25.00"])
        for number, (student, work) in enumerate(
            submissions(FIRST, json.loads(handout(FIRST).read_bytes()), count)
        ):
            user, late = 40_000 + number, "_LATE" * (number % 10 == 0)
            download.writestr(f"{student}{late}_{user}_{900_000 + number}_work.ipynb", work)
            table.writerow([student, user, "A", ""])


def main(count: int, folder: Path) -> None:
    def timed(title: str, *arguments: str | Path) -> None:
        took = seconds("costlab", "grade", FIRST.name, *arguments, "--out", folder / "out")
        print(f"{count:6,} {title:28}{took:7.1f} s")

    write_site(count, folder)
    timed("download and export", folder / "download.zip", "--gradebook", folder / "export.csv")
    with (folder / "out" / "adjustments.csv").open("a") as adjustments:
        adjustments.writelines(f"{40_000 + n},cost,1,Half\n" for n in range(0, count, 10))
    timed("adjustments and a penalty", "--late-penalty", "10")
    timed("one emailed file", ROOT / "examples/class/s002.py", "--add", "--student", "40001")


if __name__ == "__main__":
    for size in 30, 300, 3000:
        with tempfile.TemporaryDirectory() as temporary:
            main(size, Path(temporary))
