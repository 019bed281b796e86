"""The `costlab` command. Each command imports what it needs, so that `check` starts quickly."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from costlab_kit.notebook import spelling

from . import progress, terminal, workspace
from .assignment.catalogue import assignment_named, exercise_named, lessons
from .assignment.model import Assignment
from .assignment.reference import Reference
from .checker import Checker, default_folder
from .classroom.layout import Layout
from .errors import CostlabError

app = typer.Typer(
    help="Auto-graded exercises on cost functions for linear regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

EXTRAS = {"nbgrader": "nbgrader", "otter": "otter", "wheel": "otter"}  # by the missing module
ASSIGNMENT = "A lesson's name, such as absolute-error, or the folder of your own assignment."
AssignmentName = Annotated[str, Argument(help=ASSIGNMENT)]
Chosen = Annotated[str | None, Option("--assignment", metavar="ASSIGNMENT", help=ASSIGNMENT)]
ExerciseName = Annotated[str, Argument(help="A function's name, such as predict.")]
Seed = Annotated[int | None, Option(help="Chooses the hidden inputs; random unless given.")]


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except CostlabError as error:
        for reason in error.args:
            terminal.complain(reason)
        raise typer.Exit(2) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        terminal.complain(f"{error.strerror or error}: `{error.filename or ''}`")
        raise typer.Exit(2) from None
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        terminal.complain(
            f"This needs the `{EXTRAS[error.name]}` extra. In costlab's source folder, run "
            f'`pip install ".[{EXTRAS[error.name]}]"`.'
        )
        raise typer.Exit(2) from None


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"costlab {version('costlab')}")
        raise typer.Exit


@app.callback()
def before_any_command(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    spelling.spell_out_in_output()


@app.command()
def start(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="Default: my-lessons.")] = None,
    scripts: Annotated[
        bool | None,
        Option("--scripts/--notebooks", help="Default: what the folder has, or notebooks."),
    ] = None,
    no_open: Annotated[bool, Option("--no-open", help="Don't open JupyterLab.")] = False,
) -> None:
    """Lay out the lessons and open the next one. Never overwrites your work."""
    with clear_errors():
        folder = folder or default_folder()
        scripts = workspace.has_only_scripts(folder) if scripts is None else scripts
        progress.laid_out(folder, workspace.lay_out(folder, scripts), scripts)
        if not (no_open or scripts) and sys.stdout.isatty():
            workspace.open_next_lesson(folder)


@app.command()
def check(
    path: Annotated[
        Path | None, Argument(help="A file, workspace, lesson or exercise; default: here.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Check again at every save.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    seed: Annotated[int, Option(help="Chooses the hidden inputs.")] = 0,
    assignment: Chosen = None,
) -> None:
    """Check your own work, with the verdicts that grading gives."""
    with clear_errors():
        chosen = _chosen(assignment)
        with Checker(path or default_folder(chosen), seed, chosen) as checker:
            for _ in checker.saves() if watch else [None]:
                checked = checker.check()
                if as_json:
                    found = [lesson.document(seed) for lesson in checked]
                    print(json.dumps(found[0] if checker.is_about_one_file else found), flush=True)
                else:
                    draw = progress.on_one_screen if watch else progress.in_full
                    draw(checked, checker.new_lessons(checked))
    raise typer.Exit(0 if all(lesson.finished for lesson in checked) else 1)


@app.command()
def hint(
    exercise: Annotated[str, Argument(help="A function's name; default: the one you are on.")] = "",
    assignment: Chosen = None,
) -> None:
    """Show an exercise's next hint."""
    with clear_errors():
        chosen = _chosen(assignment)
        name = exercise or workspace.next_exercise(chosen)
        terminal.say(workspace.next_hint(*_exercise(name, chosen)))


@app.command()
def solution(exercise: ExerciseName, assignment: Chosen = None) -> None:
    """Show an exercise's reference answer."""
    with clear_errors():
        print(_exercise(exercise, _chosen(assignment))[1].solution)


