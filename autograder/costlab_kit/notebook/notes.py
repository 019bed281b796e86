"""Show verdicts and hints: as a coloured note in a notebook, as plain text anywhere else."""

import html
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..judging import layout, wording
from ..judging.model import Result

# A mark and a word go with each colour, so that colour is never the only sign.
LOOKS = {
    "passed": ("✓", "passed", "#009e73"),
    "failed": ("✗", "not right yet", "#d55e00"),
    "not_attempted": ("○", "not attempted", "#888888"),
}
BLUE = "#0072b2"
OUT_OF_STEP = "cells-out-of-step"  # labels a failure that says nothing of the function's own code
STOPPED = "Stopped. If it was taking long, look for a loop that never ends, or a line that waits."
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
    mark, words, colour = _look(result)
    return f"{mark} {result.name}: {words}", colour


def _look(result: Result) -> tuple[str, str, str]:
    is_unchecked = result.mistake == OUT_OF_STEP
    return ("○", "can't be checked yet", BLUE) if is_unchecked else LOOKS[result.status]


def verdict(result: Result, has_hints: bool) -> None:
    lines: list[str | Result] = [result]
    if result.status == "not_attempted" and ipython():
        lines.append("Write it and run its cell, then run this check again.")
    if result.mistake == "undefined-name" and ipython():
        lines.append("If another cell defines that name, run that cell, and see that it works.")
    if result.status != "passed" and result.mistake != OUT_OF_STEP and has_hints:
        verb = "run" if ipython() else "add the line"
        lines.append(f'For a hint, {verb} `lesson.hint("{result.name}")`.')
    _note(*heading(result), lines)


def hint(exercise: str, hints: Sequence[str], number: int) -> None:
    """A script starts afresh at each run, so it has to say which hint it wants."""
    again = f'change the line to `lesson.hint("{exercise}", {number + 1})`'
    stronger = f"For a stronger one, {'run this again' if ipython() else again}."
    _note(
        "", BLUE, [wording.hint(exercise, hints, number - 1), *[stronger] * (number < len(hints))]
    )


def remark(text: str) -> None:
    _note("", BLUE, [text])


def progress(results: Sequence[Result], not_run: Collection[str]) -> None:
    passed = sum(result.status == "passed" for result in results)
    lines = []
    for result in results:
        mark, words, _ = _look(result)
        lines.append(
            f"{mark} `{result.name}`: {'not run yet' if result.name in not_run else words}"
        )
    if not_run and ipython():
        lines.append("A function counts once its cell has run. After a restart, run all cells.")
    colour = LOOKS["passed"][2] if passed == len(results) else BLUE
    _note(f"{passed} of {len(results)} exercises passed", colour, lines)


def briefly(error: BaseException, sentence: str) -> BaseException:
    """IPython shows the sentence in place of a traceback."""
    vars(error)["_render_traceback_"] = lambda: [sentence]
    return error


@contextmanager
def stoppable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise briefly(KeyboardInterrupt(), STOPPED) from None


def ipython() -> Any:
    """The shell that is running this, if one is."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _note(title: str, colour: str, lines: Sequence[str | Result]) -> None:
    text = "\n".join(filter(None, [title, *map(layout.as_text, lines)]))
    show(as_html(title, colour, lines), text)


def show(page: str, text: str) -> None:
    if ipython():
        from IPython.display import display

        display({"text/html": page, "text/plain": text}, raw=True)
    else:
        print(text, end="\n\n")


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
