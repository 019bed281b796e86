"""Results that version 0.1.0 stored, with what it kept only in file names and pages."""

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from bs4 import BeautifulSoup

from ..assignment.model import Assignment
from ..grading.results import Submission
from ..marking.record import Record
from ..submission.candidate import Candidate
from ..submission.files import File
from ..submission.program import Program
from ..submission.reader import Cell, Work
from .downloads import SITES
from .judging import from_site, with_code
from .store import own_name


def completed(record: Record, folder: Path, assignment: Assignment) -> Record:
    submissions = [_from_page(one, folder, assignment) for one in _with_sites(record)]
    return msgspec.structs.replace(record, submissions=submissions)


def _with_sites(record: Record) -> list[Submission]:
    """It kept what a site said only in the name of the file."""
    files = [File(one.file or f"{one.student}/", 0, io.BytesIO) for one in record.submissions]
    found = list(record.submissions)
    for site, read in SITES.items():
        uploads = read(files)
        for at, one in enumerate(found):
            upload = uploads.get(files[at])
            if upload and not one.site and one.site_id == upload.person.site_id:
                found[at] = from_site(one, upload)
            elif upload and site == "brightspace":  # which it didn't know
                person = upload.person
                found[at] = replace(
                    from_site(one, upload), name=person.name, site_id=person.site_id
                )
    # Unreadable work had no file's name, but is from the same site as the rest.
    usual = next((one.site for one in found if one.site), None)
    found = [replace(one, site=usual) if one.site_id and not one.site else one for one in found]
    # It gave each of Brightspace's attempts a row.
    by_time = sorted(found, key=lambda one: str(one.handed_in))
    latest = {one.account: one for one in by_time if one.handed_in}
    return [one for one in found if not one.handed_in or latest[one.account] is one]


def _from_page(submission: Submission, folder: Path, assignment: Assignment) -> Submission:
    """It kept the code only on the feedback page."""
    with suppress(OSError):
        page = (folder / own_name(submission.feedback or "")).read_bytes()
        blocks = BeautifulSoup(page, "html.parser", from_encoding="utf-8").find_all("pre")
        work = Work([Cell("code", block.get_text()) for block in blocks], is_notebook=True)
        chosen = Candidate(File("", 0, io.BytesIO), work, Program(work.code))
        return with_code(submission, chosen, assignment) if blocks else submission
    return submission
