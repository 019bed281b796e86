"""Show verdicts and hints: as a coloured note in a notebook, as plain text anywhere else."""

import html
import re
import sys
from collections.abc import Sequence

from ..judging.model import Result

# A mark and a word go with each colour, so that colour is never the only sign.
LOOKS = {
    "passed": ("✓", "passed", "#009e73"),
    "failed": ("✗", "not right yet", "#d55e00"),
    "not_attempted": ("○", "not attempted", "#888888"),
}
BLUE = "#0072b2"


def markup(text: str) -> str:
    """Escape text for HTML, and set what it has in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def heading(result: Result) -> tuple[str, str]:
    """A verdict's title, and its colour."""
    mark, words, colour = LOOKS[result.status]
    return f"{mark} {result.name}: {words}", colour


def verdict(result: Result, has_hints: bool) -> None:
    lines = [result.message]
    if result.status == "not_attempted":
        lines.append("Write it and run it, then run this check again.")
    if result.status != "passed" and has_hints:
        hint = f'lesson.hint("{result.name}")' if _in_ipython() else f"costlab hint {result.name}"
        lines.append(f"For a hint, run `{hint}`.")
    _note(*heading(result), lines)


def remark(text: str) -> None:
    _note("", BLUE, [text])


def progress(results: Sequence[Result]) -> None:
    passed = sum(result.status == "passed" for result in results)
    lines = [f"{LOOKS[r.status][0]} `{r.name}`: {LOOKS[r.status][1]}" for r in results]
    colour = LOOKS["passed"][2] if passed == len(results) else BLUE
    _note(f"{passed} of {len(results)} exercises passed", colour, lines)


def _in_ipython() -> bool:
    return "IPython" in sys.modules and sys.modules["IPython"].get_ipython() is not None


def _note(title: str, colour: str, lines: Sequence[str]) -> None:
    text = "\n".join(filter(None, [title, *lines]))
    if not _in_ipython():
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), end="\n\n")
        return
    from IPython.display import display

    display({"text/html": as_html(title, colour, lines), "text/plain": text}, raw=True)


def as_html(title: str, colour: str, lines: Sequence[str]) -> str:
    body = "".join(f"<div>{markup(line)}</div>" for line in lines)
    style = (
        f"border-left:4px solid {colour};background:{colour}18;padding:6px 12px;"
        "line-height:1.6;max-width:56em"
    )
    return f'<div class="tex2jax_ignore" style="{style}"><b>{html.escape(title)}</b>{body}</div>'
