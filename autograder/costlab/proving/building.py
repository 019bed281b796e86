"""`costlab build`: prove an assignment, say where its cases are weak, and write its handout."""

from pathlib import Path

from ..assignment import handout, kits
from ..assignment.model import Assignment
from ..errors import CostlabError
from ..grading.grader import Grader
from ..output import require_folder
from . import mutants, proof


def build(assignment: Assignment, out: Path) -> str:
    """Returns what was done, for the author to read."""
    notebook, kit = out / f"{assignment.name}.ipynb", out / kits.name_for(assignment)
    require_folder(out)
    if assignment.folder.path.is_relative_to(out.resolve()):
        raise CostlabError(
            f"`{out}` holds the answers, so it can't be handed out. Choose another `--out`."
        )
    if handout.is_edited(notebook):
        raise CostlabError(f"`{notebook}` may hold work, which would be lost. Move it away first.")
    with Grader(assignment, seed=0, confinement="preferred") as grader:
        if assignment.published:  # the grader takes such a one on trust
            assignment.check()
            grader.prove_references()
        remarks = proof.prove_with(grader)
        tried, passing, too_slow = mutants.survey(grader)
        lines = [f"Proved `{assignment.name}`, worth {assignment.max_score:g} points:"]
        for one in assignment.references:
            practice, hidden = len(one.exercise.cases), len(grader.hidden[one.name])
            lines.append(f"  `{one.name}`: {practice} practice and {hidden} hidden cases")
    lines += remarks
    lines += [f"`{name}` is too slow to try with small edits." for name in too_slow]
    if passing:
        lines.append(
            f"Of {tried} small edits to the references, {len(passing)} would pass. For each that "
            "makes the answer wrong, add an example that shows it:"
        )
        lines += [f"  {mutant}" for mutant in passing]
    elif tried:
        lines.append(f"The cases catch every small edit to the references ({tried} tried).")
    out.mkdir(parents=True, exist_ok=True)
    kit.write_bytes(kits.packed(assignment))
    notebook.write_bytes(handout.sealed(handout.notebook(assignment)))
    return "\n".join([*lines, f"Hand out `{notebook}` and `{kit}`."])
