"""The references against independent truths, and the hidden tests against their mutants."""

import ast
import copy
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import zscore

from costlab import build
from costlab.assignment.catalogue import lessons
from costlab.proving import proof
from costlab_kit.notebook.live import Live
from helpers import X, Y, solved

absolute, squared, best, real = (one.references[0].module.contents for one in lessons().values())

numbers = st.integers(-500, 500).map(lambda n: Fraction(n, 10))
points = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=8)
axes = st.lists(numbers, min_size=1, max_size=4)


def arrays(pairs):
    return np.array(pairs, float).T


def exact_mae(pairs, w, b):
    return sum(max(y - w * x - b, w * x + b - y) for x, y in pairs) / len(pairs)


def exact_half_mse(pairs, w, b):
    return sum((y - w * x - b) ** 2 for x, y in pairs) / (2 * len(pairs))


def near(value):
    return approx(np.array(value, float), rel=1e-9, abs=1e-8)


@given(points, numbers, numbers)
def test_absolute_error_references_agree_with_exact_fractions(pairs, w, b):
    (x, y), mae = arrays(pairs), exact_mae(pairs, w, b)
    y_hat = absolute.predict(x, float(w), float(b))
    assert y_hat == near([w * value + b for value, _ in pairs])
    assert absolute.absolute_error(y_hat[0], y[0]) == near(exact_mae(pairs[:1], w, b))
    assert absolute.total_absolute_error(y_hat, y) == near(mae * len(pairs))
    assert absolute.mean_absolute_error(y_hat, y) == near(mae)
    assert absolute.cost(x, y, float(w), float(b)) == near(mae)
    assert best.cost(x, y, float(w), float(b)) == near(mae)


@given(points, axes, axes)
def test_squared_error_references_agree_with_exact_fractions(pairs, intercepts, slopes):
    x, y = arrays(pairs)
    theta0, theta1 = np.array(intercepts, float), np.array(slopes, float)
    table = [[exact_half_mse(pairs, w, b) for w in slopes] for b in intercepts]
    line = [intercepts[0] + slopes[0] * value for value, _ in pairs]
    assert squared.hypothesis(x, theta0[0], theta1[0]) == near(line)
    assert squared.squared_error_cost(x, y, theta0[0], theta1[0]) == near(table[0][0])
    assert squared.cost_curve(x, y, theta1) == near([exact_half_mse(pairs, w, 0) for w in slopes])
    assert squared.cost_surface(x, y, theta0, theta1) == near(table)


@given(points, axes, axes)
def test_grid_search_reaches_the_least_exact_cost(pairs, slopes, intercepts):
    found = best.grid_search(*arrays(pairs), np.array(slopes, float), np.array(intercepts, float))
    least = min(exact_mae(pairs, *line) for line in product(slopes, intercepts))
    assert exact_mae(pairs, *found) == near(least)


@given(points, numbers, numbers)
def test_the_gradient_is_the_central_difference_which_is_exact_for_a_quadratic(pairs, w, b):
    dj_dw = (exact_half_mse(pairs, w + 1, b) - exact_half_mse(pairs, w - 1, b)) / 2
    dj_db = (exact_half_mse(pairs, w, b + 1) - exact_half_mse(pairs, w, b - 1)) / 2
    assert best.gradient(*arrays(pairs), float(w), float(b)) == near([dj_dw, dj_db])


@given(points, numbers, numbers)
def test_descent_ends_at_the_least_squares_line(pairs, w, b):
    x, y = arrays(pairs)
    assume(np.ptp(x) > 0)
    x = (x - x.mean()) / x.std() + 0.5
    found = best.gradient_descent(x, y, float(w), float(b), 0.5, 200)
    assert found == near(np.polyfit(x, y, 1))


@given(points)
def test_the_linear_program_matches_the_best_line_through_two_points(pairs):
    lines = [(0, y) for _, y in pairs] + [
        (w := (y2 - y1) / (x2 - x1), y1 - w * x1)
        for (x1, y1), (x2, y2) in combinations(pairs, 2)
        if x1 != x2
    ]
    least = min(exact_mae(pairs, *line) for line in lines)
    assert exact_mae(pairs, *best.least_absolute_line(*arrays(pairs))) == near(least)


def exact_line(pairs):
    """By Cramer's rule, which the reference doesn't use."""
    m, (sx, sy) = len(pairs), map(sum, zip(*pairs, strict=True))
    sxx, sxy = sum(x * x for x, _ in pairs), sum(x * y for x, y in pairs)
    return (m * sxy - sx * sy) / (m * sxx - sx**2), (sxx * sy - sx * sxy) / (m * sxx - sx**2)


