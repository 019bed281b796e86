"""Text that comes from users' files."""

import logging
import re

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of every binary file

# Control characters, and those that reverse the direction of the text after them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and its encoding. Unlike a bare guess, this never misreads valid UTF-8."""
    found = UnicodeDammit(data, user_encodings=["utf-8"])
    return found.unicode_markup or "", str(found.original_encoding)


def inert(text: str) -> str:
    """With control characters spelled out, so that no terminal or spreadsheet acts on them."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
