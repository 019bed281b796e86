"""Draw results in a terminal. What students wrote is never read as markup or control codes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from costlab_kit.notebook.notes import LOOKS

from .grading.results import Submission
from .text import inert
from .workspace import Checked, command

if TYPE_CHECKING:
    from .classroom.summary import Summary

COLOURS = {"passed": "green", "failed": "red", "not_attempted": "dim"}
PLAIN_MARKS = {"passed": "+", "failed": "x", "not_attempted": "-"}
MOST_LISTED = 10


def _print(text: str, style: str = "", indent: int = 0, stderr: bool = False) -> None:
    console = Console(stderr=stderr)
    text = inert(text)
    line = Text(text.encode(console.encoding, "replace").decode(console.encoding), style)
    line.highlight_regex("`[^`]+`", "cyan")
    if console.is_terminal:
        console.print(Padding(line, (0, 0, 0, indent), expand=False) if indent else line)
    else:  # unwrapped, so that a log can be searched
        console.print(Text(" " * indent) + line, soft_wrap=True)


def say(text: str) -> None:
    for line in text.split("\n"):
        _print(line)


def complain(text: str) -> None:
    _print(text, "red", stderr=True)


def laid_out(folder: Path, files: dict[str, bool], scripts: bool) -> None:
    _print(f"Your lessons are in `{folder}`:")
    for name, is_new in files.items():
        _print(name if is_new else f"{name} (already there, and left as it is)", indent=2)
    where = "your editor" if scripts else "JupyterLab"
    _print(f"Work through them in {where}. `costlab check` in that folder shows your progress.")


def progress(lessons: Sequence[Checked], watching: bool) -> None:
    if watching:
        Console().clear()
    for lesson in lessons:
        _lesson(lesson.assignment.name, lesson.submission)
    results = [result for lesson in lessons for result in lesson.submission.exercises]
    passed = sum(result.status == "passed" for result in results)
    total = sum(len(lesson.assignment.references) for lesson in lessons)
    _print(f"{passed} of {total} exercises passed.", "bold")
    _print(_next_step(lessons))
    if watching:
        _print("Watching for saves. Ctrl-C stops.", "dim")


def _lesson(name: str, submission: Submission) -> None:
    _print(f"{name} ({submission.file})" if submission.file else name, "bold")
    if submission.problem:
        _print(submission.problem, "red", 2)
    unicode = Console().encoding.startswith("utf")
    for result in submission.exercises:
        mark, words, _ = LOOKS[result.status]
        mark = mark if unicode else PLAIN_MARKS[result.status]
        _print(f"{mark} {result.name}: {words}", COLOURS[result.status], 2)
        if not result.routine:
            _print(result.message, indent=4)
    _print("")


def _next_step(lessons: Sequence[Checked]) -> str:
    for lesson in lessons:
        submission = lesson.submission
        if submission.problem:
            return f"Next: sort out the file for `{lesson.assignment.name}`, as described above."
        for result in submission.exercises:
            if result.status != "passed":
                verb = "mend" if result.status == "failed" else "write"
                step = f"Next: {verb} `{result.name}` in {submission.file}, and save."
                if lesson.assignment.reference(result.name).declared.hints:
                    step += f" For a hint: `{command('hint', result.name, lesson.assignment)}`"
                return step
    return "All done."


def class_summary(summary: "Summary", out: Path) -> None:
    graded, everyone = len(summary.scores), len(summary.submissions)
    _print(f"{summary.assignment.name}: graded {graded} of {everyone} submissions", "bold")
    if graded:
        _print(f"Mean {summary.mean:.1f} and median {summary.median:g}, of {summary.max_score:g}")
        width = max(map(len, summary.assignment.names))
        for name, counts in summary.statuses.items():
            _print(f"{name:{width}}  {counts['passed'] / graded:4.0%} passed", indent=2)
    if summary.mistakes:
        _print("Commonest mistakes", "bold")
        for group in summary.mistakes[:3]:
            _print(f"{group.label} in {group.exercise}: {len(group.students)}", indent=2)
    if summary.attention:
        _print(f"Need your attention: {len(summary.attention)}", "bold")
        for submission in summary.attention[:MOST_LISTED]:
            _print(f"{submission.student}: {submission.problem or submission.notes[0]}", indent=2)
        if len(summary.attention) > MOST_LISTED:
            _print("The report lists the rest.", indent=2)
    for note in *summary.notes, *summary.set_aside:
        _print(note, "yellow")
    _print(f"Wrote grades.csv, results.json, report.html and feedback/ in `{out}`")
