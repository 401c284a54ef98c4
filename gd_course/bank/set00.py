"""Lesson 00's task, which shows how `check` works."""

import numpy as np

from gd_course.bank.common import cases
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array


def mean_squared_error(predictions: Array, answers: Array) -> float:
    return float(np.mean((predictions - answers) ** 2))


MEAN_SQUARED_ERROR = Exercise(
    "mean_squared_error",
    mean_squared_error,
    cases(
        "predictions answers",
        ([5, 1], [2, 2]),
        ([-1, -4, -2], [-3, -1, -7]),
        ([0, 2, 2, -1], [0, 2, 2, -1]),
        ([0.5], [-1]),
        ([3000, -200, 0, 40, 7], [10, 900, 0, -40, 7]),
    ),
    [
        Mistake(
            lambda p, a: np.mean(p - a) ** 2,
            "positive and negative errors are cancelling. Square each error before you take the "
            "mean.",
            name="averaged before squaring",
        ),
    ],
)
