"""Lesson 04 and its problem set: softmax regression."""

import numpy as np

from gd_course.bank.common import CLASSES, LINES, cases, divided_by_columns, short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias, one_hot
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    l2_penalty,
    l2_penalty_gradient,
    softmax,
)

numbers = short_numbers(seed=1)

OVERFLOW = (
    "your function is right until the logits are large and exp overflows. What can you subtract "
    "from a row?"
)


def normalised(powers: Array, axis: int | None = 1) -> Array:
    return powers / powers.sum(axis=axis, keepdims=True)


SOFTMAX = Exercise(
    "softmax",
    softmax,
    cases(
        "logits",
        ([[0, 1], [2, 2]],),
        ([[-1, -3, -1]],),
        *[(numbers(*shape),) for shape in [(3, 2), (4, 7), (137, 5)]],
        ([[0, 0, 0], [5, 0, -5]],),
        ([[1000, 1001, 999], [0, 1, 2], [-1000, -1001, -1000], [0, 0, 2000]],),
    ),
    [
        Mistake(
            lambda s: softmax(s.T).T,
            "your columns add up to 1, where each row should. Which axis runs over the classes?",
            name="normalised the columns",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max()), None),
            "your whole matrix adds up to 1, where each row should. Is `axis` missing from a sum?",
            name="normalised the whole matrix",
        ),
        Mistake(
            lambda s: np.exp(s) / np.exp(s).sum(axis=1),
            "each column is being divided by a row's total. Look up `keepdims`.",
            name="left out keepdims",
        ),
        Mistake(
            normalised,
            "you divide the logits by their total. What makes them positive?",
            name="left out exp",
        ),
        Mistake(lambda s: normalised(np.exp(s)), OVERFLOW, name="let exp overflow"),
        Mistake(
            lambda s: normalised(np.exp(s - s.max())),
            "you subtract the largest logit in the whole matrix, so a row far below it becomes "
            "0/0. Which maximum does each row need?",
            name="subtracted one maximum from the whole matrix",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max(axis=0))),
            "you subtract each column's maximum, which changes the log-odds within a row.",
            name="subtracted the maxima of the columns",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max(axis=1))),
            "the row maxima are a vector, so they line up with the columns. Look up `keepdims`.",
            name="left out keepdims",
        ),
        Mistake(
            lambda s: np.exp(s - s.max(axis=1, keepdims=True)),
            "your rows do not add up to 1. Each needs dividing by its own total: check the `axis` "
            "and the `keepdims` of your sum.",
            sign=lambda got, _: np.isfinite(got).all() and not np.allclose(got.sum(axis=1), 1),
            name="returned rows that do not add up to 1",
        ),
    ],
    forbidden=[softmax],
)

ONE_HOT = Exercise(
    "one_hot",
    one_hot,
    [
        {"labels": np.array(labels), "n_classes": k}
        for labels, k in [([1, 0, 1], 2), ([2, 0], 3), ([0, 1], 3), ([4, 1, 4, 2], 6), ([0], 2)]
    ]
    + [{"labels": np.arange(137) * 7 % 11, "n_classes": 11}],
    [
        Mistake(
            lambda c, k: one_hot(c, c.max() + 1),
            "the labels {labels} need {n_classes} columns. Do you take the width from the largest "
            "label, when a class may be absent?",
            name="took the width from the largest label",
        ),
        Mistake(
            lambda c, k: c[:, None] == np.unique(c),
            "you make a column only for the classes that appear. What is `n_classes` for?",
            name="left out absent classes",
        ),
        Mistake(
            lambda c, k: np.eye(k)[c - 1],
            "each 1 is a column too far left. The classes are numbered from 0.",
            name="counted classes from 1",
        ),
        Mistake(
            lambda c, k: np.tile(one_hot(c, k).max(axis=0), (len(c), 1)),
            "you fill whole columns with 1. An index of `[:, labels]` means every row: how can "
            "you pair each row with its own label?",
            name="filled whole columns",
        ),
    ],
    forbidden=[one_hot],
)


def weighted_gradient(theta: Array, X: Array, Y: Array, class_weights: Array) -> Array:
    return X.T @ ((Y @ class_weights)[:, None] * (softmax(X @ theta) - Y)) / len(X)


