"""What confined code has to be able to import, for an assignment's further libraries to work."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from costlab_kit.judging import syntax


def with_dependencies(libraries: Collection[str]) -> list[str]:
    """The top-level modules of these libraries, and of all that they require."""
    if not libraries:
        return []
    from importlib import metadata  # slow to import, and the lessons need none of this

    owners = {
        module: {_canonical(name) for name in names}
        for module, names in metadata.packages_distributions().items()
    }
    needed = syntax.reachable([n for one in libraries for n in owners.get(one, ())], _required_by)
    modules = {one for one, names in owners.items() if names & {*needed} and one.isidentifier()}
    return sorted({*libraries, *modules} - {"__pycache__"})


def _required_by(distribution: str) -> Iterator[str]:
    from importlib import metadata

    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires(distribution) or ():
            if "extra" not in requirement.partition(";")[2]:
                yield _canonical(re.split(r"[^\w.-]", requirement)[0])


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
