"""The households, descent before and after scaling, three best lines, and held-out error."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.inputs import Array
from common.plots import (
    DOT,
    GAP,
    GREEN,
    GREY,
    GUIDE,
    LINE,
    MARKER,
    ORANGE,
    STAR,
    Update,
    draw,
    draw_contours,
    number,
    panels,
)
from costlab import LearnerCode, Readout, Slider, picture
from households import FOOD, INCOME, LEAST_ABSOLUTE_LINE

ACROSS = np.array([0.0, 5200.0])
MEDIAN = float(np.median(FOOD))
RICHEST = int(INCOME.argmax())
HOUSEHOLD = DOT | {"markersize": 3, "alpha": 0.45, "markeredgewidth": 0, "zorder": 1}
DASHED = GAP | {"linestyle": "--", "linewidth": 2}
RINGS = np.array([10.0, 30, 100, 200])
NEIGHBOURS = np.array([*product((0, 1, -1), repeat=2)], float)  # staying put comes first


def household_axes(axes: Axes, label: str = "households") -> Axes:
    axes.set(xlim=ACROSS, ylim=(0, 3000), xlabel="income x (francs)", ylabel="food y (francs)")
    axes.grid(color="#EEEEEE")
    draw(axes, INCOME, FOOD, HOUSEHOLD, label)
    return axes


def fitted(yours: LearnerCode) -> Array:
    return yours.call("least_squares_line", INCOME, FOOD, shape=(2,))


def mae(yours: LearnerCode, w: float, b: float) -> str:
    return number(yours.call("cost", INCOME, FOOD, w, b), 1)


@picture(
    needs={"least_squares_line": "a line that follows the incomes"},
    sliders=[Slider("a household's income", 0, 5000, 50, start=1200)],
)
def households(figure: Figure, yours: LearnerCode) -> Update:
    """Spending on food against income for 235 households, with the median and the best line."""
    axes, line = household_axes(figure.add_subplot()), fitted(yours)
    draw(axes, ACROSS, [MEDIAN, MEDIAN], GUIDE, "the median")
    draw(axes, ACROSS, np.polyval(line, ACROSS), LINE, "your line")

    def update(income: int) -> Readout:
        y_hat = float(np.polyval(line, income))
        draw(axes, [income, income], [0, 3000], GUIDE | {"linestyle": ":"})
        draw(axes, [income], [y_hat], MARKER | {"clip_on": False}, "prediction")
        table = [
            ["", "predicts", "MAE"],
            ["always the median", number(MEDIAN, 0), mae(yours, 0.0, MEDIAN)],
            ["your line", number(y_hat, 0), mae(yours, *line)],
        ]
        alike = np.sum(np.abs(INCOME - income) <= 200)
        return Readout(f"Households within 200 francs of this income: {alike}.", table)

    return update


class Ground:
    """The squared cost of every line for the inputs x, and a walk down it from (0, 0)."""

    def __init__(self, x: Array) -> None:
        terms = np.array([x, np.ones(len(x))])
        self.curvature = terms @ terms.T / len(x)
        self.pull = terms @ FOOD / len(x)
        is_known = np.isfinite(self.curvature).all()
        self.safe_rate = 2 / np.linalg.eigvalsh(self.curvature).max() if is_known else np.nan
        self.bottom = np.linalg.pinv(self.curvature) @ self.pull if is_known else self.pull * np.nan

    def height(self, lines: Array) -> Array:
        rise = (lines @ self.curvature / 2 - self.pull) * lines
        return rise.sum(axis=-1) + FOOD @ FOOD / len(FOOD) / 2

    def walk(self, rate: float, steps: int) -> Array:
        path = [np.zeros(2)]
        for _ in range(steps):
            path.append(path[-1] + rate * (self.pull - self.curvature @ path[-1]))
        return np.array(path)

    def draw(self, axes: Axes) -> None:
        ws, bs = np.linspace(*axes.get_xlim(), 121), np.linspace(*axes.get_ylim(), 61)
        costs = self.height(np.dstack(np.meshgrid(ws, bs, indexing="ij")))
        draw_contours(axes, ws, bs, costs / 1000, RINGS)
        draw(axes, self.bottom[:1], self.bottom[1:], STAR, "best line")
        draw(axes, 0, 0, DOT | {"marker": "s"}, "start")


@picture(
    needs={"standardise": "the second map"},
    sliders=[
        Slider("steps", 0, 60, 1, start=10),
        Slider("share of the safe rate", 0.05, 1.05, 0.05, start=0.2),
    ],
    size=(8, 3.9),
)
def scaling(figure: Figure, yours: LearnerCode) -> Update:
    """Descent stalls in a narrow valley on raw incomes, and crosses a round bowl on scaled ones."""
    left, right = panels(figure)
    left.set(xlim=(-0.75, 1.75), ylim=(-50, 250), title="incomes in francs")
    right.set(xlim=(-350, 850), ylim=(-100, 1100), title="incomes standardised", aspect="equal")
    scaled = yours.call("standardise", INCOME, shape=INCOME.shape)
    grounds = {"in francs": (left, Ground(INCOME)), "standardised": (right, Ground(scaled))}
    for axes, ground in grounds.values():
        axes.set(xlabel="slope w", ylabel="intercept b")
        ground.draw(axes)
    raw = grounds["in francs"][1]

    def update(steps: int, share: float) -> Readout:
        table = [["incomes", "rate α", "J"]]
        for name, (axes, ground) in grounds.items():
            rate = share * ground.safe_rate
            path = ground.walk(rate, steps)
            draw(
                axes,
                path[:, 0],
                path[:, 1],
                LINE | {"marker": ".", "linewidth": 1, "zorder": 4},
                "descent",
            )
            digits = 1 if rate > 0.01 else 8
            table.append([name, number(rate, digits), number(ground.height(path[-1]), 0)])
        table.append(["best possible", "", number(raw.height(raw.bottom), 0)])
        return Readout(f"The rings give J in thousands. After step {steps}:", table)

    return update


def least_huber_line(yours: LearnerCode, delta: float) -> Array:
    """Found by trying the lines round the best so far, ever nearer, with the learner's cost."""
    # Swinging a line about the mean income changes its tilt alone, so each direction is distinct.
    directions = NEIGHBOURS @ np.array([[1 / 500, -INCOME.mean() / 500], [0, 1]])
    line, reach = np.array([0.53, 100.0]), 8.0
    for _ in range(40):
        tried = line + reach * directions
        costs = yours.map("huber_cost", [(INCOME, FOOD, w, b, delta) for w, b in tried.tolist()])
        if np.isnan(costs).any():
            return line * np.nan
        line, reach = tried[costs.argmin()], reach if costs.argmin() else reach / 3
        if reach < 0.005:
            break
    return line