@given(points, points, numbers, numbers, numbers.filter(lambda delta: delta > 0))
def test_real_data_references_agree_with_exact_fractions(seen, unseen, w, b, delta):
    x, y = arrays(seen)
    # Huber's score is also the least, over any cut c of the error, of c²/2 + delta·|e − c|.
    errors = [w * one + b - other for one, other in seen]
    scores = [min(c * c / 2 + delta * abs(e - c) for c in (e, delta, -delta)) for e in errors]
    assert real.huber_cost(x, y, float(w), float(b), float(delta)) == near(sum(scores) / len(x))
    assume(np.ptp(x) > 0)
    assert real.least_squares_line(x, y) == near(exact_line(seen))
    held_out = real.held_out_error(*arrays(seen + unseen), len(seen))
    assert held_out == near(exact_mae(unseen, *exact_line(seen)))
    assert real.standardise(x) == near(zscore(x))


def test_the_households_give_the_published_lines_and_what_the_lesson_says():
    x, y = lessons()["real-data"].set_up.data.values()
    squares, absolute_line = real.least_squares_line(x, y), best.least_absolute_line(x, y)
    assert (len(x), squares[0], absolute_line[0]) == approx((235, 0.48518, 0.56018), abs=5e-6)
    assert (squares[1], absolute_line[1]) == approx((147.475, 81.482), abs=5e-4)
    costs = [real.cost(x, y, *line) for line in (absolute_line, squares, (0, np.median(y)))]
    assert costs == approx([74.723, 77.347, 196.928], abs=5e-4)
    held_out = {k: real.held_out_error(x, y, k) for k in range(2, 201)}
    assert all(60 < error < 95 for k, error in held_out.items() if k >= 10)
    assert all(
        error < real.cost(x[k:], y[k:], 0, np.median(y[:k])) for k, error in held_out.items()
    )


def test_descent_reproduces_the_lessons_least_squares_line():
    w, b = best.gradient_descent(np.array(X), np.array(Y), 0, 0, 0.2, 2000)
    reached = squared.squared_error_cost(np.array(X), np.array(Y), b, w)
    assert (w, b, reached) == approx((1.142879, 1.053021, 0.446355), abs=5e-7)


@pytest.mark.parametrize("name", lessons())
def test_stubs_references_and_known_mistakes_are_proved(name):
    assignment = lessons()[name]
    assignment.check()
    assert proof.prove(assignment) == []


def test_generated_files_are_current():
    stale = [
        path.name for path, content in build.generated() if not build.is_current(path, content)
    ]
    assert stale == [], "run `python -m costlab.build`"


OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.FloorDiv]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq]
FUNCTIONS = ["sum", "mean", "max", "abs", "square", "ones", "zeros"]


def replacements(node, names):
    """Each (field, value) that makes a mutant of this node."""
    match node:
        case ast.BinOp():
            yield from (("op", op()) for op in OPERATORS if not isinstance(node.op, op))
        case ast.UnaryOp():
            yield "op", ast.UAdd()
        case ast.Compare():
            yield from (("ops", [op()]) for op in COMPARISONS if not isinstance(node.ops[0], op))
        case ast.Constant(int(number)):
            yield from (("value", number + step) for step in (-1, 1))
        case ast.Constant(None):
            yield "value", 0
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield from (("attr", other) for other in FUNCTIONS if other != name)
        case ast.Name(name, ast.Load()) if name in names:
            yield from (("id", other) for other in sorted(names - {name}))
        case ast.Name("abs"):
            yield "id", "float"
        case ast.Call(ast.Name("range"), [stop]):
            yield "args", [ast.Constant(1), stop]


def mutants(source):
    tree = ast.parse(source)
    names = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    names |= {
        n.id
        for n in ast.walk(tree)
        if isinstance(getattr(n, "ctx", 0), ast.Store) and hasattr(n, "id")
    }
    for position, node in enumerate(ast.walk(tree)):
        for field, value in replacements(node, names):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[position], field, value)
            yield ast.unparse(mutant)


def survives(assignment, task, source, cases):
    namespace = {"__name__": "__main__"}
    exec("\n".join(solved(assignment, **{task.name: source})), namespace)
    exercise, subject = task.exercise, Live(namespace)
    return all(
        exercise.right(case, got) and got.changed is None
        for some in (cases[:1], cases[1:])
        for case, got in zip(some, subject.run(task.name, [c.args for c in some]), strict=False)
    )


@pytest.mark.parametrize(
    ("assignment", "task"),
    [
        pytest.param(one, task, id=task.name)
        for one in lessons().values()
        for task in one.references
    ],
)
def test_hidden_cases_alone_kill_every_mutant_that_changes_behaviour(assignment, task):
    """A survivor has to be right on a far larger set of cases, drawn in another way too."""
    hidden, all_mutants = task.cases.hidden(1), list(mutants(task.solution))
    survivors = [source for source in all_mutants if survives(assignment, task, source, hidden)]
    assert len(survivors) < len(all_mutants) / 5
    trials = task.declared.hidden.__self__
    others = (replace(trials, name=str(seed)).hidden(seed) for seed in range(8))
    drawn = replace(task.cases, declared=replace(task.declared, hidden=chain(*others)))
    wider = [*task.exercise.cases, *drawn.hidden(0)]
    assert [source for source in survivors if not survives(assignment, task, source, wider)] == []
    print(f"{task.name}: {len(all_mutants)} mutants, {len(survivors)} equivalent")
