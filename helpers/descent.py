"""Gradient descent. `steps` is the whole method, and the rest of this file watches it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, count, islice, pairwise

import numpy as np
from numpy.typing import ArrayLike

from helpers import _checks
from helpers._checks import Array
from helpers.models import l2_penalty, l2_penalty_gradient
from helpers.updates import Schedule, Update, plain_step

Loss = Callable[[Array, Array, Array], float]  # (theta, X, y) -> one number
Gradient = Callable[[Array, Array, Array], Array]  # (theta, X, y) -> an array shaped like theta


def steps(
    gradient: Gradient,
    theta: Array,
    X: Array,
    y: Array,
    rate: Schedule,
    update: Update,
    batches: Callable[[], Iterable],
) -> Iterator[tuple[Array, Array]]:
    """Walk downhill for ever. Before each step, report where we are and the gradient there."""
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


def runs_away(losses: Iterable[float], too_high: Callable[[float], bool]) -> bool:
    """Is the loss too high, or rising ever faster, at every one of these epochs?"""
    for (a, b), (_, c) in pairwise(pairwise(losses)):  # three losses in a row
        if not np.isfinite(c):
            break
        if not (too_high(c) or c - b > max(b - a, 0)):
            return False
    return True


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `descend` did. Entry 0 of `path` and of both lists of losses is the start."""

    theta: Array  #: The parameters to use: the last ones, or with early stopping the best ones.
    path: Array  #: The parameters after each epoch; but see `full_path`.
    losses: Array  #: The training loss after each epoch, penalty included.
    validation_losses: Array  #: The validation loss after each epoch, without the penalty.
    kept_epoch: int  #: The epoch that `theta` comes from.
    updates: int  #: How many steps were taken.
    stopped: str  #: Why it ended: "converged", "early stopping", "out of epochs" or "diverged".

    @property
    def epochs(self) -> int:
        """How many passes were made through the training rows."""
        return len(self.losses) - 1

    def __repr__(self) -> str:
        loss = self.losses[self.kept_epoch]
        return f"Run({self.stopped}, epochs={self.epochs}, updates={self.updates}, {loss=:.4g})"


class DivergenceError(ArithmeticError):
    """The loss ran away. `run` is the record up to that point, ready to plot."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)  # both, so that the error survives a parallel search
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])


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
    tol: float | Callable[[Array, float], bool] | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int | None = 0,
    update: Update = plain_step,
    l2: float | Array = 0.0,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = 50,
    full_path: bool | None = False,
) -> Run:
    """Walk downhill on `loss(theta, X, y)` from `start`, and return the record of the run.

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
    _checks.settings(max_epochs, tol, batch_size, l2, patience if held_out else None)
    rate = _checks.schedule(learning_rate, max_epochs)
    per_epoch = len(range(0, len(X), batch_size or len(X)))
    rng = np.random.default_rng(seed) if shuffle else None
    penalised = np.any(l2)

    def batches() -> Iterable:
        everything = [slice(None)]  # as in X[:]
        return minibatches(len(X), batch_size, rng) if batch_size and per_epoch > 1 else everything

    def total_loss(theta: Array) -> float:
        return loss(theta, X, y) + (l2_penalty(theta, l2) if penalised else 0)

    def penalised_gradient(theta: Array, X: Array, y: Array) -> Array:
        return gradient(theta, X, y) + l2_penalty_gradient(theta, l2)

    total_gradient = penalised_gradient if penalised else gradient

    def converged(theta: Array, g: Array) -> bool:
        g = g if per_epoch == 1 else total_gradient(theta, X, y)  # one batch is not enough
        return tol(g, losses[-1]) if callable(tol) else bool(np.all(np.abs(g) <= tol))

    def too_high(value: float) -> bool:
        """Is this more than twice as bad as the start, and as a model that knows nothing?"""
        return value > 2 * max(abs(losses[0]), 1) and not value <= 2 * total_loss(0 * start)

    # Watch the walk, epoch by epoch, until there is a reason to stop.
    walk = steps(total_gradient, start, X, y, rate, deepcopy(update), batches)
    path, losses, validation_losses = [], [], []
    kept, kept_epoch, stopped = start, 0, ""
    for updates, (theta, g) in enumerate(walk):
        epoch, mid_epoch = divmod(updates, per_epoch)
        if full_path or full_path is not None and not mid_epoch:
            path.append(theta)
        if mid_epoch:
            continue
        losses.append(total_loss(theta))
        if held_out:
            validation_losses.append(loss(theta, *held_out))
        if not (held_out and patience) or validation_losses[-1] < validation_losses[kept_epoch]:
            kept, kept_epoch = theta, epoch

        if not np.isfinite(losses[-1]):
            stopped = "diverged"
        elif tol is not None and converged(theta, g):
            stopped = "converged"
        elif patience and epoch - kept_epoch >= patience:
            stopped = "early stopping"
        elif epoch == max_epochs:
            stopped = "out of epochs"
        if stopped:
            break

    # A swing of momentum can look like divergence. To be sure, walk on, off the record.
    ahead = (total_loss(t) for t, _ in islice(walk, per_epoch - 1, 1000 + per_epoch, per_epoch))
    recent = [losses[0], losses[0], *losses][-3:]
    if stopped != "converged" and runs_away(chain(recent, ahead), too_high):
        stopped = "diverged"

    record = np.array(path or [start, theta]), np.array(losses), np.array(validation_losses)
    run = Run(kept, *record, kept_epoch, updates, stopped)
    if stopped == "diverged":
        raise DivergenceError(f"Training diverged {_checks.climb(losses, rate)}", run)
    if too_high(losses[kept_epoch]):
        warnings.warn(f"Training ended on a high swing {_checks.climb(losses, rate)}", stacklevel=3)
    return run
