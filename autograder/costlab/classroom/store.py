"""The results folder: what an earlier run left in it, and replacing that without losing a thing.

A file is replaced or removed only if its checksum says that we wrote it, or once there is a copy.
The checksums are stored before the first rename, so a run that is killed leaves nothing to repair.
"""

import hashlib
import json
import shutil
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from filelock import BaseFileLock, FileLock

from ..errors import CostlabError
from ..grading.results import FORMAT
from ..output import require_folder
from ..text import some

GRADES, REPORT, RESULTS, RECORD = "grades.csv", "report.html", "results.json", "judgements.json"
FEEDBACK, UPLOAD, ADDED = FOLDERS = "feedback", "upload", "added"
STAGING, LOCK, LEDGER = ".costlab-unfinished", ".costlab-lock", ".costlab-written.json"


class Row(msgspec.Struct):
    feedback: str | None


class Results(msgspec.Struct):
    format: int
    assignment: str
    seed: int
    submissions: list[Row]


class Ledger(msgspec.Struct):
    checksums: dict[str, list[str]] = {}  # of what may be replaced, by file
    news: list[str] = []  # what a run that was killed didn't get to say


class Store:
    def __init__(self, folder: Path, assignment: str) -> None:
        """Refuses a folder whose contents a run would destroy."""
        require_folder(folder)
        self._folder, self._assignment = folder, assignment
        earlier = self._results()
        self.seed = earlier.seed if earlier else None
        self._at_start = self._checksums([RESULTS]).get(RESULTS)

    def replace(self, files: Iterable[tuple[str, bytes]], losses: Sequence[str] = ()) -> list[str]:
        """Write everything aside, then rename it into place. Says what was kept, where and why.

        The `losses` are the caller's reasons to keep the earlier results.
        """
        folder, staging = self._folder, self._folder / STAGING
        folder.mkdir(parents=True, exist_ok=True)
        with lock(folder), self._staging():
            earlier, ledger, new = self._results(), self._ledger(), {}
            for name, content in files:
                (staging / name).write_bytes(content)
                new[name] = _checksum(content)
            pages = [row.feedback for row in earlier.submissions if row.feedback] if earlier else []
            old = self._checksums({*new, *map(own_name, [*ledger.checksums, *pages])})
            reasons = [*self._edits(old, new, ledger), *losses]
            if old.get(RESULTS) not in (self._at_start, new[RESULTS]):
                reasons.append("Another run wrote them during this one.")
            news = ledger.news + ([self._keep(old, reasons)] if old and reasons else [])
            with _uninterrupted():
                either = {n: [sums[n] for sums in (old, new) if n in sums] for n in {*old, *new}}
                self._record(Ledger(either, news))
                # On Windows the spreadsheet may be open and locked, so it is tried first. In a
                # new folder the results go first, as they mark it as ours. The record follows the
                # added work that it names, and all else can be made again from it.
                first = GRADES if earlier else RESULTS
                order = [first, *(name for name in new if name.startswith(f"{ADDED}/")), RECORD]
                for name in (n for n in dict.fromkeys([*order, RESULTS, *new]) if n in new):
                    (folder / name).parent.mkdir(exist_ok=True)
                    (staging / name).replace(folder / name)
                for name in old.keys() - new.keys():
                    (folder / name).unlink()
                self._record(Ledger({name: [checksum] for name, checksum in new.items()}))
        return news

    def _results(self) -> Results | None:
        outputs = (RECORD, FEEDBACK, GRADES, REPORT, RESULTS)
        if not (present := [name for name in outputs if (self._folder / name).exists()]):
            return None
        with suppress(OSError, ValueError, msgspec.DecodeError):
            found = msgspec.convert(_json(self._folder / RESULTS), Results, strict=False)
            if (found.format, found.assignment) == (FORMAT, self._assignment):
                return found
        raise CostlabError(
            f"`{self._folder}` already has a `{present[-1]}` that is damaged, or not from grading "
            f"`{self._assignment}`. Choose another `--out`, or move that away."
        )

    def _checksums(self, names: Iterable[str]) -> dict[str, str]:
        paths = {name: self._folder / name for name in names}
        return {name: _checksum(p.read_bytes()) for name, p in paths.items() if p.is_file()}

    def _ledger(self) -> Ledger:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((self._folder / LEDGER).read_bytes(), type=Ledger)
        return Ledger()

    def _record(self, ledger: Ledger) -> None:
        (self._folder / STAGING / LEDGER).write_bytes(msgspec.json.encode(ledger, order="sorted"))
        (self._folder / STAGING / LEDGER).replace(self._folder / LEDGER)

    def _edits(self, old: dict[str, str], new: dict[str, str], ledger: Ledger) -> list[str]:
        """A reason to keep the earlier results, if they hold anything that we didn't write."""
        known = ledger.checksums
        edited = [n for n in sorted(old) if old[n] not in (new.get(n), *known.get(n, ()))]
        if RESULTS in edited:
            theirs, ours = _json(self._folder / RESULTS), _json(self._folder / STAGING / RESULTS)
            if theirs.items() <= ours.items():
                edited.remove(RESULTS)
        if not edited:
            return []
        if not known:
            return ["They differ from the new ones, and nothing records whether they were edited."]
        return [f"The new results don't have your edits to {some(edited)}."]

    def _keep(self, names: Iterable[str], reasons: Sequence[str]) -> str:
        copy = self._folder / STAGING / "earlier"
        for name in names:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self._folder / name, copy / name)
        places = (self._folder / f"earlier-{number}" for number in count(1))
        place = copy.rename(next(place for place in places if not place.exists()))
        return " ".join([f"The earlier results are kept in `{place}`.", *reasons])

    @contextmanager
    def _staging(self) -> Iterator[None]:
        staging, pages = self._folder / STAGING, self._folder / FEEDBACK
        if (staging / "old").is_dir() and not pages.exists():  # version 0.1.0 was killed
            (staging / "old").rename(pages)
        shutil.rmtree(staging, ignore_errors=True)
        for name in FOLDERS:
            (staging / name).mkdir(parents=True)
        try:
            yield
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def lock(folder: Path) -> BaseFileLock:
    """One that its holder may take again."""
    return FileLock(folder / LOCK, is_singleton=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in stops}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def own_name(name: str) -> str:
    """A stored name can be edited, and must never lead out of our own files."""
    if name in (GRADES, REPORT, RESULTS, RECORD):
        return name
    top = name.partition("/")[0]
    return f"{top if top in FOLDERS else FEEDBACK}/{Path(name).name}"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())  # which takes the byte-order mark that an editor may add
