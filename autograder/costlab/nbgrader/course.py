"""Make an nbgrader course, or add the lessons to one. Nothing that is there is overwritten."""

import re
from contextlib import chdir
from pathlib import Path

from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from .. import CostlabError, notebooks
from ..authoring import Assignment, assignments
from ..grading import new_seed
from . import settings, source


def install(folder: Path, seed: int | None) -> str:
    """Returns what was done, for the instructor to read."""
    if folder.exists() and not folder.is_dir():
        raise CostlabError(f"`{folder}` is a file. An nbgrader course is a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    config, path = _config(folder), folder / settings.FILE
    kept = settings.Costlab(config=config).seed
    if kept is not None and seed not in (None, kept):
        raise CostlabError(
            f"This course has another seed. To change it, edit `c.Costlab.seed` in `{path}`."
        )
    if kept is None:
        kept = new_seed() if seed is None else seed
        _add_settings(path, kept, config)
        config = _config(folder)
    settings.add_feedback(path)
    with chdir(folder):
        course = CourseDirectory(config=config)
        places = {
            name: Path(course.format_path(course.source_directory, ".", name))
            for name in assignments()
        }
    lines = [
        f"  `{places[name]}`: {_add(assignment, places[name], kept, config)}"
        for name, assignment in assignments().items()
    ]
    return "\n".join(
        [
            "The lessons' source folders:",
            *lines,
            f"The settings and the seed are in `{path}`; keep that file from students.",
            f"Next, in `{folder}`, run `nbgrader generate_assignment {next(iter(places))}`.",
        ]
    )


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


def _add(assignment: Assignment, folder: Path, seed: int, config: Config) -> str:
    present = list(folder.glob("*.ipynb"))
    if present and not any(b"costlab_kit" in path.read_bytes() for path in present):
        return "not added, as the course has an assignment of its own by that name"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / notebooks.KIT).exists():
        (folder / notebooks.KIT).write_bytes(source.kit(assignment))
    if present:
        return "already there, and left as it is"
    lesson = source.notebook(assignment, seed, config)
    (folder / f"{assignment.name}.ipynb").write_bytes(notebooks.as_ipynb(lesson))
    return "added"
