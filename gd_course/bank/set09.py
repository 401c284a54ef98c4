"""Problem set 09: curves, and choosing a model."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import (
    short_numbers,
    variant,
)
from helpers._checks import Array
from helpers.data import add_bias
from helpers.exercises.declaration import Exercise, Mistake

numbers = short_numbers(seed=9)


def hinge_features(x: Array, knots: Array, hinge: Callable = lambda d: np.maximum(d, 0)) -> Array:
    return np.column_stack([x, hinge(x[:, None] - knots)])


HINGE_FEATURES = Exercise(
    "hinge_features",
    hinge_features,
    [{"x": np.array([0.0, 1, 3, 4]), "knots": np.array([0.5, 2])}]
    + [
        {"x": numbers(m), "knots": np.sort(numbers(k)) / 3}
        for m, k in [(5, 1), (4, 4), (137, 6), (3, 0)]
    ],
    [
        variant(
            hinge_features,
            "left out the maximum",
            "your columns are straight lines. Each should be 0 to the left of its knot.",
            hinge=lambda d: d,
        ),
        variant(
            hinge_features,
            "made steps in place of bends",
            "your columns jump from 0 to 1. To the right of its knot, each should grow with x.",
            hinge=lambda d: d > 0,
        ),
        variant(
            hinge_features,
            "subtracted the wrong way round",
            "your columns grow to the left of the knot. Is it x minus the knot, or the reverse?",
            hinge=lambda d: np.maximum(-d, 0),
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


def leave_one_out(
    X: Array,
    y: Array,
    leaks: bool = False,
    size: Callable = np.square,
    tested: Callable = lambda i, others: i,
) -> float:
    errors = []
    for i in range(len(y)):
        others = leaks | (np.arange(len(y)) != i)
        errors.append((X @ np.linalg.lstsq(X[others], y[others])[0] - y)[tested(i, others)])
    return size(errors).mean()


LEAVE_ONE_OUT = Exercise(
    "leave_one_out",
    leave_one_out,
    [{"X": add_bias(numbers(m, n)), "y": numbers(m)} for m, n in [(4, 1), (7, 2), (5, 0), (23, 4)]],
    [
        variant(
            leave_one_out,
            "trained on the row that is tested",
            "that is the training error. Is the row that you test left out of the fit?",
            leaks=True,
        ),
        variant(
            leave_one_out,
            "tested on all the rows",
            "you test each fit on all the rows. Test only on the row that you left out.",
            tested=lambda i, others: slice(None),
        ),
        variant(
            leave_one_out,
            "tested on the training rows",
            "you test each fit on its own training rows. Test on the row that you left out.",
            tested=lambda i, others: others,
        ),
        variant(
            leave_one_out,
            "did not square the errors",
            "errors above and below are cancelling. Square each one.",
            size=np.asarray,
        ),
    ],
)


def simplest_good_model(
    errors: Array, spread: Callable = lambda row: row.std() / np.sqrt(len(row)), pick: int = 0
) -> int:
    means = errors.mean(axis=1)
    return np.flatnonzero(means <= means.min() + spread(errors[means.argmin()]))[pick]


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
        variant(
            simplest_good_model,
            "used the standard deviation",
            "your margin is too wide. Divide the standard deviation by the root of the number of "
            "folds.",
            spread=np.std,
        ),
        variant(
            simplest_good_model,
            "took the most flexible good model",
            "that is the last good model. The simplest is the first.",
            pick=-1,
        ),
        Mistake(
            lambda errors: simplest_good_model(errors, lambda r: errors.std() / np.sqrt(len(r))),
            "you take the standard deviation of the whole table. Use only the best model's row.",
            name="used the spread of the whole table",
        ),
        Mistake(
            lambda errors: simplest_good_model(errors, lambda r: r.std() / np.sqrt(len(errors))),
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
