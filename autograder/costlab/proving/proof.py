"""Prove that an assignment can be handed out: what must hold, and what its author should know."""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nbformat import NotebookNode, v4

from costlab_kit.diagnosis.advice import explain
from costlab_kit.judging import syntax, values, wording
from costlab_kit.judging.model import Outcome
from costlab_kit.judging.verdict import settle_all
from costlab_kit.notebook.live import Live

from ..assignment import handout, kits, public
from ..assignment.folder import LESSON, AuthorError, place
from ..assignment.model import Assignment
from ..assignment.reference import Reference
from ..grading.grader import Grader
from ..submission.program import Program
from . import rehearsal

SECONDS_TO_REHEARSE = 120
SHORTEST_SECRET = 12  # letters; `return x` turns up anywhere


def prove(assignment: Assignment) -> list[str]:
    """Raises for a flaw that would harm a student. Returns remarks on the lesser ones."""
    with Grader(assignment, seed=0, confinement="preferred") as grader:
        return prove_with(grader)


def prove_with(grader: Grader) -> list[str]:
    assignment = grader.assignment
    notebook, kit = handout.notebook(assignment), kits.packed(assignment)
    _prove_stubs(grader, notebook)
    _prove_no_answer(assignment, notebook)
    _rehearse(assignment, kit)
    remarks = [remark for one in assignment.references for remark in _on_cases(one, grader)]
    return [*remarks, *_on_lesson(assignment, notebook)]


def _prove_stubs(grader: Grader, notebook: NotebookNode) -> None:
    assignment = grader.assignment
    code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    with grader.running(Program(code, assignment.set_up.libraries)) as subject:
        verdicts = settle_all([one.exercise for one in assignment.references], subject, {})
    for reference, verdict in zip(assignment.references, verdicts, strict=True):
        if verdict.status != "not_attempted":
            raise reference.error(
                f"the untouched handout counts as an attempt at `{reference.name}`. Does a cell "
                f"of `{LESSON}` define it, or does its `def` line need something private?"
            )


def _prove_no_answer(assignment: Assignment, notebook: NotebookNode) -> None:
    stored = json.loads(kits.practice_file(assignment))
    tests = [
        test
        for entry in stored["exercises"]
        for test in (
            entry["accept"],
            entry["cost"],
            *(s[key] for s in entry["symptoms"] for key in ("inputs", "result")),
        )
    ]
    stubs = {reference.stub for reference in assignment.references}
    cells = [c.source for c in notebook.cells if c.cell_type == "code" and c.source not in stubs]
    code = "\n".join(filter(None, [*cells, stored["pictures"], *tests]))
    for reference in assignment.references:
        if _holds_the_answer(code, reference):
            raise reference.error(f"the handout's code holds the answer to `{reference.name}`.")
        used = {name.id for name in syntax.outside_names(reference.node)}
        for helper in used.intersection(assignment.set_up.helpers):
            raise reference.error(
                f"`{helper}` is part of this answer, but would go to students with a provided "
                "function. If they may have it, put `@provide` above it."
            )


def _holds_the_answer(text: str, reference: Reference) -> bool:
    answer, text = (re.sub(r"#.*|\s", "", one) for one in (reference.written.body, text))
    return len(answer) >= SHORTEST_SECRET and bool(
        re.search(rf"{re.escape(answer)}(?![-+*/.\[(])", text)
    )


def _rehearse(assignment: Assignment, kit: bytes) -> None:
    def solved(reference: Reference) -> list[NotebookNode]:
        return [v4.new_code_cell(reference.solution), *handout.exercise_cells(reference)[1:]]

    notebook = handout.notebook(assignment, solved)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    cells += [f'lesson.show("{name}")' for name in public.pictures(assignment)]  # solved, this time
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, kits.name_for(assignment)).write_bytes(kit)
        Path(folder, "cells.json").write_text(json.dumps(cells))
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-X", "utf8", rehearsal.__file__],
                cwd=folder,
                env=os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": folder},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS_TO_REHEARSE,
            )
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            problem = (said or "It ends Python") if done.returncode else ""
        except subprocess.TimeoutExpired:
            problem = f"It takes more than {SECONDS_TO_REHEARSE} seconds"
    if problem:
        raise AuthorError(
            f"{place(assignment.folder.path)}: the solved handout doesn't run as a student has "
            f"it, without costlab or this folder. {problem.rstrip('.')}."
        )


