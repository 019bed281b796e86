"""When two ways of writing a name, or an id, are the same."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches


def words(text: str) -> list[str]:
    """In lower case, and without accents."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        text = "".join(part for part in parts if not unicodedata.combining(part))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold()))


def squashed(text: str) -> str:
    return "".join(words(text))


def name_keys(name: str) -> set[str]:
    """`Last, First` shares one with `First Last`, `lastfirst` and `first_last`."""
    last, _, first = name.partition(",")
    return {squashed(name), squashed(f"{first} {last}"), "".join(sorted(words(name)))} - {""}


def id_key(text: str) -> str:
    """Brightspace puts `#` before an id, and a spreadsheet takes it for a number."""
    bare = unicodedata.normalize("NFKC", text).strip().lstrip("#'").casefold()
    found = re.fullmatch(r"0*(\d+)(?:\.0+)?", bare)
    return found[1] if found else bare


def nearest(text: str, shown: Mapping[str, str]) -> str | None:
    """What is shown for the known spelling that is most like the text."""
    known = {spelling.casefold(): value for spelling, value in shown.items()}
    return next((known[one] for one in get_close_matches(text.casefold(), known, 1, 0)), None)
