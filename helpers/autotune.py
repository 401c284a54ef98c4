"""How the estimators choose their settings. The main idea is lesson 06's: whiten the features."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from helpers._checks import Array
from helpers._course import _
from helpers.data import add_bias, mean_and_std
from helpers.descent import descend
from helpers.divergence import DivergenceError
from helpers.models import cross_entropy, half_mse, half_mse_gradient, log_softmax
from helpers.run import Run
from helpers.updates import Momentum, RestartingNesterov, Schedule, Update, decay

Units = Literal["raw", "standardised", "whitened"]


class Examples(NamedTuple):
    X: Array
    y: Array
    weights: Array


def weigh(values: Array, weights: Array) -> Array:
    """Rows scaled so that their squares count by `weights`."""
    if (weights == 1).all():
        return values
    return (values.T * np.sqrt(weights)).T


class Whitening:
    """The change of units that gives the loss the same curvature in every direction.

    `matrix` whitens standardised features: its columns are the Hessian's eigenvectors, each
    divided by the root of its curvature. `l2` holds the penalty on each whitened feature's weight.
    """

    def __init__(self, examples: Examples, float32: Array, l2: float, l2_on_raw: bool) -> None:
        self.mean, self.std = mean_and_std(examples.X, examples.weights)
        self.given_l2 = np.full(len(self.mean), l2)
        centred = weigh(np.subtract(examples.X, self.mean, order="F"), examples.weights)
        # R has the same directions as the standardised matrix, and is far smaller if that is tall.
        R = np.linalg.qr(centred, "r") / self.std / np.sqrt(len(centred))
        _u, singular_values, directions = np.linalg.svd(R, full_matrices=False)
        # Where the examples differ only by rounding, as a total does from its parts, learn nothing.
        rounding = 1e-15 * (np.abs(self.mean) + self.std)
        gaps = np.spacing(examples.X[:, float32].astype(np.float32)).astype(float)
        rounding[float32] = np.sqrt(np.mean(gaps**2, axis=0)) / 2  # half way to the next float32
        data_rounding = np.abs(directions) @ (rounding / self.std)
        svd_rounding = np.finfo(float).eps * max(centred.shape) * singular_values[0]
        significant = singular_values > np.maximum(data_rounding, svd_rounding)
        if l2_on_raw and l2:
            l2 = l2 / self.std.max() ** 2  # the weakest that it is on any standardised weight
        curvatures = singular_values[significant] ** 2 + l2
        self.matrix = directions[significant].T / np.sqrt(curvatures)
        self.standardised_l2, self.l2 = l2, l2 / curvatures

    def inputs(self, features: Array, units: Units) -> Array:
        """The matrix to descend on."""
        if units == "raw":
            return add_bias(features)
        if units == "standardised":
            return add_bias((features - self.mean) / self.std)
        return add_bias((features - self.mean) @ (self.matrix / self.std[:, None]))

    def gradient(self, g: Array, units: Units, whiten: bool) -> Array:
        """A gradient as it would be on features that are at least standardised."""
        if units == "raw":
            g = np.concatenate([g[:1], ((g[1:].T - g[:1].T * self.mean) / self.std).T])
        if whiten and units != "whitened":
            g = np.concatenate([g[:1], self.matrix.T @ g[1:]])
        return g

    def undo(self, theta: Array) -> Array:
        """Parameters for whitened features, rewritten for standardised ones."""
        return np.concatenate([theta[:1], self.matrix @ theta[1:]])


class GrowingNesterov(RestartingNesterov):
    """Cross-entropy flattens as a model grows sure, so let the rate grow with it.

    It grows by a fifth each step, for as long as the change in the gradient shows that the
    loss is flat enough. It never falls below the rate given.
    """

    last_gradient: Array | None = None
    last_rate = 0.0

    def __call__(self, gradient: Array, rate: float) -> Array:
        if self.last_gradient is not None:
            change = gradient - self.last_gradient
            if change.any():
                one_over_curvature = float(np.vdot(change, self.step) / np.vdot(change, change))
                rate = max(rate, min(1.2 * self.last_rate, one_over_curvature))
        self.last_gradient, self.last_rate = gradient, rate
        return super().__call__(gradient, rate)


class Problem:
    """Examples in the chosen units, and what is known about the curvature of their loss."""

    loss: Callable
    gradient: Callable
    weighted: Callable[[Array, Array, Array], tuple[Array, Array]]  # the weights, built into X, y
    automatic_update: Callable[[], Update]
    curvature_factor: float  # the loss curves at most this many times as much as half_mse
    default_tol: float  # a gradient this small, in whitened units, is as good as zero

    def __init__(
        self,
        whitening: Whitening,
        units: Units,
        training: Examples,
        held_out: Examples | None,
    ) -> None:
        self.whitening, self.units, self.training = whitening, units, training
        X = whitening.inputs(training.X, units)
        self.data = self.weighted(X, training.y, training.weights)
        self.held_out = None
        if held_out is not None:
            X_val = whitening.inputs(held_out.X, units)
            self.held_out = self.weighted(X_val, held_out.y, held_out.weights)
        strengths = whitening.l2 if units == "whitened" else whitening.given_l2
        self.l2 = strengths if training.y.ndim == 1 else strengths[:, None]
        self.measure_curvature(weigh(X, training.weights), strengths)
        self.target_scale = 1.0
        self.least_curvatures = np.ones(1 + len(whitening.l2))  # in whitened units

    def measure_curvature(self, X: Array, strengths: Array) -> None:
        """Bound the curvature of each example's loss, and of their mean."""
        m, n = X.shape
        factor, strongest = self.curvature_factor, strengths.max(initial=0)
        self.example_curvatures = factor * np.einsum("ij,ij->i", X, X) + strongest
        if n > m:  # X @ X.T is then far smaller, and has the same largest eigenvalue
            self.largest_curvature = np.linalg.eigvalsh(X @ X.T * factor / m)[-1] + strongest
        else:
            hessian = X.T @ X * factor / m + np.diag([0, *strengths])
            self.largest_curvature = np.linalg.eigvalsh(hessian)[-1]

    def solve(self, settings: dict[str, Any]) -> Run:
        """Settle every "auto" in an estimator's settings, and descend."""
        X, y = self.data
        size = min(settings["batch_size"] or len(X), len(X))
        in_batches = size < len(X)
        rate, max_epochs, tol = settings["learning_rate"], settings["max_epochs"], settings["tol"]
        beta = 0.0 if settings["momentum"] == "auto" else settings["momentum"]

        update: Update = Momentum(beta)
        if settings["momentum"] == "auto" and not in_batches:
            update = self.automatic_update() if rate == "auto" else RestartingNesterov()
        if rate == "auto":
            rate = self.batch_rate(size, beta) if in_batches else 1 / self.largest_curvature
        if max_epochs == "auto":
            max_epochs = 2_000 if in_batches else 100_000
        parameters = (1 + len(self.whitening.mean)) * y[0].size
        return descend(
            self.loss,
            self.gradient,
            np.zeros(X.shape[1:] + y.shape[1:]),
            X,
            y,
            learning_rate=rate,
            batch_size=size,
            update=update,
            max_epochs=max_epochs,
            tol=None if tol is None else partial(self.has_converged, tol, in_batches),
            l2=self.l2,
            validation=self.held_out,
            patience=settings["patience"],
            seed=settings["random_state"],
            full_path=False if parameters <= 100 else None,
        )

    def has_converged(self, tol: Any, in_batches: bool, gradient: Array, loss: float) -> bool:
        """Is the gradient small enough? In batches, noise allows no more than being within 1%."""
        g = self.whitening.gradient(gradient, self.units, whiten=tol == "auto")
        if tol != "auto":
            return np.abs(g).max() <= tol * self.target_scale
        if in_batches:
            gap = np.sum(g.T**2 / self.least_curvatures) / 2  # the loss can fall no further
            lowest_possible = loss - gap
            perfect_fit = loss < 1e-16 * self.target_scale**2
            if gap <= 0.01 * lowest_possible or perfect_fit:
                return True
        return np.abs(g).max() <= self.default_tol * self.target_scale

    def batch_rate(self, size: int, beta: float) -> Schedule:
        """A rate that is safe for a batch's own curvature, and decays to quieten the noise."""
        m, largest = len(self.training.X), self.largest_curvature
        sizes = np.diff([*range(0, m, size), m])  # a short last batch is the noisiest
        curvature = largest + max(self.example_curvature() - largest, 0) * np.mean(1 / sizes)
        # Decay no sooner than the flattest direction can be crossed, but within 400 epochs.
        least = self.least_curvatures.min() if self.units == "whitened" else 0
        progress_per_epoch = least * len(sizes) / (2 * curvature)
        half_after = 1 / max(progress_per_epoch, 1 / 400)
        return decay((1 - beta) / curvature, half_after)

    def example_curvature(self) -> float:
        """The curvature to allow for in a single example's loss."""
        return self.example_curvatures.max()


