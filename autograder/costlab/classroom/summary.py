"""What a class's results add up to."""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from costlab_kit.model import Result

from ..authoring import Assignment
from ..results import Submission

UNCONFINED = (
    "This run was unconfined: students' code could read and change anything that you can, "
    "including the hidden inputs and these results."
)
# For the mistakes that the judge names in any exercise. The others have their author's topic.
PYTHON_TOPICS = {
    "Returning a value: `return` against `print`, on every path, once the work is done.": (
        "prints-instead no-return returns-none returns-text missing-branch leftover-raise"
    ),
    "Indentation decides what happens before, inside and after a loop.": (
        "return-in-loop step-inside-loop step-after-loop reset-in-loop overwrites-total not-reset "
        "stale-value indentation"
    ),
    "Counting from 0: a formula's i = 1 to m is Python's `range(m)`.": (
        "skips-first skips-last one-too-far index-out-of-range value-as-index"
    ),
    "A function works from its arguments, not from the lesson's data or other outside values.": (
        "uses-lesson-data outside-variable constant-result ignores-argument overwrites-argument "
        "fixed-count seven-examples keeps-state parameter-order hides-function"
    ),
    "From a formula to Python: `*` for every product, `**` for powers, `abs` for bars.": (
        "implicit-multiplication bars-for-abs caret-for-power calls-a-value pasted-symbol "
        "wrong-grouping comma-for-minus"
    ),
    "Names and values: a result has to be stored, and assigning an array doesn't copy it.": (
        "changes-argument alias-not-copy shared-rows discarded-result"
    ),
    "Keeping every digit: round only for display, and know `/` from `//` and floats from ints.": (
        "rounded truncated floor-division integer-array imprecise"
    ),
    "Names and imports: a name has to be defined, imported and spelled the same way.": (
        "undefined-name unset-variable bad-import no-such-function other-library wrong-parameters "
        "wrong-arguments argument-order function-not-called returns-function"
    ),
    "Reading a syntax error: colons, brackets, and `=` against `==`.": (
        "syntax-error missing-colon unbalanced-brackets misplaced-equals"
    ),
    "Which names hold one number and which an array, and of what shape.": (
        "number-as-array array-as-number not-a-count too-many-axes mismatched-lengths unpacking "
        "list-arithmetic extra-brackets wrong-axis shape-needs-brackets no-such-attribute"
    ),
    "Perhaps nothing: these answers may work on the student's machine. See the notes below.": (
        "newer-python older-numpy not-permitted needs-skipped-line"
    ),
    "Loops that end: prefer `for` when the number of passes is known.": (
        "endless-loop too-slow too-much-memory"
    ),
}


@dataclass
class Group:
    """Students who failed an exercise in the same way. The first of them is the example."""

    exercise: str
    label: str | None
    message: str
    code: str
    students: list[Submission] = field(default_factory=list)


class Summary:
    def __init__(
        self,
        assignment: Assignment,
        submissions: Sequence[Submission],
        code: Mapping[tuple[str, str], str],  # of each failed (student, exercise)
        confined: bool,
        notes: Sequence[str],  # on the class as a whole
    ) -> None:
        self.assignment, self.submissions, self._code = assignment, submissions, code
        self.notes = [*([] if confined else [UNCONFINED]), *notes]
        self.set_aside: list[str] = []  # where earlier results were kept, and why
        self.max_score = assignment.max_score
        self.scores = [one.score for one in submissions if one.score is not None]
        self.mean = statistics.fmean(self.scores or [0])
        self.median = statistics.median(self.scores or [0])
        self.statuses: dict[str, Counter[str]] = {name: Counter() for name in assignment.names}
        for submission in submissions:
            for result in submission.exercises:
                self.statuses[result.name][result.status] += 1
        self.mistakes = self._grouped(lambda result: result.mistake)
        self.unexplained = self._grouped(lambda result: result.behaviour)
        flagged = [one for one in submissions if one.problem or one.notes]
        self.attention = sorted(flagged, key=lambda one: not one.problem)

    @property
    def distribution(self) -> dict[int, int]:
        """How many students reached each whole number of points."""
        counts = Counter(map(int, self.scores))
        return {points: counts[points] for points in range(int(self.max_score) + 1)}

    def reteach(self, group: Group) -> str:
        task = self.assignment.tasks[self.assignment.names.index(group.exercise)]
        topics = [slip.reteach for slip in task.mistakes if slip.label == group.label]
        topics += [
            topic for topic, labels in PYTHON_TOPICS.items() if group.label in labels.split()
        ]
        return next(filter(None, topics), task.reteach)

    def _grouped(self, key: Callable[[Result], str | None]) -> list[Group]:
        groups: dict[tuple[str, str], Group] = {}
        for submission in self.submissions:
            for result in submission.exercises:
                if result.status == "failed" and (kind := key(result)):
                    code = self._code.get((submission.student, result.name), "")
                    first = Group(result.name, result.mistake, result.message, code)
                    groups.setdefault((result.name, kind), first).students.append(submission)
        return sorted(groups.values(), key=lambda group: -len(group.students))
