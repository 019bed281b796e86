"""`generate_feedback` and `release_feedback`, for the submissions that stock nbgrader turns away.

nbgrader expects each to be one notebook with the released name and a score.
"""

import re
import shutil
from contextlib import suppress
from fnmatch import fnmatchcase
from glob import escape, glob
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, GenerateFeedback
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash, temp_attrs

from ..text import inert
from . import gradebook
from .submitted import SECRET, TIMESTAMP, Submitted, student_pattern

SCORE = r"Score: [\d.-]+ / [\d.]+"
NO_SCORE = "Not graded"
MOST_COPIES = 20  # of one student's page; one is enough to fetch it

release_as_stock = ExchangeReleaseFeedback.copy_files


def hook() -> None:
    """Called from `nbgrader_config.py`. nbgrader has no setting for any of these."""
    GenerateFeedback.init_notebooks = find_notebooks
    GenerateFeedback.write_single_notebook = write_page
    ExchangeReleaseFeedback.copy_files = release


def find_notebooks(converter: GenerateFeedback) -> None:
    """As stock, which would read a student's folder as a pattern once it has found it."""
    course = converter.coursedir
    folders = glob(converter._format_source(course.assignment_id, student_pattern(course)))
    found = {one: glob(str(Path(escape(one), f"{course.notebook_id}.ipynb"))) for one in folders}
    converter.assignments = {folder: found[folder] for folder in folders if found[folder]}
    if not converter.assignments:
        with temp_attrs(course, student_id=student_pattern(course)):
            BaseConverter.init_notebooks(converter)  # which says that there are none


def write_page(converter: GenerateFeedback, page: str, resources: dict[str, Any]) -> None:
    """nbgrader shows a missing score as 0.0."""
    course, whose = converter.coursedir, resources["nbgrader"]
    with Gradebook(course.db_url, course.course_id) as book:
        work = book.find_submission_notebook(
            whose["notebook"], whose["assignment"], whose["student"]
        )
        if gradebook.is_unscored(work):
            page = re.sub(SCORE, NO_SCORE, page, count=1)
            for name in gradebook.without_score(work):
                in_contents_or_cell = rf'(?s)(<a (?:href="#|name="){re.escape(name)}">.*?){SCORE}'
                page = re.sub(in_contents_or_cell, rf"\1{NO_SCORE}", page)
    BaseConverter.write_single_notebook(converter, page, resources)


def release(exchange: ExchangeReleaseFeedback) -> None:
    """One student at a time, so that a page which can't go out holds up no other."""
    course = exchange.coursedir
    with Gradebook(course.db_url, course.course_id) as book:
        ours = [
            (work.student.id, notebook.name)
            for assignment in book.assignments
            if assignment.name == course.assignment_id
            for notebook in filter(gradebook.exercises, assignment.notebooks)
            for work in notebook.submissions
        ]
    if not ours:
        release_as_stock(exchange)
    asked, excluded = student_pattern(course) or "*", course.student_id_exclude.split(",")
    for student, notebook in sorted(ours):
        folder = course.format_path(course.feedback_directory, student, course.assignment_id)
        page = Path(folder, f"{notebook}.html")
        if not fnmatchcase(student, asked) or student in excluded or not page.exists():
            continue
        if obstacle := _release_page(exchange, Submitted(course, student), page):
            advice = f"{student} can't fetch their feedback: {obstacle}. Send `{page}` another way."
            exchange.log.warning(inert(advice))


def _release_page(exchange: ExchangeReleaseFeedback, submitted: Submitted, page: Path) -> str:
    """Release it under each name that `fetch_feedback` asks for. Returns what will stop that."""
    secret = ""
    with suppress(OSError, ValueError):
        secret = page.with_name(SECRET).read_text()
    if not secret or not page.with_name(TIMESTAMP).exists():
        return "the receipts that `nbgrader submit` writes are missing or damaged"
    exchange.src_path = escape(str(page.parent))
    release_as_stock(exchange)
    names = submitted.notebook_names()
    for name in set(names[:MOST_COPIES]) - {page.stem}:
        copy = Path(exchange.dest_path, f"{notebook_hash(secret=secret, notebook_id=name)}.html")
        Path(shutil.copy(page, copy.with_suffix(".tmp"))).replace(copy)
    if not fnmatchcase(submitted.student, submitted.student):
        return "their nbgrader reads the brackets in their name as a pattern"
    return "" if names else "their nbgrader needs a notebook at the top of what they submitted"
