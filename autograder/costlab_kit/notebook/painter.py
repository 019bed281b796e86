"""Turns a picture and its sliders' values into frames, fast enough to follow a drag."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import FunctionType
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from numpy.typing import NDArray

from ..judging import syntax, wording
from ..judging.model import Error
from . import png
from .checks import Checks
from .picture import LearnerCode, Picture, Readout

DOTS_PER_INCH = 125
STYLE = {"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 10}
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9, "columnspacing": 1, "handlelength": 1.5}
LEGEND_COLUMNS = (5, 4)  # for a whole figure, and for one of its panels
STAMPS = [
    ("failed", "Your {} isn't right yet", "#B34700"),
    ("not_attempted", "Waiting for your {}", "#666666"),
]


@dataclass(frozen=True)
class Note:
    text: str
    is_warning: bool


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: NDArray[Any]
    edges: list[int]  # of its panels, from left to right
    readout: Readout
    notes: list[Note]

    @property
    def png(self) -> bytes:
        return png.encoded(self.pixels)

    @property
    def panels(self) -> list[bytes]:
        return [png.encoded(self.pixels[:, left:right]) for left, right in pairwise(self.edges)]


class Painter:
    """Draws the backdrop once for each version of the learner's code, and then only what moves."""

    def __init__(self, checks: Checks, picture: Picture) -> None:
        self._checks = checks
        self._picture = picture
        self._needed = [name for name in picture.needs if name in checks.exercises]
        self._code = LearnerCode(checks)
        self._is_prepared = False
        self._noted, self._cell_errors = self._names_in_use(), self._errors_in_cells()

    def is_stale(self) -> bool:
        namespace = self._checks.namespace
        return self._cell_errors != self._errors_in_cells() or any(
            namespace.get(name) is not value for name, value in self._noted.items()
        )

    def give_up(self) -> None:
        """It isn't stale until the code changes again, but the next frame starts afresh."""
        self._is_prepared = False
        self._noted, self._cell_errors = self._names_in_use(), self._errors_in_cells()

    def paint(self, values: Sequence[float]) -> Frame:
        # The learner's own plotting style stays out, and a wrong answer's overflows stay quiet.
        with (
            matplotlib.style.context(["default", STYLE]),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            if not self._is_prepared or self.is_stale():
                self._prepare()
            still = set(self._artists())
            readout = self._update(*values)
            self._noted = self._names_in_use()
            moving = [artist for artist in self._artists() if artist not in still]
            self._restore_backdrop(moving, values)
            for artist in sorted(moving, key=Artist.get_zorder):
                self._figure.draw_artist(artist)
                artist.remove()
        pixels = np.array(self._canvas.buffer_rgba())
        edges = sorted({0, *(round(panel.bbox.x0) for panel in self._panels), pixels.shape[1]})
        return Frame(pixels, edges, readout, list(self._notes()))

    def _names_in_use(self) -> dict[str, object]:
        return _in_use(self._checks.namespace, [*self._picture.needs, *self._code.used])

    def _errors_in_cells(self) -> dict[str, Error]:
        return {name: error for name in self._needed if (error := self._checks.cell_error(name))}

    def _prepare(self) -> None:
        self._results = {name: self._checks.result(name) for name in self._needed}
        self._cell_errors = self._errors_in_cells()
        self._code = LearnerCode(self._checks)
        self._figure = Figure(self._picture.size, DOTS_PER_INCH, layout="constrained")
        self._canvas = FigureCanvasAgg(self._figure)
        self._update = self._picture.prepare(self._figure, self._code)
        self._panels: Sequence[Figure | SubFigure] = self._figure.subfigs or [self._figure]
        self._surround: object = None  # all but the axes that a slider turns
        self._backdrop: object = None
        self._viewpoint: list[float] | None = None
        self._stamp()
        self._is_prepared = True

    def _stamp(self) -> None:
        """Say what is amiss in the image itself, as some previews show nothing else."""
        for status, words, colour in STAMPS:
            if names := self._with_status(status):
                for panel in self._panels:
                    panel.suptitle(words.format(names[0]), color=colour, size=9)
                return

    def _artists(self) -> list[Artist]:
        return [artist for axes in self._figure.axes for artist in axes.get_children()]

    def _restore_backdrop(self, moving: list[Artist], values: Sequence[float]) -> None:
        settings = zip(self._picture.sliders, values, strict=True)
        viewpoint = [value for slider, value in settings if slider.moves_backdrop]
        if viewpoint == self._viewpoint:
            self._canvas.restore_region(self._backdrop)
            return
        for artist in moving:
            artist.set(animated=True, in_layout=False)
        turning = self._figure.axes if viewpoint else []
        if self._viewpoint is None:
            self._draw_surround(turning)
        self._canvas.restore_region(self._surround)
        for axes in turning:
            self._figure.draw_artist(axes)
        self._backdrop = self._canvas.copy_from_bbox(self._figure.bbox)
        self._viewpoint = viewpoint

    def _draw_surround(self, turning: Sequence[Artist]) -> None:
        """Only this lays the figure out, as doing so again would be slow, and would jitter."""
        for panel in self._panels:
            if not (panel.legends or self._figure.legends):
                columns = LEGEND_COLUMNS[len(self._panels) > 1]
                panel.legend(loc="outside lower center", ncols=columns, **LEGEND)
        for axes in turning:
            axes.set_animated(True)
        self._canvas.draw()
        self._surround = self._canvas.copy_from_bbox(self._figure.bbox)

    def _notes(self) -> Iterator[Note]:
        # Later failures often follow from the first, so one is enough to read.
        for name in self._with_status("failed")[:1]:
            yield Note(self._failure(name), True)
        for name in self._with_status("not_attempted"):
            verb = "Write `{}`" if name in self._checks.namespace else "Write `{}` and run its cell"
            yield Note(f"{verb.format(name)} to see {self._picture.needs[name]}.", False)
        for name in sorted(self._code.gave_nothing):
            if name in self._results:
                if self._results[name].status == "passed":
                    yield Note(f"For some settings, your `{name}` gave nothing to draw.", True)
            elif name not in self._picture.needs:  # or else its exercise has been dropped
                yield Note(f"The provided `{name}` has changed. Run the set-up cell again.", True)

    def _failure(self, name: str) -> str:
        result, error = self._results[name], self._cell_errors.get(name)
        if error and result.account:
            where = wording.line(error.line_number, error.line)
            return (
                f"Python couldn't run the cell with `{name}`. {result.account.cause} See {where}."
            )
        return f"Your `{name}` isn't right yet. {result.brief}" if result.account else result.brief

    def _with_status(self, status: str) -> list[str]:
        return [name for name, result in self._results.items() if result.status == status]


def _in_use(namespace: dict[str, object], names: list[str]) -> dict[str, object]:
    """These globals and all that they mention, so that mending a helper counts as a change."""

    def mentioned(name: str) -> list[str]:
        value = namespace.get(name)
        return syntax.mentioned(value.__code__) if isinstance(value, FunctionType) else []

    return {name: namespace.get(name) for name in syntax.reachable(names, mentioned)}
