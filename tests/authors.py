"""Write an instructor's assignment, and grade answers to it."""

import textwrap

from costlab.assignment.catalogue import load
from costlab.grading.grader import Grader
from helpers import file

IMPORTS = "import numpy as np\nfrom costlab import Case, Mistake, Symptom, exercise, provide\n"


def folder_with(folder, exercises, files=None):
    """The code in `exercises` starts at line 3."""
    texts = {"exercises.py": IMPORTS + textwrap.dedent(exercises).lstrip("\n"), **(files or {})}
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def written(folder, exercises, files=None):
    return load(folder_with(folder, exercises, files))


def grader_for(assignment, **options):
    return Grader(assignment, 1, "preferred", **options)


def results(grader, code):
    submission, _ = grader.grade("s001", [file(textwrap.dedent(code), "work.py")])
    assert submission.problem is None
    return {result.name: result for result in submission.exercises}
