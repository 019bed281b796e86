"""Read a Canvas download, whose names (`NAME_USER_ATTACHMENT_FILE`) ordinary ones can resemble."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log
from statistics import median
from typing import NamedTuple

from ..assignment.model import Assignment
from ..submission import names
from ..submission.choosing import attempts_in
from ..submission.files import File
from .sites import Person, Upload, Uploads

ENDING = r"_(?:(?P<attachment>[0-9]{1,20})_(?P<file>.+)|(?:text|link)\.html)"
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[^_]+){ENDING}")
NAMED = re.compile(rf"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>[0-9]{{1,20}}){ENDING}")
NUMBERED = re.compile(rf"(?P<name>.*?_[0-9]+)(?P<late>)_(?P<user>[0-9]{{1,20}}){ENDING}")
NOT_IN_A_NAME = re.compile(r"[^\w\x80-\U0010ffff]|[A-Z]")
YEAR = re.compile(r"20[23]\d")


class Split(NamedTuple):
    """One way to cut a file's name."""

    name: str | None  # None if marking is anonymous
    late: bool
    user: str
    attachment: str  # empty for a text or a link
    file: str


def canvas(files: Sequence[File]) -> Uploads:
    splits = {file: found for file in files if (found := _splits(file.name))}
    chosen = _likeliest(splits)
    # A download holds one attempt of each user. Another download may hold a later one.
    latest: dict[str, int] = defaultdict(int)
    for split in chosen.values():
        latest[split.user] = max(latest[split.user], int(split.attachment or 0))
    uploads = {}
    for file, (name, late, user, attachment, sent_as) in chosen.items():
        student = f"anon_{user}" if name is None else name or user
        person = Person("Canvas", user, student, name or None)
        own, reply_to = replace(file, sent_as=sent_as), file.name if attachment else None
        uploads[file] = Upload(person, own, latest[user], late, reply_to=reply_to)
    return uploads


def _splits(name: str) -> list[Split]:
    """`cs_101_2002_9002_hw` has two: a name may end in a number, or a file's start with one."""
    if "/" in name or len(name) > 1000:
        return []
    anonymous, named = ANONYMOUS.fullmatch(name), NAMED.fullmatch(name)
    matches = [anonymous or named]
    if named and not anonymous and not named["late"]:
        numbered = NUMBERED.fullmatch(name)
        matches += [numbered] if numbered and numbered.end("name") == named.end("user") else []
    return [
        Split(
            found.groupdict().get("name"),
            bool(found["late"]),
            found["user"],
            found["attachment"] or "",
            found["file"] or "",
        )
        for found in matches
        if found
    ]


def _likeliest(splits: dict[File, list[Split]]) -> dict[File, Split]:
    """Each file's split whose ids are nearest to those of the download's other files."""
    every = [split for options in splits.values() for split in options]
    attachments = Counter(split.attachment for split in every)
    users_named = Counter(name for name, _ in {(split.name, split.user) for split in every})

    def oddness(split: Split) -> tuple[int, int]:
        if not split.attachment:
            return 0, 0
        signs = (
            len(split.user) < 3,
            bool(YEAR.fullmatch(split.user)),
            int(split.attachment) < int(split.user),
            attachments[split.attachment] > 1,
            users_named[split.name] > 1,
        )
        return sum(signs), abs(len(split.attachment) - len(split.user))

    if all(len(options) == 1 for options in splits.values()):
        return {file: options[0] for file, options in splits.items()}
    certain = [one for one, *others in splits.values() if not others and one.name is not None]
    typical = certain or [min(options, key=oddness) for options in splits.values() if options[1:]]
    user = median(_magnitude(split.user) for split in typical)
    attachment = median([_magnitude(one.attachment) for one in typical if one.attachment] or [user])

    def distance(split: Split) -> float:
        apart = abs(_magnitude(split.attachment) - attachment) if split.attachment else 0
        return abs(_magnitude(split.user) - user) + apart

    return {
        file: min(options, key=distance) if options[1:] else options[0]
        for file, options in splits.items()
    }


def _magnitude(number: str) -> float:
    return log(int(number) + 1)


def within_the_rules(uploads: Uploads) -> Uploads:
    """Those that Canvas could have named: a user has one name, and an attachment one user."""
    people = {upload.person for upload in uploads.values()}
    attached = {(upload.person, _attachment(upload)) for upload in uploads.values()}
    names_of = Counter(person.site_id for person in people)
    users_of = Counter(attachment for _, attachment in attached if attachment)
    kept = {
        file: upload
        for file, upload in uploads.items()
        if (upload.late or not NOT_IN_A_NAME.search(upload.person.name or ""))
        and names_of[upload.person.site_id] == 1
        and users_of[_attachment(upload)] <= 1
    }
    return kept if kept and (_has_canvas_marks(kept) or _are_users(kept)) else {}


def _attachment(upload: Upload) -> str:
    file = upload.file
    return file.name.removesuffix(file.sent_as).split("_")[-2] if file.sent_as else ""


def _are_users(uploads: Uploads) -> bool:
    """False where the ids are plainly something else, as in `math_101_20231234_hw`."""
    people = {upload.person for upload in uploads.values()}
    ids = [(str(upload.person.site_id), _attachment(upload)) for upload in uploads.values()]
    if all(len(attachment) <= len(user) - 3 for user, attachment in ids):
        return False
    if len(people) == 1:
        user, attachment = ids[0]
        is_small = len(user) < 3 or YEAR.fullmatch(user)
        if len(user) <= min(4, len(attachment) - 4) or (is_small and len(uploads) > 1):
            return False
    namesakes = len(people) > 1 == len({person.name for person in people})
    if namesakes and (len(people) > 2 or all(map(_is_a_course, uploads.values()))):
        return False
    # Canvas renames the second of two files that are sent under one name.
    suspects = [upload for upload in uploads.values() if len(people) == 1 or _is_a_course(upload)]
    repeats = Counter((upload.person, upload.file.sent_as) for upload in suspects)
    return 2 * sum(count for count in repeats.values() if count > 1) <= len(uploads)


def may_not_be_canvas(uploads: Uploads, assignment: Assignment) -> bool:
    """Whether reading it so would merge most of the work, under ids that could be courses'."""
    if _has_canvas_marks(uploads):
        return False
    by_person: dict[Person, list[Upload]] = defaultdict(list)
    for upload in uploads.values():
        by_person[upload.person].append(upload)
    merged = 0
    for own in by_person.values():
        if len(own) > 1 and (_is_a_course(own[0]) or len(by_person) == 1):
            attempts = attempts_in([upload.file for upload in own], assignment)
            stems = {names.original(found.file.sent_as).stem for found in attempts}
            merged += len(own) * (len(attempts) > 1 if _is_a_course(own[0]) else len(stems) > 2)
    return 2 * merged > len(uploads)


def _has_canvas_marks(uploads: Uploads) -> bool:
    return any(one.late or not (one.person.name and one.file.sent_as) for one in uploads.values())


def _is_a_course(upload: Upload) -> bool:
    """Whether the two ids could as well be a course's number or a year, and a student's number."""
    user = str(upload.person.site_id)
    return bool(YEAR.fullmatch(user)) or len(user) <= min(4, len(str(upload.attempt)) - 3)
