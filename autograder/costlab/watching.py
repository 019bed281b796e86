"""Notice when a learner has saved their work."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .own_files import SUFFIXES
from .submission.files import is_clutter

QUIET = 10  # milliseconds without a change, after which a save is taken to be whole


def saves(path: Path) -> Iterator[None]:
    """Yields at once, and then each time that a lesson is saved."""
    import watchfiles  # slow to import, and a single check has no use for it

    path = path.resolve()
    folder = path if path.is_dir() else path.parent

    def is_work(change: object, name: str) -> bool:
        saved = Path(name)
        code = saved.suffix in SUFFIXES and not is_clutter(saved.name)
        return code if path == folder else saved == path

    # The first time-out comes once watching has begun, so no save can slip in before it.
    batches = watchfiles.watch(
        folder,
        watch_filter=is_work,
        recursive=False,
        step=QUIET,
        rust_timeout=100,
        yield_on_timeout=True,
    )
    is_due = True
    for changes in batches:
        is_due = is_due or bool(changes)
        # An editor may have moved or emptied the file, and be about to write it.
        is_midway = any(not _size(Path(name)) for _, name in changes) or not path.exists()
        if is_due and not is_midway:
            is_due = False
            yield


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0
