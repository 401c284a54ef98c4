"""What lesson 09 says must hold for other settings too."""

import numpy as np
import pytest

pytestmark = pytest.mark.ci
BASICS = "def sample", "def powers", "def design_matrix", "stable_rate(Z)", "def fit"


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
    curves = lesson("09")
    first = curves.cell("def sample")
    first.source = first.source.replace("m = 14", f"m = {m}")
    names = curves.run("def sample", "def powers", "def fit", "def show_fits")
    names["grid"] = grid = np.linspace(-1, 1, 50)
    exec("from helpers import LinearRegressor", names)
    titles = []
    monkeypatch.setattr(names["plots"], "bundle", lambda *drawn: titles.append(drawn[4]))
    names["show_fits"](4, 0, None)
    # In closed form: a least squares fit is `smoother @ targets`.
    smoother = np.vander(grid, 5) @ np.linalg.pinv(np.vander(np.linspace(-1, 1, m), 5))
    bias = smoother @ names["truth"](names["x"]) - names["truth"](grid)
    variance = names["noise"] ** 2 * np.mean(np.sum(smoother**2, axis=1))
    assert f"bias² {np.mean(bias**2):.3f}" in titles[0]
    assert float(titles[0].split()[-1]) == pytest.approx(variance, rel=0.25)


def test_cross_validation_follows_a_test_error_that_turns_up_on_other_seeds(lesson):
    curves = lesson("09")
    trial = curves.cell("np.zeros((3,")
    trial.source = trial.source.replace("range(100)", "range(100, 200)")
    names = curves.run(*BASICS, "def random_sample", "def cross_validate", "np.zeros((3,")
    estimate, test = (np.median(names[name], axis=0) for name in ["cv_errors", "test_errors"])
    assert min(test[0], test[-1]) > 1.3 * test.min()
    assert np.all(estimate / test > 0.9) and np.all(estimate / test < 1.7)
    assert test[estimate.argmin()] < 1.05 * test.min()
