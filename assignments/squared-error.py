# %% [markdown]
# # The shape of a cost
#
# In `absolute-error` you scored one line at a time. Here you meet the most widely used cost, the
# **squared error**, and then draw the cost of *every* line at once: first as a curve, then as a
# map, then as a bowl.
#
# As before, the pictures are drawn by your functions, and `lesson.hint("hypothesis")`, with the
# name of your exercise, gives one hint at a time.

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

lesson = Lesson("squared-error", globals())

# %% [markdown]
# ## 1. Learning from examples
#
# Each of our seven seedlings comes with an input x (grams of fertiliser) and the right answer y
# (centimetres of growth). Learning to predict from examples whose answers are known is called
# **supervised learning**, and the examples are the **training set**. There are two kinds:
#
# - In **regression**, y is *continuous*: a quantity such as a height, a price or a temperature.
# - In **classification**, y is *discrete*: one of a few categories, such as "flowered" or "didn't".
#
# Only y decides which kind it is. Fitting a straight line to a continuous y is **linear regression**.

# %%
lesson.ask("regression-or-classification")

# %%
lesson.ask("numbers-as-labels")


# %% [markdown]
# ## 2. The same line, in other letters
#
# Many books call the model a **hypothesis**, h, and name its parameters with the Greek letter
# theta, θ. Numbered parameters are handy once a model has hundreds of them.
#
# $$h(x) = θ_0 + θ_1 · x$$
#
# |                    | last lesson | this lesson   |
# |--------------------|-------------|---------------|
# | intercept          | b           | θ₀, `theta0`  |
# | slope              | w           | θ₁, `theta1`  |
# | order of arguments | slope first | **intercept first** |
#
# Mind the order. The line with w = 1.2 and b = 0.6 is now θ₀ = 0.6, θ₁ = 1.2. For the inputs 0.5,
# 1 and 1.5 it still predicts 1.2, 1.8 and 2.4.

# %% [markdown]
# ### Exercise 1: `hypothesis`
#
# This time `x` is an array. Return an array with one prediction for each input.

# %%
def hypothesis(x, theta0, theta1):
    """Return an array of predictions, one for each input in the array x."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("hypothesis")

# %%
lesson.ask("theta-order")

# %% [markdown]
# ## 3. Squaring the gaps
#
# Start with an easier problem: the three points (1, 1), (2, 2) and (3, 3), and θ₀ held at 0, so the
# line can only swing about the origin. On each gap we draw a square. Move the slope, and see how
# fast the squares grow. The second panel fills in during the next two exercises.

# %%
lesson.show("curve")


# %% [markdown]
# The new cost is half the average area of those squares:
#
# $$J(θ_0, θ_1) = \frac{1}{2m} \sum_{i=1}^{m} (h(x^{(i)}) − y^{(i)})^2$$
#
# **Why square?** A square is never negative, so misses can't cancel. A gap twice as long costs four
# times as much, so big misses matter most. And the cost changes smoothly, with none of the sharp
# corners of an absolute value, which makes its lowest point easy for a computer to find.
#
# **Why the ½?** Only for tidiness. The next lesson needs the slope of J, and the slope of a square
# brings a factor of 2, which the ½ cancels. Halving every line's cost doesn't change which is best.
#
# Here it is by hand, with m = 3 and so 2m = 6:
#
# |                | θ₁ = 1  | θ₁ = 0.5       | θ₁ = 0        |
# |----------------|---------|----------------|---------------|
# | predictions    | 1, 2, 3 | 0.5, 1, 1.5    | 0, 0, 0       |
# | differences    | 0, 0, 0 | −0.5, −1, −1.5 | −1, −2, −3    |
# | squares        | 0, 0, 0 | 0.25, 1, 2.25  | 1, 4, 9       |
# | their sum      | 0       | 3.5            | 14            |
# | J(0, θ₁)       | 0       | 7/12 ≈ 0.58    | 7/3 ≈ 2.33    |
#
# **J is a name for whichever cost is in use.** Last lesson it was the MAE. Other books and
# libraries divide the squares by m, and call that the mean squared error. Always look up the
# definition: in this lesson it is squares over **2m**.

# %% [markdown]
# ### Exercise 2: `squared_error_cost`
#
# Return J(θ₀, θ₁) for any examples. On the seven seedlings, J(0.6, 1.2) ≈ 0.508, where the same
# line's MAE was 0.85. In Python a power is written `**`; the sign `^` means something else.

# %%
def squared_error_cost(x, y, theta0, theta1):
    """Return J(theta0, theta1): the sum of the squared errors, over 2m."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("squared_error_cost")

