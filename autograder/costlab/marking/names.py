"""When two ways of writing a name, or an id, are the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Generic, TypeVar

Item = TypeVar("Item")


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
    parts = words(name)
    turned = {"".join(parts[at:] + parts[:at]) for at in range(min(len(parts), 8))}
    return turned | {"".join(sorted(parts))} - {""}


def id_key(text: str) -> str:
    """Brightspace puts `#` before an id, and a spreadsheet takes it for a number."""
    bare = unicodedata.normalize("NFKC", text).strip().lstrip("#'").casefold()
    found = re.fullmatch(r"0*(\d+)(?:\.0+)?", bare)
    return found[1] if found else bare


def nearest(text: str, known: Iterable[str]) -> str:
    """A sentence on the known spelling that is most like the text."""
    spellings = {spelling.casefold(): spelling for spelling in known}
    close = get_close_matches(text.casefold(), spellings, 1, 0)
    return f"The nearest is `{spellings[close[0]]}`." if close else ""


class Index(Generic[Item]):
    def __init__(self, items: Iterable[Item], keys: Callable[[Item], Iterable[str]]) -> None:
        self._by_key: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            for key in {*keys(item)} - {""}:
                self._by_key[key].append(item)

    def find(self, *keys: str) -> list[Item]:
        """Those that have any of the keys."""
        found = (item for key in sorted(keys) for item in self._by_key.get(key, ()))
        return list(dict.fromkeys(found))
