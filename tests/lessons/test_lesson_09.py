"""What lesson 09 says must hold for other settings too."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from helpers import check

pytestmark = pytest.mark.ci
BASICS = "def sample", "def powers", "def design_matrix", "stable_rate(Z)", "def fit"
CHOOSING = *BASICS, "def random_sample", "def cross_validate", "np.zeros((3,", "summarise("


def edited(lesson, changes):
    curves = lesson("09")
    for old, new in changes.items():
        curves.cell(old).source = curves.cell(old).source.replace(old, new)
    return curves


def test_lesson_09s_slider(lesson):
    names = lesson("09").run(*BASICS)
    points = names["x"], names["y"]
    models = [names["fit"](*points, degree) for degree in range(1, names["m"])]
    training = [names["error"](model, *points) for model in models]
    test = [names["test_error"](model) for model in models]
    assert np.all(np.diff(training) <= 1e-12) and training[-1] < 1e-12
    assert min(test[0], test[-1]) > 2 * min(test)


@pytest.mark.parametrize("m", [14, 25])
def test_bias_and_variance_add_up_for_any_number_of_examples(lesson, monkeypatch, m):
    curves = edited(lesson, {"m = 14": f"m = {m}"})
    names = curves.run(*BASICS, "degrees, grid =", "def many_fits", "def bias_", "def show_fits")
    grid = names["grid"]
    titles = []
    monkeypatch.setattr(names["plots"], "bundle", lambda *drawn: titles.append(drawn[4]))
    names["show_fits"]("", 4, None)
    # In closed form: a least squares fit is `smoother @ targets`.
    smoother = np.vander(grid, 5) @ np.linalg.pinv(np.vander(np.linspace(-1, 1, m), 5))
    bias = smoother @ names["truth"](names["x"]) - names["truth"](grid)
    variance = names["noise"] ** 2 * np.mean(np.sum(smoother**2, axis=1))
    assert f"bias² {np.mean(bias**2):.3f}" in titles[0]
    assert float(titles[0].split()[-1]) == pytest.approx(variance, rel=0.25)


def test_cross_validation_follows_the_test_error_on_other_seeds(lesson):
    names = edited(lesson, {"range(50)": "range(100, 200)"}).run(*CHOOSING)
    estimate, test = (np.median(names[name], axis=0) for name in ["cv_errors", "test_errors"])
    assert min(test[0], test[-1]) > 1.3 * test.min()
    assert np.all(estimate / test > 0.9) and estimate[-1] > 1.5 * test[-1]
    assert test[estimate.argmin()] < 1.05 * test.min()


def test_cross_validation_comes_close_to_the_best_fixed_degree_on_other_seeds(lesson):
    names = edited(lesson, {"range(50)": "range(200, 250)"}).run(*CHOOSING)
    chosen = np.median(names["test_errors"][np.arange(50), names["choices"]])
    fixed = np.median(names["test_errors"], axis=0)
    assert fixed.min() < chosen < 1.15 * fixed.min() < min(fixed[0], fixed[-1])


def test_extrapolation_is_what_makes_cross_validation_pessimistic(lesson):
    names = lesson("09").run(*BASICS, "def random_sample")
    everywhere, inside = [], []
    for seed in range(60):
        x, y = names["random_sample"](40, seed)
        errors, within = np.zeros(len(x)), np.zeros(len(x), bool)
        for fold in np.array_split(range(len(x)), 10):
            others = np.delete(x, fold)
            model = names["fit"](others, np.delete(y, fold), 11)
            errors[fold] = (model(x[fold]) - y[fold]) ** 2
            within[fold] = (others.min() < x[fold]) & (x[fold] < others.max())
        everywhere.append(errors.mean())
        inside.append(errors[within].mean())
    assert np.median(everywhere) > 1.5 * np.median(inside)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", ["20, 10", "80, 10", "40, 5", "40, 20"])
def test_cross_validation_works_with_half_or_double_the_examples_or_folds(lesson, settings):
    names = edited(lesson, {"40, 10": settings, "range(50)": "range(20)"}).run(*CHOOSING)
    chosen = np.take_along_axis(names["test_errors"], names["choices"][:, np.newaxis], axis=1)
    assert np.median(chosen) < 0.12


@pytest.mark.filterwarnings("error")
def test_a_degree_above_the_number_of_examples_interpolates_without_a_warning(lesson):
    names = edited(lesson, {"m = 14": "m = 7"}).run(*BASICS)
    assert names["fit"](names["x"], names["y"], 11)(names["x"]) == pytest.approx(names["y"])


@pytest.mark.parametrize("l2", [0, 0.003, 1])
def test_ridge_agrees_with_scikit_learn(lesson, l2):
    names = lesson("09").run(*BASICS, "def ridge")
    x, y, grid = names["x"], names["y"], np.linspace(-1, 1, 9)
    steps = PolynomialFeatures(7, include_bias=False), StandardScaler(), Ridge(l2 * len(y))
    theirs = make_pipeline(*steps).fit(x[:, np.newaxis], y).predict(grid[:, np.newaxis])
    assert names["ridge"](x, y, 7, l2)(grid) == pytest.approx(theirs)


def test_the_tasks_accept_independent_answers():
    def by_scikit_learn(x, y, degree, folds):
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression())
        splits = [(np.setdiff1d(range(len(y)), fold), fold) for fold in folds]
        options = {"cv": splits, "scoring": "neg_mean_squared_error"}
        return -cross_val_score(model, x[:, np.newaxis], y, **options).mean()

    def by_the_decomposition(fits, mean_fit, true_values):
        variance = fits.var(axis=0).mean()
        return np.mean((fits - true_values) ** 2) - variance, variance

    assert check("cross_validate", by_scikit_learn).passed
    assert check("bias_and_variance", by_the_decomposition).passed
