"""Distribute and grade with nbgrader's own commands, with our judge behind them."""
