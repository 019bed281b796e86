# %% [markdown]
# # How wrong is a line?
#
# You have a few measurements and want a straight line that predicts new ones. Many lines look
# plausible. To choose between them you need one number that says how badly a line fits. That
# number is called a **cost**, and in this lesson you build one from five small functions.
#
# Run each cell in turn with **Shift+Enter**. In an exercise, replace the placeholder with your
# code, run the cell, then run the check below it. The pictures are drawn by *your* functions, so
# they come to life as you go. If you are stuck, run `lesson.hint("predict")`, with the name of
# your exercise, for one hint at a time.

# %%
import numpy as np

x_train = np.array([0.5, 1.0, 1.5, 2.0, 2.3, 2.5, 3.0])
y_train = np.array([2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65])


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

lesson = Lesson("absolute-error", globals())

# %% [markdown]
# ## 1. Seven examples
#
# Seven seedlings were each given some fertiliser, and measured a week later. The amount in grams
# is x, the **input** or **feature**. The growth in centimetres is y, the **observation** that we
# would like to predict. One pair (x, y) is an **example**, and m is how many we have: m = 7.
#
# | example number i | fertiliser x (g) | growth y (cm) |
# |------------------|------------------|---------------|
# | 1                | 0.5              | 2.15          |
# | 2                | 1                | 1.15          |
# | 3                | 1.5              | 2.95          |
# | 4                | 2                | 2.45          |
# | 5                | 2.3              | 5.50          |
# | 6                | 2.5              | 4.15          |
# | 7                | 3                | 3.65          |
#
# The numbers are made up, and small enough to check by hand. They are in two NumPy arrays:

# %%
print("x:", x_train)
print("y:", y_train)
print("m:", len(x_train))

# %% [markdown]
# ## 2. A line has two dials
#
# Our **model** is a straight line, and two numbers called **parameters** decide which line it is.
# Move each slider and watch what it controls. For now you see only where the line starts and its
# first step; you will draw the rest in a moment.

# %%
lesson.show("line")


# %% [markdown]
# - **w is the slope**: how far the line climbs when x grows by 1. With a positive w it rises, with
#   w = 0 it is flat, and with a negative w it falls.
# - **b is the intercept**: the line's height at x = 0. Changing it shifts the whole line up or
#   down without tilting it.
#
# So to find the height at any x, start at b and climb by w for each unit of x. That height is the
# model's **prediction**, written ŷ and read "y hat":
#
# $$\hat{y} = w · x + b$$
#
# With w = 1.2 and b = 0.6, the prediction for x = 2 is 1.2 · 2 + 0.6 = 3.

# %% [markdown]
# ### Exercise 1: `predict`
#
# Return the prediction for one input. Use `return`: a printed value can't be used by other code.

# %%
def predict(x, w, b):
    """Return the height at x of the line with slope w and intercept b."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("predict")

# %% [markdown]
# Look at the picture again: your function now draws the line. Make it flat, then make it fall.
# Can you get it through all seven points?

# %%
lesson.ask("what-w-does")

# %%
lesson.ask("what-b-does")

# %% [markdown]
# ## 3. One prediction, one miss
#
# No line passes through all seven, so we need to measure misses. Keep w = 1.2 and b = 0.6 for now,
# and slide x from one example to the next. The dot is what happened; the diamond is what the line
# predicted.

# %%
lesson.show("prediction")


# %% [markdown]
# We number the examples with i, and write the input and observation of example i as $x^{(i)}$ and
# $y^{(i)}$. The raised (i) is a label, not a power. Don't mix up i and x: **x = 2 is example 4**.
# (Python counts from 0, so that one is `x_train[3]`.)
#
# |                  | example 4 | example 5 |
# |------------------|-----------|-----------|
# | input x          | 2         | 2.3       |
# | prediction ŷ     | 3.00      | 3.36      |
# | observation y    | 2.45      | 5.50      |
# | difference ŷ − y | +0.55     | −2.14     |
# | distance         | 0.55      | 2.14      |
#
# The **difference** has a sign: plus when the line is too high, minus when it is too low. If we
# added differences up, a miss above would cancel a miss below, and a bad line could score a
# perfect 0. So we drop the sign and keep the **distance**, which is called the **absolute error**.
# Upright bars mean "without its sign":
#
# $$\text{absolute error} = |\hat{y} − y|$$

# %% [markdown]
# ### Exercise 2: `absolute_error`
#
# Return the distance between one prediction and one observation.

# %%
def absolute_error(y_hat, y):
    """Return the distance between the prediction y_hat and the observation y."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("absolute_error")

# %%
lesson.ask("i-or-x")

# %% [markdown]
# ## 4. All seven gaps
#
# A line has to answer for every example. Each upright segment below is one absolute error. It is
# upright because x is given, and only y is being predicted.

