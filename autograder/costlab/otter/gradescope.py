"""What `run_autograder` runs: Otter, in a folder where it never sees the student's files.

Otter gives up on a broken notebook, or on two, before it loads any plugin.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from otter.run.run_autograder import main as run_otter

from .plugin import SENT

NOT_NEEDED = shutil.ignore_patterns("*.whl", "*.sh")  # the mamba installer is large


def main(autograder: Path) -> None:
    (autograder / "results").mkdir(exist_ok=True)
    metadata = autograder / "submission_metadata.json"
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        shutil.copytree(autograder / "source", stage / "source", ignore=NOT_NEEDED)
        (stage / "submission").mkdir()
        (stage / "submission" / "blank.py").touch()
        (stage / SENT).symlink_to(autograder / "submission")
        (stage / "results").symlink_to(autograder / "results")
        (stage / metadata.name).write_bytes(metadata.read_bytes() if metadata.exists() else b"{}")
        run_otter(scratch)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
