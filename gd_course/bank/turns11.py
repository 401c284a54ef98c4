"""The tasks in lesson 11."""

import numpy as np

from gd_course.bank.common import short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.autodiff import logsumexp

numbers = short_numbers(seed=111)


def forward_pass(X: Array, W1: Array, b1: Array, W2: Array, b2: Array) -> tuple[Array, Array]:
    H = np.tanh(X @ W1 + b1)
    return H, H @ W2 + b2


FORWARD_PASS = Exercise(
    "forward_pass",
    forward_pass,
    [
        {"X": np.array([[2]]), "W1": np.array([[1, 5]]), "b1": np.array([-2, 10])}
        | {"W2": np.array([[7, 8], [3, 4]]), "b2": np.array([1, -1])},
        {"X": numbers(5, 2), "W1": numbers(2, 4) / 4, "b1": numbers(4) / 4}
        | {"W2": 50 * numbers(4, 3), "b2": numbers(3)},
    ],
    [
        Mistake(
            lambda X, W1, b1, W2, b2: (H := np.tanh(X @ W1) + b1, H @ W2 + b2),
            "you add the bias after tanh. It is part of the pre-activation.",
            name="added the bias after the activation",
        ),
        Mistake(
            lambda X, W1, b1, W2, b2: (H := np.tanh(X @ W1 + b1), np.tanh(H @ W2 + b2)),
            "you apply tanh to the logits too. The output layer has no activation function.",
            name="applied tanh to the logits",
        ),
    ],
    parts=("H", "logits"),
)


def loss_from_logits(s: Array, labels: Array) -> float:
    return np.mean(logsumexp(s, axis=1) - s[np.arange(len(s)), labels])


LOSS_FROM_LOGITS = Exercise(
    "loss_from_logits",
    loss_from_logits,
    [{"s": np.array([[0.0, 0], [20, 0]]), "labels": np.array([0, 1])}]
    + [{"s": numbers(4, 3) + shift, "labels": np.array([2, 0, 1, 2])} for shift in (0, -5, 1000)],
    [
        Mistake(
            lambda s, labels: np.mean(logsumexp(s) - s[np.arange(len(s)), labels]),
            "you take one `logsumexp` of the whole matrix. Take one for each row.",
            name="left out the axis",
        ),
        Mistake(
            lambda s, labels: np.mean(logsumexp(s, axis=1)) - np.mean(s[:, labels]),
            "`s[:, labels]` takes whole columns. Take one entry from each row.",
            name="took whole columns",
        ),
    ],
)
