# %% [markdown]
# # A line for real households
#
# In 1857 the statistician Ernst Engel studied the budgets of Belgian working families, and asked how
# their spending on food depends on their income. Here you answer him with a line, find out whether
# it is any good, and use it to predict.
#
# The set-up gives you his 235 households as two arrays, `income` and `food`, both in francs a year.
# It also gives you `cost(x, y, w, b)`, the mean absolute error (MAE) of a line. For one hint at a
# time, run `lesson.hint("least_squares_line")` with the name of your exercise.
#
# *The data is in the public domain. This is the version that Koenker and Bassett used in
# Econometrica (1982), as shipped with statsmodels.*

# %%
import numpy as np


def cost(x, y, w, b):
    """Return the mean absolute error of the line w, b on the examples x, y."""
    return np.fabs(np.polyval([w, b], x) - y).mean()


import os
import sys


def _find_kit(zip_name):
    """Finds this lesson's checks and hints. You needn't read this part."""
    import importlib.util
    from pathlib import Path

    here, name = Path(globals().get("__file__", "_")).absolute().parent, zip_name[:-4]

    def is_found(inner):  # a browser may have renamed or unzipped it; the newest goes first
        for kit in sorted(here.glob(f"*{name}*"), key=os.path.getmtime):
            if not (kit / inner / "__init__.py").exists():
                sys.path.insert(0, str(kit / inner))
        importlib.invalidate_caches()
        parts = map(importlib.util.find_spec, ["costlab_kit", "costlab_practice"])
        return all(part and part.origin for part in parts)

    if "google.colab" in sys.modules and not (is_found("") or is_found(name)):
        print(f"Choose {zip_name}, which came with this notebook.")
        importlib.import_module("google.colab.files").upload()
    if not (is_found("") or is_found(name)):
        advice = f"Put {zip_name}, as it came with this lesson, in {here}, and run this again."
        missing = ImportError(advice) if "IPython" in sys.modules else SystemExit(advice)
        missing._render_traceback_ = lambda: [advice]
        raise missing


_find_kit("costlab_kit.zip")
from costlab_kit import Lesson

lesson = Lesson("real-data", globals())  # this also defines income, food

# %% [markdown]
# ## 1. Compared with what?
#
# Each dot is one household. Most earn under 2,000 francs, the richer ones differ more among
# themselves, and one lies far out on its own. Real data is like that.

# %%
lesson.show("households")

# %% [markdown]
# Suppose that a line misses by 77 francs on average. Is that good? A cost means little until it is
# set beside a **baseline**: the cost of the simplest thing that could work. Here that is to ignore
# income, and make the same guess for everyone. Under the MAE, the best such guess is the **median**,
# the middle value, as `closest_number` found in the last lesson. It is a line with a slope of 0:

# %%
print("the median:", np.median(food).round(1))
print("its MAE:", cost(income, food, 0, np.median(food)).round(1))

# %% [markdown]
# So 196.9 francs is the score to beat. A model earns its keep only by doing better.

# %%
lesson.ask("baseline")


# %% [markdown]
# ## 2. The best line has a formula
#
# Gradient descent stops moving where both slopes of the squared cost are 0. For a straight
# line, that place can be worked out directly. Write $\bar{x}$ and $\bar{y}$ for the means of x and y.
#
# ∂J/∂b is the average difference, so it is 0 when the line goes through the point of the two means.
# Among the lines that do, ∂J/∂w is 0 for just one slope:
#
# $$w = \frac{\sum (x^{(i)} − \bar{x}) · (y^{(i)} − \bar{y})}{\sum (x^{(i)} − \bar{x})^2}$$
#
# $$b = \bar{y} − w · \bar{x}$$
#
# A value less its mean is called **centred**. In the fraction for w, the top says how far x and y
# stray from their means *together*, and the bottom how far x strays by itself. Here it is for the
# three points (1, 4), (2, 1) and (6, 10), whose means are 3 and 5:
#
# | centred x | centred y | their product | centred x, squared |
# |-----------|-----------|---------------|--------------------|
# | −2        | −1        | 2             | 4                  |
# | −1        | −4        | 4             | 1                  |
# | 3         | 5         | 15            | 9                  |
# |           | **sum**   | **21**        | **14**             |
#
# So w = 21 / 14 = 1.5, and b = 5 − 1.5 · 3 = 0.5.

