"""Work that `--add` brings in. The results folder keeps a copy, so that it outlives a regrade."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import CostlabError
from ..grading.results import Submission
from ..marking.directory import Directory
from ..marking.export import LIST, Export
from ..marking.people import Member, People
from ..marking.record import Added, Record
from ..reporting.naming import file_name
from ..reporting.replies import zipped
from ..submission.files import file_at
from ..submission.reader import Unreadable
from .finding import Student
from .store import ADDED, own_name


class Adding:
    """Decides whose each piece of work is, and whether it is worth keeping."""

    def __init__(self, record: Record, export: Export | None, whose: str | None) -> None:
        self._export, self._whose = export, whose and whose.strip()
        self._people = People(record.submissions, record.added, export)
        unassigned = [one for one in record.added if not one.is_assigned]
        self._downloads = People(record.submissions, unassigned, export)
        self._directory = Directory(self._people.members)
        look_up = self._directory.require if export else self._directory.named
        self._named = look_up(self._whose) if self._whose else []

    def filed(self, student: Student, work: Submission) -> list[Added]:
        """One for each student that it is to count for."""
        if work.site and not self._whose:
            sender = self._people.sender(work)
            return [Added(work, _copy_name(work), sorted(sender.seen) if sender else [])]
        holder = None if self._whose else self._people.holder(work)
        if not (members := self._named or ([holder] if holder else [])):
            own = replace(work, student=self._whose or work.student)
            return [Added(own, _copy_name(own), [], is_assigned=True)]
        source = self._unmatched(student, work)
        copy = _copy_name(replace(work, student=members[0].student, site_id=members[0].site_id))
        return [self._assigned(work, source, member, copy) for member in members]

    def is_known(self, added: Added) -> bool:
        """A later download repeats most of the first, and must not undo what was added since."""
        work, member = added.work, self._member(added)
        if self._whose or not (member and (before := member.work)):
            return False
        are_timed = work.handed_in and before.handed_in and work.site == before.site
        is_older = are_timed and str(work.handed_in) < str(before.handed_in)
        return bool(is_older) or work.digest in member.seen

    def objection(self, added: Added) -> str:
        work, member = added.work, self._member(added)
        before = member.work if member else None
        if member and before and not work.has_answers and (before.has_answers or work.problem):
            cause = work.problem or next(iter(work.notes), "")
            return f"`{member.label}` keeps their earlier work. {cause}"
        return ""

    def announcement(self, added: Added) -> str:
        def outcome(one: Submission) -> str:
            return "can't be read" if one.score is None else f"scores {one.score:g}"

        work, member = added.work, self._member(added) or self._people.holder(added.work)
        start = f"Added work for `{member.label if member else work.student}` that {outcome(work)}"
        before = (self._member(added) or Member("")).work
        rest = f", in place of work that {outcome(before)}" if before else ""
        hint = self._directory.hint(work.student) if self._whose else ""
        is_new = "" if member else f" That is a new student. {hint}".rstrip()
        return f"{start}{rest}.{is_new} To undo it, delete `{added.copy}`."

    def _member(self, added: Added) -> Member | None:
        return (self._people.holder if added.is_assigned else self._people.sender)(added.work)

    def _unmatched(self, student: Student, work: Submission) -> Submission | None:
        """The submission that this very file is, if the export has no row for that."""
        paths = [f"/{file.path.resolve().as_posix()}" for file in student.files if file.path]
        same = [
            theirs
            for one in self._downloads.members
            if one.doubt and (theirs := one.work) and theirs.digest == work.digest
            if (work.site and theirs.account == work.account)
            or any(path.endswith(f"/{theirs.file}") for path in paths)
        ]
        return same[0] if len(same) == 1 else None

    def _assigned(
        self, work: Submission, source: Submission | None, member: Member, copy: str
    ) -> Added:
        """Signed so that it finds the student again, whatever export comes later."""
        sent, before = source or work, member.work
        # A file from outside the site says nothing of time, so that of the one it replaces holds.
        timed = sent if sent.site or not before else before
        sender = self._downloads.holder(sent)
        is_theirs = sent.site == "Brightspace" and not (sender and sender.entry)
        is_theirs = is_theirs or bool(before and sent.account == before.account)
        is_theirs = is_theirs or (sent.site == "Canvas" and sent.site_id == member.site_id)
        site, site_id = (before.site, before.site_id) if before else (None, None)
        if member.entry and self._export:
            site = None if self._export.site == LIST else self._export.site
            site_id = member.entry.site_id
        signed = replace(
            work,
            student=member.student,
            name=member.name,
            site=site,
            site_id=site_id,
            late=timed.late,
            handed_in=timed.handed_in,
            reply_to=sent.reply_to if is_theirs else None,
        )
        is_timed = bool(sent.site or (before and (not member.added or member.added.is_timed)))
        account = source.account if source else None
        return Added(signed, copy, sorted(member.seen), True, account, is_timed)


def _copy_name(work: Submission) -> str:
    """No later addition takes the same name, unless it is the same work from the same student."""
    has_id = work.site_id and work.site_id not in work.student
    whose = f"{work.student} {work.site_id}" if has_id else work.student
    return f"{ADDED}/{file_name(whose)}-{work.digest[:6] or 'unread'}.zip"


def copy_of(student: Student, work: Submission) -> bytes:
    """The file that was graded, or else all of the latest attempt."""
    sent = [file for attempt in (student.files, *student.earlier) for file in attempt]

    def contents() -> Iterator[tuple[str, bytes]]:
        for file in [file for file in sent if file.holds(work.file)] or student.files:
            with suppress(Unreadable):
                yield file.name, file.read()

    return zipped(contents())


def still_there(added: Sequence[Added], folder: Path) -> list[Added]:
    """Deleting the copy withdraws the work."""
    return [
        one for one in added if own_name(one.copy) == one.copy and (folder / one.copy).is_file()
    ]


def as_student(added: Added, folder: Path) -> Student:
    try:
        return Student(added.work.student, file_at(folder / added.copy).members(), added.copy)
    except Unreadable as problem:
        raise CostlabError(f"`{folder / added.copy}` {problem}. Delete it.") from problem


def judged_again(added: Added, new: Submission) -> Added:
    """What couldn't be read may not have been copied either, so its first cause stands."""
    work = added.work
    problem = new.problem and (work.problem or new.problem)
    judged = {name: getattr(new, name) for name in ("max_score", "exercises", "code", "digest")}
    return replace(added, work=replace(work, problem=problem, **judged))
