"""Every known mistake gets its own diagnosis, and right answers pass however they are written."""

import math
import random
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scipy.special
import scipy.stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import confusion_matrix, mean_squared_error
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler, label_binarize

from gd_course.bank import EXERCISES, SETS
from gd_course.checking.declaration import fill
from gd_course.checking.outcomes import outcome, same
from helpers import check, half_mse, half_mse_gradient, numerical_gradient


def log_loss(theta, X, Y, l2=0.0, weights=1.0):
    costs = -(weights * Y * scipy.special.log_softmax(X @ theta, axis=1)).sum(axis=1)
    return costs.mean() + l2 * np.linalg.norm(theta[1:]) ** 2 / 2


def huber(theta, X, y, delta):
    return scipy.special.huber(delta, X @ theta - y).mean()


def batches_by_popping(m, batch_size, rng):
    rows = list(range(m))
    random.Random(int(rng.integers(1e9))).shuffle(rows)
    while rows:
        yield [rows.pop() for _ in range(min(batch_size, len(rows)))]


def stop_by_searching(losses, patience):
    bests = [int(np.argmin(losses[: epoch + 1])) for epoch in range(len(losses))]
    stop = next((e for e, best in enumerate(bests) if e - best == patience), len(losses) - 1)
    return [stop, bests[stop]]


def adam_in_the_papers_second_form(theta, a, q, g, t, rate):
    a, q, root = a + (g - a) / 10, q + (g * g - q) / 1000, math.sqrt(1 - 0.999**t)
    return theta - rate * root / (1 - 0.9**t) * a / (q**0.5 + 1e-8 * root), a, q


def standardize_simply(features, training):
    s = training.std(axis=0)
    s[s == 0] = 1
    return (features - training.mean(axis=0)) / s


def ridge(X, y, l2):
    model = Ridge(alpha=l2 * len(y)).fit(X[:, 1:], y)
    return [model.intercept_, *model.coef_]


def logistic_loss(w, X, y):
    return np.mean(np.logaddexp(0, X @ w) - y * (X @ w))


def leave_one_out_by_leverage(X, y):
    hat = X @ np.linalg.pinv(X)
    return np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)


def descent_in_closed_form(theta, X, y, rate, tol, max_updates):
    hessian, best = X.T @ X / len(y), np.linalg.lstsq(X, y)[0]
    for updates in range(max_updates + 1):
        gap = np.linalg.matrix_power(np.eye(len(theta)) - rate * hessian, updates) @ (theta - best)
        if np.linalg.norm(hessian @ gap, np.inf) <= tol:
            break
    return best + gap, updates


def refitted_to_raw_features(theta, low, high):
    raw = np.random.default_rng(0).normal(size=(20, len(low)))
    predictions = theta[0] + MinMaxScaler().fit([low, high]).transform(raw) @ theta[1:]
    model = LinearRegression().fit(raw, predictions)
    return [model.intercept_, *model.coef_]


def sgd_by_finite_differences(theta, X, y, rates, size, rng):
    def loss(theta, rows):
        return mean_squared_error(y[rows], X[rows] @ theta) / 2

    for rate in rates:
        for rows in np.split(rng.permutation(len(y)), range(size, len(y), size)):
            theta = theta - rate * numerical_gradient(loss, theta, rows, nudge=1)  # a parabola
    return theta


def margin_by_jumping(losses, patience, margin):
    best = 0
    while True:
        window = range(best + 1, min(best + patience + 1, len(losses)))
        better = [epoch for epoch in window if losses[best] - losses[epoch] > margin]
        if not better:
            return min(best + patience, len(losses) - 1), best
        best = better[0]


def rmsprop_by_hypotenuse(theta, q, g, rate, keep):
    size = np.hypot(np.sqrt(keep * q), math.sqrt(1 - keep) * g)
    return theta - rate * g / (size + 1e-8), size**2


def simplest_by_scipy(errors):
    best = min(errors, key=np.mean)
    limit = best.mean() + scipy.stats.sem(best, ddof=0)
    return next(i for i, row in enumerate(errors) if row.mean() <= limit)


def division_by_finite_differences(a, b, g):
    for_a = numerical_gradient(lambda a: np.sum(a / b * g), a)
    return for_a, numerical_gradient(lambda b: np.sum(a / b * g), b)


def scikit_learns_network(X, layers):
    network = MLPRegressor(activation="relu")
    network.coefs_, network.intercepts_ = zip(*layers)
    network.n_layers_, network.out_activation_ = len(layers) + 1, "identity"
    return network.predict(X)


