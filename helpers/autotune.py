"""How the estimators choose their settings. The main idea is lesson 02's: change the valley."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from helpers._checks import Array
from helpers.data import add_bias, mean_and_std
from helpers.descent import DivergenceError, Run, descend
from helpers.models import cross_entropy, half_mse, half_mse_gradient, softmax
from helpers.updates import Momentum, RestartingNesterov, Schedule, Update, decay

Units = Literal["raw", "standardised", "whitened"]


class Rows(NamedTuple):
    X: Array
    y: Array
    weights: Array


def weigh(values: Array, weights: Array) -> Array:
    """Rows scaled so that their squares count by `weights`."""
    return values if (weights == 1).all() else (values.T * np.sqrt(weights)).T


class Valley:
    """The shape of a table's loss, and the units in which it is a round bowl.

    `turn` whitens standardised features: its columns are the valley's directions, each divided
    by the root of its curvature. `l2` holds the penalty on each whitened feature's weight.
    """

    def __init__(self, rows: Rows, precision: Array, l2: float, l2_on_raw: bool) -> None:
        self.mean, self.std = mean_and_std(rows.X, rows.weights)
        z = weigh(np.subtract(rows.X, self.mean, order="F"), rows.weights)
        # R has the same directions as the standardised table, and is far smaller if that is tall.
        R = np.linalg.qr(z, "r") / self.std / np.sqrt(len(z))
        _, spreads, directions = np.linalg.svd(R, full_matrices=False)
        # Where the rows differ only by rounding, as a total does from its parts, learn nothing.
        rounding = np.abs(directions) @ (precision * (1 + np.abs(self.mean) / self.std))
        real = spreads > np.maximum(rounding, np.finfo(float).eps * max(z.shape) * spreads[0])
        l2 = l2 / self.std.max() ** 2 if l2_on_raw and l2 else l2  # the least, once standardised
        self.strength = l2
        curvatures = spreads[real] ** 2 + l2
        self.turn, self.l2 = directions[real].T / np.sqrt(curvatures), l2 / curvatures

    def inputs(self, features: Array, units: Units) -> Array:
        """The table to descend on."""
        if units == "whitened":
            return add_bias((features - self.mean) @ (self.turn / self.std[:, None]))
        return add_bias(features if units == "raw" else (features - self.mean) / self.std)

    def gradient(self, g: Array, units: Units, whiten: bool) -> Array:
        """A gradient as it would be on features that are at least standardised."""
        if units == "raw":
            g = np.concatenate([g[:1], ((g[1:].T - g[:1].T * self.mean) / self.std).T])
        return np.concatenate([g[:1], self.turn.T @ g[1:]]) if whiten and units != "whitened" else g

    def unwhiten(self, theta: Array) -> Array:
        """Parameters for whitened features, rewritten for standardised ones."""
        return np.concatenate([theta[:1], self.turn @ theta[1:]])


class GrowingNesterov(RestartingNesterov):
    """Cross-entropy flattens as a model grows sure, so let the rate grow with it.

    It grows by a fifth each step, for as long as the change in the gradient shows that the
    ground is flat enough. It never falls below the rate given.
    """

    last: tuple[Array, float] | None = None

    def __call__(self, gradient: Array, rate: float) -> Array:
        if self.last and (change := gradient - self.last[0]).any():
            one_over_curvature = float(np.vdot(change, self.step) / np.vdot(change, change))
            rate = max(rate, min(1.2 * self.last[1], one_over_curvature))
        self.last = gradient, rate
        return super().__call__(gradient, rate)


class Problem:
    """Rows in the chosen units, and what is known about the curvature of their loss."""

    loss: Callable
    gradient: Callable
    weighted: Callable[[Array, Array, Array], tuple[Array, Array]]  # the weights, built into X, y
    automatic_update: Callable[[], Update]
    bend: float  # the loss curves at most this many times as much as half_mse
    tight: float  # a gradient this small, in whitened units, is as good as zero

    def __init__(
        self, valley: Valley, units: Units, l2: float, training: Rows, held_out: Rows | None
    ) -> None:
        self.valley, self.units, self.training = valley, units, training
        X = valley.inputs(training.X, units)
        self.data = self.weighted(X, training.y, training.weights)
        self.held_out = held_out and self.weighted(valley.inputs(held_out.X, units), *held_out[1:])
        l2s = valley.l2 if units == "whitened" else np.full(len(valley.mean), l2)
        self.l2 = l2s if training.y.ndim == 1 else l2s[:, None]
        X, m = weigh(X, training.weights), len(X)
        self.row_curvatures = self.bend * np.einsum("ij,ij->i", X, X) + l2s.max(initial=0)
        if X.shape[1] > m:  # a wide table: this far smaller matrix has the same curvatures
            self.sharpest = np.linalg.eigvalsh(X @ X.T * self.bend / m)[-1] + l2s.max(initial=0)
        else:
            self.sharpest = np.linalg.eigvalsh(X.T @ X * self.bend / m + np.diag([0, *l2s]))[-1]
        self.unit = 1.0  # the size of the targets
        self.floors = np.ones(1 + len(valley.l2))  # the least curvatures, in whitened units

    def solve(self, settings: dict[str, Any]) -> Run:
        """Settle every "auto" in an estimator's settings, and descend."""
        (X, y), tol = self.data, settings["tol"]
        size = min(settings["batch_size"] or len(X), len(X))
        in_batches, rate, beta = size < len(X), settings["learning_rate"], settings["momentum"]
        if beta == "auto" and not in_batches:
            update = self.automatic_update() if rate == "auto" else RestartingNesterov()
        else:
            update = Momentum(beta := 0.0 if beta == "auto" else beta)
        if rate == "auto":
            rate = self.batch_rate(size, beta) if in_batches else 1 / self.sharpest
        if (max_epochs := settings["max_epochs"]) == "auto":
            max_epochs = 2_000 if in_batches else 100_000

        def converged(gradient: Array, loss: float) -> bool:
            g = self.valley.gradient(gradient, self.units, whiten=tol == "auto")
            if tol == "auto" and in_batches:  # noise prevents more: be within 1% of the lowest
                gap = np.sum(g.T**2 / self.floors) / 2  # the loss can fall no further than this
                if gap <= loss / 101 or loss < 1e-16 * self.unit**2:
                    return True
            return np.abs(g).max() <= (self.tight if tol == "auto" else tol) * self.unit

        small = (1 + len(self.valley.mean)) * y[0].size <= 100
        return descend(
            *(self.loss, self.gradient, np.zeros(X.shape[1:] + y.shape[1:]), X, y),
            learning_rate=rate,
            batch_size=size,
            update=update,
            max_epochs=max_epochs,
            tol=None if tol is None else converged,
            l2=self.l2,
            validation=self.held_out,
            patience=settings["patience"],
            seed=settings["random_state"],
            full_path=False if small else None,
        )

    def batch_rate(self, size: int, beta: float) -> Schedule:
        """A rate that is safe for a batch's own curvature, and decays to quieten the noise."""
        m, sharpest = len(self.training.X), self.sharpest
        sizes = np.diff([*range(0, m, size), m])  # a short last batch is the roughest
        curvature = sharpest + max(self.one_row() - sharpest, 0) * np.mean(1 / sizes)
        # Decay no sooner than the gentlest direction can be crossed, but within 400 epochs.
        gentlest = self.floors.min() if self.units == "whitened" else 0
        half_after = 1 / max(gentlest * len(sizes) / (2 * curvature), 1 / 400)
        return decay((1 - beta) / curvature, half_after)

    def one_row(self) -> float:
        """The curvature of a single row's loss."""
        return self.row_curvatures.max()