class LineProblem(Problem):
    loss, gradient = staticmethod(half_mse), staticmethod(half_mse_gradient)
    automatic_update = RestartingNesterov
    curvature_factor = 1.0
    default_tol = 1e-12

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.target_scale = float(mean_and_std(self.training.y, self.training.weights)[1])

    @staticmethod
    def weighted(X: Array, y: Array, weights: Array) -> tuple[Array, Array]:
        return weigh(X, weights), weigh(y, weights)

    def solve(self, settings: dict[str, Any]) -> Run:
        """The limit is known here, so divergence too slow to show in the loss is caught too."""
        rate = settings["learning_rate"]
        beta = 0.0 if settings["momentum"] == "auto" else settings["momentum"]
        limit = 2 * (1 + beta) / self.largest_curvature
        try:
            run = super().solve(settings)
        except DivergenceError as error:
            run = error.run
        too_fast = rate != "auto" and rate > limit and run.stopped != "converged"
        if too_fast or run.stopped == "diverged":
            message = _(
                "Training diverges at learning_rate={rate}. The largest stable rate for these "
                "data is about {limit:.2g} ({limit:.6g}) using all rows, and less in small "
                'batches. Choose a lower one, or learning_rate="auto" with standardize=True.'
            )
            raise DivergenceError(
                message.format(rate=rate, limit=limit), replace(run, stopped="diverged")
            )
        return run


