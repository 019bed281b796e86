"""Read the names that course sites give to the files of a bulk download."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from ..marking.moodle import moodle_reply
from ..submission.files import File
from ..submission.reader import Unreadable

MOODLE = re.compile(  # a default group has no id
    r"(?P<name>[^/]{1,255}?)(?:_(?P<id>\d*))?_assignsubmission_(?:file|onlinetext)(?:$|_?/|_)"
)
# Feedback under a group's id would go to the participant who has that number.
GROUP = re.compile(r"group|gr[ou]e?p|team|[eé]quip|squad", re.IGNORECASE)
BLACKBOARD = re.compile(
    r"(?P<head>[^/]{1,255}?)_(?P<attempt>[^_/]{1,40})_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt$)|_)"
)
RECEIPT_NAME = re.compile(r"^[^:：\n]*[:：] *(.*?) *[(（]([^()（）\n]+)[)）]\s*$", re.MULTILINE)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>[^/]{1,255}?) - (?P<date>(?:(?! - )[^/]){0,30}\b20\d\d\b"
    r"(?:(?! - )[^/]){0,30})(?:/| - )"
)
BRIGHTSPACE_DATE = re.compile(
    r"(?:(?P<day_first>\d\d?)\s)?(?P<month>[a-z]+)\.?,?\s(?:(?P<day>\d\d?),?\s)?(?P<year>\d{4}),?\s"
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s?(?:(?P<half>[ap])\.?m\.?)?"
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Person(NamedTuple):
    site: str
    site_id: str | None
    student: str  # the id in our results
    name: str | None


@dataclass(frozen=True)
class Upload:
    person: Person
    file: File
    attempt: int | None = None  # higher for a later one; None where the site doesn't say
    late: bool = False
    is_receipt: bool = False
    time: datetime | None = None
    reply_to: str | None = None  # the name under which the site takes feedback


Uploads = dict[File, Upload]


def _as_sent(file: File, found: re.Match[str]) -> File:
    return replace(file, sent_as=file.name[found.end() :])


def moodle(files: Sequence[File]) -> Uploads:
    matches = {file: found for file in files if (found := MOODLE.match(file.name))}
    # A group's id may equal a participant's, so the name is part of who someone is.
    people = {(found["name"], found["id"]) for found in matches.values()}
    blind = len(people) > 1 and len({name for name, _ in people}) == 1
    uploads = {}
    for file, found in matches.items():
        name, number = found["name"], found["id"] or None
        student, known_name = (f"{name} ({number})", None) if blind else (name, name)
        person = Person("Moodle", number, student, known_name)
        reply_to = moodle_reply(name, number) if number and not GROUP.search(name) else None
        uploads[file] = Upload(person, _as_sent(file, found), reply_to=reply_to)
    return uploads


def blackboard(files: Sequence[File]) -> Uploads:
    matches = {file: found for file in files if (found := BLACKBOARD.match(file.name))}
    # "attempt" is translated, but it is one word throughout, after a title and a username.
    words = Counter(found["attempt"] for found in matches.values())
    matches = {
        file: found
        for file, found in matches.items()
        if found["attempt"] == "attempt"
        or ("_" in found["head"] and 2 * words[found["attempt"]] > len(matches))
    }
    people = _blackboard_people(matches)
    return {
        file: Upload(
            people[found["head"]],
            _as_sent(file, found),
            attempt=int(found["time"].replace("-", "")),
            is_receipt=bool(found["receipt"]),
            time=_blackboard_time(found["time"]),
        )
        for file, found in matches.items()
    }


def _blackboard_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _blackboard_people(matches: dict[File, re.Match[str]]) -> dict[str, Person]:
    """Both the title and a username may hold underscores. A receipt settles where they meet."""
    heads = {found["head"] for found in matches.values()}
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    people = {}
    for file, found in matches.items():
        with suppress(Unreadable):
            text = file.read()[:2000].decode(errors="replace") if found["receipt"] else ""
            if (named := RECEIPT_NAME.search(text)) and found["head"].endswith(f"_{named[2]}"):
                people[found["head"]] = Person("Blackboard", named[2], named[2], named[1])
                title = min(title, found["head"].removesuffix(f"_{named[2]}"), key=len)
    for head in heads - people.keys():
        username = head.removeprefix(title).lstrip("_")
        people[head] = Person("Blackboard", username, username, None)
    return people


def may_not_be_blackboard(uploads: Uploads) -> bool:
    """`cs_hw_saved_2026-10-01-09-00-00_s001.ipynb` and its like read as one person's attempts."""
    found = uploads.values()
    return (
        len({upload.person for upload in found}) == 1 < len(found)
        and not any(upload.is_receipt or "_attempt_" in upload.file.name for upload in found)
        and len({upload.file.own_name for upload in found}) > 1
    )


def brightspace(files: Sequence[File]) -> Uploads:
    matches = {file: found for file in files if (found := BRIGHTSPACE.match(file.name))}
    people: dict[str, Person] = {}
    uploads = {}
    for file, found in matches.items():
        person = Person("Brightspace", found["id"], found["name"], found["name"])
        person = people.setdefault(found["id"], person)
        time, reply_to = _brightspace_time(found["date"]), f"{found[0]}feedback.html"
        attempt = int(f"{time:%Y%m%d%H%M}") if time else None
        uploads[file] = Upload(person, _as_sent(file, found), attempt, time=time, reply_to=reply_to)
    return uploads


def _brightspace_time(text: str) -> datetime | None:
    """None for a date in another language, whose attempts then can't be put in order."""
    if not (found := BRIGHTSPACE_DATE.fullmatch(text.lower())):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    with suppress(ValueError):
        month, day = (
            MONTHS.index(found["month"][:3]) + 1,
            int(found["day"] or found["day_first"] or 0),
        )
        return datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    return None
