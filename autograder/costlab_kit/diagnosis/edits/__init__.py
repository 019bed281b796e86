"""The edits that the search tries, from the likeliest to the wildest."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum

from .. import topics
from . import conditions, formulas, loops, methods, names, storing, variables
from .model import Edit, Editor, Function

__all__ = ["Edit", "Function", "Rank", "by_rank", "made_by"]


class Rank(IntEnum):
    PLAIN, AIMED, SUSPECT, FAMILIAR, GENERAL, WILD, RENAMING = range(7)


Editors = dict[Editor, str]  # each with the topic to teach again, if its edits have one

# What these mend is wrong on its face, whatever else is.
PLAIN: Editors = {
    storing.never_returned: topics.RETURNING,
    storing.stores_none: topics.STORING,
    storing.discarded_result: topics.STORING,
    loops.single_pass: topics.INDENTATION,
    loops.resized_while_looping: topics.STORING,
}
# These are aimed at the error that was raised, and are believed once it has gone.
AIMED: Editors = {
    names.undefined_name: topics.NAMES,
    names.hidden_function: topics.NAMES,
    variables.wrong_brackets: topics.FORMULAS,
    storing.list_never_grows: topics.STORING,
    methods.joins_an_item: topics.STORING,
    methods.misused_method: topics.NAMES,
    loops.stuck_counter: topics.ENDING,
}
TESTS: Editors = dict.fromkeys(
    [conditions.other_kind_of_empty, conditions.identity_test, conditions.equal_values], ""
)
# These mend what is seldom right, so the search follows them even when nothing gets better.
SUSPECT: Editors = {
    storing.lost_fraction: topics.DIGITS,
    loops.wrong_range: topics.COUNTING,
    formulas.fixed_number: topics.ARGUMENTS,
    loops.overwritten_total: topics.INDENTATION,
    names.outside_variable: topics.ARGUMENTS,
}
# Where most cases are right, these go first: many edits switch a special case off by accident.
SPECIAL: Editors = dict.fromkeys(
    [conditions.falsy_zero, conditions.fixed_limit, conditions.special_case], ""
)
FAMILIAR: Editors = {
    names.other_name: topics.NAMES,
    storing.missing_ending: topics.RETURNING,
    storing.shared_object: topics.STORING,
    storing.needless_line: "",
    loops.early_exit: topics.INDENTATION,
    loops.indented_too_far: topics.INDENTATION,
    loops.reset_in_loop: topics.INDENTATION,
    loops.indented_too_little: topics.INDENTATION,
    loops.worked_out_once: topics.INDENTATION,
    loops.wrong_start: "",
    loops.best_not_kept: "",
    loops.missing_break: topics.ENDING,
    methods.other_method: topics.STORING,
    variables.missing_index: topics.SHAPES,
    variables.value_or_position: topics.COUNTING,
    variables.wrong_length: topics.SHAPES,
    variables.unused_variable: "",
    conditions.opposite_answers: "",
    conditions.wrong_ordering: "",
}
# What gets most floats right doesn't have a test back to front.
TURNING: Editors = {conditions.wrong_comparison: ""}
GENERAL: Editors = {
    formulas.wrong_function: "",
    formulas.missing_step: "",
    formulas.wrong_axis: topics.SHAPES,
    variables.wrong_order: "",
    formulas.missing_brackets: topics.FORMULAS,
    formulas.needless_part: "",
    formulas.wrong_operator: "",
    formulas.wrong_sign: "",
    variables.wrong_divisor: "",
    variables.wrong_index: topics.COUNTING,
}
WILD: Editors = {
    formulas.off_by_one: topics.COUNTING,
    formulas.wrong_number: "",
    variables.swapped_variables: "",
}
# Any variable for any other: as many edits as all the rest together.
RENAMING: Editors = {variables.wrong_variable: ""}


def by_rank(mostly_right: bool, calculates: bool) -> Iterator[tuple[Rank, Editors]]:
    suspect = TESTS | SPECIAL | SUSPECT if mostly_right else SUSPECT | TESTS
    familiar = FAMILIAR if mostly_right else FAMILIAR | SPECIAL
    general = GENERAL if mostly_right and calculates else TURNING | GENERAL
    return zip(Rank, [PLAIN, AIMED, suspect, familiar, general, WILD, RENAMING], strict=True)


def made_by(editor: Editor, function: Function) -> Iterator[Edit]:
    """Each edit at one place; then throughout a line, throughout a loop, and everywhere."""
    alike = defaultdict(list)
    for node in function.nodes:
        for edit in editor(node, function):
            yield edit
            for scope in edit.at.lineno, *function.loops_round(node)[:1], function:
                alike[edit.advice, scope].append(edit)
    made = set()
    for first, *others in sorted(alike.values(), key=len):
        changes = dict(first.changes)
        for edit in others:
            changes |= edit.changes if changes.keys().isdisjoint(edit.changes) else {}
        if len(changes) > len(first.changes) and (key := (first.advice, *changes)) not in made:
            made.add(key)
            yield first._replace(changes=changes, is_repeated=True)
