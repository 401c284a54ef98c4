"""The one training loop. It knows no model: it is handed a loss and that loss's gradient."""

from collections.abc import Callable
from copy import deepcopy
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import UNCHECKED, Array, finite, require_count
from helpers.batches import minibatches
from helpers.penalty import l2_penalty, l2_penalty_gradient
from helpers.record import DivergenceError, Reason, Run
from helpers.stopping import ConvergenceTest, Patience, has_exploded, is_climbing, is_flat
from helpers.updates import Schedule, Update, plain_step

Loss = Callable[[Array, Array, Array], float]
Gradient = Callable[[Array, Array, Array], Array]


@np.errstate(over="ignore", invalid="ignore")  # overflow is reported as a DivergenceError
def descend(
    loss: Loss,
    gradient: Gradient,
    start: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float | Schedule,
    max_epochs: int = 1000,
    tol: float | ConvergenceTest | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int | None = 0,
    update: Update = plain_step,
    l2: float = 0.0,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = 50,
    full_path: bool = False,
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
        l2: The strength of the L2 penalty. Give it here and not inside `loss`, so that it
            stays out of the validation loss.
        validation: `(X, y)` for held-out rows, whose loss is recorded after each epoch.
        patience: With `validation`, stop after this many epochs without a new best; however
            the run ends, return the best parameters. None only records the loss.
        full_path: Keep the parameters after every update, not only after every epoch.

    Raises:
        DivergenceError: The loss grew instead of falling.
    """
    theta = finite("start", start).copy()
    X, y = _rows(X, y, "")
    held_out = None if validation is None else _rows(*validation, "validation ")
    batch_size = len(X) if batch_size is None else batch_size
    _check_settings(max_epochs, batch_size, tol)
    _check_model(loss, gradient, theta, X, y)
    formula = next((bare for checked, bare in UNCHECKED if checked is gradient), gradient)

    def penalised(theta: Array, X: Array, y: Array) -> Array:
        return formula(theta, X, y) + l2_penalty_gradient(theta, l2)

    slope = penalised if l2 else formula
    in_batches = batch_size < len(X)
    rng = np.random.default_rng(seed) if shuffle else None
    watch = Patience(patience) if held_out and patience is not None else None
    update = deepcopy(update)
    path, losses, validation_losses = [theta], [], []
    kept, kept_epoch, updates, rate = theta, 0, 0, _rate(learning_rate, 0)
    stopped: Reason = "out of epochs"

    for epoch in range(max_epochs + 1):
        # Take stock.
        losses.append(loss(theta, X, y) + l2_penalty(theta, l2))
        if held_out:
            validation_losses.append(loss(theta, *held_out))
        out_of_patience = watch and watch.runs_out(epoch, validation_losses[-1])
        if not watch or watch.best_epoch == epoch:
            kept, kept_epoch = theta, epoch
        if tol is not None or not in_batches:
            g = slope(theta, X, y)

        # Is it time to stop?
        if has_exploded(losses):
            stopped = "diverged"
        elif tol is not None and (tol(g, losses[-1]) if callable(tol) else is_flat(g, tol)):
            stopped = "converged"
        elif out_of_patience:
            stopped = "early stopping"
        if stopped != "out of epochs" or epoch == max_epochs:
            break

        # One pass through the rows.
        rate = _rate(learning_rate, epoch)
        for rows in minibatches(len(X), batch_size, rng) if in_batches else [None]:
            if rows is not None:
                g = slope(theta, X.take(rows, axis=0), y.take(rows, axis=0))
            theta = theta + update(g, rate)
            updates += 1
            if full_path:
                path.append(theta)
        if not full_path:
            path.append(theta)

    moved = np.abs(theta - path[0]).max() > 1e-9 * np.abs(path[0]).max()  # beyond rounding
    climbing = is_climbing(np.array(losses), noisy=in_batches, ripples=update is not plain_step)
    if stopped != "converged" and moved and climbing:
        stopped = "diverged"
    history = np.array(path), np.array(losses), np.array(validation_losses)
    run = Run(kept, *history, kept_epoch, updates, stopped)
    if stopped == "diverged":
        raise DivergenceError(
            f"Training diverged at learning rate {rate:g}: by epoch {epoch} the loss had climbed "
            f"from {min(losses):.3g} to {losses[-1]:.3g}. Lower the rate or standardise the "
            "features. If no rate helps, check the gradient.",
            run,
        )
    return run


def _rows(X: ArrayLike, y: ArrayLike, part: str) -> tuple[Array, Array]:
    X, y = finite(f"{part}X", X), finite(f"{part}y", y)
    if X.shape[:1] != y.shape[:1] or not X.ndim or not len(X):
        raise ValueError(
            f"The {part}X has shape {X.shape} and the {part}y has shape {y.shape}; "
            "they need the same number of rows, and at least one."
        )
    return np.ascontiguousarray(X), y


def _rate(learning_rate: float | Schedule, epoch: int) -> float:
    rate = learning_rate(epoch) if callable(learning_rate) else learning_rate
    finished = rate == 0 and epoch > 0  # a schedule may fall all the way to zero
    if not isinstance(rate, Real) or not (0 < float(rate) < np.inf or finished):
        raise ValueError(f"learning_rate must be a positive number, not {rate!r}.")
    return float(rate)


def _check_settings(max_epochs: int, batch_size: int, tol: float | ConvergenceTest | None) -> None:
    require_count("max_epochs", max_epochs, least=0)
    require_count("batch_size", batch_size)
    if tol is not None and not callable(tol) and (isinstance(tol, str) or not 0 <= tol < np.inf):
        raise ValueError(f"tol must be None, zero or a positive number, not {tol!r}.")


def _check_model(loss: Loss, gradient: Gradient, theta: Array, X: Array, y: Array) -> None:
    value, slopes = loss(theta, X, y), gradient(theta, X, y)
    if value is None or np.ndim(value) != 0 or not np.isfinite(value):
        raise ValueError(f"The loss must be one finite number, but at the start it is {value}.")
    if not isinstance(slopes, np.ndarray):
        raise ValueError(f"The gradient must be a NumPy array, not {type(slopes).__name__}.")
    if slopes.shape != theta.shape:
        raise ValueError(
            f"The gradient has shape {slopes.shape} but theta has shape {theta.shape} "
            f"(X is {X.shape} and y is {y.shape}). The gradient must have theta's shape."
        )