WEIGHTS = [[3, 1], [2, 0, 5], [0.5, 2], [1, 1, 900, 0.1], [0.7, 3, 1.5, 2, 0.2]]
WEIGHTED_GRADIENT = Exercise(
    "weighted_gradient",
    weighted_gradient,
    [case | {"class_weights": np.array(weights, float)} for case, weights in zip(CLASSES, WEIGHTS)],
    [
        divided_by_columns(weighted_gradient),
        Mistake(
            lambda t, X, Y, w: cross_entropy_gradient(t, X, Y) * w,
            "you weight each column of P - Y. An example's true class decides the weight of its "
            "whole row.",
            name="weighted columns in place of rows",
        ),
        Mistake(
            lambda t, X, Y, w: X.T @ (softmax(X @ t) - Y * w) / len(X),
            "you weight Y but not P. The weight multiplies the example's whole loss.",
            name="weighted Y but not P",
        ),
        Mistake(
            lambda t, X, Y, w: weighted_gradient(t, X, Y, w) / np.mean(Y @ w),
            "you divide by the total weight. That is reasonable, but this loss divides by m.",
            name="divided by the total weight",
        ),
        Mistake(
            lambda t, X, Y, w: (
                X.T @ (w[(X @ t).argmax(axis=1), None] * (softmax(X @ t) - Y)) / len(X)
            ),
            "you weight each example by its predicted class. Use its true class.",
            name="weighted by the predicted class",
        ),
        Mistake(
            lambda t, X, Y, w: X.T @ ((Y @ w)[:, None] * (X @ t - Y)) / len(X),
            "you compare Y with the logits. What should they go through first?",
            name="left out softmax",
        ),
        Mistake(
            lambda t, X, Y, w: X.T @ ((Y @ w)[:, None] * softmax(X @ t) - Y) / len(X),
            "you weight P but not Y. Put brackets around `P - Y`.",
            name="put brackets in the wrong place",
        ),
        Mistake(
            lambda t, X, Y, w: X.T @ (Y * w * (softmax(X @ t) - Y)) / len(X),
            "`Y * class_weights` is 0 outside the true class, so the other columns are lost. "
            "Each example needs one number.",
            name="kept only the true class's column",
        ),
        Mistake(
            lambda t, X, Y, w: np.mean(Y @ w) * cross_entropy_gradient(t, X, Y),
            "you scale the finished gradient by the mean weight. Weight the examples before they "
            "are added up.",
            name="weighted after averaging",
        ),
        Mistake(
            lambda t, X, Y, w: (
                X.T @ ((softmax(X @ t) @ w)[:, None] * (softmax(X @ t) - Y)) / len(X)
            ),
            "you choose each example's weight with P. Its true class is in Y.",
            name="weighted by the predicted class",
        ),
    ],
)


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits))


def logistic_gradient(w: Array, X: Array, y: Array) -> Array:
    return X.T @ (sigmoid(X @ w) - y) / len(y)


def slope(logits: Array) -> Array:
    return sigmoid(logits) * (1 - sigmoid(logits))


LOGISTIC_GRADIENT = Exercise(
    "logistic_gradient",
    logistic_gradient,
    cases(
        "w X y",
        ([0, 0], add_bias([1, 2, 5]), np.array([1, 0, 0])),
        ([-1, -2, 1], [[1, -2, -1]], np.array([0])),
        ([1, 2], add_bias([-20, 0, 20]), np.array([1, 1, 1])),
        *[(case["theta"] / 2, case["X"], np.arange(len(case["y"])) % 2) for case in LINES[2:6]],
    ),
    [
        divided_by_columns(logistic_gradient),
        Mistake(
            lambda w, X, y: X.T @ (X @ w - y) / len(y),
            "you compare y with the logit itself. What turns a logit into a probability?",
            name="left out the sigmoid",
        ),
        Mistake(
            lambda w, X, y: logistic_gradient(-w, X, y),
            "your sigmoid falls as the logit grows. Check the sign inside exp.",
            name="reversed the sigmoid",
        ),
        Mistake(
            lambda w, X, y: X.T @ (sigmoid(X @ w).round() - y) / len(y),
            "you use the predicted class, 0 or 1. The gradient needs the probability.",
            name="rounded the probabilities",
        ),
        Mistake(
            lambda w, X, y: X.T @ (softmax(X @ w) - y) / len(y),
            "your probabilities add up to 1 across the examples. Each example needs its own "
            "sigmoid.",
            name="took softmax across the examples",
        ),
        Mistake(
            lambda w, X, y: X.T @ ((sigmoid(X @ w) - y) * slope(X @ w)) / len(y),
            "you have a factor p (1 - p) too many. For this loss, it cancels when you simplify.",
            name="applied the sigmoid's derivative twice",
        ),
        Mistake(
            lambda w, X, y: X.T @ ((sigmoid(X @ w) - y) / slope(X @ w)) / len(y),
            "you use the derivative for p. The chain rule must also pass through the sigmoid.",
            name="left out the sigmoid's derivative",
        ),
        Mistake(
            lambda w, X, y: sigmoid(X @ w) - y,
            "that is the derivative for each logit. Use the chain rule to get the gradient for "
            "`w`.",
            name="did not multiply by the features",
        ),
        Mistake(
            lambda w, X, y: np.mean(sigmoid(X @ w) - y),
            "that is only the bias's derivative. Each weight's also involves its own feature.",
            name="did not multiply by the features",
        ),
        Mistake(
            lambda w, X, y: np.mean(np.logaddexp(0, X @ w) - y * (X @ w)),
            "that is the loss. Return its gradient.",
            name="used the function in place of its derivative",
        ),
    ],
)


