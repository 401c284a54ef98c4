"""The record of a run, and the error that carries it when the run diverges."""

from dataclasses import dataclass
from typing import Literal

from helpers.arrays import Array

Reason = Literal["converged", "early stopping", "out of epochs", "diverged"]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `descend` did. Entry 0 of `path` and of both lists of losses is the start."""

    theta: Array
    """The parameters to use: the last ones, or with early stopping the best ones."""
    path: Array
    """The parameters after each epoch, or after each update with `full_path=True`."""
    losses: Array
    """The training loss after each epoch, penalty included."""
    validation_losses: Array
    """The validation loss after each epoch, without the penalty. Empty if there was none."""
    kept_epoch: int
    """The epoch that `theta` comes from."""
    updates: int
    """How many steps were taken."""
    stopped: Reason
    """Why the run ended."""

    @property
    def epochs(self) -> int:
        """How many passes were made through the training rows."""
        return len(self.losses) - 1

    def __repr__(self) -> str:
        loss = self.losses[self.kept_epoch]
        return f"Run({self.stopped}, epochs={self.epochs}, updates={self.updates}, {loss=:.4g})"


class DivergenceError(ArithmeticError):
    """Training made the loss grow. `run` is the record up to that point, ready to plot."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)  # both, so that the error survives a parallel search
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])
