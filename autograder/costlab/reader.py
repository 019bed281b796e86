"""From a file's bytes to its cells. The content decides what it is, never the name."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from . import CostlabError

LARGEST_FILE = 50_000_000  # bytes, saved outputs included
MOST_CODE = 500_000  # characters

NOT_CODE = {
    "%PDF": "a PDF",
    "PK\x03\x04": "a zip archive or an Office document",
    "{\\rtf": "a rich-text document",
    "<": "a web page",
}
KIT_CALL = re.compile(r'lesson\.\w+\((?:"[\w-]*")?\)\s*')
# Colab's script export turns a whole cell into comments if the cell starts with a magic.
COLAB_COMMENTED_CELL = re.compile(
    r"^(# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n)((?:#.*\n?)*)", re.MULTILINE
)


class Unreadable(CostlabError):
    """The work can't be given a score, for the reason in the message."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def only_calls_the_kit(self) -> bool:
        return bool(KIT_CALL.fullmatch(self.source))


@dataclass(frozen=True)
class Work:
    cells: list[Cell]  # a script is one code cell
    is_notebook: bool


def read(data: bytes) -> Work:
    text = data.decode(json.detect_encoding(data), "replace")
    start = text[:2000].lstrip()
    if not start and not text.strip():
        raise Unreadable("is empty")
    for signature, kind in NOT_CODE.items():
        if start.startswith(signature) and not start.startswith("<<<<<<<"):
            raise Unreadable(f"is {kind}, not a notebook or a Python script")
    if start.startswith("{"):
        work = Work(_notebook_cells(text), is_notebook=True)
    elif "\0" in text:
        raise Unreadable("holds binary data, not a notebook or a Python script")
    elif re.search(r'^\s*"cell_type": ', text, re.MULTILINE):
        raise Unreadable("is a damaged notebook: its beginning is missing or has been changed")
    else:
        script = COLAB_COMMENTED_CELL.sub(_uncommented, _tidy(text))
        work = Work([Cell("code", script)], is_notebook=False)
    if sum(len(cell.source) for cell in work.cells if cell.kind == "code") > MOST_CODE:
        raise Unreadable(f"has more than the limit of {MOST_CODE:,} characters of code")
    return work


def _notebook_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if "\n<<<<<<< " in text:
            raise Unreadable("is a notebook with an unresolved git merge conflict") from error
        raise Unreadable(f"is a damaged or cut-off notebook ({error})") from error
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            return [_cell(cell) for cell in cells]
    raise Unreadable("is JSON, but not a notebook: it has no cells")


def _cell(stored: Any) -> Cell:
    if isinstance(stored, dict):
        source = stored.get("source") or stored.get("input") or ""
        if isinstance(source, str | list) and all(isinstance(line, str) for line in source[:1]):
            kind, metadata = stored.get("cell_type", "code"), stored.get("metadata")
            return Cell(
                kind if kind in ("code", "markdown") else "raw",
                _tidy(source if isinstance(source, str) else "".join(map(str, source))),
                metadata if isinstance(metadata, dict) else {},
            )
    raise Unreadable("is a damaged notebook: one of its cells has no readable source")


def _tidy(text: str) -> str:
    """One kind of line ending, and nothing that can't be written out again."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def _uncommented(found: re.Match[str]) -> str:
    return found[1] + re.sub(r"^# ?", "", found[2], flags=re.MULTILINE)
