"""`python -m costlab.build`: prove every assignment sound, and regenerate what derives from it."""

import inspect
import io
import json
import math
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import costlab_lessons
from costlab_kit import practice
from costlab_kit.calling import plain
from costlab_kit.judge import judge
from costlab_kit.live import Live
from costlab_kit.model import Case, Exercise, Outcome

from . import notebooks
from .authoring import NOISE, Assignment, Mistake, Task, assignments

SOLUTIONS = Path(costlab_lessons.__path__[0])
ASSIGNMENTS = SOLUTIONS.parent / "assignments"
EXERCISE_PAGE = SOLUTIONS.parent / "docs" / "exercises.md"
LONGEST_FINGERPRINT = 20  # numbers on one case; more would only swell the kit


def practice_file(assignment: Assignment) -> bytes:
    """The exercises with their practice cases and their mistakes' results, as numbers."""
    entries = [_entry(assignment, task) for task in assignment.tasks]
    lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    return f"[{lines}]\n".encode()


def _entry(assignment: Assignment, task: Task) -> dict[str, Any]:
    cases = [task.case(trial) for trial in task.practice_trials()]
    rule = task.rule and getattr(import_module(f"{assignment.package}.public.rules"), task.rule)
    parameters = list(inspect.signature(task.answer).parameters)
    fields: dict[str, Any] = {"name": task.name, "parameters": parameters} | {
        field: getattr(task, field) for field in ("returns", "parts", "hints", "points")
    }
    exercise = Exercise(**fields, cases=cases, rule=rule or None)
    return fields | {
        "rule": task.rule,
        "cases": [
            [
                [_shortest(arg) if np.ndim(arg) else arg for arg in case.args],
                _stored(case.want, 13),
                float(f"{case.floor:.3g}"),
                case.kind,
            ]
            for case in cases
        ],
        "fingerprints": [
            [mistake.label, mistake.advice, list(_wrong_results(exercise, mistake))]
            for mistake in task.mistakes
            if mistake.advice
        ],
    }


def _wrong_results(exercise: Exercise, mistake: Mistake) -> Iterator[tuple[int, Any]]:
    for number, case in enumerate(exercise.cases):
        got = _result_of(mistake, case)
        finite = got.shape is not None and all(map(math.isfinite, got.numbers))
        if not finite or (exercise.rule and _breaks_a_tie(mistake, case, got)):
            yield number, None
        elif not exercise.right(case, got):
            yield number, _stored(got, 9) if len(got.numbers) <= LONGEST_FINGERPRINT else None


def _breaks_a_tie(mistake: Mistake, case: Case, got: Outcome) -> bool:
    """Whether a nudge changes the result, so the same mistake in other words might give another."""
    roughly = replace(case, floor=1e-3 * case.floor / NOISE)
    for nudge in 1e-6, -1e-6:
        draw = np.random.default_rng(0).random
        args = tuple(a + nudge * (np.abs(a).max() or 1) * draw(np.shape(a)) for a in case.args)
        if not roughly.same(_result_of(mistake, replace(case, args=args)), got, 1e-3):
            return True
    return False


def _result_of(mistake: Mistake, case: Case) -> Outcome:
    with np.errstate(all="ignore"):
        try:
            return plain(mistake.function(*case.args))
        except (ArithmeticError, LookupError, ValueError):
            return Outcome()


def _stored(outcome: Outcome, digits: int) -> list[Any]:
    numbers = [float(f"{number:.{digits}g}") for number in outcome.numbers]
    return [outcome.shape, numbers]


def _shortest(array: np.ndarray) -> Any:
    """As a list, in which whole numbers are written without their `.0`."""
    whole = np.all((array % 1 == 0) & (abs(array) < 1e6))
    return (array.astype(int) if whole else array).tolist()


def flaws(assignment: Assignment) -> Iterator[str]:
    """Whatever is untrue of: stubs are not attempted, references pass, mistakes get named."""
    for task in assignment.tasks:
        exercise = practice.load(assignment.name)[task.name]
        stub: dict[str, Any] = {}
        exec(task.stub, stub)
        if judge(exercise, Live(stub)).status != "not_attempted":
            yield f"{task.name}: the stub counts as an attempt"
        # The practice cases hold the worked numbers as written, so this tests the reference.
        reference = Live({task.name: partial(task.answer)})
        result = judge(exercise, reference, hidden=task.hidden_cases(seed=0))
        if result.status != "passed":
            yield f"{task.name}: the reference fails: {result.message}"
        for mistake in task.mistakes:
            result = judge(exercise, Live({task.name: partial(mistake.function)}))
            if result.mistake != mistake.label or mistake.advice not in result.message:
                yield (
                    f"{task.name}: `{mistake.label}` gets another message; add an example that "
                    f"tells it apart. The message: {result.message}"
                )


def exercise_page() -> bytes:
    """The docs' page, with its table of exercises brought up to date."""
    rows = [
        f"| `{assignment.name}` | `{task.head.splitlines()[0][4:-1]}` | {task.answer.__doc__} "
        f"| {task.points:g} |\n"
        for assignment in assignments().values()
        for task in assignment.tasks
    ]
    page = EXERCISE_PAGE.read_text("utf-8")
    return re.sub(r"(-->\n.*\n.*\n)(\|.*\n)*", lambda old: old[1] + "".join(rows), page).encode()


def generated() -> Iterator[tuple[Path, bytes]]:
    """Each generated file. The kit comes last, since it packs the practice files."""
    for assignment in assignments().values():
        yield assignment.folder / "public" / "practice.json", practice_file(assignment)
        lesson = notebooks.notebook(assignment)
        yield ASSIGNMENTS / f"{assignment.name}.ipynb", notebooks.as_ipynb(lesson)
        yield ASSIGNMENTS / f"{assignment.name}.py", notebooks.as_script(lesson)
    yield EXERCISE_PAGE, exercise_page()
    yield ASSIGNMENTS / notebooks.KIT, notebooks.kit(assignments().values())


def is_current(path: Path, content: bytes) -> bool:
    """Equal but for what differs between machines: compression, and last digits."""
    if not path.exists():
        return False
    if path.suffix == ".zip":
        return _unpacked(path.read_bytes()) == _unpacked(content)
    if path.suffix == ".json":
        old, new = (
            re.split(rb"(-?\d[\d.]*(?:e[-+]\d+)?)", t) for t in (path.read_bytes(), content)
        )
        return old[::2] == new[::2] and np.allclose(
            np.array(old[1::2], float), np.array(new[1::2], float), rtol=1e-7, atol=1e-13
        )
    return path.read_bytes() == content


def _unpacked(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def main() -> None:
    for path, content in generated():
        if not is_current(path, content):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
            print(f"wrote {path.relative_to(SOLUTIONS.parent)}")
    if found := [flaw for assignment in assignments().values() for flaw in flaws(assignment)]:
        sys.exit("\n".join(found))
    tasks = [task for assignment in assignments().values() for task in assignment.tasks]
    mistakes = sum(len(task.mistakes) for task in tasks)
    print(f"proved {len(tasks)} stubs, {len(tasks)} references and {mistakes} known mistakes")


if __name__ == "__main__":
    main()
