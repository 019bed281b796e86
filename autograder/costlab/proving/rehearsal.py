"""Run a solved notebook's cells as a student's kernel would, where there is no costlab.

This file is given to a new Python as its program, in a folder that holds the kit.
"""

import json
import sys
from pathlib import Path

ABSENT = ("costlab", "costlab_lessons")


def main() -> None:
    """Exits with what went wrong, if anything does."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    sys.modules.update(dict.fromkeys(ABSENT))  # type: ignore[arg-type]
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]  # for `%matplotlib`
    for cell in json.loads(Path("cells.json").read_bytes()):
        done = shell.run_cell(cell, store_history=True)
        if error := done.error_before_exec or done.error_in_exec:
            start = cell.strip().partition("\n")[0]
            sys.exit(f"The cell that starts `{start}` raises {type(error).__name__}: {error}")
    lesson = shell.user_ns["lesson"]
    if ".zip" not in str(sys.modules["costlab_kit"].__file__):
        sys.exit("It doesn't use the kit that comes with it")
    for result in map(lesson.result, lesson.exercises):
        if result.status != "passed":
            sys.exit(f"The reference for `{result.name}` fails its check: {result.message}")


if __name__ == "__main__":
    main()
