"""Pack the installed costlab into a wheel, which needs neither a checkout nor the network."""

from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

from wheel.wheelfile import WheelFile

PACKAGES = ("costlab", "costlab_kit", "costlab_lessons", "costlab_practice")
TAG = "py3-none-any"
WHEEL = f"Wheel-Version: 1.0\nGenerator: costlab\nRoot-Is-Purelib: true\nTag: {TAG}\n"


def pack(folder: Path) -> Path:
    installed = metadata.distribution("costlab")
    stem = f"costlab-{installed.version}"
    about = f"{stem}.dist-info"
    files = dict(_code()) | {f"{about}/{name}": text.encode() for name, text in _about(installed)}
    wheel = folder / f"{stem}-{TAG}.whl"
    with WheelFile(wheel, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return wheel


def _code() -> Iterator[tuple[str, bytes]]:
    """Found by importing, since an editable install keeps no list of its files."""
    for package in PACKAGES:
        root = Path(import_module(package).__path__[0])
        for path in sorted(root.rglob("*")):
            parts = path.relative_to(root).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                yield "/".join([package, *parts]), path.read_bytes()


def _about(installed: metadata.Distribution) -> Iterator[tuple[str, str]]:
    yield "WHEEL", WHEEL
    yield "METADATA", installed.read_text("METADATA") or installed.read_text("PKG-INFO") or ""
    for name in "entry_points.txt", "licenses/LICENSE":
        if text := installed.read_text(name):
            yield name, text
