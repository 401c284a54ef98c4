"""Update rules, which turn a gradient and a rate into a step, and schedules for the rate.

A rule that remembers earlier steps is a small class. `descend` works on a copy of it, so one
rule can serve many runs.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from helpers.arrays import Array

Update = Callable[[Array, float], Array]
Schedule = Callable[[int], float]


def plain_step(gradient: Array, rate: float) -> Array:
    """Straight downhill."""
    return -rate * gradient


@dataclass
class Momentum:
    """Keep the share `beta` of the last step, and add a plain step to it."""

    beta: float = 0.9
    velocity: Array | float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        _require_share(beta=self.beta)

    def __call__(self, gradient: Array, rate: float) -> Array:
        self.velocity = self.beta * self.velocity - rate * gradient
        return self.velocity


class Nesterov(Momentum):
    """Momentum that measures each gradient where its velocity is about to carry it."""

    def __call__(self, gradient: Array, rate: float) -> Array:
        return self.beta * super().__call__(gradient, rate) - rate * gradient


@dataclass
class Adam:
    """Divide the recent mean gradient by its recent size, entry by entry."""

    beta: float = 0.9
    beta2: float = 0.999
    mean: Array | float = field(default=0.0, init=False, repr=False)
    square: Array | float = field(default=0.0, init=False, repr=False)
    count: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        _require_share(beta=self.beta, beta2=self.beta2)

    def __call__(self, gradient: Array, rate: float) -> Array:
        self.count += 1
        self.mean = self.beta * self.mean + (1 - self.beta) * gradient
        self.square = self.beta2 * self.square + (1 - self.beta2) * gradient**2
        # Both averages start from 0, which makes them too small at first.
        mean = self.mean / (1 - self.beta**self.count)
        square = self.square / (1 - self.beta2**self.count)
        return -rate * mean / (np.sqrt(square) + 1e-8)


def decay(rate: float, half_after: float) -> Schedule:
    """A rate that falls to a half after `half_after` epochs, to a third after twice that, ..."""
    if not half_after > 0:
        raise ValueError(f"half_after must be a positive number of epochs, not {half_after!r}.")
    return lambda epoch: rate / (1 + epoch / half_after)


def _require_share(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share < 1:
            raise ValueError(f"{name} must be at least 0 and below 1, not {share!r}.")
