import warnings
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import helpers
from helpers import (
    DivergenceError,
    LinearRegressor,
    Momentum,
    SoftmaxClassifier,
    add_bias,
    descend,
    standardize,
)
from helpers.updates import RestartingNesterov

IRIS = datasets.load_iris(return_X_y=True)
DIABETES = datasets.load_diabetes(return_X_y=True, scaled=False)
both = pytest.mark.parametrize("estimator", [LinearRegressor, SoftmaxClassifier])


def loss_on(model, X, y):
    if isinstance(model, LinearRegressor):
        return mean_squared_error(y, model.predict(X)) / 2
    return log_loss(y, model.predict_proba(X))


def reference_probabilities(X, y, **settings):
    l2 = min(0.001, 1 / len(y))
    C = (2 if len(set(y)) == 2 else 1) / (l2 * len(y))
    exact = LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=1000, **settings)
    return make_pipeline(StandardScaler(), exact).fit(X, y).predict_proba(X)


@parametrize_with_checks([LinearRegressor(), SoftmaxClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_least_squares_whatever_the_units_and_offsets(rng):
    X = rng.normal(size=(60, 4)) @ rng.normal(size=(4, 4))
    y = X @ rng.normal(size=4) + rng.normal(size=60)
    exact = LinearRegression().fit(X, y)
    units, offsets = 10.0 ** rng.integers(-9, 10, 4), 10.0 ** rng.integers(0, 7, 4)
    y_unit = 10.0 ** rng.integers(-12, 13)
    model = LinearRegressor().fit((X + offsets) * units, (y + 1e6) * y_unit)
    assert model.coef_ * units / y_unit == pytest.approx(exact.coef_, rel=1e-6)
    intercept = exact.intercept_ + 1e6 - offsets @ exact.coef_
    assert model.intercept_ / y_unit == pytest.approx(intercept, rel=1e-6)


def test_collinear_trends_like_longleys(rng):
    years = np.arange(1947.0, 1963)
    X = (years[:, None] + rng.normal(0, 0.1, (16, 6))) * [1, 10, 1e3, 0.1, 1e5, 1]
    y = X @ (rng.normal(size=6) / X.std(axis=0)) + rng.normal(size=16)
    exact = np.linalg.lstsq((X - X.mean(axis=0)) / X.std(axis=0), y)[0] / X.std(axis=0)
    assert LinearRegressor().fit(X, y).coef_ == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize("shape", [(40, 3), (10, 50)])
def test_l2_is_ridge_on_standardised_features(rng, shape):
    X, y = rng.normal(3, 9, shape), rng.normal(size=shape[0])
    ridge = make_pipeline(StandardScaler(), Ridge(alpha=0.2 * len(y))).fit(X, y)
    assert LinearRegressor(l2=0.2).fit(X, y).predict(X + 1) == pytest.approx(ridge.predict(X + 1))


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_probabilities_match_logistic_regression(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    moved = X * 1e6 + 1e9
    ours = SoftmaxClassifier().fit(moved, y).predict_proba(moved)
    assert np.abs(ours - reference_probabilities(X, y)).max() < 1e-5


@pytest.mark.parametrize(("copies", "l2"), [(1, 0.001), (20, 1 / 3000)])
def test_the_default_penalty_falls_as_rows_are_added(copies, l2):
    X, y = IRIS
    expected = SoftmaxClassifier(l2=l2).fit(X, y).coef_
    repeated = SoftmaxClassifier().fit(X.repeat(copies, axis=0), y.repeat(copies))
    weighted = SoftmaxClassifier().fit(X, y, sample_weight=np.full(150, copies))
    for model in repeated, weighted:
        assert model.l2_ == pytest.approx(l2)
        assert model.coef_ == pytest.approx(expected, abs=1e-4)


def test_a_long_tailed_feature_scores_as_well_as_with_logistic_regression():
    rng = np.random.default_rng(0)
    X = rng.lognormal(0, 2, (20_000, 1))
    y = np.log(X[:, 0]) + rng.normal(0, 0.3, 20_000) > 0
    theirs = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).score(X, y)
    assert SoftmaxClassifier().fit(X, y).score(X, y) >= theirs - 0.005


def test_separable_classes_and_heavy_tails(rng):
    X = rng.standard_t(2, size=(80, 5))
    y = (X @ rng.normal(size=(5, 3))).argmax(axis=1)
    ours = SoftmaxClassifier().fit(X, y).predict_proba(X)
    assert np.abs(ours - reference_probabilities(X, y)).max() < 1e-5


def test_constant_and_duplicate_columns():
    X, y = IRIS
    padded = np.column_stack([X, X[:, 0], 2 * X[:, 1] + 7, np.full(150, 0.1)])
    expected = LinearRegression().fit(X, y).predict(X)
    assert LinearRegressor().fit(padded, y).predict(padded) == pytest.approx(expected)
    ours = SoftmaxClassifier().fit(padded, y).predict_proba(padded)
    assert ours == pytest.approx(reference_probabilities(padded, y), abs=1e-5)


def test_a_constant_target():
    assert LinearRegressor().fit(IRIS[0], [0.1] * 150).predict(IRIS[0]) == pytest.approx(0.1)


@pytest.mark.parametrize("size", [1, 16, 149, 1000])
@both
def test_batches_come_within_one_percent_or_warn(estimator, size):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        loss = estimator(batch_size=size, l2=0.01).fit(*IRIS).run_.losses[-1]
    assert loss < 1.01 * estimator(l2=0.01).fit(*IRIS).run_.losses[-1] or (size == 149 and caught)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_last_batch_of_one_extreme_row_does_not_diverge(rng):
    X = rng.standard_t(1, size=(33, 20))
    run = LinearRegressor(batch_size=32, max_epochs=200).fit(X, rng.normal(size=33)).run_
    assert run.losses[-1] < run.losses[0]


@both
def test_an_unfinished_fit_warns_unless_tol_is_none(estimator):
    with pytest.warns(ConvergenceWarning, match="after 3 epochs"):
        estimator(max_epochs=3, learning_rate=0.1).fit(*IRIS)
    assert estimator(max_epochs=900, tol=None).fit(*IRIS).n_iter_ == 900


@pytest.mark.parametrize("unit", [1e-14, 1e9])
def test_unscaled_features_never_pass_for_converged(unit):
    with pytest.warns(ConvergenceWarning):
        LinearRegressor(standardize=False, max_epochs=500).fit(DIABETES[0] * unit, DIABETES[1])


@pytest.mark.parametrize("momentum", ["auto", 0])
@pytest.mark.parametrize("epochs", [1, 1000])
@pytest.mark.parametrize("rate", [4.286e-5, 0.01])
def test_divergence_names_the_rate_and_the_limit(rate, epochs, momentum):
    settings = {"learning_rate": rate, "max_epochs": epochs, "momentum": momentum}
    with pytest.raises(DivergenceError, match=f"{rate}.*4.3e-05") as caught:
        LinearRegressor(standardize=False, **settings).fit([[100], [200], [300]], [200, 400, 600])
    assert caught.value.run.stopped == "diverged"


@pytest.mark.parametrize("momentum", ["auto", 0, 0.9])
def test_a_rate_just_under_the_limit_is_stable(momentum):
    settings = {"learning_rate": 4.2e-5, "max_epochs": 2000, "momentum": momentum, "tol": None}
    model = LinearRegressor(standardize=False, **settings).fit([[100], [200], [300]], [2, 4, 6])
    assert model.predict([[150]]) == pytest.approx(3, abs=0.01)


def test_momentum_raises_the_limit():
    settings = {"learning_rate": 3.7, "momentum": 0.9, "tol": None, "max_epochs": 500}
    assert LinearRegressor(**settings).fit([[1], [2]], [2, 4]).coef_ == pytest.approx([2])


def test_the_classifier_diverges_too():
    with pytest.raises(DivergenceError, match="rate 50"):
        SoftmaxClassifier(learning_rate=50, l2=0.1).fit(*IRIS)


@pytest.mark.parametrize("names", [["b", "a", "c"], [1, 2, 3], [-5, 40, 3], [2.0, 9.0, 4.0]])
def test_any_labels_come_back(names):
    X, y = IRIS
    expected = np.array(names)[SoftmaxClassifier().fit(X, y).predict(X)]
    assert SoftmaxClassifier().fit(X, np.array(names)[y]).predict(X).tolist() == expected.tolist()


@pytest.mark.parametrize("rate", ["auto", 0.1])
@both
def test_early_stopping_keeps_the_best_and_scales_by_training_rows(estimator, rate):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 30))
    y = 7 + (X[:, 0] + rng.normal(0, 0.5, 80) > 0)
    X_val, y_val = X[40:] * 1.2 + 0.1, y[40:]
    model = estimator(patience=4, learning_rate=rate).fit(X[:40], y[:40], X_val, y_val)
    run = model.run_
    assert run.stopped == "early stopping"
    assert 0 < run.kept_epoch == run.validation_losses.argmin() == run.epochs - 4
    assert run.validation_losses.min() == pytest.approx(loss_on(model, X_val, y_val))
    assert run.validation_losses.min() < loss_on(estimator().fit(X[:40], y[:40]), X_val, y_val)