class LineProblem(Problem):
    loss, gradient = staticmethod(half_mse), staticmethod(half_mse_gradient)
    automatic_update, bend, tight = RestartingNesterov, 1.0, 1e-12

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.unit = float(mean_and_std(self.training.y, self.training.weights)[1])

    @staticmethod
    def weighted(X: Array, y: Array, weights: Array) -> tuple[Array, Array]:
        return weigh(X, weights), weigh(y, weights)

    def solve(self, settings: dict[str, Any]) -> Run:
        """The limit is known here, so divergence too slow to show in the loss is caught too."""
        rate, beta = settings["learning_rate"], settings["momentum"]
        limit = 2 * (1 + (0 if beta == "auto" else beta)) / self.sharpest
        try:
            run = super().solve(settings)
        except DivergenceError as error:
            run = error.run
        too_fast = rate != "auto" and rate > limit and run.stopped != "converged"
        if too_fast or run.stopped == "diverged":
            raise DivergenceError(
                f"Training diverges at learning_rate={rate}. The largest stable rate for these "
                f"data is about {limit:.2g} ({limit:.6g}) using all rows, and less in small "
                'batches. Choose a lower one, or learning_rate="auto" with standardize=True.',
                replace(run, stopped="diverged"),
            )
        return run


class ClassProblem(Problem):
    loss = staticmethod(cross_entropy)
    automatic_update, bend, tight = GrowingNesterov, 0.5, 1e-8

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Only the penalty guarantees any curvature, and it spares the bias: allow a margin.
        rarest = self.data[1].mean(axis=0).min()
        self.floors = np.append(min(self.valley.strength, rarest), self.valley.l2) / 2
        self.unit = self.training.weights.mean()

    @staticmethod
    def weighted(X: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        return X, Y * weights[:, None]

    @staticmethod
    def gradient(theta: Array, X: Array, Y: Array) -> Array:
        """Problem set 04's weighted gradient, where each row of `Y` adds up to its weight."""
        weights = Y @ np.ones((Y.shape[1], 1))
        return X.T @ (weights * softmax(X @ theta) - Y) / len(X)

    def one_row(self) -> float:
        return self.row_curvatures.mean()  # an extreme row cannot explode this loss
