"""Has a run diverged? An oscillation can look like it, so a doubtful run gets a trial.

The trial is a few more updates, which stay off the record.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from helpers._checks import Array
from helpers._course import _
from helpers.run import Run

TRIAL_UPDATES = 1000


class DivergenceError(ArithmeticError):
    """The loss ran away. `run` is the record up to that point, ready to plot."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)  # both, so that the error survives a parallel search
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])

    def _render_traceback_(self) -> list[str]:  # a notebook then shows the message alone
        return [f"DivergenceError: {self}"]


def has_diverged(losses: Iterable[float], too_high: Callable[[float], bool]) -> bool:
    """Is the loss too high, or rising ever faster, at every epoch after the first two?"""
    losses = iter(losses)
    before_last, last = next(losses), next(losses)
    for loss in losses:
        if not np.isfinite(loss):
            return True
        rising_faster = loss - last > max(last - before_last, 0)
        if not (too_high(loss) or rising_faster):
            return False
        before_last, last = last, loss
    return True


def report_divergence(
    run: Run, trajectory: Iterator, per_epoch: int, loss_at: Callable[[Array], float], rate: float
) -> None:
    """Raise if the run has diverged, and warn if it was only cut off at a bad moment."""
    first = run.losses[0]

    def too_high(loss: float) -> bool:
        """Is this more than twice as bad as the start, and as a model that knows nothing?"""
        if loss <= 2 * max(abs(first), 1):
            return False
        knowing_nothing = loss_at(np.zeros_like(run.theta))
        return np.isnan(knowing_nothing) or loss > 2 * knowing_nothing

    last_three = [first, first, *run.losses[-3:]][-3:]  # a short run is taken to start at rest
    epoch_ends = islice(trajectory, per_epoch - 1, TRIAL_UPDATES + per_epoch, per_epoch)
    trial = (loss_at(theta) for theta, _g in epoch_ends)
    if run.stopped != "converged" and has_diverged(chain(last_three, trial), too_high):
        message = _("Training diverged {how}").format(how=_climb(run, rate))
        raise DivergenceError(message, replace(run, stopped="diverged"))
    if too_high(run.losses[run.kept_epoch]):
        message = _("Training ended on a high swing {how}").format(how=_climb(run, rate))
        warnings.warn(message, stacklevel=4)


def _climb(run: Run, rate: float) -> str:
    return _(
        "at learning rate {rate:g}: by epoch {epoch} the loss had climbed from {lowest:.6g} to "
        "{last:.6g}. Lower the rate or standardise the features. If no rate helps, "
        "check the gradient."
    ).format(rate=rate, epoch=run.epochs, lowest=min(run.losses), last=run.losses[-1])
