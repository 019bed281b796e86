"""`costlab otter`: write the student's files, Otter's settings and `autograder.zip`."""

import json
import stat
import sys
import tempfile
import zipfile
from contextlib import chdir
from importlib import resources
from pathlib import Path
from typing import Any

from otter import generate

from .. import CostlabError
from ..authoring import Assignment
from ..grading import new_seed
from . import handout, wheel

ZIP, CONFIG, SCRIPT = "autograder.zip", "otter_config.json", "run_autograder"
PLUGIN = "costlab.otter.plugin.Judge"
# One row for each exercise, which the student sees at once.
DEFAULTS = {"show_all_public": True, "show_hidden": True, "force_public_test_summary": False}


def write(assignment: Assignment, out: Path, seed: int | None) -> str:
    config = json.dumps(_config(assignment, out, seed), indent=2).encode() + b"\n"
    student = handout.files(assignment)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _write_all(Path(), student | {CONFIG: config})
        autograder = _generate()
    _write_all(out / "student", student)
    _write_all(out, {CONFIG: config, ZIP: autograder})
    return (
        f"Hand out everything in `{out / 'student'}`.\n"
        f"Upload `{out / ZIP}` to Gradescope, or give it to `otter run -a`.\n"
        f"Keep that zip and `{out / CONFIG}` to yourself: they hold the solutions and the seed."
    )


def _config(assignment: Assignment, out: Path, seed: int | None) -> dict[str, Any]:
    """Otter's settings. An earlier build's are kept, and so is its seed unless one is given."""
    if out.exists() and not out.is_dir():
        raise CostlabError(f"`{out}` is a file. `--out` takes a folder.")
    present = [name for name in (CONFIG, ZIP, "student") if (out / name).exists()]
    if not present:
        ours = {"assignment": assignment.name, "seed": new_seed() if seed is None else seed}
        return DEFAULTS | {"plugins": [{PLUGIN: ours}]}
    try:
        config = json.loads((out / CONFIG).read_bytes())
        (ours,) = [plugin[PLUGIN] for plugin in config["plugins"] if PLUGIN in plugin]
        if ours["assignment"] == assignment.name:
            ours["seed"] = int(ours["seed"]) if seed is None else seed
            return config
    except json.JSONDecodeError as error:
        raise CostlabError(f"`{out / CONFIG}` is not valid JSON ({error}).") from error
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise CostlabError(
        f"`{out / present[0]}` exists, and `{out}` has no costlab settings for "
        f"`{assignment.name}`. Choose another `--out`, or move that away."
    )


def _generate() -> bytes:
    """Run Otter Generate on the current folder, then swap in our `run_autograder`."""
    packed = wheel.pack(Path()).name
    Path("requirements.txt").write_text(f"/autograder/source/files/{packed}\n")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    generate.main(output_path="stock.zip", files=[packed], python_version=python)
    with zipfile.ZipFile("stock.zip") as stock, zipfile.ZipFile(ZIP, "w") as ours:
        for member in stock.infolist():
            if member.filename == SCRIPT:
                member.external_attr = (stat.S_IFREG | 0o755) << 16
                script = resources.files(__package__) / "templates" / SCRIPT
                ours.writestr(member, script.read_text("utf-8"))
            else:
                ours.writestr(member, stock.read(member))
    return Path(ZIP).read_bytes()


def _write_all(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
