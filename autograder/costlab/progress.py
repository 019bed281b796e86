"""A learner's progress in a terminal: in full, or on one screen while they work."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from costlab_kit.judging import layout, wording
from costlab_kit.judging.looks import LOOKS, heading
from costlab_kit.judging.model import Result

from .checker import Checked, in_hand
from .terminal import styled, write
from .workspace import command

COLOURS = {"passed": "green", "failed": "red", "not_attempted": "dim"}


def laid_out(folder: Path, files: dict[str, bool], scripts: bool) -> None:
    write(f"Your lessons are in `{folder}`:")
    for name, is_new in files.items():
        write(name if is_new else f"{name} (already there, and left as it is)", indent=2)
    where = "your editor" if scripts else "JupyterLab"
    write(f"Work through them in {where}. `costlab check` in that folder shows your progress.")


def in_full(lessons: Sequence[Checked], new: Sequence[str]) -> None:
    for lesson in lessons:
        name, submission = lesson.assignment.name, lesson.submission
        write(f"{name} ({submission.file})" if submission.file else name, "bold")
        if submission.problem:
            write(submission.problem, "red", 2)
        for result in submission.exercises:
            write(heading(result)[0], COLOURS[result.status], 2)
            if not result.routine:
                _write_explanation(result)
        write("")
    write(_count(lessons), "bold")
    write(_next_step(lessons, new))


def on_one_screen(lessons: Sequence[Checked], new: Sequence[str]) -> None:
    """A row for each lesson, and one diagnosis, which loses its last lines if it must."""
    console, lesson = Console(), in_hand(lessons)
    detail: list[RenderableType] = []
    if lesson and lesson.submission.problem:
        detail = [styled(lesson.submission.problem, "red")]
    elif lesson and (result := lesson.next_up) and not result.routine:
        detail = [styled(heading(result)[0], COLOURS[result.status]), _explanation(result, 2)]
    watching = Text.assemble((_count(lessons), "bold"), (" Watching; Ctrl-C stops.", "dim"))
    above, middle, below = (
        console.render_lines(Group(*parts), pad=False)
        for parts in (
            [_overview(lessons), ""],
            detail,
            [styled(_next_step(lessons, new)), watching],
        )
    )
    room = max(console.height - 1 - len(above) - len(below), 1)
    if console.is_terminal and len(middle) > room:
        more = styled("… `costlab check` shows the rest.", "dim")
        middle[room - 1 :] = console.render_lines(more, pad=False)
    console.clear()
    console.print(SegmentLines([*above, *middle, *below], new_lines=True))


def _overview(lessons: Sequence[Checked]) -> Table:
    table = Table.grid(padding=(0, 2))
    for lesson in lessons:
        results = lesson.submission.exercises
        marks = Text(" ").join(Text(LOOKS[one.status][0], COLOURS[one.status]) for one in results)
        marks = Text("no file that can be read", "red") if lesson.submission.problem else marks
        table.add_row(styled(lesson.only or lesson.assignment.name, "bold"), marks)
    return table


def _write_explanation(result: Result) -> None:
    if (console := Console()).is_terminal:
        console.print(_explanation(result, 4))
    else:
        for line in layout.as_text(result).split("\n"):
            write(line, indent=4 * bool(line))


def _explanation(result: Result, indent: int) -> Padding:
    """Each row wraps under its own start."""
    if not (account := result.account):
        return Padding(styled(result.message), (0, 0, 0, indent), expand=False)
    rows, steps = Table.grid(padding=(0, 2)), Table.grid(padding=(0, 2))
    rows.add_column(style="dim", no_wrap=True)
    rows.add_column(overflow="fold")
    for label, text, is_code in layout.rows(result, account):
        rows.add_row(label, styled(text, "cyan" * is_code))
    for number, row in enumerate(layout.columns(account)):
        for title in row if not number else ():
            steps.add_column(overflow="fold", no_wrap=title in ("pass", "line"))
        steps.add_row(*(styled(cell, "" if number else "dim") for cell in row))
    whole = Group(rows, "", steps) if account.steps else rows
    return Padding(whole, (0, 0, 0, indent), expand=False)


def _count(lessons: Sequence[Checked]) -> str:
    passed, total = sum(one.passed for one in lessons), sum(one.total for one in lessons)
    return f"{passed} of {total} exercise{'s' * (total > 1)} passed."


def _next_step(lessons: Sequence[Checked], new: Sequence[str]) -> str:
    if not (lesson := in_hand(lessons)):
        if lessons[0].only:
            return "`costlab check` shows the others."
        return f"All done. `costlab start` adds {wording.series(new)}." if new else "All done."
    if not (result := lesson.next_up):
        return f"Next: sort out the file for `{lesson.assignment.name}`, as described above."
    verb = "mend" if result.status == "failed" else "write"
    step = f"Next: {verb} `{result.name}` in {lesson.submission.file}, and save."
    if lesson.assignment.reference(result.name).declared.hints:
        step += f" For a hint: `{command('hint', result.name, lesson.assignment)}`"
    return step
