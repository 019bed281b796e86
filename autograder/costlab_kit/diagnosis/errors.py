"""Explain an exception in a beginner's words."""

import ast
import re
from collections.abc import Sequence

from ..judging import syntax
from ..judging.endless import stuck_on
from ..judging.model import Cause, Error, Outcome
from ..judging.values import is_empty
from . import known, topics, walkthrough
from .edits.names import unknown_name
from .error_patterns import CERTAIN, LIKELY, OUTSIDE
from .evidence import Evidence

WHEN_EMPTY = {
    "IndexError": ", so there is no element to pick",
    "UnboundLocalError": ", so the loop never runs, and sets nothing",
}


def fatal(evidence: Evidence, outcome: Outcome) -> Cause:
    kind = outcome.error.kind if outcome.error else ""
    if kind not in ("TooSlow", "MemoryError"):
        return Cause(
            "crash",
            "Look for a call such as `os._exit`, or for one that crashes Python. A function "
            "ends with `return`.",
        )
    for definition in evidence.definitions.values():
        for node in (one for one in syntax.walk(definition.node) if isinstance(one, ast.Call)):
            if name := syntax.appended_to_itself(node):
                advice = f"This puts the list `{name}` inside itself. Append the new item instead."
                return Cause("appends-itself", advice, topics.STORING, definition.line(node.lineno))
    loops = [
        (stuck_on(node), definition.line(node.lineno))
        for definition in evidence.definitions.values()
        for node in syntax.walk(definition.node)
        if isinstance(node, ast.While)
    ]
    if len(suspects := [one for one in loops if one[0]] or loops) == 1:
        [(stuck, line)] = suspects
        why = "Something in it has to change until its condition is false."
        if stuck:
            why = f"Nothing in it changes `{stuck[0]}`, so its condition stays true."
        advice = f"This loop seems never to end. {why}"
        return Cause("endless-loop", advice, topics.ENDING, line)
    if kind == "MemoryError":
        return Cause(
            "too-much-memory", "Look for a list that keeps growing, or a huge array.", topics.ENDING
        )
    return Cause(
        "too-slow", "Look for a loop that never ends, or a line that waits.", topics.ENDING
    )


def outside_the_code(evidence: Evidence) -> Cause | None:
    """Errors that an edit could only hide."""
    error = evidence.wrong[0][1].error
    if error and error.kind == "TypeError" and not error.line_number and "argument" in error.text:
        return Cause(
            "wrong-parameters",
            f"The function has to take these arguments, in this order: "
            f"{', '.join(evidence.exercise.parameters)}. Keep its first line as the stub had it, "
            "and don't reuse its name.",
            topics.NAMES,
        )
    return _look_up(OUTSIDE, evidence, error) if error else None


def certain(evidence: Evidence) -> Cause | None:
    if (error := evidence.wrong[0][1].error) is None:
        return None
    if error.kind == "NameError":
        name = unknown_name(error)
        advice = (
            f"Nothing is called `{name}` there. Check its spelling, and that it has been set, "
            "defined or imported."
        )
        return Cause("undefined-name", advice, topics.NAMES) if evidence.may_quote(name) else None
    return _look_up(CERTAIN, evidence, error)


def empty_argument(evidence: Evidence) -> Cause | None:
    """The failure on show happens only with nothing to work on."""
    shown, got = evidence.wrong[0]
    for at in range(len(shown.args)):
        empty = {case for case, _ in evidence.pairs if any(map(is_empty, case.args[at : at + 1]))}
        if empty.issuperset(evidence.alike) and len(empty) * 2 < len(evidence.pairs):
            if (authors := known.symptom_in_inputs(evidence)) and authors.label:
                return authors
            so = WHEN_EMPTY.get(got.error.kind, "") if got.error else ""
            return Cause(
                "empty-argument",
                f"`{evidence.exercise.parameter(at)}` is empty in this call{so}. Handle that "
                f"case, so that it gives the expected result.",
            )
    return None


def past_the_end(evidence: Evidence) -> Cause | None:
    error = evidence.wrong[0][1].error
    found = evidence.definitions.get(error.function) if error else None
    if not (error and found and re.search("out of (range|bounds)", error.text)):
        return None
    place, code = (error.line_number, *error.columns), ast.unparse(found.node)
    for node in (one for one in syntax.walk(found.node) if isinstance(one, ast.Subscript)):
        if (node.lineno, node.col_offset, node.end_col_offset) == place:
            whole, index = ast.unparse(node.value), ast.unparse(node.slice).strip("()")
            why = f"Positions go from 0 to one less than the length, so keep `{index}` in there."
            if any(step in code for step in (f"{whole}.pop(", f"{whole}.remove(", f"del {whole}[")):
                why = "It gets shorter as you take items out: allow for that, or build a new list."
            elif index.lstrip("-").isdigit():
                why = "It is shorter than this line takes for granted. Check its length first."
            advice = f"`{ast.unparse(node)}` asks for a position that `{whole}` doesn't have. {why}"
            return Cause("index-out-of-range", evidence.occasion + advice, topics.COUNTING)
    return None


def likely(evidence: Evidence) -> Cause | None:
    """The patterns of the exercise's author go before our own."""
    if not (error := evidence.wrong[0][1].error):
        return None
    for one in (one for one in evidence.exercise.symptoms if one.error):
        said = _look_up([(one.error, one.label, one.reteach, one.advice)], evidence, error)
        if said and (placed := known.fitted(one, evidence)):
            return said._replace(line=placed.line)
    return _look_up(LIKELY, evidence, error)


def _look_up(
    table: Sequence[tuple[str, str | None, str, str]], evidence: Evidence, error: Error
) -> Cause | None:
    unusual = evidence.wrong[0][0].where
    sometimes = unusual and len(evidence.wrong) < len(evidence.pairs)
    where = f" in this call, where {unusual}" if sometimes else ""
    *most, last = "NumPy", "SciPy", *evidence.exercise.libraries
    libraries = f"{', '.join(most)} and {last}"
    code = error.line.partition("#")[0].strip()
    for pattern, label, topic, advice in table:
        found = re.search(pattern, f"{error.kind}: {error.text} @ {code}", re.DOTALL)
        if found and all(map(evidence.may_quote, found.groups(""))):
            fills = {f"{{{at}}}": group for at, group in enumerate(found.groups(""))}
            fills |= {"{where}": where, "{libraries}": libraries}
            if "{values}" in advice:
                fills["{values}"] = walkthrough.values_at_the_error(evidence)
            words = (fills.get(part, part) for part in re.split(r"(\{\w+\})", advice))
            return Cause(label, "".join(words), topic)
    return None
