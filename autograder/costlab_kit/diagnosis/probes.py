"""Look for a pattern in how the numbers differ from the right ones."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..model import Args, Case, Cause, Pair
from ..verdict import rounding_places
from .evidence import Evidence

FACTORS: dict[str, Callable[[int], float]] = {
    "of the opposite sign": lambda m: -1,
    "twice what it should be": lambda m: 2,
    "half what it should be": lambda m: 0.5,
    "m times too large, m being the number of examples": lambda m: m,
    "m times too small, m being the number of examples": lambda m: 1 / m,
    "2m times too large, m being the number of examples": lambda m: 2 * m,
    "2m times too small, m being the number of examples": lambda m: 0.5 / m,
    "m/2 times what it should be, m being the number of examples": lambda m: m / 2,
    "2/m times what it should be, m being the number of examples": lambda m: 2 / m,
    "m² times too large, as if multiplied by m instead of divided": lambda m: m * m,
    "100 times too large, like a percentage": lambda m: 100,
}
EVERY_PART = slice(None)


def _numbers(
    pairs: Sequence[Pair], part: slice = EVERY_PART
) -> Iterator[tuple[Case, float, float]]:
    for case, outcome in pairs:
        for got, want in zip(outcome.numbers[part], case.want.numbers[part], strict=True):
            yield case, got, want


def _mostly_comparable(evidence: Evidence) -> list[Pair]:
    """The comparable cases, if they include the failure on show and are enough to go by."""
    case, got = evidence.wrong[0]
    enough = got.shape == case.want.shape and len(evidence.comparable) * 2 > len(evidence.pairs)
    return evidence.comparable if enough else []


def constant(evidence: Evidence) -> Cause | None:
    first, *others = evidence.outcomes
    if not first.numbers or first.other or any(got.numbers != first.numbers for got in others):
        return None
    return Cause(
        "constant-result",
        "Every call gives this same result, whatever the arguments are. The result has to be "
        "worked out from the arguments: a number typed in fits one example only.",
    )


def not_finite(evidence: Evidence) -> Cause | None:
    case, got = evidence.wrong[0]
    if all(map(math.isfinite, got.numbers)):
        return None
    where = f" In this call {case.kind}." if case.kind else ""
    return Cause(
        "not-finite",
        "`nan` and `inf` come from dividing by zero, from the root of a negative number, or from "
        f"a starting value that is never replaced, and they spread to all that uses them.{where}",
    )


def rounded(evidence: Evidence) -> Cause | None:
    pairs = _mostly_comparable(evidence)
    places = rounding_places(pairs)
    if places is not None:
        to = f"{places} decimal place{'s' * (places > 1)}" if places else "a whole number"
        return Cause(
            "rounded",
            f"That is the right result, rounded to {to}. Return it unrounded; round only what "
            "you print.",
        )
    if pairs and all(
        got % 1 == 0 and (abs(got - want) <= 1 or abs(want) > 1e9)
        for _, got, want in _numbers(pairs)
    ):
        return Cause(
            "truncated",
            "The fraction has been cut off, leaving a whole number. `int`, `//` and storing "
            "into an array of integers all do that.",
        )
    return None


def rearranged(evidence: Evidence) -> Cause | None:
    pairs, parts = _mostly_comparable(evidence), evidence.exercise.parts
    if not pairs:
        return None
    if parts:
        flipped = [(c, type(got)(got.shape, got.numbers[::-1])) for c, got in pairs]
        if all(evidence.exercise.right(*pair) for pair in flipped):
            return Cause(
                "swapped-results",
                f"Both numbers are right, but in the other order: `{parts[0]}` comes first, "
                f"then `{parts[1]}`.",
            )
    elif all(
        case.close(a, b)
        for case, got in pairs
        for a, b in zip(sorted(got.numbers), sorted(case.want.numbers), strict=True)
    ):
        return Cause(
            "wrong-order",
            "The right numbers are all there, but in the wrong places. Keep them in the order "
            "of the arguments, and check which loop is the outer one.",
        )
    return None


def common_factor(pairs: Sequence[Pair], part: slice = EVERY_PART) -> str | None:
    for words, factor in FACTORS.items():
        if all(
            case.close(got / factor(np.size(case.args[0])), want, 1e-7)
            for case, got, want in _numbers(pairs, part)
        ):
            return words
    return None


def scaled(evidence: Evidence) -> Cause | None:
    pairs = _mostly_comparable(evidence)
    if not pairs:
        return None
    advice = "Check the signs, and what you multiply and divide by."
    if factor := common_factor(pairs):
        return Cause("wrong-factor", f"The result is always {factor}. {advice}")
    findings = []
    for position, name in enumerate(evidence.exercise.parts):
        part = slice(position, position + 1)
        right = all(case.close(got, want) for case, got, want in _numbers(pairs, part))
        factor = "right" if right else common_factor(pairs, part)
        findings.append(factor and f"`{name}` is always {factor}")
    if findings and all(findings):
        return Cause("wrong-factor", f"{'; '.join(map(str, findings))}. {advice}")
    return None


def shifted(evidence: Evidence) -> Cause | None:
    if not (pairs := _mostly_comparable(evidence)):
        return None
    _, got, want = min(_numbers(pairs), key=lambda found: found[0].floor or math.inf)
    offset = got - want
    if offset and all(case.close(got - offset, want) for case, got, want in _numbers(pairs)):
        return Cause(
            "constant-offset",
            f"The result is always too {'high' if offset > 0 else 'low'} by {abs(offset):.3g}. "
            "Look for a number that gets added, or a total that doesn't start from nothing.",
        )
    return None


def imprecise(evidence: Evidence) -> Cause | None:
    pairs = _mostly_comparable(evidence)
    if len(evidence.wrong) * 2 > len(pairs) > 0 and all(
        abs(got - want) <= 1e-5 * abs(want) + 1e6 * case.floor
        for case, got, want in _numbers(pairs)
    ):
        return Cause(
            "imprecise",
            "The result is close, but only to about six digits. Precision is lost on the way, "
            "as happens with `float32` or a shortened number.",
        )
    return None


def _all_numbers(args: Args) -> np.ndarray:
    return np.abs(np.hstack(args))


def _huge(args: Args) -> bool:
    """Values that are large but close together test tolerances, not limits, and don't count."""
    return np.ptp(args[1]) > 1e5 or _all_numbers(args).max() > 1e11


