"""Make an nbgrader course, or add assignments to one. No edit that is there is overwritten."""

import re
import shlex
import stat
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from ..assignment import copying, handout, kits
from ..assignment.catalogue import LESSONS_KIT, is_lesson, lessons
from ..assignment.model import Assignment
from ..errors import CostlabError
from ..grading.grader import new_seed
from ..output import require_folder
from ..proving.proof import prove
from . import gradebook, kept, settings, source

TAKEN = "not added, as the course has an assignment of its own by that name"


def install(folder: Path, seed: int | None, chosen: Sequence[Assignment] = ()) -> str:
    """Returns what was done, for the instructor to read."""
    require_folder(folder)
    assignments = {one.name: one for one in chosen} or lessons()
    if len(assignments) < len({one.folder.path for one in chosen}):
        raise CostlabError("Two of those assignments have the same name. Rename a folder.")
    remarks = [remark for one in assignments.values() if not one.published for remark in prove(one)]
    copies = {name: copying.portable(one) for name, one in assignments.items()}
    # A class shares the machine, and nbgrader makes answers and grades readable to all.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    config, path = _config(folder), folder / settings.FILE
    in_use = settings.Costlab(config=config).seed
    if in_use is not None and seed not in (None, in_use):
        raise CostlabError(
            f"This course has another seed. To change it, edit `c.Costlab.seed` in `{path}`."
        )
    if in_use is None:
        in_use = new_seed() if seed is None else seed
        _add_settings(path, in_use, config)
        config = _config(folder)
    settings.add_feedback(path)
    with chdir(folder):
        course = CourseDirectory(config=config)
        places = {n: Path(course.format_path(course.source_directory, ".", n)) for n in assignments}
    lines = []
    for name, assignment in assignments.items():
        notebook = source.notebook(assignment, in_use, config)
        if is_lesson(assignment):
            done = _add_lesson(assignment, notebook, places[name])
        else:
            done = _add_own(assignment, notebook, places[name], course, copies[name])
        lines.append(f"  `{places[name]}`: {done}")
    first = shlex.quote(next(iter(places)))
    return "\n".join(
        [
            *remarks,
            "The source folders:",
            *lines,
            f"The settings and the seed are in `{path}`; keep that file from students.",
            *_warning_if_open(folder.resolve()),
            f"Next, in `{folder}`, run `nbgrader generate_assignment {first}`.",
        ]
    )


def _warning_if_open(folder: Path) -> list[str]:
    """A folder that was already there keeps its permissions, as others may rely on them."""
    if not all(one.stat().st_mode & stat.S_IXOTH for one in (folder, *folder.parents)):
        return []
    return [
        "Other accounts on this machine can enter the course, which holds the seed and the "
        f"answers. To close it, run `chmod o-rwx {shlex.quote(str(folder))}`."
    ]


def _config(folder: Path) -> Config:
    """The settings that nbgrader would use in this folder, the system's and user's included."""
    app = NbGrader(raise_config_file_errors=True, log_level="ERROR")
    try:
        with chdir(folder):
            app.load_config_file()
    except Exception as error:
        raise CostlabError(
            f"nbgrader can't load the settings for `{folder}` ({error!r}). Mend them first."
        ) from error
    return app.config


def _add_settings(path: Path, seed: int, config: Config) -> None:
    own = path.read_bytes() if path.exists() else b""
    added = settings.JUDGE.format(seed=seed)
    if "plugin_class" not in config.ExportApp:
        added += settings.EXPORT
    folder = path.parent.resolve()
    in_use = (path.name, "gradebook.db", CourseDirectory(config=config).source_directory)
    if not any((folder / name).exists() for name in in_use):
        added += settings.NEW_COURSE.format(name=re.sub(r"[^\w.-]+", "-", folder.name))
        if "root" not in config.Exchange:
            added += settings.LOCAL_EXCHANGE
            (folder / "exchange").mkdir(exist_ok=True)
    # Ours go first: the instructor's lines then win, and one that raises can't unhook the judge.
    start = next(settings.MUST_COME_FIRST.finditer(own)).end()
    path.write_bytes(own[:start] + f"{added}\n".encode() + own[start:])


def _add_lesson(assignment: Assignment, notebook: NotebookNode, folder: Path) -> str:
    present = list(folder.glob("*.ipynb"))
    if present and not any(LESSONS_KIT.encode() in path.read_bytes() for path in present):
        return TAKEN
    folder.mkdir(parents=True, exist_ok=True)
    if not (present and (folder / LESSONS_KIT).exists()):  # a new notebook needs a kit as new
        (folder / LESSONS_KIT).write_bytes(source.kit(assignment))
    if present:
        return "already there, and left as it is"
    (folder / f"{assignment.name}.ipynb").write_bytes(handout.as_ipynb(notebook))
    return "added"


def _add_own(
    assignment: Assignment,
    notebook: NotebookNode,
    folder: Path,
    course: CourseDirectory,
    copy: dict[str, bytes],
) -> str:
    """Its author goes on changing it, so all that was made from it is made again."""
    path, present = folder / f"{assignment.name}.ipynb", list(folder.glob("*.ipynb"))
    if folder.resolve() == assignment.folder.path:
        return "not added, as nbgrader would hand out `exercises.py`. Keep it outside this folder"
    if present and not (folder / kits.name_for(assignment)).exists():
        return TAKEN
    kept.keep(Path(course.root), assignment, copy)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / kits.name_for(assignment)).write_bytes(source.kit(assignment))
    if present and (present != [path] or handout.is_edited(path)):
        return (
            "its checks are up to date, but its notebook was edited, and keeps its own text and "
            "points. For a fresh one, move it away and run this again"
        )
    if present and _graded_exercises(course, assignment.name) not in (set(), {*assignment.names}):
        return (
            "its checks are up to date, but nbgrader can't add or remove an exercise once it has "
            "graded any work. To drop one, set its points to 0 in this folder's notebook"
        )
    path.write_bytes(handout.sealed(notebook))
    return "brought up to date; `generate_assignment` needs `--force`" if present else "added"


def _graded_exercises(course: CourseDirectory, name: str) -> set[str]:
    if not Path(course.format_path(course.autograded_directory, ".", ".")).exists():
        return set()  # opening the gradebook would make one
    with Gradebook(course.db_url, course.course_id) as book:
        graded = [one for one in book.assignments if one.name == name and one.submissions]
        notebooks = [notebook for one in graded for notebook in one.notebooks]
        return {exercise for one in notebooks for exercise in gradebook.exercises(one).values()}
