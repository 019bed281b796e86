"""Whom an instructor means by an id or a name that they type."""

import re
from collections.abc import Sequence

from ..errors import CostlabError
from ..text import some
from .names import Index, id_key, name_keys, nearest, squashed
from .people import Member

WITH_ID = re.compile(r"(?P<name>.+) \((?P<id>[^()]+)\)")


class Directory:
    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self._by_id = Index(members, lambda one: map(id_key, one.ids))
        self._by_name = Index(members, _name_keys)
        self._by_group = Index(
            members, lambda one: map(squashed, one.entry.groups if one.entry else ())
        )

    def named(self, text: str) -> list[Member]:
        """One student, the members of a group, or nobody. Raises if it is unclear."""
        found = self._by_id.find(id_key(text))
        if not found and (both := WITH_ID.fullmatch(text)):
            namesakes = self._by_name.find(*name_keys(both["name"]))
            found = [one for one in self._by_id.find(id_key(both["id"])) if one in namesakes]
        found = found or self._by_name.find(*name_keys(text))
        found = [one for one in found if one.student == text and not one.id_is_name] or found
        group = self._by_group.find(squashed(text))
        if found[1:] or (found and group and found != group):
            options = some(one.ids[0] for one in dict.fromkeys([*found, *group]))
            raise CostlabError(f"`{text}` could be any of {options}. Write one of those.")
        return found or group

    def require(self, text: str) -> list[Member]:
        if not (found := self.named(text)):
            raise CostlabError(f"There is no student called `{text}`. {self.hint(text)}")
        return found

    def hint(self, text: str) -> str:
        known = (name for one in self._members for name in (*one.ids, one.name, one.student))
        return nearest(text, filter(None, known))


def _name_keys(member: Member) -> set[str]:
    sent_as = member.work.name if member.work and not member.group else None
    return name_keys(member.name or "") | name_keys(sent_as or "")