# %% [markdown]
# ### Exercise 1: `least_squares_line`
#
# Return the pair `(w, b)` with the least squared error. The inputs will never all be the same, so
# the bottom is never 0.

# %%
def least_squares_line(x, y):
    """Return the pair (w, b) whose line has the least squared error. x is not constant."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("least_squares_line")

# %% [markdown]
# The picture now has your line: w ≈ 0.485 and b ≈ 147.5. Its MAE of 77.3 francs is well under half
# of the baseline's, so income does tell us a good deal.

# %%
lesson.ask("reading-the-slope")

# %% [markdown]
# ## 3. Why descent needs scaling
#
# Most models have no such formula, so gradient descent has to work on real data too. Here it runs
# into trouble. Incomes are around 1,000, so a nudge to w moves the predictions about a thousand
# times as far as the same nudge to b. The bowl becomes a very narrow valley.

# %%
lesson.show("scaling")


# %% [markdown]
# Look at the numbers on the first map's axes: drawn to one scale, the valley would be thinner than a
# hair. Each map has a highest safe learning rate, above which descent diverges, and the slider sets
# the rate as a share of that. Here it is only 0.0000016, and with a rate that small, b hardly moves.
# The walk drops to the valley's floor, and stalls there, far from the star.
#
# The cure is to change the input's units. To **standardise** x, subtract its mean, and divide by its
# **standard deviation** s, which is a typical distance from that mean:
#
# $$s = \sqrt{\frac{1}{m} \sum_{i=1}^{m} (x^{(i)} − \bar{x})^2}$$
#
# $$z^{(i)} = \frac{x^{(i)} − \bar{x}}{s}$$
#
# The values 2, 4, 4 and 10 have a mean of 5. Centred, they are −3, −1, −1 and 5, whose squares add
# up to 36. So s = √(36 / 4) = 3, and z is −1, −0.33, −0.33 and 1.67.

# %% [markdown]
# ### Exercise 2: `standardise`
#
# Return the standardised values as a new array, and leave `x` as it is. Some books and libraries
# divide by m − 1 inside the root; here it is **m**. The values will never all be the same.

# %%
def standardise(x):
    """Return a new array: x less its mean, over its standard deviation. x is not constant."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("standardise")

# %% [markdown]
# The second map is now a round bowl, on which downhill always points straight at the centre. A dozen
# steps are enough, and at half of the highest safe rate, one is.
#
# The centre is the same line as before, in other units. Its height of 624 is the spending at the
# *mean* income, and its slope of 251 is the rise for one standard deviation, which is 518 francs:
# 251 / 518 ≈ 0.485.

# %%
lesson.ask("scaled-prediction")

# %% [markdown]
# ## 4. Between the two costs
#
# The richest household earns 4,958 francs, and spends far less on food than the rest would suggest.
# Its long gap drags the least-squares line down. The line with the least absolute error pays it much
# less heed:
#
# | line              | w     | b     | MAE   |
# |-------------------|-------|-------|-------|
# | least absolute    | 0.560 | 81.5  | 74.7  |
# | least squares     | 0.485 | 147.5 | 77.3  |
# | always the median | 0     | 582.5 | 196.9 |
#
# The squared cost is smooth, which suits descent, and the absolute cost resists outliers. **Huber's
# cost** has both virtues. It squares each error up to a limit δ ("delta"), and beyond that it rises
# in a straight line. This time e has no sign: it is the **absolute** error, |ŷ − y|.
#
# $$\text{score} = \frac{e^2}{2} \quad \text{if } e ≤ δ$$
#
# $$\text{score} = δ · \left(e − \frac{δ}{2}\right) \quad \text{if } e > δ$$
#
# The second formula is chosen so that the two pieces meet at e = δ, with no jump and no corner. The
# cost is the mean of the scores.

# %%
lesson.show("huber")


