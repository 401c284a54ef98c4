import re

import numpy as np
import pytest
import scipy.special
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss, mean_squared_error

from helpers import (
    add_bias,
    cross_entropy,
    cross_entropy_gradient,
    curvatures,
    half_mse,
    half_mse_gradient,
    numerical_gradient,
    softmax,
    stable_rate,
)
from helpers.data import sorted_points


def random_problem(rng):
    m, n = rng.integers(1, 30), rng.integers(1, 6)
    return rng.normal(size=n), rng.normal(size=(m, n)), rng.normal(size=m)


def test_loss_is_half_of_scikit_learns(rng):
    theta, X, y = random_problem(rng)
    assert half_mse(theta, X, y) == pytest.approx(mean_squared_error(y, X @ theta) / 2)


def test_gradient_matches_finite_differences(rng):
    theta, X, y = random_problem(rng)
    expected = approx_fprime(theta, half_mse, 1e-7, X, y)
    assert half_mse_gradient(theta, X, y) == pytest.approx(expected, abs=1e-5)
    assert numerical_gradient(half_mse, theta, X, y) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("function", [half_mse, half_mse_gradient])
@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 1), (3, 2), (3,)],
        [(2,), (3, 2), (3, 1)],
        [(2,), (3, 2), (1,)],
        [(3,), (3, 2), (3,)],
        [(3,), (3,), (3,)],
        [(2,), (0, 2), (0,)],
    ],
)
def test_shapes_that_do_not_fit_are_named(function, shapes):
    with pytest.raises(ValueError, match=".*".join(re.escape(str(s)) for s in shapes)):
        function(*map(np.ones, shapes))


@pytest.mark.parametrize("function", [half_mse, half_mse_gradient])
@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.int64])
def test_integers_give_the_same_as_floats(function, kind):
    arrays = [3, 100], [[1, 200], [1, 0]], [7, 255]
    as_integers = function(*(np.array(a, kind) for a in arrays))
    assert np.array_equal(as_integers, function(*(np.array(a, float) for a in arrays)))


def test_curvatures_are_squared_singular_values(rng):
    X = rng.normal(size=(9, 4))
    assert curvatures(X) == pytest.approx(np.linalg.svd(X)[1][::-1] ** 2 / 9)


@pytest.mark.parametrize(("m", "limit"), [(20, 0.01386), (25, 0.00902)])
def test_stable_rate_of_the_sorted_points(m, limit):
    assert stable_rate(add_bias(sorted_points(m)[0])) == pytest.approx(limit, abs=5e-6)


def random_classes(rng):
    m, n, k = rng.permutation([2, 4, 7])
    return rng.normal(size=(n, k)), rng.normal(size=(m, n)), np.eye(k)[rng.integers(0, k, m)]


def test_softmax_matches_scipy(rng):
    logits = rng.normal(size=(5, 3)) * 10.0 ** rng.integers(0, 5)
    assert softmax(logits) == pytest.approx(scipy.special.softmax(logits, axis=1))


def test_softmax_shifts_each_row_by_itself():
    assert softmax([[1000, 1001], [0, 1]]).round(4).tolist() == [[0.2689, 0.7311]] * 2


def test_unsigned_integers_do_not_wrap_around():
    assert softmax(np.array([[0, 1]], np.uint8)).round(4).tolist() == [[0.2689, 0.7311]]


def test_a_very_wrong_answer_costs_its_full_price():
    assert cross_entropy([[0, 1000]], [[1]], [[1, 0]]) == 1000


def test_loss_is_scikit_learns_plus_a_penalty_that_spares_the_bias(rng):
    theta, X, Y = random_classes(rng)
    p = scipy.special.softmax(X @ theta, axis=1)
    expected = log_loss(Y.argmax(axis=1), p, labels=range(Y.shape[1]))
    assert cross_entropy(theta, X, Y, 0.3) == pytest.approx(
        expected + 0.15 * (theta[1:] ** 2).sum()
    )


@pytest.mark.parametrize("l2", [0, 0.3])
def test_class_gradient_matches_finite_differences(rng, l2):
    problem = *random_classes(rng), l2
    expected = numerical_gradient(cross_entropy, *problem)
    assert cross_entropy_gradient(*problem) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("function", [cross_entropy, cross_entropy_gradient])
@pytest.mark.parametrize("Y_shape", [(4,), (4, 1), (1, 3), (5, 3), (3, 4)])
def test_class_shapes_that_do_not_fit_are_named(function, Y_shape):
    with pytest.raises(ValueError, match=r"theta is \(2, 3\), X is \(4, 2\)"):
        function(np.ones((2, 3)), np.ones((4, 2)), np.ones(Y_shape))


@pytest.mark.parametrize("function", [cross_entropy, cross_entropy_gradient])
def test_a_negative_penalty_is_refused(function):
    with pytest.raises(ValueError, match="l2"):
        function(np.ones((1, 2)), [[1]], [[1, 0]], l2=-1)