def first_layer_by_finite_differences(X, H, W2, G):
    def loss(change):
        return np.sum(G * (np.tanh(np.arctanh(H) + X @ change) @ W2))

    return numerical_gradient(loss, np.zeros((X.shape[1], H.shape[1])))


RIGHT = [
    ("descent_loop", descent_in_closed_form),
    ("from_unit_range", refitted_to_raw_features),
    ("sgd_loop", sgd_by_finite_differences),
    ("stop_with_margin", margin_by_jumping),
    ("rmsprop_step", rmsprop_by_hypotenuse),
    ("clip_gradient", lambda g, longest: g / max(1, math.hypot(*g.flat) / longest)),
    ("hinge_features", lambda x, knots: [[v, *((v - knots + abs(v - knots)) / 2)] for v in x]),
    ("simplest_good_model", simplest_by_scipy),
    ("divide_pulls", division_by_finite_differences),
    ("count_parameters", lambda s: sum(np.ones((a + 1, b)).size for a, b in zip(s, s[1:]))),
    ("deep_scores", scikit_learns_network),
    ("first_layer_gradient", first_layer_by_finite_differences),
    ("adam_step", adam_in_the_papers_second_form),
    ("standardize", standardize_simply),
    ("ridge_solution", ridge),
    ("logistic_gradient", partial(numerical_gradient, logistic_loss)),
    ("leave_one_out", leave_one_out_by_leverage),
    ("confusion_counts", lambda a, p, k: confusion_matrix(a, p, labels=range(k))),
    ("shrink_factor", lambda X, r: np.linalg.norm(np.eye(X.shape[1]) - r * X.T @ X / len(X), 2)),
    ("pick_pull", lambda x, rows, g: numerical_gradient(lambda x: x[rows] @ g, x)),
    (
        "sigmoid_pull",
        lambda x, g: numerical_gradient(lambda x: np.sum(scipy.special.expit(x) * g), x),
    ),
    ("half_mse", lambda t, X, y: sum((r @ t - v) ** 2 for r, v in zip(X, y)) / len(y) / 2),
    ("half_mse_gradient", lambda t, X, y: np.einsum("ij,i", X, X @ t - y) / len(y)),
    ("half_mse_gradient", lambda t, X, y: [np.mean(c * (X @ t - y)) for c in X.T]),
    ("huber_gradient", partial(numerical_gradient, huber)),
    ("stable_rate", lambda X: 2 * len(X) / np.linalg.norm(X, 2) ** 2),
    ("standardize", lambda F, T: StandardScaler().fit(T).transform(F)),
    ("minibatches", batches_by_popping),
    ("minibatches", lambda m, b, rng: np.split(np.argsort(rng.random(m)), range(b, m, b))),
    ("softmax", lambda s: scipy.special.softmax(s, axis=1)),
    ("one_hot", lambda c, k: label_binarize(c, classes=range(k + 2))[:, :k]),
    ("one_hot", lambda c, k: [[label == j for j in range(k)] for label in c]),
    ("cross_entropy", log_loss),
    ("cross_entropy_gradient", partial(numerical_gradient, log_loss)),
    ("weighted_gradient", lambda t, X, Y, w: numerical_gradient(log_loss, t, X, Y, 0, w)),
    ("cosine_rate", lambda e, r, n: r * math.cos(math.pi * e / n / 2) ** 2),
    ("early_stop", stop_by_searching),
    ("momentum_step", lambda t, v, g, r, b: [t - r * g + b * v, -r * g + b * v]),
]


@pytest.mark.parametrize(("name", "function"), RIGHT)
def test_independent_right_answers_pass(name, function):
    result = check(name, function)
    assert result.passed, result.message


@pytest.mark.parametrize("file", ["01", "02", "03", "04", "05", "06", "09", "10", "11"])
def test_no_solution_is_tested_only_against_itself(file):  # later sets have tests of their own
    lesson_tests = (Path(__file__).parents[1] / f"lessons/test_lesson_{file}.py").read_text("utf-8")
    tested = {name for name, _ in RIGHT} | set(re.findall(r'check\("(\w+)"', lesson_tests))
    assert {exercise.name for exercise in SETS[f"set{file}"]} <= tested


@pytest.mark.ci
@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_each_known_mistake_gets_its_own_hint(exercise):
    assert check(replace(exercise, forbidden=()), exercise.solution).passed
    assert len({mistake.hint for mistake in exercise.mistakes}) == len(exercise.mistakes)
    for mistake in exercise.mistakes:
        result = check(exercise.name, mistake.example)
        hints = [f"{exercise.name}: {fill(mistake.hint, case)}" for case in exercise.cases]
        assert not result.passed
        assert result.message.splitlines()[0] in hints
        assert result.mistake == mistake.name


