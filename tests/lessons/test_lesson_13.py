"""Each inequality of lesson 13 and its problem set on random problems, and the lesson's claims."""

from itertools import product

import numpy as np
import pytest
import scipy.optimize

from helpers import add_bias, numerical_gradient

pytestmark = pytest.mark.ci
ROUNDING = 1e-11
GRID = np.linspace(-30, 30, 6001)


@pytest.fixture
def names(lesson):
    """The lesson's data and functions, without its pictures."""
    functions = "toy( toy_slope( loss( hessian( two_dips( smoothness( minimum( backtrack( race("
    return lesson("13").run("load_iris()", *(f"def {name}" for name in functions.split()))


class Problem:
    """Logistic regression on random data, through the lesson's own functions."""

    def __init__(self, names, seed, l2):
        self.rng = rng = np.random.default_rng(seed)
        self.n = n = rng.integers(2, 6)
        features = rng.normal(size=(20, n - 1)) * rng.uniform(0.3, 3, n - 1) + rng.normal()
        # The first n examples come with both labels, so there is a minimum even with no penalty.
        self.X = X = add_bias(np.vstack([features, features[:n]]))
        labels = rng.integers(2, size=20)
        self.y = y = np.append(labels, 1 - labels[:n])
        self.J = lambda theta: names["loss"](theta, X, y, l2)
        self.g = lambda theta, rows=slice(None): names["gradient"](theta, X[rows], y[rows], l2)
        self.H = lambda theta: names["hessian"](theta, X, l2)
        self.L, self.mu = names["smoothness"](X, l2), l2
        self.best = scipy.optimize.minimize(self.J, np.zeros(n), jac=self.g, tol=1e-12).x

    def points(self, count=20):
        return self.rng.normal(size=(count, self.n)) * self.rng.choice([0.01, 0.3, 3], (count, 1))

    def excess(self, theta):
        return self.J(theta) - self.J(self.best)


@pytest.fixture
def problems(names):
    return [Problem(names, seed, l2) for seed in range(8) for l2 in (0, names["alpha"], 1)]


def test_the_derivatives_and_the_constants(problems):
    for p in problems:
        for theta, d in zip(p.points(), p.points()):
            assert p.g(theta) == pytest.approx(numerical_gradient(p.J, theta), abs=1e-6)
            change = (p.g(theta + 1e-5 * d) - p.g(theta - 1e-5 * d)) / 2e-5
            assert p.H(theta) @ d == pytest.approx(change, abs=1e-5)
            low, *_, high = np.linalg.eigvalsh(p.H(theta))
            assert p.mu - ROUNDING <= low <= d @ p.H(theta) @ d / (d @ d) <= high <= p.L  # (2)


def test_taylor_chords_and_the_two_parabolas(problems):
    for p in problems:
        for theta, d, t in zip(p.points(5), p.points(5), p.rng.random(5)):
            above_tangent = p.J(theta + d) - p.J(theta) - p.g(theta) @ d
            remainders = [d @ p.H(theta + s * d) @ d / 2 for s in np.linspace(0, 1, 41)]
            assert min(remainders) - ROUNDING <= above_tangent <= max(remainders) + ROUNDING  # (1)
            assert p.mu / 2 * d @ d - ROUNDING <= above_tangent <= p.L / 2 * d @ d  # (4) and (3)
            assert p.J(theta + t * d) <= (1 - t) * p.J(theta) + t * p.J(theta + d) + ROUNDING


def test_the_descent_lemma_and_the_size_of_the_gradient(problems):
    for p in problems:
        for theta, rate in product(p.points(), np.array([0.1, 1, 1.99, 5]) / p.L):
            g = p.g(theta)
            assert p.J(theta - rate * g) <= p.J(theta) - rate * (1 - p.L * rate / 2) * g @ g  # (5)
            assert g @ g >= 2 * p.mu * p.excess(theta)  # (8)


def test_the_rates_of_convergence_and_each_step_of_their_proofs(problems):
    for p in problems:
        for start in p.points(3):
            theta, smallest = start, np.inf
            for k in range(1, 41):
                g, error = p.g(theta), theta - p.best
                assert p.excess(theta) <= g @ error + ROUNDING
                theta, smallest = theta - g / p.L, min(smallest, g @ g)
                excess, new_error = p.excess(theta) - ROUNDING, theta - p.best
                assert excess <= p.L / 2 * (error @ error - new_error @ new_error)
                assert excess <= (1 - p.mu / p.L) ** k * p.excess(start)  # (7)
                assert excess <= p.L * np.sum((start - p.best) ** 2) / (2 * k)  # (9)
                assert smallest <= 2 * p.L * p.J(start) / k


