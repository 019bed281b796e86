"""What the commands that write files have in common."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from .errors import CostlabError


def require_folder(path: Path) -> None:
    """It needn't exist yet."""
    if path.exists() and not path.is_dir():
        raise CostlabError(f"`{path}` is a file, and this has to be a folder.")


def zipped(files: Iterable[tuple[str, bytes]], comment: bytes = b"") -> bytes:
    """Undated, so that the same files give the same zip."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = comment
        for name, data in dict(files).items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
