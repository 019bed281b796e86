"""Grid search, gradient descent and the two best lines."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from common.data import LEAST_MAE
from common.inputs import Array
from common.plots import (
    DOT,
    GAP,
    GREEN,
    GUIDE,
    LINE,
    MARKER,
    STAR,
    X_ACROSS,
    Style,
    Update,
    X,
    Y,
    draw,
    draw_contours,
    number,
    panels,
    seedling_axes,
)
from costlab import LearnerCode, Readout, Slider, picture

START = (0.5, -1.5)
HIGH_POINT = int(Y.argmax())


def squared_cost(w: float | Array, b: float | Array) -> Array:
    """The backdrop of the descent. No exercise of this lesson computes it."""
    misses = np.array([np.polyval([w, b], x) - y for x, y in zip(X, Y, strict=True)])
    return (misses.var(axis=0) + misses.mean(axis=0) ** 2) / 2


@picture(
    needs={"grid_search": "the cheapest tile marked"},
    sliders=[Slider("values of each", 2, 21, 1, start=6)],
)
def grid(figure: Figure, yours: LearnerCode) -> Update:
    """A heat map of the mean absolute error over a grid of slopes and intercepts."""
    axes = figure.add_subplot(xlim=(-0.25, 2.25), ylim=(-1.5, 3.5))
    axes.set(xlabel="slope w", ylabel="intercept b")
    colours: Style = {"cmap": "cividis_r", "norm": LogNorm(0.7, 4)}
    bar = figure.colorbar(axes.scatter([], [], c=[], **colours), label="MAE (cm)", extend="max")
    bar.set_ticks([0.7, 1, 2, 4], labels=["0.7", "1", "2", "4"])
    bar.minorticks_off()

    def update(count: int) -> Readout:
        ws, bs = np.linspace(0, 2, count), np.linspace(-1, 3, count)
        costs = yours.map("cost", [(X, Y, w, b) for b in bs for w in ws])
        axes.pcolormesh(ws, bs, costs.reshape(count, count), **colours)
        w, b = yours.call("grid_search", X, Y, ws, bs, shape=(2,))
        draw(axes, [w], [b], STAR, "your search's choice")
        table = [
            ["", "MAE", "w", "b"],
            ["your choice", number(yours.call("cost", X, Y, w, b), 3), number(w), number(b)],
            ["best possible", number(LEAST_MAE, 3), "", ""],
        ]
        return Readout(f"{count} slopes × {count} intercepts = {count**2} lines to score.", table)

    return update


def walk(yours: LearnerCode, rate: float, steps: int) -> list[Array]:
    """Every place on the way. Legs of ten steps save going back to the start for each one."""
    path = [np.array(START)]
    while len(path) <= steps and np.isfinite(path[-1]).all():
        leg = [(X, Y, *path[-1].tolist(), rate, count) for count in range(1, 11)]
        path.extend(yours.map("gradient_descent", leg, shape=(2,)))
    return path[: steps + 1]


@picture(
    needs={"gradient": "which way is downhill", "gradient_descent": "the path"},
    sliders=[
        Slider("learning rate α", 0.01, 0.5, 0.01, start=0.1),
        Slider("steps", 0, 100, 1, start=50),
    ],
    size=(8, 3.7),
)
def descent(figure: Figure, yours: LearnerCode) -> Update:
    """The path of gradient descent on the cost's contours, beside the cost after each step."""
    left, right = panels(figure)
    left.set(xlim=(-2, 4.5), ylim=(-2.5, 3), aspect="equal", xlabel="slope w", ylabel="intercept b")
    right.set(xlim=(0, 100), ylim=(0.3, 100), yscale="log", xlabel="steps taken")
    right.set_yticks([0.5, 1, 10, 100], ["0.5", "1", "10", "100"])
    right.set_ylabel("squared cost J")
    right.minorticks_off()
    ws, bs = np.linspace(-2, 4.5, 101), np.linspace(-2.5, 3, 101)
    draw_contours(left, ws, bs, squared_cost(*np.meshgrid(ws, bs, indexing="ij")))
    least = squared_cost(*np.polyfit(X, Y, 1))
    draw(right, [0, 100], [least, least], GUIDE, "least cost")
    uphill = yours.call("gradient", X, Y, *START, shape=(2,))
    arrow = -uphill / np.linalg.norm(uphill)
    if np.isfinite(arrow).all():
        left.arrow(*START, *arrow, width=0.06, color=GREEN, zorder=2, label="downhill")

    def update(rate: float, steps: int) -> Readout:
        path = np.array(walk(yours, rate, steps))
        # Asked for in one go as well, which shows up a function that miscounts its steps.
        w, b = yours.call("gradient_descent", X, Y, *START, rate, steps, shape=(2,))
        costs, end_cost = squared_cost(*path.T), squared_cost(w, b)
        draw(left, *START, DOT | {"marker": "s"}, "start")
        near = path[np.abs(path).max(axis=1) < 1e9]  # `draw` would bend the rest
        draw(left, near[:, 0], near[:, 1], LINE | {"marker": ".", "linewidth": 1}, "your path")
        draw(left, [w], [b], STAR, "end")
        draw(right, range(len(path)), costs, LINE)
        draw(right, [steps], [end_cost], STAR)
        text = f"After {steps} steps: w = {number(w, 3)}, b = {number(b, 3)}"
        verdict = " The cost has grown: the descent is diverging." if end_cost > costs[0] else ""
        return Readout(f"{text}, J = {number(end_cost, 3)}.{verdict}")

    return update


@picture(
    needs={"least_absolute_line": "the line with the least absolute cost"},
    sliders=[Slider("high point's y", 0, 14, 0.1, start=Y[HIGH_POINT])],
)
def outlier(figure: Figure, yours: LearnerCode) -> Update:
    """The least-squares line and the least-absolute line, as one point moves."""
    axes = seedling_axes(figure.add_subplot(), top=14.5)

    def update(height: float) -> Readout:
        y = Y.copy()
        y[HIGH_POINT] = height
        squares = np.polyfit(X, y, 1)
        absolute = yours.call("least_absolute_line", X, y, shape=(2,))
        draw(axes, X, y, DOT)
        draw(axes, X[HIGH_POINT], height, MARKER | {"color": "black"}, "high point")
        draw(axes, X_ACROSS, np.polyval(squares, X_ACROSS), GAP | {"ls": "--"}, "least squares")
        draw(axes, X_ACROSS, np.polyval(absolute, X_ACROSS), LINE, "least absolute (yours)")
        table = [["", "w", "b", "MAE"]]
        for name, line in [("least squares", squares), ("least absolute", absolute)]:
            table.append([name, *map(number, line), number(yours.call("cost", X, y, *line))])
        return Readout(f"The high point is at (2.3, {height:.1f}).", table)

    return update
