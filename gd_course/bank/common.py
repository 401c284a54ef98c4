"""Cases and mistakes that several problem sets share."""

from collections.abc import Callable

import numpy as np

from gd_course.checking.declaration import Case, Mistake
from helpers._checks import Array
from helpers.data import add_bias, one_hot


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


def divided_by_columns(f: Callable) -> Mistake:
    """For any `f(theta, X, ...)` that is a mean over the examples."""
    return Mistake(
        lambda t, X, *more: f(t, X, *more) * len(X) / len(t),
        "you divide by the number of columns. The mean is over the examples, which are the rows.",
        name="divided by the number of columns",
    )
