"""The data, colours and strokes that the lessons' pictures share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from costlab import Readout

from . import data
from .inputs import Array

# A copy of the lessons' data, so that a learner's experiments with x_train can't spoil a picture.
X, Y = np.array(data.X), np.array(data.Y)

X_ACROSS = np.linspace(0, 3.5, 36)
CONTOUR_LEVELS = [0.5, 0.6, 1, 2, 4, 8, 16]

# Okabe and Ito's palette. Shapes and dashes differ too, so nothing rests on colour alone.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"

Update = Callable[..., Readout]
Style = dict[str, Any]
LINE: Style = {"color": BLUE, "linewidth": 2}
GAP: Style = {"color": ORANGE, "linewidth": 2.5}
GUIDE: Style = {"color": GREY, "linewidth": 1.3, "linestyle": "--"}
DOT: Style = {"color": "black", "marker": "o", "markersize": 5.5, "linestyle": "", "zorder": 3}
MARKER: Style = DOT | {"color": BLUE, "marker": "D", "markersize": 8, "markeredgecolor": "white"}
STAR: Style = MARKER | {"color": ORANGE, "marker": "*", "markersize": 16}


def number(value: float | Array, digits: int = 2) -> str:
    value = float(value)
    if np.isnan(value):
        return "?"
    text = f"{value:z.{digits}f}" if abs(value) < 1e6 else f"{value:.1e}"
    return text.replace("-", "−")


def draw(axes: Axes, x: ArrayLike, y: ArrayLike, style: Style, label: str = "") -> None:
    """Plot values however wild: matplotlib overflows on the very largest."""
    axes.plot(np.clip(x, -1e9, 1e9), np.clip(y, -1e9, 1e9), label=label, **style)


def draw_gaps(axes: Axes, x: Array, y: Array, y_hat: Array, label: str = "gaps") -> None:
    pen_up = np.full(len(x), np.nan)
    draw(axes, np.repeat(x, 3), np.column_stack([y, y_hat, pen_up]).ravel(), GAP, label)


def panels(figure: Figure) -> list[Axes]:
    """Two, side by side, or one above the other on a narrow screen."""
    figure.subfigures(1, 2)
    return [panel.add_subplot() for panel in figure.subfigs]


def seedling_axes(axes: Axes, top: float = 7) -> Axes:
    axes.set(xlim=(0, 3.5), ylim=(-1, top), xlabel="fertiliser x (g)", ylabel="growth y (cm)")
    axes.grid(color="#EEEEEE")
    return axes


def contour_levels(costs: Array) -> Array:
    """The usual rings, scaled if a wrong cost would miss most of them."""
    typical = float(np.median(np.abs(costs[np.isfinite(costs)])))
    usual = not typical or 0.8 < typical < 10
    return np.array(CONTOUR_LEVELS) * (1 if usual else float(f"{typical / 3:.0e}"))


def draw_contours(
    axes: Axes, across: Array, up: Array, costs: Array, rings: Array | None = None
) -> None:
    """Rings of equal cost, where `costs[i, j]` belongs to `across[i]` and `up[j]`."""
    if not np.isfinite(costs).any():
        return
    heights = np.clip(costs.T, -1e9, 1e9)
    levels = contour_levels(heights) if rings is None else rings
    shades = [str(grey) for grey in np.linspace(1, 0.8, len(levels) + 1)]
    axes.contourf(across, up, heights, levels, colors=shades, extend="both")
    drawn = axes.contour(across, up, heights, levels, colors=GREY, linewidths=0.8)
    axes.clabel(drawn, fmt="%g", fontsize=8, colors="black")
