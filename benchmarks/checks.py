"""Time the notebook's check on every wrong sample answer.

Run `python benchmarks/checks.py`.
"""

import statistics
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from costlab.assignment.catalogue import lessons
from costlab_kit import Lesson
from mixed_class import answers_in

FILES = ("common-slips", "harder-slips", "held-out", "real-data-held-out")


def notebook_check(shell: InteractiveShell, answer: dict[str, str]) -> float:
    """Milliseconds, with the other exercises solved and SciPy already imported."""
    assignment = lessons()[answer["assignment"]]
    shell.reset()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        for cell in (
            assignment.set_up.source,
            *(t.solution for t in assignment.references),
            answer["code"],
        ):
            shell.run_cell(cell, store_history=True)
        lesson, began = Lesson(assignment.name, shell.user_ns), time.perf_counter()
        lesson.check(answer["exercise"])
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    import scipy.optimize  # noqa: F401

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    for name in FILES:
        times = {answer["id"]: notebook_check(shell, answer) for answer in answers_in(name)}
        slowest = max(times, key=times.__getitem__)
        print(
            f"{name:18} lesson.check on {len(times)}: median "
            f"{statistics.median(times.values()):.0f} ms, worst {times[slowest]:.0f} ms ({slowest})"
        )


if __name__ == "__main__":
    main()
