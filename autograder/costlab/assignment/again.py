"""Load an assignment in other processes, where it has to come out the same.

Python orders a set of texts differently in each, so cases drawn from one would change every run.
"""

import ast
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .folder import EXERCISES, AuthorError, place
from .model import Assignment

HASH_SEEDS = "1", "2"


@contextmanager
def proving_the_same(assignment: Assignment) -> Iterator[None]:
    """The other processes run beside the block, and are asked once it has ended well."""
    command = [sys.executable, "-P", "-m", __name__, str(assignment.folder.path)]
    with ExitStack() as stack:
        others = [
            stack.enter_context(
                subprocess.Popen(
                    command,
                    env=os.environ | {"PYTHONHASHSEED": seed},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
            )
            for seed in (HASH_SEEDS if _may_vary(assignment) else ())
        ]
        for other in others:
            stack.callback(other.kill)
        yield
        printed = [other.communicate()[0] for other in others]
    if any(words and assignment.essence.encode() not in words for words in printed):
        raise AuthorError(
            f"{place(assignment.folder.path / EXERCISES)}: its cases or its data come out "
            "differently each time that it is loaded, and so could a grade. Use `sorted` on a set "
            "before you draw from it or list it, and give any random generator of your own a seed."
        )


def _may_vary(assignment: Assignment) -> bool:
    for module in assignment.folder.modules.values():
        for node in ast.walk(module.tree):
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if isinstance(node, ast.Set | ast.SetComp) or name in (
                "set",
                "frozenset",
                "default_rng",
            ):
                return True
    return False


if __name__ == "__main__":
    print(Assignment(Path(sys.argv[1])).essence)
