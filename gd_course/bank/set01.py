"""Lesson 01 and its problem set: the line's loss, its gradient and the loop."""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from gd_course.bank.common import LINES, cases, divided_by_columns
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias
from helpers.descent import steps
from helpers.models import half_mse, half_mse_gradient

HALF_MSE = Exercise(
    "half_mse",
    half_mse,
    LINES,
    [
        divided_by_columns(half_mse),
        Mistake(
            lambda t, X, y: np.sum((X @ t - y) ** 2) / 2 * len(y),
            "you multiply by the number of examples. Python reads `/ 2 * m` from left to right.",
            name="multiplied by the number of examples",
        ),
        Mistake(
            lambda t, X, y: np.mean(X @ t - y) ** 2 / 2,
            "positive and negative residuals are cancelling. Do you square before you average, "
            "or after?",
            name="averaged before squaring",
        ),
        Mistake(
            lambda t, X, y: np.mean((X @ t - y[:, None]) ** 2) / 2,
            "every prediction is being compared with every target. Is one of them a column, (m, "
            "1), while the other is a vector, (m,)?",
            name="broadcast a column against a vector",
        ),
        Mistake(
            lambda t, X, y: np.mean(X @ t - y) / 2,
            "residuals above and below the line are cancelling. Square each one.",
            name="left out a square",
        ),
        Mistake(
            lambda t, X, y: np.mean(np.abs(X @ t - y)) / 2,
            "you average the absolute values of the residuals. This loss averages their squares.",
            name="left out a square",
        ),
        Mistake(
            lambda t, X, y: np.mean((X @ t) ** 2 - y**2) / 2,
            "you square the prediction and the target separately. Subtract first, and then square.",
            name="squared before subtracting",
        ),
        Mistake(
            lambda t, X, y: half_mse(t, X, y - t[0]),
            "you add the bias twice. The first column of X is all ones, so it is in the sum "
            "already.",
            name="added the bias twice",
        ),
        Mistake(
            lambda t, X, y: np.mean((np.cumsum(X @ t) - y) ** 2) / 2,
            "each prediction includes the ones before it. Where should it be set back to 0?",
            name="set a value only before the loop",
        ),
        Mistake(
            lambda t, X, y: np.sum((X * t - y[:, None]) ** 2) / (2 * len(y)),
            "you compare each term of a prediction with the target. Add up the terms first.",
            name="compared each term with the target",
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
        Mistake(
            lambda t, X, y: np.full(len(t), np.mean(X @ t - y)),
            "every entry is the mean residual. The chain rule also multiplies by each feature.",
            name="did not multiply by the features",
        ),
    ],
    forbidden=[half_mse_gradient],
)


def huber_gradient(theta: Array, X: Array, y: Array, delta: float) -> Array:
    return X.T @ np.clip(X @ theta - y, -delta, delta) / len(y)


def beyond_delta(derivative: Callable) -> Callable:
    """A wrong answer, with another derivative for the straight parts."""

    def gradient(theta: Array, X: Array, y: Array, delta: float) -> Array:
        r = X @ theta - y
        return X.T @ np.where(np.abs(r) <= delta, r, derivative(r, delta)) / len(y)

    return gradient


def huber(r: Array, delta: float) -> Array:
    return np.where(np.abs(r) <= delta, r**2 / 2, delta * (np.abs(r) - delta / 2))


def all_or_none(r: Array, delta: float) -> Array:
    return r if np.all(np.abs(r) <= delta) else delta * np.sign(r)


HUBER_GRADIENT = Exercise(
    "huber_gradient",
    huber_gradient,
    [case | {"delta": delta} for case, delta in zip(LINES, [2, 0.5, 2, 1.2, 0.7, 3, 3, 1, 5])]
    + [LINES[0] | {"delta": 100}],
    [
        divided_by_columns(huber_gradient),
        Mistake(
            lambda t, X, y, d: X.T @ np.minimum(X @ t - y, d) / len(y),
            "you limit large positive residuals only. What about a point far above the line?",
            name="limited only positive residuals",
        ),
        Mistake(
            beyond_delta(lambda r, delta: delta),
            "beyond delta your derivative is always positive. What is the derivative of |r| when "
            "r < 0?",
            name="lost the sign beyond delta",
        ),
        Mistake(
            lambda t, X, y, d: np.clip(half_mse_gradient(t, X, y), -d, d),
            "you limit the finished gradient. The limit belongs to each example's residual.",
            name="limited the gradient, not the residuals",
        ),
        Mistake(
            beyond_delta(lambda r, delta: np.sign(r)),
            "beyond delta your derivative is 1 or -1. Differentiate the straight part again.",
            name="left out the factor delta",
        ),
        Mistake(
            beyond_delta(lambda r, delta: delta * r),
            "beyond delta your derivative still grows with r. What is the derivative of |r|?",
            name="got the derivative of |r| wrong",
        ),
        Mistake(
            beyond_delta(lambda r, delta: delta * np.abs(r)),
            "you keep |r| in the derivative. The straight parts have a constant slope.",
            name="got the derivative of |r| wrong",
        ),
        Mistake(
            beyond_delta(lambda r, delta: 0),
            "you ignore the examples beyond delta. They should still count, by a limited amount.",
            name="dropped the outliers",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ huber(X @ t - y, d) / len(y),
            "you use h itself. The gradient needs its derivative.",
            name="used the function in place of its derivative",
        ),
        Mistake(
            lambda t, X, y, d: np.clip(X @ t - y, -d, d),
            "that is the derivative for each residual. Use the chain rule to get the gradient for "
            "theta.",
            name="did not multiply by the features",
        ),
        Mistake(
            lambda t, X, y, d: np.clip(X @ t - y, -d, d).mean(),
            "that is only the bias's derivative. Each weight's also involves its own feature.",
            name="did not multiply by the features",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ all_or_none(X @ t - y, d) / len(y),
            "you make one choice for all the examples. Each residual needs its own: use "
            "`np.where`.",
            name="made one choice for all the examples",
        ),
    ],
)


def gradient_step(theta: Array, X: Array, y: Array, rate: float) -> Array:
    return theta - rate * half_mse_gradient(theta, X, y)


def descent_loop(
    theta: Array, X: Array, y: Array, rate: float, tol: float, max_updates: int
) -> tuple[Array, int]:
    for updates in range(max_updates):
        g = half_mse_gradient(theta, X, y)
        if np.all(np.abs(g) <= tol):
            return theta, updates
        theta = theta - rate * g
    return theta, max_updates


def stopping_on(size: Callable) -> Callable:
    """A wrong loop, which compares some other size of the gradient with `tol`."""

    def loop(theta: Array, X: Array, y: Array, rate: float, tol: float, most: int) -> tuple:
        updates = 0
        while updates < most and size(half_mse_gradient(theta, X, y)) > tol:
            theta = gradient_step(theta, X, y, rate)
            updates += 1
        return theta, updates

    return loop


def tests_too_late(theta: Array, X: Array, y: Array, rate: float, tol: float, most: int) -> tuple:
    theta, updates = descent_loop(theta, X, y, rate, tol, most)
    if updates == most:
        return theta, updates
    return gradient_step(theta, X, y, rate), updates + 1


def returns_index(theta: Array, X: Array, y: Array, rate: float, tol: float, most: int) -> tuple:
    theta, updates = descent_loop(theta, X, y, rate, tol, most)
    return theta, min(updates, most - 1)


def stops_on_the_loss(
    theta: Array, X: Array, y: Array, rate: float, tol: float, most: int
) -> tuple:
    updates = 0
    while updates < most and half_mse(theta, X, y) > tol:
        theta = gradient_step(theta, X, y, rate)
        updates += 1
    return theta, updates


# With these, the entries of the gradient become small at different times.
THREE_FEATURES = [[1, -1, 1], [1, 0, 2], [-1, -1, -2], [-2, 2, 2], [1, 1, 0]]


def counts_the_test(theta: Array, X: Array, y: Array, rate: float, tol: float, most: int) -> tuple:
    theta, updates = descent_loop(theta, X, y, rate, tol, most)
    return theta, min(updates + 1, most)


DESCENT_LOOP = Exercise(
    "descent_loop",
    descent_loop,
    cases(
        "theta X y rate tol max_updates",
        ([0, 0], add_bias([-1, 1]), [4, 12], 0.5, 1.0, 2),
        ([1, 1], add_bias([0, 0.1, 0.4]), [-5, -3.5, -1], 1.5, 0.001, 3),
        ([3, -4], add_bias([-1, 0, 1]), [1, 4, 5], 0.5, 0.1, 50),
        ([9, 0], add_bias([-3, 1, 2]), [1, 4, 5], 0.2, 0.1, 90),
        ([1, 2], add_bias([1, 2]), [3, 5], 0.1, 0.001, 9),
        ([-1, -2], add_bias([-1, 1]), [-900, -300], 0.5, 2.0, 20),
        ([0, 0, 0, 0], add_bias(THREE_FEATURES), [0, 1, 2, 5, -1], 0.25, 0.03, 200),
    ),
    [
        Mistake(
            lambda t, X, y, rate, tol, most: descent_loop(t, X, y, rate, tol, most + 1),
            "you make one update too many. The limit here is {max_updates}.",
            name="made one update too many",
        ),
        Mistake(
            lambda t, X, y, rate, tol, most: descent_loop(t, X, y, rate, tol, most - 1),
            "you make one update too few. The limit here is {max_updates}.",
            name="made one update too few",
        ),
        Mistake(
            stopping_on(lambda g: np.abs(g).min()),
            "you stop as soon as one entry of the gradient is small. How many must be?",
            name="stopped when any entry was small",
        ),
        Mistake(
            stopping_on(np.max),
            "you take a large negative entry of the gradient for a small one. Is `abs` missing?",
            name="left out an absolute value",
        ),
        Mistake(
            tests_too_late,
            "you make one more update after the gradient is already small. Test the stopping "
            "criterion first.",
            name="tested after the update",
        ),
        Mistake(
            returns_index,
            "when the loop runs to its end, your count is one too low. A `for` loop's last index "
            "is one less than its length.",
            name="counted the updates wrongly",
        ),
        Mistake(
            stopping_on(np.linalg.norm),
            "you compare the gradient's norm with `tol`. This stopping criterion tests each entry.",
            name="used another stopping criterion",
        ),
        Mistake(
            stopping_on(lambda g: np.abs(g).sum()),
            "you add up the entries before you compare with `tol`. Test each one.",
            name="used another stopping criterion",
        ),
        Mistake(
            stopping_on(lambda g: np.abs(g).mean()),
            "you compare the mean entry with `tol`. Every entry must be within it.",
            name="used another stopping criterion",
        ),
        Mistake(
            stopping_on(lambda g: abs(g.sum())),
            "entries of opposite signs cancel in your stopping criterion. Test each one.",
            name="used another stopping criterion",
        ),
        Mistake(
            stopping_on(lambda g: abs(g[0])),
            "you test only the first entry of the gradient. Every entry must be within `tol`.",
            name="tested only some entries",
        ),
        Mistake(
            stopping_on(lambda g: np.abs(g[:2]).max()),
            "you test only two entries of the gradient, but there may be more.",
            name="tested only some entries",
        ),
        Mistake(
            stopping_on(lambda g: abs(g.max())),
            "you take the largest entry before `abs`, so a large negative one is missed.",
            name="left out an absolute value",
        ),
        Mistake(
            stops_on_the_loss,
            "you compare the loss with `tol`. At the minimum it is the gradient that is zero.",
            name="used another stopping criterion",
        ),
        Mistake(
            counts_the_test,
            "when you stop early, your count is one too high. The pass that only tests makes no "
            "update.",
            name="counted the updates wrongly",
        ),
    ],
    parts=("theta", "updates"),
    forbidden=[steps],
)


# The tasks in the lesson.


GRADIENT_STEP = Exercise(
    "gradient_step",
    gradient_step,
    [case | {"rate": rate} for case, rate in zip(LINES, cycle([0.1, 2, 0.5, 30, 0]))],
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
    cases(
        "g tolerance",
        *[(g, 2) for g in ([-3, 0], [2, -1], [0, 9], [3, 3], [-4, -5], [3, -3], [2, -2, 2])],
        ([0, 0], 1e-5),
        ([0, 0, 0, -2e-5, 0], 1e-5),
        ([900, -20], 1000),
    ),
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
