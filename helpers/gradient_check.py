"""Measuring a gradient without calculus, to check one that was derived with it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array


def numerical_gradient(
    loss: Callable[..., float], theta: ArrayLike, *data: object, nudge: float = 1e-6
) -> Array:
    """Nudge each entry of `theta` both ways and see how `loss(theta, *data)` responds."""
    theta = np.asarray(theta, dtype=float)
    slopes = np.zeros_like(theta)
    for entry in np.ndindex(theta.shape):
        step = np.zeros_like(theta)
        step[entry] = nudge
        slopes[entry] = (loss(theta + step, *data) - loss(theta - step, *data)) / (2 * nudge)
    return slopes
