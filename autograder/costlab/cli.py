"""The `costlab` command. Each command imports what it needs, so that `check` starts quickly."""

import json
import signal
import sys
from pathlib import Path
from typing import Any

import click
from click import argument, option

from costlab_kit.notebook import spelling

from . import progress, terminal, workspace
from .assignment.catalogue import assignment_named, exercise_named, lessons
from .assignment.model import Assignment
from .assignment.reference import Reference
from .checker import Checker
from .classroom.layout import Layout
from .errors import CostlabError
from .own_files import default_folder
from .watching import saves

EXTRAS = {"nbgrader": "nbgrader", "otter": "otter", "wheel": "otter"}  # by the missing module
ASSIGNMENT = "a lesson's name, such as absolute-error, or the folder of your own assignment"
WHAT_IT_IS = f"ASSIGNMENT is {ASSIGNMENT}."
PATH = click.Path(path_type=Path, readable=False)

chosen_assignment = option("--assignment", metavar="ASSIGNMENT", help=f"Use this: {ASSIGNMENT}.")
out_folder = option("--out", type=PATH, required=True, metavar="DIR", help="Where to write.")
any_seed = option("--seed", type=int, help="Chooses the hidden inputs; random unless given.")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in this file's order

    def invoke(self, ctx: click.Context) -> Any:
        """What a user can mend is said without a traceback."""
        try:
            return super().invoke(ctx)
        except CostlabError as error:
            reasons = error.args
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except OSError as error:
            where = f": `{error.filename}`" if error.filename else "."
            reasons = (f"{error.strerror or error}{where}",)
        except ModuleNotFoundError as error:
            if not (extra := EXTRAS.get(error.name or "")):
                raise
            where = f'In costlab\'s source folder, run `pip install ".[{extra}]"`.'
            reasons = (f"This needs the `{extra}` extra. {where}",)
        for reason in reasons:
            terminal.complain(reason)
        ctx.exit(2)


@click.group(cls=Commands, context_settings={"max_content_width": 100})
@click.version_option(package_name="costlab", message="costlab %(version)s")
def app() -> None:
    """Auto-graded exercises on cost functions for linear regression."""
    spelling.spell_out_in_output()


@app.command(short_help="Lay out the lessons and open the next one.")
@argument("folder", metavar="[DIR]", type=PATH, required=False)
@option("--scripts/--notebooks", default=None, help="Default: what the folder has, or notebooks.")
@option("--no-open", is_flag=True, help="Don't open JupyterLab.")
def start(folder: Path | None, scripts: bool | None, no_open: bool) -> None:
    """Lay out the lessons in DIR, by default my-lessons, and open the next one.

    Never overwrites your work.
    """
    folder = folder or default_folder()
    scripts = workspace.has_only_scripts(folder) if scripts is None else scripts
    progress.laid_out(folder, workspace.lay_out(folder, scripts), scripts)
    if not (no_open or scripts) and sys.stdout.isatty():
        workspace.open_next_lesson(folder)


@app.command()
@argument("path", type=PATH, required=False)
@option("--watch", is_flag=True, help="Check again at every save.")
@option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@option("--seed", default=0, help="Chooses the hidden inputs.")
@chosen_assignment
def check(path: Path | None, watch: bool, as_json: bool, seed: int, assignment: str | None) -> None:
    """Check your own work, with the verdicts that grading gives.

    PATH is a file, workspace, lesson or exercise; by default, the workspace here.
    """
    chosen = _chosen(assignment)
    with Checker(path or default_folder(chosen), seed, chosen, watch) as checker:
        for _ in saves(checker.path) if watch else [None]:
            checked = checker.check()
            if as_json:
                found = [lesson.document(seed) for lesson in checked]
                print(json.dumps(found[0] if checker.is_about_one_file else found), flush=True)
            else:
                draw = progress.on_one_screen if watch else progress.in_full
                draw(checked, checker.new_lessons(checked))
    sys.exit(0 if all(lesson.finished for lesson in checked) else 1)


@app.command()
@argument("exercise", required=False)
@chosen_assignment
def hint(exercise: str | None, assignment: str | None) -> None:
    """Show an exercise's next hint.

    EXERCISE is a function's name; by default, the one you are on.
    """
    chosen = _chosen(assignment)
    name = exercise or workspace.next_exercise(chosen)
    terminal.say(workspace.next_hint(*_exercise(name, chosen)))


