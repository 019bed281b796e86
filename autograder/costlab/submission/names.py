"""What a file's name suggests. It says where to look first; the content says what is there."""

import re
from pathlib import PurePosixPath

CODE = re.compile(r"\.(?:ipynb|py|qmd|rmd)\b[^/]*$", re.IGNORECASE)
ZIP = re.compile(r"\.zip$", re.IGNORECASE)
# What may hold a student's work, in a form that doesn't run.
DOCUMENT = re.compile(r"\.(?:pdf|docx?|odt|rtf|pages|html?|tex|rar|7z|tar|t?gz)$", re.IGNORECASE)
# What is sent along with the work.
ALONGSIDE = re.compile(
    r"\.(?:pdf|docx?|odt|rtf|pages|html?|tex|txt|md|csv|xlsx?|json|png|jpe?g|gif|svg|heic)$",
    re.IGNORECASE,
)
BACKUP = re.compile(r"^#(?=.*#$)|(?:#|~|\.~\d+~|\.(?:bak|orig|old|save|sw[op]))+$", re.IGNORECASE)
# What Jupyter, Colab, browsers and file managers add to the name of a duplicate.
COPY = re.compile(
    r"^(?:copy[ _]of[ _])+|(?:[ _-]{1,3}copy[ _]?\d*|[ _]?\(\d+\))(?=[ _(-]|\.\w+$|$)",
    re.IGNORECASE,
)


def may_be_work(name: str) -> bool:
    return bool(CODE.search(name) or ZIP.search(name))


def may_be_handed_in(name: str) -> bool:
    """Unlike pictures and data, which only come with something that was."""
    return may_be_work(name) or bool(DOCUMENT.search(name))


def original(name: str) -> PurePosixPath:
    """The name of the file that this is a copy or a backup of; its own, if it is neither."""
    return PurePosixPath(COPY.sub("", BACKUP.sub("", PurePosixPath(name).name)))


def is_copy(name: str, stem: str) -> bool:
    """Colab's exports have `_` for `-`."""
    same = original(name).stem.replace("_", "-") == stem.replace("_", "-")
    return same and bool(COPY.search(name))
