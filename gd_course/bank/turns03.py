"""Lesson 03's task: one update for each batch."""

import numpy as np

from gd_course.bank.common import short_numbers
from gd_course.checking.declaration import Case, Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias
from helpers.models import half_mse_gradient

numbers = short_numbers(seed=33)


def trajectory(theta: Array, X: Array, y: Array, batches: list[Array], rate: float) -> Array:
    path = [theta]
    for batch in batches:
        theta = theta - rate * half_mse_gradient(theta, X[batch], y[batch])
        path.append(theta)
    return np.array(path)


def batch_case(theta: Array, x: Array, y: Array, batches: list[list[int]], rate: float) -> Case:
    arrays = [np.array(batch) for batch in batches]
    return {"theta": theta, "X": add_bias(x), "y": y, "batches": arrays, "rate": rate}


TRAJECTORY = Exercise(
    "trajectory",
    trajectory,
    [
        batch_case(np.zeros(2), np.array([0, 1]), np.array([6.0, 4]), [[1], [0]], 0.5),
        batch_case(numbers(2), numbers(5), numbers(5), [[4, 0], [2, 3], [1]], 0.1),
        batch_case(numbers(3), numbers(3, 2), np.zeros(3), [[2, 0, 1], [0, 1, 2]], 0.2),
        batch_case(numbers(4), numbers(6, 3), 1000 * numbers(6), [[5, 1, 3]], 2),
    ],
    [
        Mistake(
            lambda t, X, y, batches, rate: trajectory(t, X, y, batches, rate)[1:],
            "the trajectory must begin with the `theta` that you were given.",
            name="left out the initial parameters",
        ),
        Mistake(
            lambda t, X, y, batches, rate: np.tile(
                trajectory(t, X, y, batches, rate)[-1], (len(batches) + 1, 1)
            ),
            "all your rows are the same vector. `-=` changes a vector that is already in your "
            "list, so write `theta = theta - ...`.",
            name="kept the same vector again and again",
        ),
        Mistake(
            lambda t, X, y, batches, rate: trajectory(
                t, X, y, [np.arange(len(y))] * len(batches), rate
            ),
            "every update uses all the examples. Give the gradient only those of this batch.",
            name="used all the examples in every update",
        ),
    ],
)
