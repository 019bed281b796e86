"""Read the record that an earlier run left in a results folder."""

import io
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from bs4 import BeautifulSoup

from ..assignment.model import Assignment
from ..errors import CostlabError
from ..grading.results import Submission
from ..marking.record import RECORD_FORMAT, Record
from ..submission.choosing import Candidate
from ..submission.files import File
from ..submission.program import Program
from ..submission.reader import Cell, Work
from .downloads import SITES
from .judging import from_site, with_code
from .store import RECORD, RESULTS, own_name


def remembered(folder: Path, assignment: Assignment, whole: bool) -> Record | None:
    """Unless the `whole` of it is needed, the students' code may be left out."""
    is_old = not (folder / RECORD).exists()
    path = folder / (RESULTS if is_old else RECORD)
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        # Marks have adjustments and penalties in them, so they can't stand in for judgements.
        record = None if is_old and "late_penalty" in stored else msgspec.convert(stored, Record)
    except (ValueError, TypeError, msgspec.DecodeError) as error:
        raise CostlabError(
            f"`{path}` is damaged ({error}). Move it away, and grade the whole class again."
        ) from error
    if record and record.format != RECORD_FORMAT:
        raise CostlabError(f"`{path}` is from a later version of costlab. Use that one.")
    if whole and not record:
        raise CostlabError(f"`{folder / RECORD}` is gone, so grade the whole class again.")
    if record and is_old and whole:
        submissions = [_from_page(one, folder, assignment) for one in _with_sites(record)]
        return msgspec.structs.replace(record, submissions=submissions)
    return record


def _with_sites(record: Record) -> list[Submission]:
    """Version 0.1.0 kept what a site said only in the name of the file."""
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
