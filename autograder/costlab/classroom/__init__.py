"""Grade a whole class: who sent what, and the grades, feedback and report that come out."""
