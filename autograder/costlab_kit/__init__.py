"""What a learner's notebook imports: checks, hints, pictures and questions, and no answers."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .notebook.lesson import Lesson

__all__ = ["Lesson"]


def __getattr__(name: str) -> Any:
    """On first use, as the grader and its workers start sooner without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .notebook.lesson import Lesson

    return Lesson
