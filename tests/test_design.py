"""The folders show the design, and the engine knows no lesson."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import costlab
from helpers import ROOT

SOURCE = ROOT / "autograder"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
    if "templates" not in path.parts
}


def imports(path, package):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            named = (f"{module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else module for name in named)


GRAPH = {
    name: set(imports(path, ".".join(path.relative_to(SOURCE).parts[:-1]))) & MODULES.keys()
    for name, path in MODULES.items()
}


def used_by(package):
    own = (used for name in GRAPH if f"{name}.".startswith(f"{package}.") for used in GRAPH[name])
    return {".".join(used.split(".")[:2]) for used in own} - {package}


def test_no_files_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(MODULES)


def test_a_package_imports_only_those_above_it_in_the_manual():
    table = re.findall(
        r"^\| (`costlab(?:_kit)?\..*?) \|", (ROOT / "docs/development.md").read_text(), re.M
    )
    order = re.findall(r"`(.*?)`", " ".join(table))
    assert set(order) == {
        n for n, p in MODULES.items() if p.name == "__init__.py" and n.count(".") == 1
    }
    for place, package in enumerate(order):
        assert used_by(package) & set(order[place:]) == set(), package
    assert "costlab.sandbox" not in used_by("costlab.submission")
    assert not any(name.partition(".")[0] == "costlab" for name in used_by("costlab_kit"))


def test_the_lessons_use_the_public_api_alone():
    for path in (ROOT / "solutions").rglob("*.py"):
        assert {name for name in imports(path, "common") if "costlab" in name} <= {"costlab"}
    assert all(getattr(costlab, name).__name__ == name for name in costlab.__all__)


def test_the_engine_knows_nothing_of_the_lessons():
    known = re.compile(r"\b(?:[xy]_train|linprog|seven|theta\d)\b")
    assert [name for name, path in MODULES.items() if known.search(path.read_text("utf-8"))] == []
