"""Deadlines, and the times at which work was handed in."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from ..errors import CostlabError

ISO = re.compile(r"\d{4}-\d\d-\d\d")
DAY_OR_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)[./-] ?(\d\d?)[./-] ?\d\d")
LONGEST = 100  # characters


def deadline(text: str) -> datetime:
    """The last moment that is on time: a minute or a day that is named counts whole."""
    if not (found := read(text)):
        why = "may have the day or the month first" if _is_ambiguous(text) else "is not a date"
        raise CostlabError(f'`--due {text}` {why}. Write it like "2027-01-31 23:59".')
    if not re.search(r"\d:\d|T\d|\d *[ap]\.?m|noon|midnight", text, re.IGNORECASE):
        found += timedelta(days=1, seconds=-1)
    elif not re.search(r"\d:\d\d:\d\d|T\d{6}", text):
        found += timedelta(seconds=59)
    return found if found.tzinfo else found.astimezone()


def read(text: str) -> datetime | None:
    """A date in any language, unless it can be read in two ways."""
    if ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text.replace(" UTC", "+00:00"))
    if _is_ambiguous(text) or len(text) > LONGEST:
        return None
    found: datetime | None = _parser().get_date_data(text).date_obj
    is_swapped = found and ISO.match(text) and not text.startswith(f"{found:%Y-%m-%d}")
    return None if is_swapped else found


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
