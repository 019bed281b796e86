"""How a verdict looks: its mark, words and colour, and its form in HTML."""

import html
import re
from collections.abc import Sequence

from . import layout
from .model import Result

# A mark and a word go with each colour, so that colour is never the only sign.
LOOKS = {
    "passed": ("✓", "passed", "#009e73"),
    "failed": ("✗", "not right yet", "#d55e00"),
    "not_attempted": ("○", "not attempted", "#888888"),
}
BLUE = "#0072b2"
OUT_OF_STEP = "cells-out-of-step"  # labels a failure that says nothing of the function's own code
QUIET = "opacity:.7;white-space:nowrap"
CELL = '<div role="cell" style="overflow-wrap:anywhere">{} </div>'
STEPS = (
    "column-gap:1.2em;margin:.5em 0;padding-top:.4em;border-top:1px solid #8886;"
    "font:.85em/1.5 ui-monospace,Menlo,Consolas,monospace"
)


def markup(text: str) -> str:
    """Escape text for HTML, and set what it has in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def heading(result: Result) -> tuple[str, str]:
    """A verdict's title, and its colour."""
    mark, words, colour = look(result)
    return f"{mark} {result.name}: {words}", colour


def look(result: Result) -> tuple[str, str, str]:
    is_unchecked = result.mistake == OUT_OF_STEP
    return ("○", "can't be checked yet", BLUE) if is_unchecked else LOOKS[result.status]


def set_out(said: str | Result) -> str:
    """As HTML. It has its own styles, and no `table`, which each kind of notebook would restyle."""
    if isinstance(said, str) or not said.account:
        return markup(layout.as_text(said))
    rows = [
        (f'<span style="{QUIET}">{label}</span>', _code(text) if is_code else markup(text))
        for label, text, is_code in layout.rows(said, said.account)
    ]
    page = _grid(rows, "column-gap:1em", layout.facts(said.account))
    if steps := layout.columns(said.account):
        headings = [f'<span style="{QUIET}">{heading}</span>' for heading in steps[0]]
        page += _grid(
            [headings, *([*map(html.escape, row)] for row in steps[1:])],
            STEPS,
            "What each line did",
        )
    return page


def _code(text: str) -> str:
    return f"<code>{html.escape(text)}</code>"


def _grid(rows: Sequence[Sequence[str]], style: str, name: str) -> str:
    cells = "".join(
        f'<div role="row" style="display:contents">{"".join(map(CELL.format, row))}</div>'
        for row in rows
    )
    columns = f"repeat({len(rows[0]) - 1},fit-content(40%)) minmax(0,1fr)"
    style = f"display:grid;grid-template-columns:{columns};{style}"
    return f'<div role="table" aria-label="{html.escape(name)}" style="{style}">{cells}</div>'


def as_html(title: str, colour: str, lines: Sequence[str | Result]) -> str:
    body = "".join(f"<div>{set_out(line)}</div>" for line in lines)
    style = (
        f"border-left:4px solid {colour};background:{colour}18;padding:6px 12px;"
        "line-height:1.6;max-width:56em"
    )
    return f'<div class="tex2jax_ignore" style="{style}"><b>{html.escape(title)}</b>{body}</div>'
