"""Lesson 01's tasks: the update and the stopping criterion."""

from itertools import cycle

import numpy as np

from gd_course.bank.common import LINES
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.models import half_mse_gradient


def gradient_step(theta: Array, X: Array, y: Array, rate: float) -> Array:
    return theta - rate * half_mse_gradient(theta, X, y)


GRADIENT_STEP = Exercise(
    "gradient_step",
    gradient_step,
    [case | {"rate": rate} for case, rate in zip(LINES, cycle([0.1, 2, 0.5, 0, 30]))],
    [
        Mistake(
            lambda t, X, y, rate: gradient_step(t, X, y, -rate),
            "you step along the gradient, which points uphill. Step against it.",
            name="stepped uphill",
        ),
        Mistake(
            lambda t, X, y, rate: gradient_step(t, X, y, rate) - t,
            "that is only the step. Return the parameters that it leads to.",
            name="returned only the step",
        ),
    ],
)


def still_steep(g: Array, tolerance: float) -> bool:
    return bool(np.any(np.abs(g) > tolerance))


STILL_STEEP = Exercise(
    "still_steep",
    still_steep,
    [
        {"g": np.array(g, float), "tolerance": tolerance}
        for g, tolerance in [
            ([-3, 0], 2),
            ([2, -1], 2),
            ([0, 3], 2),
            ([-4, -5], 2),
            ([3, -3], 2),
            ([2, -2, 2], 2),
            ([0, 0], 1e-5),
            ([0, 0, 0.001], 1e-5),
            ([900, -20], 1000),
        ]
    ],
    [
        Mistake(
            lambda g, tolerance: bool(np.all(np.abs(g) > tolerance)),
            "you stop as soon as one entry of the gradient is small. How many must be?",
            name="stopped when any entry was small",
        ),
        Mistake(
            lambda g, tolerance: bool(np.any(g > tolerance)),
            "you take a large negative entry of the gradient for a small one. Is `abs` missing?",
            name="left out an absolute value",
        ),
        Mistake(
            lambda g, tolerance: not still_steep(g, tolerance),
            "your answers are the wrong way round. True means that the run should continue.",
            name="swapped True and False",
        ),
    ],
    # So that a message shows True and False, and not 1 and 0.
    observe=lambda function, *case: {"result": np.asarray(function(*case)).tolist()},
)