@both
def test_no_patience_only_watches(estimator):
    X, y = IRIS
    model = estimator(patience=None).fit(X[::9], y[::9], X[1::2] + 0.5, y[1::2])
    assert model.coef_ == pytest.approx(estimator().fit(X[::9], y[::9]).coef_)
    assert model.run_.validation_losses[-1] == pytest.approx(loss_on(model, X[1::2] + 0.5, y[1::2]))


@pytest.mark.parametrize(
    ("beta", "size"), [(0, None), (0.7, None), (0.7, 32), ("auto", 32), ("auto", None)]
)
@both
def test_given_settings_mean_descend_on_standardised_features(estimator, beta, size):
    X, y = IRIS
    shared = {"learning_rate": 0.05, "batch_size": size, "max_epochs": 7, "tol": None, "l2": 0.1}
    model = estimator(momentum=beta, random_state=3, **shared).fit(X, y)
    Z, update = add_bias(standardize(X, X)), Momentum(0 if beta == "auto" else beta)
    if (beta, size) == ("auto", None):
        update = RestartingNesterov()
    if estimator is LinearRegressor:
        problem = helpers.half_mse, helpers.half_mse_gradient, np.zeros(5), Z, y - y.mean()
    else:
        Y = helpers.one_hot(y, 3)
        problem = helpers.cross_entropy, helpers.cross_entropy_gradient, np.zeros((5, 3)), Z, Y
    assert model.run_.path == pytest.approx(descend(*problem, update=update, seed=3, **shared).path)


