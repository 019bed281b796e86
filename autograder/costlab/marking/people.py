"""Everyone in the class: the downloads and the export side by side, with assigned work on top."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..grading.results import Submission
from ..text import some
from .directory import Directory
from .export import LIST, Entry, Export
from .matching import Match, Matcher
from .member import Member
from .names import Index, id_key, name_keys, squashed
from .record import Added, Owner

UNLISTED = "The export has nobody who is known to be the student that it was added for."


class People:
    def __init__(
        self, submissions: Sequence[Submission], added: Sequence[Added], export: Export | None
    ) -> None:
        self._export, self._taken = export, {one.student.casefold() for one in submissions}
        self._by_entry: dict[Entry, Member] = {}
        self.senders = self._senders(submissions, [one for one in added if not one.owner])
        moved = {one.source for one in added}
        senders = [one for account, one in self.senders.items() if account not in moved]
        works = [one.sent for one in senders if one.sent]
        matches = Matcher(export, works).all(works) if export else [Match()] * len(works)
        pairs = list(zip(senders, matches, strict=True))
        self.members = [one for sender, match in pairs for one in self._matched(sender, match)]
        self._add_missing(pairs)
        if assigned := [(one, one.owner) for one in added if one.owner]:
            self._assign(assigned)
        self.members = [m for m in self.members if m.work or not (m.entry and m.entry.is_test)]
        self.members.sort(key=lambda one: one.student.casefold())

    def by_account(self) -> Index[Member]:
        return Index(self.members, lambda one: [one.sent.account] if one.sent else [])

    def owner_for(self, member: Member) -> Owner:
        account = member.sent.account if member.sent and not member.group else None
        site = self._export.site if self._export and member.entry else None
        listed = self._key(member.entry) if member.entry else None
        return Owner(member.student, member.name, tuple(member.ids), account, site, listed)

    def _senders(
        self, submissions: Sequence[Submission], added: Iterable[Added]
    ) -> dict[str, Member]:
        """By account. An added download is only more of the class, and is matched with the rest."""
        senders = {w.account: Member(w.student, w, w, seen={w.digest}) for w in submissions}
        for one in added:
            if one.work.account not in senders:
                senders[one.work.account] = Member(self._free(one.work.student, one.work.site_id))
            senders[one.work.account].take(one)
        return senders

    def _matched(self, sender: Member, match: Match) -> list[Member]:
        sender.doubt = match.doubt
        entries: Sequence[Entry | None] = match.entries
        rows = [
            replace(sender, entry=entry, notes=[*sender.notes], seen={*sender.seen})
            for entry in entries or [None]
        ]
        for row in rows:
            if row.entry:
                self._by_entry[row.entry] = row
                if row.sent and _is_group(row.sent, row.entry):
                    row.student, row.group = self._new_id(row.entry), sender.student
        return rows

    def _add_missing(self, pairs: Iterable[tuple[Member, Match]]) -> None:
        for entry in self._export.entries if self._export else ():
            if entry not in self._by_entry:
                self._by_entry[entry] = Member(self._new_id(entry), entry=entry)
                self.members.append(self._by_entry[entry])
        for sender, match in pairs:
            for one in map(self._by_entry.__getitem__, match.maybe):
                one.notes += [] if one.work else [f"The work of `{sender.student}` may be theirs."]

    def _assign(self, assigned: Iterable[tuple[Added, Owner]]) -> None:
        listed = {self._key(entry): [one] for entry, one in self._by_entry.items()}
        by_account = self.by_account()
        directory, unlisted = Directory(self.members), {}

        def rows_of(owner: Owner) -> list[Member]:
            """Never by name, which a namesake would inherit when the student leaves."""
            is_same_kind = bool(self._export and self._export.site == owner.site)
            if is_same_kind and owner.listed in listed:
                return listed[owner.listed]
            by_id = [
                one
                for one in directory.with_id(*owner.ids)
                if not (owner.name and one.name) or name_keys(owner.name) & one.name_keys
            ]
            found = by_account.find(owner.account or "") or (by_id if len(by_id) == 1 else [])
            if found := [one for one in found if not (is_same_kind and one.entry)]:
                return found
            if owner.student not in unlisted:
                doubt = UNLISTED if self._export else ""
                known = Submission(self._free(owner.student, None), 0, name=owner.name)
                unlisted[owner.student] = Member(known.student, known, doubt=doubt)
                self.members.append(unlisted[owner.student])
            return [unlisted[owner.student]]

        sharing: dict[str, list[Member]] = defaultdict(list)
        for added, owner in assigned:
            for member in rows_of(owner):
                member.take(added)
                if added.source and (sender := self.senders.get(added.source)):
                    _move(sender, member, added)
                    sharing[added.source] += [] if member in sharing[added.source] else [member]
        for members in (members for members in sharing.values() if members[1:]):
            for member in members:
                member.notes.append(f"One submission counts for {some(m.label for m in members)}.")

    def _key(self, entry: Entry) -> str:
        """Two lists may use the same numbers for different students."""
        is_list = self._export and self._export.site == LIST
        return (
            f"{id_key(entry.site_id)} {max(name_keys(entry.name), default='') if is_list else ''}"
        )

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


def _move(sender: Member, member: Member, added: Added) -> None:
    """The sender has turned out to be this student, so their time and later attempts go along."""
    work, outranked = sender.work, {*added.outranks} - {added.work.digest}
    if work and work.has_answers and work.digest not in outranked:
        member.work, member.is_timed = work, True
    member.seen |= sender.seen
    # The other sites' ids are the export's, so there the account is somebody else's after all.
    if sender.sent and sender.sent.site == "Brightspace" and not member.sent:
        member.sent = sender.sent


def _is_group(work: Submission, entry: Entry) -> bool:
    name = squashed(work.name or "")
    return bool(name) and name in map(squashed, entry.groups) and name != squashed(entry.name)
