"""Default fits on tables whose valleys are far too narrow for plain descent."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression

from helpers import LinearRegressor, SoftmaxClassifier

YEARS = np.arange(1990.0, 2021)


def powers(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


def timestamps(rng):
    start = 1.7e9 + rng.uniform(0, 3e7, 500).round()
    duration = rng.integers(1, 10, 500)
    return np.column_stack([start, start + duration]), duration


def test_nists_fifth_degree_polynomial():
    X = powers(np.arange(21.0), 5)
    model = LinearRegressor().fit(X, 1 + X.sum(axis=1))
    assert [model.intercept_, *model.coef_] == pytest.approx([1] * 6, abs=1e-5)


@pytest.mark.parametrize(("x", "degree"), [(YEARS, 3), (YEARS, 4), (np.linspace(0, 1, 31), 12)])
def test_powers_reach_least_squares(rng, x, degree):
    X, y = powers(x, degree), np.sin(np.arange(31) / 5) + rng.normal(0, 0.1, 31)
    model = LinearRegressor().fit(X, y)
    assert model.n_iter_ <= 5
    assert model.predict(X) == pytest.approx(Polynomial.fit(x, y, degree)(x), abs=1e-4)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_a_total_beside_its_parts_adds_nothing(rng, kind, container):
    parts = rng.normal(5000, 10, (200, 3)).astype(kind)
    X, y = np.column_stack([parts, parts.sum(axis=1)]), parts @ [1.0, 2, 3] + rng.normal(size=200)
    model = LinearRegressor().fit(container(X), y)
    expected = LinearRegression().fit(parts.astype(float), y).predict(parts)
    assert model.n_iter_ <= 3 and np.abs(model.coef_).max() < 3
    assert model.predict(container(X)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("size", [None, 32])
def test_a_small_difference_of_large_columns_is_found(rng, size):
    X, y = timestamps(rng)
    assert LinearRegressor(batch_size=size).fit(X, y).coef_ == pytest.approx([-1, 1], abs=1e-6)
    assert SoftmaxClassifier(l2=0, tol=0.03, batch_size=size).fit(X, y > 4).score(X, y > 4) > 0.95


@pytest.mark.parametrize("size", [None, 32])
def test_a_given_rate_that_cannot_find_it_says_so(rng, size):
    with pytest.warns(ConvergenceWarning):
        LinearRegressor(learning_rate=0.1, batch_size=size, max_epochs=50).fit(*timestamps(rng))


def test_validation_rows_never_make_the_fit_worse_on_them():
    for rng in map(np.random.default_rng, range(12)):
        X = powers(rng.choice(YEARS, 90), 2)
        y = (X[:, 0] - 2005) ** 2 + rng.normal(0, 5, 90)
        training, held_out = (X[:60], y[:60]), (X[60:], y[60:])
        watched = LinearRegressor().fit(*training, *held_out)
        assert watched.score(*held_out) >= LinearRegressor().fit(*training).score(*held_out)


@pytest.mark.parametrize("settings", [{}, {"learning_rate": 0.01, "max_epochs": 200, "tol": None}])
def test_a_wide_table_needs_a_small_multiple_of_its_own_memory(settings):
    X, y = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 10
    tracemalloc.start()
    model = SoftmaxClassifier(**settings).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * X.nbytes
    assert model.score(X, y) == 1


def test_the_classifiers_rate_grows_as_its_loss_flattens():
    assert SoftmaxClassifier().fit(*load_wine(return_X_y=True)).n_iter_ < 250


def test_features_that_never_change_leave_the_bias_alone_to_learn():
    X, y = np.ones((4, 2)), [0, 0, 0, 1]
    assert LinearRegressor(l2=1).fit(X, y).predict([[5, 6]]) == pytest.approx(0.25)
    assert SoftmaxClassifier().fit(X, y).predict_proba([[5, 6]])[0] == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("beta", [0, 0.9])
def test_single_rows_are_stable_beside_a_far_outlier(rng, beta):
    X = np.append(rng.normal(size=99), 1000)[:, None]
    y = X[:, 0] / 100 + rng.normal(size=100)
    run = LinearRegressor(batch_size=1, momentum=beta, max_epochs=9, tol=None).fit(X, y).run_
    assert run.losses[1:].max() < run.losses[0]


def test_a_penalty_on_raw_weights_does_not_stop_batches_too_soon(rng):
    X = rng.normal(size=(200, 2)) @ [[30, 29], [0, 3]]
    y = X @ [1, -1] + rng.normal(size=200)
    fits = [LinearRegressor(l2=1, standardize=False, batch_size=b).fit(X, y) for b in (50, None)]
    assert fits[0].run_.losses[-1] <= 1.01 * fits[1].run_.losses[-1]


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_a_difference_a_few_times_float32s_rounding_is_found(rng, container):
    start, duration = 1.7e9 + rng.uniform(0, 3e7, 500), rng.uniform(0, 600, 500)
    X = np.column_stack([start, start + duration]).astype(np.float32)  # to the nearest 128
    best = LinearRegression().fit(X[:, 1:] - X[:, :1], duration)
    score = LinearRegressor().fit(container(X), duration).score(container(X), duration)
    assert score == pytest.approx(best.score(X[:, 1:] - X[:, :1], duration), abs=0.01)
    assert score > 0.85


def test_float32_shares_that_add_up_to_one_get_no_huge_weights(rng):
    amounts = rng.uniform(size=(200, 4)).astype(np.float32)
    X = amounts / amounts.sum(axis=1, keepdims=True)
    assert np.abs(LinearRegressor().fit(X, X[:, 0] + rng.normal(size=200)).coef_).max() < 5
