# %% [markdown]
# # Let the computer find the line
#
# So far you have lowered the cost by moving sliders. Now you will write three ways for a computer
# to do it: try everything, walk downhill, or solve for the answer exactly.
#
# We are back to the slope w and the intercept b, **in that order**, and we use both costs:
#
# | cost     | definition                                  | used by                         |
# |----------|---------------------------------------------|---------------------------------|
# | absolute | the mean absolute error (MAE)               | grid search, linear programming |
# | squared  | the sum of the squared differences, over 2m | gradient descent                |
#
# The set-up gives you the seven examples and `cost(x, y, w, b)`, the MAE of a line. For one hint
# at a time, run `lesson.hint("grid_search")` with the name of your exercise.

# %%
import numpy as np

x_train = np.array([0.5, 1.0, 1.5, 2.0, 2.3, 2.5, 3.0])
y_train = np.array([2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65])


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

lesson = Lesson("best-line", globals())

# %% [markdown]
# ## 1. Try everything: grid search
#
# Choose some slopes and some intercepts, score every combination, and keep the cheapest. Each tile
# below is one line, coloured by its MAE. As on the last lesson's map, the slope runs across and the
# intercept up. Which tile would you pick?

# %%
lesson.show("grid")


# %% [markdown]
# Here is a grid small enough to read. The least MAE in it is 0.76, so the search returns w = 1 and
# b = 1.5.
#
# |             | w = 0.5 | w = 1    |
# |-------------|---------|----------|
# | **b = 2.5** | 0.91    | 1.39     |
# | **b = 1.5** | 0.99    | **0.76** |
# | **b = 0.5** | 1.73    | 0.93     |

# %% [markdown]
# ### Exercise 1: `grid_search`
#
# Try each value in `w_values` with each value in `b_values`, and return the pair `(w, b)` with the
# least MAE. Return the two values, not their positions or their cost. If there is a tie, any of
# the tied pairs will do.

# %%
def grid_search(x, y, w_values, b_values):
    """Return the pair (w, b) from the grid that has the least mean absolute error."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("grid_search")

# %% [markdown]
# A star now marks your function's choice. Make the grid finer and watch its cost. The least
# possible is 0.73, but a grid finds that only if it happens to contain the best line.

# %%
lesson.ask("grid-size")

# %% [markdown]
# ## 2. Which way is down? The gradient
#
# Imagine standing on the bowl of the squared cost in thick fog. You can't see the bottom, but you
# can feel the slope under your feet. So you take a step downhill, and feel again. The square on
# this map is where you start; the next two exercises add the direction and then the walk.

# %%
lesson.show("descent")


# %% [markdown]
# The ground has two slopes. One, written ∂J/∂w, says how fast J rises as w grows and b stays still.
# The other, ∂J/∂b, says the same for b. The pair is called the **gradient**.
#
# You need no calculus to see where they come from. Call an example's signed difference e:
#
# $$e^{(i)} = w · x^{(i)} + b − y^{(i)}$$
#
# That example's cost is ½e². Nudge e by a tiny amount d, and the cost becomes ½e² + e·d + ½d². The
# last part is too small to matter, so the cost has changed by e times the nudge. (There the ½ has
# cancelled a 2.) A nudge to b moves e by the same amount; a nudge to w moves it x times as far.
# Average over the examples:
#
# $$\frac{∂J}{∂w} = \frac{1}{m} \sum_{i=1}^{m} e^{(i)} · x^{(i)}$$
#
# $$\frac{∂J}{∂b} = \frac{1}{m} \sum_{i=1}^{m} e^{(i)}$$
#
# With w = 1.2 and b = 0.6:
#
# | i           | x   | e           | e · x       |
# |-------------|-----|-------------|-------------|
# | 1           | 0.5 | −0.95       | −0.475      |
# | 2           | 1   | 0.65        | 0.65        |
# | 3           | 1.5 | −0.55       | −0.825      |
# | 4           | 2   | 0.55        | 1.1         |
# | 5           | 2.3 | −2.14       | −4.922      |
# | 6           | 2.5 | −0.55       | −1.375      |
# | 7           | 3   | 0.55        | 1.65        |
# | sum         |     | −2.44       | −4.197      |
# | **sum / 7** |     | **−0.3486** | **−0.5996** |
#
# So ∂J/∂w ≈ −0.5996 and ∂J/∂b ≈ −0.3486.

# %% [markdown]
# ### Exercise 2: `gradient`
#
# Return the pair `(dj_dw, dj_db)`. These are slopes of the *squared* cost, so the provided `cost`
# is no help here. Keep the signs: they say which way is up.

# %%
def gradient(x, y, w, b):
    """Return (dj_dw, dj_db): the slopes of the squared-error cost at w, b."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("gradient")