def stop_from(lowest, losses, patience):
    best = 0
    for epoch, loss in enumerate(losses):
        if loss < lowest:
            best, lowest = epoch, loss
        if epoch - best == patience:
            break
    return epoch, best


def clipped_loss(theta, X, Y, l2=0.0):
    p = np.clip(scipy.special.softmax(X @ theta, axis=1), 1e-15, 1)
    return -np.sum(Y * np.log(p)) / len(X) + l2 / 2 * np.sum(theta[1:] ** 2)


@pytest.mark.parametrize(
    ("name", "function", "hint"),
    [
        ("half_mse_gradient", lambda t, X, y: sum((r @ t - v) * r for r, v in zip(X, y)), "sum"),
        ("cross_entropy", clipped_loss, "too small a loss"),
        ("early_stop", partial(stop_from, 9999), "fixed number"),
        ("early_stop", partial(stop_from, 1e99), "fixed number"),
        ("half_mse_gradient", lambda t, X, y: X @ (X @ t - y), "`.T` missing"),
        ("half_mse", lambda t, X, y: np.mean((X @ t - y) ^ 2) / 2, "`**`"),
        ("cosine_rate", lambda e, r, n: r ^ 2, "`**`"),
        ("weighted_gradient", lambda t, X, Y, w: w[:, np.newaxis] * Y, "one entry for each row"),
        ("softmax", lambda s: (e := np.exp(s - s.max(1, keepdims=True))) / e.sum(1), "keepdims"),
        ("softmax", lambda s: (e := np.exp(s.T - s.mean(1))).T / e.sum(0)[:, None], "NaN"),
        ("standardize", lambda F, T: (F - T.mean(0)) / (T.std(0) + 1e-8), "constant column"),
        ("momentum_step", lambda t, v, g, r, b: t + b * v - r * g, "return 2 values"),
        ("minibatches", lambda m, b, rng: rng.permutation(m)[:b], "yield"),
        ("minibatches", lambda m, b, rng: rng.permutation(m)[: m // b * b].reshape(-1, b), "lost"),
        (
            "minibatches",
            lambda m, b, rng: [rng.permutation(range(i, min(i + b, m))) for i in range(0, m, b)],
            "stay together",
        ),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, hint):
    assert hint in check(name, function).message


def test_two_hints_are_given_only_where_they_are_true():
    def without_share(theta, d, X, y, share):
        loss, slope = half_mse(theta, X, y), half_mse_gradient(theta, X, y) @ d
        rates = 0.5 ** np.arange(100)
        return next(r for r in rates if half_mse(theta + r * d, X, y) <= loss + r * slope)

    assert "never uses `share`" in check("armijo_rate", without_share).hint
    result = check("standardize", lambda F, T: np.nan_to_num((F - T.mean(0)) / T.std(0)))
    assert result.hint == "standardize: not right yet."


@pytest.mark.ci
@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
@pytest.mark.parametrize("wrong_from", [1, 3, 20, 99])
def test_a_function_is_called_at_most_25_times(exercise, wrong_from):
    calls = []

    def answer(*arguments):
        calls.append(arguments)
        if len(calls) < wrong_from:
            return exercise.solution(*arguments)
        return [[0]]

    check(exercise, answer)
    assert len(calls) <= 25


@pytest.mark.ci
def test_fair_shuffles_pass_whatever_numbers_they_draw():
    def shuffle(skipped, m, size, rng):
        rng.random(skipped)
        return np.split(rng.permutation(m), range(size, m, size))

    assert all(check("minibatches", partial(shuffle, 100 * n)) for n in range(20))


def first_only(array, axis):
    return array.take(np.zeros(array.shape[axis], int), axis)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_the_cases_need_more_than_the_first_row_or_column(exercise):
    def is_noticed(case, name, axis):
        right = outcome(exercise, exercise.solution, case)
        changed = case | {name: first_only(case[name], axis)}
        return not same(outcome(exercise, exercise.solution, changed), right)

    noticed = {}
    for case in exercise.cases:
        for name, value in case.items():
            for axis in range(value.ndim if isinstance(value, np.ndarray) else 0):
                noticed[name, axis] = noticed.get((name, axis)) or is_noticed(case, name, axis)
    shape_only = {("x", 0)} if exercise.name == "pick_pull" else set()
    assert {where for where in noticed if not noticed[where]} == shape_only
