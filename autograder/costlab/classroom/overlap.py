"""Keep the results, which hold the seed, out of students' folders, and the reverse."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..assignment.model import Assignment
from ..errors import CostlabError
from ..submission.choosing import attempts_in
from ..submission.files import files_in
from .layout import Layout
from .store import FOLDERS, LOCK, RESULTS, STAGING


def results_among(
    paths: Sequence[Path], out: Path, assignment: Assignment, layout: Layout | None
) -> set[Path]:
    """The folders in a class's own that are for results. Refuses any other overlap."""
    ours = set()
    for path in paths:
        whole = path.resolve()
        if whole == out.resolve():
            raise CostlabError("`--out` is the folder of submissions itself. Choose another.")
        if any(whole.is_relative_to(out.resolve() / name) for name in (*FOLDERS, STAGING)):
            raise CostlabError(f"`{path}` is where the results would go. Choose another `--out`.")
        # A student's folder may be a link, so the path counts both as given and as it resolves.
        for inner, outer in (out.resolve(), whole), map(_absolute, (out, path)):
            if inner.is_relative_to(outer) and inner != outer:
                entry = inner.relative_to(outer).parts[0]
                if layout == Layout.STUDENT or not _is_for_results(whole / entry, assignment):
                    taken = path if layout == Layout.STUDENT else path / entry
                    raise CostlabError(
                        f"`--out` would put the results, and their seed, in `{taken}`, which "
                        "counts as a submission. Choose a new folder outside that."
                    )
                ours.add(whole / entry)
    return ours


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _is_for_results(folder: Path, assignment: Assignment) -> bool:
    if not folder.exists():
        return True
    if not any(folder.rglob(RESULTS)) and not any(folder.rglob(LOCK)):
        return False
    files = [file for file in files_in(folder) if not {*FOLDERS} & {*file.name.split("/")}]
    return not attempts_in(files, assignment)
