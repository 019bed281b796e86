"""Read the record that an earlier run left in a results folder."""

import json
from pathlib import Path

import msgspec

from ..assignment.model import Assignment
from ..errors import CostlabError
from ..marking.record import RECORD_FORMAT, Record
from .first_format import completed
from .store import RECORD, RESULTS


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
        return completed(record, folder, assignment)
    return record
