"""Exercises on the line: its loss, its gradients, scaling and the stable rate."""

import numpy as np

from helpers._checks import Array
from helpers.data import add_bias, standardize
from helpers.exercises.declaration import Case, Exercise, Mistake, short_numbers
from helpers.models import curvatures, half_mse, half_mse_gradient, stable_rate

numbers = short_numbers(seed=0)


def line_case(m: int, n: int) -> Case:
    return {"theta": numbers(n), "X": add_bias(numbers(m, n - 1)), "y": numbers(m)}


LINES = [line_case(m, n) for m, n in [(3, 2), (1, 3), (7, 3), (4, 6), (12, 1), (137, 5)]]
SUMMED = (
    "your {what} is {{X.shape[0]}} times too large, and there are {{X.shape[0]}} rows: "
    "did you sum where you should average?"
)
FLIPPED = "your gradient points the wrong way. Is the error prediction minus truth, or the reverse?"
BY_COLUMNS = "you seem to divide by the number of columns. What is the mean taken over?"

HALF_MSE = Exercise(
    "half_mse",
    half_mse,
    LINES,
    [
        Mistake(lambda t, X, y: len(y) * half_mse(t, X, y), SUMMED.format(what="loss")),
        Mistake(
            lambda t, X, y: 2 * half_mse(t, X, y),
            "your loss is twice too large. Where is the half?",
        ),
        Mistake(
            lambda t, X, y: np.sum((X @ t - y) ** 2),
            "that is the plain sum of squares. Two more things happen to it in the formula.",
        ),
        Mistake(
            lambda t, X, y: np.sum((X @ t - y) ** 2) / 2 * len(y),
            "you multiply by the number of rows. Python reads `/ 2 * m` from left to right.",
        ),
        Mistake(
            lambda t, X, y: half_mse(t, X[:1], y[:1]) / len(y),
            "only the first row counts. Is your `return` inside the loop?",
        ),
        Mistake(
            lambda t, X, y: half_mse(t[:2], X[:, :2], y),
            "you use only an intercept and one slope, but this X has {X.shape[1]} columns.",
        ),
        Mistake(
            lambda t, X, y: np.mean(X @ t - y) ** 2 / 2,
            "misses above and below are cancelling. Do you square before you average, or after?",
        ),
        Mistake(
            lambda t, X, y: np.mean((X @ t - y[:, None]) ** 2) / 2,
            "every prediction is being compared with every target. Is one of them a column, "
            "(m, 1), while the other is flat, (m,)?",
        ),
    ],
)

HALF_MSE_GRADIENT = Exercise(
    "half_mse_gradient",
    half_mse_gradient,
    LINES,
    [
        Mistake(lambda t, X, y: X.T @ (X @ t - y), SUMMED.format(what="gradient")),
        Mistake(lambda t, X, y: -half_mse_gradient(t, X, y), FLIPPED),
        Mistake(
            lambda t, X, y: 2 * half_mse_gradient(t, X, y),
            "your gradient is twice too large. What does the half in the loss do to the 2?",
        ),
        Mistake(
            lambda t, X, y: half_mse_gradient(t, X, y) / 2,
            "your gradient is half the right size. What does differentiating a square bring down?",
        ),
        Mistake(lambda t, X, y: X.T @ (X @ t - y) / len(t), BY_COLUMNS),
        Mistake(
            lambda t, X, y: np.mean(X.T * (X @ t - y)),
            "you return one number, but each parameter needs its own. Does a mean lack its axis?",
        ),
    ],
)


def huber_gradient(theta: Array, X: Array, y: Array, delta: float) -> Array:
    return X.T @ np.clip(X @ theta - y, -delta, delta) / len(y)


