"""Deadlines, and the times at which work was handed in."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from ..errors import CostlabError

ISO = re.compile(r"\d{4}-\d\d-\d\d")
DEADLINE = re.compile(
    rf"(?P<day>{ISO.pattern})(?:[ T](?P<minute>\d?\d:\d\d)(?P<second>:\d\d)?)?"
    r" ?(?P<zone>Z|UTC|(?:UTC)?[+-]\d\d:?\d\d)?"
)
DAY_OR_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)[./-] ?(\d\d?)[./-] ?\d\d")
LONGEST = 100  # characters
YEARS = range(1990, 2200)


def deadline(text: str) -> datetime:
    """The last moment that is on time: a minute or a day that is named counts whole."""
    if found := DEADLINE.fullmatch(text.strip()):
        clock = f"{found['minute'] or '23:59':0>5}{found['second'] or ':59'}"
        zone = (found["zone"] or "").replace("UTC", "") or ("Z" if found["zone"] else "")
        if due := read(f"{found['day']}T{clock}{zone}"):
            return due if due.tzinfo else due.astimezone()
    raise CostlabError(
        f'`--due {text}` is not a date in the form 2027-01-31, "2027-01-31 23:59" or '
        "2027-01-31T23:59+01:00."
    )


@cache
def read(text: str) -> datetime | None:
    """A date in any language, unless it can be read in two ways."""
    found: datetime | None = None
    if ISO.match(text):
        with suppress(ValueError):
            found = datetime.fromisoformat(text.replace(" UTC", "Z"))
    elif not _is_ambiguous(text) and len(text) <= LONGEST:
        found = _parser().get_date_data(text).date_obj
    return found if found and found.year in YEARS else None


def is_after(time: datetime, due: datetime) -> bool:
    """A site's times have no zone. They are taken to be in the deadline's."""
    return time.replace(microsecond=0, tzinfo=time.tzinfo or due.tzinfo) > due


def shown(time: datetime) -> str:
    offset = f" UTC{time:%z}".removesuffix("+0000") if time.tzinfo else ""
    return f"{time:%Y-%m-%d %H:%M}{offset}"


def _is_ambiguous(text: str) -> bool:
    found = DAY_OR_MONTH.search(text)
    parts = {int(part) for part in found.groups()} if found else set()
    return len(parts) == 2 and max(parts) <= 12


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser  # slow to import, and seldom needed

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
