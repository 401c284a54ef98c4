"""What an exercise is made of. docs/exercises.md shows how to add one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers._checks import Array

Case = dict[str, Any]  # one call's arguments, by name and in order


def short_numbers(seed: int) -> Callable[..., Array]:
    """A function from a shape to seeded numbers that are short enough to work with by hand."""
    rng = np.random.RandomState(seed)
    return lambda *shape: rng.randint(-30, 31, shape) / 10


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give. An answer that behaves like `example` gets `hint`."""

    example: Callable
    hint: str
    """May quote the failing case, as in "there are {X.shape[0]} rows"."""
    sign: Callable[[Any, Any], bool] | None = None
    """For a mistake with many forms: does `(actual, expected)` show it?"""


@dataclass(frozen=True)
class Exercise:
    """A right answer, the inputs to try (smallest first), and the known mistakes."""

    name: str
    solution: Callable
    cases: Sequence[Case]
    mistakes: Sequence[Mistake]
    parts: Sequence[str] = ()
    """The names of the values returned, if there are several."""
    observe: Callable[..., dict[str, Any]] | None = None
    """Where right answers may differ: `observe(function, *arguments)` gives facts to compare."""
