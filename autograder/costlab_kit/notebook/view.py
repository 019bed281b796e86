"""A picture in a notebook: sliders over persistent images, and a still for when those are dead."""

import base64
import uuid
from html import escape
from itertools import pairwise

import ipywidgets
from IPython.display import DisplayHandle, display
from traitlets import Unicode

from ..judging import looks
from . import notes
from .checks import Checks
from .painter import DOTS_PER_INCH, Frame, Painter
from .picture import Picture, Slider

SCREEN_PIXELS_PER_INCH = 92
ROW = {"flex_flow": "row wrap", "align_items": "flex-start"}
SAVED = "This is a saved picture. For its sliders, run the notebook's cells again from the top."
# JupyterLab, VS Code and Colab each mark their dark theme. Hues survive this filter.
DARK = (
    ":is([data-jp-theme-light=false], .vscode-dark, html[theme=dark]) .costlab-panel "
    "{filter: invert(.935) hue-rotate(180deg)}"
)
# Shows the sliders while a kernel answers them, and otherwise the still. The output above a still
# may be JupyterLab's complaint that the widgets are gone.
SLIDERS_OR_STILL = """
body:has(.live-{id}:not(.jupyter-widgets-disconnected)) .still-{id},
.live-{id}.jupyter-widgets-disconnected,
.jp-OutputArea-child:has(+ .jp-OutputArea-child .still-{id}):not(:has(.live-{id}))
{{display: none !important}}"""

# Each showing of a picture is the same view, or running a cell again would pile them up.
_views: dict[tuple[str, str], "LiveView"] = {}


def show(checks: Checks, name: str, picture: Picture) -> None:
    if view := _views.get((checks.name, name)):
        view.start_afresh(checks, picture)
    else:
        view = _views[checks.name, name] = LiveView(checks, picture)
    view.display()
    events = notes.ipython().events
    if _follow_the_code not in events.callbacks["post_run_cell"]:
        events.register("post_run_cell", _follow_the_code)


def _follow_the_code(_cell_result: object) -> None:
    try:
        for view in _views.values():
            view.catch_up()
    except KeyboardInterrupt:
        for view in _views.values():
            if view.is_stale():
                view.give_up()
        notes.remark(f"The pictures were being drawn with your code. {notes.STOPPED}")


class LiveView:
    def __init__(self, checks: Checks, picture: Picture) -> None:
        self._id = uuid.uuid4().hex
        self._still = DisplayHandle()
        self._box = ipywidgets.VBox().add_class(f"live-{self._id}")
        self.start_afresh(checks, picture)

    def start_afresh(self, checks: Checks, picture: Picture) -> None:
        painter = Painter(checks, picture)
        frame = painter.paint([slider.start for slider in picture.sliders])
        self._picture, self._painter = picture, painter
        self.sliders = [_slider_widget(slider) for slider in picture.sliders]
        self.images = [_image_widget(*panel) for panel in self._panels(frame)]
        self.words = ipywidgets.HTML(layout={"flex": "1 1 280px", "max_width": "760px"})
        self._box.children = [
            ipywidgets.Box(self.sliders, layout=ROW),
            ipywidgets.Box([*self.images, self.words], layout=ROW),
            ipywidgets.HTML(self._style, layout={"display": "none"}),
        ]
        for slider in self.sliders:
            slider.observe(self._on_move, "value")
        self._put_up(frame)

    def display(self) -> None:
        view = {"model_id": self._box.model_id, "version_major": 2, "version_minor": 0}
        fallback = "The sliders need a running notebook."
        display(
            {"application/vnd.jupyter.widget-view+json": view, "text/plain": fallback}, raw=True
        )
        self._still.display(self._still_output(), raw=True)

    def is_stale(self) -> bool:
        return self._painter.is_stale()

    def catch_up(self) -> None:
        if self.is_stale():
            self._redraw()
            self._still.update(self._still_output(), raw=True)

    def give_up(self) -> None:
        self.words.value = "<i>Drawing was stopped. Move a slider to try again.</i>"
        self._painter.give_up()

    def _on_move(self, _change: object) -> None:
        try:
            self._redraw()
        except KeyboardInterrupt:
            self.give_up()

    def _redraw(self) -> None:
        self._put_up(self._painter.paint([slider.value for slider in self.sliders]))

    def _put_up(self, frame: Frame) -> None:
        self._frame = frame
        for image, png in zip(self.images, frame.panels, strict=False):
            image.value = png
        self.words.value = _as_html(frame)

    @property
    def _style(self) -> str:
        return f"<style>{DARK}{SLIDERS_OR_STILL.format(id=self._id)}</style>"

    def _panels(self, frame: Frame) -> list[tuple[int, str]]:
        """The width of each on the screen, and its text alternative."""
        scale, text = SCREEN_PIXELS_PER_INCH / DOTS_PER_INCH, self._picture.description
        return [
            (
                int((right - left) * scale),
                f"Another panel of the same picture. {text}" if left else text,
            )
            for left, right in pairwise(frame.edges)
        ]

    def _still_output(self) -> dict[str, str]:
        images = "".join(
            f'<img class="costlab-panel" src="data:image/png;base64,{_base64(image.value)}" '
            f'width="{width}" alt="{escape(text)}" style="max-width:100%;margin:0">'
            for image, (width, text) in zip(self.images, self._panels(self._frame), strict=False)
        )
        page = (
            f'<div class="still-{self._id}">{self._style}<div><i>{SAVED}</i></div>'
            f"{images}{self.words.value}</div>"
        )
        png, text = _base64(self._frame.png), self._picture.description
        return {"text/html": page, "image/png": png, "text/plain": text}


def _base64(png: bytes) -> str:
    return base64.b64encode(png).decode()


class _Panel(ipywidgets.Image):
    """The widget has no `alt`, so a title names it. It takes one only with an empty description."""

    description = Unicode("").tag(sync=True)
    tooltip = Unicode("").tag(sync=True)


def _image_widget(width: int, text: str) -> ipywidgets.Image:
    layout = {"width": f"{width}px", "max_width": "100%", "margin": "0"}
    return _Panel(tooltip=text, layout=layout).add_class("costlab-panel")


def _slider_widget(slider: Slider) -> ipywidgets.ValueWidget:
    whole = isinstance(slider.step, int)
    return (ipywidgets.IntSlider if whole else ipywidgets.FloatSlider)(
        value=slider.start,
        min=slider.low,
        max=slider.high,
        step=slider.step,
        description=slider.label,
        style={"description_width": "initial"},
        layout={"width": "370px", "max_width": "98%"},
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
            f"{looks.markup(note.text)}</div>"
        )
    if frame.notes:
        parts.append("<i>The picture updates as soon as you run the function's cell.</i>")
    return f'<div style="line-height:1.5;padding-left:.6em">{"".join(parts)}</div>'


def _cell(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:right;padding:0 .5em">{escape(text)}</{tag}>'
