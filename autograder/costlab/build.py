"""`python -m costlab.build`: prove the lessons, and regenerate what derives from them."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .assignment import handout, kits, public
from .assignment.catalogue import LESSONS_KIT, lessons
from .assignment.folder import LESSONS
from .proving import proof

ROOT = LESSONS.parent
ASSIGNMENTS = ROOT / "assignments"
EXERCISE_PAGE = ROOT / "docs" / "exercises.md"
FLOAT = rb"(-?\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+))"


def exercise_page() -> bytes:
    rows = [
        f"| `{assignment.name}` | `{one.written.head.splitlines()[0][4:-1]}` "
        f"| {one.function.__doc__} | {one.points:g} |\n"
        for assignment in lessons().values()
        for one in assignment.references
    ]
    page = EXERCISE_PAGE.read_text("utf-8")
    return re.sub(r"(-->\n.*\n.*\n)(\|.*\n)*", lambda old: old[1] + "".join(rows), page).encode()


def generated() -> Iterator[tuple[Path, bytes]]:
    for assignment in lessons().values():
        yield ASSIGNMENTS / "practice" / f"{assignment.name}.json", public.practice_file(assignment)
        lesson = handout.notebook(assignment)
        yield ASSIGNMENTS / f"{assignment.name}.ipynb", handout.as_ipynb(lesson)
        yield ASSIGNMENTS / f"{assignment.name}.py", handout.as_script(lesson)
    yield EXERCISE_PAGE, exercise_page()
    yield ASSIGNMENTS / LESSONS_KIT, kits.packed()


def is_current(path: Path, content: bytes) -> bool:
    """Equal but for what differs between machines: compression, and last digits."""
    if not path.exists():
        return False
    if path.suffix == ".zip":
        return _unpacked(path.read_bytes()) == _unpacked(content)
    if path.suffix == ".json":
        old, new = (re.split(FLOAT, text) for text in (path.read_bytes(), content))
        return old[::2] == new[::2] and np.allclose(
            np.array(old[1::2], float), np.array(new[1::2], float), rtol=1e-7, atol=1e-13
        )
    return path.read_bytes() == content


def _unpacked(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def main() -> None:
    for assignment in lessons().values():
        assignment.published = None  # the engine may have changed since, if the lesson hasn't
    for assignment in lessons().values():
        assignment.check()
        if remarks := proof.prove(assignment):
            sys.exit("\n".join(remarks))
    for path, content in generated():
        if not is_current(path, content):
            path.write_bytes(content)
            print(f"wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
