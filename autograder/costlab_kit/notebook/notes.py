"""Show verdicts and hints: as a coloured note in a notebook, as plain text anywhere else."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..judging import layout, wording
from ..judging.looks import BLUE, LOOKS, OUT_OF_STEP, as_html, heading, look
from ..judging.model import Result

STOPPED = "Stopped. If it was taking long, look for a loop that never ends, or a line that waits."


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
        mark, words, _ = look(result)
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
