"""Shows a picture: with live sliders in a notebook, or as a file when run as a script."""

from __future__ import annotations

import atexit
import base64
import sys
import uuid
from html import escape
from pathlib import Path

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from ..judging import practice, wording
from . import notes
from .checks import Checks
from .painter import Frame, Painter
from .picture import Picture, Slider

SCREEN_PIXELS_PER_INCH = 92

# Only the latest showing of each picture follows the code, or re-running a cell would pile them up.
_latest: dict[tuple[str, str], LiveView] = {}


def show(checks: Checks, name: str) -> None:
    pictures = practice.defined_by(checks.practice.pictures)
    shell = get_ipython()
    if name not in pictures:
        notes.remark(wording.unknown("picture", str(name), pictures))
    elif shell is not None and hasattr(shell, "kernel"):
        view = _latest[checks.name, name] = LiveView(checks, pictures[name])
        view.display()
        if _follow_the_code not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _follow_the_code)
    else:
        path = Path(checks.namespace.get("__file__", "")).parent / "pictures" / f"{name}.png"
        if shell is not None or hasattr(sys, "ps1"):
            _save(checks, pictures[name], path)
        else:
            # A picture comes before the functions that draw it, so wait until they are defined.
            atexit.register(_save, checks, pictures[name], path.absolute())


def _follow_the_code(_cell_result: object) -> None:
    for view in _latest.values():
        view.catch_up()


def _save(checks: Checks, picture: Picture, path: Path) -> None:
    frame = Painter(checks, picture).paint([slider.start for slider in picture.sliders])
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(frame.png)
    except OSError as error:
        print(f"Couldn't save the picture {path}: {error.strerror}.")
    else:
        print(f"Saved {path}. For sliders, run its cell in a notebook or an interactive window.")


class LiveView:
    """Sliders over one persistent image, followed by a still for wherever widgets don't run."""

    def __init__(self, checks: Checks, picture: Picture) -> None:
        self._picture = picture
        self._painter = Painter(checks, picture)
        self._width = round(picture.size[0] * SCREEN_PIXELS_PER_INCH)
        self._still = DisplayHandle()
        self._still_class = f"costlab-still-{uuid.uuid4().hex}"
        self.sliders = [_slider_widget(slider) for slider in picture.sliders]
        self.image = ipywidgets.Image(layout={"width": f"{self._width}px", "max_width": "100%"})
        self.words = ipywidgets.HTML(layout={"flex": "1 1 280px", "max_width": "760px"})
        for slider in self.sliders:
            slider.observe(lambda _change: self._redraw(), "value")
        self._redraw()

    def display(self) -> None:
        row = {"flex_flow": "row wrap", "align_items": "flex-start"}
        # This rule exists only where widgets run, which is exactly where the still isn't wanted.
        hide_still = f"<style>.{self._still_class} {{display: none}}</style>"
        box = ipywidgets.VBox(
            [
                ipywidgets.Box(self.sliders, layout=row),
                ipywidgets.Box([self.image, self.words], layout=row),
                ipywidgets.HTML(hide_still, layout={"display": "none"}),
            ]
        )
        view = {"model_id": box.model_id, "version_major": 2, "version_minor": 0}
        fallback = "Run this cell in a notebook to get the sliders."
        display(
            {"application/vnd.jupyter.widget-view+json": view, "text/plain": fallback}, raw=True
        )
        self._still.display(self._still_output(), raw=True)

    def catch_up(self) -> None:
        if self._painter.is_stale():
            self._redraw()
            self._still.update(self._still_output(), raw=True)

    def _redraw(self) -> None:
        frame = self._painter.paint([slider.value for slider in self.sliders])
        self.image.value = frame.png
        self.words.value = _as_html(frame)

    def _still_output(self) -> dict[str, str]:
        png = base64.b64encode(self.image.value).decode()
        html = (
            f'<div class="{self._still_class}"><img src="data:image/png;base64,{png}" '
            f'width="{self._width}" alt="{escape(self._picture.description)}">'
            f"{self.words.value}</div>"
        )
        return {"text/html": html, "image/png": png, "text/plain": self._picture.description}


def _slider_widget(slider: Slider) -> ipywidgets.ValueWidget:
    whole = isinstance(slider.step, int)
    return (ipywidgets.IntSlider if whole else ipywidgets.FloatSlider)(
        value=slider.start,
        min=slider.low,
        max=slider.high,
        step=slider.step,
        description=slider.label,
        style={"description_width": "initial"},
        layout={"width": "370px"},
    )


def _as_html(frame: Frame) -> str:
    parts = [f'<div style="margin:.5em 0">{escape(frame.readout.text)}</div>']
    if frame.readout.table:
        header, *rows = frame.readout.table
        cells = [[_cell("th", text) for text in header]]
        cells += [[_cell("td", text) for text in row] for row in rows]
        parts.append(f"<table>{''.join('<tr>' + ''.join(row) + '</tr>' for row in cells)}</table>")
    for note in frame.notes:
        colour = "#D55E00" if note.is_warning else "#56B4E9"
        parts.append(
            f'<div style="border-left:4px solid {colour};margin:.5em 0;padding-left:.6em">'
            f"{notes.markup(note.text)}</div>"
        )
    if frame.notes:
        parts.append("<i>The picture updates as soon as you run the function's cell.</i>")
    return f'<div style="line-height:1.5;padding-left:.6em">{"".join(parts)}</div>'


def _cell(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:right;padding:0 .5em">{escape(text)}</{tag}>'
