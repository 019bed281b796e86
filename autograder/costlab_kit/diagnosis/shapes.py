"""Explain a result of the wrong type or shape."""

import ast
import math

from .. import syntax
from ..model import Cause, Outcome
from .evidence import Evidence


def not_numbers(evidence: Evidence) -> Cause | None:
    exercise, got = evidence.exercise, evidence.wrong[0][1]
    if not got.other:
        return None
    if got.other == "NoneType":
        return _nothing_returned(evidence)
    if got.other == "str" or (got.other in ("list", "tuple") and "'" in got.shown):
        return Cause(
            "returns-text",
            f"That holds text, which can't be calculated with. Return {exercise.returns}, and "
            "leave labels and formatting to `print`.",
        )
    if got.other in ("generator", "map", "zip"):
        return Cause(
            "returns-generator",
            "That is a recipe for values that has not been run: nothing has collected them or "
            f"added them up. The result should be {exercise.returns}.",
        )
    if "function" in got.other.lower() or "method" in got.other or got.other == "ufunc":
        return Cause(
            "returns-function",
            "That is a function itself, not its result. A function only runs when round "
            "brackets follow its name.",
        )
    if got.other == "uneven" and len(got.numbers) == len(exercise.parts):
        part = exercise.parts[got.numbers.index(max(got.numbers))]
        return Cause(
            "part-is-array",
            f"`{part}` is a whole array, where it should be one number. An array, such as `x`, "
            "is left outside the sum: do all the multiplying first and add up last.",
        )
    if got.other == "uneven" and len(got.numbers) > len(exercise.parts) > 0:
        return Cause("extra-values", f"Return only {exercise.returns}, with nothing else.")
    return Cause("wrong-type", f"The result should be {exercise.returns}, in plain numbers.")


def _nothing_returned(evidence: Evidence) -> Cause:
    outcomes = evidence.outcomes
    if any(got.other != "NoneType" and not got.error for got in outcomes):
        kind = evidence.wrong[0][0].kind
        return Cause(
            "missing-branch",
            f"Other calls do return a value, but this one{kind and f', where {kind},'} gets "
            "through your `if` tests without setting or returning a result. Cover every "
            "possibility, equal values included.",
        )
    definition = evidence.definitions.get(evidence.exercise.name)
    nodes = list(syntax.walk(definition.node)) if definition else []
    if evidence.wrong[0][1].printed:
        return Cause(
            "prints-instead",
            "Your function prints but returns nothing. `print` only shows a value on the screen; "
            "`return` hands it back to the caller.",
        )
    if any(isinstance(node, ast.Return) and node.value for node in nodes):
        return Cause(
            "returns-none",
            "Either your `return` is never reached, or what it returns is `None`. Methods that "
            "work in place, such as `.append` and `.sort`, give `None`.",
        )
    return Cause(
        "no-return",
        "Your function never returns its result, so Python gives `None`. It needs a `return` "
        "with a value, indented inside the function.",
    )


def wrong_shape(evidence: Evidence) -> Cause | None:
    exercise, (case, got) = evidence.exercise, evidence.wrong[0]
    shape, wanted = got.shape, case.want.shape
    if shape is None or wanted is None or shape == wanted:
        return None
    should = f"The result should be {exercise.returns}."
    plainly = Cause(
        "wrong-shape",
        f"{evidence.occasion}The result's shape is {shape}, where {wanted} is needed. {should}",
    )
    if evidence.occasion:  # the causes below would show on ordinary cases too
        return plainly
    shaped = [(c, o) for c, o in evidence.pairs if o.shape is not None]
    if not got.numbers:
        return Cause("empty-result", f"Nothing ever gets stored in what you return. {should}")
    if all(len(o.numbers) == len(c.want.numbers) for c, o in shaped):
        if len(wanted) == 2 and shape == wanted[::-1]:
            return Cause("transposed", f"The rows and columns have changed places. {should}")
        if len(shape) < len(wanted):
            return Cause("flattened", f"The values are in one flat list, not in rows. {should}")
        return Cause(
            "extra-brackets",
            f"There are as many numbers as there should be, but in an array of shape {shape}: "
            f"an extra pair of brackets, a trailing comma or a reshape wraps them. {should}",
        )
    if wanted == () or exercise.parts:
        per_example = all(
            len(o.numbers) == len(c.want.numbers) * getattr(c.args[0], "size", -1)
            for c, o in shaped
        )
        if per_example:
            return Cause(
                "not-summed",
                "There is still a value for each example: they are never combined into one "
                f"number, or an array is used after the sum. {should}",
            )
        begins_right = all(
            exercise.right(c, Outcome(wanted, o.numbers[: len(c.want.numbers)]))
            for c, o in shaped
            if len(o.numbers) > len(c.want.numbers)
        )
        fixed_size = len({o.shape for _, o in shaped}) == 1
        if (fixed_size or begins_right) and len(got.numbers) > math.prod(wanted):
            return Cause("extra-values", f"You return more values than were asked for. {should}")
    if shape == ():
        return Cause(
            "single-number",
            "Only one number comes back: the others are overwritten, added up or never worked "
            f"out. {should}",
        )
    if len(shape) == len(wanted) == 2 and all(len(set(o.shape or ())) == 1 for _, o in shaped):
        return Cause(
            "assumes-square",
            f"Your table is always square: both of its sides are sized from one array. {should}",
        )
    return plainly