class ClassProblem(Problem):
    last: tuple[Array | None, float] = None, 0.0  # the latest theta on all the rows, and its loss
    automatic_update = GrowingNesterov
    curvature_factor = 0.5
    default_tol = 1e-8

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Only the penalty guarantees any curvature, and it spares the bias: allow a margin.
        rarest = self.data[1].mean(axis=0).min()
        for_the_bias = min(self.whitening.standardised_l2, rarest)
        self.least_curvatures = np.append(for_the_bias, self.whitening.l2) / 2
        self.target_scale = self.training.weights.mean()

    @staticmethod
    def weighted(X: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        return X, np.multiply(Y, weights[:, None], order="F")  # stored by columns, for speed

    def gradient(self, theta: Array, X: Array, Y: Array) -> Array:
        """Problem set 04's weighted gradient, where each row of `Y` adds up to its weight."""
        log_p = log_softmax((theta.T @ X.T).T)  # X @ theta, stored by columns
        if len(Y) == len(self.training.y):
            self.last = theta, -float(np.vdot(Y.T, log_p.T)) / len(Y)
        errors = Y.sum(axis=1, keepdims=True) * np.exp(log_p) - Y
        return X.T @ errors / len(X)

    def loss(self, theta: Array, X: Array, Y: Array) -> float:
        """The cross-entropy, unless `gradient` has just found it on the way."""
        last_theta, last_loss = self.last
        if theta is last_theta and Y is self.data[1]:
            return last_loss
        return cross_entropy(theta, X, Y)

    def example_curvature(self) -> float:
        return self.example_curvatures.mean()  # an extreme one cannot explode this loss
