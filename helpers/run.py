"""The record of one run of gradient descent."""

from dataclasses import dataclass

from helpers._checks import Array
from helpers._course import _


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
        reasons = {
            "converged": _("converged"),
            "early stopping": _("early stopping"),
            "out of epochs": _("out of epochs"),
            "diverged": _("diverged"),
        }
        why = reasons.get(self.stopped, self.stopped)
        return f"Run({why}, epochs={self.epochs}, updates={self.updates}, {loss=:.4g})"