def confusion_counts(actual: Array, predicted: Array, n_classes: int) -> Array:
    return one_hot(actual, n_classes).T @ one_hot(predicted, n_classes)


CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    confusion_counts,
    [
        {"actual": np.array(actual), "predicted": np.array(predicted), "n_classes": k}
        for actual, predicted, k in [
            ([0, 0, 0, 1], [0, 1, 1, 1], 2),
            ([2, 0, 1, 2, 2], [2, 1, 1, 0, 0], 3),
            ([0, 1, 1], [1, 1, 1], 4),
            (np.arange(137) % 5, np.arange(137) ** 2 % 5, 6),
        ]
    ],
    [
        Mistake(
            lambda a, p, k: confusion_counts(a, p, k) > 0,
            "no count is above 1. `=` overwrites a count, and so does `+=` with arrays of "
            "indices that repeat. Add one example at a time.",
            name="wrote = in place of +=",
        ),
        Mistake(
            lambda a, p, k: np.diag(np.diag(confusion_counts(a, p, k))),
            "you count only the right answers. Each mistake has its own place too.",
            name="counted only the right answers",
        ),
        Mistake(
            lambda a, p, k: np.roll(confusion_counts(a, p, k), -1, axis=(0, 1)),
            "each count is one row and one column too early. The classes are numbered from 0.",
            name="counted classes from 1",
        ),
        Mistake(
            lambda a, p, k: np.outer(np.bincount(a, minlength=k), np.bincount(p, minlength=k)),
            "you pair every actual class with every prediction. One loop should go through both "
            "together.",
            name="paired every example with every other",
        ),
        Mistake(
            lambda a, p, k: confusion_counts(a[range(k)], p[range(k)], k),
            "you count only the first `n_classes` examples. What should your loop run over?",
            name="looped over the classes",
        ),
    ],
)


# The tasks in the lesson.


# Problem set 05 adds the penalty to these two, so the mistakes that they share take `l2`.
EXTREME = {
    "theta": np.array([[0.0, 0.0], [1.0, 2.0]]),
    "X": add_bias([1000, -2000, 1]),
    "Y": one_hot([0, 1, 1], 2),
}
MISTAKES_WITH_LARGE_LOGITS = [
    Mistake(
        lambda t, X, Y, l2=0: l2_penalty(t, l2) - np.sum(Y * np.log(softmax(X @ t))) / len(X),
        "your function is right until the logits are so far apart that you get NaN or "
        "infinity. Subtract each row's maximum, and simplify the log of softmax by hand "
        "before you write it as code.",
        sign=lambda got, want: want > 100 and not np.isfinite(got),
        name="let exp overflow",
    ),
    Mistake(
        lambda t, X, Y, l2=0: (
            l2_penalty(t, l2) - np.sum(Y * np.log(softmax(X @ t) + 1e-7)) / len(X)
        ),
        "a very wrong prediction gets too small a loss. Do you clip p, or add a small number "
        "to it? Simplify the log of softmax by hand instead.",
        sign=lambda got, want: want > 100 and got < 0.9 * want,
        name="limited the size of the loss",
    ),
]
LEFT_OUT_SOFTMAX = Mistake(
    lambda t, X, Y, l2=0: X.T @ (X @ t - Y) / len(X) + l2_penalty_gradient(t, l2),
    "you compare Y with the logits. What should they go through first?",
    name="left out softmax",
)
LATER_CASES = [*CLASSES, EXTREME, *cases("theta X Y", ([[-1000, -1001]], [[1]], [[0, 1]]))]

SOFTMAX_LOSS = Exercise(
    "softmax_loss",
    cross_entropy,
    cases("theta X Y", ([[0, 0]], [[1]], [[1, 0]])) + LATER_CASES,
    MISTAKES_WITH_LARGE_LOGITS,
    forbidden=[cross_entropy],
)

SOFTMAX_GRADIENT = Exercise(
    "softmax_gradient",
    cross_entropy_gradient,
    cases("theta X Y", ([[0, 0], [0, 0]], [[1, 2]], [[1, 0]])) + LATER_CASES,
    [
        LEFT_OUT_SOFTMAX,
        Mistake(
            lambda t, X, Y: X.T @ (softmax((X @ t).T).T - Y) / len(X),
            "your probabilities add up to 1 down each column. Give softmax a row for each example.",
            name="normalised the columns",
        ),
    ],
    forbidden=[cross_entropy_gradient],
)
