"""Otter and Gradescope in front of our judge."""
