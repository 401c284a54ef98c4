"""Every known mistake gets its own diagnosis, and right answers pass however they are written."""

import math
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import scipy.special
from sklearn.linear_model import Ridge
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler, label_binarize

from gd_course.bank import EXERCISES
from helpers import check, numerical_gradient
from helpers.exercises.calling import Trace
from helpers.exercises.declaration import fill
from helpers.exercises.outcomes import outcome, same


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


RIGHT = [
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


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_each_known_mistake_gets_its_own_hint(exercise):
    assert check(replace(exercise, forbidden=()), exercise.solution).passed
    assert len({mistake.hint for mistake in exercise.mistakes}) == len(exercise.mistakes)
    for mistake in exercise.mistakes:
        result = check(exercise.name, mistake.example)
        hints = [f"{exercise.name}: {fill(mistake.hint, case)}" for case in exercise.cases]
        assert not result.passed
        assert result.message in hints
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
        ("cross_entropy", clipped_loss, "ceiling"),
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


def first_only(array, axis):
    return array.take(np.zeros(array.shape[axis], int), axis)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_the_cases_need_more_than_the_first_row_or_column(exercise):
    def is_noticed(case, name, axis):
        right = outcome(exercise, exercise.solution, case, Trace())
        changed = case | {name: first_only(case[name], axis)}
        return not same(outcome(exercise, exercise.solution, changed, Trace()), right)

    noticed = {}
    for case in exercise.cases:
        for name, value in case.items():
            for axis in range(value.ndim if isinstance(value, np.ndarray) else 0):
                noticed[name, axis] = noticed.get((name, axis)) or is_noticed(case, name, axis)
    shape_only = {("x", 0)} if exercise.name == "pick_pull" else set()
    assert {where for where in noticed if not noticed[where]} == shape_only
