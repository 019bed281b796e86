"""Time each slider, from a change of its value to the new frame in the image widget.

Run `python benchmarks/sliders.py`. It exits 1 if a median is over the budget.
"""

import statistics
import sys
import time

import ipywidgets
import numpy as np

from costlab.assignment.catalogue import lessons
from costlab.assignment.model import Assignment
from costlab_kit import Lesson
from costlab_kit.judging import practice
from costlab_kit.notebook.view import LiveView

MOVES, BUDGET = 40, 30  # the budget is in milliseconds


def solved(assignment: Assignment) -> Lesson:
    namespace = {"__name__": "__main__"}
    for code in assignment.set_up.source, *(one.solution for one in assignment.references):
        exec(code, namespace)
    return Lesson(assignment.name, namespace)


def milliseconds_per_move(slider: ipywidgets.ValueWidget) -> list[float]:
    """Sweep the whole range, and put the slider back."""
    start, times = slider.value, []
    for value in np.linspace(slider.min, slider.max, MOVES):
        before, began = slider.value, time.perf_counter()
        slider.value = value
        if slider.value != before:
            times.append(1000 * (time.perf_counter() - began))
    slider.value = start
    return times


def main() -> int:
    over_budget = False
    print(f"{'picture':12}{'slider':24}{'median':>8}{'worst':>8}  (ms)")
    for lesson in map(solved, lessons().values()):
        for name, declared in practice.defined_by(lesson.practice.pictures).items():
            for slider in LiveView(lesson, declared).sliders:
                times = milliseconds_per_move(slider)
                median = statistics.median(times)
                over_budget |= median > BUDGET
                print(f"{name:12}{slider.description:24}{median:8.0f}{max(times):8.0f}")
    return int(over_budget)


if __name__ == "__main__":
    sys.exit(main())
