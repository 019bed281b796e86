"""Work that `--add` brings in. The results folder keeps a copy, so that it outlives a regrade."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..errors import CostlabError
from ..grading.doubts import MAY_WORK
from ..grading.results import Submission
from ..marking.directory import Directory
from ..marking.export import Export
from ..marking.member import Member
from ..marking.people import People
from ..marking.record import Added, Owner, Record
from ..output import zipped
from ..reporting.naming import file_name
from ..submission.files import file_at
from ..submission.reader import Unreadable
from ..text import some
from .finding import Student
from .store import ADDED, own_name


class Adding:
    """Decides whose each piece of work is, and whether it is worth keeping."""

    def __init__(self, record: Record, export: Export | None, whose: str | None) -> None:
        self._record, self._export, self._whose = record, export, whose and whose.strip()
        self._people = People(record.submissions, record.added, export)
        self._directory = Directory(self._people.members)
        look_up = self._directory.require if export else self._directory.named
        self._named = look_up(self._whose) if self._whose else []
        self._rows = self._people.by_account()
        self._known = 0
        self._added: dict[tuple[str, str | None], Added] = {}
        self.copies, self._news = dict[str, bytes](), list[str]()
        self._keep(record.added)

    @property
    def added(self) -> list[Added]:
        return list(self._added.values())

    @property
    def news(self) -> list[str]:
        known = f"Passed over as not new: {self._known}. With `--student`, it would count again."
        return self._news + [known] * bool(self._known)

    def take(self, student: Student, work: Submission) -> None:
        sender = self._people.senders.get(work.account)
        owners = self._named if self._whose or sender or work.site else self._with_id(work.student)
        rows = owners if self._whose or owners else self._rows.find(work.account)
        # A later download repeats most of the first, and must not undo what was added since.
        is_old = sender and sender.sent and work.is_older_than(sender.sent)
        is_new = not (is_old or (sender and work.digest in sender.seen))
        if not self._whose and (not is_new or any(work.digest in one.seen for one in rows)):
            self._known += 1
        elif losers := [one.label for one in rows if one.would_lose_by(work)]:
            cause = work.problem or next(iter(work.notes), "")
            self._news.append(f"The earlier work of {some(losers)} stays. {cause}")
        else:
            whose = owners[0].student if owners else self._whose or work.student
            known_as = (owners[0].entry or owners[0]) if owners else work
            copy = _copy_name(whose, known_as.site_id, work)
            as_sent = [Added(work, copy, sorted(sender.seen) if sender else [])] * is_new
            if self._whose or owners:
                as_sent = as_sent if work.site else []  # a site's file is its sender's in any case
                source = self._unmatched(student, work, as_sent)
                self._keep(as_sent + self._assigned(work, copy, owners, source))
            else:
                self._keep(as_sent)
            self.copies[copy] = _copy_of(student, work)
            self._news.append(self._announcement(work, rows, whose, copy))

    def _with_id(self, stem: str) -> list[Member]:
        """`s002.py` replaces the work that s002 sent to the site."""
        found = [one for one in self._directory.with_id(stem) if one.work]
        return found if len(found) == 1 else []

    def _assigned(
        self, work: Submission, copy: str, owners: Sequence[Member], source: str | None
    ) -> list[Added]:
        if self._whose and not owners:
            return [Added(work, copy, [], Owner(self._whose, ids=(self._whose,)))]
        return [
            Added(work, copy, sorted(m.seen), self._people.owner_for(m), source) for m in owners
        ]

    def _keep(self, new: Sequence[Added]) -> None:
        """Adding the same work again moves it to the end, where it counts."""
        for one in new:
            key = one.copy, one.owner.student if one.owner else None
            self._added.pop(key, None)
            self._added[key] = one

    def _unmatched(self, student: Student, work: Submission, new: Sequence[Added]) -> str | None:
        """The account that this very file is from, if the export has no row for that."""
        doubtful = self._doubtful_with(new) if new else self._doubtful
        paths = [f"/{file.path.resolve().as_posix()}" for file in student.files if file.path]
        same = [
            theirs.account
            for theirs in doubtful
            if (work.site and theirs.account == work.account)
            or (theirs.digest == work.digest and any(p.endswith(f"/{theirs.file}") for p in paths))
        ]
        return same[0] if len(same) == 1 else None

    @cached_property
    def _doubtful(self) -> list[Submission]:
        return self._doubtful_with(())

    def _doubtful_with(self, new: Sequence[Added]) -> list[Submission]:
        """The unmatched submissions, those that have been moved to a student included."""
        unassigned = [one for one in (*self._record.added, *new) if not one.owner]
        senders = People(self._record.submissions, unassigned, self._export).senders
        return [one.sent for one in senders.values() if one.doubt and one.sent]

    def _announcement(self, work: Submission, rows: Sequence[Member], whose: str, copy: str) -> str:
        def outcome(one: Submission) -> str:
            return "can't be read" if one.score is None else f"scores {one.score:g}"

        said = f"Added work for {some([one.label for one in rows] or [whose])} that {outcome(work)}"
        before = rows[0].work if rows else None
        said += f", in place of work that {outcome(before)}." if before else "."
        if self._whose and not rows:
            said += f" That is a new student. {self._directory.hint(whose)}".rstrip()
        return f"{said} To undo it, delete `{copy}`."


def _copy_name(student: str, site_id: str | None, work: Submission) -> str:
    """No later addition takes the same name, unless it is the same work for the same student."""
    whose = f"{student} {site_id}" if site_id and site_id not in student else student
    return f"{ADDED}/{file_name(whose)}-{work.digest[:6] or 'unread'}.zip"


def _copy_of(student: Student, work: Submission) -> bytes:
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
    notes = [*(note for note in work.notes if MAY_WORK not in note), *new.notes]
    return replace(
        added, work=replace(work, problem=problem, notes=[*dict.fromkeys(notes)], **judged)
    )
