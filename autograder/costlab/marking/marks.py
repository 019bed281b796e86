"""Work out everyone's mark from the judgements, the rules and the adjustments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from costlab_kit.judging import wording
from costlab_kit.judging.model import Result

from ..text import some
from . import adjustments, tables, times
from .adjustments import TOTAL, Adjustments
from .gradebook import Gradebook
from .member import Member
from .names import name_keys
from .people import People
from .record import Record, Rules

BY_HAND = "Marked by your instructor."


@dataclass(frozen=True, eq=False)
class Mark:
    member: Member
    adjustments: Adjustments
    exercises: Sequence[Result]  # with the points that count
    max_score: float
    earned: float | None  # before any penalty
    handed_in: datetime | None
    late: bool
    is_waived: bool
    penalty: float
    is_excused: bool
    upload: float | None = None  # the grade for the site
    lowered_from: float | None = None  # the export's, if that is higher
    notes: Sequence[str] = ()

    @property
    def score(self) -> float | None:
        return None if self.earned is None else round(self.earned - self.penalty, 9)

    @property
    def status(self) -> str:
        if self.earned is not None:
            return "graded"
        return "unreadable" if self.member.work else "missing"

    @property
    def standing(self) -> str:
        return "excused" if self.is_excused else self.status

    @property
    def has_feedback(self) -> bool:
        return bool(self.member.work or self.exercises or self.adjustments.comments)

    @property
    def remarks(self) -> list[str]:
        return [*filter(None, [self.problem]), *self.notes]

    @property
    def judged(self) -> Sequence[Result]:
        return self.member.work.exercises if self.member.work else ()

    @property
    def points(self) -> dict[str, float]:
        """By exercise. A total that is set by hand says nothing of them."""
        is_known = self.judged or TOTAL not in self.adjustments.points
        return {one.name: one.points for one in self.exercises if is_known}

    @property
    def problem(self) -> str | None:
        return self.member.work.problem if self.member.work and self.earned is None else None

    @property
    def lateness(self) -> str:
        return "waived" if self.is_waived else "late" if self.late else ""


@dataclass(frozen=True)
class Marks:
    record: Record
    book: Gradebook | None
    everyone: Sequence[Mark]
    notes: Sequence[str]  # on the class as a whole


def mark_class(
    record: Record, book: Gradebook | None, adjusted: bytes, maxima: Mapping[str, float]
) -> Marks:
    """`adjusted` is the content of `adjustments.csv`, and `maxima` are the exercises' points."""
    people = People(record.submissions, record.added, book.export if book else None)
    given, on_the_file = adjustments.read(adjusted, people.members, maxima)
    everyone = []
    for member in people.members:
        mark = _mark(member, given.get(member, Adjustments()), record.rules, maxima, book)
        everyone.append(replace(mark, notes=list(_notes(mark, book))))
    notes = [*on_the_file, *_on_lateness(everyone, record.rules), *_on_groups(everyone, book)]
    return Marks(record, book, everyone, [*record.notes, *notes])


def _mark(
    member: Member,
    own: Adjustments,
    rules: Rules,
    maxima: Mapping[str, float],
    book: Gradebook | None,
) -> Mark:
    work, entry = member.work, member.entry
    results = work.exercises if work else ()
    if own.points and not results:
        results = [
            Result(n, "not_attempted", 0.0, most, None, BY_HAND) for n, most in maxima.items()
        ]
    results = [
        replace(r, points=own.points[r.name]) if r.name in own.points else r for r in results
    ]
    earned = (
        own.points.get(TOTAL, round(sum(one.points for one in results), 9)) if results else None
    )
    handed_in, late = _lateness(member, rules.due)
    is_waived, late = late and own.late is False, late or bool(own.late)
    penalty = round((earned or 0) * rules.late_penalty / 100, 9) if late and not is_waived else 0.0
    max_score = round(sum(maxima.values()), 9)
    is_excused = bool(book and entry and book.is_excused(entry))
    mark = Mark(
        member, own, results, max_score, earned, handed_in, late, is_waived, penalty, is_excused
    )
    if book and entry and mark.score is not None and not book.reason_to_leave(entry):
        upload, before = book.scaled(mark.score, max_score), tables.number(book.grade_of(entry))
        is_lower = before is not None and before > upload + 0.005
        return replace(mark, upload=upload, lowered_from=before if is_lower else None)
    return mark


def _lateness(member: Member, due: datetime | None) -> tuple[datetime | None, bool]:
    """The time and a deadline decide where there are both, and otherwise the site's own mark."""
    work, entry = member.work, member.entry
    if not work:
        return None, False
    if not member.is_timed:
        entry = None
    if entry and entry.has_extension:  # whose end only the site knows
        return None, entry.late
    time = work.handed_in
    if due and not time and entry and entry.handed_in:
        time = times.read(entry.handed_in)
    if due and time:
        return time, times.is_after(time, due)
    return time, work.late or bool(entry and entry.late)


def _notes(mark: Mark, book: Gradebook | None) -> Iterator[str]:
    member, points = mark.member, mark.adjustments.points
    work, entry = member.work, member.entry
    if member.doubt:
        yield f"Not in the upload. {member.doubt}"
    if book and entry and mark.score is not None and mark.upload is None:
        yield f"Not in the upload, as {book.reason_to_leave(entry)}."
    if mark.lowered_from is not None:
        yield f"The upload lowers their grade from {mark.lowered_from:g} to {mark.upload:g}."
    unmarked = [one.name for one in mark.exercises if one.name not in points]
    if not mark.judged and unmarked and TOTAL not in points:
        yield f"Marked by hand, with no points for {wording.series(unmarked)}."
    # An adjustment may have been meant for earlier work.
    judged = {one.name: one.points for one in mark.judged} | {TOTAL: work and work.score}
    for name, given in points.items():
        if (earned := judged.get(name) or 0) > given:
            yield f"`{name}` is set to {given:g}, though the work earns {earned:g}."
    yield from (*member.notes, *(work.notes if work else ()))


def _on_lateness(everyone: Sequence[Mark], rules: Rules) -> Iterator[str]:
    sent = [one for one in everyone if one.member.work and one.adjustments.late is None]
    untimed = [
        one
        for one in sent
        if not (one.handed_in or one.late or (one.member.entry and one.member.entry.has_extension))
    ]
    if rules.due and untimed:
        yield (
            f"`--due` needs a time of handing in, and there is none that can be read for "
            f"{_some(untimed)}. They count as on time, as no site marks them late."
        )
    if rules.late_penalty and not rules.due and not any(one.late for one in everyone):
        yield "Nobody is marked late, so there is no penalty. To go by the times, add `--due`."


def _on_groups(everyone: Sequence[Mark], book: Gradebook | None) -> Iterator[str]:
    """Canvas files a group's work under one member's id."""
    if not book or book.site != "Canvas" or all(one.member.work for one in everyone):
        return
    renamed = [
        one
        for one in everyone
        if (work := one.member.sent)
        and work.name
        and not name_keys(work.name) & name_keys(one.member.name or "")
    ]
    if renamed:
        yield (
            f"The export has another name for {_some(renamed)}. If that is group work, the "
            "group's other members are listed as missing, and the upload has one grade a group."
        )


def _some(marks: Sequence[Mark]) -> str:
    return some(one.member.student for one in marks)
