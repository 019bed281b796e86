"""What a class may need to be taught again, for the mistakes that any exercise can meet."""

RETURNING = "Returning a value: `return` against `print`, on every path, once the work is done."
INDENTATION = "Indentation decides what happens before, inside and after a loop."
COUNTING = "Counting from 0: a formula's i = 1 to m is Python's `range(m)`."
ARGUMENTS = (
    "A function works from its arguments, not from the lesson's data or other outside values."
)
FORMULAS = "From a formula to Python: `*` for every product, `**` for powers, `abs` for bars."
STORING = "Names and values: a result has to be stored, and assigning an array doesn't copy it."
DIGITS = "Keeping every digit: round only for display, and know `/` from `//` and floats from ints."
NAMES = "Names and imports: a name has to be defined, imported and spelled the same way."
SYNTAX = "Reading a syntax error: colons, brackets, and `=` against `==`."
SHAPES = "Which names hold one number and which an array, and of what shape."
ENDING = "Loops that end: prefer `for` when the number of passes is known."