@pytest.mark.parametrize("size", [1, 2])
def test_the_expectations_over_every_possible_batch(problems, size):
    for p in problems[:9]:
        (theta,), examples = p.points(1), range(len(p.y))
        g = p.g(theta)
        variance = np.mean([np.sum((p.g(theta, [i]) - g) ** 2) for i in examples]) / size
        batches = np.array([p.g(theta, list(rows)) for rows in product(examples, repeat=size)])
        assert batches.mean(axis=0) == pytest.approx(g)  # (10)
        assert np.mean(np.sum((batches - g) ** 2, axis=1)) == pytest.approx(variance)
        for rate in np.array([0.1, 1, 3]) / p.L:
            gain, harm = rate * (1 - p.L * rate / 2) * g @ g, p.L * rate**2 * variance / 2
            assert np.mean([p.J(theta - rate * b) for b in batches]) <= p.J(theta) - gain + harm


def test_backtracking_keeps_its_promises(names, problems):
    for p in (p for p in problems if p.mu == names["alpha"]):
        names.update(X=p.X, y=p.y)
        for theta, first in product(p.points(), np.array([1, 3.7, 100]) / p.L):
            rate = names["backtrack"](theta, first)
            assert rate > 1 / (2 * p.L)
            assert p.excess(theta - rate * p.g(theta)) <= (1 - p.mu / (2 * p.L)) * p.excess(theta)


def test_the_toys_constants_and_newtons_bound_on_both_sides(names):
    slope, curvature = names["toy_slope"](GRID), names["toy_curvature"](GRID)
    assert slope[1:-1] == pytest.approx(np.gradient(names["toy"](GRID), GRID)[1:-1], abs=1e-4)
    assert curvature == pytest.approx(np.gradient(slope, GRID), abs=1e-4)
    assert (curvature.min(), curvature.max()) == pytest.approx((0.1, 0.35))
    assert np.abs(np.gradient(curvature, GRID)).max() < 0.1
    error = GRID - scipy.optimize.brentq(names["toy_slope"], 0, 5)
    assert np.all(np.abs(error - slope / curvature) <= 0.1 / (2 * 0.1) * error**2)  # (12)


def test_every_position_of_the_explorer(lesson):
    names = lesson("13").run("def toy(", "def toy_slope(", "def one_update(", "widgets.curves(")
    broken, rises = set(), set()
    for theta, c in product(*names["choices"].values()):
        _, (left, right) = names["one_update"](theta, c)
        new, height = left["after"]
        if height > names["parabola"](new, theta, c):
            broken.add((theta, c))
        if height > left["before"][1]:
            rises.add((theta, c))
        assert c < 0.35 or right["parabola − loss"][1].min() > -ROUNDING
    positions = names["choices"]["c"]
    assert max(c for _, c in broken) < 0.35
    assert {c for theta, c in broken if theta == 0} == {c for c in positions if c < 0.35}
    assert {c for theta, c in rises if theta == 0} == set(positions[:2])
    assert {c for theta, c in broken if theta == 6} == {c for c in positions if c < 0.15}


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_predictions_hold_from_other_starts(names, seed):
    X, y, alpha = names["X"], names["y"], names["alpha"]
    lowest = names["loss"](names["minimum"](alpha), X, y)
    for theta in 3 * np.random.default_rng(seed).normal(size=(5, 5)):
        fixed = names["excess"](theta, alpha, 400)
        assert fixed[-1] < 1e-6 * fixed[0]  # the bound asks for over 1,000 updates
        for _ in range(15):
            theta = theta - names["backtrack"](theta) * names["gradient"](theta, X, y)
        assert names["loss"](theta, X, y) - lowest < fixed[15]


def test_newton_needs_9_updates_and_descent_more_than_300_000(names):
    raw, L = names["raw"], names["smoothness"](names["raw"], 0)
    newton = names["race"](lambda theta, g: np.linalg.solve(names["hessian"](theta, raw, 0), g))
    assert len(newton) - 1 == 9
    assert names["race"](lambda theta, g: g / L, most=300_000).min() > 1e-5


def test_the_saddle_attracts_newtons_method_from_all_around_it(lesson):
    names = lesson("13").run("def toy(", "def two_dips(", "def surface(")
    gradient, hessian = names["surface_gradient"], names["surface_hessian"]
    for start in np.random.default_rng(0).uniform([-0.5, -2], [0.6, 2], (20, 2)):
        assert gradient(start) == pytest.approx(numerical_gradient(names["surface"], start))
        plain = newton = start
        for _ in range(200):
            plain = plain - 0.15 * gradient(plain)
            newton = newton - np.linalg.solve(hessian(newton), gradient(newton))
        assert np.abs([gradient(plain), gradient(newton)]).max() < 1e-6
        assert np.linalg.det(hessian(newton)) < 0 < np.linalg.det(hessian(plain))
