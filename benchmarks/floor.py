"""What grading has to spend, however quick the rest of it is: on students' code, and on processes.

Run `python benchmarks/floor.py`. Each figure is milliseconds of one processor for one submission.
"""

import json
import os
import time
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any
from unittest.mock import patch

import psutil

from costlab.assignment.catalogue import lessons
from costlab.assignment.model import Assignment
from costlab.grading.grader import Grader
from costlab.sandbox.remote import Remote
from costlab.submission.files import File
from costlab.submission.program import Program
from costlab_kit.judging import values
from costlab_kit.judging.quiet import quietly
from mixed_class import answer_cells, handout, submissions

STUDENTS = 200


def spent() -> tuple[float, float]:
    """By this process; and by the template with the workers that have ended."""
    [template] = psutil.Process().children()
    return time.process_time(), sum(template.cpu_times()[:4])


def since(before: tuple[float, float]) -> list[float]:
    return [1000 * (now - then) / STUDENTS for now, then in zip(spent(), before, strict=True)]


def bare_calls(assignment: Assignment, notebook: Any, grader: Grader) -> float:
    """Seconds in a right submission's functions on their cases, with nothing round the calls."""
    names: dict[str, Any] = {"__name__": "__main__"}
    with quietly(names):
        exec(assignment.set_up.source, names)
        for _, cell in answer_cells(assignment, notebook):
            exec(cell["source"], names)
        calls = [
            (names[one.name], values.fresh(case.args))
            for one in assignment.exercises
            for case in (*one.cases, *grader.hidden[one.name])
        ]
        began = time.process_time()
        for function, args in calls:
            with suppress(Exception):
                function(*args)
        return time.process_time() - began


def profile(assignment: Assignment) -> list[float]:
    lesson = json.loads(handout(assignment).read_bytes())
    works = [work.encode() for _, work in submissions(assignment, lesson, STUDENTS)]
    with Grader(assignment, seed=1) as grader:
        grader.hidden.make()
        right = works[::2]
        code = sum(bare_calls(assignment, json.loads(work), grader) for work in right) / len(right)
        before = spent()
        with patch.object(Remote, "start", autospec=True, side_effect=Remote.start) as start:
            for work in works:
                grader.grade("s001", [File("work.ipynb", len(work), partial(BytesIO, work))])
        judge, workers = since(before)
        before = spent()
        for _ in range(start.call_count):
            with grader.running(Program([])) as empty:
                empty.run(assignment.names[0], [()])
        processes = since(before)[1]
    return [1000 * code, processes, workers - processes - 1000 * code, judge]


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"{'':16}{'own code':>10}{'processes':>11}{'other work in them':>20}{'judge':>7}")
    for name, assignment in lessons().items():
        code, processes, other, judge = profile(assignment)
        print(f"{name:16}{code:10.1f}{processes:11.1f}{other:20.1f}{judge:7.1f}")
