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


def cases(names: str, *rows: tuple) -> list[Case]:
    """One case for each row of values. A list becomes an array of floats."""
    values = [[np.array(v, float) if isinstance(v, list) else v for v in row] for row in rows]
    return [dict(zip(names.split(), row, strict=True)) for row in values]


def line_row(m: int, n: int) -> tuple[Array, Array, Array]:
    return numbers(n), add_bias(numbers(m, n - 1)), numbers(m)


def class_row(m: int, n: int, k: int) -> tuple[Array, Array, Array]:
    return numbers(n, k) / 2, add_bias(numbers(m, n - 1)), one_hot(numbers(m, k).argmax(axis=1), k)


LINES = cases(
    "theta X y",
    ([1, 2], add_bias([1, 2, 3]), [1, 6, 2]),
    ([-1, -2, -3], [[1, -2, -1]], [-4]),
    *[line_row(m, n) for m, n in [(7, 3), (4, 6), (12, 1), (137, 5)]],
    ([0, 0], add_bias([0, 2, 2]), [0, 3, 3]),
    ([1, 2], add_bias([1, 2]), [3, 5]),
    ([50, -20], add_bias([300, 100]), [9000, 4000]),
)
CLASSES = cases(
    "theta X Y",
    ([[1, 1], [2, 2]], add_bias([1, 2, 6]), one_hot([0, 1, 1], 2)),
    ([[-1, -2, -3], [-2, 0, -1]], add_bias([-1, -2, 0, -2]), one_hot([1, 0, 0, 0], 3)),
    *[class_row(*shape) for shape in [(1, 3, 2), (7, 3, 4), (137, 6, 5)]],
)


def divided_by_columns(f: Callable) -> Mistake:
    """For any `f(theta, X, ...)` that is a mean over the examples."""
    return Mistake(
        lambda t, X, *more: f(t, X, *more) * len(X) / len(t),
        "you divide by the number of columns. The mean is over the examples, which are the rows.",
        name="divided by the number of columns",
    )
