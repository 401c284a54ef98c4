"""Lesson 05's task: the gradient of the L2 penalty."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.models import l2_penalty_gradient


def penalty_gradient(theta: Array, l2: float) -> Array:
    return l2_penalty_gradient(theta, l2)


PENALTY_GRADIENT = Exercise(
    "penalty_gradient",
    penalty_gradient,
    [
        {"theta": np.array(theta, float), "l2": l2}
        for theta, l2 in [
            ([[1, 2], [3, -4]], 2.0),
            ([[-1, -2], [-3, -3], [0, -5]], 0.5),
            ([[1, 2, 3], [4, 5, 6]], 0.0),
            ([[7, 0, -1], [1000, -2000, 0.5]], 0.1),
        ]
    ],
    [
        Mistake(
            lambda theta, l2: l2 * theta,
            "you regularise the biases too. Which part of theta should have no penalty?",
            name="regularised the biases",
        ),
        Mistake(
            lambda theta, l2: l2 * theta[1:],
            "your result has no row for the biases. What is the penalty's derivative for a bias?",
            name="left out the biases' row",
        ),
        Mistake(
            lambda theta, l2: penalty_gradient(theta.T, l2).T,
            "you leave out theta's first column, which is a class. Where are the biases?",
            name="left out a column in place of a row",
        ),
    ],
    forbidden=[l2_penalty_gradient],
)