HUBER_GRADIENT = Exercise(
    "huber_gradient",
    huber_gradient,
    [case | {"delta": delta} for case, delta in zip(LINES, [1.5, 0.5, 2.0, 1.2, 0.7, 3.0])]
    + [{"theta": np.zeros(2), "X": add_bias([1, 2, 4]), "y": np.array([2.0, -2, 1]), "delta": 2}],
    [
        Mistake(
            lambda t, X, y, d: len(y) * huber_gradient(t, X, y, d), SUMMED.format(what="gradient")
        ),
        Mistake(lambda t, X, y, d: -huber_gradient(t, X, y, d), FLIPPED),
        Mistake(
            lambda t, X, y, d: half_mse_gradient(t, X, y),
            "that is the ordinary gradient. What should become of a residual beyond delta?",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ np.minimum(X @ t - y, d) / len(y),
            "you limit large positive residuals only. What about a point far above the line?",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ np.where(abs(r := X @ t - y) <= d, r, d) / len(y),
            "beyond delta your slope is always positive. What is the slope of |r| when r < 0?",
        ),
        Mistake(
            lambda t, X, y, d: np.clip(half_mse_gradient(t, X, y), -d, d),
            "you limit the finished gradient. The limit belongs to each row's residual.",
        ),
        Mistake(
            lambda t, X, y, d: X.T @ np.where(abs(r := X @ t - y) <= d, r, np.sign(r)) / len(y),
            "beyond delta your slope is 1 or -1. Differentiate the straight part again.",
        ),
    ],
)

STABLE_RATE = Exercise(
    "stable_rate",
    stable_rate,
    [{"X": add_bias(numbers(m, n))} for m, n in [(3, 1), (5, 2), (7, 3), (12, 0), (137, 4)]],
    [
        Mistake(
            lambda X: stable_rate(X) / 2,
            "that is half the limit: the rate that lands on the bottom. How much further can a "
            "step go before it ends up higher than it began?",
        ),
        Mistake(
            lambda X: stable_rate(X) / len(X),
            "your rate is {X.shape[0]} times too small, and there are {X.shape[0]} rows. "
            "The loss is a mean, so what does that do to H?",
        ),
        Mistake(
            lambda X: 2 / curvatures(X)[0],
            "you use the gentlest curvature. Which direction blows up first?",
        ),
        Mistake(
            lambda X: curvatures(X)[-1], "that is the curvature itself. What rate does it allow?"
        ),
        Mistake(
            lambda X: 2 / np.max(X.T @ X / len(X)),
            "you use the largest entry of H. The curvatures are its eigenvalues.",
        ),
    ],
)

STANDARDIZE = Exercise(
    "standardize",
    standardize,
    [{"features": numbers(k, n), "training": numbers(m, n)} for k, m, n in [(3, 4, 2), (2, 5, 3)]]
    + [{"features": np.array([[3, 10]]), "training": np.array([[1, 20], [2, 50], [6, 60]])}]
    + [{"features": numbers(3, 2), "training": add_bias(numbers(6))}]
    + [{"features": numbers(2, 2), "training": add_bias(numbers(7)) / 10}]
    + [{"features": 1000 * numbers(41, 6), "training": 1000 * numbers(137, 6)}],
    [
        Mistake(
            lambda F, T: standardize(F, F),
            "you measure the mean and spread of `features`. Which rows should supply them?",
        ),
        Mistake(
            lambda F, T: (F - T.mean()) / T.std(),
            "you use one mean and one spread for the whole table. Each column needs its own.",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.var(axis=0),
            "you divide by the variance, which is in squared units. What has the feature's units?",
        ),
        Mistake(
            lambda F, T: F - T.mean(axis=0) / T.std(axis=0),
            "only the mean is being divided. Look at your brackets.",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.std(axis=0, ddof=1),
            "nearly: your standard deviation divides by m - 1, and this course divides by m.",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.std(axis=0),
            "right, until a column is constant. What is its spread, and what do you do with it?",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / np.where(T.std(axis=0) == 0, 1, T.std(axis=0)),
            "a constant column is being divided by a tiny number. Rounding can leave its spread "
            "just above 0. Can you test for a constant column without any arithmetic?",
            sign=lambda got, want: 1e5 < np.abs(got).max() < np.inf,
        ),
    ],
)
