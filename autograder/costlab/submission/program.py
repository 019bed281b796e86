"""A learner's cells as compiled top-level statements, and the moments between them that count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from costlab_kit.judging import syntax
from costlab_kit.judging.model import Definition

from ..statement import Statement
from .binding import ANY_NAME, INDIRECT
from .compiling import EVERY_EXERCISE, Check, Part, Setting, compiled_cell


class Program:
    def __init__(
        self,
        cells: Iterable[str],
        libraries: Collection[str] = (),
        provided: Collection[str] = (),
        demonstrations: Collection[str] = (),
    ) -> None:
        """See `Setting`. The `demonstrations` are the code cells of the lesson's own text."""
        self.libraries = libraries
        self.statements: list[Statement] = []
        self.parts: list[Part] = []  # one for each statement
        self.sources: dict[str, list[str]] = {}
        # A moment is the number of statements that have run.
        self._checks: dict[str, list[int]] = defaultdict(list)
        self._cell_ends: list[int] = []
        setting, compiled = Setting(tuple(libraries), tuple(provided)), []
        own: list[Part] = []
        shown: list[Part] = []
        for source in cells:
            compiled.append(cell := compiled_cell(source, setting))
            parts = (item for item in cell.items if isinstance(item, Part))
            (shown if source.strip() in demonstrations else own).extend(parts)
            setting = cell.setting
            self.sources |= cell.sources
        idle = _unused(shown, own)
        for number, cell in enumerate(compiled):
            for item in cell.items:
                if isinstance(item, Check):
                    self._checks[item.exercise].append(len(self.parts))
                elif item not in idle:
                    self.parts.append(item)
                    self.statements.append(item.statement._replace(cell=number))
            self._cell_ends.append(len(self.parts))

    def attempts(self) -> dict[str, Definition | None]:
        """The last definition of each function, stubs aside; None for one that doesn't parse."""
        return {name: part.definition for name, part in self.attempted_parts().items()}

    def attempted_parts(self) -> dict[str, Part]:
        written = (part for part in self.parts if not part.statement.is_stub)
        return {part.statement.defines: part for part in written if part.statement.defines}

    def moments(self, name: str, attempt: int) -> list[int]:
        """The end; the learner's checks; and just after the `attempt`'s cell and its statement."""
        checks = sorted(
            at for at in self._checks[name] + self._checks[EVERY_EXERCISE] if at > attempt
        )
        after = self._cell_ends[self.statements[attempt].cell], attempt + 1
        return sorted({len(self.statements), *checks[:1], *checks[-3:], *after}, reverse=True)


def _unused(shown: Sequence[Part], own: Sequence[Part]) -> set[Part]:
    """The demonstrations that needn't run, as the learner's code has no use for what they set."""

    def setters(names: Iterable[str]) -> Iterator[Part]:
        wanted = {*names, ANY_NAME}
        return (part for part in shown if part.sets & wanted)

    if any(INDIRECT.intersection(part.mentions) and ANY_NAME in part.sets for part in own):
        return set()
    mentioned = (name for part in own for name in part.mentions)
    used = syntax.reachable(setters(mentioned), lambda part: setters(part.mentions))
    # Any statement may go on to change data, without setting its name.
    has_data = not all(part.is_import or part.statement.defines for part in used)
    return set() if has_data else {*shown} - {*used}
