"""What `run_autograder` runs: Otter, in a folder where it never sees the student's files.

Otter gives up on a broken notebook, or on two, before it loads any plugin.
"""

import json
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

from otter.run import AutograderConfig
from otter.run.run_autograder import main as run_otter
from otter.test_files import GradingResults

from ..grading.results import Submission
from . import scores, settings
from .plugin import SENT

NOT_NEEDED = shutil.ignore_patterns("*.whl", "*.sh")  # the mamba installer is large


def main(autograder: Path) -> None:
    results = autograder / "results" / "results.json"
    results.parent.mkdir(exist_ok=True)
    results.unlink(missing_ok=True)
    try:
        _run_staged(autograder)
    except Exception as error:
        traceback.print_exc()
        if not results.exists():
            # Students read this, and the error's own words may quote the settings.
            problem = f"{scores.OUR_FAULT} Its log shows the {type(error).__name__}."
            results.write_text(json.dumps(_not_graded(problem)))


def _run_staged(autograder: Path) -> None:
    metadata = autograder / "submission_metadata.json"
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        shutil.copytree(autograder / "source", stage / "source", ignore=NOT_NEEDED)
        config = stage / "source" / settings.FILE  # `otter grade` adds settings of its own
        config.write_bytes(settings.as_json(settings.applied(json.loads(config.read_bytes()))))
        (stage / "submission").mkdir()
        (stage / "submission" / "blank.py").touch()
        (stage / SENT).symlink_to(autograder / "submission")
        (stage / "results").symlink_to(autograder / "results")
        (stage / metadata.name).write_bytes(metadata.read_bytes() if metadata.exists() else b"{}")
        run_otter(scratch)


def _not_graded(problem: str) -> dict[str, object]:
    results = GradingResults([])
    scores.fill_in(results, Submission("", 0, problem=problem), None)
    return results.to_gradescope_dict(AutograderConfig(settings.DEFAULTS))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
