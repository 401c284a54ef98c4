"""The two models: each is a loss and its gradient. Lessons 01, 02, 04 and 05 derive them.

`X` has one row for each example, and its column of ones first.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers import _checks
from helpers._checks import Array

# Linear regression. `theta` and `y` are flat.


def half_mse(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Half the mean squared residual."""
    theta, X, y = _checks.line_shapes(theta, X, y)
    return float(((X @ theta - y) ** 2).sum() / len(y) / 2)


def half_mse_gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """The derivative of `half_mse` for each entry of `theta`."""
    theta, X, y = _checks.line_shapes(theta, X, y)
    return X.T @ (X @ theta - y) / len(y)


def curvatures(X: ArrayLike) -> Array:
    """The eigenvalues of the Hessian of `half_mse`: its curvatures, smallest first."""
    X = _checks.table(X)
    return np.linalg.eigvalsh(X.T @ X / len(X))


def stable_rate(X: ArrayLike) -> float:
    """The learning rate above which full-batch descent on `half_mse` diverges."""
    return float(2 / curvatures(X).max())


# Softmax regression. `theta` is inputs × classes, and `Y` is rows × classes and one-hot.


def softmax(logits: ArrayLike) -> Array:
    """Turn each row of scores into probabilities that add up to 1."""
    scores = np.asarray(logits, float, order="F")  # stored by columns, short rows add up faster
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))  # shifted, so none overflows
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(logits: ArrayLike) -> Array:
    """The log of `softmax`, worked out on paper, so that a tiny probability never rounds to 0."""
    scores = np.array(logits, float, order="F")
    scores -= scores.max(axis=-1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis=-1, keepdims=True))
    return scores


def cross_entropy(theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float = 0.0) -> float:
    """The mean of -log(probability given to the true class), plus the L2 penalty."""
    theta, X, Y = _checks.class_shapes(theta, X, Y, l2)
    loss = float(-(Y * log_softmax(X @ theta)).sum() / len(X))
    return loss + l2_penalty(theta, l2) if l2 else loss


def cross_entropy_gradient(theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float = 0.0) -> Array:
    """The derivative of `cross_entropy` for each entry of `theta`."""
    theta, X, Y = _checks.class_shapes(theta, X, Y, l2)
    gradient = X.T @ (softmax(X @ theta) - Y) / len(X)
    return gradient + l2_penalty_gradient(theta, l2) if l2 else gradient


# The L2 penalty. It leaves out `theta[0]`, the bias. `l2` is one strength, or one for each weight.


def l2_penalty(theta: Array, l2: float | Array) -> float:
    """`l2 / 2` times the sum of the squared weights."""
    return float((l2 / 2 * theta[1:] ** 2).sum())


def l2_penalty_gradient(theta: Array, l2: float | Array) -> Array:
    """The derivative of `l2_penalty` for each entry of `theta`."""
    gradient = np.zeros(theta.shape)
    gradient[1:] = l2 * theta[1:]
    return gradient


# Checking any gradient, without calculus.


def numerical_gradient(
    loss: Callable[..., float], theta: ArrayLike, *data: object, nudge: float = 1e-6
) -> Array:
    """Move each entry of `theta` a little both ways, and see how `loss(theta, *data)` changes."""
    theta = np.asarray(theta, float)
    gradient = np.zeros_like(theta)
    for entry in np.ndindex(theta.shape):
        step = np.zeros_like(theta)
        step[entry] = nudge
        gradient[entry] = (loss(theta + step, *data) - loss(theta - step, *data)) / (2 * nudge)
    return gradient
