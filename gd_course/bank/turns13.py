"""Lesson 13's tasks: the Hessian of logistic regression, and the descent lemma."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array


def logistic_hessian(theta: Array, X: Array, l2: float) -> Array:
    p = 1 / (1 + np.exp(-X @ theta))
    return (X.T * p * (1 - p)) @ X / len(X) + l2 * np.eye(len(theta))


LOGISTIC_HESSIAN = Exercise(
    "logistic_hessian",
    logistic_hessian,
    [
        {"theta": np.array(theta, float), "X": np.array(X, float), "l2": l2}
        for theta, X, l2 in [
            ([0, 0], [[1, 2]], 1.0),
            ([1, -1], [[1, 2], [1, -3], [1, 0]], 0.5),
            ([-0.5, -0.2, -1], [[1, -2, -2], [1, 40, -7]], 0.0),
        ]
    ],
    [
        Mistake(
            lambda t, X, l2: logistic_hessian(t, X, 0) + l2,
            "you add `l2` to every entry. The identity matrix has ones only on its diagonal.",
            name="added the penalty to every entry",
        ),
        Mistake(
            lambda t, X, l2: len(X) * logistic_hessian(t, X, l2 / len(X)),
            "you add up the examples' matrices. The loss is a mean, so divide their sum by m.",
            name="summed over the examples",
        ),
    ],
)


def promised_fall(g: Array, rate: float, L: float) -> float:
    return rate * (1 - L * rate / 2) * float(g @ g)


PROMISED_FALL = Exercise(
    "promised_fall",
    promised_fall,
    [
        {"g": np.array(g, float), "rate": rate, "L": L}
        for g, rate, L in [([4, -2], 0.5, 2.0), ([-3], 0.1, 5.0), ([0, 70, 70], 3.0, 1.0)]
    ],
    [
        Mistake(
            lambda g, rate, L: promised_fall(g, rate, L) / np.linalg.norm(g),
            "you use the norm of the gradient as it is. Inequality (5) has its square.",
            name="did not square the norm",
        ),
        Mistake(
            lambda g, rate, L: promised_fall(g, 1 / L, L),
            "that is (6), which holds only at the learning rate 1/L. Use (5), with `rate`.",
            name="assumed the learning rate 1/L",
        ),
    ],
)
