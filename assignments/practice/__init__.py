"""The public part of each lesson, as `python -m costlab.build` wrote it."""
