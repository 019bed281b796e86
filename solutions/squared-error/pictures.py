"""The squared cost as a curve, a map and a bowl."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from common.inputs import Array
from common.plots import (
    DOT,
    GAP,
    GREEN,
    GREY,
    LINE,
    MARKER,
    ORANGE,
    X_ACROSS,
    Update,
    X,
    Y,
    contour_levels,
    draw,
    draw_contours,
    draw_gaps,
    number,
    panels,
    seedling_axes,
)
from costlab import LearnerCode, Readout, Slider, picture

THETA0 = Slider("intercept θ₀", -1.5, 5, 0.05, start=2.5)
THETA1 = Slider("slope θ₁", -1, 2.5, 0.05, start=1.5)
# Equally long, so that a transposed surface can still be drawn, the wrong way round.
THETA0_VALUES = np.linspace(THETA0.low, THETA0.high, 61)
THETA1_VALUES = np.linspace(THETA1.low, THETA1.high, 61)
TRIED = DOT | {"color": GREY, "markersize": 3}


def heights(yours: LearnerCode, x: Array, theta0: float, theta1: float) -> Array:
    return yours.call("hypothesis", x, theta0, theta1, shape=x.shape)


def surface(yours: LearnerCode) -> Array:
    shape = (len(THETA0_VALUES), len(THETA1_VALUES))
    return yours.call("cost_surface", X, Y, THETA0_VALUES, THETA1_VALUES, shape=shape)


def cost_readout(theta0: float, theta1: float, cost: float) -> Readout:
    return Readout(f"J({number(theta0)}, {number(theta1)}) = {number(cost, 3)}")


@picture(
    needs={
        "hypothesis": "the line and its squares",
        "squared_error_cost": "the cost of each slope you try",
        "cost_curve": "the whole curve",
    },
    sliders=[Slider("slope θ₁", -0.25, 2.25, 0.05, start=0.5)],
    size=(8, 3.7),
)
def curve(figure: Figure, yours: LearnerCode) -> Update:
    """A line with a square on each gap, beside the curve of its cost against its slope."""
    x = y = np.array([1.0, 2, 3])
    across, slopes = np.linspace(0, 7, 36), np.linspace(-0.25, 2.25, 51)
    left, right = panels(figure)
    left.set(xlim=(0, 7), ylim=(-1, 6), aspect="equal", xlabel="input x", ylabel="output y")
    right.set(xlim=(-0.3, 2.3), ylim=(-0.2, 4), xlabel="slope θ₁", ylabel="cost J(0, θ₁)")
    costs = yours.call("cost_curve", x, y, slopes, shape=slopes.shape)
    draw(right, slopes, costs, LINE | {"color": GREEN, "linewidth": 1.3})
    tried: dict[float, float] = {}

    def update(theta1: float) -> Readout:
        y_hat = np.clip(heights(yours, x, 0.0, theta1), -1e9, 1e9)
        cost = tried[theta1] = float(yours.call("squared_error_cost", x, y, 0.0, theta1))
        draw(left, across, heights(yours, across, 0.0, theta1), LINE, "your line")
        for near, low, high in zip(x, *np.sort([y, y_hat], axis=0), strict=True):
            far = near + high - low
            left.fill([near, far, far, near], [low, low, high, high], color=ORANGE, alpha=0.2)
        draw_gaps(left, x, y, y_hat, "gaps, and their squares")
        draw(left, x, y, DOT)
        draw(right, list(tried), list(tried.values()), TRIED, "slopes tried")
        draw(right, [theta1], [cost], MARKER, "this line's cost")
        return cost_readout(0, theta1, cost)

    return update


@picture(
    needs={
        "hypothesis": "the line",
        "squared_error_cost": "its cost",
        "cost_surface": "the contours",
    },
    sliders=[THETA0, THETA1],
    size=(8, 3.7),
)
def contours(figure: Figure, yours: LearnerCode) -> Update:
    """A line among the examples, beside its place on a contour map of the cost."""
    left, right = panels(figure)
    seedling_axes(left).set(title="one line")
    right.set(xlim=(THETA1.low, THETA1.high), ylim=(THETA0.low, THETA0.high))
    right.set(xlabel=THETA1.label, ylabel=THETA0.label, title="the cost J of every line")
    draw_contours(right, THETA1_VALUES, THETA0_VALUES, surface(yours).T)

    def update(theta0: float, theta1: float) -> Readout:
        draw(left, X, Y, DOT, "examples")
        draw(left, X_ACROSS, heights(yours, X_ACROSS, theta0, theta1), LINE, "your line")
        draw_gaps(left, X, Y, heights(yours, X, theta0, theta1))
        draw(right, [theta1], [theta0], MARKER | {"clip_on": False}, "your line's place")
        cost = float(yours.call("squared_error_cost", X, Y, theta0, theta1))
        return cost_readout(theta0, theta1, cost)

    return update


@picture(
    needs={"squared_error_cost": "the marker", "cost_surface": "the bowl"},
    sliders=[THETA0, THETA1, Slider("turn", 0, 360, 5, start=300, moves_backdrop=True)],
    size=(5.2, 4.4),
)
def bowl(figure: Figure, yours: LearnerCode) -> Update:
    """The cost as a bowl-shaped surface over the intercept and the slope."""
    axes = figure.add_subplot(projection="3d", computed_zorder=False)
    costs = np.clip(surface(yours), -1e9, 1e9)
    low, high = np.nanmin(np.append(costs, 0)), np.nanmax(np.append(costs, 22))
    axes.set(xlim=(THETA0.low, THETA0.high), ylim=(THETA1.low, THETA1.high), zlim=(low, high))
    axes.set(xlabel=THETA0.label, ylabel=THETA1.label, zlabel="cost J")
    axes.set(xticks=[0, 2, 4], yticks=[-1, 0, 1, 2])
    axes.locator_params("z", nbins=3)
    axes.grid(False)
    axes.set_box_aspect(None, zoom=0.92)
    if np.isfinite(costs).any():
        floor = np.meshgrid(THETA0_VALUES, THETA1_VALUES, indexing="ij")
        colours = {
            "cmap": "cividis_r",
            "norm": LogNorm(high / 60, high * 1.5, clip=True),
            "alpha": 0.8,
        }
        axes.plot_surface(*floor, costs, rcount=20, ccount=20, **colours)
        axes.contour(*floor, costs, contour_levels(costs), colors="black", linewidths=0.6)

    def update(theta0: float, theta1: float, turn: int) -> Readout:
        cost = float(yours.call("squared_error_cost", X, Y, theta0, theta1))
        height = np.clip(cost, low, high)
        axes.view_init(elev=28, azim=turn)
        axes.plot([theta0] * 2, [theta1] * 2, [0, height], **GAP, zorder=3, label="its cost")
        axes.plot([theta0], [theta1], [height], **MARKER, label="your line's place")
        return cost_readout(theta0, theta1, cost)

    return update
