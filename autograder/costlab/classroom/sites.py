"""Read the names that Canvas, Moodle and Blackboard give to the files of a bulk download."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ..files import File
from ..reader import Unreadable

MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:$|[_/])")
BLACKBOARD = re.compile(
    r"(?P<head>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt$)|_)"
)
CANVAS = [
    re.compile(r"(?P<late>LATE_)?anon_(?P<id>[^_/]+)_(?P<upload>\d+)_(?P<file>.+)"),
    # A name may end in a number, as "group_2" does, so long ids are looked for first.
    *(
        re.compile(
            rf"(?P<name>[^/]+?)(?P<late>_LATE|_late)?_(?P<id>{digits})_(?P<upload>{digits})_(?P<file>.+)"
        )
        for digits in (r"\d{3,}", r"\d+")
    ),
    re.compile(
        r"(?P<name>[^/]+?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<upload>)(?P<file>(link|text)\.html)"
    ),
]
# What Canvas, a browser and Colab add to the name of a file that is sent again.
RESENT = re.compile(r"^Copy[ _]of[ _]|(?:-\d+|[ _]?\(\d+\))+(?=\.\w+$)")
RECEIPT_NAME = re.compile(r"Name: *(.*?) *\(([^()\n]+)\)\s*$", re.MULTILINE)


class Person(NamedTuple):
    site: str
    site_id: str
    student: str  # the id in our results
    name: str | None


@dataclass(frozen=True)
class Upload:
    person: Person
    file: File | None  # None for a receipt
    late: bool = False
    attempt: int = 0  # a later attempt has a higher number
    slot: str = ""  # an attempt replaces the earlier ones in its slot


def recognise(files: Sequence[File]) -> tuple[list[Upload], list[File]]:
    """The files that a course site named, and the rest."""
    uploads: list[Upload] = []
    for site in _moodle, _blackboard, _canvas:
        found = site(files)
        uploads += found.values()
        files = [file for position, file in enumerate(files) if position not in found]
    return uploads, list(files)


def _moodle(files: Sequence[File]) -> dict[int, Upload]:
    return {
        position: Upload(Person("Moodle", found["id"], found["name"], found["name"]), file)
        for position, file in enumerate(files)
        if (found := MOODLE.match(file.name))
    }


def _blackboard(files: Sequence[File]) -> dict[int, Upload]:
    matches = {i: found for i, file in enumerate(files) if (found := BLACKBOARD.match(file.name))}
    heads = sorted({found["head"] for found in matches.values()})
    # Both the title and a username may hold underscores. A receipt settles where they meet.
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    people = {}
    for head in heads:
        username = head.removeprefix(title).lstrip("_")
        people[head] = Person("Blackboard", username, username, None)
    for position, found in matches.items():
        with suppress(Unreadable):
            text = (
                files[position].read()[:2000].decode(errors="replace") if found["receipt"] else ""
            )
            if (named := RECEIPT_NAME.search(text)) and found["head"].endswith(f"_{named[2]}"):
                people[found["head"]] = Person("Blackboard", named[2], named[2], named[1])
    return {
        position: Upload(
            people[found["head"]],
            None if found["receipt"] else files[position],
            attempt=int(found["time"].replace("-", "")),
        )
        for position, found in matches.items()
    }


def _canvas(files: Sequence[File]) -> dict[int, Upload]:
    uploads = {}
    for position, file in enumerate(files):
        found = next(filter(None, (pattern.fullmatch(file.name) for pattern in CANVAS)), None)
        if found and "/" not in file.name:
            name = found.groupdict().get("name")
            person = Person("Canvas", found["id"], name or f"anon_{found['id']}", name)
            number, slot = int(found["upload"] or 0), RESENT.sub("", found["file"])
            uploads[position] = Upload(person, file, bool(found["late"]), number, slot)
    most = 2 * len(uploads) >= sum("/" not in file.name for file in files)
    return uploads if most and _really_canvas(list(uploads.values())) else {}


def _really_canvas(uploads: Sequence[Upload]) -> bool:
    """Ordinary names, such as `hw_1_20231234_s001.ipynb`, fit Canvas's pattern too."""
    people = {upload.person for upload in uploads}
    shared_title = (
        len(uploads) > 1
        and len({person.student for person in people}) == 1
        and all(re.fullmatch(r"\d\d?|20[23]\d", person.site_id) for person in people)
        and not any(upload.late for upload in uploads)
    )
    return (
        not shared_title
        and len(people) == len({person.site_id for person in people})
        and len(uploads) == len({(upload.person, upload.attempt) for upload in uploads})
    )
