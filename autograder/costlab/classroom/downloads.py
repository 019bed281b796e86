"""Which course site a download is from, judged by the download as a whole."""

from collections.abc import Iterable, Sequence

from ..assignment.model import Assignment
from ..submission import names
from ..submission.files import File
from . import canvas, sites
from .layout import Unclear
from .sites import Uploads

SITES = {
    "moodle": sites.moodle,
    "blackboard": sites.blackboard,
    "brightspace": sites.brightspace,
    "canvas": canvas.canvas,  # last, as its names are the least distinctive
}


def recognise(files: Sequence[File], assignment: Assignment, layout: str | None) -> Uploads:
    """The files that a course site named. Raises Unclear if ordinary names fit as well."""
    if layout in SITES:
        return SITES[layout](files)
    if layout == "plain":
        return {}
    uploads: Uploads = {}
    for site, read in SITES.items():
        found = read([file for file in files if file not in uploads])
        if site == "canvas":
            found = canvas.within_the_rules(found)
        if found and _fits(found, files) and _may_be_ordinary(site, found, assignment):
            raise Unclear(
                [file.name for file in found],
                plain="each is from a different student",
                **{site: f"they are a {site.title()} download"},
            )
        uploads |= found
    return uploads if uploads and _fits(uploads, files) else {}


def _may_be_ordinary(site: str, uploads: Uploads, assignment: Assignment) -> bool:
    if site == "canvas":
        return canvas.may_not_be_canvas(uploads, assignment)
    return site == "blackboard" and sites.may_not_be_blackboard(uploads)


def _fits(uploads: Uploads, files: Sequence[File]) -> bool:
    """A download may have gained a few files, such as late work that came by e-mail."""

    def entries(some: Iterable[File]) -> int:
        return len({file.name.partition("/")[0] for file in some})

    strays = entries(f for f in files if f not in uploads and names.may_be_work(f.name))
    named = entries(file for file in uploads if names.may_be_handed_in(file.name))
    return not strays or named > strays or headcount(uploads) >= max(strays, 2)


def headcount(uploads: Uploads) -> int:
    return len({one.person for file, one in uploads.items() if names.may_be_handed_in(file.name)})
