"""Spell out the letters that an output lacks, such as θ or ✓ where Windows pipes it as cp1252."""

import codecs
import io
import sys
import unicodedata

SIGNS = {"✓": "+", "✗": "x", "○": "-", "−": "-", "≤": "<=", "≥": ">=", "≈": "~", "∂": "d"}
SIGNS |= {"ŷ": "y_hat", "·": "*", "×": "x", "…": "...", "→": "->"}


def spell_out_in_output() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=__name__)


def _spelled(letter: str) -> str:
    if (name := unicodedata.name(letter, "")).startswith("GREEK"):
        return name.split()[-1].lower()
    plain = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return SIGNS.get(letter) or plain or "?"


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(__name__, _spell)
