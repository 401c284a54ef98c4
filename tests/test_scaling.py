import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from helpers import add_bias, original_units, standardize


def test_standardize_matches_scikit_learn(rng):
    training, new = rng.normal(5, 3, (20, 3)), rng.normal(size=(4, 3))
    assert standardize(new, training) == pytest.approx(
        StandardScaler().fit(training).transform(new)
    )


@pytest.mark.parametrize("column", [[0.1] * 7, [1e30 / 3] * 7, [0.3, 0.1 + 0.2], [0.3, 90.3 - 90]])
def test_a_constant_column_becomes_zero(column):
    assert standardize(column, column) == pytest.approx(0, abs=1e-13)


@pytest.mark.parametrize("shape", [(4,), (4, 3), (4, 5)])
def test_original_units_make_the_same_predictions(rng, shape):
    features, theta = rng.normal(50, 9, (10, 3)), rng.normal(size=shape)
    expected = add_bias(standardize(features, features)) @ theta
    assert add_bias(features) @ original_units(theta, features) == pytest.approx(expected)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units_are_not_taken_for_constant(unit):
    assert standardize([unit, 3 * unit], [unit, 3 * unit]) == pytest.approx([-1, 1])


def test_a_column_and_a_flat_array_are_not_broadcast():
    with pytest.raises(ValueError, match=r"\(3,\).*\(3, 1\)"):
        standardize(np.ones(3), np.ones((3, 1)))
