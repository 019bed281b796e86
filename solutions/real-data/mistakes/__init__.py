"""Known mistakes, with a module for each exercise."""
