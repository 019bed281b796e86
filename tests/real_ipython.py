"""Run lists of cells in real IPython, reset between them. Reads and writes JSON, as a script."""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    def enable_gui(self, gui=None):
        """There is no window to open."""

    def showtraceback(self, *args, **kwargs):
        """Nobody reads it, and it is slow to draw."""


def printed(shell, cells):
    shell.reset()
    shell.compile.reset_compiler_flags()
    with redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()):
        for cell in cells:
            shell.run_cell(cell, store_history=True)
    return output.getvalue()


if __name__ == "__main__":
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    print(json.dumps([printed(shell, cells) for cells in json.load(sys.stdin)]))
