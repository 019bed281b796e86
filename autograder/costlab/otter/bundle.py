"""`costlab otter`: write the student's files, Otter's settings and `autograder.zip`."""

import stat
import sys
import tempfile
import zipfile
from contextlib import chdir
from importlib import resources
from pathlib import Path

from otter import generate

from .. import CostlabError
from ..authoring import Assignment
from ..grading import new_seed
from . import handout, settings, wheel
from .folder import Folder

ZIP, SCRIPT = "autograder.zip", "run_autograder"


def write(assignment: Assignment, out: Path, seed: int | None) -> str:
    config = _settings(assignment, out, seed)
    student = handout.files(assignment)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _write_all(student | {settings.FILE: settings.as_json(settings.applied(config))})
        autograder = _generate()
    out.mkdir(parents=True, exist_ok=True)
    (out / settings.FILE).write_bytes(settings.as_json(config))
    folder = Folder(out)
    for name, content in student.items():
        folder.write_unless_edited(f"student/{name}", content)
    folder.write_and_keep_edited(ZIP, autograder)
    return "\n".join(
        [
            *folder.remarks,
            *settings.remarks(config),
            f"Hand out everything in `{out / 'student'}`.",
            f"Upload `{out / ZIP}` to Gradescope, or give it to `otter run -a`.",
            f"Keep that zip and `{out / settings.FILE}` to yourself: they hold the solutions and "
            "the seed.",
        ]
    )


def _settings(assignment: Assignment, out: Path, seed: int | None) -> settings.Settings:
    if out.exists() and not out.is_dir():
        raise CostlabError(f"`{out}` is a file. `--out` takes a folder.")
    present = [name for name in (settings.FILE, ZIP, "student") if (out / name).exists()]
    if not present:
        return settings.new(assignment.name, new_seed() if seed is None else seed)
    if kept := settings.kept(out / settings.FILE, assignment.name, seed):
        return kept
    raise CostlabError(
        f"`{out / present[0]}` exists, and `{out}` has no costlab settings for "
        f"`{assignment.name}`. Choose another `--out`, or move that away."
    )


def _generate() -> bytes:
    """Run Otter Generate on the current folder, then swap in our `run_autograder`."""
    packed = wheel.pack(Path()).name
    Path("requirements.txt").write_text(f"/autograder/source/files/{packed}\n")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    try:
        generate.main(output_path="stock.zip", files=[packed], python_version=python)
    except (ImportError, AttributeError, ValueError) as error:
        raise CostlabError(f"Otter can't use `{settings.FILE}`: {error}.") from error
    with zipfile.ZipFile("stock.zip") as stock, zipfile.ZipFile(ZIP, "w") as ours:
        for member in stock.infolist():
            if member.filename == SCRIPT:
                member.external_attr = (stat.S_IFREG | 0o755) << 16
                script = resources.files(__package__) / "templates" / SCRIPT
                ours.writestr(member, script.read_text("utf-8"))
            else:
                ours.writestr(member, stock.read(member))
    return Path(ZIP).read_bytes()


def _write_all(files: dict[str, bytes]) -> None:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
