"""Whom an instructor means by an id or a name that they type."""

import re
from collections.abc import Sequence

from ..errors import CostlabError
from ..text import some
from .member import Member
from .names import Index, id_key, name_keys, nearest, squashed

WITH_ID = re.compile(r"(?P<name>.+) \((?P<id>[^()]+)\)")


class Directory:
    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._by_id = Index(members, lambda one: map(id_key, one.ids))
        self._by_name = Index(members, lambda one: one.name_keys)
        self._by_group = Index(
            members, lambda one: map(squashed, one.entry.groups if one.entry else ())
        )

    def with_id(self, *ids: str) -> list[Member]:
        """Unmatched work may bear the id of someone in the export, who has the better claim."""
        found = self._by_id.find(*map(id_key, ids))
        return [one for one in found if one.entry] or found

    def named(self, text: str) -> list[Member]:
        """One student, the members of a group, or nobody. Raises if it is unclear."""
        found = self.with_id(text)
        if not found and (both := WITH_ID.fullmatch(text)):
            namesakes = self._by_name.find(*name_keys(both["name"]))
            found = [one for one in self.with_id(both["id"]) if one in namesakes]
        found = found or self._by_name.find(*name_keys(text))
        found = [one for one in found if one.student == text and not one.id_is_name] or found
        group = self._by_group.find(squashed(text))
        if found[1:] or (found and group and found != group):
            options = some(map(self._own_id, dict.fromkeys([*found, *group])))
            raise CostlabError(f"`{text}` could be any of {options}. Write one of those.")
        return found or group

    def require(self, text: str) -> list[Member]:
        if not (found := self.named(text)):
            raise CostlabError(f"There is no student called `{text}`. {self.hint(text)}")
        return found

    def hint(self, text: str) -> str:
        known = (name for one in self._members for name in (*one.ids, one.name, one.student))
        return nearest(text, filter(None, known))

    def _own_id(self, member: Member) -> str:
        own = (one for one in member.ids if not self._by_group.find(squashed(one))[1:])
        return next((one for one in own if self.with_id(one) == [member]), member.label)
