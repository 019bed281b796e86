"""How `costlab grade` copes with a huge class, and with submissions that hang.

Run `python benchmarks/scale.py`. It takes some minutes, and 4 GB of temporary files.
"""

import tempfile
from pathlib import Path

from mixed_class import ASSIGNMENT, LESSON, worked_through, write_class
from timing import measure

HANGING = 5


def grade(title: str, *paths: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        took, peak = measure("costlab", "grade", ASSIGNMENT.name, *paths, "--out", out)
    print(f"{title:44}{took:7.1f} s{peak:7.0f} MB")


def main(scratch: Path) -> None:
    lesson = worked_through(LESSON)
    folder = write_class(lesson, 1000, scratch / "class")
    grade("1,000", folder)
    for what, count in ("`predict`", 1), ("every function", len(ASSIGNMENT.references)):
        endless = [
            f"{task.written.head}\n    while True: pass" for task in ASSIGNMENT.references[:count]
        ]
        script = "\n".join(endless + [task.solution for task in ASSIGNMENT.references[count:]])
        hanging = [scratch / f"s00{number + 1}00-hangs.py" for number in range(HANGING)]
        for path in hanging:
            path.write_text(script)
        grade(f"1,000 and {HANGING} in which {what} hangs", folder, *hanging)
    grade("10,000", write_class(lesson, 10_000, folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
