"""Text that comes from users' files."""

import logging
import re
from collections.abc import Iterable

from bs4 import UnicodeDammit

from costlab_kit.judging import wording

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of every binary file

# Control characters, and those that reverse the direction of the text after them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
COMMAND = "    "  # starts a line that is to be copied


def decoded(data: bytes, *likely: str) -> tuple[str, str]:
    """The text, and its encoding. Unlike a bare guess, this never misreads valid UTF-8."""
    found = UnicodeDammit(data, user_encodings=["utf-8", *likely])
    return found.unicode_markup or "", str(found.original_encoding)


def inert(text: str) -> str:
    """With control characters spelled out, so that no terminal or spreadsheet acts on them."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few, and how many there are."""
    every = list(names)
    return wording.series(every[:most]) + (f" (of {len(every):,})" if every[most:] else "")
