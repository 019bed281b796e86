"""Ernst Engel's 235 Belgian households (1857): yearly income and spending on food, in francs.

`engel.csv` is in the public domain. It is the data as used by Koenker and Bassett, "Robust Tests
for Heteroscedasticity Based on Regression Quantiles" (Econometrica, 1982), and shipped with
statsmodels.
"""

import numpy as np

INCOME, FOOD = np.loadtxt("engel.csv", delimiter=",", skiprows=1).T.copy()
LEAST_ABSOLUTE_LINE = (0.56018, 81.482)
