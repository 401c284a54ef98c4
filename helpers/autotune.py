"""How the estimators choose their own rate, momentum and stopping test. See lesson 06."""

from dataclasses import dataclass, field

import numpy as np

from helpers.arrays import Array
from helpers.updates import Schedule, decay


@dataclass
class RestartingNesterov:
    """Nesterov momentum that builds up from nothing, and starts again when it overshoots.

    With `growth` above 1 the rate may grow by that factor each step, for as long as the change
    in the gradient shows that the ground is flat enough. It never falls below the rate given.
    """

    growth: float = 1.0
    streak: int = field(default=0, init=False, repr=False)
    carry: Array | float = field(default=0.0, init=False, repr=False)
    last: tuple[Array, Array, float] | None = field(default=None, init=False, repr=False)

    def __call__(self, gradient: Array, rate: float) -> Array:
        if self.last is not None:
            last_step, last_gradient, last_rate = self.last
            if np.vdot(gradient, last_step) > 0:  # the last step ended going uphill
                self.streak, self.carry = 0, 0.0
            if self.growth > 1 and (change := gradient - last_gradient).any():
                one_over_curvature = np.vdot(change, last_step) / np.vdot(change, change)
                rate = max(rate, min(self.growth * last_rate, float(one_over_curvature)))
        beta = self.streak / (self.streak + 3)
        self.streak += 1
        self.carry = beta * (self.carry - rate * gradient)
        step = self.carry - rate * gradient
        self.last = step, gradient, rate
        return step


@dataclass(frozen=True)
class Bowl:
    """The curvatures of a loss, which are all that is needed to choose the settings."""

    steepest: float
    gentlest: float
    one_row: float  # of the loss on a single row

    def batch_rate(self, m: int, batch_size: int, beta: float) -> Schedule:
        """A rate that is safe for a batch's own curvature, and decays to quieten the noise."""
        sizes = np.diff([*range(0, m, batch_size), m])  # a short last batch is the roughest
        curvature = self.steepest + max(self.one_row - self.steepest, 0) * np.mean(1 / sizes)
        # Decay no sooner than the gentlest direction can be crossed, but within 400 epochs.
        half_after = 1 / max(self.gentlest * len(sizes) / (2 * curvature), 1 / 400)
        return decay((1 - beta) / curvature, half_after)

    def within_one_percent(self, gradient: Array, loss: float) -> bool:
        """Must this loss be within 1% of the lowest? The gap is at most |g|² / (2 gentlest)."""
        return bool(np.vdot(gradient, gradient) <= 2 * self.gentlest * loss / 101)


def line_bowl(X: Array, l2: float, standardized: bool) -> Bowl:
    """The curvatures of `half_mse` with its penalty."""
    m, n = X.shape
    if n <= m:
        bends = np.linalg.eigvalsh(X.T @ X / m + l2 * np.diag(np.arange(n) > 0))
    else:  # a wide table: this far smaller matrix bends by the same amounts
        bends = np.linalg.eigvalsh(X @ X.T / m) + l2
    if standardized:  # a flat direction is then a redundant column, with no loss to be gained
        bends = bends[bends > 1e-13 * bends[-1]]
    one_row = np.einsum("ij,ij->i", X, X).max() + l2
    return Bowl(float(bends[-1]), float(np.clip(bends[0], 0, 1)), float(one_row))


def softmax_bowl(X: Array, Y: Array, l2: float) -> Bowl:
    """Estimates for `cross_entropy`, which nowhere bends more than half as much as `half_mse`."""
    line = line_bowl(X, 0.0, standardized=False)
    # Only the penalty guarantees any curvature, and it spares the bias: allow a margin for that.
    centre = X[:, 1:].mean(axis=0)
    gentlest = min(l2, Y.mean(axis=0).min()) / (2 + centre @ centre)
    # An extreme row cannot explode this loss, so the average row will do.
    one_row = np.vdot(X, X) / len(X) / 2 + l2
    return Bowl(line.steepest / 2 + l2, float(gentlest), float(one_row))