# %%
lesson.ask("which-way")


# %% [markdown]
# ## 3. Walk downhill: gradient descent
#
# The gradient points uphill, so step against it. The **learning rate** α ("alpha") scales the step:
#
# $$w_{new} = w − α · \frac{∂J}{∂w}$$
#
# $$b_{new} = b − α · \frac{∂J}{∂b}$$
#
# Feel both slopes *before* you move either parameter. This is called a **simultaneous update**.
#
# From w = 1.2 and b = 0.6 with α = 0.1, one step leads to w = 1.2 + 0.05996 ≈ 1.260 and
# b = 0.6 + 0.03486 ≈ 0.635. The squared cost falls from 0.508 to 0.472. The next step needs a new
# gradient, measured at the new place.

# %% [markdown]
# ### Exercise 3: `gradient_descent`
#
# Start from the given `w` and `b`, take exactly `steps` steps, and return the final `(w, b)`. If
# `steps` is 0, you haven't moved.

# %%
def gradient_descent(x, y, w, b, learning_rate, steps):
    """Return (w, b) after exactly `steps` updates from the given w, b. steps may be 0."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("gradient_descent")

# %% [markdown]
# Go back to the map, which now shows your path, and try these learning rates:
#
# - **0.02** is safe but slow. The walk runs out of steps far from the centre.
# - **0.3** overshoots the valley at first, then settles and makes good progress.
# - **0.4** zigzags from wall to wall, and only just calms down.
# - **0.43** lands higher with every step. The cost grows without limit: the descent **diverges**.
#
# With a good rate and enough steps, the path ends at w ≈ 1.143, b ≈ 1.053, where the squared cost
# is 0.446. This is the **least-squares line**.

# %%
lesson.ask("diverging")

# %% [markdown]
# ## 4. Solve it exactly: linear programming
#
# The two costs disagree about which line is best. The dashed line below has the least squared
# cost. The slider moves the high point: watch that line follow it. Your last function will add the
# line with the least *absolute* cost, for comparison.

# %%
lesson.show("outlier")

# %% [markdown]
# The absolute cost is made of flat faces that meet at sharp creases, and steps of a fixed rate
# keep hopping across the creases without settling. But flat faces suit another tool.
#
# A **linear program** is a puzzle with three parts: some **unknowns**; a weighted sum of them to
# make as small as possible; and **rules** of the form "this weighted sum is at most that number".
# (Books call the sum the objective, and the rules constraints.) SciPy's `linprog` solves such
# puzzles. It knows nothing of absolute values, so we need a trick.
#
# ### Step 1: put a lid on a gap
#
# Give a difference e an unknown t, a lid that it must fit under either way round:
#
# $$e ≤ t \quad \text{and} \quad −e ≤ t$$
#
# If e is −2, the rules say −2 ≤ t and 2 ≤ t, so the lowest lid is 2, which is |e|. `linprog` wants
# each rule with the unknowns on the left and the plain number on the right: −t ≤ −e and −t ≤ e. Run
# this, then try other values of `gap`:

# %%
from scipy.optimize import linprog

gap = -2
lowest = linprog(
    c=[1],  # the sum to make small: 1 times t
    A_ub=[[-1], [-1]],  # a row for each rule: what t is multiplied by
    b_ub=[-gap, gap],  # each rule's "at most"; the name has nothing to do with our b
)
print("the lowest lid:", lowest.x)

# %% [markdown]
# ### Step 2: let the gaps move
#
# Which single number b is closest to −4, −1 and 6, in total distance? There are four unknowns: b
# and three lids. Ask for the least sum of lids, and each is pressed down onto its gap. For the
# first value, e is b − (−4):
#
# | rule           | rearranged   | row of `A_ub` |
# |----------------|--------------|---------------|
# | b + 4 ≤ t₁     | b − t₁ ≤ −4  | 1, −1, 0, 0   |
# | −(b + 4) ≤ t₁  | −b − t₁ ≤ 4  | −1, −1, 0, 0  |
#
# The other two values give two rows each in the same way:

# %%
closest = linprog(
    c=[0, 1, 1, 1],  # the unknowns are b, t1, t2, t3, and only the lids count
    A_ub=[
        [1, -1, 0, 0],  # b - t1 <= -4
        [-1, -1, 0, 0],  # -b - t1 <= 4
        [1, 0, -1, 0],  # b - t2 <= -1
        [-1, 0, -1, 0],  # -b - t2 <= 1
        [1, 0, 0, -1],  # b - t3 <= 6
        [-1, 0, 0, -1],  # -b - t3 <= -6
    ],
    b_ub=[-4, 4, -1, 1, 6, -6],
    bounds=(None, None),  # no unknown has a lowest or a highest value
)
print("b and the three lids:", closest.x)


# %% [markdown]
# The answer is b = −1, the middle value, with lids of 3, 0 and 7. Try taking out `bounds`: the
# answer gets worse, because **`linprog` assumes that no unknown is negative** unless you tell it.
#
# ### Step 3: write the rows with a loop
#
# Nobody types such rows for long. Each pair differs only in its signs, and the −1 moves one column
# along for each value. This function solves step 2 for any values. Run it, and compare the rows
# that it prints with those above. (`[0] + [1] * 3` is `[0, 1, 1, 1]`.)

# %%
# Step 2, for any number of values.
def closest_number(values):
    from scipy.optimize import linprog

    m = len(values)
    rows, limits = [], []
    for i in range(m):
        for sign in (1, -1):
            row = [0] * (m + 1)
            row[0] = sign  # the column of b
            row[i + 1] = -1  # the column of this value's lid
            rows.append(row)
            limits.append(sign * values[i])
            print(*row, "at most", limits[-1])
    found = linprog(c=[0] + [1] * m, A_ub=rows, b_ub=limits, bounds=(None, None))
    return found.x[0]


print("the closest number:", closest_number([-4, -1, 6]))

# %% [markdown]
# ### Step 4: from one number to a line
#
# You have just fitted a flat line. A sloping one needs one more unknown, w, and so one more column,
# which goes first. The difference is now e = w · x + b − y, where x and y are plain numbers from
# the example.
#
# | rule   | w  | b  | its own lid | at most |
# |--------|----|----|-------------|---------|
# | e ≤ t  | x  | 1  | −1          | y       |
# | −e ≤ t | −x | −1 | −1          | −y      |
#
# All the other lids get a 0 in those two rows. Here it is by hand for just two points, (2, 5)
# and (4, 6). The best line goes through both, so expect w = 0.5, b = 4 and two lids of 0:

# %%
two_points = linprog(
    c=[0, 0, 1, 1],  # w, b, t1, t2
    A_ub=[
        [2, 1, -1, 0],  # 2w + b - t1 <= 5
        [-2, -1, -1, 0],  # -2w - b - t1 <= -5
        [4, 1, 0, -1],  # 4w + b - t2 <= 6
        [-4, -1, 0, -1],  # -4w - b - t2 <= -6
    ],
    b_ub=[5, -5, 6, -6],
    bounds=(None, None),
)
print("w, b and the two lids:", two_points.x + 0)  # adding 0 turns -0. into 0.

# %%
lesson.ask("counting-rows")


# %% [markdown]
# ### Exercise 4: `least_absolute_line`
#
# Return a pair `(w, b)` with the least MAE, for any number of examples. The least total is also the
# least average, so there is no need to divide by m. Start from the body of `closest_number`:
#
# 1. Make each row one entry longer, and move the columns of b and the lids one place along.
# 2. Fill in the new first column, and take each limit from `y`.
# 3. Give `c` one more 0, keep `bounds=(None, None)`, and return the first two unknowns.
#
# With the two points above, your rows should be those of step 4. On the seedlings you should get
# w = 0.8 and b = 1.75, with an MAE of 0.73. Other data can have several equally good lines. Any of
# them passes, and so does any other exact method.

# %%
def least_absolute_line(x, y):
    """Return a pair (w, b) whose line has the least mean absolute error of all lines."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("least_absolute_line")

# %% [markdown]
# Now go back, and raise the high point with the slider. A point far from the rest is called an
# **outlier**. The least-squares line chases it, because a longer gap pulls harder. Your line stays
# where it is, because under the absolute cost every gap pulls equally hard, however long it is.

# %%
lesson.ask("which-cost")

# %% [markdown]
# ## Recap
#
# - **Grid search** works on any cost, and finds the best line that it tried. It is hopeless with
#   many parameters.
# - **Gradient descent** works on smooth costs, and finds ever better lines. It needs a suitable
#   learning rate.
# - **Linear programming** works on the absolute cost, and finds a best line exactly. It needs an
#   unknown for every example.
#
# You chose a model, chose a cost, and had the computer find the parameters that make the cost
# least. Much of machine learning, up to the largest neural networks, follows those three steps.
# The cost is where you say what "best" means.
#
# The last lesson, `real-data`, takes all this from seven seedlings to 235 real households.

# %%
lesson.progress()