@pytest.mark.parametrize("size", [None, 32])
def test_the_recorded_losses_are_those_of_the_recorded_parameters(size):
    X, y = IRIS
    X_val = X + 0.3  # as many rows as in training
    settings = {"learning_rate": 0.1, "max_epochs": 5, "tol": None, "l2": 0, "batch_size": size}
    run = SoftmaxClassifier(**settings).fit(X, y, X_val, y).run_
    for losses, features in (run.losses, X), (run.validation_losses, X_val):
        Z = add_bias(standardize(features, X))
        assert losses == pytest.approx([log_loss(y, helpers.softmax(Z @ t)) for t in run.path])


def test_a_given_tolerance_is_on_the_standardised_gradient():
    X, y = DIABETES
    run = LinearRegressor(learning_rate=0.2, momentum=0, tol=0.01).fit(X, y).run_
    Z = add_bias(standardize(X, X))
    sizes = [np.abs(helpers.half_mse_gradient(t, Z, y - y.mean())).max() for t in run.path]
    assert sizes[-1] <= 0.01 * y.std() < sizes[-2]


def test_the_record_of_a_whitened_fit_is_in_standardised_units():
    X, y = DIABETES
    model = LinearRegressor(l2=0.1).fit(X, y)
    assert model.n_iter_ == 1
    assert model.run_.theta[1:] == pytest.approx(model.coef_ * X.std(axis=0))
    assert model.run_.path[-1] == pytest.approx(model.run_.theta)


def test_without_standardising_l2_is_on_the_raw_weights(rng):
    X, y = rng.normal(1, [1, 2, 3], (40, 3)), rng.normal(3, 1, 40)
    ours, ridge = LinearRegressor(l2=0.5, standardize=False).fit(X, y), Ridge(20).fit(X, y)
    assert [ours.intercept_, *ours.coef_] == pytest.approx([ridge.intercept_, *ridge.coef_])


