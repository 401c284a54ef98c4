"""Problem set 13's solutions against independent ones, and its hints on answers in other words."""

import math

import numpy as np
import pytest

from gd_course.bank import set13
from helpers import add_bias, check, curvatures, half_mse, half_mse_gradient

SEEDS = pytest.mark.parametrize("seed", range(5))


def regression(seed):
    rng = np.random.default_rng(seed)
    X = add_bias(rng.normal(size=(40, 5)) + rng.normal(size=(40, 1)))
    return X, X[:, :3] @ rng.normal(size=3) + rng.normal(size=40), rng.normal(size=6)


def updates_by_counting(mu, L, norm, tol):
    return next(k for k in range(10_000) if norm**2 / 2 / mu * (1 - mu / L) ** k <= tol)


def second_difference(theta, d, X, l2):
    def loss(w):
        return np.mean(np.logaddexp(0, X @ w) - np.arange(len(X)) % 2 * (X @ w)) + l2 / 2 * w @ w

    return (loss(theta + 1e-4 * d) - 2 * loss(theta) + loss(theta - 1e-4 * d)) / 1e-8


def curvature_by_differences(theta, d, X, l2):
    return second_difference(theta, d / np.linalg.norm(d), X, l2)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("enough_updates", updates_by_counting),
        ("curvature_along", curvature_by_differences),
    ],
)
def test_independent_answers_pass(name, function):
    result = check(name, function)
    assert result.passed, result.message


@SEEDS
def test_that_many_updates_really_are_enough(seed):
    X, y, theta = regression(seed)
    mu, *_, L = curvatures(X)
    norm = np.linalg.norm(half_mse_gradient(theta, X, y))
    for _ in range(set13.enough_updates(mu, L, norm, 1e-6)):
        theta = theta - half_mse_gradient(theta, X, y) / L
    assert half_mse(theta, X, y) - half_mse(np.linalg.lstsq(X, y)[0], X, y) <= 1e-6


def floor_of_logs(mu, L, norm, tol):
    return int(math.log(2 * mu * tol / norm**2, 1 - mu / L))


@pytest.mark.parametrize(
    ("name", "function", "mistake"),
    [
        ("enough_updates", floor_of_logs, "rounded down"),
        ("curvature_along", second_difference, "did not divide"),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, mistake):
    assert mistake in check(name, function).mistake