def _chosen(text: str | None) -> Assignment | None:
    return assignment_named(text) if text else None


def _exercise(name: str, assignment: Assignment | None) -> tuple[Assignment, Reference]:
    return exercise_named(name, [assignment] if assignment else lessons().values())


@app.command()
def new(
    folder: Annotated[Path, Argument(metavar="DIR", help="Its name is the assignment's.")],
    original: Annotated[
        str | None, Option("--from", metavar="ASSIGNMENT", help="Copy this, to change it.")
    ] = None,
) -> None:
    """Start an assignment of your own."""
    from .assignment import copying

    with clear_errors():
        terminal.say(copying.new(folder, _chosen(original)))


@app.command()
def build(
    assignment: AssignmentName,
    out: Annotated[Path, Option(help="The folder for the notebook and its kit.")],
) -> None:
    """Prove an assignment, and only then write its handout."""
    from .proving.building import build

    with clear_errors():
        terminal.say(build(assignment_named(assignment), out))


@app.command()
def grade(
    context: typer.Context,
    assignment: AssignmentName,
    out: Annotated[Path, Option(help="The folder for the grades, report and feedback.")],
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Folders, files, or a course site's zip. With none, nothing is graded again, "
            "and adjustments.csv and the options are applied to the folder's results."
        ),
    ] = None,
    gradebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="The course site's export to fill in, or a class list."),
    ] = None,
    column: Annotated[
        str | None, Option(metavar="TEXT", help="The title or id of its column to fill in.")
    ] = None,
    due: Annotated[
        str | None, Option(metavar="TIME", help='The deadline, such as "2027-01-31 23:59".')
    ] = None,
    late_penalty: Annotated[
        str | None, Option(metavar="PERCENT", help="What late work loses of its score.")
    ] = None,
    add: Annotated[
        bool, Option("--add", help="Grade these into the folder's results, and keep the others.")
    ] = False,
    student: Annotated[
        str | None, Option(metavar="ID", help="With --add: whose work this is, by id or name.")
    ] = None,
    seed: Seed = None,
    jobs: Annotated[int | None, Option(min=1, max=128, help="Submissions at a time.")] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Let students' code do anything that you can.")
    ] = False,
    layout: Annotated[
        Layout | None,
        Option(
            case_sensitive=False,
            metavar="KIND",
            help="How to tell students apart, where that is unclear: plain (each file or "
            "subfolder is one), sections (each subfolder or zip is a class), student (each path "
            "is one), canvas, moodle, blackboard or brightspace.",
        ),
    ] = None,
) -> None:
    """Grade a class. The folder remembers its seed, gradebook, column, deadline and penalty."""
    from . import container
    from .classroom.run import Request, grade_class
    from .marking.record import Options
    from .sandbox.processes import NotConfined

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with clear_errors():
        options = Options(gradebook, column, due, late_penalty)
        request = Request(seed, jobs, unconfined, layout, add, student, options)
        try:
            summary = grade_class(assignment_named(assignment), paths or [], out, request)
        except NotConfined as refusal:
            raise CostlabError(*refusal.args, *container.advice(context.params)) from None
        terminal.class_summary(summary, out)


@app.command()
def nbgrader(
    folder: Annotated[Path, Argument(metavar="DIR")],
    assignments: Annotated[
        list[str] | None, Argument(metavar="[ASSIGNMENT]...", help="Default: the lessons.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Make an nbgrader course, or add assignments to an existing one."""
    with clear_errors():
        from .nbgrader.course import install

        terminal.say(install(folder, seed, list(map(assignment_named, assignments or ()))))


@app.command()
def otter(
    assignment: AssignmentName,
    out: Annotated[Path, Option(help="The folder for autograder.zip and student/.")],
    seed: Seed = None,
) -> None:
    """Write an Otter autograder for Gradescope, and the student's files."""
    with clear_errors():
        from .otter.bundle import write

        terminal.say(write(assignment_named(assignment), out, seed))
