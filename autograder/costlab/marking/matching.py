"""Which student of the export each submission is from. In doubt, it is nobody's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..grading.results import Submission
from ..text import some
from .export import LIST, Entry, Export
from .names import Index, id_key, name_keys, squashed, words

SITE_ID, OTHER_ID, NAME = range(3)  # the evidence for a match, strongest first
NO_NAMES = "The export has no names to match it by. Export it with names."


class Match(NamedTuple):
    entries: Sequence[Entry] = ()  # several for a group
    evidence: int = NAME
    doubt: str = ""  # why there are none
    maybe: Sequence[Entry] = ()


class Matcher:
    def __init__(self, export: Export, everyone: Iterable[Submission]) -> None:
        self._site = export.site
        self._by_site_id = {id_key(entry.site_id): entry for entry in export.entries}
        self._by_id = Index(export.entries, lambda one: map(id_key, one.ids))
        self._by_name = Index(export.entries, lambda one: name_keys(one.name))
        self._by_group = Index(export.entries, lambda one: map(squashed, one.groups))
        self._has_names = any(one.name for one in export.entries)
        # A list may have the site's ids, or others, such as student numbers.
        self._lists_site_ids = any(
            self._by_id.find(id_key(one.site_id))
            for one in everyone
            if one.site in ("Canvas", "Blackboard") and one.site_id
        )

    def all(self, submissions: Sequence[Submission]) -> list[Match]:
        """An entry that several submissions claim goes to the strongest claim, if there is one."""
        matches = list(map(self._one, submissions))
        claims: dict[Entry, list[int]] = defaultdict(list)
        for at, match in enumerate(matches):
            for entry in match.entries:
                claims[entry].append(at)
        settled = list(matches)
        for entry, rivals in claims.items():
            for at in rivals:
                others = [other for other in rivals if other != at]
                if any(matches[other].evidence <= matches[at].evidence for other in others):
                    named = some(submissions[other].student for other in others)
                    doubt = f"It fits {_shown([entry])} in the export, but so does {named}."
                    settled[at] = Match(doubt=doubt, maybe=[entry])
        return settled

    def _one(self, work: Submission) -> Match:
        site_id = id_key(work.site_id or "")
        own = self._by_site_id.get(site_id) if site_id else None
        if work.site == self._site == "Moodle":
            return self._in_moodle(work, own)
        if own and (work.site or LIST) == self._site:
            return Match([own], SITE_ID)
        if work.site == self._site != "Brightspace":  # whose download has no id of the export's
            return Match(doubt=f"The export has nobody with the id `{work.site_id}`.")
        name = work.name or work.student
        named = self._by_name.find(*name_keys(name))
        has_id = work.site in ("Canvas", "Blackboard") and self._site == LIST
        if has_id or not work.site:
            found = self._by_id.find(site_id or id_key(work.student))
            if found and work.name and named and not {*named} & {*found}:
                doubt = f"Its id is that of {_shown(found)}, but its name that of {_shown(named)}."
                return Match(doubt=doubt, maybe=[*found, *named])
            if found:
                return _unique(found, OTHER_ID)
            if has_id and self._lists_site_ids:
                return Match(doubt=f"The list has nobody with the id `{work.site_id}`.")
        if not named and (found := self._with_id_in(name)):
            return _unique(found, OTHER_ID)
        if not named and not self._has_names:
            return Match(doubt=NO_NAMES)
        return _unique(named, NAME)

    def _with_id_in(self, name: str) -> list[Entry]:
        """Some sites add an id to the name. A login may be a first name, so both have to fit."""
        parts = map(id_key, re.split(r"[\s(),\[\]_]+", name))
        return [
            entry
            for entry in self._by_id.find(*parts)
            if {*words(entry.name)} <= {*words(name)}
            and (entry.name or any(map(str.isdigit, entry.site_id)) or " - " in name)
        ]

    def _in_moodle(self, work: Submission, own: Entry | None) -> Match:
        """A group's id can equal a participant's, so the name has to fit too."""
        if own and (not work.name or _is_called(own, work.name)):
            return Match([own], SITE_ID)
        if members := self._by_group.find(squashed(work.name or "")):
            return Match(members, OTHER_ID)
        if own and not own.name:
            return Match(doubt=NO_NAMES)
        if own:
            return Match(doubt=f"Its id is that of {_shown([own])}, who has another name.")
        return Match(doubt="The export has nobody with its id, and no group with its name.")


def _is_called(entry: Entry, name: str) -> bool:
    """Blind marking has a word in place of the name. Some downloads put the group before it."""
    if squashed(name) == squashed(entry.other_ids[0]).removesuffix(entry.site_id):
        return True
    with_group = {squashed(f"{group} {entry.name}") for group in entry.groups if entry.name}
    return bool(name_keys(name) & (name_keys(entry.name) | with_group))


def _unique(found: Sequence[Entry], evidence: int) -> Match:
    if len(found) > 1:
        return Match(doubt=f"It fits several in the export: {_shown(found)}.", maybe=found)
    return Match(found, evidence, "" if found else "The export has nobody with its id or name.")


def _shown(entries: Sequence[Entry]) -> str:
    shown = (
        " ".join(filter(None, (one.name, one.site_id and f"({one.site_id})"))) for one in entries
    )
    return some(shown)
