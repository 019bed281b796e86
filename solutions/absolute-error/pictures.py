"""From one line, through its gaps, to the hunt for the least cost."""

import numpy as np
from matplotlib.axes import Axes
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
    X_ACROSS,
    Update,
    X,
    Y,
    draw,
    draw_gaps,
    number,
    seedling_axes,
)
from costlab import LearnerCode, Readout, Slider, picture

SLOPE = Slider("slope w", -2, 3, 0.05, start=1.2)
INTERCEPT = Slider("intercept b", -1, 5, 0.05, start=0.6)
OFF_THE_SCALE = GAP | {"marker": "^", "markersize": 14, "clip_on": False}


def predictions(yours: LearnerCode, inputs: Array, w: float, b: float) -> Array:
    return yours.map("predict", [(x, w, b) for x in inputs.tolist()])


def draw_fit(axes: Axes, yours: LearnerCode, w: float, b: float) -> None:
    draw(axes, X, Y, DOT, "examples")
    draw(axes, X_ACROSS, predictions(yours, X_ACROSS, w, b), LINE, "your line")


@picture(needs={"predict": "the line itself"}, sliders=[SLOPE, INTERCEPT])
def line(figure: Figure, yours: LearnerCode) -> Update:
    """Seven examples and a line, with its intercept and slope marked."""
    axes = seedling_axes(figure.add_subplot())

    def update(w: float, b: float) -> Readout:
        draw_fit(axes, yours, w, b)
        draw(axes, [0], [b], MARKER | {"clip_on": False}, "start")
        draw(axes, [0, 1], [b, b], GUIDE, "1 across")
        draw(axes, [1, 1], [b, b + w], GAP | {"color": GREEN}, "climb")
        axes.text(1.07, b + w / 2, f"w = {number(w)}", va="center", clip_on=True)
        axes.text(0.07, b + (-0.35 if w >= 0 else 0.3), f"b = {number(b)}", va="center")
        change = "stays level" if w == 0 else f"{'rises' if w > 0 else 'falls'} by {abs(w):.2f}"
        return Readout(f"The line starts at height {number(b)}. For each 1 across, it {change}.")

    return update


@picture(
    needs={"predict": "the prediction", "absolute_error": "the distance"},
    sliders=[Slider("input x", 0, 3.5, 0.1, start=2)],
)
def prediction(figure: Figure, yours: LearnerCode) -> Update:
    """One prediction on the line, and its gap to the observation."""
    w, b = SLOPE.start, INTERCEPT.start
    axes = seedling_axes(figure.add_subplot())
    draw_fit(axes, yours, w, b)

    def update(x: float) -> Readout:
        y_hat = float(yours.call("predict", x, w, b))
        here = np.isclose(X, x)
        draw(axes, [x, x, 0], [-1, y_hat, y_hat], GUIDE)
        draw(axes, [x], [y_hat], MARKER, "prediction")
        draw_gaps(axes, X[here], Y[here], np.full(here.sum(), y_hat), "gap")
        draw(axes, X[here], Y[here], DOT)
        if not here.any():
            return Readout(
                f"At x = {x:.1f} the line predicts {number(y_hat)}. No example has this input, "
                "so there is no observation to compare it with."
            )
        y = Y[here].item()
        table = [
            ["", "cm"],
            ["prediction ŷ", number(y_hat)],
            ["observation y", number(y)],
            ["difference", number(y_hat - y)],
            ["distance", number(yours.call("absolute_error", y_hat, y))],
        ]
        return Readout(f"x = {x:.1f} is example {here.argmax() + 1}.", table)

    return update


@picture(
    needs={
        "predict": "the line and its gaps",
        "absolute_error": "each gap's length",
        "total_absolute_error": "the total",
        "mean_absolute_error": "the mean",
        "cost": "J",
    },
    sliders=[SLOPE, INTERCEPT],
)
def gaps(figure: Figure, yours: LearnerCode) -> Update:
    """A line with an upright segment to each of the seven examples."""
    axes = seedling_axes(figure.add_subplot())
    for i, point in enumerate(zip(X, Y, strict=True), start=1):
        axes.annotate(str(i), point, xytext=(5, 2), textcoords="offset points", fontsize=8)

    def update(w: float, b: float) -> Readout:
        y_hat = predictions(yours, X, w, b)
        errors = yours.map("absolute_error", list(zip(y_hat.tolist(), Y.tolist(), strict=True)))
        draw_fit(axes, yours, w, b)
        draw_gaps(axes, X, Y, y_hat)
        rows = enumerate(zip(X, Y, y_hat, errors, strict=True), start=1)
        table = [
            ["i", "x", "y", "ŷ", "absolute error"],
            *([str(i), *map(number, row)] for i, row in rows),
            ["", "", "", "total", number(yours.call("total_absolute_error", y_hat, Y))],
            ["", "", "", "mean", number(yours.call("mean_absolute_error", y_hat, Y))],
        ]
        cost = yours.call("cost", X, Y, w, b)
        return Readout(f"J({number(w)}, {number(b)}) = {number(cost)}", table)

    return update


@picture(needs={"predict": "the line", "cost": "its score"}, sliders=[SLOPE, INTERCEPT])
def hunt(figure: Figure, yours: LearnerCode) -> Update:
    """A line beside a gauge of its cost, the best so far and the best possible."""
    axes, gauge = figure.subplots(1, 2, width_ratios=[10, 1])
    seedling_axes(axes)
    gauge.set(xlim=(-1, 1), ylim=(0, 2), xticks=[], ylabel="cost J (cm)")
    gauge.set_yticks([0, LEAST_MAE, 2], ["0", f"goal\n{LEAST_MAE}", "2"])
    best = (np.nan, np.nan, np.nan)

    def update(w: float, b: float) -> Readout:
        nonlocal best
        cost = float(yours.call("cost", X, Y, w, b))
        if np.isfinite(cost) and (np.isnan(best[0]) or cost < best[0]):
            best = (cost, w, b)
        draw(axes, X_ACROSS, predictions(yours, X_ACROSS, *best[1:]), GUIDE, "best so far")
        draw_fit(axes, yours, w, b)
        draw_gaps(axes, X, Y, predictions(yours, X, w, b))
        draw(gauge, [0, 0], [0, cost], GAP | {"linewidth": 14, "solid_capstyle": "butt"})
        draw(gauge, [0], [2 if cost > 2 else np.nan], OFF_THE_SCALE)
        draw(gauge, [-1, 1], [best[0], best[0]], GUIDE)
        gauge.axhline(LEAST_MAE, color="black", linewidth=1)
        table = [
            ["", "J", "w", "b"],
            ["now", number(cost, 3), number(w), number(b)],
            ["your best so far", number(best[0], 3), *map(number, best[1:])],
            ["best possible", number(LEAST_MAE, 3), "", ""],
        ]
        return Readout(encouragement(cost - LEAST_MAE), table)

    return update


def encouragement(to_go: float) -> str:
    if np.isnan(to_go):
        return "The hunt begins once there is a cost to lower."
    if to_go < -1e-9:
        return "No line really costs this little, so look again at your functions."
    if to_go < 1e-9:
        return "You found it! No line has a lower cost."
    return f"{'Very close: only ' if to_go < 0.02 else ''}{number(to_go, 3)} to go."
