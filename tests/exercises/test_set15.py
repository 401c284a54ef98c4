"""Problem set 15's solutions against independent ones, and its hints on answers in other words."""

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.linear_model import Lasso

from gd_course.bank import set15
from helpers import add_bias, check, curvatures, half_mse, half_mse_gradient, numerical_gradient

SEEDS = pytest.mark.parametrize("seed", range(5))


def threshold_by_search(z, t):
    w = np.arange(-9000, 9001) / 10
    return [w[np.argmin((w - entry) ** 2 / 2 + t * abs(w))] for entry in z]


def lasso_step_by_clipping(theta, X, y, l1, rate):
    z = theta - rate * numerical_gradient(half_mse, theta, X, y)
    z[1:] -= np.clip(z[1:], -rate * l1, rate * l1)
    return z


def diamond_by_root_finding(z, radius):
    if np.linalg.norm(z, 1) <= radius:
        return z
    t = brentq(lambda t: np.linalg.norm(z - np.clip(z, -t, t), 1) - radius, 0, abs(z).max())
    return z - np.clip(z, -t, t)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("soft_threshold", threshold_by_search),
        ("lasso_step", lasso_step_by_clipping),
        ("onto_diamond", diamond_by_root_finding),
    ],
)
def test_independent_answers_pass(name, function):
    result = check(name, function)
    assert result.passed, result.message


@SEEDS
@pytest.mark.parametrize("radius", [0.1, 2, 50])
def test_no_corner_of_the_diamond_lies_in_a_direction_that_leads_nearer(seed, radius):
    z = np.random.default_rng(seed).normal(size=6)
    w, corners = set15.onto_diamond(z, radius), radius * np.vstack([np.eye(6), -np.eye(6)])
    assert np.abs(w).sum() <= radius + 1e-12
    assert np.max((corners - w) @ (z - w)) <= 1e-12


@SEEDS
@pytest.mark.parametrize("l1", [0.05, 0.5])
def test_lasso_steps_never_climb_and_reach_scikit_learns_lasso(seed, l1):
    rng = np.random.default_rng(seed)
    X, theta = add_bias(rng.normal(size=(40, 5))), rng.normal(size=6)
    y = X[:, :3] @ rng.normal(size=3) + rng.normal(size=40)
    rate, heights = 1 / curvatures(X).max(), []
    for _ in range(600):
        heights.append(half_mse(theta, X, y) + l1 * np.abs(theta[1:]).sum())
        theta = set15.lasso_step(theta, X, y, l1, rate)
    model = Lasso(alpha=l1, tol=1e-12).fit(X[:, 1:], y)
    assert np.diff(heights).max() < 1e-12
    assert theta == pytest.approx([model.intercept_, *model.coef_], abs=1e-6)
    assert np.array_equal(theta[1:] == 0, model.coef_ == 0)


def threshold_everything(theta, X, y, l1, rate):
    z = theta - rate * half_mse_gradient(theta, X, y)
    return z - np.clip(z, -rate * l1, rate * l1)


@pytest.mark.parametrize(
    ("name", "function", "mistake"),
    [
        ("soft_threshold", lambda z, t: [v if abs(v) > t else 0 for v in z], "hard threshold"),
        ("soft_threshold", lambda z, t: np.sign(z) * (abs(z) - t), "through zero"),
        ("lasso_step", threshold_everything, "thresholded the bias"),
        ("onto_diamond", lambda z, r: z / max(1, np.linalg.norm(z, 1) / r), "as for a disc"),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, mistake):
    assert mistake in check(name, function).mistake
