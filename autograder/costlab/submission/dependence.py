"""What a function depends on, where its source shows that. It only saves needless runs."""

from collections import defaultdict
from collections.abc import Iterator

from costlab_kit.judging import syntax

from .binding import ANY_NAME, INDIRECT
from .program import Program


class Dependence:
    def __init__(self, program: Program) -> None:
        self._parts = program.parts
        self._setters: dict[str, list[int]] = defaultdict(list)
        for number, part in enumerate(program.parts):
            for name in part.sets:
                self._setters[name].append(number)

    def needs(self, exercise: str, attempt: int, exercises: list[str]) -> set[str] | None:
        """The names that an attempt uses, if each is surely the same at every moment after it."""
        needed = syntax.reachable([exercise], self._used_by)
        is_steady = all(self._is_steady(name, attempt, exercises) for name in needed)
        return set(needed) if is_steady and ANY_NAME not in self._setters else None

    def _used_by(self, name: str) -> Iterator[str]:
        for at in self._setters.get(name, []):
            if self._is_plain_function(at, name):
                yield from self._parts[at].mentions

    def _is_steady(self, name: str, attempt: int, exercises: list[str]) -> bool:
        setters = self._setters.get(name, [])
        functions = [at for at in setters if self._is_plain_function(at, name)]
        imports = [at for at in setters if self._parts[at].is_import]
        is_ambiguous = functions and len(setters) > 1 and name not in exercises
        if len(functions + imports) < len(setters) or is_ambiguous or name in INDIRECT:
            return False
        return not setters or setters[-1] <= attempt

    def _is_plain_function(self, number: int, name: str) -> bool:
        part = self._parts[number]
        return part.statement.defines == name and not getattr(part.node, "decorator_list", None)
