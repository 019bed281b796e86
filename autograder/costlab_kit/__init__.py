"""What a learner's notebook imports: checks, hints, pictures and questions, and no answers."""

from .notebook.lesson import Lesson

__all__ = ["Lesson"]
