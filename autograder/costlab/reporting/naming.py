"""Names for the files that are made for a student."""

import hashlib
import re

WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def file_name(student: str) -> str:
    """A stem that is valid everywhere, and that no other id shares."""
    safe = re.sub(r"[^\w ()+@,.-]|^[ .-]", "_", student)[:50]
    if safe != student or WINDOWS_DEVICE.fullmatch(safe):
        safe += "-" + hashlib.sha256(student.encode()).hexdigest()[:10]
    return safe


def feedback_name(student: str) -> str:
    return f"feedback/{file_name(student)}.html"
