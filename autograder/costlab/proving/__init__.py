"""Try an assignment before any student does."""
