"""Lesson 04's tasks: the cross-entropy and its gradient, before there is a penalty."""

import numpy as np

from gd_course.bank.common import CLASSES
from gd_course.checking.declaration import Case, Exercise, Mistake
from helpers._checks import Array
from helpers.models import cross_entropy, cross_entropy_gradient, softmax


def case(theta: list, X: list, Y: list) -> Case:
    return {"theta": np.array(theta, float), "X": np.array(X, float), "Y": np.array(Y, float)}


LATER_CASES = [
    case([[0, 0], [1, -1]], [[1, 0], [1, 1], [1, -2]], [[1, 0], [0, 1], [0, 1]]),
    *CLASSES,
    case([[-1000, -1001]], [[1]], [[0, 1]]),
    case([[0, 0], [1, 2]], [[1, 1000], [1, -2000], [1, 1]], [[1, 0], [1, 0], [0, 1]]),
]


def softmax_loss(theta: Array, X: Array, Y: Array) -> float:
    return cross_entropy(theta, X, Y)


SOFTMAX_LOSS = Exercise(
    "softmax_loss",
    softmax_loss,
    [case([[0, 0]], [[1]], [[1, 0]]), *LATER_CASES],
    [
        Mistake(
            lambda t, X, Y: -np.sum(Y * np.log(softmax(X @ t) + 1e-7)) / len(X),
            "a very wrong answer costs too little. Does a small number added to p, or a clip, "
            "put a ceiling on your loss? Take the log of softmax on paper.",
            sign=lambda got, want: want > 100 and got < 0.9 * want,
            name="put a ceiling on the loss",
        ),
        Mistake(
            lambda t, X, Y: -np.sum(Y * np.log(softmax(X @ t))) / len(X),
            "right, until the logits are large and you get NaN or infinity. Subtract each row's "
            "largest logit, and use the formula for log p.",
            sign=lambda got, want: not np.isfinite(got),
            name="let exp overflow",
        ),
    ],
    forbidden=[cross_entropy],
)


def softmax_gradient(theta: Array, X: Array, Y: Array) -> Array:
    return cross_entropy_gradient(theta, X, Y)


SOFTMAX_GRADIENT = Exercise(
    "softmax_gradient",
    softmax_gradient,
    [case([[0, 0], [0, 0]], [[1, 2]], [[1, 0]]), *LATER_CASES],
    [
        Mistake(
            lambda t, X, Y: X.T @ (X @ t - Y) / len(X),
            "you compare Y with the logits. What should they go through first?",
            name="left out softmax",
        ),
        Mistake(
            lambda t, X, Y: X.T @ (softmax((X @ t).T).T - Y) / len(X),
            "your probabilities add up to 1 down each column. Give softmax a row for each example.",
            name="normalised the columns",
        ),
    ],
    forbidden=[cross_entropy_gradient],
)
