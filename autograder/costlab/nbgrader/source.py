"""Write a lesson as an nbgrader source notebook, and recognise its test cells again."""

import ast
import io
import re
import textwrap
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from nbgrader.utils import is_solution
from traitlets.config import Config

from costlab_kit.judging import syntax

from ..assignment import handout, kits
from ..assignment.catalogue import lessons
from ..assignment.model import Assignment
from ..assignment.reference import Reference
from ..submission.compiling import SET_UP
from . import in_kernel

OURS = Path(__file__).parent.parent
IN_KERNEL = """
    grading/versions nbgrader/in_kernel statement
    sandbox/mending sandbox/namespace sandbox/obstacles sandbox/stand_ins
    submission/binding submission/compiling submission/dependence submission/program
    submission/splitting
""".split()  # noqa: SIM905
CHECK = re.compile(r"""^lesson\.check\(["'](\w+)["']\)""", re.MULTILINE)
TABLE = re.compile(r"-- *:?\| *:?--")
TABLE_STYLE = (
    "\n\n<style>.text_cell_render table {margin: 1em 0} .text_cell_render :is(td, th) "
    "{padding: .2em .8em; border-bottom: 1px solid #ccc}</style>"
)
HIDDEN = """
### {begin}
# Only for courses without costlab's settings. The long word holds the hidden cases of `{owner}`.
from costlab.nbgrader.in_kernel import score
score(lesson, "{name}", "{packed}")
### {end}"""
ANY_HIDDEN = re.compile(
    r"\n### .*\n# Only for courses .*\nfrom costlab\S+ import score\n"
    r'score\(lesson, "\w+", "[\w+/=]+"\)\n### .*'
)


def notebook(assignment: Assignment, seed: int, config: Config) -> NotebookNode:
    """The course's `config` says how it marks solutions and hidden tests."""
    solutions, tests = ClearSolutions(config=config), ClearHiddenTests(config=config)

    def exercise(reference: Reference) -> list[NotebookNode]:
        name, (_, head, body, indent) = reference.name, reference.written
        # Outside the function, nbgrader would leave private helpers in the release.
        helpers = textwrap.indent(ast.unparse(syntax.parse(reference.helpers)), indent)
        begin, end = solutions.begin_solution_delimeter, solutions.end_solution_delimeter
        lines = [head, f"{indent}### {begin}", helpers, body, f"{indent}### {end}"]
        earlier = assignment.references[: assignment.names.index(name)]
        test = f'lesson.check("{name}")' + HIDDEN.format(
            begin=tests.begin_test_delimeter,
            owner=assignment.name,
            name=name,
            packed=in_kernel.pack(
                reference.cases.hidden(seed),
                assignment.set_up.source,
                [one.solution for one in earlier],
            ),
            end=tests.end_test_delimeter,
        )
        answer = v4.new_code_cell("\n".join(filter(None, lines)), id=name)
        return [
            _marked(answer, solution=True, locked=False),
            _marked(
                v4.new_code_cell(test, id=f"check-{name}"), grade=True, points=reference.points
            ),
        ]

    lesson = handout.notebook(assignment, exercise)
    _marked(next(cell for cell in lesson.cells if cell.id == "set-up"))
    space_tables(lesson.cells)
    return lesson


def space_tables(cells: Sequence[NotebookNode]) -> None:
    """nbgrader's pages give a table no style. Notebooks have their own, and ignore this one."""
    texts = [cell for cell in cells if cell.cell_type == "markdown" and not is_solution(cell)]
    if first := next((cell for cell in texts if TABLE.search(cell.source)), None):
        first.source = first.source.removesuffix(TABLE_STYLE) + TABLE_STYLE


def kit(assignment: Assignment) -> bytes:
    """The learner kit, and the modules of ours that a test cell needs."""
    packed = io.BytesIO(kits.packed(assignment))
    with zipfile.ZipFile(packed, "a") as archive:
        for package in sorted({Path("costlab", module).parent.as_posix() for module in IN_KERNEL}):
            archive.writestr(f"{package}/__init__.py", "")
        for module in IN_KERNEL:
            archive.writestr(f"costlab/{module}.py", (OURS / f"{module}.py").read_bytes())
    return packed.getvalue()


def assignment_in(code: str) -> str | None:
    """By the set-up, unless that has been unlocked, in which case nbgrader has no record of it."""
    if named := SET_UP.search(code):
        return named[1]
    if named := re.search(r"^# Only for courses .* `(.*)`", code, re.MULTILINE):
        return named[1]
    checked = {*CHECK.findall(code)}
    return next((name for name, one in lessons().items() if checked & {*one.names}), None)


def has_other_code(test: str) -> bool:
    """Whether a test cell does more than check one exercise."""
    rest = CHECK.sub("", ANY_HIDDEN.sub("", test), count=1)
    return any(line.partition("#")[0].strip() for line in rest.splitlines())


def _marked(cell: NotebookNode, **roles: Any) -> NotebookNode:
    read_only = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **read_only, **roles}
    return cell
