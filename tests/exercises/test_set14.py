"""Problem set 14's solutions against independent ones, and its hints on answers in other words."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.linear_model import PoissonRegressor

from gd_course.bank import set14
from helpers import add_bias, check, half_mse

SEEDS = pytest.mark.parametrize("seed", range(5))


def rate_by_root_finding(mu, L, variance, size, floor):
    """The floor is the excess at which one update's harm equals its gain."""

    def surplus(rate):
        return L * rate**2 * variance / size / 2 - rate * mu * floor

    return 1 / L if surplus(1 / L) <= 0 else brentq(surplus, 1e-9, 1 / L)


def armijo_in_closed_form(theta, d, X, y, share):
    """On a quadratic loss, the condition holds up to a rate that can be worked out."""
    longest = -2 * (1 - share) * ((X @ theta - y) @ (X @ d)) / np.sum((X @ d) ** 2)
    return min(1, 2.0 ** math.floor(math.log2(longest)))


def newton_by_least_squares(theta, X, y):
    root = np.exp(X @ theta / 2)
    return theta + np.linalg.lstsq(X * root[:, None], y / root - root)[0]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("rate_for_floor", rate_by_root_finding),
        ("armijo_rate", armijo_in_closed_form),
        ("poisson_newton_step", newton_by_least_squares),
    ],
)
def test_independent_answers_pass(name, function):
    result = check(name, function)
    assert result.passed, result.message


@SEEDS
def test_newtons_steps_reach_scikit_learns_poisson_regression(seed):
    rng = np.random.default_rng(seed)
    X, counts, theta = add_bias(rng.normal(size=(40, 5))), rng.poisson(2, 40), np.zeros(6)
    for _ in range(20):
        theta = set14.poisson_newton_step(theta, X, counts)
    model = PoissonRegressor(alpha=0, tol=1e-10).fit(X[:, 1:], counts)
    assert theta == pytest.approx([model.intercept_, *model.coef_], abs=1e-5)


def search_for_any_fall(theta, d, X, y, share):
    rates = 0.5 ** np.arange(40)
    return next(r for r in rates if half_mse(theta + r * d, X, y) < half_mse(theta, X, y))


def newton_with_a_summed_hessian(theta, X, y):
    p = np.exp(X @ theta)
    return theta - np.linalg.inv(X.T @ np.diag(p) @ X) @ X.T @ (p - y) / len(y)


@pytest.mark.parametrize(
    ("name", "function", "mistake"),
    [
        ("rate_for_floor", lambda mu, L, v, b, F: F / (L * v / (2 * mu * b)), "beyond"),
        ("armijo_rate", search_for_any_fall, "accepted any fall"),
        ("poisson_newton_step", newton_with_a_summed_hessian, "summed the Hessian"),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, mistake):
    assert mistake in check(name, function).mistake
