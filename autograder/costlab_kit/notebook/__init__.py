"""What a learner sees in a notebook or a script: checks, hints, pictures and questions."""
