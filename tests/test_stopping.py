import numpy as np
import pytest

from helpers import descend, early_stop
from helpers.stopping import is_flat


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


def test_flat_means_every_entry_and_never_nan():
    assert is_flat(np.array([1e-6, -1e-6]), 1e-5)
    assert not is_flat(np.array([0, -1.0]), 1e-5)
    assert not is_flat(np.array([0, np.nan]), 1e-5)
