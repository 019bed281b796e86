"""Spell out the letters that an output lacks, such as θ or ✓ where Windows pipes it as cp1252."""

import codecs
import io
import sys
import unicodedata

SIGNS = {"✓": "+", "✗": "x", "○": "-", "−": "-", "≤": "<=", "≥": ">=", "≈": "~", "∂": "d"}
SIGNS |= {"ŷ": "y_hat", "·": "*", "×": "x", "…": "...", "→": "->", "±": "+/-"}
SIGNS |= {"½": "1/2", "²": "^2", "Σ": "sum ", "√": "sqrt"}


def spell_out_in_output() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=__name__)


def _spelled(letter: str) -> str:
    name = unicodedata.name(letter, "")
    greek = name.split()[-1].lower() if name.startswith("GREEK") else ""
    plain = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return SIGNS.get(letter) or greek or plain or "?"


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(__name__, _spell)