@picture(
    needs={"least_squares_line": "the least-squares line", "huber_cost": "Huber's curve and line"},
    sliders=[Slider("delta δ", 10, 800, 10, start=300)],
    size=(8, 3.9),
)
def huber(figure: Figure, yours: LearnerCode) -> Update:
    """The score of one error, beside three best lines, with the richest household marked."""
    left, right = panels(figure)
    errors, squares = np.linspace(-1000, 1000, 41), fitted(yours)
    left.set(xlim=(-1000, 1000), ylim=(-10, 500), xlabel="difference ŷ − y (francs)")
    left.set(ylabel="score (thousands)", title="what one error costs")
    draw(left, errors, errors**2 / 2000, DASHED, "half its square")
    household_axes(right, "").set(title="the best line for each cost")
    draw(right, ACROSS, np.polyval(squares, ACROSS), DASHED, "squared")
    absolute = DASHED | {"color": GREEN, "linestyle": ":"}
    draw(right, ACROSS, np.polyval(LEAST_ABSOLUTE_LINE, ACROSS), absolute, "absolute")
    richest = INCOME[RICHEST], FOOD[RICHEST]
    draw(right, *richest, MARKER | {"color": "black"})
    right.annotate("richest", richest, (-4, -16), textcoords="offset points", ha="center")

    def update(delta: int) -> Readout:
        misses = [(np.zeros(1), np.array([-miss]), 0.0, 0.0, float(delta)) for miss in errors]
        draw(left, errors, yours.map("huber_cost", misses) / 1000, LINE, "Huber (yours)")
        draw(left, [-delta, -delta, np.nan, delta, delta], [0, 500, 0, 0, 500], GUIDE, "±δ")
        line = least_huber_line(yours, float(delta))
        draw(right, ACROSS, np.polyval(line, ACROSS), LINE, "Huber (yours)")
        table = [["least", "w", "b", "MAE"]]
        lines = {"absolute": np.array(LEAST_ABSOLUTE_LINE), "Huber": line, "squared": squares}
        for name, (w, b) in lines.items():
            table.append([name, number(w, 3), number(b, 1), mae(yours, w, b)])
        return Readout(f"Errors of up to {delta} francs are squared.", table)

    return update


@picture(
    needs={
        "least_squares_line": "the line and its training error",
        "held_out_error": "its error on the rest",
    },
    sliders=[Slider("k", 2, 200, 1, start=4)],
    size=(8, 3.9),
)
def split(figure: Figure, yours: LearnerCode) -> Update:
    """A line fitted to the first k households, beside the training and held-out errors."""
    left, right = panels(figure)
    household_axes(left, "held out")
    right.set(xscale="log", xlim=(1.9, 210), ylim=(-4, 140), ylabel="MAE (francs)")
    right.set_xlabel("households fitted, k (log scale)")
    right.set_xticks([2, 5, 10, 20, 50, 100, 200], ["2", "5", "10", "20", "50", "100", "200"])
    right.minorticks_off()
    counts = range(2, 201)
    lines = yours.map("least_squares_line", [(INCOME[:k], FOOD[:k]) for k in counts], shape=(2,))
    parts = [(INCOME[:k], FOOD[:k], w, b) for k, (w, b) in zip(counts, lines.tolist(), strict=True)]
    training = yours.map("cost", parts)
    held_out = yours.map("held_out_error", [(INCOME, FOOD, k) for k in counts])
    draw(right, counts, training, DASHED | {"linewidth": 1.5}, "training error")
    draw(right, counts, held_out, LINE | {"color": GREY, "linewidth": 1.5}, "held-out error")

    def update(k: int) -> Readout:
        at = counts.index(k)
        baseline = yours.call("cost", INCOME[k:], FOOD[k:], 0.0, float(np.median(FOOD[:k])))
        seen = MARKER | {"color": ORANGE, "marker": "s", "markeredgewidth": 0.4}
        seen |= {"markersize": 5} if k < 30 else {"markersize": 3, "zorder": 1.5}
        draw(left, INCOME[:k], FOOD[:k], seen, "fitted")
        draw(left, ACROSS, np.polyval(lines[at], ACROSS), LINE, "your line")
        draw(right, [k, k], [training[at], held_out[at]], MARKER)
        table = [
            ["", "households", "MAE"],
            ["training", str(k), number(training[at], 1)],
            ["held out", str(len(INCOME) - k), number(held_out[at], 1)],
            ["held out, baseline", str(len(INCOME) - k), number(baseline, 1)],
        ]
        w, b = lines[at]
        return Readout(f"The first {k} give w = {number(w, 3)}, b = {number(b, 0)}.", table)

    return update