def _on_cases(reference: Reference, grader: Grader) -> Iterator[str]:
    exercise, hidden = reference.exercise, grader.hidden[reference.name]
    where, cases = (
        place(reference.module.path, reference.cases.declared_at),
        [*exercise.cases, *hidden],
    )
    if not hidden:
        yield (
            f"{where}: `{exercise.name}` has no hidden cases, so a table of the public results "
            "would pass. Add `inputs`."
        )
    constant = Outcome(cases[0].gives)
    if all(exercise.right(case, constant) for case in cases):
        shown = wording.value(constant.value)
        yield f"{where}: always returning {shown} would pass `{exercise.name}`."
    for case in cases:
        if any(type(one) is float and not math.isfinite(one) for one in values.leaves(case.gives)):
            call = wording.call(exercise.name, case.args)
            yield f"{where}: `{call}` gives {wording.value(case.gives)}, and so must every answer."
            break
    yield from (f"{where}: {flaw}" for flaw in misnamed_mistakes(reference))


def misnamed_mistakes(reference: Reference) -> Iterator[str]:
    """Each known mistake has to get its own message, from the practice cases alone."""
    for mistake in reference.mistakes:
        subject = Live({reference.name: partial(mistake.function)})
        result = explain(settle_all([reference.exercise], subject, {})[0])
        if result.status == "passed":
            yield f"the mistake `{mistake.label}` passes. Add an example that shows it."
        elif result.mistake != mistake.label or mistake.advice not in result.message:
            yield (
                f"the mistake `{mistake.label}` gets another message. Add an example that tells "
                f"it apart. The message: {result.message}"
            )


def _on_lesson(assignment: Assignment, notebook: NotebookNode) -> Iterator[str]:
    where = place(assignment.folder.path / LESSON)
    for name in handout.unused_markers(assignment):
        unknown = wording.unknown("exercise", name, assignment.names)
        yield f"{where}: `# exercise: {name}` is left out, but the text about it is not. {unknown}"
    pictures = public.pictures(assignment)
    known = {"show": ("picture", pictures), "ask": ("question", public.questions(assignment))}
    text = "\n".join(cell.source for cell in notebook.cells)
    for verb, name in re.findall(r"""^lesson\.(show|ask)\(["'](.*)["']\)""", text, re.MULTILINE):
        if name not in known[verb][1]:
            yield f"{where}: {wording.unknown(known[verb][0], name, known[verb][1])}"
    for name, picture in pictures.items():
        if gone := [one for one in picture.needs if one not in assignment.names]:
            yield f"The picture `{name}` needs {wording.series(gone)}, and is drawn without it."
    words_only = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    for link in handout.LINK.finditer(words_only):
        if not re.match(r"\w+:|#|//", link["target"]):
            yield f"{where}: `{link['target']}` is not in the handout, so hand it out too."
    for reference in assignment.references:
        private = reference.excerpt.names.keys() - {*assignment.set_up.names, *assignment.names}
        for name in sorted(private.intersection(re.findall(r"\w{3,}", reference.written.head))):
            yield f"The stub of `{reference.name}` mentions `{name}`, which is not provided."
        words = [
            text,
            *reference.declared.hints,
            *(one.advice for one in reference.declared.mistakes),
        ]
        if any(_holds_the_answer(line.replace("#", ""), reference) for line in words):
            yield f"The handout's text or hints spell out the answer to `{reference.name}`."
