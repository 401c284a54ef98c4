"""Update rules, which turn a gradient and a rate into a step. Lessons 03 and 06 explain them.

A rule that remembers earlier steps is a small class. `descend` works on a copy of it, so one
rule can serve many runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from helpers import _checks
from helpers._checks import Array

Update = Callable[[Array, float], Array]  # (gradient, rate) -> step
Schedule = Callable[[int], float]  # epoch -> rate


def plain_step(gradient: Array, rate: float) -> Array:
    """Straight downhill."""
    return -rate * gradient


@dataclass
class Momentum:
    """Keep the share `beta` of the last step, and add a plain step to it."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        _checks.shares(beta=self.beta)
        self.velocity: Array | float = 0.0

    def __call__(self, gradient: Array, rate: float) -> Array:
        self.velocity = self.beta * self.velocity - rate * gradient
        return self.velocity


class Nesterov(Momentum):
    """Momentum that measures each gradient where its velocity is about to carry it."""

    def __call__(self, gradient: Array, rate: float) -> Array:
        self.velocity = self.beta * self.velocity - rate * gradient
        return self.beta * self.velocity - rate * gradient


class RestartingNesterov:
    """Nesterov with no `beta` to choose: it grows from 0, and starts again after going uphill."""

    def __init__(self) -> None:
        self.streak = 0  # steps since the last restart
        self.carry: Array | float = 0.0  # beta * velocity
        self.step: Array | float = 0.0

    def __call__(self, gradient: Array, rate: float) -> Array:
        self.streak = 0 if (gradient * self.step).sum() > 0 else self.streak
        beta = self.streak / (self.streak + 3)
        self.carry = beta * (self.carry - rate * gradient)
        self.step = self.carry - rate * gradient
        self.streak += 1
        return self.step


@dataclass
class Adam:
    """Divide the recent mean gradient by its recent size, entry by entry."""

    beta: float = 0.9
    beta2: float = 0.999

    def __post_init__(self) -> None:
        _checks.shares(beta=self.beta, beta2=self.beta2)
        self.mean: Array | float = 0.0
        self.square: Array | float = 0.0
        self.count = 0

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
    _checks.positive("half_after", half_after)
    return lambda epoch: rate / (1 + epoch / half_after)


def as_schedule(learning_rate: float | Schedule, max_epochs: int) -> Schedule:
    """A number or a schedule, as a schedule. Past the last epoch, it keeps its last value."""
    last_epoch = max(max_epochs - 1, 0)

    @lru_cache(maxsize=1)  # every batch of an epoch asks again
    def rate(epoch: int) -> float:
        epoch = min(epoch, last_epoch)
        value = learning_rate(epoch) if callable(learning_rate) else learning_rate
        _checks.learning_rate(value, epoch)
        return float(value)

    rate(0)  # so that a bad learning rate is refused before any training
    return rate
