"""What a student is told, whichever kind of file carries it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from costlab_kit.judging.looks import heading
from costlab_kit.judging.model import Result

from ..grading.excerpts import Excerpt
from ..marking import times
from ..marking.adjustments import TOTAL
from ..marking.marks import Mark, Marks

SEND = "then send it to your instructor."
# What to do, by a pattern of the cause. The causes that aren't here are written for the instructor.
NEXT_STEPS = {
    "merge conflict": f"Resolve the conflict, check that the notebook opens, {SEND}",
    "damaged|could not be read": f"Open your own copy, check that it works, save it again, {SEND}",
    "marimo": f"Convert it, {SEND}",
    r"(?:than|over|past) the limit of [\d,]+ (?!students|GB)|seconds": (
        f"Clear the outputs, and take out data files and any code that runs for long, {SEND}"
    ),
    "is empty|No file|no work in it|not a notebook|can't be run|zip|link|ordinary file": (
        f"Find the notebook (.ipynb) or script (.py) that has your answers, save it, {SEND}"
    ),
}
FOR_THE_INSTRUCTOR = re.compile("may be from different students|costlab itself|grade the class")
PARSERS_WORDS = re.compile(
    r"(?:(?<=notebook)|(?<=archive)|(?<=be read)) \(.*?\)(?=\.(?: `| The|$))"
)
UNEXPLAINED = [
    "Your work could not be graded automatically, which may be no fault of yours.",
    "Ask your instructor to look at it.",
]


class Part(NamedTuple):
    title: str
    status: str  # one of the LOOKS, or none
    lines: Sequence[str | Result]  # text may have code in backticks
    comments: Sequence[str] = ()  # the instructor's
    points: str = ""
    code: Sequence[Excerpt] = ()


class Feedback(NamedTuple):
    title: str
    about: Sequence[str]
    parts: Sequence[Part]


def feedback_on(mark: Mark, marks: Marks) -> Feedback:
    member, work = mark.member, mark.member.work
    outcome = "not graded" if mark.score is None else f"{mark.score:g} of {mark.max_score:g} points"
    about = [member.name or member.student, member.group, work and work.file, mark.late and "late"]
    parts = [*_on_the_whole(mark, marks), *_on_exercises(mark)]
    return Feedback(f"{marks.record.assignment}: {outcome}", [a for a in about if a], parts)


def _on_the_whole(mark: Mark, marks: Marks) -> Iterator[Part]:
    own, work, rules = mark.adjustments, mark.member.work, marks.record.rules
    if mark.problem:
        cause, *steps = _in_plain_words(mark.problem)
        lines = [cause, "There is no score yet; this is not a zero.", *steps]
        yield Part("Your work could not be read", "failed", lines)
    lines = []
    if TOTAL in own.points:
        automatic = f", from {work.score:g}" if work and work.score is not None else ""
        lines.append(f"Your instructor set the total to {own.points[TOTAL]:g}{automatic}.")
    if lines or own.comments.get(TOTAL):
        yield Part("From your instructor", "", lines, own.comments.get(TOTAL, ()))
    if mark.late:
        lines = []
        if mark.handed_in and rules.due and times.is_after(mark.handed_in, rules.due):
            due = rules.due if mark.handed_in.tzinfo else rules.due.replace(tzinfo=None)
            sent = mark.handed_in.astimezone(due.tzinfo) if due.tzinfo else mark.handed_in
            lines = [f"It was handed in on {times.shown(sent)}, and due by {times.shown(due)}."]
        if mark.is_waived:
            lines.append("Your instructor has waived the lateness, so there is no penalty.")
        elif mark.penalty:
            lines.append(
                f"The late penalty is {rules.late_penalty:g}% of the {mark.earned:g} points "
                f"earned, which leaves {mark.score:g}."
            )
        if mark.is_waived or mark.penalty:
            yield Part("Late", "", lines, points=f"−{mark.penalty:g}" if mark.penalty else "")


def _on_exercises(mark: Mark) -> Iterator[Part]:
    own, work = mark.adjustments, mark.member.work
    if not (work and mark.judged):
        yield from _marked_by_hand(mark)
        return
    for judged, result in zip(mark.judged, mark.exercises, strict=True):
        name = result.name
        lines: list[str | Result] = [] if result.routine else [result]
        if name in own.points:
            lines.append(f"Your instructor set this to {result.points:g}, from {judged.points:g}.")
        comments, code = own.comments.get(name, ()), work.code.get(name, ())
        yield Part(heading(result)[0], result.status, lines, comments, _points(result), code)


def _marked_by_hand(mark: Mark) -> Iterator[Part]:
    comments = mark.adjustments.comments
    scored = {result.name: result for result in mark.exercises if result.name in mark.points}
    for name in [result.name for result in mark.exercises] or comments:
        if result := scored.get(name):
            yield Part(name, "", [result.message], comments.get(name, ()), _points(result))
        elif name in comments and name != TOTAL:
            yield Part(name, "", [], comments[name])


def _points(result: Result) -> str:
    return f"{result.points:g} / {result.max_points:g}"


def _in_plain_words(problem: str) -> list[str]:
    if problem.startswith("It is unclear which file"):  # and the files may be classmates'
        return ["Several files have different answers.", "Tell your instructor which is your work."]
    cause = PARSERS_WORDS.sub("", problem)
    without_names = re.sub("`[^`]*`", "", cause)
    steps = (step for pattern, step in NEXT_STEPS.items() if re.search(pattern, without_names))
    step = None if FOR_THE_INSTRUCTOR.search(without_names) else next(steps, None)
    return [cause, step] if step else UNEXPLAINED
