"""Lesson 10 and its problem set: rules for the backward pass."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.bank.set04 import sigmoid, slope
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.autodiff import unbroadcast

numbers = short_numbers(seed=10)


def sigmoid_pull(x: Array, g: Array) -> Array:
    return g * slope(x)


SIGMOID_PULL = Exercise(
    "sigmoid_pull",
    sigmoid_pull,
    cases(
        "x g",
        ([0, 0], [4, -8]),
        ([-1, -2, -2], [-3, -1, 0]),
        (numbers(3, 2), numbers(3, 2)),
        ([12, -12, 1], [900, 900, 900]),
    ),
    [
        Mistake(
            lambda x, g: g * x * (1 - x),
            "you use x (1 - x). The formula needs the sigmoid's output, not its input.",
            name="used the input in place of the output",
        ),
        Mistake(
            lambda x, g: g * sigmoid(x),
            "you multiply by the sigmoid itself. Multiply by its derivative.",
            name="used the function in place of its derivative",
        ),
        Mistake(
            lambda x, g: g * (1 - sigmoid(x)),
            "your derivative is 1 - p. It has another factor.",
            name="left out a term or a factor",
        ),
        Mistake(
            lambda x, g: g * (1 - sigmoid(x) ** 2),
            "that is the form of tanh's derivative. The sigmoid's is p (1 - p).",
            name="used the derivative of tanh",
        ),
    ],
)


def divide_pulls(a: Array, b: float, g: Array) -> tuple[Array, float]:
    return g / b, np.sum(-g * a / b**2)


DIVIDE_PULLS = Exercise(
    "divide_pulls",
    divide_pulls,
    cases(
        "a b g",
        ([2, 4], 2.0, [6, -2]),
        ([-1, -3, -3], -4.0, [2, 8, 8]),
        (numbers(2, 3), -0.5, numbers(2, 3)),
        ([0, 900, -1], 0.01, [5, 0, -2]),
    ),
    [
        Mistake(
            lambda a, b, g: (g / b, np.mean(-g * a / b**2)),
            "you average the parts of b's gradient. A value that is used many times gets their "
            "sum.",
            name="averaged where they should sum",
        ),
        Mistake(
            lambda a, b, g: (g / b, np.sum(-g * a / b)),
            "b's gradient is nearly right. Differentiate 1/b again: what is its power?",
            name="left out a square",
        ),
        Mistake(
            lambda a, b, g: (g / b, -g.sum() * a.sum() / b**2),
            "you add up `g` and `a` separately. Multiply them entry by entry, and then add up.",
            name="added before multiplying",
        ),
        Mistake(
            lambda a, b, g: (g / b, g * a / b**2),
            "b's gradient has two mistakes. It must be one number, and what is the derivative of "
            "1/b?",
            name="did not undo broadcasting",
        ),
        Mistake(
            lambda a, b, g: (g / b, np.sum(g * a)),
            "that would be b's gradient for `a * b`. What is the derivative of 1/b?",
            name="used the rule for a product",
        ),
    ],
    parts=("for_a", "for_b"),
)


def pick_pull(x: Array, rows: Array, g: Array) -> Array:
    return np.bincount(rows, g, len(x))


def overwritten(x: Array, rows: Array, g: Array) -> Array:
    whole = np.zeros(len(x))
    whole[rows] = g
    return whole


PICK_PULL = Exercise(
    "pick_pull",
    pick_pull,
    cases(
        "x rows g",
        ([5, 6, 7, 8], np.array([2, 0]), [3, -1]),
        ([-1, -2, -3], np.array([1, 1, 2, 1]), [-1, -2, -4, -2]),
        ([0, 0, 4, 4, 0, 1], np.array([3, 0, 3, 1]), [900, 0.5, -1.5, 0]),
    ),
    [
        Mistake(
            overwritten,
            "your function is right until an entry is picked twice. Then its gradients must add "
            "up. Use `+=` in a loop: with all the indices at once, even `+=` keeps only one.",
            name="lost a value that is used twice",
        ),
        Mistake(
            lambda x, rows, g: pick_pull(x, rows, g) * x,
            "the values in x do not matter here. Picking only copies, so its derivative is 1.",
            name="multiplied by the values",
        ),
        Mistake(
            lambda x, rows, g: x + pick_pull(x, rows, g),
            "you add the gradient to x itself. Start from zeros.",
            name="started from the values",
        ),
        Mistake(
            lambda x, rows, g: (
                pick_pull(x, rows, g) / np.maximum(np.bincount(rows, minlength=len(x)), 1)
            ),
            "you average the gradients of an entry that is picked twice. They add up.",
            name="averaged where they should sum",
        ),
        Mistake(
            lambda x, rows, g: overwritten(x, rows[::-1], g[::-1]),
            "you use only the first time that an entry is picked. Its gradients must add up.",
            name="lost a value that is used twice",
        ),
    ],
)


# The tasks in the lesson.


def backward_by_hand(w: float, x: float, r: float) -> tuple[float, float, float, float]:
    return 2 * r * x, 2 * r * w, 2 * r, -2 * r


BACKWARD_BY_HAND = Exercise(
    "backward_by_hand",
    backward_by_hand,
    cases("w x r", (4, 5, 3), (-2, -7, -1), (0, 0.5, -400), (3, 3, 0)),
    [
        Mistake(
            lambda w, x, r: backward_by_hand(x, w, r),
            "you have exchanged the two factors. If w rises by 1, how much does w × x rise?",
            name="exchanged the factors of a product",
        ),
    ],
    parts=("for_w", "for_x", "for_b", "for_y"),
)


def matmul_backward(A: Array, B: Array, G: Array) -> tuple[Array, Array]:
    return G @ B.T, A.T @ G


MATMUL_BACKWARD = Exercise(
    "matmul_backward",
    matmul_backward,
    cases(
        "A B G",
        ([[1, 2]], [[3], [4]], [[10]]),
        *[
            (numbers(m, n), numbers(n, k), 100 * numbers(m, k))
            for m, n, k in [(2, 2, 2), (5, 3, 4)]
        ],
    ),
    parts=("for_A", "for_B"),
)

UNBROADCAST = Exercise(
    "unbroadcast",
    unbroadcast,
    [{"g": np.array([[1, 2, 3], [4, 5, 6]]), "shape": s} for s in [(3,), (2, 1), (2, 3), ()]]
    + [{"g": 100 * numbers(2, 3, 4), "shape": s} for s in [(4,), (3, 1), (1, 3, 1)]]
    + [{"g": -np.arange(9).reshape(1, 3, 3), "shape": s} for s in [(3,), (3, 1), (3, 3)]],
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