# %% [markdown]
# With δ = 3, here are the scores of three errors. Their mean is 36.5 / 3 ≈ 12.17.
#
# | difference | e  | e ≤ δ? | score                 |
# |------------|----|--------|-----------------------|
# | −1         | 1  | yes    | 1² / 2 = 0.5          |
# | 5          | 5  | no     | 3 · (5 − 1.5) = 10.5  |
# | −10        | 10 | no     | 3 · (10 − 1.5) = 25.5 |

# %% [markdown]
# ### Exercise 3: `huber_cost`
#
# Return the mean score of the line w, b. Each example chooses its own formula.

# %%
def huber_cost(x, y, w, b, delta):
    """Return the mean Huber score of the line w, b: squared up to delta, and straight beyond."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("huber_cost")

# %% [markdown]
# The picture now searches for the line that your cost likes best. With a small δ, nearly every error
# is on the straight part, and Huber's line lies by the least-absolute one. From δ = 730 on, every
# error is squared, and it *is* the least-squares line. In between, δ is where you say that a miss
# has stopped being ordinary.

# %%
lesson.ask("choosing-delta")

# %% [markdown]
# ## 5. Judge it on what it hasn't seen
#
# So far, each line was scored on the very examples that it was fitted to. That is its **training
# error**, and it tends to flatter: a line fitted to two households goes through both, and looks
# perfect. What we want to know is how it will do on the *next* household.
#
# So keep some back. Fit the line to the first k examples only, and take its MAE on the others. That
# is its **held-out error**.

# %%
lesson.show("split")


# %% [markdown]
# In section 2, three points gave w = 1.5 and b = 0.5. Suppose that two more were held out, (8, 11)
# and (3, 9). The line predicts 12.5 and 5, and misses by 1.5 and 4, so its held-out error is 2.75.

# %% [markdown]
# ### Exercise 4: `held_out_error`
#
# Return the MAE, on the remaining examples, of the least-squares line through the first `k`. You may
# call your `least_squares_line` and the provided `cost`. `k` is at least 2, the first `k` inputs are
# never all the same, and at least one example remains.

# %%
def held_out_error(x, y, k):
    """Return the MAE, on the other examples, of the least-squares line through the first k."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("held_out_error")

# %% [markdown]
# Move k, and watch the two errors:
#
# - At **k = 2** the training error is 0, and the held-out error is 125. Fitting a few examples better
#   than the world allows is called **overfitting**.
# - From **k = 10** on, the held-out error stays between 60 and 95, and past 100 the training error
#   has caught up with it. More examples can't bring either near 0, since households with the same
#   income spend differently.
# - The table also has the baseline, which is the median of the same k households. The line beats it
#   at every k.
# - At **k = 138** the richest household joins the fit, and the slope drops from 0.53 to 0.45.
#
# Either error can be the larger, by the luck of who is in each part. We kept the file's order so that
# your numbers match ours. On data of your own, shuffle the examples before you split them.

# %%
lesson.ask("which-error")

# %% [markdown]
# ## 6. Predict
#
# The line has beaten its baseline on households that it never saw. Now fit it to all 235, and put it
# to work. A new household earns 1,200 francs. What will it spend on food?

# %%
lesson.show("households")

# %% [markdown]
# The line says 0.485 · 1,200 + 147.5 ≈ **730 francs**, and the held-out error says to expect a miss
# of about 80.
#
# Those 730 francs are 61% of the income. At 600 the line says 439, which is 73%. The richer a
# household, the smaller the *share* that it spends on food: this is still known as **Engel's law**.
#
# Now slide the income to 4,000. The line answers just as readily, but no household near there backs
# it up. An income of 0 is outside the data altogether; predicting there is called **extrapolating**.

# %%
lesson.ask("no-income")

# %% [markdown]
# ## Recap
#
# - A cost means little by itself. Set it beside a baseline.
# - The least-squares line has a formula, and goes through the point of the two means.
# - Standardising the input turns a narrow valley into a round bowl, so that descent converges.
# - Huber's cost is squared for small errors and straight for large ones, so its line lies between
#   the other two.
# - Judge a model on examples that it hasn't seen. Then predict, where there is data to go by, and
#   say how large a miss to expect.

# %%
lesson.progress()
