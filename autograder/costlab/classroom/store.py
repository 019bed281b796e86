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
from filelock import FileLock

from costlab_kit.judging import wording

from ..errors import CostlabError
from ..grading.results import FORMAT

FEEDBACK, GRADES, REPORT, RESULTS = "feedback", "grades.csv", "report.html", "results.json"
STAGING, LOCK, LEDGER = ".costlab-unfinished", ".costlab-lock", ".costlab-written.json"
MOST_NAMED = 5


class Row(msgspec.Struct):
    student: str
    feedback: str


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
        if folder.exists() and not folder.is_dir():
            raise CostlabError(f"`{folder}` is a file. `--out` takes a folder.")
        self._folder, self._assignment = folder, assignment
        earlier = self._results()
        self.seed = earlier.seed if earlier else None
        self._at_start = self._checksums([RESULTS]).get(RESULTS)

    def replace(self, files: Iterable[tuple[str, bytes]], students: set[str]) -> list[str]:
        """Write everything aside, then rename it into place. Says what was kept, where and why."""
        folder, staging = self._folder, self._folder / STAGING
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK), self._staging():
            earlier, ledger, new = self._results(), self._ledger(), {}
            for name, content in files:
                (staging / name).write_bytes(content)
                new[name] = _checksum(content)
            rows = earlier.submissions if earlier else []
            names = {*new, *map(_own, [*ledger.checksums, *(row.feedback for row in rows)])}
            old = self._checksums(names)
            reasons = self._edits(old, new, ledger)
            if {row.student for row in rows} - students:
                reasons.append("They had other students.")
            if old.get(RESULTS) not in (self._at_start, new[RESULTS]):
                reasons.append("Another run wrote them during this one.")
            news = ledger.news + ([self._keep(old, reasons)] if old and reasons else [])
            with _uninterrupted():
                either = {n: [sums[n] for sums in (old, new) if n in sums] for n in {*old, *new}}
                self._record(Ledger(either, news))
                for name in old.keys() - new.keys():
                    (folder / name).unlink()
                # On Windows the spreadsheet may be open and locked, so it is tried first. In a
                # new folder the results go first, as they mark it as ours.
                first = GRADES if earlier else RESULTS
                for name in sorted(new, key=lambda name: (name != first, name != RESULTS)):
                    (folder / name).parent.mkdir(exist_ok=True)
                    (staging / name).replace(folder / name)
                self._record(Ledger({name: [checksum] for name, checksum in new.items()}))
        return news

    def _results(self) -> Results | None:
        outputs = (FEEDBACK, GRADES, REPORT, RESULTS)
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
        return [f"The new results don't have your edits to {_some(edited)}."]

    def _keep(self, names: Iterable[str], reasons: Sequence[str]) -> str:
        copy = self._folder / STAGING / "earlier"
        (copy / FEEDBACK).mkdir(parents=True)
        for name in names:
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
        (staging / FEEDBACK).mkdir(parents=True)
        try:
            yield
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in stops}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _own(name: str) -> str:
    """A stored name can be edited, and must never lead out of our own files."""
    return name if name in (GRADES, REPORT, RESULTS) else f"{FEEDBACK}/{Path(name).name}"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())  # which takes the byte-order mark that an editor may add


def _some(names: Sequence[str]) -> str:
    more = f" (of {len(names):,} files)" if len(names) > MOST_NAMED else ""
    return wording.series(names[:MOST_NAMED]) + more
