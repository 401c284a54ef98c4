"""Lesson 09 and its problem set: curves, and choosing a model."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias

numbers = short_numbers(seed=9)


def hinge_features(x: Array, knots: Array) -> Array:
    return np.column_stack([x] + [np.maximum(x - knot, 0) for knot in knots])


def with_columns(column: Callable[[Array, float], Array]) -> Callable:
    """A wrong answer, with `column(x, knot)` in place of each hinge."""
    return lambda x, knots: np.column_stack([x] + [column(x, knot) for knot in knots])


HINGE_FEATURES = Exercise(
    "hinge_features",
    hinge_features,
    cases(
        "x knots",
        ([0, 1, 3, 4], [1, 2]),
        ([-1, -5, -2], [-3]),
        ([900, -900, 2, 2], [-1, 0, 0, 1000]),
        (numbers(137), np.sort(numbers(6)) / 3),
        ([1, 2, 3], []),
    ),
    [
        Mistake(
            with_columns(lambda x, knot: x - knot),
            "your columns are straight lines. Each should be 0 to the left of its knot.",
            name="left out the maximum",
        ),
        Mistake(
            with_columns(lambda x, knot: x > knot),
            "your columns jump from 0 to 1. To the right of its knot, each should grow with x.",
            name="made steps in place of hinges",
        ),
        Mistake(
            with_columns(lambda x, knot: np.maximum(knot - x, 0)),
            "your columns grow to the left of the knot. Is it x minus the knot, or the reverse?",
            name="subtracted the wrong way round",
        ),
        Mistake(
            lambda x, knots: add_bias(hinge_features(x, knots)),
            "leave out the column of ones. We add it later, with `add_bias`.",
            name="added a column of ones",
        ),
        Mistake(
            with_columns(np.maximum),
            "you take the larger of x and the knot. A hinge is the larger of their difference "
            "and 0.",
            name="did not subtract the knot",
        ),
        Mistake(
            with_columns(lambda x, knot: np.where(x > knot, x, 0)),
            "your columns jump at the knot. To its right, each should be x minus the knot.",
            name="did not subtract the knot",
        ),
        Mistake(
            with_columns(lambda x, knot: np.abs(x - knot)),
            "your columns grow on both sides of the knot. Each should be 0 to its left.",
            name="used abs for a hinge",
        ),
        Mistake(
            with_columns(lambda x, knot: np.maximum(x, 0) - knot),
            "you subtract the knot after you take the maximum. Subtract it first.",
            name="put brackets in the wrong place",
        ),
        Mistake(
            lambda x, knots: np.column_stack([np.ones(len(x)), hinge_features(x, knots)[:, 1:]]),
            "your first column is all ones. It should be x itself.",
            name="left out x",
        ),
        Mistake(
            lambda x, knots: np.column_stack([np.zeros(len(x)), hinge_features(x, knots)[:, 1:]]),
            "your first column is all zeros. It should be x itself.",
            name="left out x",
        ),
        Mistake(
            lambda x, knots: np.roll(hinge_features(x, knots), -1, axis=1),
            "x is your last column. It should be the first.",
            name="put x last",
        ),
    ],
)


def leave_one_out(X: Array, y: Array) -> float:
    return np.mean(np.diag(residuals(X, y)) ** 2)


def residuals(X: Array, y: Array) -> Array:
    """Row i holds the residual of every example, for the fit that leaves out example i."""
    fits = [np.linalg.lstsq(np.delete(X, i, axis=0), np.delete(y, i))[0] for i in range(len(y))]
    return np.array([X @ theta - y for theta in fits])


LEAVE_ONE_OUT = Exercise(
    "leave_one_out",
    leave_one_out,
    cases(
        "X y",
        (add_bias([0, 1, 2]), [0, 1, 4]),
        (add_bias([-1, -1, -2, -4, -4]), [-3, -3, -1, -900, -3]),
        *[(add_bias(numbers(m, n)), numbers(m)) for m, n in [(7, 2), (23, 4)]],
    ),
    [
        Mistake(
            lambda X, y: np.mean((X @ np.linalg.lstsq(X, y)[0] - y) ** 2),
            "that is the training error. Is the example that you test left out of the fit?",
            name="trained on the example that is tested",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y) ** 2),
            "you test each fit on all the examples. Test only on the one that you left out.",
            name="tested on all the examples",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y)[np.eye(len(y)) == 0] ** 2),
            "you test each fit on its own training set. Test on the example that you left out.",
            name="tested on the training set",
        ),
        Mistake(
            lambda X, y: np.mean(np.diag(residuals(X, y))),
            "errors above and below are cancelling. Square each one.",
            name="left out a square",
        ),
        Mistake(
            lambda X, y: np.mean(np.abs(np.diag(residuals(X, y)))),
            "you average the absolute values of the errors. Average their squares.",
            name="left out a square",
        ),
        Mistake(
            lambda X, y: np.mean(np.diag(residuals(X, y))) ** 2,
            "you square the mean error, so errors above and below cancel. Square each one first.",
            name="averaged before squaring",
        ),
        Mistake(
            lambda X, y: np.var(np.diag(residuals(X, y))),
            "that is the variance of the errors, which subtracts their mean. Do not subtract it.",
            name="took the variance",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y)[0] ** 2),
            "every fit leaves out the first example. Each should leave out the one that it is "
            "tested on.",
            name="always left out the same example",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y)[-1] ** 2),
            "every example is tested on the fit that leaves out the last one. Each needs its own "
            "fit.",
            name="always left out the same example",
        ),
        Mistake(
            lambda X, y: np.mean(
                [(X[i] @ np.linalg.lstsq(X[:i], y[:i])[0] - y[i]) ** 2 for i in range(len(y))]
            ),
            "you fit only on the examples before the one that you test. Use those after it too.",
            name="trained only on earlier examples",
        ),
    ],
)


def simplest_good_model(errors: Array) -> int:
    return good_models(errors, standard_error(best_row(errors)))[0]


def best_row(errors: Array) -> Array:
    return errors[errors.mean(axis=1).argmin()]


def standard_error(row: Array) -> float:
    return row.std() / np.sqrt(len(row))


def good_models(errors: Array, margin: float | Array) -> Array:
    means = errors.mean(axis=1)
    return np.flatnonzero(means <= means.min() + margin)


# Each model has a spread of its own, so that wrong margins can be told apart.
UNEVEN_FOLDS = [
    [
        [8.9, 4.2, 6.9, 7.3, 9.7, 5.9, 3.9, 4.3, 6.3],
        [5.9, 9.0, 5.9, 5.7, 4.1, 3.7, 7.8, 5.3, 3.3],
        [12.2, 7.8, 5.8, 4.3, 2.7, 6.3, 3.7, 5.5, 6.6],
    ],
    [
        [9.2, 7.1, 6.8, 6.5, 5.7, 4.1, 3.9, 8.1, 5.0],
        [8.5, 7.1, 7.0, 4.9, 5.2, 5.9, 5.5, 4.2, 5.7],
        [9.3, 6.8, 4.8, 6.0, 5.6, 5.9, 6.0, 2.7, 5.4],
    ],
]

SIMPLEST_GOOD_MODEL = Exercise(
    "simplest_good_model",
    simplest_good_model,
    cases(
        "errors",
        ([[7, 9, 7, 9], [6, 6, 6, 6], [1, 9, 1, 9]],),
        (np.add.outer([9, 5.7, 5.3, 5, 5.2], [-1, 1, -1, 1]),),
        ([[1, 2, 3], [4, 5, 6], [5, 6, 7]],),
        ([[8e6, 6e6], [7e6, 5e6], [4e6, 2e6]],),
        ([[1, 11], [5.25, 5.25], [4, 6]],),
        ([[2, 2], [0.5, 0.5], [0, 0], [0, 0]],),
        ([[30, 30, 30], [8, 8, 8], [6, 6, 6], [5.3, 5.3, 5.3], [4, 5, 6]],),
        *[(np.transpose(folds),) for folds in UNEVEN_FOLDS],
    ),
    [
        Mistake(
            lambda errors: errors.mean(axis=1).argmin(),
            "that is the model with the lowest mean. Is a simpler one nearly as good?",
            name="took the lowest mean",
        ),
        Mistake(
            lambda e: good_models(e, best_row(e).std())[0],
            "your margin is too wide. Divide the standard deviation by the square root of the "
            "number of folds.",
            name="used the standard deviation",
        ),
        Mistake(
            lambda e: good_models(e, standard_error(best_row(e)))[-1],
            "that is the last good model. The simplest is the first.",
            name="took the good model with the most capacity",
        ),
        Mistake(
            lambda e: good_models(e, e.std() / np.sqrt(e.shape[1]))[0],
            "you take the standard deviation of the whole matrix. Use only the best model's row.",
            name="used the standard deviation of the whole matrix",
        ),
        Mistake(
            lambda e: good_models(e, best_row(e).std() / np.sqrt(len(e)))[0],
            "`len(errors)` counts the models. The folds are the columns.",
            name="counted the models in place of the folds",
        ),
        Mistake(
            lambda errors: simplest_good_model(errors.T),
            "you take a mean for each fold. Take one for each model, along its row.",
            name="averaged along the wrong axis",
        ),
        Mistake(
            lambda e: good_models(e, e.mean(axis=1).std() / np.sqrt(e.shape[1]))[0],
            "you take the standard deviation of the models' means. Use the best model's own folds.",
            name="used the standard deviation of the means",
        ),
        Mistake(
            lambda e: good_models(e, e.std(axis=1) / np.sqrt(e.shape[1]))[0],
            "you give each model its own standard error. Use the best model's for all of them.",
            name="used each model's own standard error",
        ),
        Mistake(
            lambda e: good_models(e, best_row(e).std(ddof=1) / np.sqrt(e.shape[1]))[0],
            "your standard deviation divides by one less than the number of folds. Use a plain "
            "`.std()`.",
            name="divided by m - 1",
        ),
        Mistake(
            lambda e: e.mean(axis=1)[simplest_good_model(e)],
            "you return the model's mean error. Return the number of its row.",
            name="returned the value in place of its index",
        ),
    ],
)


# The tasks in the lesson.


def bias_and_variance(fits: Array, mean_fit: Array, true_values: Array) -> tuple[float, float]:
    return np.mean((mean_fit - true_values) ** 2), np.mean((fits - mean_fit) ** 2)


BIAS_AND_VARIANCE = Exercise(
    "bias_and_variance",
    bias_and_variance,
    cases(
        "fits mean_fit true_values",
        ([[1, 5], [3, -1]], [2, 2], [2, 4]),
        ([[-1, -4, 0], [-3, -4, -9]], [-2, -4, -4.5], [-5, -2, 0]),
        ([[900, 0], [-301, 0], [0, 0], [0, 0]], [149.75, 0], [-20, 70]),
    ),
    [
        Mistake(
            lambda fits, mean, true: (np.mean(mean - true) ** 2, np.mean((fits - mean) ** 2)),
            "you square the mean bias, so its signs cancel. Square the bias at each point first.",
            name="averaged before squaring",
        ),
        Mistake(
            lambda fits, mean, true: (np.mean((mean - true) ** 2), np.mean((fits - true) ** 2)),
            "you measure the scatter about the true function. Measure it about the mean fit.",
            name="measured the variance about the true function",
        ),
        Mistake(
            lambda fits, mean, true: (np.mean((mean - true) ** 2), np.var(fits)),
            "you measure the scatter about one overall mean. Each x has its own, in `mean_fit`.",
            name="measured the variance about one overall mean",
        ),
    ],
    parts=("bias_squared", "variance"),
)


def error_on(rows: Array, x: Array, y: Array, degree: int, left_out: Array) -> float:
    model = np.polyfit(np.delete(x, left_out), np.delete(y, left_out), degree)
    return float(np.mean((np.polyval(model, x[rows]) - y[rows]) ** 2))


def cross_validate(x: Array, y: Array, degree: int, folds: list[Array]) -> float:
    return float(np.mean([error_on(fold, x, y, degree, fold) for fold in folds]))


CROSS_VALIDATE = Exercise(
    "cross_validate",
    cross_validate,
    [
        {"x": np.array(x), "y": np.array(y), "degree": degree, "folds": [*map(np.array, folds)]}
        for x, y, degree, folds in [
            ([0.0, 1, 2, 3], [1.0, 3, 2, 8], 0, [[0, 1], [2, 3]]),
            ([-3.0, -1, 0, 2, 2, 5], [-4.0, -9, 0, -1, 3, -7], 1, [[4, 0, 2], [1, 5], [3]]),
            ([1.0, -2, 4, 3, 0], [700.0, 20, -350, 20, 90], 2, [[3], [0], [4], [1], [2]]),
        ]
    ],
    [
        Mistake(
            lambda x, y, d, folds: np.mean([error_on(f, x, y, d, f[:0]) for f in folds]),
            "that is the training error. Leave each fold out of the fit that you test on it.",
            name="trained on the example that is tested",
        ),
        Mistake(
            lambda x, y, d, folds: np.mean(
                [error_on(np.arange(len(y)), x, y, d, f) for f in folds]
            ),
            "you test each fit on all the examples. Test it only on the fold that you left out.",
            name="tested on all the examples",
        ),
    ],
)
