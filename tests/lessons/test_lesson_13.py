"""Each inequality of lesson 13 and its problem set on random problems, and the lesson's claims."""

from itertools import product

import numpy as np
import pytest
import scipy.optimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from helpers import DivergenceError, add_bias, check, numerical_gradient

pytestmark = pytest.mark.ci
ROUNDING = 1e-11
GRID = np.linspace(-30, 30, 6001)


@pytest.fixture
def names(lesson):
    """The lesson's data and functions, without its pictures."""
    functions = "toy( toy_slope( loss( hessian( smoothness( lowest_loss("
    return lesson("13").run(
        "import numpy", "iris_flowers()", *(f"def {name}" for name in functions.split())
    )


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
        self.g = lambda theta: names["gradient"](theta, X, y, l2)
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


def test_the_loss_and_its_minimum_are_scikit_learns(names):
    X, y = names["X"], names["y"]
    for theta in np.random.default_rng(0).normal(size=(5, 5)):
        assert names["loss"](theta, X, y, 0) == pytest.approx(log_loss(y, expit(X @ theta)))
    for l2 in [0, 0.001, 0.01, 1]:
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10)
        model.fit(X, y, sample_weight=np.full(100, 1 / (100 * l2) if l2 else 1e15))
        lowest = names["loss"](model.coef_[0], X, y, l2)
        assert names["lowest_loss"](l2) == pytest.approx(lowest, abs=1e-13)


def test_the_toys_derivatives_and_constants(names):
    slope, curvature = names["toy_slope"](GRID), names["toy_curvature"](GRID)
    assert slope[1:-1] == pytest.approx(np.gradient(names["toy"](GRID), GRID)[1:-1], abs=1e-4)
    assert curvature == pytest.approx(np.gradient(slope, GRID), abs=1e-4)
    assert (curvature.min(), curvature.max()) == pytest.approx((0.1, 0.35))


def test_every_position_of_the_explorer(lesson):
    cells = "import numpy", "def toy(", "def toy_slope(", "heights =", "toy_mu, toy_L ="
    names = lesson("13").run(*cells, "one_update")
    broken, frame = set(), names["frames"][0]
    for theta, share in product(*names["choices"].values()):
        _, (left, right) = names["one_update"](theta, share)
        new, height = left["after"]
        if height > names["parabola"](new, theta, share * names["toy_L"]):
            broken.add((theta, share))
        assert share < 1 or right["parabola − loss"][1].min() > -ROUNDING
        assert frame["xlim"][0] < new < frame["xlim"][1] and height < frame["ylim"][1]
    positions = names["choices"]["c_over_L"]
    assert max(share for _, share in broken) < 1
    assert {share for theta, share in broken if theta == 0} == {s for s in positions if s < 1}
    assert {share for theta, share in broken if theta == 6} == {positions[0]}


@pytest.mark.parametrize("seed", range(1, 4))
def test_other_starts_also_need_far_fewer_updates_than_the_bound(names, seed):
    for theta in 3 * np.random.default_rng(seed).normal(size=(5, 5)):
        losses = names["losses_of_run"](theta, names["alpha"], max_epochs=400)
        excess = losses - names["lowest_loss"](names["alpha"])
        assert excess[-1] < 1e-6 * excess[0]  # the bound asks for over 1,000 updates


def test_the_label_follows_the_learning_rate(lesson):
    course = lesson("13")
    cell = course.cell("run_rate = 1 / L")
    cell.source = cell.source.replace("1 / L", "30 / L")
    cells = "import numpy", "def toy(", "iris_flowers()", "def loss(", "def hessian("
    names = course.run(*cells, "def smoothness(", "def promised_fall(", "run_rate")
    assert names["right"].get_xlabel() == "updates at learning rate 30/L"
    cell.source = cell.source.replace("30 / L", "1000 / L")
    with pytest.raises(DivergenceError):
        course.run("run_rate = ")
    assert not course.run("multiples = ")["right"].lines  # the earlier run is not drawn as this one


def test_with_no_penalty_nothing_is_promised_and_the_runs_say_that_they_are_unfinished(
    lesson, names, capsys
):
    course = lesson("13")
    course.names = names | {"alpha": 0, "mu": 0}
    course.run("target = ", "limit = ", "unfinished.all()")
    printed = capsys.readouterr().out
    assert "only if mu" in printed and "has not reached the target" in printed


def test_the_tasks_accept_independent_answers(names):
    def hessian_by_finite_differences(theta, X, l2):
        def gradient(at):
            return names["gradient"](at, X, np.zeros(len(X)), l2)

        nudges = 1e-6 * np.eye(len(theta))
        return np.array([gradient(theta + d) - gradient(theta - d) for d in nudges]) / 2e-6

    def fall_of_the_upper_parabola(g, rate, L):
        d = -rate * g
        return -(g @ d + L / 2 * d @ d)

    assert check("logistic_hessian", hessian_by_finite_differences).passed
    assert check("promised_fall", fall_of_the_upper_parabola).passed


def test_the_examples_by_hand(lesson, names):
    H = names["hessian"](np.zeros(2), np.array([[1, 2]]), 1)
    assert H == pytest.approx(np.array([[1.25, 0.5], [0.5, 2]]))
    promised_fall = lesson("13").run("import numpy", "def promised_fall(")["promised_fall"]
    assert promised_fall(np.array([4, -2]), 0.5, 2) == 5
