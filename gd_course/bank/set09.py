"""Problem set 09: curves, and choosing a model."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import short_numbers
from helpers._checks import Array
from helpers.data import add_bias
from helpers.exercises.declaration import Exercise, Mistake

numbers = short_numbers(seed=9)


def hinge_features(x: Array, knots: Array) -> Array:
    return np.column_stack([x] + [np.maximum(x - knot, 0) for knot in knots])


def with_columns(column: Callable[[Array, float], Array]) -> Callable:
    """A wrong answer, with `column(x, knot)` in place of each hinge."""
    return lambda x, knots: np.column_stack([x] + [column(x, knot) for knot in knots])


HINGE_FEATURES = Exercise(
    "hinge_features",
    hinge_features,
    [{"x": np.array([0.0, 1, 3, 4]), "knots": np.array([0.5, 2])}]
    + [
        {"x": numbers(m), "knots": np.sort(numbers(k)) / 3}
        for m, k in [(5, 1), (4, 4), (137, 6), (3, 0)]
    ],
    [
        Mistake(
            with_columns(lambda x, knot: x - knot),
            "your columns are straight lines. Each should be 0 to the left of its knot.",
            name="left out the maximum",
        ),
        Mistake(
            with_columns(lambda x, knot: x > knot),
            "your columns jump from 0 to 1. To the right of its knot, each should grow with x.",
            name="made steps in place of bends",
        ),
        Mistake(
            with_columns(lambda x, knot: np.maximum(knot - x, 0)),
            "your columns grow to the left of the knot. Is it x minus the knot, or the reverse?",
            name="subtracted the wrong way round",
        ),
        Mistake(
            lambda x, knots: hinge_features(x, knots)[:, 1:],
            "one column is missing. The first should be x itself.",
            name="left out x",
        ),
        Mistake(
            lambda x, knots: add_bias(hinge_features(x, knots)),
            "leave out the column of ones. We add it later, with `add_bias`.",
            name="added a column of ones",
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
    [{"X": add_bias(numbers(m, n)), "y": numbers(m)} for m, n in [(4, 1), (7, 2), (5, 0), (23, 4)]],
    [
        Mistake(
            lambda X, y: np.mean((X @ np.linalg.lstsq(X, y)[0] - y) ** 2),
            "that is the training error. Is the row that you test left out of the fit?",
            name="trained on the row that is tested",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y) ** 2),
            "you test each fit on all the rows. Test only on the row that you left out.",
            name="tested on all the rows",
        ),
        Mistake(
            lambda X, y: np.mean(residuals(X, y)[np.eye(len(y)) == 0] ** 2),
            "you test each fit on its own training rows. Test on the row that you left out.",
            name="tested on the training rows",
        ),
        Mistake(
            lambda X, y: np.mean(np.diag(residuals(X, y))),
            "errors above and below are cancelling. Square each one.",
            name="did not square the errors",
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


SIMPLEST_GOOD_MODEL = Exercise(
    "simplest_good_model",
    simplest_good_model,
    [
        {"errors": np.array(means)[:, None] + np.array(folds)}
        for means, folds in [
            ([9, 5.7, 5.3, 5, 5.2], [-1, 1, -1, 1]),
            ([8, 4.5, 3.6, 3, 3.4, 3.5, 9], [-2, 2, 2, -2]),
            ([2, 5, 6], [-1, 0, 1]),
            ([7, 6, 3], [1, -1]),
            ([9, 8, 7, 6, 5.5, 5.6, 7, 8, 5], [-1, 1]),
        ]
    ]
    + [
        {"errors": np.array(errors)}
        for errors in [
            [[1, 11], [5.25, 5.25], [4, 6]],
            [[9, 9], [6, 6], [5.5, 5.5], [5, 5]],  # a margin of zero
            [[30, 30, 30], [8, 8, 8], [6, 6, 6], [5.3, 5.3, 5.3], [4, 5, 6]],
        ]
    ],
    [
        Mistake(
            lambda errors: errors.mean(axis=1).argmin(),
            "that is the model with the lowest mean. Is a simpler one nearly as good?",
            name="took the lowest mean",
        ),
        Mistake(
            lambda e: good_models(e, best_row(e).std())[0],
            "your margin is too wide. Divide the standard deviation by the root of the number of "
            "folds.",
            name="used the standard deviation",
        ),
        Mistake(
            lambda e: good_models(e, standard_error(best_row(e)))[-1],
            "that is the last good model. The simplest is the first.",
            name="took the most flexible good model",
        ),
        Mistake(
            lambda e: good_models(e, e.std() / np.sqrt(e.shape[1]))[0],
            "you take the standard deviation of the whole table. Use only the best model's row.",
            name="used the spread of the whole table",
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
    ],
)