TRAITS: dict[Cause, Callable[[Args], bool | np.bool_]] = {
    Cause(
        "one-example",
        "It goes wrong only when there is a single example, which is a valid data set too.",
    ): lambda args: isinstance(args[0], np.ndarray) and len(args[0]) == 1,
    Cause(
        "repeated-values",
        "It goes wrong only when examples share a value. Each example counts, even a repeat; "
        "sets, dictionaries and looking up by value all merge them.",
    ): lambda args: np.unique(args[0]).size < np.size(args[0]),
    Cause(
        "seven-examples",
        "It is right only for seven examples, as in the lesson. Take the number of examples "
        "from the arrays that are passed in.",
    ): lambda args: isinstance(args[0], np.ndarray) and len(args[0]) != 7,
    Cause(
        "many-examples",
        "It goes wrong only on a large data set. Look for a fixed limit on the number of "
        "examples, or for a step that treats long arrays differently.",
    ): lambda args: np.size(args[0]) > 20,
    Cause(
        "negative-values",
        "It goes wrong only when some of the numbers are negative. Look for a misplaced `abs`, "
        "or a step that assumes positive values.",
    ): lambda args: np.hstack(args).min() < 0,
    Cause(
        "zero-values",
        "It goes wrong only when some of the numbers are 0. Zero is an ordinary value here, but "
        "`if value:` and `or` treat it as missing.",
    ): lambda args: _all_numbers(args).min() == 0,
    Cause(
        "tiny-values",
        "It goes wrong only when the numbers are very small, as if small values were treated "
        "as zero. Data can be in any units, so no fixed threshold is safe.",
    ): lambda args: 0 < np.abs(args[1]).max() < 1e-2,
    Cause(
        "huge-values",
        "It goes wrong only when the numbers are very large, as if they were capped. Data can "
        "be in any units, so no fixed limit is safe.",
    ): _huge,
}


def trait(evidence: Evidence) -> Cause | None:
    """The one property of the inputs that goes with failing."""
    found = []
    if len(evidence.wrong) == len(evidence.pairs):
        return None
    for cause, has in TRAITS.items():
        having = sum(bool(has(case.args)) for case, _ in evidence.pairs)
        if len(evidence.wrong) >= 0.6 * having and all(has(c.args) for c, _ in evidence.wrong):
            found.append((having, cause))
    exact = [cause for having, cause in found if having == len(evidence.wrong)]
    rare = [cause for having, cause in found if having * 2 < len(evidence.pairs)]
    causes = exact or rare
    return causes[0] if len(causes) == 1 else None
