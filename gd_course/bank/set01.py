"""Problem set 01: the line's loss, its gradient and the loop."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import (
    LINES,
    divided_by_columns,
    variant,
)
from helpers._checks import Array
from helpers.data import add_bias
from helpers.descent import steps
from helpers.exercises.declaration import Exercise, Mistake
from helpers.models import (
    half_mse,
    half_mse_gradient,
)

HALF_MSE = Exercise(
    "half_mse",
    half_mse,
    LINES,
    [
        divided_by_columns(half_mse),
        Mistake(
            lambda t, X, y: np.sum((X @ t - y) ** 2) / 2 * len(y),
            "you multiply by the number of rows. Python reads `/ 2 * m` from left to right.",
            name="multiplied by the number of rows",
        ),
        Mistake(
            lambda t, X, y: np.mean(X @ t - y) ** 2 / 2,
            "misses above and below are cancelling. Do you square before you average, or after?",
            name="averaged before squaring",
        ),
        Mistake(
            lambda t, X, y: np.mean((X @ t - y[:, None]) ** 2) / 2,
            "every prediction is being compared with every target. Is one of them a column, "
            "(m, 1), while the other is flat, (m,)?",
            name="broadcast a column against a flat array",
        ),
    ],
    forbidden=[half_mse],
)

HALF_MSE_GRADIENT = Exercise(
    "half_mse_gradient",
    half_mse_gradient,
    LINES,
    [
        divided_by_columns(half_mse_gradient),
    ],
    forbidden=[half_mse_gradient],
)


def huber_gradient(theta: Array, X: Array, y: Array, delta: float) -> Array:
    return X.T @ np.clip(X @ theta - y, -delta, delta) / len(y)


HUBER_GRADIENT = Exercise(
    "huber_gradient",
    huber_gradient,
    [case | {"delta": delta} for case, delta in zip(LINES, [1.5, 0.5, 2.0, 1.2, 0.7, 3.0])]
    + [{"theta": np.zeros(2), "X": add_bias([1, 2, 4]), "y": np.array([2.0, -2, 1]), "delta": 2}],
    [
        divided_by_columns(huber_gradient),
        Mistake(
            lambda t, X, y, d: X.T @ np.minimum(X @ t - y, d) / len(y),
            "you limit large positive residuals only. What about a point far above the line?",
            name="limited only positive residuals",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ np.where(abs(r := X @ t - y) <= d, r, d) / len(y),
            "beyond delta your derivative is always positive. What is the derivative of |r| when "
            "r < 0?",
            name="lost the sign beyond delta",
        ),
        Mistake(
            lambda t, X, y, d: np.clip(half_mse_gradient(t, X, y), -d, d),
            "you limit the finished gradient. The limit belongs to each row's residual.",
            name="limited the gradient, not the residuals",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ np.where(abs(r := X @ t - y) <= d, r, np.sign(r)) / len(y),
            "beyond delta your derivative is 1 or -1. Differentiate the straight part again.",
            name="left out the factor delta",
        ),
    ],
)


def descent_loop(
    theta: Array,
    X: Array,
    y: Array,
    rate: float,
    tol: float,
    max_updates: int,
    flat: Callable = lambda g, tol: np.all(np.abs(g) <= tol),
    sign: int = -1,
    stale: bool = False,
    extra: int = 0,
    first: int = 0,
    one_by_one: bool = False,
) -> tuple[Array, int]:
    theta, updates, g = theta.copy(), first, half_mse_gradient(theta, X, y)
    while not flat(g, tol) and updates < max_updates + extra + first:
        for j in range(len(theta)):
            theta[j] += sign * rate * (half_mse_gradient(theta, X, y) if one_by_one else g)[j]
        g, updates = g if stale else half_mse_gradient(theta, X, y), updates + 1
    return theta, updates


DESCENT_LOOP = Exercise(
    "descent_loop",
    descent_loop,
    [
        {"theta": np.array(theta, float), "X": add_bias(np.array(x)), "y": np.array(y, float)}
        | {"rate": rate, "tol": tol, "max_updates": most}
        for theta, x, y, rate, tol, most in [
            ([0, 0], [1, 2, 3], [2, 3, 5], 0.1, 0.001, 3),
            ([1, 1], [0, 1, 4], [5, 3, 1], 0.05, 0.0, 2),
            ([0, 0], [-2, 0, 2], [1, 4, 5], 0.3, 0.1, 50),
            ([9, 0], [-3, 1, 2], [1, 4, 5], 0.2, 0.01, 90),
            ([1, 2], [1, 2], [3, 5], 0.1, 0.001, 9),
            ([0, 0, 0], [[1, 0], [0, 2], [1, 1], [-2, -1]], [1, 2, 4, 0], 0.25, 0.003, 200),
        ]
    ],
    [
        variant(
            descent_loop,
            "made one update too many",
            "you make one update too many. The limit here is {max_updates}.",
            extra=1,
        ),
        variant(
            descent_loop,
            "made one update too few",
            "you make one update too few. The limit here is {max_updates}.",
            extra=-1,
        ),
        variant(
            descent_loop,
            "stopped when any entry was small",
            "you stop as soon as one entry of the gradient is small. How many must be?",
            flat=lambda g, tol: np.any(np.abs(g) <= tol),
        ),
        variant(
            descent_loop,
            "forgot the absolute value",
            "you take a large negative entry of the gradient for a small one. Is `abs` missing?",
            flat=lambda g, tol: np.all(g <= tol),
        ),
        Mistake(
            lambda t, X, y, rate, tol, most: descent_loop(
                t, X, y, rate, -1, min(most, descent_loop(t, X, y, rate, tol, most)[1] + 1)
            ),
            "you take one more step after the gradient is already small. Test before you step.",
            name="tested after the step",
        ),
        Mistake(
            lambda *arguments: (
                (end := descent_loop(*arguments))[0],
                min(end[1], arguments[-1] - 1),
            ),
            "when the loop runs to its end, your count is one too low. A `for` loop's last index "
            "is one less than its length.",
            name="counted the updates wrongly",
        ),
    ],
    parts=("theta", "updates"),
    forbidden=[steps],
)
