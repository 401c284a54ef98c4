"""Cases and mistakes that several problem sets share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers._checks import Array
from helpers.data import add_bias, one_hot
from helpers.exercises.declaration import Case, Mistake


def short_numbers(seed: int) -> Callable[..., Array]:
    """A function from a shape to seeded numbers that are short enough to work with by hand."""
    rng = np.random.RandomState(seed)
    return lambda *shape: rng.randint(-30, 31, shape) / 10


numbers = short_numbers(seed=0)


def line_case(m: int, n: int) -> Case:
    return {"theta": numbers(n), "X": add_bias(numbers(m, n - 1)), "y": numbers(m)}


def class_case(m: int, n: int, k: int) -> Case:
    Y = one_hot(numbers(m, k).argmax(axis=1), k)
    return {"theta": numbers(n, k) / 4, "X": add_bias(numbers(m, n - 1)), "Y": Y}


LINES = [line_case(m, n) for m, n in [(3, 2), (1, 3), (7, 3), (4, 6), (12, 1), (137, 5)]]
CLASSES = [class_case(*shape) for shape in [(4, 2, 3), (1, 3, 2), (7, 3, 4), (137, 6, 5)]]


def slips_in_a_mean(f: Callable) -> list[Mistake]:
    """The usual slips in any `f(theta, X, y, ...)` that is a mean over the rows."""

    def only(rows: slice) -> Callable:
        return lambda t, X, y, *more: f(t, X[rows], y[rows], *more) / len(X)

    return [
        Mistake(
            lambda t, X, *more: len(X) * f(t, X, *more),
            "your answer is {X.shape[0]} times too large, and there are {X.shape[0]} rows: "
            "did you sum where you should average?",
            name="summed where they should average",
        ),
        Mistake(
            only(slice(1)),
            "only the first row counts. Is your `return` inside the loop?",
            name="returned from inside the loop",
        ),
        Mistake(
            only(slice(-1, None)),
            "only the last row counts. Did you write `total =` where you need `total +=`?",
            name="wrote = in place of +=",
        ),
    ]


def slips_in_a_gradient(f: Callable) -> list[Mistake]:
    return [
        *slips_in_a_mean(f),
        Mistake(
            lambda *arguments: -f(*arguments),
            "your gradient points the wrong way. Is the error prediction minus truth, or the "
            "reverse?",
            name="reversed the sign of the error",
        ),
        Mistake(
            lambda t, X, *more: f(t, X, *more) * len(X) / len(t),
            "you seem to divide by the number of columns. What is the mean taken over?",
            name="divided by the number of columns",
        ),
    ]


def variant(f: Callable, name: str, hint: str, **slip: Any) -> Mistake:
    """The mistake that `f` makes when it is given these options. With none, `f` is right."""
    return Mistake(lambda *arguments: f(*arguments, **slip), hint, name=name)