@pytest.mark.parametrize("weight", ["balanced", {"b": 9}, {"a": 0.1, "b": 2, "c": 1, "d": 5}])
def test_class_weights_match_logistic_regression(weight):
    X, y = IRIS[0][:110], np.array(list("abc"))[IRIS[1][:110]]
    ours = SoftmaxClassifier(class_weight=weight).fit(X, y).predict_proba(X)
    assert ours == pytest.approx(reference_probabilities(X, y, class_weight=weight), abs=1e-5)


def test_class_weights_count_in_the_validation_loss():
    X, y = IRIS
    model = SoftmaxClassifier(class_weight={2: 5}, patience=None).fit(X, y, X[::2], y[::2])
    costs = -np.log(model.predict_proba(X)[np.arange(150), y]) * np.where(y == 2, 5, 1)
    assert model.run_.validation_losses[-1] == pytest.approx(costs[::2].mean())


@pytest.mark.parametrize("weight", ["even", {7: 2}, {0: -1}, {0: np.nan}, {0: 0, 1: 0, 2: 0}])
def test_impossible_class_weights_are_named(weight):
    with pytest.raises(ValueError, match="class_weight"):
        SoftmaxClassifier(class_weight=weight).fit(*IRIS)


@pytest.mark.parametrize(
    "model", [LinearRegressor(l2=0.1), SoftmaxClassifier(class_weight="balanced")]
)
def test_a_rows_weight_is_like_repeating_it(model, rng):
    (X, y), weights = IRIS, rng.integers(0, 4, 150)
    repeated = model.fit(X.repeat(weights, axis=0), y.repeat(weights)).coef_
    assert model.fit(X, y, sample_weight=weights).coef_ == pytest.approx(repeated, abs=1e-5)


@pytest.mark.parametrize("failure", [DivergenceError, KeyboardInterrupt, ValueError])
@both
def test_a_refit_that_fails_leaves_the_old_model_whole(estimator, failure, monkeypatch):
    X, y = pd.DataFrame(IRIS[0], columns=list("abcd")), IRIS[1]
    model = estimator(l2=0.1).fit(X, y)
    before = model.predict(X)
    if failure is KeyboardInterrupt:
        monkeypatch.setattr("helpers.autotune.descend", Mock(side_effect=failure))
    validation = (X, y) if failure is ValueError else ()
    with pytest.raises(failure):
        model.set_params(learning_rate=1e3).fit(X[list("dcba")], y + 5, *validation)
    assert model.predict(X).tolist() == before.tolist()
    with pytest.raises(ValueError, match="order"):
        model.predict(X[list("dcba")])


def test_grid_search_over_a_pipeline():
    x = np.linspace(-2, 2, 30)[:, None]
    pipeline = make_pipeline(PolynomialFeatures(2), LinearRegressor())
    search = GridSearchCV(pipeline, {"linearregressor__l2": [0, 1]}).fit(x, x.ravel() ** 2)
    assert search.predict([[3]]) == pytest.approx(9)
    search = GridSearchCV(SoftmaxClassifier(), {"l2": [0.001, 10]}).fit(*IRIS)
    assert search.best_params_ == {"l2": 0.001}


@both
@pytest.mark.parametrize(
    "column",
    [
        ["a", "b", "c", "d"],
        [1, np.nan, 2, 3],
        [1, np.inf, 2, 3],
        pd.array([1, None, 2, 3], dtype="Int64"),
        pd.Categorical(list("abab")),
        pd.date_range("2020", periods=4),
    ],
)
def test_a_faulty_column_is_named(estimator, column):
    good = pd.DataFrame({"fine": [1, 2, 3, 5], "culprit": [1, 0, 0, 2]})
    with pytest.raises(ValueError, match="culprit"):
        estimator().fit(good.assign(culprit=column), [0, 1, 0, 1])
    with pytest.raises(ValueError, match="culprit"):
        estimator().fit(good, [0, 1, 0, 1]).predict(good.assign(culprit=column))


