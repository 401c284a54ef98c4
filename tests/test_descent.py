import pickle
import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import helpers
from helpers import (
    Momentum,
    add_bias,
    descend,
    early_stop,
    minibatches,
    stable_rate,
)
from helpers.data import iris_petals, sorted_points

LINE = helpers.half_mse, helpers.half_mse_gradient
x, y = sorted_points()
X = add_bias(x)
BEST = np.linalg.lstsq(X, y)[0]


def test_the_tutorials_matrix_form():
    run = descend(*LINE, [1, 1], X, y, learning_rate=0.01, tol=1e-5, max_epochs=9999)
    assert (run.stopped, run.updates) == ("converged", 4880)
    assert run.theta == pytest.approx([-2.347325, 1.533080], abs=1e-6)


@pytest.mark.parametrize(
    ("size", "epochs", "theta"),
    [(1, 1655, (-1.990010, 1.477110)), (5, 6292, (-2.259482, 1.522639))],
)
def test_the_tutorials_small_batches(size, epochs, theta):
    settings = {"learning_rate": 0.001, "batch_size": size, "max_epochs": epochs, "shuffle": False}
    run = descend(*LINE, np.random.RandomState(0).randn(2), X, y, **settings)
    assert run.theta == pytest.approx(theta, abs=1e-6)


def test_the_path_matches_its_closed_form(rng):
    start, rate = rng.normal(size=2), rng.uniform(0, stable_rate(X))
    shrink = np.linalg.matrix_power(np.eye(2) - rate * X.T @ X / 20, 30)
    run = descend(*LINE, start, X, y, learning_rate=rate, max_epochs=30)
    assert run.theta == pytest.approx(BEST + shrink @ (start - BEST))
    assert (run.stopped, len(run.path), len(run.losses)) == ("out of epochs", 31, 31)


def test_l2_gives_ridge_regression(rng):
    features, target = rng.normal(size=(30, 3)), rng.normal(5, 1, 30)
    run = descend(*LINE, np.zeros(4), add_bias(features), target, learning_rate=0.3, l2=0.5)
    ridge = Ridge(alpha=0.5 * 30).fit(features, target)
    assert run.theta == pytest.approx([ridge.intercept_, *ridge.coef_])


def test_each_batch_is_averaged_over_its_own_size():
    settings = {"batch_size": 3, "shuffle": False, "max_epochs": 1, "full_path": True}
    run = descend(*LINE, [0], np.ones((7, 1)), [1, 2, 3, 4, 5, 6, 4], learning_rate=1, **settings)
    assert run.path.ravel().tolist() == [0, 2, 5, 4]  # at rate 1, each batch's mean


def test_a_seed_fixes_the_run_and_nothing_else_changes():
    start, inputs, targets, rule = np.zeros(2), X.copy(), y.copy(), Momentum(0.5)
    for array in (start, inputs, targets):
        array.flags.writeable = False
    state = pickle.dumps(np.random.get_state())
    settings = {"learning_rate": 0.001, "batch_size": 3, "max_epochs": 5, "update": rule}
    a, b, c = (descend(*LINE, start, inputs, targets, seed=s, **settings) for s in (1, 1, 2))
    assert a.theta.tolist() == b.theta.tolist() != c.theta.tolist()
    assert pickle.dumps(np.random.get_state()) == state


def test_the_validation_loss_leaves_out_the_penalty():
    petals, labels = iris_petals()
    data = add_bias(petals), helpers.one_hot(labels, 3)
    model = helpers.cross_entropy, helpers.cross_entropy_gradient, np.ones((3, 3))
    run = descend(*model, *data, learning_rate=0.1, l2=0.1, validation=data, max_epochs=9)
    assert run.validation_losses[-1] == pytest.approx(helpers.cross_entropy(run.path[-1], *data))
    assert run.losses[-1] == pytest.approx(helpers.cross_entropy(run.path[-1], *data, l2=0.1))


def test_a_tiny_rate_is_not_convergence():
    assert descend(*LINE, [1, 1], X, y, learning_rate=1e-8, tol=1e-5).stopped == "out of epochs"


