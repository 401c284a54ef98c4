"""Problem set 13's solutions against independent ones, and its hints on answers in other words."""

import math

import numpy as np
import pytest
from sklearn.linear_model import Lasso, PoissonRegressor

from gd_course.bank import set13
from helpers import add_bias, check, curvatures, half_mse, half_mse_gradient, numerical_gradient

SEEDS = pytest.mark.parametrize("seed", range(5))


def regression(seed):
    rng = np.random.default_rng(seed)
    X = add_bias(rng.normal(size=(40, 5)) + rng.normal(size=(40, 1)))
    return X, X[:, :3] @ rng.normal(size=3) + rng.normal(size=40), rng.normal(size=6)


def updates_by_counting(mu, L, norm, tol):
    return next(k for k in range(10_000) if norm**2 / 2 / mu * (1 - mu / L) ** k <= tol)


def armijo_in_closed_form(theta, d, X, y, share):
    """On a quadratic loss, the condition holds up to a rate that can be worked out."""
    longest = -2 * (1 - share) * ((X @ theta - y) @ (X @ d)) / np.sum((X @ d) ** 2)
    return min(1, 2.0 ** math.floor(math.log2(longest)))


def newton_by_least_squares(theta, X, y):
    root = np.exp(X @ theta / 2)
    return theta + np.linalg.lstsq(X * root[:, None], y / root - root)[0]


def threshold_by_search(z, t):
    w = np.arange(-40, 41) / 10
    return [w[np.argmin((w - entry) ** 2 / 2 + t * abs(w))] for entry in z]


def lasso_step_by_clipping(theta, X, y, l1, rate):
    z = theta - rate * numerical_gradient(half_mse, theta, X, y)
    z[1:] -= np.clip(z[1:], -rate * l1, rate * l1)
    return z


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("enough_updates", updates_by_counting),
        ("armijo_rate", armijo_in_closed_form),
        ("poisson_newton_step", newton_by_least_squares),
        ("soft_threshold", threshold_by_search),
        ("lasso_step", lasso_step_by_clipping),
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


@SEEDS
def test_newtons_steps_reach_scikit_learns_poisson_regression(seed):
    X, y, _ = regression(seed)
    counts, theta = np.abs(y).round(), np.zeros(6)
    for _ in range(20):
        theta = set13.poisson_newton_step(theta, X, counts)
    model = PoissonRegressor(alpha=0, tol=1e-10).fit(X[:, 1:], counts)
    assert theta == pytest.approx([model.intercept_, *model.coef_], abs=1e-5)


@SEEDS
@pytest.mark.parametrize("l1", [0.05, 0.5])
def test_lasso_steps_never_climb_and_reach_scikit_learns_lasso(seed, l1):
    X, y, theta = regression(seed)
    rate, heights = 1 / curvatures(X).max(), []
    for _ in range(600):
        heights.append(half_mse(theta, X, y) + l1 * np.abs(theta[1:]).sum())
        theta = set13.lasso_step(theta, X, y, l1, rate)
    model = Lasso(alpha=l1, tol=1e-12).fit(X[:, 1:], y)
    assert np.diff(heights).max() < 1e-12
    assert theta == pytest.approx([model.intercept_, *model.coef_], abs=1e-6)
    assert np.array_equal(theta[1:] == 0, model.coef_ == 0)


def floor_of_logs(mu, L, norm, tol):
    return int(math.log(2 * mu * tol / norm**2, 1 - mu / L))


def search_for_any_fall(theta, d, X, y, share):
    rates = 0.5 ** np.arange(40)
    return next(r for r in rates if half_mse(theta + r * d, X, y) < half_mse(theta, X, y))


def newton_with_a_summed_hessian(theta, X, y):
    p = np.exp(X @ theta)
    return theta - np.linalg.inv(X.T @ np.diag(p) @ X) @ X.T @ (p - y) / len(y)


def threshold_everything(theta, X, y, l1, rate):
    z = theta - rate * half_mse_gradient(theta, X, y)
    return z - np.clip(z, -rate * l1, rate * l1)


@pytest.mark.parametrize(
    ("name", "function", "mistake"),
    [
        ("enough_updates", floor_of_logs, "rounded down"),
        ("armijo_rate", search_for_any_fall, "accepted any fall"),
        ("poisson_newton_step", newton_with_a_summed_hessian, "summed the Hessian"),
        ("soft_threshold", lambda z, t: [v if abs(v) > t else 0 for v in z], "hard threshold"),
        ("soft_threshold", lambda z, t: np.sign(z) * (abs(z) - t), "through zero"),
        ("lasso_step", threshold_everything, "thresholded the bias"),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, mistake):
    assert mistake in check(name, function).mistake
