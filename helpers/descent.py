"""Gradient descent. `steps` is the whole method, and the rest of this file watches it."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from itertools import count, islice

import numpy as np
from numpy.typing import ArrayLike

from helpers import _checks
from helpers._checks import Array
from helpers.divergence import report_divergence
from helpers.models import l2_penalty, l2_penalty_gradient
from helpers.run import Run
from helpers.updates import Schedule, Update, as_schedule, plain_step

Loss = Callable[[Array, Array, Array], float]  # (theta, X, y) -> one number
Gradient = Callable[[Array, Array, Array], Array]  # (theta, X, y) -> an array shaped like theta
Tolerance = float | Callable[[Array, float], bool] | None


def steps(
    gradient: Gradient,
    theta: Array,
    X: Array,
    y: Array,
    rate: Schedule,
    update: Update,
    batches: Callable[[], Iterable],
) -> Iterator[tuple[Array, Array]]:
    """Descend for ever. Before each step, report where we are and the gradient there."""
    for epoch in count():
        for rows in batches():
            g = gradient(theta, X[rows], y[rows])
            yield theta, g
            theta = theta + update(g, rate(epoch))


def minibatches(m: int, batch_size: int, rng: np.random.Generator | None) -> Iterator[Array]:
    """One epoch of row numbers, each once, with the short batch last. No `rng`, no shuffling."""
    _checks.count("m", m, least=0)
    _checks.count("batch_size", batch_size)
    order = np.arange(m) if rng is None else rng.permutation(m)
    return (order[first : first + batch_size] for first in range(0, m, batch_size))


def early_stop(validation_losses: Iterable[float], patience: int) -> tuple[int, int]:
    """Replay a validation curve. Return the epoch to stop at and the epoch to keep."""
    _checks.count("patience", patience)
    epoch, best, lowest = 0, 0, np.inf
    for epoch, loss in enumerate(validation_losses):
        if loss < lowest:
            best, lowest = epoch, loss
        if epoch - best >= patience:
            break
    return epoch, best


@np.errstate(all="ignore")  # overflow is reported as a DivergenceError
def descend(
    loss: Loss,
    gradient: Gradient,
    start: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float | Schedule,
    max_epochs: int = 1000,
    tol: Tolerance = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int | None = 0,
    update: Update = plain_step,
    l2: float | Array = 0.0,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = 50,
    full_path: bool | None = False,
) -> Run:
    """Run gradient descent on `loss(theta, X, y)` from `start`, and return the record of the run.

    Args:
        learning_rate: A number, or a function from the epoch (0, 1, ...) to a number.
        max_epochs: The most passes to make through the rows.
        tol: Stop once every entry of the gradient over all rows is this small, or once
            `tol(gradient, loss)` is true. None runs every epoch.
        batch_size: Rows in each update. None means all of them.
        shuffle: Deal the batches afresh in each epoch.
        seed: Fixes the shuffling.
        update: The rule that turns a gradient into a step, such as `Momentum(0.9)`.
        l2: The strength of the L2 penalty on `theta[1:]`. It stays out of the validation loss.
        validation: `(X, y)` for held-out rows, whose loss is recorded after each epoch.
        patience: With `validation`, stop after this many epochs without a new best; however
            the run ends, return the best parameters. None only records the loss.
        full_path: True keeps the parameters after every update, False after every epoch, and
            None, to save memory, only the first and the last.

    Raises:
        DivergenceError: The run ended with its loss too high or rising ever faster, and a
            trial of 1,000 more updates did not change that.
    """
    start, X, y = _checks.problem(loss, gradient, start, X, y)
    held_out = None if validation is None else _checks.examples(*validation, "validation ")
    patience = patience if held_out else None
    _checks.settings(max_epochs, tol, batch_size, l2, patience)
    rate = as_schedule(learning_rate, max_epochs)
    total_loss, total_gradient = add_penalty(loss, gradient, l2)
    size = batch_size or len(X)
    per_epoch = math.ceil(len(X) / size)  # updates in each epoch
    batches = partial(_batches, len(X), size, np.random.default_rng(seed) if shuffle else None)
    trajectory = steps(total_gradient, start, X, y, rate, deepcopy(update), batches)

    path, losses, validation_losses = [], [], []
    kept_theta, kept_epoch = start, 0
    for epoch in count():
        theta, g = next(trajectory)
        losses.append(total_loss(theta, X, y))
        if held_out:
            validation_losses.append(loss(theta, *held_out))
        if full_path is not None:
            path.append(theta)
        if patience is None or validation_losses[-1] < validation_losses[kept_epoch]:
            kept_theta, kept_epoch = theta, epoch
        if tol is not None and per_epoch > 1:  # one batch's gradient cannot show convergence
            g = total_gradient(theta, X, y)
        stopped = _reason_to_stop(losses[-1], g, tol, epoch, kept_epoch, patience, max_epochs)
        if stopped:
            break
        for theta, _g in islice(trajectory, per_epoch - 1):  # the rest of this epoch
            if full_path:
                path.append(theta)

    record = np.array(path or [start, theta]), np.array(losses), np.array(validation_losses)
    run = Run(kept_theta, *record, kept_epoch, epoch * per_epoch, stopped)
    report_divergence(run, trajectory, per_epoch, lambda theta: total_loss(theta, X, y), rate(0))
    return run


def add_penalty(loss: Loss, gradient: Gradient, l2: float | Array) -> tuple[Loss, Gradient]:
    """The same loss and gradient, with the L2 penalty added to each."""
    if not np.any(l2):
        return loss, gradient

    def total_loss(theta: Array, X: Array, y: Array) -> float:
        return loss(theta, X, y) + l2_penalty(theta, l2)

    def total_gradient(theta: Array, X: Array, y: Array) -> Array:
        return gradient(theta, X, y) + l2_penalty_gradient(theta, l2)

    return total_loss, total_gradient


def _batches(m: int, size: int, rng: np.random.Generator | None) -> Iterable:
    if size >= m:
        return [slice(None)]  # as in X[:], which copies nothing
    return minibatches(m, size, rng)


def _reason_to_stop(
    loss: float,
    g: Array,
    tol: Tolerance,
    epoch: int,
    kept_epoch: int,
    patience: int | None,
    max_epochs: int,
) -> str:
    """Why the run should end here, or "" if it should go on."""
    if not math.isfinite(loss):
        return "diverged"
    if tol is not None:
        converged = tol(g, loss) if callable(tol) else (np.abs(g) <= tol).all()
        if converged:
            return "converged"
    if patience is not None and epoch - kept_epoch >= patience:
        return "early stopping"
    if epoch == max_epochs:
        return "out of epochs"
    return ""
