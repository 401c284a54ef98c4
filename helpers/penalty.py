"""The L2 penalty. It spares `theta[0]`, the bias, which multiplies the column of ones."""

import numpy as np

from helpers.arrays import Array


def l2_penalty(theta: Array, l2: float) -> float:
    """`l2 / 2` times the sum of the squared weights."""
    _require_strength(l2)
    return l2 / 2 * float(np.vdot(theta[1:], theta[1:])) if l2 else 0.0


def l2_penalty_gradient(theta: Array, l2: float) -> Array:
    """The slope of `l2_penalty` along each entry of `theta`."""
    _require_strength(l2)
    gradient = l2 * theta
    gradient[0] = 0
    return gradient


def _require_strength(l2: float) -> None:
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be zero or a positive number, not {l2!r}.")
