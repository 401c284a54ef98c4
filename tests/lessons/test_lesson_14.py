"""Lesson 14's inequalities, and its claims on other seeds and from other starts."""

from functools import partial
from itertools import product

import numpy as np
import pytest
import scipy.optimize
from sklearn.linear_model import LogisticRegression

from helpers import check, numerical_gradient

pytestmark = pytest.mark.ci
GRID = np.linspace(-30, 30, 6001)
POINTS = np.random.default_rng(0).normal(size=(12, 5)) * np.repeat([0.1, 1, 3], 4)[:, None]


@pytest.fixture
def names(lesson):
    """The lesson's data and functions, without its pictures."""
    return lesson("14").run("import numpy", "def ", "first_rate = 8", "racers = ")


def lowest_loss(names):
    return scipy.optimize.minimize(names["loss"], np.zeros(5), jac=names["gradient"], tol=1e-12).fun


def reseed(names, seed):
    rng = np.random.default_rng(seed)
    names["draw_batches"] = lambda size, count: rng.integers(names["m"], size=(count, size))


@pytest.mark.parametrize("size", [1, 2])
def test_the_expectations_over_every_possible_batch(names, size):
    X, y, L, mu = names["X"], names["y"], names["L"], names["alpha"]
    loss, lowest = names["loss"], lowest_loss(names)
    for theta in POINTS[::4]:
        singles = np.array([numerical_gradient(loss, theta, X[[i]], y[[i]]) for i in range(100)])
        batches = singles[np.array([*product(range(100), repeat=size)])].mean(axis=1)
        g, variance = names["gradient"](theta), singles.var(axis=0).sum() / size
        assert batches.mean(axis=0) == pytest.approx(g, abs=1e-7)  # (4)
        assert np.mean(np.sum((batches - g) ** 2, axis=1)) == pytest.approx(variance)
        for rate in np.array([0.1, 1]) / L:
            after = np.mean([loss(theta - rate * batch) for batch in batches])
            gain, harm = rate * (1 - L * rate / 2) * g @ g, L * rate**2 * variance / 2
            assert after <= loss(theta) - gain + harm  # step 1 of (5)
            assert after - lowest <= (1 - rate * mu) * (loss(theta) - lowest) + harm  # step 2


@pytest.mark.parametrize("seed", range(3))
def test_sgd_follows_its_closed_form_under_the_bound(names, seed):
    reseed(names, seed)
    floors, arrivals = [], []
    for rate in [0.32, 0.08, 0.02]:
        excess = names["sgd_excess"](rate, 1, 500)
        mean, bound = names["sgd_lines"](excess, rate, 1).values()
        floor = rate * names["lengths"].var() / (2 * (2 - rate))
        exact = floor + (1 - rate) ** (2 * np.arange(501)) * (mean[0] - floor)
        assert mean == pytest.approx(exact, rel=0.45) and np.all(mean <= bound)
        assert np.any(excess[:, 0] > bound) or rate < 0.05
        floors.append(mean[-50:].mean())
        arrivals.append(np.argmax(mean < 1.5 * floor))
    assert np.divide(floors[:-1], floors[1:]) == pytest.approx(4, rel=0.25)
    assert np.all(np.divide(arrivals[1:], arrivals[:-1]) > 4)


@pytest.mark.parametrize("seed", range(3))
def test_every_position_of_the_explorer(lesson, names, seed):
    course = lesson("14")
    course.names = names
    choices, ends = course.run("widgets.curves(")["choices"], {}
    reseed(names, seed)
    for rate, size in product(*choices.values()):
        _, (panel,) = names["sgd_view"](rate, size)
        (_, mean), (_, bound) = panel.values()
        assert np.all(mean <= bound) and mean.min() > names["frame"]["ylim"][0]
        ends[size, rate] = mean[-1]
    for size, best in [(1, 0.05), (64, 0.1)]:
        assert min(choices["learning_rate"], key=lambda rate: ends[size, rate]) == best


@pytest.mark.parametrize("rate", [2, 40])
def test_sgd_says_when_the_learning_rate_is_too_high(names, rate):
    with pytest.raises(RuntimeError, match="no run converges"):
        names["sgd_excess"](rate, 1, 500)


def test_backtracking_keeps_its_promises(names):
    loss, gradient, L, lowest = names["loss"], names["gradient"], names["L"], lowest_loss(names)
    for theta, first in product(POINTS, np.array([1, 3.7, 100]) / L):
        g = gradient(theta)
        rate = names["backtrack"](loss, theta, g, -g, 0.5, first)
        assert rate > 1 / (2 * L)
        factor = (loss(theta - rate * g) - lowest) / (loss(theta) - lowest)
        assert factor <= 1 - names["alpha"] / (2 * L)


@pytest.mark.parametrize("theta", POINTS[::2])
def test_the_search_is_not_faster_than_a_good_fixed_rate_but_survives_a_bold_one(names, theta):
    def run(method, rate):
        path, ending = names["iterate"](partial(names[method], rate=rate), names["gradient"], theta)
        return len(path) if ending == "converged" else np.inf

    assert run("searched_step", 1) == run("fixed_step", 1)
    assert run("searched_step", 8) == pytest.approx(run("fixed_step", 8), rel=0.25)
    assert run("searched_step", 64) < 40 and run("fixed_step", 64) == np.inf


