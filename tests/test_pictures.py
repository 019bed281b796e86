import io

import matplotlib
import numpy as np
import pytest
from PIL import Image

import helpers
from costlab.assignment.catalogue import lessons
from costlab_kit import Lesson
from costlab_kit.notebook.painter import Painter
from costlab_kit.notebook.view import LiveView
from helpers import FIRST, X, Y, pictures_of

PLOTS = FIRST.folder.load("pictures.py") and FIRST.folder.modules["common.plots"].contents

PICTURES = {
    "line": "absolute-error",
    "prediction": "absolute-error",
    "gaps": "absolute-error",
    "hunt": "absolute-error",
    "curve": "squared-error",
    "contours": "squared-error",
    "bowl": "squared-error",
    "grid": "best-line",
    "descent": "best-line",
    "outlier": "best-line",
    "households": "real-data",
    "scaling": "real-data",
    "huber": "real-data",
    "split": "real-data",
}
every_picture = pytest.mark.parametrize("name", PICTURES)


def solved(name):
    """The picture, and a lesson in which every exercise is right."""
    namespace = {"__name__": "__main__"}
    exec("\n".join(helpers.solved(lessons()[PICTURES[name]])), namespace)
    lesson = Lesson(PICTURES[name], namespace)
    return lesson, pictures_of(lesson)[name]


def spoil(lesson, exercise, expression):
    """Make an exercise return `expression`, in which `right` is the right result."""
    lesson.namespace[f"real_{exercise}"] = lesson.namespace[exercise]
    source = f"def {exercise}(*args):\n right = np.array(real_{exercise}(*args))\n return "
    exec(source + expression, lesson.namespace)


def first_frame(lesson, declared):
    return Painter(lesson, declared).paint([slider.start for slider in declared.sliders])


def shown(view):
    return b"".join(image.value for image in view.images)


def paint(name, *values):
    return Painter(*solved(name)).paint(values)


def test_a_cost_on_another_scale_still_gets_contours():
    lesson, _ = solved("contours")
    costs = lesson.namespace["cost_surface"](X, Y, np.linspace(-1, 5, 9), np.linspace(-1, 2, 9))
    assert list(PLOTS.contour_levels(costs)) == PLOTS.CONTOUR_LEVELS
    for wrong in costs * 49, costs / 49:
        assert sum(wrong.min() < level < wrong.max() for level in PLOTS.contour_levels(wrong)) > 3


def test_every_picture_is_tested():
    assert {name for one in lessons() for name in pictures_of(Lesson(one, {}))} == set(PICTURES)


@every_picture
def test_each_slider_changes_the_picture_from_end_to_end(name):
    view = LiveView(*solved(name))
    for slider in view.sliders:
        start, frames = slider.value, {shown(view)}
        for value in (slider.min, slider.max - slider.step, start):
            slider.value = value
            frames.add(shown(view))
            assert "?" not in view.words.value
            assert "border-left" not in view.words.value
        assert len(frames) >= 3


@every_picture
def test_an_unwritten_function_is_named_without_a_warning(name):
    lesson, declared = solved(name)
    for exercise in lesson.exercises:
        exec(f"def {exercise}(*args): raise NotImplementedError", lesson.namespace)
    notes = first_frame(lesson, declared).notes
    assert [note.text.split("`")[1] for note in notes] == list(declared.needs)
    assert not any(note.is_warning for note in notes)


@every_picture
def test_a_wrong_function_is_drawn_and_flagged(name, monkeypatch):
    monkeypatch.setattr(Painter, "_stamp", lambda self: None)
    lesson, declared = solved(name)
    right = first_frame(lesson, declared)
    for exercise in declared.needs:
        lesson, _ = solved(name)
        spoil(lesson, exercise, "0.5 + 0.5 * right")
        wrong = first_frame(lesson, declared)
        assert (wrong.png, wrong.readout) != (right.png, right.readout)
        assert wrong.notes[0].is_warning
        assert wrong.notes[0].text.startswith(f"Your `{exercise}` isn't right yet.")


@every_picture
@pytest.mark.parametrize("expression", ["1e308 * (right - 1)", "0 * right", "[[1, 2, 3]]"])
def test_wild_results_are_flagged_quietly(name, expression, capfd, recwarn):
    lesson, declared = solved(name)
    for exercise in declared.needs:
        spoil(lesson, exercise, expression)
    frame = first_frame(lesson, declared)
    assert frame.notes[0].is_warning
    assert capfd.readouterr() == ("", "")
    assert not recwarn.list


def test_a_function_that_hangs_is_not_called_again():
    lesson, declared = solved("line")
    exec("calls = []\ndef predict(x, w, b):\n calls.append(x)\n while True: pass", lesson.namespace)
    painter = Painter(lesson, declared)
    assert painter.paint([1, 1]).notes[0].is_warning
    lesson.namespace["calls"].clear()
    painter.paint([2, 2])
    assert lesson.namespace["calls"] == []


def test_the_next_move_picks_up_a_mended_helper():
    lesson, declared = solved("line")
    exec("def predict(x, w, b): return [rise(x, w) + b for _ in 'a'][0]", lesson.namespace)
    painter = Painter(lesson, declared)
    assert painter.paint([1, 1]).notes
    exec("def rise(x, w): return w * x", lesson.namespace)
    assert not painter.paint([1, 1]).notes


def test_overwriting_the_provided_cost_is_explained():
    lesson, declared = solved("outlier")
    painter, cost = Painter(lesson, declared), lesson.namespace["cost"]
    lesson.namespace["cost"] = 0.73
    assert "Run the set-up cell again" in painter.paint([5.5]).notes[0].text
    lesson.namespace["cost"] = cost
    assert not painter.paint([5.5]).notes


