"""A healthy run never raises, and a diverging one never passes in silence."""

import pickle
from itertools import product

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import helpers
from helpers import Adam, DivergenceError, Momentum, Nesterov, add_bias, descend, stable_rate
from helpers.data import iris_petals, sorted_points

LINE = helpers.half_mse, helpers.half_mse_gradient
CLASSES = helpers.cross_entropy, helpers.cross_entropy_gradient
x, y = sorted_points()
X = add_bias(x)
BEST = np.linalg.lstsq(X, y)[0]
FLOWERS = add_bias(iris_petals()[0]), helpers.one_hot(iris_petals()[1], 3)


def ending(*problem, **settings):
    try:
        return descend(*problem, **settings).stopped
    except DivergenceError:
        return "diverged"


@pytest.mark.parametrize("settings", [{}, {"tol": 1e-5}, {"validation": (X, y), "patience": 50}])
@pytest.mark.parametrize("excess", [1.0001, 1.01, 2, 1e200])
def test_divergence_at_any_speed_is_an_error(excess, settings):
    with pytest.raises(DivergenceError, match="Lower the rate") as caught:
        descend(*LINE, [1, 1], X, y, learning_rate=excess * stable_rate(X), **settings)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy.run.stopped == "diverged"
    assert str(copy) == str(caught.value)


def test_divergence_in_small_batches_is_an_error():
    with pytest.raises(DivergenceError):
        descend(*LINE, [1, 1], X, y, learning_rate=0.02, batch_size=5, max_epochs=5)


def test_a_nan_gradient_is_never_convergence():
    with pytest.raises(DivergenceError):
        descend(LINE[0], lambda t, X, y: t * np.nan, [1, 1], X, y, learning_rate=0.01, tol=1)


@pytest.mark.parametrize("rule", [Momentum(0.9), Momentum(0.99), Nesterov(), Adam()])
def test_ripples_are_not_divergence(rule):
    for epochs in range(1, 300, 7):
        run = descend(*LINE, [8, 2], X, y, learning_rate=0.007, update=rule, max_epochs=epochs)
        assert run.stopped == "out of epochs"


@pytest.mark.parametrize("targets", [y, X @ BEST, 1000 * y, 0 * y])
@pytest.mark.parametrize("size", [None, 5])
def test_adam_may_carry_on_from_a_converged_point(targets, size):
    start = np.linalg.lstsq(X, targets)[0] + 1e-9
    for rate, epochs in product([0.001, 0.01, 0.1], [1, 2, 3, 5, 10, 100]):
        settings = {"learning_rate": rate, "max_epochs": epochs, "batch_size": size}
        assert ending(*LINE, start, X, targets, update=Adam(), **settings) == "out of epochs"


@pytest.mark.parametrize("shuffle", [False, True])
def test_rising_from_the_optimum_to_the_noise_floor_is_healthy(shuffle):
    for rate, epochs in product([1e-5, 0.001, 0.005], [1, 4, 30]):
        settings = {"learning_rate": rate, "max_epochs": epochs, "shuffle": shuffle}
        assert ending(*LINE, BEST, X, y, batch_size=1, **settings) == "out of epochs"


def test_jitter_in_the_last_digits_is_healthy():
    runs = [descend(*LINE, BEST + 1e-9, X, y, learning_rate=0.013, max_epochs=n) for n in range(60)]
    assert np.diff(runs[-1].losses).max() > 0  # rounding really does lift the loss
    assert {run.stopped for run in runs} == {"out of epochs"}


@pytest.mark.filterwarnings("ignore:Training ended on a high swing")
@pytest.mark.parametrize("beta", [0, 0.5, 0.9])
@pytest.mark.parametrize("kind", [Momentum, Nesterov])
def test_the_verdict_changes_at_the_rules_own_limit(kind, beta):
    limit = stable_rate(X) * (1 + beta) / (1 if kind is Momentum else 1 + 2 * beta)
    for share, epochs, unit in product([0.5, 0.99, 1.01, 1.5], [10, 30, 100], [1e-6, 1, 1e6]):
        settings = {"learning_rate": share * limit, "max_epochs": epochs, "update": kind(beta)}
        assert (ending(*LINE, [0, 0], X, unit * y, **settings) == "diverged") == (share > 1)


def test_a_slow_climb_is_caught_while_it_is_still_below_the_start():
    with pytest.raises(DivergenceError) as caught:
        descend(*LINE, BEST + [10, -0.73], X, y, learning_rate=0.0139, max_epochs=800)
    assert caught.value.run.losses[-1] < caught.value.run.losses[0]


def test_a_loss_that_bounces_far_above_its_start_is_an_error():
    features, Y = FLOWERS
    assert (
        ending(*CLASSES, np.zeros((3, 3)), features * [1, 100, 100], Y, learning_rate=1)
        == "diverged"
    )


@pytest.mark.parametrize(
    ("at_zero", "first", "limit"), [(5, 30, 60), (30, 5, 60), (0.1, 0.2, 2), (-90, -30, 60)]
)
def test_too_high_is_twice_the_worst_of_the_start_zero_and_one(at_zero, first, limit):
    def ending_at(level):
        def loss(theta, X, y):  # theta starts at 1 and moves away from 0, on to a plateau
            return {0: at_zero, 1: first}.get(theta[0], level)

        return ending(loss, lambda *data: -np.ones(1), [1], X, y, learning_rate=1, max_epochs=5)

    assert ending_at(0.99 * limit) == "out of epochs"
    assert ending_at(1.01 * limit) == "diverged"


def test_a_gradient_with_the_wrong_sign_is_an_error():
    uphill = CLASSES[0], lambda *data: -CLASSES[1](*data), np.zeros((3, 3)), *FLOWERS
    assert ending(*uphill, learning_rate=0.001, max_epochs=10) == "diverged"


def test_a_stable_run_that_is_cut_off_on_a_high_swing_warns():
    with pytest.warns(UserWarning, match="high swing"):
        descend(*LINE, [0, 0], X, y, learning_rate=0.026, update=Momentum(0.9), max_epochs=8)


def test_overflow_ends_the_run_at_once():
    with pytest.raises(DivergenceError) as caught:
        descend(*LINE, [1, 1], X, y, learning_rate=1e50)
    assert caught.value.run.epochs == 3


def test_the_trial_never_asks_a_schedule_for_an_epoch_too_many():
    rates = [0.001, 0.02, 0.02]
    assert ending(*LINE, [1, 1], X, y, learning_rate=rates.__getitem__, max_epochs=3) == "diverged"


def test_a_notebook_shows_the_message_without_library_frames():
    source = """
from helpers import descend, half_mse, half_mse_gradient
descend(half_mse, half_mse_gradient, [1], [[1]], [0], learning_rate=10)
"""
    notebook = new_notebook(cells=[new_code_cell(source)])
    (error,) = NotebookClient(notebook, allow_errors=True).execute().cells[0].outputs
    (shown,) = error.traceback
    assert shown.startswith("DivergenceError: Training diverged at learning rate 10:")