def test_newtons_method_needs_no_damping_on_the_toy(names):
    for begin in np.linspace(-100, 100, 401):
        path, ending = names["iterate"](names["toy_newton"], names["toy_slope"], begin)
        assert ending == "converged" and len(path) <= 6


def test_the_toys_constants_and_newtons_bound_on_both_sides(names):
    slope, curvature = names["toy_slope"](GRID), names["toy_curvature"](GRID)
    assert slope[1:-1] == pytest.approx(np.gradient(names["toy"](GRID), GRID)[1:-1], abs=1e-4)
    assert curvature == pytest.approx(np.gradient(slope, GRID), abs=1e-4)
    assert curvature.min() >= 0.1 > np.abs(np.gradient(curvature, GRID)).max()
    best = scipy.optimize.brentq(names["toy_slope"], 0, 5)
    assert names["best"] == pytest.approx(best)
    assert np.all(names["distance_after"](GRID) <= 0.1 / (2 * 0.1) * (GRID - best) ** 2)  # (7)
    assert names["distance_after"](-4) > best + 4


def test_a_share_of_one_half_refuses_newtons_step_on_the_right_only(names):
    toy, slope, newton = names["toy"], names["toy_slope"], names["toy_newton"]
    for gap, (side, share, rate) in product(
        np.geomspace(1e-3, 1, 10), [(1, 0.5, 0.5), (-1, 0.5, 1), (1, 0.4, 1), (1, 1e-4, 1)]
    ):
        theta = names["best"] + side * gap
        assert names["backtrack"](toy, theta, slope(theta), newton(theta), share) == rate


def test_the_counts_that_are_printed_do_not_depend_on_rounding(names):
    problem = {"J": names["toy"], "slope": names["toy_slope"], "newton": names["toy_newton"]}
    for nudge in np.random.default_rng(0).normal(0, 1e-9, 30):
        for c, begin, count in [(0.5, 4, 15), (0.5, -4, 14), (0.25, -4, 3), (1e-4, 4, 4)]:
            step = partial(names["damped_step"], c=c, **problem)
            assert len(names["iterate"](step, names["toy_slope"], begin + nudge)[0]) - 1 == count
        damped = names["racers"]["damped Newton"]
        assert len(names["iterate"](damped, names["raw_gradient"], np.ones(5) + nudge)[0]) - 1 == 14


@pytest.mark.parametrize("value", [-1, 0.5, 1, 2])
def test_from_afar_newton_says_that_it_failed_and_damping_reaches_scikit_learn(names, value):
    race = partial(names["iterate"], slope=names["raw_gradient"], theta=np.full(5, value), tol=1e-9)
    assert race(names["racers"]["Newton"])[1] in ("diverged", "met a Hessian with no inverse")
    path, ending = race(names["racers"]["damped Newton"])
    model = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-12)
    model.fit(names["raw"], names["y"], sample_weight=np.full(100, 1e15))
    assert ending == "converged" and path[-1] == pytest.approx(model.coef_[0], rel=1e-4)


def test_a_hessian_of_zeros_and_a_rate_of_zero_end_with_their_reasons(names):
    race = partial(names["iterate"], slope=names["raw_gradient"], theta=np.full(5, 9.0), limit=20)
    assert race(names["raw_newton"])[1] == "met a Hessian with no inverse"
    assert race(lambda theta: 0 * theta)[1] == "stalled"


def test_from_minus_five_the_damped_step_points_downhill_but_is_too_long_to_shorten(names):
    theta, gradient = np.full(5, -5.0), names["raw_gradient"]
    d = names["raw_newton"](theta)
    assert gradient(theta) @ d < 0 and names["raw_loss"](theta + d / 2**99) > names["raw_loss"](
        theta
    )
    assert names["iterate"](names["racers"]["damped Newton"], gradient, theta)[1] == "stalled"


def test_the_saddle_attracts_newtons_method_from_all_around_it(names):
    gradient = names["surface_gradient"]
    left, saddle, right = np.sort(np.roots([1, 0, -2, 0.5]))
    for start in np.random.default_rng(0).uniform([-0.5, -2], [0.6, 2], (20, 2)):
        assert gradient(start) == pytest.approx(numerical_gradient(names["surface"], start))
        plain, newton = (names["iterate"](s, gradient, start)[0] for s in names["rivals"].values())
        assert plain[-1] == pytest.approx([left if start[0] < saddle else right, 0], abs=1e-4)
        assert newton[-1] == pytest.approx([saddle, 0], abs=1e-4)


def test_the_tasks_accept_independent_answers():
    def variance_from_pairs(gradients, size):
        squares = [np.sum((a - b) ** 2) for a, b in product(gradients, repeat=2)]
        return np.mean(squares) / (2 * size)

    def step_along_each_eigenvector(g, H):
        eigenvalues, eigenvectors = np.linalg.eigh(H)
        return -eigenvectors @ (g @ eigenvectors / eigenvalues)

    assert check("batch_variance", variance_from_pairs).passed
    assert check("newton_step", step_along_each_eigenvector).passed


def test_the_examples_by_hand(names):
    assert names["batch_variance"](np.array([[1, 0], [3, 4]]), 2) == 2.5
    step = names["newton_step"](np.array([-5, -6]), np.array([[2, 1], [1, 4]]))
    assert step == pytest.approx([2, 1])