def test_a_frame_leaves_no_trace_on_the_next():
    painter = Painter(*solved("gaps"))
    first = painter.paint([1.2, 0.6])
    painter.paint([-1, 4])
    again = painter.paint([1.2, 0.6])
    assert (again.png, again.readout, again.notes) == (first.png, first.readout, first.notes)


def test_the_learners_plot_style_is_neither_used_nor_changed():
    with matplotlib.rc_context({"figure.facecolor": "black"}):
        frame = paint("line", 1, 1)
        assert matplotlib.rcParams["figure.facecolor"] == "black"
    assert Image.open(io.BytesIO(frame.png)).getpixel((0, 0)) == (255, 255, 255, 255)


def test_the_learners_text_stays_text():
    lesson, declared = solved("line")
    spoil(lesson, "predict", "'<b id=x>'")
    words = LiveView(lesson, declared).words.value
    assert "&lt;b id=x&gt;" in words
    assert "<b id=x>" not in words


def test_the_pictures_show_the_worked_numbers():
    gaps = paint("gaps", 1.2, 0.6).readout
    assert gaps.text == "J(1.20, 0.60) = 0.85"
    assert gaps.table[5] == ["5", "2.30", "5.50", "3.36", "2.14"]
    assert gaps.table[-2][-2:] == ["total", "5.94"]
    assert paint("prediction", 2.0).readout.text == "x = 2.0 is example 4."
    assert paint("curve", 0.5).readout.text.endswith("= 0.583")
    assert paint("contours", 0.6, 1.2).readout.text.endswith("= 0.508")
    squares, absolute = paint("outlier", 5.5).readout.table[1:]
    assert squares[1:3] == ["1.14", "1.05"]
    assert absolute[1:] == ["0.80", "1.75", "0.73"]


def test_the_hunt_keeps_the_best_so_far_and_can_be_won_with_the_sliders():
    lesson, declared = solved("hunt")
    painter = Painter(lesson, declared)
    painter.paint([1.2, 0.6])
    assert painter.paint([0, 0]).readout.table[2] == ["your best so far", "0.849", "1.20", "0.60"]
    notches = [np.arange(slider.low, slider.high, slider.step) for slider in declared.sliders]
    w, b = (row[abs(row - best).argmin()] for row, best in zip(notches, (0.8, 1.75), strict=True))
    assert painter.paint([w, b]).readout.text.startswith("You found it!")
    assert painter.paint([3, 0.6]).readout.text.endswith(" to go.")


def test_the_descent_diverges_where_the_lesson_says():
    painter = Painter(*solved("descent"))
    assert "diverging" not in painter.paint([0.4, 50]).readout.text
    assert "diverging" in painter.paint([0.43, 50]).readout.text


def test_only_the_least_squares_line_chases_the_outlier():
    before, after = (paint("outlier", height).readout.table for height in (5.5, 14))
    assert before[1][1:3] != after[1][1:3]
    assert before[2][1:3] == after[2][1:3]


@every_picture
def test_a_wide_picture_comes_in_panels_that_fit_a_tablet(name):
    view = LiveView(*solved(name))
    assert all(int(image.layout.width.removesuffix("px")) < 500 for image in view.images)
    assert all(len(image.tooltip) > 30 for image in view.images)


def test_every_map_has_the_slope_across_and_the_intercept_up():
    for name, panel in ("contours", 1), ("grid", 0), ("descent", 0), ("scaling", 0):
        painter = Painter(*solved(name))
        painter.paint([slider.start for slider in painter._picture.sliders])
        axes = painter._figure.axes[panel]
        assert (axes.get_xlabel()[:5], axes.get_ylabel()[:9]) == ("slope", "intercept")


def test_the_households_show_the_contracts_lines_and_the_lessons_prediction():
    assert paint("households", 1200).readout.table[1:] == [
        ["always the median", "583", "196.9"],
        ["your line", "730", "77.3"],
    ]
    absolute, _, squared = paint("huber", 300).readout.table[1:]
    assert absolute[1:] == ["0.560", "81.5", "74.7"]
    assert squared[1:] == ["0.485", "147.5", "77.3"]


def test_hubers_line_goes_from_the_absolute_one_to_the_squared_one():
    painter = Painter(*solved("huber"))
    tables = [painter.paint([delta]).readout.table for delta in (10, 100, 300, 730)]
    assert [table[2][1] for table in tables] == ["0.555", "0.538", "0.524", "0.485"]
    assert tables[-1][2][1:] == tables[-1][3][1:]


def test_descent_stalls_in_francs_and_takes_one_step_once_scaled():
    painter = Painter(*solved("scaling"))
    raw, scaled, best = painter.paint([1, 0.5]).readout.table[1:]
    assert scaled[2] == best[2] == "6455"
    raw, *_ = painter.paint([60, 1.0 - 0.05]).readout.table[1:]
    assert (raw[1], int(raw[2]) > 8800) == ("0.00000154", True)


def test_the_split_shows_what_the_lesson_says_of_it():
    painter = Painter(*solved("split"))
    assert [row[2] for row in painter.paint([2]).readout.table[1:3]] == ["0.0", "125.3"]
    assert "w = 0.528" in painter.paint([137]).readout.text
    assert "w = 0.451" in painter.paint([138]).readout.text


def test_the_score_of_one_error_is_drawn_over_the_difference_that_its_axis_names():
    lesson, declared = solved("huber")
    exec("def huber_cost(x, y, w, b, delta): return 200 * np.mean(w * x + b - y)", lesson.namespace)
    painter = Painter(lesson, declared)
    painter.paint([300])
    painter._update(300)
    [curve] = [one for one in painter._figure.axes[0].lines if "yours" in one.get_label()]
    assert curve.get_ydata() == pytest.approx(curve.get_xdata() / 5)
