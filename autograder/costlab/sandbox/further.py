"""What confined code has to be able to import, for an assignment's further libraries to work."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib import metadata

from costlab_kit.judging import syntax


def with_dependencies(libraries: Collection[str]) -> list[str]:
    """The top-level modules of these libraries, and of all that they require."""
    if not libraries:
        return []
    owners = {
        module: {_canonical(name) for name in names}
        for module, names in metadata.packages_distributions().items()
    }
    needed = syntax.reachable([n for one in libraries for n in owners.get(one, ())], _required_by)
    modules = {one for one, names in owners.items() if names & {*needed} and one.isidentifier()}
    return sorted({*libraries, *modules} - {"__pycache__"})


def pinned(libraries: Collection[str]) -> list[str]:
    """Requirements that install these libraries elsewhere, as they are here."""
    owners = metadata.packages_distributions() if libraries else {}
    names = {name for library in libraries for name in owners.get(library, ())}
    return [f"{name}=={metadata.version(name)}" for name in sorted(names)]


def _required_by(distribution: str) -> Iterator[str]:
    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires(distribution) or ():
            if "extra" not in requirement.partition(";")[2]:
                yield _canonical(re.split(r"[^\w.-]", requirement)[0])


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