def test_memory_does_not_grow_with_updates():
    wide = np.random.default_rng(0).normal(size=(1000, 100))
    tracemalloc.start()
    descend(*LINE, np.ones(100), wide, wide[:, 0], learning_rate=1e-3, batch_size=1, max_epochs=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < wide.nbytes / 2  # a path of every update would be three times the data


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"batch_size": 0}, "batch_size"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"learning_rate": np.nan}, "learning_rate"),
        ({"max_epochs": -1}, "max_epochs"),
        ({"tol": -1}, "tol"),
        ({"tol": "auto"}, "tol"),
        ({"learning_rate": None}, "learning_rate"),
        ({"l2": -1}, "l2"),
        ({"validation": (X, y), "patience": 0}, "patience"),
        ({"validation": (X[:0], y[:0])}, "validation X has shape"),
        ({"y": y[:, None]}, r"\(20, 1\)"),
        ({"y": y[1:]}, r"\(20, 2\).*\(19,\)"),
        ({"y": np.where(x == 3, np.nan, y)}, r"y\[2\] is nan"),
        ({"gradient": lambda t, X, y: np.ones((2, 1))}, r"\(2, 1\).*\(2,\)"),
        ({"loss": lambda t, X, y: None}, "one finite number"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    good = {"loss": LINE[0], "gradient": LINE[1], "start": [1, 1], "X": X, "y": y}
    with pytest.raises(ValueError, match=cause):
        descend(**good | {"learning_rate": 0.01} | change)


def test_the_last_batch_is_short():
    assert [len(rows) for rows in minibatches(7, 3, np.random.default_rng(0))] == [3, 3, 1]


def test_every_row_appears_once_in_a_fresh_order(rng):
    m, size = rng.integers(20, 60), rng.integers(1, 70)
    first, second = (np.concatenate(list(minibatches(m, size, rng))).tolist() for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(m))
    assert first != second


@pytest.mark.parametrize("size", [0, -1, 2.5, True])
def test_an_impossible_size_is_refused_at_once(size):
    with pytest.raises(ValueError, match=f"batch_size.*{size}"):
        minibatches(7, size, np.random.default_rng(0))


def scripted_run(validation_losses, patience):
    """theta counts the epochs, and the validation loss follows the script."""

    def loss(theta, X, y):
        return validation_losses[round(theta[0])] if y[0] else 100 - theta[0]

    model = loss, lambda theta, X, y: np.array([-1.0]), [0], [[1]], [0]
    epochs = len(validation_losses) - 1
    watching = {"validation": ([[1]], [1]), "patience": patience}
    return descend(*model, learning_rate=1, max_epochs=epochs, **watching)


@pytest.mark.parametrize(
    ("losses", "patience", "stop", "keep", "why"),
    [
        ([0.9, 0.91, 0.5], 2, 2, 2, "out of epochs"),
        ([0.9, 0.5, 0.6], 5, 2, 1, "out of epochs"),
        ([0.9, 0.5, 0.6, 0.1], 1, 2, 1, "early stopping"),
        ([0.5, 0.5, 0.5, 0.1], 2, 2, 0, "early stopping"),
        ([0.5, 0.9, 0.8, 0.7, 0.1], 3, 3, 0, "early stopping"),
    ],
)
def test_patience_keeps_the_best_epoch(losses, patience, stop, keep, why):
    run = scripted_run(losses, patience)
    assert (run.epochs, run.kept_epoch, run.theta[0], run.stopped) == (stop, keep, keep, why)
    assert early_stop(losses, patience) == (stop, keep)


def test_no_patience_only_watches():
    run = scripted_run([0.9, 0.5, 0.6], None)
    assert run.theta[0] == 2
    assert run.validation_losses.tolist() == [0.9, 0.5, 0.6]


def test_converged_means_every_entry_and_all_the_rows():
    centred = add_bias(x - x.mean())
    for size in (None, 10):
        run = descend(*LINE, [1, 1], centred, y, learning_rate=0.01, tol=0.5, batch_size=size)
        sizes = [np.abs(LINE[1](theta, centred, y)).max() for theta in run.path]
        assert sizes[-1] <= 0.5 < min(sizes[:-1])


def test_a_schedule_is_counted_in_epochs_from_zero():
    downhill = lambda t, X, y: -t, lambda t, X, y: np.array(-1.0), 0, X, y
    run = descend(*downhill, learning_rate=lambda epoch: 10**epoch, batch_size=10, max_epochs=3)
    assert run.path.tolist() == [0, 2, 22, 222]  # and theta need not have a bias, or any shape


@pytest.mark.parametrize("kind", [np.uint8, np.int32, bool])
def test_whole_labels_can_index_an_array(kind):
    def loss(theta, X, labels):
        return np.mean((theta[labels] - X) ** 2) / 2

    def gradient(theta, X, labels):
        return np.bincount(labels, theta[labels] - X, minlength=2) / len(X)

    data = [1, 3, 8], np.array([0, 0, 1], kind)
    run = descend(loss, gradient, [0, 0], *data, learning_rate=1, validation=data, patience=None)
    assert run.theta == pytest.approx([2, 8])


def test_the_path_can_be_cut_down_to_its_ends():
    problem = *LINE, [1, 1], X, y
    whole, ends = (descend(*problem, learning_rate=0.01, full_path=p) for p in (False, None))
    assert ends.path.tolist() == whole.path[[0, -1]].tolist()
