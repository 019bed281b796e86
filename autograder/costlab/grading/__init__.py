"""Judge a submission's statements against an assignment, and record the result."""
