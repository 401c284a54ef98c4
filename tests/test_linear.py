import re

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import mean_squared_error

from helpers import (
    add_bias,
    curvatures,
    half_mse,
    half_mse_gradient,
    numerical_gradient,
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
