"""The ways to read what an instructor gives, and how to ask which is meant."""

from collections.abc import Sequence
from enum import StrEnum, auto

from ..errors import CostlabError
from ..text import some

MOST_QUOTED = 6


class Layout(StrEnum):
    PLAIN = auto()  # in a folder or a zip, each loose file or subfolder is a student
    SECTIONS = auto()  # each subfolder or zip in it is a class
    STUDENT = auto()  # each path is one student's
    CANVAS = auto()
    MOODLE = auto()
    BLACKBOARD = auto()
    BRIGHTSPACE = auto()


class Unclear(CostlabError):
    def __init__(self, files: Sequence[str], **readings: str) -> None:
        ways = ", or ".join(f"`--layout {name}` if {case}" for name, case in readings.items())
        super().__init__(
            f"It is unclear whose these are: {some(files, MOST_QUOTED)}. Grade again with {ways}."
        )
