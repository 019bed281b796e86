"""Each function under `@exercise` is a reference answer. Keep this file from students.

They get its `def` line and docstring, and the library imports below.
"""

import numpy as np

from costlab import Case, Mistake, exercise


@exercise(
    examples=[Case((np.array([1.0, 2.0, 6.0]),), gives=3.0)],
    inputs=lambda rng: (rng.normal(0, 5, rng.integers(1, 9)).round(1),),
    hints=["Add the values up, and share the total out equally."],
    mistakes=[Mistake("median", np.median, "That is the middle value, not the average.")],
)
def mean(x):
    """Return the average of the values in the array x."""
    return np.sum(x) / len(x)


@exercise(inputs=lambda rng: (rng.normal(0, 5, rng.integers(1, 9)).round(1),), points=3)
def centre(x):
    """Return a new array: x, shifted so that its average is 0."""
    return x - mean(x)
