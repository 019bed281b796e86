"""The lines of a student's file that belong beside each exercise's result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from costlab_kit.judging import syntax, wording
from costlab_kit.judging.model import Result

from ..assignment.model import Assignment
from ..submission.candidate import Candidate
from ..submission.compiling import Place
from ..submission.program import Program

CITED = re.compile(r"\bline (\d{1,6}), `")
MOST_FUNCTIONS, MOST_LINES, LONGEST_LINE = 6, 80, 300


@dataclass(frozen=True, slots=True)
class Excerpt:
    first: int  # the number of its first line, as messages count them
    lines: list[str]
    marked: list[int]  # the numbers of those that the message cites
    is_cut: bool = False

    @property
    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.first)


def excerpts(
    chosen: Candidate, results: Sequence[Result], assignment: Assignment
) -> dict[str, list[Excerpt]]:
    program = chosen.program
    attempts = program.attempted_parts()
    shown_elsewhere = {*assignment.names, *assignment.set_up.functions}

    def helpers(name: str) -> list[str]:
        node = attempts[name].node
        used = (one.id for one in syntax.outside_names(node)) if node and has_helpers else ()
        return [other for other in used if other in attempts and other not in shown_elsewhere]

    has_helpers, found = bool(attempts.keys() - shown_elsewhere), {}
    for result in results:
        mentioned = {*re.findall(r"`(\w+)`", result.message)} - shown_elsewhere
        starts = [name for name in (result.name, *sorted(mentioned)) if name in attempts]
        functions = syntax.reachable(starts, helpers)[:MOST_FUNCTIONS]
        places = [attempts[name].place for name in functions]
        if result.name not in attempts and not result.routine:
            places += [place for _, place in chosen.misplaced(result.name)][-1:]
        own = [_excerpt(place, result.message) for place in places]
        unseen = {*map(int, CITED.findall(result.message))} - {n for e in own for n in e.marked}
        for number in sorted(unseen):
            own += _cited_elsewhere(program, number, result.message)[-1:]
        if own:
            found[result.name] = own
    return found


def _excerpt(place: Place, message: str) -> Excerpt:
    lines = list(place.lines[place.first - 1 : place.last])
    # What doesn't parse runs on to the next statement, through any comments before that.
    while lines and (not lines[-1].strip() or (lines[-1][0] == "#" != lines[0][:1])):
        lines.pop()
    kept = lines[:MOST_LINES]
    numbered = enumerate(kept, place.first) if CITED.search(message) else ()
    marked = [number for number, text in numbered if wording.line(number, text) in message]
    short = [text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}..." for text in kept]
    return Excerpt(place.first, short, marked, len(lines) > MOST_LINES)


def _cited_elsewhere(program: Program, number: int, message: str) -> list[Excerpt]:
    """A line outside the function, or beyond its excerpt. Each cell has one with that number."""
    every = (_excerpt(Place(lines, number, number), message) for lines in program.sources.values())
    return [one for one in every if one.marked]
