"""`costlab otter`: write the student's files, Otter's settings and `autograder.zip`."""

import stat
import sys
import tempfile
import zipfile
from collections.abc import Collection
from contextlib import chdir
from importlib import metadata, resources
from pathlib import Path

from otter import generate

from ..assignment import copying
from ..assignment.model import Assignment
from ..errors import CostlabError
from ..grading.grader import new_seed
from ..output import require_folder
from ..proving.proof import prove
from . import handout, settings, wheel
from .folder import Folder

ZIP, SCRIPT = "autograder.zip", "run_autograder"


def write(assignment: Assignment, out: Path, seed: int | None) -> str:
    config = _settings(assignment, out, seed)
    remarks = [] if assignment.published else prove(assignment)
    student, carried = handout.files(assignment), copying.portable(assignment)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        copying.write(Path(), student | {settings.FILE: settings.as_json(settings.applied(config))})
        autograder = _generate(assignment, carried)
    out.mkdir(parents=True, exist_ok=True)
    (out / settings.FILE).write_bytes(settings.as_json(config))
    folder = Folder(out)
    for name, content in student.items():
        folder.write_unless_edited(f"student/{name}", content)
    folder.write_and_keep_edited(ZIP, autograder)
    return "\n".join(
        [
            *remarks,
            *folder.remarks,
            *settings.remarks(config),
            f"Hand out everything in `{out / 'student'}`.",
            f"Upload `{out / ZIP}` to Gradescope, or give it to `otter run -a`.",
            f"Keep that zip and `{out / settings.FILE}` to yourself: they hold the solutions and "
            "the seed.",
        ]
    )


def _settings(assignment: Assignment, out: Path, seed: int | None) -> settings.Settings:
    require_folder(out)
    present = [name for name in (settings.FILE, ZIP, "student") if (out / name).exists()]
    if not present:
        return settings.new(assignment.name, new_seed() if seed is None else seed)
    if kept := settings.kept(out / settings.FILE, assignment.name, seed):
        return kept
    raise CostlabError(
        f"`{out / present[0]}` exists, and `{out}` has no costlab settings for "
        f"`{assignment.name}`. Choose another `--out`, or move that away."
    )


def _generate(assignment: Assignment, carried: dict[str, bytes]) -> bytes:
    """Run Otter Generate on the current folder, then add the assignment and our script."""
    packed = wheel.pack(Path()).name
    required = [f"/autograder/source/files/{packed}", *_pinned(assignment.set_up.libraries)]
    Path("requirements.txt").write_text("".join(f"{line}\n" for line in required))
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
        for name, content in carried.items():
            ours.writestr(f"{settings.CARRIED}/{assignment.name}/{name}", content)
    return Path(ZIP).read_bytes()


def _pinned(libraries: Collection[str]) -> list[str]:
    """Requirements that install these libraries elsewhere, as they are here."""
    owners = metadata.packages_distributions() if libraries else {}
    names = {name for library in libraries for name in owners.get(library, ())}
    return [f"{name}=={metadata.version(name)}" for name in sorted(names)]
