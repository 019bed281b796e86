"""costlab's own lessons. Each folder is an assignment like any instructor's."""

COURSE = ("absolute-error", "squared-error", "best-line", "real-data")
