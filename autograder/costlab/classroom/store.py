"""The results folder: what an earlier run left in it, and replacing that in one step."""

import json
import shutil
import signal
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from .. import CostlabError
from ..results import FORMAT

OUTPUTS = ("feedback", "grades.csv", "report.html", "results.json")
STAGING = ".costlab-unfinished"


class Store:
    def __init__(self, folder: Path, assignment: str) -> None:
        """Refuses a folder whose contents a run would destroy."""
        self._folder = folder
        self.seed: int | None = None
        self._earlier_pages: dict[str, str] = {}  # by student
        if folder.exists() and not folder.is_dir():
            raise CostlabError(f"`{folder}` is a file. `--out` takes a folder.")
        present = [name for name in OUTPUTS if (folder / name).exists()]
        if not present:
            return
        try:
            earlier = json.loads((folder / "results.json").read_bytes())
            ours = (earlier["format"], earlier["assignment"]) == (FORMAT, assignment)
            self.seed = int(earlier["seed"])
            self._earlier_pages = {
                one["student"]: one["feedback"] for one in earlier["submissions"]
            }
        except (OSError, ValueError, KeyError, TypeError):
            ours = False
        if not ours:
            raise CostlabError(
                f"`{folder}` already has a `{present[-1]}` that is damaged, or not from grading "
                f"`{assignment}`. Choose another `--out`, or move that away."
            )

    def replace(self, files: Iterable[tuple[str, bytes]], students: set[str]) -> Path | None:
        """Write everything aside, then rename it into place without interruption.

        If the earlier results have students who would be lost, returns where those are kept.
        """
        staging, old_pages = self._folder / STAGING, self._folder / "feedback"
        shutil.rmtree(staging, ignore_errors=True)
        (staging / "feedback").mkdir(parents=True)
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            if old_pages.is_dir():  # keep whatever the instructor has added
                ours = {Path(page).name for page in self._earlier_pages.values()}
                shutil.copytree(
                    old_pages, staging / "feedback", True, lambda *_: ours, dirs_exist_ok=True
                )
            for name, content in files:
                (staging / name).write_bytes(content)
            kept = self._keep_earlier(staging) if self._earlier_pages.keys() - students else None
            for number in handlers:
                signal.signal(number, signal.SIG_IGN)
            # The spreadsheet goes first: on Windows it is the one that may be open and locked.
            (staging / "grades.csv").replace(self._folder / "grades.csv")
            (staging / "results.json").replace(self._folder / "results.json")
            (staging / "report.html").replace(self._folder / "report.html")
            if old_pages.exists():
                old_pages.rename(staging / "old")
            (staging / "feedback").rename(old_pages)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            for number, handler in handlers.items():
                signal.signal(number, handler)
        return kept

    def _keep_earlier(self, staging: Path) -> Path:
        def others(folder: str, names: list[str]) -> set[str]:
            return set(names) - set(OUTPUTS) if Path(folder) == self._folder else set()

        shutil.copytree(self._folder, staging / "earlier", symlinks=True, ignore=others)
        places = (self._folder / f"earlier-{number}" for number in count(1))
        return (staging / "earlier").rename(next(place for place in places if not place.exists()))
