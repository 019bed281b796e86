"""Everyone in the class: the downloads and the export side by side, with added work on top."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..grading.results import Submission
from ..text import some
from .export import Entry, Export
from .matching import Match, Matcher
from .names import name_keys, squashed
from .record import Added


@dataclass(eq=False)
class Member:
    student: str
    work: Submission | None = None
    entry: Entry | None = None
    doubt: str = ""  # why the export has no row for the work
    group: str = ""
    notes: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)  # the digests of all work of theirs, counted or not
    added: Added | None = None  # if that is what counts

    @property
    def name(self) -> str | None:
        return (self.entry and self.entry.name) or (self.work.name if self.work else None)

    @property
    def site_id(self) -> str | None:
        if self.work and self.work.site_id and not self.group:
            return self.work.site_id
        return (self.entry.site_id or None) if self.entry else None

    @property
    def id_is_name(self) -> bool:
        """Then a namesake may have this id in another download, so it settles nothing."""
        bare = self.student.removesuffix(f" ({self.site_id})")
        names = (self.name, self.work.name if self.work else None)
        return any(name_keys(bare) & name_keys(name) for name in names if name)

    @property
    def ids(self) -> list[str]:
        own = [None if self.id_is_name and self.site_id else self.student, self.site_id]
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

    def take(self, added: Added) -> None:
        """Added work counts, unless the student has sent new answers since."""
        before, work = self.work, added.work
        is_news = before and not self.added and before.digest not in (work.digest, *added.outranks)
        self.seen |= {work.digest, *added.outranks}
        if before and before.has_answers and (is_news or not work.has_answers):
            self.notes = [f"`{before.file}` counts, and not the work in `{added.copy}`."]
            return
        self.work = replace(work, reply_to=work.reply_to or (before.reply_to if before else None))
        self.added, self.notes = added, []
        if before and (before.score or 0) > (work.score or 0):
            self.notes = [f"The work in `{added.copy}` counts, though `{before.file}` scored more."]


class People:
    def __init__(
        self, submissions: Sequence[Submission], added: Sequence[Added], export: Export | None
    ) -> None:
        self._export, self._taken = export, {one.student.casefold() for one in submissions}
        self._by_entry: dict[Entry, Member] = {}
        senders = self._senders(submissions, [one for one in added if not one.is_assigned])
        works = [one.work for one in senders if one.work]
        self._matcher = Matcher(export, works) if export else None
        matches = self._matcher.all(works) if self._matcher else [Match()] * len(works)
        sources = {(one.source, one.work.digest) for one in added if one.source}
        pairs = [  # an unmatched submission has no row, once we have been told whose it is
            (sender, match)
            for sender, work, match in zip(senders, works, matches, strict=True)
            if match.entries or (work.account, work.digest) not in sources
        ]
        self.members = [one for sender, match in pairs for one in self._matched(sender, match)]
        self._by_account = {one.work.account: one for one in self.members if one.work}
        self._by_student = {one.student.casefold(): one for one in self.members}
        self._add_missing(pairs)
        self._assign([one for one in added if one.is_assigned])
        self.members = [m for m in self.members if m.work or not (m.entry and m.entry.is_test)]
        self.members.sort(key=lambda one: one.student.casefold())

    def holder(self, work: Submission) -> Member | None:
        """The one whose work this would be."""
        entries = self._matcher.one(work).entries if self._matcher else ()
        if len(entries) == 1:
            return self._by_entry[entries[0]]
        if sender := self.sender(work):
            return sender
        namesake = self._by_student.get(work.student.casefold())
        theirs = namesake.work if namesake else None
        is_another = theirs and work.site and theirs.site == work.site != "Brightspace"
        return None if is_another else namesake

    def sender(self, work: Submission) -> Member | None:
        return self._by_account.get(work.account)

    def _senders(self, submissions: Sequence[Submission], added: Iterable[Added]) -> list[Member]:
        """An added download is only more of the class, so it is matched along with the first."""
        senders = [Member(work.student, work, seen={work.digest}) for work in submissions]
        by_account = {work.account: one for work, one in zip(submissions, senders, strict=True)}
        for one in added:
            if one.work.account not in by_account:
                senders.append(Member(self._free(one.work.student, one.work.site_id)))
                by_account[one.work.account] = senders[-1]
            by_account[one.work.account].take(one)
        for sender in senders:
            sender.added = None  # to work that is assigned, this is a download like any other
        return senders

    def _matched(self, sender: Member, match: Match) -> list[Member]:
        for entry in match.entries:
            own = replace(sender, entry=entry, notes=[*sender.notes], seen={*sender.seen})
            if sender.work and _is_group(sender.work, entry):
                own.student, own.group = self._new_id(entry), sender.student
            self._by_entry[entry] = own
        sender.doubt = match.doubt
        return [self._by_entry[entry] for entry in match.entries] or [sender]

    def _add_missing(self, pairs: Iterable[tuple[Member, Match]]) -> None:
        for entry in self._export.entries if self._export else ():
            if entry not in self._by_entry:
                self._by_entry[entry] = Member(self._new_id(entry), entry=entry)
                self.members.append(self._by_entry[entry])
        for sender, match in pairs:
            for one in map(self._by_entry.__getitem__, match.maybe):
                one.notes += [] if one.work else [f"The work of `{sender.student}` may be theirs."]

    def _assign(self, added: Iterable[Added]) -> None:
        for one in added:
            work = one.work
            if not (member := self.holder(work)):
                doubt = self._matcher.one(work).doubt if self._matcher else ""
                member = Member(self._free(work.student, work.site_id), doubt=doubt)
                self.members.append(member)
                self._by_account[work.account] = self._by_student[member.student.casefold()] = (
                    member
                )
            member.take(one)
        sharing: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            if member.added and member.added.source:
                sharing[member.added.source].append(member)
        for members in (members for members in sharing.values() if members[1:]):
            for member in members:
                member.notes.append(f"One submission counts for {some(m.label for m in members)}.")

    def _new_id(self, entry: Entry) -> str:
        """Like the id that the site's download would have given."""
        site = self._export.site if self._export else None
        by_site = {"Canvas": re.sub(r"\W", "", entry.name.lower()), "Moodle": entry.name}
        return self._free(by_site.get(site or "") or entry.site_id or entry.name, entry.site_id)

    def _free(self, student: str, site_id: str | None) -> str:
        while student.casefold() in self._taken:
            student += f" ({site_id})" if site_id and site_id not in student else "+"
        self._taken.add(student.casefold())
        return student


def _is_group(work: Submission, entry: Entry) -> bool:
    name = squashed(work.name or "")
    return bool(name) and name in map(squashed, entry.groups) and name != squashed(entry.name)
