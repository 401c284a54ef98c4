"""When to stop, and why."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from helpers.arrays import Array, require_count

ConvergenceTest = Callable[[Array, float], bool]  # (gradient, loss) -> close enough?


def is_flat(gradient: Array, tol: float) -> bool:
    """Is every entry of the gradient within `tol` of zero? NaN never is."""
    return bool((np.abs(gradient) <= tol).all())


@dataclass
class Patience:
    """Follows the validation loss, and gives up after `epochs` in a row without a new best."""

    epochs: int
    best_loss: float = np.inf
    best_epoch: int = 0

    def __post_init__(self) -> None:
        require_count("patience", self.epochs)

    def runs_out(self, epoch: int, validation_loss: float) -> bool:
        """Note this epoch's loss, and say whether to stop."""
        if validation_loss < self.best_loss:
            self.best_loss, self.best_epoch = validation_loss, epoch
        return epoch - self.best_epoch >= self.epochs


def early_stop(validation_losses: Iterable[float], patience: int) -> tuple[int, int]:
    """Replay a validation curve. Return the epoch to stop at and the epoch to keep."""
    watch, epoch = Patience(patience), 0
    for epoch, loss in enumerate(validation_losses):
        if watch.runs_out(epoch, loss):
            break
    return epoch, watch.best_epoch


def has_exploded(losses: Sequence[float]) -> bool:
    """Is the latest loss NaN, infinite or astronomically above the first?"""
    return not abs(losses[-1]) <= 1e12 * (abs(losses[0]) + 1)


def is_climbing(losses: Array, noisy: bool, ripples: bool) -> bool:
    """Did a run end on its way up, though too slowly to explode?

    A loss that stays above its start counts, but if small batches make it `noisy`, only far
    above. So does a loss that rises ever faster, unless momentum gives it `ripples`.
    """
    first, second_half = losses[0], losses[len(losses) // 2 :]
    if noisy:
        return bool(np.median(second_half) > first + 2 * abs(first))
    rises, rounding = np.diff(losses[-5:]), 1e-12 * abs(first)
    ever_faster = len(rises) > 2 and (rises > rounding).all() and (np.diff(rises) > 0).all()
    return bool(second_half.min() > first + rounding or ever_faster and not ripples)
