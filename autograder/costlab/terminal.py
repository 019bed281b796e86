"""Write to a terminal. What students wrote is never read as markup or control codes."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from .text import COMMAND, inert, some

if TYPE_CHECKING:
    from .reporting.summary import Concern, Summary

MOST_EXPLAINED, MOST_NAMED = 4, 30


def styled(text: str, style: str = "") -> Text:
    line = Text(inert(text), style)
    line.highlight_regex("`[^`]+`", "cyan")
    return line


def write(text: str, style: str = "", indent: int = 0, stderr: bool = False) -> None:
    console, line = Console(stderr=stderr), styled(text, style)
    if console.is_terminal and not text.startswith(COMMAND):
        console.print(Padding(line, (0, 0, 0, indent), expand=False) if indent else line)
    else:  # unwrapped, so that a log can be searched and a command copied
        console.print(Text(" " * indent) + line, soft_wrap=True)


def say(text: str) -> None:
    for line in text.split("\n"):
        write(line)


def complain(text: str) -> None:
    write(text, "red", stderr=True)


def class_summary(summary: "Summary", out: Path) -> None:
    write(f"{summary.assignment.name}: {summary.headline}", "bold")
    if summary.scores:
        write(f"Mean {summary.mean:.1f} and median {summary.median:g}, of {summary.max_score:g}")
    width = max(map(len, summary.assignment.names))
    for name, rate in summary.pass_rates.items():
        write(f"{name:{width}}  {rate:4.0%} passed", indent=2)
    for line in summary.terms:
        write(line)
    if summary.mistakes:
        write("Commonest mistakes", "bold")
        for group in summary.mistakes[:3]:
            where = ", ".join(group.exercises)
            write(f"{group.label} in {where}: {len(group.students)}", indent=2)
    if summary.attention:
        write(f"Need your attention: {summary.attention}", "bold")
        for concern in summary.concerns:
            _concern(concern)
    for note in *summary.notes, *summary.news:
        write(note, "yellow")
    write(f"Wrote grades.csv, results.json, report.html and feedback/ in `{out}`")
    if steps := summary.upload.steps(f"{out / 'upload'}{os.sep}"):
        write("Next", "bold")
        for step in steps:
            write(step, indent=2)


def _concern(concern: "Concern") -> None:
    students = concern.students
    explained = [mark for mark in students if mark.remarks][:MOST_EXPLAINED]
    named = (
        "" if explained == students else some((one.member.label for one in students), MOST_NAMED)
    )
    write(f"{concern.title}: {named or len(students)}", indent=2)
    for mark in explained:
        write(f"{mark.member.label}: {' '.join(mark.remarks)}", indent=4)
