"""How `costlab grade` copes with a huge class, and with submissions that hang.

Run `python benchmarks/scale.py`. It takes some minutes, and 4 GB of temporary files.
"""

import tempfile
from pathlib import Path

from mixed_class import FIRST, handout, worked_through, write_class
from timing import measure

HANGING = 5
HANGS = {
    "a loop with no way out": "while True: pass",
    "a loop that only the clock can stop": "for _ in iter(int, 1): pass",
}


def grade(title: str, *paths: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        run = measure("costlab", "grade", FIRST.name, *paths, "--out", out, watch_memory=True)
    print(f"{title:72}{run.seconds:7.1f} s{run.megabytes:7.0f} MB", flush=True)


def main(scratch: Path) -> None:
    lesson = worked_through(FIRST, handout(FIRST))
    folder = write_class(FIRST, lesson, 1000, scratch / "class")
    for kind, body in HANGS.items():
        hanging = [scratch / f"s00{number + 1}00-hangs.py" for number in range(HANGING)]
        for path in hanging:
            path.write_text(
                "".join(f"{one.written.head}\n    {body}\n" for one in FIRST.references)
            )
        grade("1,000", folder)
        grade(f"1,000, and {HANGING} in which every function is {kind}", folder, *hanging)
    grade("10,000", write_class(FIRST, lesson, 10_000, folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