# %%
lesson.ask("why-half")


# %% [markdown]
# ## 4. The cost is a curve
#
# Go back to the picture and sweep the slider. Each slope you try now leaves a dot in the second
# panel, at the height of its cost. **A whole line in the first panel is a single point there.**
#
# The dots trace a U-shaped curve, a parabola. Its lowest point is the best slope: θ₁ = 1, where the
# line goes through all three points and J = 0.

# %% [markdown]
# ### Exercise 3: `cost_curve`
#
# Compute the whole curve. For each slope in `theta1_values`, find J(0, θ₁), and return those costs
# in the same order. For the three points, the slopes 1, 0.5 and 0 give about 0, 0.583 and 2.333.

# %%
def cost_curve(x, y, theta1_values):
    """Return an array with J(0, theta1) for each slope in theta1_values."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("cost_curve")

# %%
lesson.ask("point-on-the-curve")

# %% [markdown]
# ## 5. Two parameters make a map
#
# Return to the seven seedlings, and let θ₀ move too. Now a line is a *pair* of numbers, a place on
# the second panel's map. The slope runs across, as it did for the curve, and the intercept runs up.
# Every place has a cost, as every place on a walker's map has a height.

# %%
lesson.show("contours")


# %% [markdown]
# To fill in the map, we work out the cost at every crossing of a grid. The result is a table with
# **one row for each θ₀** and **one column for each θ₁**. Here is a small one for the three points
# (1, 1), (2, 2) and (3, 3). Its first row is the curve from above.
#
# |            | θ₁ = 0 | θ₁ = 0.5 | θ₁ = 1 |
# |------------|--------|----------|--------|
# | **θ₀ = 0** | 2.333  | 0.583    | 0      |
# | **θ₀ = 1** | 0.833  | 0.083    | 0.5    |

# %% [markdown]
# ### Exercise 4: `cost_surface`
#
# Return that table as a 2-D array, whose entry `[i, j]` is the cost for `theta0_values[i]` and
# `theta1_values[j]`. The two lists may differ in length. `np.zeros((2, 3))` makes a table of 2 rows
# and 3 columns, ready to be filled; a list of lists will do as well.

# %%
def cost_surface(x, y, theta0_values, theta1_values):
    """Return a 2-D array whose entry [i, j] is J(theta0_values[i], theta1_values[j])."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("cost_surface")

# %% [markdown]
# The map above now has rings, called **contours**. Each joins the places that share one cost.
#
# - Move along one ring. The line changes a lot, but J stays the same.
# - Move towards the centre. The nearer the ring is to the centre, the better the line fits.
# - The rings are long and slanted, because a higher intercept can partly make up for a lower slope.
#
# The centre is at θ₀ ≈ 1.05, θ₁ ≈ 1.14, where J ≈ 0.446. That line touches none of the points.

# %%
lesson.ask("same-contour")

# %%
lesson.ask("reading-contours")

# %% [markdown]
# ## 6. The map is a bowl
#
# Draw each cost as a height, and the map becomes a surface. It is a long bowl, steep
# across and gentle along its length, and the contour map is its view from above. Turn it, and steer
# the marker to the bottom.

# %%
lesson.show("bowl")

# %% [markdown]
# For a straight line and the squared cost, the surface has no false dips to get stuck in. Wherever
# you start, going downhill leads to the least cost.
#
# ## Recap
#
# - Supervised learning is regression when y is continuous, and classification when y is discrete.
# - h(x) = θ₀ + θ₁ · x is the same line as before, with the intercept first.
# - The squared cost is the sum of the squared differences over 2m. Squaring makes big misses count
#   most; the ½ is a convenience.
# - With one parameter J is a curve, and with two it is a bowl. Each point on it is one line, and
#   the lowest point is the best line.
#
# In the next lesson, `best-line`, the computer finds that point for you.

# %%
lesson.progress()
