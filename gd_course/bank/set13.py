"""Lesson 13 and its problem set: convergence bounds and curvature."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.bank.set04 import slope
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias

numbers = short_numbers(seed=13)


def updates_to_shrink(excess: float, factor: float, tol: float) -> float:
    """The k, not rounded, at which `excess * factor**k` equals `tol`."""
    return np.log(tol / excess) / np.log(factor)


def whole_updates(excess: float, factor: float, tol: float) -> int:
    return int(np.ceil(updates_to_shrink(excess, factor, tol)))


def enough_updates(mu: float, L: float, gradient_norm: float, tol: float) -> int:
    return whole_updates(gradient_norm**2 / (2 * mu), 1 - mu / L, tol)


ENOUGH_UPDATES = Exercise(
    "enough_updates",
    enough_updates,
    cases(
        "mu L gradient_norm tol",
        (2.0, 4.0, 8.0, 3.0),
        (0.3, 4.0, 5.0, 0.01),
        (0.01, 0.75, 0.4, 1e-6),
        (3.0, 40.0, 0.2, 1e-9),
        (1.5, 9.0, 900.0, 0.5),
        (0.5, 1.0, 2.0, 2.0),  # the bound lands exactly on `tol`
    ),
    [
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm / (2 * mu), 1 - mu / L, tol),
            "you use the norm of the gradient as it is. Inequality (8) has its square.",
            name="did not square the norm",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / (2 * L), 1 - mu / L, tol),
            "you bound the first excess loss with L. That gives the least that one update gains. "
            "Which constant is in (8)?",
            name="bounded the first excess loss with L",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / mu, 1 - mu / L, tol),
            "your bound on the first excess loss is twice too large. Look for the 2 in (8).",
            name="left the 2 out of the first bound",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / (2 * mu), np.exp(-mu / L), tol),
            "that many updates are enough, but fewer will do. Use the factor in (7) itself, and "
            "not its approximation by exp.",
            name="approximated the factor by exp",
        ),
        Mistake(
            lambda mu, L, norm, tol: int(updates_to_shrink(norm**2 / (2 * mu), 1 - mu / L, tol)),
            "you are one update short, so the bound is still above `tol`. Do you round down?",
            name="rounded down",
        ),
        Mistake(
            lambda mu, L, norm, tol: updates_to_shrink(norm**2 / (2 * mu), 1 - mu / L, tol),
            "that is where the bound equals `tol`, but updates come in whole numbers. Which way "
            "must you round?",
            name="did not round",
        ),
    ],
)


def curvature_with(factors: Array | float, d: Array, X: Array, l2: float) -> float:
    return float(np.mean(factors * (X @ d) ** 2) / (d @ d) + l2)


def curvature_along(theta: Array, d: Array, X: Array, l2: float) -> float:
    return curvature_with(slope(X @ theta), d, X, l2)


CURVATURE_ALONG = Exercise(
    "curvature_along",
    curvature_along,
    cases(
        "theta d X l2",
        ([0, 0], [1, 1], add_bias([1, 3, 3]), 2.0),
        ([-1, 2], [-0.5, 0], add_bias([-1, 1]), 0.0),
        *[
            (numbers(n) / 3, numbers(n), add_bias(numbers(m, n - 1)), l2)
            for m, n, l2 in [(1, 3, 0.2), (137, 5, 0.03)]
        ],
    ),
    [
        Mistake(
            lambda t, d, X, l2: curvature_along(t, d, X, l2) * (d @ d),
            "your answer grows with the length of `d`. Divide by its squared norm.",
            name="did not divide by the squared norm",
        ),
        Mistake(
            lambda t, d, X, l2: curvature_with(1 / 4, d, X, l2),
            "that is the upper bound, with 1/4 for every example. Use each one's own p(1 - p).",
            name="used the bound of one quarter",
        ),
    ],
)


# The tasks in the lesson.


def logistic_hessian(theta: Array, X: Array, l2: float) -> Array:
    return (X.T * slope(X @ theta)) @ X / len(X) + l2 * np.eye(len(theta))


LOGISTIC_HESSIAN = Exercise(
    "logistic_hessian",
    logistic_hessian,
    cases(
        "theta X l2",
        ([0, 0], [[1, 2]], 1.0),
        ([1, -1], [[1, 2], [1, -3], [1, 0], [1, 2]], 0.5),
        ([-0.5, -0.2, -1], [[1, -2, -2], [1, 40, -7]], 0.0),
        ([0, 1, -1], [[1, -8, 0], [1, 30, 20]], 3.0),
    ),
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
    cases("g rate L", ([4, -2], 0.5, 2.0), ([-3], 0.1, 0.5), ([0, 70, 70], 3.0, 1.0)),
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
