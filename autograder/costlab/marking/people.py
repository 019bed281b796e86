"""Everyone in the class: the download and the export side by side, with added work on top."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..errors import CostlabError
from ..grading.results import Submission
from ..text import some
from .export import LIST, Entry, Export
from .matching import Match, Matcher
from .names import id_key, name_keys, nearest, squashed


@dataclass(eq=False)
class Member:
    student: str
    work: Submission | None = None
    entry: Entry | None = None
    doubt: str = ""  # why the export has no row for the work
    notes: list[str] = field(default_factory=list)
    group: str = ""
    is_added: bool = False

    @property
    def name(self) -> str | None:
        return (self.entry and self.entry.name) or (self.work.name if self.work else None)

    @property
    def site_id(self) -> str | None:
        if self.work and self.work.site_id and not self.group:
            return self.work.site_id
        return (self.entry.site_id or None) if self.entry else None

    @property
    def ids(self) -> list[str]:
        own = [] if self.student == self.name else [self.student]
        return [*own, *filter(None, [self.site_id]), *(self.entry.ids if self.entry else ())]

    @property
    def label(self) -> str:
        """The name, with the id where that adds anything."""
        name = self.name or self.student
        if name_keys(name) & name_keys(self.student):
            return name
        return self.student if self.student.startswith(name) else f"{name} ({self.student})"

    @property
    def shown(self) -> str:
        """Something to type that means this student alone."""
        return self.site_id if self.site_id and self.student == self.name else self.student


class People:
    def __init__(
        self, submissions: Sequence[Submission], added: Sequence[Submission], export: Export | None
    ) -> None:
        self._export = export
        self._matcher = Matcher(export, submissions) if export else None
        self._taken = {one.student.casefold() for one in submissions}
        self.members: list[Member] = []
        matches = self._matcher.all(submissions) if self._matcher else [Match()] * len(submissions)
        for work, match in zip(submissions, matches, strict=True):
            self._add_matched(work, match)
        self._add_missing(submissions, matches)
        for work in added:
            self._put_on_top(work)
        self.members = [one for one in self.members if one.work or not _is_test(one)]
        self.members.sort(key=lambda one: one.student.casefold())

    def named(self, text: str) -> list[Member]:
        """The student whom an id or a name means, or the members of a group. Raises if unclear."""
        by_id, by_name, by_group = self._indexes
        found = by_id.get(id_key(text)) or list(
            dict.fromkeys(one for key in sorted(name_keys(text)) for one in by_name.get(key, ()))
        )
        exact = [one for one in found if one.student == text != one.name]
        if group := by_group.get(squashed(text)):
            return group
        if len(exact or found) > 1:
            options = some(one.shown for one in found)
            raise CostlabError(f"`{text}` could be any of {options}. Write one of those.")
        return exact or found

    def unknown(self, text: str) -> CostlabError:
        spellings = {
            spelling: spelling
            for one in self.members
            for spelling in filter(None, (*one.ids, one.name, one.student))
        }
        close = nearest(text, spellings)
        advice = f" Did you mean `{close}`?" if close else ""
        return CostlabError(f"There is no student called `{text}`.{advice}")

    def holders(self, work: Submission) -> list[Member]:
        """Those whose work this would be."""
        entries = self._matcher.one(work).entries if self._matcher else ()
        if entries:
            return [self._by_entry[entry] for entry in entries]
        sent = [(one, one.work) for one in self.members if one.work]
        same_id = [one for one, theirs in sent if _is_same_account(work, theirs)]
        return same_id or [
            one
            for one, theirs in sent
            if theirs.student.casefold() == work.student.casefold()
            and not (work.site_id and theirs.site_id and work.site == theirs.site)
        ]

    def as_work_of(self, members: Sequence[Member], work: Submission) -> Submission:
        """Signed so that it finds them again, whatever export comes later."""
        member = members[0]
        if any(one not in members and not one.doubt for one in self.holders(work)):
            work = replace(work, reply_to=None)  # which would reach the one who sent the file
        if member.entry and self._export and (not member.work or member.group) and not members[1:]:
            site = None if self._export.site == LIST else self._export.site
            return replace(
                work,
                student=member.student,
                name=member.name,
                site=site,
                site_id=member.entry.site_id,
            )
        own = member.work or work
        return replace(work, student=own.student, name=own.name, site=own.site, site_id=own.site_id)

    @cached_property
    def _by_entry(self) -> dict[Entry, Member]:
        return {one.entry: one for one in self._listed if one.entry}

    @cached_property
    def _indexes(self) -> Sequence[dict[str, list[Member]]]:
        indexes: list[dict[str, list[Member]]] = [defaultdict(list) for _ in range(3)]
        for one in self.members:
            names = {
                key
                for name in (one.name, one.work and one.work.name)
                for key in name_keys(name or "")
            }
            groups = {squashed(one.group)}
            for index, keys in zip(indexes, ({*map(id_key, one.ids)}, names, groups), strict=True):
                for key in keys - {""}:
                    index[key].append(one)
        return indexes

    def _add_matched(self, work: Submission, match: Match) -> None:
        if not match.entries:
            self.members.append(Member(work.student, work, doubt=match.doubt))
        for entry in match.entries:
            group = work.student if _is_group(work, entry) else ""
            student = self._new_id(entry) if group else work.student
            self.members.append(Member(student, work, entry, group=group))

    def _add_missing(self, submissions: Sequence[Submission], matches: Sequence[Match]) -> None:
        claimed = {one.entry for one in self.members}
        entries = self._export.entries if self._export else ()
        missing = {e: Member(self._new_id(e), entry=e) for e in entries if e not in claimed}
        for work, match in zip(submissions, matches, strict=True):
            for entry in missing.keys() & match.maybe:
                missing[entry].notes.append(f"The work of `{work.student}` may be theirs.")
        self.members += missing.values()
        self._listed = list(self.members)

    def _put_on_top(self, work: Submission) -> None:
        holders = self.holders(work)
        if not holders:
            doubt = self._matcher.one(work).doubt if self._matcher else ""
            holders = [Member(self._free(work.student, work.site_id), doubt=doubt)]
            self.members += holders
        for one in holders:
            before = one.work
            if before and work.problem and not before.problem:
                one.notes.append(f"An added file doesn't count: {work.problem}")
                continue
            if not before and one.entry and _is_group(work, one.entry):
                one.group = work.student
            one.work, one.is_added, one.notes = _in_place_of(before, work), True, []
            if before and (before.score or 0) > (work.score or 0):
                one.notes.append(
                    f"The added `{work.file}` counts, though `{before.file}` scored more."
                )
        # Adding a file again with `--student` is how to say whose an unmatched one is.
        self.members = [
            one
            for one in self.members
            if one in holders or not (one.doubt and one.work and _is_same_file(one.work, work))
        ]

    def _new_id(self, entry: Entry) -> str:
        """The id that the site's download would have given."""
        site = self._export.site if self._export else LIST
        if site == "Canvas":
            return self._free(re.sub(r"\W", "", entry.name.lower()) or entry.site_id, entry.site_id)
        first, second = (entry.name, entry.site_id)[:: 1 if site == "Moodle" else -1]
        return self._free(first or second, entry.site_id)

    def _free(self, student: str, site_id: str | None) -> str:
        while student.casefold() in self._taken:
            student += f" ({site_id})" if site_id and site_id not in student else "+"
        self._taken.add(student.casefold())
        return student


def _is_test(member: Member) -> bool:
    return bool(member.entry and member.entry.is_test)


def _is_group(work: Submission, entry: Entry) -> bool:
    name = squashed(work.name or "")
    return bool(name) and name in map(squashed, entry.groups) and name != squashed(entry.name)


def _is_same_account(one: Submission, other: Submission) -> bool:
    """In Moodle, a group's id can equal a participant's."""
    same = bool(one.site_id) and (one.site, one.site_id) == (other.site, other.site_id)
    return same and (one.site != "Moodle" or one.name == other.name)


def _is_same_file(listed: Submission, added: Submission) -> bool:
    same_name = f"/{listed.file}".endswith(f"/{added.file}")
    return bool(added.file) and same_name and listed.code == added.code


def _in_place_of(before: Submission | None, work: Submission) -> Submission:
    """A file from outside the site says nothing of time, so what the site said still holds."""
    if not before or work.handed_in or work.reply_to:
        return work
    return replace(work, late=before.late, handed_in=before.handed_in, reply_to=before.reply_to)
