"""The tasks in lesson 10."""

import numpy as np

from gd_course.bank.common import short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.autodiff import unbroadcast

numbers = short_numbers(seed=110)


def backward_by_hand(w: float, x: float, r: float) -> tuple[float, float, float, float]:
    return 2 * r * x, 2 * r * w, 2 * r, -2 * r


BACKWARD_BY_HAND = Exercise(
    "backward_by_hand",
    backward_by_hand,
    [dict(zip("wxr", case)) for case in [(4, 5, 3), (-2, -7, -1), (0, 0.5, -400), (3, 3, 0)]],
    [
        Mistake(
            lambda w, x, r: backward_by_hand(x, w, r),
            "you have exchanged the two factors. If w rises by 1, how much does w × x rise?",
            name="exchanged the factors of a product",
        ),
        Mistake(
            lambda w, x, r: (2 * r * x, 2 * r * w, 2 * r, 2 * r),
            "the sign for y is wrong. If y rises, does r = s − y rise or fall?",
            name="lost the sign of a subtraction",
        ),
    ],
    parts=("for_w", "for_x", "for_b", "for_y"),
)


def matmul_backward(A: Array, B: Array, G: Array) -> tuple[Array, Array]:
    return G @ B.T, A.T @ G


MATMUL_BACKWARD = Exercise(
    "matmul_backward",
    matmul_backward,
    [{"A": np.array([[1, 2]]), "B": np.array([[3], [4]]), "G": np.array([[10]])}]
    + [
        {"A": numbers(m, n), "B": numbers(n, k), "G": 100 * numbers(m, k)}
        for m, n, k in [(2, 2, 2), (5, 3, 4)]
    ],
    [
        Mistake(
            lambda A, B, G: (A.T @ G, G @ B.T),
            "your two gradients are in the wrong order. The one for A comes first.",
            name="exchanged the factors of a product",
        ),
        Mistake(
            lambda A, B, G: (B @ G.T, A.T @ G),
            "your gradient for A is transposed. It must have the shape of A.",
            name="transposed a gradient",
        ),
    ],
    parts=("for_A", "for_B"),
)

UNBROADCAST = Exercise(
    "unbroadcast",
    unbroadcast,
    [{"g": np.array([[1, 2, 3], [4, 5, 6]]), "shape": s} for s in [(3,), (2, 1), (2, 3), ()]]
    + [{"g": 100 * numbers(2, 3, 4), "shape": s} for s in [(4,), (3, 1), (1, 3, 1)]],
    [
        Mistake(
            lambda g, shape: unbroadcast(g, shape) * np.prod(shape) / g.size,
            "you average the copies' gradients. A value that is used many times gets their sum.",
            name="averaged where they should sum",
        ),
        Mistake(
            lambda g, shape: unbroadcast(g, shape).squeeze(),
            "your result has lost an axis of length 1. Keep it with `keepdims=True`.",
            name="lost an axis of length 1",
        ),
    ],
)
