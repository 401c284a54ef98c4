"""Lesson 15's methods against independent solvers, and its theorem on other data."""

from functools import partial

import numpy as np
import pytest
import scipy.optimize
from sklearn.linear_model import Lasso, Ridge

from helpers import check, curvatures, half_mse

pytestmark = pytest.mark.ci
SEEDS = pytest.mark.parametrize("seed", range(5))


@pytest.fixture
def names(lesson):
    """The lesson's data and functions, without its pictures."""
    return lesson("15").run("import numpy", "diabetes_patients()", "def ", "radius = 0.3")


def other_data(names, seed):
    """Correlated features, a target in place of the lesson's, and a start."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 4)) + rng.normal(size=(40, 1))
    names["y"] = X @ rng.normal(size=4) + rng.normal(size=40)
    return X, names["y"], 3 * rng.normal(size=4)


def best_by_scipy(X, y, rule):
    """The lowest loss among the points where every entry of `rule(w)` is at least zero."""
    settings = {"constraints": {"type": "ineq", "fun": rule}, "method": "SLSQP", "tol": 1e-14}
    return scipy.optimize.minimize(half_mse, np.zeros(X.shape[1]), (X, y), **settings).x


def assert_arrives_at_the_promised_rate(path, best, F, X):
    mu, *_, L = curvatures(X)
    excess = np.array([F(w) - F(best) for w in path])
    assert path[-1] == pytest.approx(best, abs=1e-5)
    assert np.all(excess[1:] <= (1 - mu / L) * excess[:-1] + 1e-9)  # (3)


@SEEDS
def test_projected_descent_on_a_disc_and_with_no_negative_weights(names, seed):
    X, y, start = other_data(names, seed)
    for project, best in [
        (names["project"], best_by_scipy(X, y, lambda w: names["radius"] ** 2 - w @ w)),
        (names["no_negatives"], scipy.optimize.nnls(X, y)[0]),
    ]:
        path = names["step_then"](project, project(start), X, 1 / curvatures(X).max())
        assert_arrives_at_the_promised_rate(path, best, partial(half_mse, X=X, y=y), X)


@SEEDS
@pytest.mark.parametrize("l1", [0.05, 1])
def test_proximal_descent_has_the_same_rate_and_scikit_learns_zeros(names, seed, l1):
    X, y, start = other_data(names, seed)
    rate, best = 1 / curvatures(X).max(), Lasso(l1, fit_intercept=False, tol=1e-12).fit(X, y).coef_
    path = names["step_then"](lambda z: names["soft_threshold"](z, rate * l1), start, X, rate)
    assert_arrives_at_the_promised_rate(
        path, best, lambda w: half_mse(w, X, y) + l1 * np.abs(w).sum(), X
    )
    assert np.array_equal(path[-1] == 0, best == 0)


@SEEDS
def test_projecting_once_is_worse_on_other_samples_of_patients(names, seed):
    rows = np.random.default_rng(seed).integers(442, size=442)
    X, y = names["X"][rows], names["y"][rows]
    once = names["no_negatives"](np.linalg.lstsq(X, y)[0])
    assert half_mse(once, X, y) > 1.02 * half_mse(scipy.optimize.nnls(X, y)[0], X, y)


def test_every_position_of_the_explorer(names):
    pair, y, free = names["pair"], names["y"], names["free"]
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    for r in names["radii"]:
        panels = names["touching"](r)[1]
        disc, diamond = (panel["best feasible"] for panel in panels)
        assert disc == pytest.approx(best_by_scipy(pair, y, lambda w, r=r: r**2 - w @ w), abs=3e-3)
        best = best_by_scipy(pair, y, lambda w, r=r: r - corners @ w)
        assert diamond == pytest.approx(best, abs=3e-3)
        assert disc.min() > 0.01 and (diamond[1] == 0) == (r <= 0.3)
        assert (disc is free) == (r >= 0.6) and (diamond is free) == (r >= 0.7)
        for panel in panels:
            heights = [half_mse(w, pair, y) for w in panel["contour"].T[::90]]
            assert heights == pytest.approx([half_mse(panel["best feasible"], pair, y)] * 9)


@pytest.mark.parametrize("alpha", [0.05, 0.3, 0.5])
def test_a_penalty_gives_the_best_point_of_a_diamond_or_a_disc(names, alpha):
    pair, y = names["pair"], names["y"]
    for shape, order, model in [("diamond", 1, Lasso(alpha)), ("disc", 2, Ridge(alpha * len(y)))]:
        w = model.set_params(tol=1e-10).fit(pair, y).coef_
        assert names["best_within"](shape, np.linalg.norm(w, order)) == pytest.approx(w, abs=3e-3)


def test_the_regularisation_paths(lesson, names):
    course = lesson("15")
    course.names = names
    weights, X, y = course.run("strengths = ")["weights"], names["X"], names["y"]
    for alpha, l1, l2 in zip(names["strengths"], *weights.values()):
        assert l1 == pytest.approx(
            Lasso(alpha, tol=1e-12, max_iter=10**5).fit(X, y).coef_, abs=1e-6
        )
        assert l2 == pytest.approx(Ridge(alpha * len(y)).fit(X, y).coef_) and l2.all()
        assert l1.any() == (alpha < np.abs(X.T @ y).max() / len(y))  # the problem set proves this
    s3 = [names["lasso"](alpha)[6] for alpha in (0.0003, 0.001, 0.003)]
    assert np.sign(s3).tolist() == [1, 0, -1]  # it rests at zero, and comes back


def test_with_uncorrelated_features_projecting_once_is_enough(names):
    X, y = np.linalg.qr(names["X"])[0] * np.arange(1, 11), names["y"]
    once = names["no_negatives"](np.linalg.lstsq(X, y)[0])
    assert once == pytest.approx(scipy.optimize.nnls(X, y)[0]) and 0 in once


@pytest.mark.parametrize(("multiple", "message"), [(0, "had not converged"), (5, "diverged")])
def test_a_run_that_fails_gives_no_weights(names, multiple, message):
    problem = partial(names["soft_threshold"], t=0.01), names["zeros"], names["X"]
    with pytest.raises(RuntimeError, match=message):
        names["step_then"](*problem, multiple * names["rate"], limit=100)


def test_the_task_accepts_the_nearest_point_that_scipy_finds(names):
    def nearest(z, radius):
        """The nearest point is z / (1 + t), for the smallest t >= 0 that makes it feasible."""
        if z @ z <= radius**2:
            return z
        return z / scipy.optimize.brentq(lambda s: z @ z - (s * radius) ** 2, 1, 1e6)

    assert check("onto_disc", nearest).passed
    assert names["onto_disc"](np.array([-6, 8]), 5) == pytest.approx([-3, 4])
    assert names["onto_disc"](np.array([1, 2]), 5) == pytest.approx([1, 2])
