"""Known mistakes in `held_out_error`, which inherits those of the line that it fits."""

import numpy as np

from common import slips
from common.inputs import Array
from common.slips import Function, as_part_of, with_reteach, without_the_seedlings
from costlab import Mistake, Symptom

from .fitting import WRONG_FITS, from_centres
from .shared import errors_of, fit, mae


def _split(label: str, parts: Function, advice: str) -> Mistake:
    """`parts` takes k, and gives the slices that are fitted and scored."""

    def wrong(x: Array, y: Array, k: int) -> float:
        fitted, scored = parts(k)
        return mae(x[scored], y[scored], fit(x[fitted], y[fitted]))

    return Mistake(label, wrong, advice)


def _held_out(x: Array, y: Array, k: int, fitter: Function = fit) -> Array:
    return errors_of(x[k:], y[k:], fitter(x[:k], y[:k]))


_ = np.s_
_SPLIT = with_reteach(
    "The split: `[:k]` is fitted and `[k:]` is scored, so each example is in exactly one part.",
    _split(
        "training-error",
        lambda k: (_[:k], _[:k]),
        "The line is scored on the k examples that it was fitted to. Score it on the rest.",
    ),
    _split(
        "scores-everything",
        lambda k: (_[:k], _[:]),
        "The line is scored on every example, even those that it was fitted to.",
    ),
    _split(
        "fits-everything",
        lambda k: (_[:], _[k:]),
        "The line is fitted to every example, so it has already seen those that are held out.",
    ),
    _split(
        "no-split",
        lambda k: (_[:], _[:]),
        "The line is fitted and scored on all the examples, so nothing is held out.",
    ),
    _split(
        "fits-held-out",
        lambda k: (_[k:], _[k:]),
        "The line is fitted to the held-out examples. Fit it to the first k.",
    ),
    _split(
        "swapped-parts",
        lambda k: (_[k:], _[:k]),
        "The two parts have changed places. The first k are for fitting, and the rest for scoring.",
    ),
    _split(
        "holds-out-k",
        lambda k: (_[:-k], _[-k:]),
        "You hold out the last k examples. `k` counts those that the line is fitted to.",
    ),
    _split(
        "scores-last-k",
        lambda k: (_[:k], _[-k:]),
        "The line is scored on the last k examples. The rest are all those from position k on.",
    ),
    _split(
        "skips-one",
        lambda k: (_[:k], _[k + 1 :]),
        "The first held-out example is skipped. Python counts from 0, so it is at position k.",
    ),
    _split(
        "overlap",
        lambda k: (_[:k], _[k - 1 :]),
        "The last fitted example is scored too. The held-out ones start at position k.",
    ),
    _split(
        "overlap",
        lambda k: (_[: k + 1], _[k:]),
        "The line is fitted to k + 1 examples, so it sees one that is held out. A slice that ends "
        "at k has k of them.",
    ),
    _split(
        "counts-from-one",
        lambda k: (_[1:k], _[k + 1 :]),
        "Both parts start one place too late. Python counts from 0, so the first part starts at "
        "0, and the rest at k.",
    ),
    _split(
        "split-one-late",
        lambda k: (_[: k + 1], _[k + 1 :]),
        "The split comes one place too late, so k + 1 examples are fitted.",
    ),
    _split(
        "split-one-early",
        lambda k: (_[: k - 1], _[k - 1 :]),
        "The split comes one place too early, so only k − 1 examples are fitted.",
    ),
    _split(
        "fits-last-k",
        lambda k: (_[-k:], _[:-k]),
        "The line is fitted to the last k examples. It has to be the first k.",
    ),
    _split(
        "fits-one-too-few",
        lambda k: (_[: k - 1], _[k:]),
        "The line is fitted to only k − 1 examples. A slice already stops before its end value.",
    ),
    _split(
        "skips-last",
        lambda k: (_[:k], _[k:-1]),
        "The last example is left out. A slice to -1 stops before it, so leave the end open.",
    ),
    _split(
        "skips-first",
        lambda k: (_[1:k], _[k:]),
        "The first example is left out of the fit. Python counts from 0.",
    ),
    _split(
        "scores-one",
        lambda k: (_[:k], _[k : k + 1]),
        "Only the first held-out example is scored. Is a `:` missing, or a `return` in a loop?",
    ),
)
_NO_ABS = "The held-out errors keep their signs, so those above and below the line cancel out."
# Wrong functions of the held-out errors.
_JUDGING = with_reteach(
    "The held-out error is an MAE, though the line is fitted by least squares.",
    Mistake("missing-abs", np.mean, _NO_ABS),
    Mistake("missing-abs", lambda e: -e.mean(), _NO_ABS),
    Mistake(
        "abs-after-sum",
        lambda e: abs(e.mean()),
        "The errors cancel out before the absolute value is taken. Take it of each error.",
    ),
    *(
        Mistake(
            "squared-criterion",
            score,
            "The held-out errors are squared. The line is fitted by least squares, but this "
            "exercise scores it by its mean absolute error.",
        )
        for score in [
            lambda e: np.mean(e**2),
            lambda e: np.mean(e**2) / 2,
            lambda e: np.sqrt(np.mean(e**2)),
        ]
    ),
    Mistake(
        "median-for-mean",
        lambda e: np.median(abs(e)),
        "That is the median of the held-out errors. The MAE is their mean.",
    ),
    Mistake(
        "largest-error",
        lambda e: abs(e).max(),
        "That is the largest of the held-out errors. The MAE is their mean.",
    ),
    Mistake(
        "last-only",
        lambda e: abs(e[-1]) / len(e),
        "Only the last held-out error counts. Is the total replaced on each pass?",
    ),
    Mistake(
        "averaged-twice",
        lambda e: abs(e).mean() / len(e),
        "You divide by the number of held-out examples twice. `cost` gives a mean already.",
    ),
    Mistake(
        "not-averaged",
        lambda e: abs(e).sum(),
        "That is the total of the held-out errors. Divide it by how many there are.",
    ),
)
# The others give the same results as a slip in predicting, which is likelier here.
_OWN_FITS = [
    one
    for one in WRONG_FITS
    if one.label not in ("intercept-reversed", "missing-intercept", "slope-sign")
]
_DIVISOR = "The held-out errors' total is divided by {}. There are m − k of them."
MISTAKES = [
    *_SPLIT,
    *as_part_of(_JUDGING, lambda judge, *args: judge(_held_out(*args))),
    *as_part_of(
        without_the_seedlings(slips.line(arrays=False)),
        lambda line, x, y, k: abs(line(x[k:], *fit(x[:k], y[:k])) - y[k:]).mean(),
    ),
    Mistake(
        "mismatched-parts",
        lambda x, y, k: mae(x[k:], y[: len(x) - k], fit(x[:k], y[:k])),
        "The predictions for the rest are compared with observations from the start of `y`. Each "
        "needs its own example's, from position k on.",
    ),
    Mistake(
        "means-of-everything",
        lambda x, y, k: mae(x[k:], y[k:], from_centres(x[:k], y[:k], x.mean(), y.mean())),
        "The fit uses the means of all the examples. It may see only the first k.",
    ),
    *as_part_of(_OWN_FITS, lambda wrong, x, y, k: abs(_held_out(x, y, k, wrong)).mean()),
    Mistake(
        "divides-by-m",
        lambda x, y, k: abs(_held_out(x, y, k)).sum() / len(x),
        _DIVISOR.format("m, the number of all the examples"),
    ),
    Mistake(
        "divides-by-k",
        lambda x, y, k: abs(_held_out(x, y, k)).sum() / k,
        _DIVISOR.format("`k`, the number of fitted examples"),
    ),
    Mistake(
        "swapped-held-out-data",
        lambda x, y, k: mae(y[k:], x[k:], fit(x[:k], y[:k])),
        "When you score the line, `x` and `y` have changed places.",
    ),
    Mistake(
        "difference-of-errors",
        lambda x, y, k: abs(_held_out(x, y, k)).mean() - mae(x[:k], y[:k], fit(x[:k], y[:k])),
        "You subtract the training error. The exercise asks for the held-out error itself.",
    ),
    Mistake(
        "returns-both",
        lambda x, y, k: (mae(x[:k], y[:k], fit(x[:k], y[:k])), abs(_held_out(x, y, k)).mean()),
        "You return the training error too. The exercise asks for the held-out error alone.",
    ),
    Mistake(
        "returns-line",
        lambda x, y, k: fit(x[:k], y[:k]),
        "That is the fitted line. The exercise asks for its error on the held-out examples.",
    ),
]
SYMPTOMS = [
    Symptom(
        "reorders-examples",
        "You put the examples in another order before you split them. Here the first k are taken "
        "just as they come.",
        result=lambda error, case: True,
        code=r"(?:shuffle|permutation|choice|sample|sort|sorted)\(",
    ),
    Symptom(
        "splits-by-value",
        "Examples are told apart by their values, so one that repeats an earlier input ends up in "
        "the wrong part. Split by position: before k, and from k on.",
        result=lambda error, case: True,
        code=r"if [^\n]* not in |(?:isin|setdiff1d)\(",
    ),
    Symptom(
        "splits-by-value",
        "This compares the inputs with `k`, but `k` counts examples. Split by position: before k, "
        "and from k on.",
        result=lambda error, case: True,
        code=r"\bx(?:\[\w+\])? ?[<>]=? ?k\b",
    ),
    Symptom(
        "comma-for-colon",
        "A comma in square brackets asks for a row and a column. A slice is written with a colon.",
        error=r"^IndexError: too many indices.* @ .*\[[^\]:]*,",
    ),
    Symptom(
        "pair-not-unpacked",
        "`cost` takes four arguments: the inputs, the observations, `w` and `b`. If you have the "
        "line as one pair, unpack it first, as in `w, b = line`.",
        error=r"^TypeError: cost\(\) missing",
    ),
]