@both
@pytest.mark.parametrize(
    "setting",
    [
        {"learning_rate": 0},
        {"learning_rate": "fast"},
        {"batch_size": 0},
        {"momentum": 1},
        {"l2": -1},
        {"l2": np.nan},
        {"max_epochs": 0},
        {"tol": -1},
        {"patience": 0},
        {"random_state": -1},
        {"standardize": "no"},
    ],
)
def test_an_impossible_setting_is_named(estimator, setting):
    with pytest.raises((ValueError, TypeError), match=next(iter(setting))):
        estimator(**setting).fit(*IRIS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.empty((0, 2)), []), "0 sample"),
        (([[1], [2]], ["a", "a"]), "one class"),
        (([[1], [2]], pd.Series(["a", None], name="kind")), "'kind'.* has 1 missing"),
        (([[1], [2], [3]], ["a", "b", np.nan]), "1 missing"),
        (([[1], [2], [3]], ("a", "b", None)), "1 missing"),
        (([[1], [2]], ["a", "b"], [[1]], [np.nan]), "y_val has 1 missing"),
        (([[1], [2], [3]], ["a", 1, "1"]), "mixes text"),
        ((np.ones((5000, 1)), [f"id{i}" for i in range(5000)]), "5000 different labels"),
        ((np.ones((50, 1)), range(50)), "looks like an id"),
        ((np.ones((9000, 1)), np.arange(9000) // 3), "at most 1000"),
        (([[1], [2]], [0, 1], None, None, [1, -1]), "sample_weight"),
        (([[1], [2]], [0, 1], [[1]]), "y_val"),
        (([[1], [2]], [0, 2], [[1]], [1]), "label 1"),
    ],
)
def test_impossible_data_is_explained(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        SoftmaxClassifier().fit(*arguments)


def test_dates_are_refused_wherever_they_stand():
    days = pd.DataFrame({"day": pd.date_range("2020", periods=4)})
    for X, y in [(days, range(4)), (days.to_numpy(), range(4)), (np.eye(4), days["day"])]:
        with pytest.raises(ValueError, match="dates"):
            LinearRegressor().fit(X, y)


def test_errors_say_which_argument_is_at_fault():
    with pytest.raises(ValueError, match="target y must hold numbers.*SoftmaxClassifier"):
        LinearRegressor().fit([[1], [2]], ["a", "b"])
    with pytest.raises(ValueError, match="Column 0 of X_val"):
        LinearRegressor().fit([[1], [2]], [1, 2], [[np.nan]], [1])


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([False, False, True, True], dtype="boolean"),
        pd.Series([3, 3, 7, 7], dtype="Int64"),
        pd.Series([3, 3, 7, 7], dtype=object),
        pd.Series(pd.cut([1, 2, 8, 9], 2)),
    ],
)
def test_pandas_labels_come_back_as_given(labels):
    X = [[1], [2], [8], [9]]
    assert repr(SoftmaxClassifier().fit(X, labels).predict(X).tolist()) == repr(labels.tolist())


def test_keeping_the_untrained_model_warns():
    with pytest.warns(ConvergenceWarning, match="learned nothing"):
        LinearRegressor().fit([[0], [1]], [0, 1], X_val=[[0], [1]], y_val=[1, 0])


def test_early_stopping_does_not_hide_an_unstable_batch_rate():
    X, y = DIABETES
    with pytest.raises(DivergenceError):
        LinearRegressor(learning_rate=0.15, batch_size=1).fit(X[::2], y[::2], X[1::2], y[1::2])


def test_a_large_offset_never_passes_for_converged():
    seconds = 1.7e9 + np.arange(60.0)[:, None]
    with pytest.warns(ConvergenceWarning):
        SoftmaxClassifier(standardize=False, max_epochs=200).fit(seconds, np.arange(60) >= 30)


def test_batches_fit_exact_data_without_a_warning():
    x = np.arange(100.0)
    assert LinearRegressor(batch_size=32).fit(x[:, None], 2 * x + 1).coef_ == pytest.approx([2])


def test_a_long_ripple_is_not_divergence():
    wine = datasets.load_wine(return_X_y=True)
    assert SoftmaxClassifier(momentum=0.99, max_epochs=20, tol=None).fit(*wine).score(*wine) > 0.9
