"""The line that runs `costlab grade` in Docker, for a system that can't confine code itself."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from .text import COMMAND, some

RUN = 'docker run --rm --network none -v "${PWD}:/work"'  # the same in sh, zsh and PowerShell
WAYS = {
    "darwin": "On a Mac, in Terminal, with Docker Desktop running",
    "win32": "On Windows, in PowerShell, with Docker Desktop running",
}
PATHS = ("paths", "out", "gradebook")


def advice(given: Mapping[str, Any]) -> list[str]:
    """`given` are the command's parameters, by name."""
    outside: list[str] = []

    def inside(path: str) -> str:
        whole = Path(os.path.abspath(path))
        if not whole.is_relative_to(Path.cwd()):
            outside.append(path)
            return whole.name
        relative = whole.relative_to(Path.cwd()).as_posix()
        return f"./{relative}" if relative.startswith("-") else relative

    assignment = given["assignment"]
    words = [inside(assignment) if Path(assignment).exists() else assignment]
    words += [inside(str(path)) for path in given["paths"] or ()]
    for name, value in given.items():
        if name not in ("assignment", "paths") and value is not None and value is not False:
            words.append(f"--{name.replace('_', '-')}")
            words += [] if value is True else [inside(str(value)) if name in PATHS else str(value)]
    source = _source()
    build = f"$(docker build -q {_quoted(source or 'costlab')})"
    lines = [
        f"{WAYS.get(sys.platform, 'In a container')}, this line grades safely:",
        f"{COMMAND}{RUN} {build} grade {' '.join(map(_quoted, words))}",
    ]
    if not source:
        lines.append("After `-q`, put the folder that you cloned costlab into.")
    if outside:
        lines.append(f"It sees only this folder, and so looks here for {some(outside)}.")
    return lines


def _source() -> str | None:
    """Where the Dockerfile is: pip records what it installed from."""
    with suppress(metadata.PackageNotFoundError, ValueError, KeyError):
        origin = json.loads(metadata.distribution("costlab").read_text("direct_url.json") or "")
        url = urlsplit(origin["url"])
        if url.scheme == "file" and Path(url2pathname(url.path), "Dockerfile").exists():
            return url2pathname(url.path)
        if "vcs_info" in origin and url.scheme != "file":
            return f"{origin['url'].removesuffix('.git')}.git#{origin['vcs_info']['commit_id']}"
    return None


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    is_plain = re.fullmatch(r"(?:--)?\w[\w./:\\-]*", word)
    return word if is_plain else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
