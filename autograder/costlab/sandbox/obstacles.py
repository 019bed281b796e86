"""Failures that come from where the code is graded, and that the learner's kernel may not have."""

import re
import sys

from costlab_kit.judging.model import Cause, Error

SKIPPED = "Skipped"  # the kind of Error for a top-level statement that was past a limit
OUR_PYTHON = sys.version_info[:2]
NO_SYSTEM = Cause(
    "not-permitted",
    "Grading confines code: unlike your notebook, it can't open files, use the network, start "
    "programs or wait on an event loop. All that an answer needs arrives in its arguments.",
)
PAST_A_LIMIT = Cause(
    "needs-skipped-line",
    "That line is outside any function, and needs more time or memory than grading gives it. It "
    "was skipped, and the answer needs what it sets.",
)
OLDER_NUMPY = Cause(
    "older-numpy", "That works in an older NumPy, but has been removed from the grader's."
)
# Each pattern is matched against "Kind: Python's message @ the learner's line".
NEW_IN = [
    ((3, 12), r"^SyntaxError: f-string.* cannot include"),
    # An f-string whose braces hold its own kind of quote, or run on to the next line.
    ((3, 12), r"""^SyntaxError: .* @ .*\br?fr?(['"]).*\{(?:$|[^{}]*\1[^{}]*\1[^{}]*\})"""),
    ((3, 12), r"^SyntaxError: .* @ (?:(?:def|class) \w+\[\w.*\][(:]|type \w+(?:\[.*\])? *=)"),
    ((3, 12), r"^(?:Attribute|Import)Error: .*'(?:sumprod|batched|override)'"),
    ((3, 13), r"^(?:Attribute|Import)Error: .*'(?:fma|deprecated|TypeIs|ReadOnly)'"),
    ((3, 14), r"^SyntaxError: multiple exception types"),
    ((3, 14), r"""^SyntaxError: .* @ .*[(= ]t['"].*\{"""),
]


def obstacle(error: Error) -> Cause | None:
    account = f"{error.kind}: {error.text} @ {error.line}"
    if error.from_system or re.search("can't start new thread|'await' outside", error.text):
        return NO_SYSTEM
    if error.kind == SKIPPED:
        return PAST_A_LIMIT
    if error.kind == "AttributeError" and "was removed in the NumPy" in error.text:
        return OLDER_NUMPY
    for version, pattern in NEW_IN:
        if version > OUR_PYTHON and re.search(pattern, account):
            return Cause(
                "newer-python",
                f"That needs Python {dotted(version)} or later, and the grader has Python "
                f"{dotted(OUR_PYTHON)}, which is older.",
            )
    return None


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
