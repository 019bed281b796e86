"""Feedback as the kind of file that a name promises.

Canvas lists a reply under the name of the student's own file, so a page would not open there.
"""

import io
import json
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from costlab_kit.judging import layout, looks
from costlab_kit.judging.model import Result

from ..output import zipped
from ..text import inert
from . import pages
from .feedback import Feedback, Part

WIDTH, LINES_ON_A_PAGE = 86, 60


def writer_for(name: str) -> Callable[[Feedback], bytes] | None:
    return WRITERS.get(PurePosixPath(name).suffix.lower())


def _page(feedback: Feedback) -> bytes:
    return pages.feedback(feedback).encode()


def _said(part: Part) -> Iterator[str | Result]:
    for said in *part.lines, *(f"Your instructor: {comment}" for comment in part.comments):
        if isinstance(said, Result) and said.account:
            yield said
        else:
            yield from map(inert, layout.as_text(said).splitlines())


def _title(part: Part) -> str:
    return f"{part.title} ({part.points})" if part.points else part.title


def _listing(part: Part) -> Iterator[str]:
    for excerpt in part.code:
        yield ""
        for number, text in excerpt.numbered:
            pointer = ">" if number in excerpt.marked else " "
            yield f"{pointer}{number:4} | {inert(text.expandtabs(4))}"
        yield from ["      | ..."] * excerpt.is_cut


def _lines(feedback: Feedback) -> Iterator[str]:
    yield from (feedback.title, inert(" · ".join(feedback.about)))
    for part in feedback.parts:
        yield from ("", _title(part))
        for said in _said(part):
            hang = " " * (2 + layout.LABEL_WIDTH * isinstance(said, Result))
            for text in layout.as_text(said).split("\n"):
                yield from textwrap.wrap(
                    inert(text), WIDTH, initial_indent="  ", subsequent_indent=hang
                ) or [""]
        yield from _listing(part)


def _text(margin: str, start: str = "") -> Callable[[Feedback], bytes]:
    """Behind the margin, no line runs or is taken for markup."""

    def write(feedback: Feedback) -> bytes:
        return (
            start + "".join(f"{margin}{line}".rstrip() + "\n" for line in _lines(feedback))
        ).encode()

    return write


def _notebook(feedback: Feedback) -> bytes:
    def note(title: str, status: str, lines: Iterable[str | Result]) -> tuple[str, str]:
        colour = looks.LOOKS[status][2] if status else looks.BLUE
        # Markdown leaves a block of HTML alone, but a delimiter of mathematics has to stand apart.
        html = inert(looks.as_html(title, colour, list(lines)))
        return "markdown", re.sub(r"[$\\]", lambda found: f"<span>&#{ord(found[0])};</span>", html)

    cells = [note(feedback.title, "", [" · ".join(feedback.about)])]
    for part in feedback.parts:
        cells.append(note(_title(part), part.status, _said(part)))
        cells += [("raw", "\n".join(_listing(part)).lstrip("\n"))] if part.code else []
    stored = [{"cell_type": kind, "metadata": {}, "source": source} for kind, source in cells]
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": stored}
    ).encode()


def _pdf(feedback: Feedback) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import, and seldom needed
    from matplotlib.figure import Figure

    content, lines = io.BytesIO(), list(_lines(feedback))
    quietly = warnings.catch_warnings(action="ignore")  # of letters that the font lacks
    with quietly, PdfPages(content, metadata={"CreationDate": None}) as document:
        for start in range(0, len(lines), LINES_ON_A_PAGE):
            figure, text = Figure((8.27, 11)), "\n".join(lines[start : start + LINES_ON_A_PAGE])
            figure.text(0.08, 0.94, text, family="monospace", size=9, va="top", parse_math=False)
            document.savefig(figure)
    return content.getvalue()


WRITERS = {
    ".html": _page,
    ".htm": _page,
    ".ipynb": _notebook,
    ".json": _notebook,
    ".py": _text("# ", start="#\n#\n"),  # the first two lines could name an encoding
    ".zip": lambda feedback: zipped([("feedback.html", _page(feedback))]),
    ".pdf": _pdf,
} | dict.fromkeys((".txt", ".md", ".qmd", ".rmd", ""), _text("    "))
