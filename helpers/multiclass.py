"""Choosing among classes: softmax, the cross-entropy loss and its gradient.

`X` is rows × inputs with its column of ones first, `theta` is inputs × classes, and `Y` is
rows × classes and one-hot.
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import UNCHECKED, Array, require_count
from helpers.penalty import l2_penalty, l2_penalty_gradient


def softmax(logits: ArrayLike) -> Array:
    """Turn each row of scores into probabilities that add up to 1."""
    logits = np.asarray(logits, float)
    # Shifting a row leaves its probabilities alone, and exp cannot overflow below zero.
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def one_hot(labels: ArrayLike, n_classes: int) -> Array:
    """One row for each label: 1 in that label's column and 0 in the others."""
    require_count("n_classes", n_classes)
    labels = np.asarray(labels)
    if labels.ndim != 1:
        raise ValueError(f"labels must be flat, with shape (m,), but has shape {labels.shape}.")
    strays = labels[~np.isin(labels, np.arange(n_classes))].tolist()
    if strays:
        raise ValueError(f"The label {strays[0]!r} is not one of the classes 0..{n_classes - 1}.")
    return (labels[:, np.newaxis] == np.arange(n_classes)).astype(float)


def cross_entropy(theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float = 0.0) -> float:
    """The mean of -log(probability given to the true class), plus the L2 penalty."""
    theta, X, Y = _matching(theta, X, Y)
    logits = class_scores(theta, X)
    shifted = logits - logits.max(axis=1, keepdims=True)
    # The log of softmax, worked out on paper, so that a tiny probability never rounds to 0.
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return l2_penalty(theta, l2) - float((Y * log_p).sum()) / len(X)


def cross_entropy_gradient(theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float = 0.0) -> Array:
    """The slope of `cross_entropy` along each entry of `theta`."""
    theta, X, Y = _matching(theta, X, Y)
    return _gradient(theta, X, Y) + l2_penalty_gradient(theta, l2)


def _gradient(theta: Array, X: Array, Y: Array) -> Array:
    return X.T @ (softmax(class_scores(theta, X)) - Y) / len(X)


UNCHECKED.append((cross_entropy_gradient, _gradient))


def class_scores(theta: Array, X: Array) -> Array:
    """`X @ theta`, stored class by class, which NumPy sums across much faster."""
    return (theta.T @ X.T).T


def _matching(theta: ArrayLike, X: ArrayLike, Y: ArrayLike) -> tuple[Array, Array, Array]:
    theta, X, Y = np.asarray(theta, float), np.asarray(X, float), np.asarray(Y, float)
    tables = X.ndim == Y.ndim == 2 and len(X) == len(Y) > 0
    if not tables or theta.shape != (X.shape[1], Y.shape[1]) or Y.shape[1] < 2:
        raise ValueError(
            f"The shapes do not fit: theta is {theta.shape}, X is {X.shape} and Y is {Y.shape}. "
            "They must be (n, K), (m, n) and (m, K), with at least one row and two classes. "
            "To turn labels into Y, use one_hot."
        )
    return theta, X, Y
