"""What lesson 09 says must hold for other settings too."""

import re

import numpy as np
import pytest

pytestmark = pytest.mark.ci
BASICS = "def sample", "def powers", "def design_matrix", "stable_rate(Z)", "def fit"
FOLDS = "def random_sample", "def least_squares", "def cross_validate", "KFold("
CHOOSING = *BASICS, *FOLDS, "np.zeros((3,", "summarise("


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
    names = curves.run(*BASICS, "degrees, grid =", "def many_fits", "def show_fits")
    grid = names["grid"]
    titles = []
    monkeypatch.setattr(names["plots"], "bundle", lambda *drawn: titles.append(drawn[4]))
    names["show_fits"](4, 0, None)
    # In closed form: a least squares fit is `smoother @ targets`.
    smoother = np.vander(grid, 5) @ np.linalg.pinv(np.vander(np.linspace(-1, 1, m), 5))
    bias = smoother @ names["truth"](names["x"]) - names["truth"](grid)
    variance = names["noise"] ** 2 * np.mean(np.sum(smoother**2, axis=1))
    assert f"bias² {np.mean(bias**2):.3f}" in titles[0]
    assert float(titles[0].split()[-1]) == pytest.approx(variance, rel=0.25)


def test_cross_validation_follows_the_test_error_on_other_seeds_with_any_folds(lesson, capsys):
    names = edited(lesson, {"range(100)": "range(100, 200)"}).run(*CHOOSING)
    estimate, test = (np.median(names[name], axis=0) for name in ["cv_errors", "test_errors"])
    assert min(test[0], test[-1]) > 1.3 * test.min()
    assert np.all(estimate / test > 0.9) and estimate[-1] > 1.5 * test[-1]
    assert test[estimate.argmin()] < 1.05 * test.min()
    few, many = map(float, re.findall(r"folds +median ([\d.]+)", capsys.readouterr().out))
    assert few == pytest.approx(many, rel=0.1)


def test_extrapolation_is_what_makes_cross_validation_pessimistic(lesson):
    names = lesson("09").run(*BASICS, "def random_sample", "def least_squares")
    everywhere, inside = [], []
    for seed in range(60):
        x, y = names["random_sample"](seed)
        errors, within = np.zeros(len(x)), np.zeros(len(x), bool)
        for fold in np.array_split(range(len(x)), 10):
            others = np.delete(x, fold)
            model = names["least_squares"](others, np.delete(y, fold), 11)
            errors[fold] = (model(x[fold]) - y[fold]) ** 2
            within[fold] = (others.min() < x[fold]) & (x[fold] < others.max())
        everywhere.append(errors.mean())
        inside.append(errors[within].mean())
    assert np.median(everywhere) > 1.5 * np.median(inside)


@pytest.mark.filterwarnings("error")
def test_cross_validation_works_with_14_examples(lesson, capsys):
    changes = {"size: int = 40": "size: int = 14", "range(100)": "range(10)"}
    names = edited(lesson, changes).run(*CHOOSING)
    assert np.all(np.isfinite(names["cv_errors"])) and names["candidates"].max() == 7
    assert "chosen with 7 folds" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"low_degree = 2": "low_degree = 0"}, "at least 1"),
        ({"folds = 10": "folds = 1"}, "from 2 to 40 folds"),
        ({"size: int = 40": "size: int = 8"}, "from 2 to 8 folds"),
        ({"size: int = 40": "size: int = 14", "folds = 10": "folds = 2"}, "Degree 7 needs more"),
    ],
)
def test_settings_that_cannot_work_are_refused_in_words(lesson, changes, message):
    with pytest.raises(RuntimeError, match=message):
        edited(lesson, changes).run(*CHOOSING, "degrees, grid =", "def many_fits")
