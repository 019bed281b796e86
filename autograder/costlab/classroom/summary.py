"""What a class's results add up to."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from costlab_kit.judging.model import Result

from ..assignment.model import Assignment
from ..grading.results import Submission

UNCONFINED = (
    "This run was unconfined: students' code could read and change anything that you can, "
    "including the hidden inputs and these results."
)
MOST_BARS = 25


@dataclass
class Group:
    """Students who failed an exercise in the same way. The first of them is the example."""

    exercise: str
    label: str | None
    message: str
    reteach: str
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
        """How many students reached each whole number of points, or each step of several."""
        step = math.ceil(self.max_score / MOST_BARS) or 1
        counts = Counter(int(score // step) * step for score in self.scores)
        return {points: counts[points] for points in range(0, int(self.max_score) + 1, step)}

    def _reteach(self, result: Result) -> str:
        declared = self.assignment.reference(result.name).declared
        authors = [one.reteach for one in declared.mistakes if one.label == result.mistake]
        return next(filter(None, [*authors, result.reteach]), declared.reteach)

    def _grouped(self, key: Callable[[Result], str | None]) -> list[Group]:
        groups: dict[tuple[str, str], Group] = {}
        for submission in self.submissions:
            for result in submission.exercises:
                if result.status == "failed" and (kind := key(result)):
                    code = self._code.get((submission.student, result.name), "")
                    first = Group(
                        result.name, result.mistake, result.message, self._reteach(result), code
                    )
                    groups.setdefault((result.name, kind), first).students.append(submission)
        return sorted(groups.values(), key=lambda group: -len(group.students))
