"""Shows a picture: with live sliders in a notebook, or as a file when run as a script."""

import atexit
import sys
from pathlib import Path

from ..judging import practice, wording
from . import notes
from .checks import Checks
from .painter import Painter
from .picture import Picture

_waiting: set[tuple[Checks, str]] = set()  # to be saved, once each


def show(checks: Checks, name: str) -> None:
    pictures = practice.defined_by(checks.practice.pictures)
    shell = notes.ipython()
    if name not in pictures:
        notes.remark(wording.unknown("picture", str(name), pictures))
    elif hasattr(shell, "kernel"):
        from . import view  # a script needs no ipywidgets

        view.show(checks, name, pictures[name])
    else:
        path = Path(checks.namespace.get("__file__", "")).parent / "pictures" / f"{name}.png"
        if shell is not None or hasattr(sys, "ps1"):
            _save(checks, pictures[name], path)
        elif (checks, name) not in _waiting:
            _waiting.add((checks, name))
            # A picture comes before the functions that draw it, so wait until they are defined.
            atexit.register(_save, checks, pictures[name], path.absolute())


def _save(checks: Checks, picture: Picture, path: Path) -> None:
    frame = Painter(checks, picture).paint([slider.start for slider in picture.sliders])
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(frame.png)
    except OSError as error:
        print(f"Couldn't save the picture {path}: {error.strerror}.")
    else:
        print(f"Saved {path}. For sliders, run its cell in a notebook or an interactive window.")
