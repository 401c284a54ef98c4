"""Fitting a line: the loss, its gradient and its curvature.

`X` has one row for each example and its column of ones first. `theta` and `y` are flat.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import UNCHECKED, Array, finite


def half_mse(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Half the mean squared residual of the predictions `X @ theta`."""
    theta, X, y = _matching(theta, X, y)
    residuals = X @ theta - y
    return float(residuals @ residuals) / (2 * len(y))


def half_mse_gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """The slope of `half_mse` along each entry of `theta`."""
    return _gradient(*_matching(theta, X, y))


def _gradient(theta: Array, X: Array, y: Array) -> Array:
    return X.T @ (X @ theta - y) / len(y)


UNCHECKED.append((half_mse_gradient, _gradient))


def curvatures(X: ArrayLike) -> Array:
    """How sharply `half_mse` bends along each axis of its bowl, gentlest first."""
    X = finite("X", X)
    if X.ndim != 2 or not X.size:
        raise ValueError(f"X must be a table of rows and columns, but has shape {X.shape}.")
    return np.linalg.eigvalsh(X.T @ X / len(X))


def stable_rate(X: ArrayLike) -> float:
    """The learning rate above which batch descent on `half_mse` diverges."""
    return float(2 / curvatures(X)[-1])


def _matching(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    theta, X, y = np.asarray(theta, float), np.asarray(X, float), np.asarray(y, float)
    if theta.ndim != 1 or y.ndim != 1 or X.shape != (y.size, theta.size) or not y.size:
        raise ValueError(
            f"The shapes do not fit: theta is {theta.shape}, X is {X.shape} and y is {y.shape}. "
            "They must be (n,), (m, n) and (m,), with at least one row. "
            "To flatten a column, use .ravel()."
        )
    return theta, X, y
