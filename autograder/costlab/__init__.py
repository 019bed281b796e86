"""Auto-graded exercises. These names are all that an assignment's author needs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from costlab_kit.judging.model import Case, Symptom
    from costlab_kit.notebook.picture import LearnerCode, Readout, Slider, picture

    from .assignment.declare import Mistake, exercise, provide

__all__ = [
    "Case",
    "LearnerCode",
    "Mistake",
    "Readout",
    "Slider",
    "Symptom",
    "exercise",
    "picture",
    "provide",
]
_HOMES = "costlab.assignment.declare", "costlab_kit.judging.model", "costlab_kit.notebook.picture"


def __getattr__(name: str) -> Any:
    """On first use, as the command has to limit NumPy's threads before anything imports it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return next(getattr(home, name) for home in map(import_module, _HOMES) if hasattr(home, name))
