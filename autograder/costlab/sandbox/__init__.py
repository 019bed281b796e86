"""Run learners' code in other processes, confined and within limits."""
