"""Tell the student and the instructor when a failure may be the grader's doing."""

import re
from dataclasses import replace

from costlab_kit.judging import layout, wording
from costlab_kit.judging.model import Error, Result
from costlab_kit.judging.verdict import Attempt

from ..sandbox.obstacles import OUR_PYTHON, dotted, obstacle
from ..submission.reader import Work

# What the instructor is told for each label. None of it is the student's text.
REASONS = {
    "not-permitted": "confinement keeps it from files, the network or other processes",
    "too-much-memory": "it needs more memory than grading gives",
    "needs-skipped-line": "it needs a top-level statement that is past the limit of time or memory",
    "other-library": "it needs a library or a file that grading doesn't have",
    "older-numpy": "it needs an older NumPy than the grader's",
    "newer-python": f"it needs a newer Python than the grader's {dotted(OUR_PYTHON)}",
}
STARVED = "grading skipped a slow statement outside any function, which works on data that it reads"
MAY_WORK = "may work on the student's machine, but fails here"
OUR_LIMITS = ("not-permitted", "needs-skipped-line", "older-numpy", "newer-python")
PERHAPS_NOTHING = (
    "Perhaps nothing: these answers may work on the student's machine. See the notes below."
)
# jupytext writes a magic as a comment, which can't be told from a real one.
BRINGS_NAMES = re.compile(
    r"(?:^%%?|_magic\(')(run|store|cython|aimport)\b|^# %(time|pylab)\b", re.MULTILINE
)
VERSION_ERRORS = ("SyntaxError", "ImportError", "ModuleNotFoundError", "AttributeError")


def with_our_part(
    result: Result, attempt: Attempt, work: Work, is_starved: bool
) -> tuple[Result, str]:
    """A failed result with our part in it stated, and the note for the instructor, if any."""
    reason = None
    for case, got in attempt.misses(attempt.practice)[:1]:
        if got.error and (cause := obstacle(got.error)):
            account = replace(wording.account(attempt.exercise, case, got), cause=cause.advice)
            result = layout.told(replace(result, mistake=cause.label, behaviour=""), account)
        elif result.account and (reason := STARVED if is_starved else _suspicion(got.error, work)):
            advice = f"{result.account.cause} If it works in your notebook, note that {reason}."
            result = layout.told(result, replace(result.account, cause=advice))
    if result.mistake in OUR_LIMITS:
        result = replace(result, reteach=PERHAPS_NOTHING)
    reason = reason or REASONS.get(result.mistake or "") or STARVED * is_starved
    note = f"`{result.name}` {MAY_WORK}: {reason}."
    return result, note if reason else ""


def own_failure(attempt: Attempt) -> str:
    """For an author, whose reference has failed where students' answers run."""
    case, got = attempt.misses([*attempt.practice, *attempt.hidden])[0]
    if not got.error:
        reason = "Does it depend on the order of a set, the time, or earlier calls?"
    elif got.error.kind == "Unavailable":
        reason = f"Import `{got.error.text}` at the top of `exercises.py`."
    elif got.error.from_system:
        reason = (
            "An answer can't open files or use the network. Read the data at the top level, into "
            "a plain value such as an array or a dict."
        )
    else:
        reason = cause.advice if (cause := obstacle(got.error)) else ""
    # Its lines are numbered as in the handout, which would mislead.
    got = replace(got, error=got.error and replace(got.error, line=""))
    return f"{layout.message(wording.account(attempt.exercise, case, got))} {reason}".strip()


def _suspicion(error: Error | None, work: Work) -> str | None:
    if not error:
        return None
    if error.kind == "SyntaxError" and not (error.line.isascii() or "utf" in work.encoding):
        return f"the file is not saved as UTF-8, and was read as {work.encoding}"
    if error.kind in VERSION_ERRORS and work.python > OUR_PYTHON:
        return (
            f"the notebook ran on Python {dotted(work.python)}, and grading on {dotted(OUR_PYTHON)}"
        )
    if error.kind == "NameError":
        for cell in work.cells:
            if cell.kind == "code" and (found := BRINGS_NAMES.search(cell.source)):
                return f"grading doesn't run `{f'%{found[1]}' if found[1] else found[0]}`"
    return None
