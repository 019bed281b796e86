"""Known mistakes in `standardise`."""

import numpy as np

from common.inputs import Array
from common.slips import as_part_of, with_reteach
from costlab import Mistake

from .shared import centred, top_sum

# Wrong functions from x to its spread.
_SPREAD = with_reteach(
    "The standard deviation: square the distances from the mean, average over m, take the root.",
    Mistake(
        "divides-by-m-minus-1",
        lambda x: x.std(ddof=1),
        "Your standard deviation divides by m − 1, as `statistics.stdev` and `ddof=1` do. This "
        "lesson's divides by m.",
    ),
    Mistake(
        "divides-by-variance",
        np.var,
        "You divide by the variance. The standard deviation is its square root.",
    ),
    Mistake(
        "divides-by-variance",
        lambda x: x.var(ddof=1),
        "You divide by a variance, and not by its square root. It is also taken over m − 1, where "
        "this lesson's is over m.",
    ),
    Mistake(
        "divides-by-variance",
        lambda x: top_sum(x, x),
        "You divide by the sum of the squares. Divide that by m, and take the square root, first.",
    ),
    Mistake(
        "not-averaged",
        lambda x: np.sqrt(top_sum(x, x)),
        "The squares are added up but never divided by m, so the standard deviation is too large.",
    ),
    Mistake(
        "root-before-mean",
        lambda x: np.sqrt(top_sum(x, x)) / len(x),
        "You take the square root first, and divide by m afterwards. Divide by m inside the root.",
    ),
    Mistake(
        "mean-distance",
        lambda x: abs(centred(x)).mean(),
        "You divide by the mean distance from the mean. A standard deviation squares each "
        "distance, averages the squares, and takes one square root at the very end.",
    ),
    Mistake(
        "not-centred",
        lambda x: np.sqrt(np.mean(x**2)),
        "Your standard deviation squares the values themselves, not their distances from the mean.",
    ),
    Mistake(
        "divides-by-range",
        np.ptp,
        "You divide by the range, from the least value to the greatest, not by the standard "
        "deviation.",
    ),
    Mistake(
        "root-twice",
        lambda x: np.sqrt(x.std()),
        "You take the square root of a standard deviation, which has had its root taken already.",
    ),
    Mistake("divides-by-max", np.max, "You divide by the largest value, not by the spread."),
    Mistake("divides-by-m", len, "You divide by the number of values, not by their spread."),
    Mistake("divides-by-mean", np.mean, "You divide by the mean, not by the standard deviation."),
    Mistake(
        "not-scaled",
        lambda x: 1.0,
        "The values are shifted to a mean of 0, but never divided by their standard deviation.",
    ),
)


def _overwriting(x: Array) -> Array:
    x = x.copy()
    for i in range(len(x)):
        x[i] = (x[i] - x.mean()) / x.std()
    return x


MISTAKES = [
    Mistake(
        "returns-input",
        np.copy,
        "The values come back as they went in. Setting a loop's variable changes nothing in the "
        "array, and nor does a formula whose result isn't kept. Return the new values.",
    ),
    Mistake(
        "drifting-statistics",
        _overwriting,
        "The mean and the standard deviation are worked out again after values have been "
        "overwritten, so they drift. Find both once, before the loop, and fill a new array.",
    ),
    *(
        Mistake(
            "returns-statistics",
            lambda x, order=order: ((x - x.mean()) / x.std(), x.mean(), x.std())[order],
            "You return the mean and the standard deviation. Return the standardised values alone.",
        )
        for order in (np.s_[:], np.s_[1:])
    ),
    Mistake(
        "returns-deviation",
        np.std,
        "That is the standard deviation. Go on to shift each value, and divide it by this.",
    ),
    Mistake(
        "minimum-for-mean",
        lambda x: (x - x.min()) / x.std(),
        "You subtract the least value, where the mean is asked for.",
    ),
    *as_part_of(_SPREAD, lambda spread, x: centred(x) / spread(x)),
    Mistake(
        "missing-brackets",
        lambda x: x - x.mean() / x.std(),
        "Only the mean is divided by the standard deviation, as Python divides before it "
        "subtracts. Put brackets round the difference.",
    ),
    Mistake(
        "not-shifted",
        lambda x: x / x.std(),
        "The values are divided by their standard deviation, but their mean is never subtracted.",
    ),
    Mistake(
        "wrong-order",
        lambda x: x / x.std() - x.mean(),
        "You divide first, and then subtract the original mean. Subtract first.",
    ),
    Mistake(
        "min-max",
        lambda x: (x - x.min()) / np.ptp(x),
        "That is another kind of scaling, which squeezes the values between 0 and 1. "
        "Standardising uses the mean and the standard deviation.",
    ),
    Mistake(
        "median-for-mean",
        lambda x: (x - np.median(x)) / x.std(),
        "You subtract the median, where the mean is asked for.",
    ),
    Mistake(
        "loses-sign",
        lambda x: abs(centred(x)) / x.std(),
        "The results have lost their signs. A value below the mean has to come out negative.",
    ),
    Mistake(
        "wrong-sign",
        lambda x: -centred(x) / x.std(),
        "Every result has the wrong sign. Subtract the mean from the value, in that order.",
    ),
    Mistake(
        "swapped-statistics",
        lambda x: (x - x.std()) / x.mean(),
        "The mean and the standard deviation have changed places.",
    ),
]
