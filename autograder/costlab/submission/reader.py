"""From a file's bytes to its cells. The content decides what it is, never the name."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import CostlabError
from ..text import decoded

LARGEST_FILE = 50_000_000  # bytes, saved outputs included
MOST_CODE = 500_000  # characters
MOST_CELLS = 150_000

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
FENCED = re.compile(r"^ *+```++(.*)\n((?:(?! *+```).*\n)*+) *+```++[ \t]*$", re.MULTILINE)
NOT_RUN = re.compile(r"^ *+#\| *+eval: *+false|\A.*\beval *= *F", re.MULTILINE)
# Quarto, R Markdown and MyST run only the blocks with braces. Plain Markdown has none.
PYTHON_FENCES = re.compile(r" *\{(?:python|code-cell)\b"), re.compile(r" *python\b")


class Unreadable(CostlabError):
    """The work can't be given a score, for the reason in the message."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    stored: dict[str, Any] = field(default_factory=dict)  # as the notebook has it

    @property
    def only_calls_the_kit(self) -> bool:
        return bool(KIT_CALL.fullmatch(self.source))


@dataclass(frozen=True)
class Work:
    cells: list[Cell]  # a script is one code cell
    is_notebook: bool
    python: tuple[int, ...] = ()  # the version that a notebook last ran on
    encoding: str = "utf-8"

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    @property
    def digest(self) -> str:
        """The same for the same code, whatever the file's name, outputs and text."""
        own = (cell for cell in self.cells if cell.kind == "code" and not cell.only_calls_the_kit)
        code = filter(None, (cell.source.strip() for cell in own))
        return hashlib.sha256("\n".join(code).encode()).hexdigest()[:16]

    @property
    def code_size(self) -> int:
        return sum(map(len, self.code))


def read(data: bytes) -> Work:
    text, encoding = decoded(data)
    start = text[:2000].lstrip()
    if not start and not text.strip():
        raise Unreadable("is empty")
    for signature, kind in NOT_CODE.items():
        if start.startswith(signature) and not start.startswith("<<<<<<<"):
            raise Unreadable(f"is {kind}, not a notebook or a Python script")
    work = _notebook(text) if start.startswith("{") else _plain_text(_normalised(text))
    if work.code_size > MOST_CODE:
        raise Unreadable(f"has more than the limit of {MOST_CODE:,} characters of code")
    return replace(work, encoding=encoding)


def _plain_text(text: str) -> Work:
    if "\0" in text:
        raise Unreadable("holds binary data, not a notebook or a Python script")
    if re.search(r'^[ \t]*"cell_type": ', text, re.MULTILINE):
        raise Unreadable("is a damaged notebook: its beginning is missing or has been changed")
    if re.search(r"^\w+ = (?:marimo|mo)\.App\(", text, re.MULTILINE):
        raise Unreadable(
            "is a marimo notebook, which costlab can't run; `marimo export ipynb` converts it"
        )
    if cells := _fenced_cells(text):
        return Work(cells, is_notebook=True)
    return Work([Cell("code", COLAB_COMMENTED_CELL.sub(_uncommented, text))], is_notebook=False)


def _fenced_cells(text: str) -> list[Cell]:
    """The cells of a Markdown document. A script that only quotes some Markdown has none."""
    parts = FENCED.split(text)
    prose, languages, blocks = parts[::3], parts[1::3], parts[2::3]
    runs = next((fence for fence in PYTHON_FENCES if any(map(fence.match, languages))), None)
    if not runs or any(re.search(r"^def \w+\(", words, re.MULTILINE) for words in prose):
        return []
    cells = [Cell("markdown", prose[0])]
    for language, block, words in zip(languages, blocks, prose[1:], strict=True):
        is_code = runs.match(language) and not NOT_RUN.search(f"{language}\n{block}")
        cells += [Cell("code" if is_code else "raw", block), Cell("markdown", words)]
    return cells


def _notebook(text: str) -> Work:
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if "\n<<<<<<< " in text:
            raise Unreadable("is a notebook with an unresolved git merge conflict") from error
        raise Unreadable(f"is a damaged or cut-off notebook ({error})") from error
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            if len(cells) > MOST_CELLS:
                raise Unreadable(f"has more than the limit of {MOST_CELLS:,} cells")
            return Work([_cell(cell) for cell in cells], True, _python_version(notebook))
    raise Unreadable("is JSON, but not a notebook: it has no cells")


def _python_version(notebook: dict[str, Any]) -> tuple[int, ...]:
    match notebook:
        case {"metadata": {"language_info": {"name": "python", "version": str(version)}}}:
            return tuple(map(int, re.findall(r"\d{1,3}", version)[:2]))
    return ()


def _cell(stored: Any) -> Cell:
    if isinstance(stored, dict):
        source = stored.get("source") or stored.get("input") or ""
        if isinstance(source, str | list) and all(isinstance(line, str) for line in source[:1]):
            kind = stored.get("cell_type", "code")
            return Cell(
                kind if kind in ("code", "markdown") else "raw",
                _normalised(source if isinstance(source, str) else "".join(map(str, source))),
                stored,
            )
    raise Unreadable("is a damaged notebook: one of its cells has no readable source")


def _normalised(text: str) -> str:
    """One kind of line ending, and nothing that can't be written out again."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def _uncommented(found: re.Match[str]) -> str:
    return found[1] + re.sub(r"^# ?", "", found[2], flags=re.MULTILINE)