# %%
lesson.show("gaps")


# %% [markdown]
# Raise b until the line reaches the high point at (2.3, 5.5). That gap closes, but all six others
# end up longer: the high point pulls against the rest. To judge such a trade, add all the gaps up.
# Back at w = 1.2 and b = 0.6:
#
# | i | x   | y    | prediction ŷ | absolute error |
# |---|-----|------|--------------|----------------|
# | 1 | 0.5 | 2.15 | 1.20         | 0.95           |
# | 2 | 1   | 1.15 | 1.80         | 0.65           |
# | 3 | 1.5 | 2.95 | 2.40         | 0.55           |
# | 4 | 2   | 2.45 | 3.00         | 0.55           |
# | 5 | 2.3 | 5.50 | 3.36         | 2.14           |
# | 6 | 2.5 | 4.15 | 3.60         | 0.55           |
# | 7 | 3   | 3.65 | 4.20         | 0.55           |
# |   |     |      | **total**    | **5.94**       |
#
# The sign Σ is short for "add up what follows, for each i from 1 to m":
#
# $$\text{total} = \sum_{i=1}^{m} |\hat{y}^{(i)} − y^{(i)}|$$

# %% [markdown]
# ### Exercise 3: `total_absolute_error`
#
# This time you get two arrays of the same length: all the predictions and all the observations.
# A loop is fine. So is NumPy, whose arithmetic works on whole arrays, position by position. Your
# function should work for any number of examples, not only seven.

# %%
def total_absolute_error(y_hat, y):
    """Return the sum of the absolute errors. y_hat and y are arrays of equal length."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("total_absolute_error")


# %% [markdown]
# ## 5. From a total to an average
#
# Measure 700 seedlings and the total will be about a hundred times larger, though the line is no
# worse. A total grows with m, so we divide by m. The result is the **mean absolute error**, or MAE:
#
# $$\text{MAE} = \frac{1}{m} \sum_{i=1}^{m} |\hat{y}^{(i)} − y^{(i)}|$$
#
# For our line that is 5.94 / 7 = 0.848571…, or about 0.85.

# %% [markdown]
# ### Exercise 4: `mean_absolute_error`
#
# Return the average distance. You may call the functions you have already written. Don't round:
# rounding is for showing a number, not for computing with it.

# %%
def mean_absolute_error(y_hat, y):
    """Return the average absolute error. y_hat and y are arrays of equal length."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("mean_absolute_error")

# %%
lesson.ask("units")

# %%
lesson.ask("twice-the-data")


# %% [markdown]
# ## 6. The cost function
#
# The examples are fixed. All that we can change is w and b: they decide the predictions, which
# decide the gaps, which decide the average. So put the model in the place of ŷ, and the MAE becomes
# a function of the two parameters. This is the **cost function**, and its usual name is J:
#
# $$J(w, b) = \frac{1}{m} \sum_{i=1}^{m} |w · x^{(i)} + b − y^{(i)}|$$
#
# The model takes an input and gives a prediction. The cost function takes *a whole line* and gives
# its score, and lower is better. You have already worked out one value: J(1.2, 0.6) ≈ 0.85.

# %% [markdown]
# ### Exercise 5: `cost`
#
# Given the examples and a line's w and b, return J(w, b). Use the `x` and `y` that are passed in,
# so that it works on any data.

# %%
def cost(x, y, w, b):
    """Return J(w, b): the mean absolute error of the line w, b on the examples x, y."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("cost")

# %% [markdown]
# ## 7. Hunt for the best line
#
# The **best line** is the one with the least cost. Can you find it? When neither slider helps by
# itself, try a little less w together with a little more b, or the other way round.

# %%
lesson.show("hunt")

# %% [markdown]
# The least cost is not 0, because these points don't lie on one line: **the best line need not pass
# through every point**.
#
# This one passes through two, and that is no accident. While a line touches no point, sliding it up
# or down changes the MAE at a steady rate, so you can slide it, at no extra cost, until it meets
# one. Then swing it about that point in the same way, until it meets another. So **under the MAE,
# some best line always passes through two points**, as long as the inputs are not all the same. It
# has to be the right two, though, and only the cost can tell you which.

# %%
lesson.ask("best-line")

# %% [markdown]
# ## Recap
#
# - A line predicts ŷ = w · x + b. The slope w tilts it and the intercept b shifts it.
# - The absolute error is the distance from a prediction to its observation. It is never negative.
# - The MAE is the average of those distances. It is in the units of y, and is not a percentage.
# - The cost J(w, b) is the MAE of the line with those parameters.
# - The best line has the least cost. It need not pass through every point.
# - To **train** a model is to look for the parameters with the least cost. You just did it by hand.
#
# The next lesson, `squared-error`, scores lines in a second way and draws the cost itself.

# %%
lesson.progress()