@app.command()
@argument("exercise")
@chosen_assignment
def solution(exercise: str, assignment: str | None) -> None:
    """Show an exercise's reference answer.

    EXERCISE is a function's name, such as predict.
    """
    print(_exercise(exercise, _chosen(assignment))[1].solution)


def _chosen(text: str | None) -> Assignment | None:
    return assignment_named(text) if text else None


def _exercise(name: str, assignment: Assignment | None) -> tuple[Assignment, Reference]:
    return exercise_named(name, [assignment] if assignment else lessons().values())


@app.command()
@argument("folder", metavar="DIR", type=PATH)
@option("--from", "original", metavar="ASSIGNMENT", help="Copy this, to change it.")
def new(folder: Path, original: str | None) -> None:
    """Start an assignment of your own.

    The name of DIR is the assignment's.
    """
    from .assignment import copying

    terminal.say(copying.new(folder, _chosen(original)))


@app.command(epilog=WHAT_IT_IS)
@argument("assignment")
@out_folder
def build(assignment: str, out: Path) -> None:
    """Prove an assignment, and only then write its handout."""
    from .proving.building import build

    terminal.say(build(assignment_named(assignment), out))


@app.command(epilog=WHAT_IT_IS)
@argument("assignment")
@argument("paths", nargs=-1, type=PATH)
@out_folder
@option("--gradebook", type=PATH, metavar="FILE", help="The site's export to fill in, or a list.")
@option("--column", help="The title or id of its column to fill in.")
@option("--due", metavar="TIME", help='The deadline, such as "2027-01-31 23:59".')
@option("--late-penalty", metavar="PERCENT", help="What late work loses of its score.")
@option("--add", is_flag=True, help="Grade these into the folder's results, and keep the others.")
@option("--student", metavar="ID", help="With --add: whose work this is, by id or name.")
@any_seed
@option("--jobs", type=click.IntRange(1, 128), metavar="N", help="Submissions at a time.")
@option("--unconfined", is_flag=True, help="Let students' code do anything that you can.")
@option(
    "--layout",
    type=click.Choice([one.value for one in Layout], case_sensitive=False),
    metavar="KIND",
    help="How to tell students apart, where that is unclear: plain (each file or subfolder is "
    "one), sections (each subfolder or zip is a class), student (each path is one), canvas, "
    "moodle, blackboard or brightspace.",
)
def grade(assignment: str, paths: tuple[Path, ...], out: Path, **given: Any) -> None:
    """Grade a class, and write its grades, report and feedback.

    PATHS are folders, files, or a course site's zip. With none, nothing is graded again, and
    adjustments.csv and the options are applied to the folder's results. The folder remembers its
    seed, gradebook, column, deadline and penalty.
    """
    from .classroom.run import Request, grade_class
    from .marking.record import Options
    from .sandbox.processes import NotConfined

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = Options(*map(given.pop, Options._fields))
    layout = given.pop("layout")
    request = Request(**given, layout=layout and Layout(layout), options=options)
    try:
        summary = grade_class(assignment_named(assignment), paths, out, request)
    except NotConfined as refusal:
        from .container import advice

        raise CostlabError(*refusal.args, *advice(click.get_current_context().params)) from None
    terminal.class_summary(summary, out)


@app.command(epilog=f"{WHAT_IT_IS} By default, it is each of the lessons.")
@argument("folder", metavar="DIR", type=PATH)
@argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@any_seed
def nbgrader(folder: Path, assignments: tuple[str, ...], seed: int | None) -> None:
    """Make an nbgrader course, or add assignments to an existing one."""
    from .nbgrader.course import install

    terminal.say(install(folder, seed, list(map(assignment_named, assignments))))


@app.command(epilog=WHAT_IT_IS, short_help="Write an Otter autograder, and the student's files.")
@argument("assignment")
@out_folder
@any_seed
def otter(assignment: str, out: Path, seed: int | None) -> None:
    """Write an Otter autograder for Gradescope, and the student's files."""
    from .otter.bundle import write

    terminal.say(write(assignment_named(assignment), out, seed))
