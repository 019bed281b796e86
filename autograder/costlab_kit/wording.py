"""Put calls, numbers and lines of code into words."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np

from .model import Case, Error, Exercise, Outcome

LONGEST_LIST = 8  # that is shown in full


def call(exercise: Exercise, case: Case) -> str:
    return f"{exercise.name}({', '.join(map(_argument, case.args))})"


def _argument(arg: Any) -> str:
    if not isinstance(arg, np.ndarray):
        return repr(arg)
    return f"np.array({_listed([repr(number) for number in arg.tolist()])})"


def _listed(items: list[str]) -> str:
    return f"[{', '.join(items if len(items) <= LONGEST_LIST else [*items[:6], '...'])}]"


def value(exercise: Exercise, outcome: Outcome, digits: int = 6) -> str:
    if outcome.shape is None:
        return "parts of different sizes" if outcome.other == "uneven" else outcome.shown
    items = [f"{number + 0.0:.{digits}g}" for number in outcome.numbers]
    match outcome.shape:
        case ():
            return items[0]
        case (2,) if exercise.parts:
            return f"({', '.join(items)})"
        case (_,):
            return _listed(items)
        case (rows, width) if outcome.numbers and not _abridged(outcome):
            return _listed([_listed(items[row * width :][:width]) for row in range(rows)])
    return f"an array of shape {outcome.shape}"


def _abridged(outcome: Outcome) -> bool:
    """Whether the numbers are too many to be shown in full."""
    return len(outcome.numbers) > 12 or max(outcome.shape or [0]) > LONGEST_LIST


def miss(exercise: Exercise, case: Case, outcome: Outcome) -> str:
    """The call, what came back and what was wanted, with enough digits to tell them apart."""
    got, want, happened = outcome, case.want, "returned"
    if got.shape == want.shape and _abridged(want):
        place = np.argmin([*map(case.close, got.numbers, want.numbers)])
        index = [*map(int, np.unravel_index(place, want.shape or ()))]
        got, want = (Outcome((), [one.numbers[place]]) for one in (got, want))
        happened = f"returned an array whose entry {index} is"
    if got.error:
        happened, wanted = _stopped(got.error, exercise.name), value(exercise, want)
    else:
        digits = (6, 9, 15) if got.shape == want.shape else (6,)
        pairs = [(value(exercise, got, d), value(exercise, want, d)) for d in digits]
        shown, wanted = next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
        happened += f" {shown}"
    alternatives = ", or another that is as good" if exercise.rule else ""
    return f"{call(exercise, case)} {happened}; expected {wanted}{alternatives}."


def _stopped(error: Error, name: str) -> str:
    endings = {
        "TooSlow": "did not finish",
        "MemoryError": "ran out of memory",
        "Crash": "ended the Python process",
    }
    if error.kind in endings:
        return endings[error.kind]
    what = "was stopped" if error.kind in ("Unavailable", "Skipped") else f"raised {error.kind}"
    if not error.line:
        return what
    inside = f" (in `{error.function}`)" if error.function not in ("", name) else ""
    return f"{what} at {line(error.line_number, error.line)}{inside}"


def line(number: int, text: str) -> str:
    text = text.strip()
    return f"line {number}, `{text if len(text) <= 100 else text[:97] + '...'}`"


def series(names: Iterable[str]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The message for a mistyped name."""
    known = list(known)
    nearest = get_close_matches(name.lower(), known, 1, 0.6)
    advice = f"Did you mean `{nearest[0]}`?" if nearest else f"There are {series(known)}."
    return f"There is no {what} called `{name}`. {advice}"


def hint(exercise: Exercise, seen: int) -> str:
    """The hint after the first `seen`, or the last one again."""
    step = min(seen + 1, len(exercise.hints))
    return f"Hint {step} of {len(exercise.hints)} for `{exercise.name}`: {exercise.hints[step - 1]}"
