"""A cell's pasted images and saved outputs, as HTML in which nothing of the student's can run.

Raster images and plain text are kept. Whatever else there was gets a note in its place.
"""

import base64
import html
import re
from collections.abc import Iterator
from typing import Any

from nbconvert.filters import strip_ansi

from ..submission.reader import Cell

# An image is known by its first bytes, not by the type that the notebook claims for it.
RASTERS = {
    "png": rb"\x89PNG\r\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF.{4}WEBP",
}
INLINE_IMAGE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")  # as Colab pastes one
IMAGE_MARKUP = re.compile(r"!\[|<img\b|<svg\b", re.IGNORECASE)
MOST_TEXT = 10_000  # characters of one output

SAVED = "<p><i>Output saved in the submitted file:</i></p>"
IMAGE_LEFT_OUT = "<p><i>An image or attachment is not shown here. See the submitted files.</i></p>"
OUTPUT_LEFT_OUT = "<p><i>Some of the output is not shown here. See the submitted file.</i></p>"


def pasted_images(cell: Cell) -> str:
    """Holds none of the student's text, so it is safe inside Markdown too."""
    attachments = cell.stored.get("attachments")
    bundles = list(attachments.values()) if isinstance(attachments, dict) else []
    bundles += [{"image/": data} for data in INLINE_IMAGE.findall(cell.source)]
    images = list(filter(None, map(_image, bundles)))
    if len(images) < max(len(bundles), len(IMAGE_MARKUP.findall(cell.source))):
        images.append(IMAGE_LEFT_OUT)
    return "".join(images)


def outputs(cell: Cell) -> str:
    stored = cell.stored.get("outputs")
    parts = [part for one in stored for part in _output(one)] if isinstance(stored, list) else []
    shown = "".join(filter(None, parts)) + (OUTPUT_LEFT_OUT if None in parts else "")
    return f'<div class="tex2jax_ignore">{SAVED}{shown}</div>' if shown else ""


def _output(stored: Any) -> Iterator[str | None]:
    """None stands for something that can't be shown."""
    match stored:
        case {"output_type": "stream", "text": text}:
            yield from _text(text)
        case {"ename": str(kind), "evalue": str(message)}:
            yield from _text(f"{kind}: {message}")
        case {"data": dict(bundle)} if image := _image(bundle):
            yield image
        case {"data": dict(bundle)}:
            yield from _text(bundle.get("text/plain"))
            if bundle.keys() - {"text/plain"}:
                yield None
        case _:
            yield None


def _image(bundle: Any) -> str:
    """The first raster image among the forms in which one thing is stored."""
    for claimed, stored in bundle.items() if isinstance(bundle, dict) else []:
        try:
            data = base64.b64decode(_joined(stored)) if claimed.startswith("image/") else b""
        except ValueError:
            continue
        for kind, signature in RASTERS.items():
            if re.match(signature, data, re.DOTALL):
                address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
                return f'<p><img src="{address}" alt="The student\'s image"></p>'
    return ""


def _text(stored: Any) -> Iterator[str | None]:
    if text := _joined(stored):
        shown = strip_ansi(text[:MOST_TEXT]).encode(errors="replace").decode()
        yield f"<pre>{html.escape(shown)}</pre>"
    if len(text) > MOST_TEXT:
        yield None


def _joined(stored: Any) -> str:
    """A notebook stores text whole, or as a list of lines."""
    lines = stored if isinstance(stored, list) else [stored]
    return "".join(line for line in lines if isinstance(line, str))
