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
import os
import sys

sys.path.insert(0, os.path.abspath("costlab_kit.zip"))  # the checks and hints
from costlab_kit import Lesson
import numpy as np

x_train = np.array([0.5, 1.0, 1.5, 2.0, 2.3, 2.5, 3.0])
y_train = np.array([2.15, 1.15, 2.95, 2.45, 5.5, 4.15, 3.65])


def cost(x, y, w, b):
    """Return the mean absolute error of the line w, b on the examples x, y."""
    return np.fabs(np.polyval([w, b], x) - y).mean()

lesson = Lesson("best-line", globals())

# %% [markdown]
# ## 1. Try everything: grid search
#
# Choose some slopes and some intercepts, score every combination, and keep the cheapest. Each tile
# below is one line, coloured by its MAE. Which tile would you pick?

# %%
lesson.show("grid")


# %% [markdown]
# Here is a grid small enough to read. The least MAE in it is 0.76, so the search returns w = 1 and
# b = 1.5.
#
# |             | b = 0.5 | b = 1.5  | b = 2.5 |
# |-------------|---------|----------|---------|
# | **w = 0.5** | 1.73    | 0.99     | 0.91    |
# | **w = 1**   | 0.93    | **0.76** | 1.39    |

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
# this map is where you start (w runs across this time, and b up); the next two exercises add the
# direction and then the walk.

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
# | i     | 1      | 2    | 3      | 4    | 5      | 6      | 7    | sum    | sum / 7     |
# |-------|--------|------|--------|------|--------|--------|------|--------|-------------|
# | x     | 0.5    | 1    | 1.5    | 2    | 2.3    | 2.5    | 3    |        |             |
# | e     | −0.95  | 0.65 | −0.55  | 0.55 | −2.14  | −0.55  | 0.55 | −2.44  | **−0.3486** |
# | e · x | −0.475 | 0.65 | −0.825 | 1.1  | −4.922 | −1.375 | 1.65 | −4.197 | **−0.5996** |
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
# cost. Move the high point, and watch that line follow. Your last function will add the line with
# the least *absolute* cost, for comparison.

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
# ### The trick: put a lid on each gap
#
# Give each example an extra unknown t, a lid that its difference e must fit under either way round:
#
# $$e ≤ t \quad \text{and} \quad −e ≤ t$$
#
# If e is −2, the rules say −2 ≤ t and 2 ≤ t, so the lowest lid is 2, which is |e|. Ask for the
# least sum of lids, and each is pressed down until it equals its absolute error.
#
# ### A smaller problem first
#
# Which single number b is closest to −4, −1 and 6, in total distance? There are four unknowns: b
# and three lids. For the first value, e is b − (−4). Move the unknowns to the left of each rule and
# the plain number to the right, then read off what each unknown is multiplied by:
#
# | rule           | rearranged   | b  | t₁ | t₂ | t₃ | at most |
# |----------------|--------------|----|----|----|----|---------|
# | b + 4 ≤ t₁     | b − t₁ ≤ −4  | 1  | −1 | 0  | 0  | −4      |
# | −(b + 4) ≤ t₁  | −b − t₁ ≤ 4  | −1 | −1 | 0  | 0  | 4       |
#
# The other two values give two rows each in the same way. Those rows are all that `linprog` needs:

# %%
from scipy.optimize import linprog

closest = linprog(
    # The sum to make small. The unknowns are b, t1, t2, t3, and only the lids count.
    c=[0, 1, 1, 1],
    # One row for each rule, one column for each unknown.
    A_ub=[
        [1, -1, 0, 0],  # b - t1 <= -4
        [-1, -1, 0, 0],  # -b - t1 <= 4
        [1, 0, -1, 0],  # b - t2 <= -1
        [-1, 0, -1, 0],  # -b - t2 <= 1
        [1, 0, 0, -1],  # b - t3 <= 6
        [-1, 0, 0, -1],  # -b - t3 <= -6
    ],
    # Each rule's "at most". The name means upper bounds, and has nothing to do with our b.
    b_ub=[-4, 4, -1, 1, 6, -6],
    # The lowest and highest value of each unknown. None means no limit.
    bounds=[(None, None), (0, None), (0, None), (0, None)],
)
print("b and the three lids:", closest.x)
print("total distance:", closest.fun)

# %% [markdown]
# The answer is b = −1, the middle value, with lids of 3, 0 and 7. Try taking out `bounds`: the
# answer gets worse, because **`linprog` assumes that no unknown is negative** unless you tell it.
#
# ### From one number to a line
#
# You have just fitted a flat line. A sloping one needs one more unknown, w, and so one more column.
# The difference is now e = w · x + b − y, where x and y are plain numbers from the example.
#
# |                                 | w    | b    | this example's lid | other lids | at most |
# |---------------------------------|------|------|--------------------|------------|---------|
# | `c`, the sum to make small      | 0    | 0    | 1                  | 1          |         |
# | each example's row for e ≤ t    | x    | 1    | −1                 | 0          | y       |
# | each example's row for −e ≤ t   | −x   | −1   | −1                 | 0          | −y      |
# | `bounds`                        | free | free | 0 or more          | 0 or more  |         |
#
# For instance, the first seedling (0.5, 2.15) gives the row 0.5, 1, −1, 0, 0, 0, 0, 0, 0, with
# "at most" 2.15. The least total is also the least average, so there is no need to divide by m.

# %%
lesson.ask("counting-rows")


# %% [markdown]
# ### Exercise 4: `least_absolute_line`
#
# Return a pair `(w, b)` with the least MAE, for any number of examples.
#
# 1. Make `c` and `bounds`, with m + 2 entries each. Lists can be joined and repeated:
#    `[7] + [8] * 3` is `[7, 8, 8, 8]`.
# 2. Loop over the examples. For each, add two rows to `A_ub` and two numbers to `b_ub`. It is
#    easiest to start a row as m + 2 zeros, and then set the three entries that matter.
# 3. Call `linprog`. Its result's `.x` holds all the unknowns, in the order of your columns.
#
# On the seedlings you should get w = 0.8 and b = 1.75, with an MAE of 0.73. Other data can have
# several equally good lines. Any of them passes, and so does any other exact method.

# %%
def least_absolute_line(x, y):
    """Return a pair (w, b) whose line has the least mean absolute error of all lines."""
    # YOUR CODE HERE
    raise NotImplementedError()


# %%
lesson.check("least_absolute_line")

# %% [markdown]
# Now go back and slide the high point upwards. A point far from the rest is called an **outlier**.
# The least-squares line chases it, because a longer gap pulls harder. Your line stays where it is,
# because under the absolute cost every gap pulls equally hard, however long it is.

# %%
lesson.ask("which-cost")

# %% [markdown]
# ## Recap
#
# | method             | works on           | finds                   | the catch                          |
# |--------------------|--------------------|-------------------------|------------------------------------|
# | grid search        | any cost           | the best line it tried  | hopeless with many parameters      |
# | gradient descent   | smooth costs       | ever better lines       | needs a suitable learning rate     |
# | linear programming | the absolute cost  | a best line, exactly    | needs an unknown for every example |
#
# You chose a model, chose a cost, and had the computer find the parameters that make the cost
# least. Much of machine learning, up to the largest neural networks, follows those three steps.
# The cost is where you say what "best" means.

# %%
lesson.progress()
