"""The seven examples that the first three lessons use.

If you change them, costlab tells you which worked numbers in `exercises.py` no longer hold.
`lesson.md`, `questions.toml` and the pictures quote those numbers too.
"""

X = [0.5, 1, 1.5, 2, 2.3, 2.5, 3]
Y = [2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65]
LEAST_MAE = 0.73
