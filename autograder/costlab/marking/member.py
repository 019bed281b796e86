"""One row of the class, and which of a student's work counts."""

from dataclasses import dataclass, field, replace

from ..grading.results import Submission
from .export import Entry
from .names import name_keys
from .record import Added


@dataclass(eq=False)
class Member:
    student: str
    sent: Submission | None = None  # from their own account, which says who they are
    work: Submission | None = None  # what counts
    entry: Entry | None = None
    doubt: str = ""  # why the export has no row for them
    group: str = ""
    notes: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)  # the digests of all their work, counted or not
    is_timed: bool = True  # whether what the site says of lateness is about the work that counts

    @property
    def name(self) -> str | None:
        return (self.entry and self.entry.name) or (self.sent.name if self.sent else None)

    @property
    def site_id(self) -> str | None:
        if self.sent and self.sent.site_id and not self.group:
            return self.sent.site_id
        return (self.entry.site_id or None) if self.entry else None

    @property
    def name_keys(self) -> set[str]:
        sent_as = self.sent.name if self.sent and not self.group else None
        return name_keys(self.name or "") | name_keys(sent_as or "")

    @property
    def id_is_name(self) -> bool:
        """Then a namesake may have this id in another download, so it settles nothing."""
        return bool(name_keys(self.student.removesuffix(f" ({self.site_id})")) & self.name_keys)

    @property
    def ids(self) -> list[str]:
        own = [None if self.site_id and self.id_is_name else self.student, self.site_id]
        return [*filter(None, own), *(self.entry.ids if self.entry else ())]

    @property
    def label(self) -> str:
        """The name, with an id where that adds anything."""
        if not self.name:
            return self.student
        if not self.id_is_name:
            return f"{self.name} ({self.student})"
        is_namesake = self.student.endswith(f" ({self.site_id})")
        return f"{self.name} ({self.site_id})" if is_namesake else self.name

    def would_lose_by(self, work: Submission) -> bool:
        return bool(self.work and self.work.has_answers and not work.has_answers)

    def take(self, added: Added) -> None:
        """Added work counts, unless the student has sent new answers since."""
        before, work, is_own = self.work, added.work, not added.owner
        is_seen = bool(before and before.digest in added.outranks)
        self.seen |= {work.digest, *added.outranks}
        is_same = bool(before and before.digest == work.digest)
        if is_same and is_own:
            return
        is_newer = before is self.sent and not (is_seen or is_same)
        if before and (
            self.would_lose_by(work)
            or (is_newer and before.has_answers and not before.is_older_than(work))
        ):
            self.notes = [f"`{before.file}` counts, and not the work in `{added.copy}`."]
            return
        if not (is_own or work.site or work.handed_in):
            # It says nothing of time, so it has that of the work which it was to replace.
            self.is_timed &= is_seen
            if before and is_seen:
                work = replace(work, late=before.late, handed_in=before.handed_in)
        self.work, self.sent, self.notes = work, work if is_own else self.sent, []
        if before and (before.score or 0) > (work.score or 0):
            self.notes = [f"The work in `{added.copy}` counts, though `{before.file}` scored more."]
