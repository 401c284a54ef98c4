"""The loops that are compared. Each takes the same task and makes the same number of updates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from mlxtend.classifier import SoftmaxRegression
from mlxtend.regressor import LinearRegression
from sklearn.linear_model import SGDClassifier, SGDRegressor

import helpers
from helpers import Array

RATE = 0.001


@dataclass
class Task:
    """One problem, in each of the forms that the contenders need."""

    features: Array
    X: Array  # with the column of ones
    y: Array  # numbers, or labels
    Y: Array  # numbers, or one-hot rows
    size: int
    epochs: int

    @property
    def classes(self) -> bool:
        return self.Y.ndim == 2

    @property
    def start(self) -> Array:
        return np.zeros(self.X.shape[1:] + self.Y.shape[1:])


def course(task: Task) -> Array:
    line = helpers.half_mse, helpers.half_mse_gradient
    classes = helpers.cross_entropy, helpers.cross_entropy_gradient
    loss, gradient = classes if task.classes else line
    problem = loss, gradient, task.start, task.X, task.Y
    run = helpers.descend(
        *problem, learning_rate=RATE, batch_size=task.size, max_epochs=task.epochs
    )
    return run.theta


def bare(task: Task) -> Array:
    """The same arithmetic as the helpers, inline and with no checks. It records the loss too."""
    X, Y, size, classes, m = task.X, task.Y, task.size, task.classes, len(task.X)
    theta, rng, losses = task.start, np.random.default_rng(0), []
    for _ in range(task.epochs):
        order = rng.permutation(m) if size < m else None
        for first in range(0, m, size):
            if order is None:
                A, B = X, Y
            else:
                rows = order[first : first + size]
                A, B = X[rows], Y[rows]
            if classes:
                scores = A @ theta
                powers = np.exp(scores - scores.max(axis=1, keepdims=True))
                errors = powers / powers.sum(axis=1, keepdims=True) - B
            else:
                errors = A @ theta - B
            theta = theta - RATE / len(A) * (A.T @ errors)
        if classes:
            scores = X @ theta
            scores = scores - scores.max(axis=1, keepdims=True)
            losses.append(-(Y * (scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))).sum())
        else:
            errors = X @ theta - Y
            losses.append(errors @ errors)
    return theta


def mlxtend(task: Task) -> object:
    # It sums the gradient over a batch, so its rate is divided by the batch size.
    settings = {"eta": RATE / task.size, "epochs": task.epochs, "random_seed": 0}
    model = SoftmaxRegression if task.classes else partial(LinearRegression, method="sgd")
    return model(minibatches=len(task.X) // task.size, **settings).fit(task.features, task.y)


def scikit_learn(task: Task) -> object:
    model = partial(SGDClassifier, loss="log_loss") if task.classes else SGDRegressor
    settings = {"penalty": None, "learning_rate": "constant", "eta0": RATE, "tol": None}
    return model(max_iter=task.epochs, random_state=0, **settings).fit(task.features, task.y)


CONTENDERS: dict[str, Callable[[Task], object]] = {
    "descend": course,
    "bare": bare,
    "mlxtend": mlxtend,
    "scikit-learn": scikit_learn,
}
