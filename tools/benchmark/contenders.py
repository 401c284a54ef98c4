"""The loops that are compared. Each takes the same task and makes the same number of updates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from mlxtend.classifier import SoftmaxRegression
from mlxtend.regressor import LinearRegression
from sklearn.linear_model import SGDClassifier, SGDRegressor

import helpers
from helpers import Array, add_bias, one_hot
from tools.benchmark.timing import fastest, header, row

RATE, ROWS = 0.001, 20_000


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


def random_scores(m: int) -> tuple[Array, Array]:
    """20 random features, and five noisy linear functions of them."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(m, 20))
    return features, features @ rng.normal(size=(20, 5)) + rng.normal(size=(m, 5))


def make_task(model: str, size: int | None) -> Task:
    features, scores = random_scores(ROWS)
    y = scores.argmax(axis=1) if model == "softmax" else scores[:, 0].copy()
    Y = one_hot(y, 5) if model == "softmax" else y
    epochs = {None: 20, 32: 5, 1: 1}[size]
    return Task(features, add_bias(features), y, Y, size or ROWS, epochs)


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
                scores = np.asfortranarray(A @ theta)
                powers = np.exp(scores - scores.max(axis=1, keepdims=True))
                errors = powers / powers.sum(axis=1, keepdims=True) - B
            else:
                errors = A @ theta - B
            theta = theta - RATE / len(A) * (A.T @ errors)
        if classes:
            scores = np.asfortranarray(X @ theta)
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


def compare_loops() -> None:
    header("model", "batch", *CONTENDERS, "descend ÷ bare")
    for model, size in product(["line", "softmax"], [None, 32, 1]):
        task = make_task(model, size)
        np.testing.assert_allclose(course(task), bare(task), atol=1e-9)
        jobs = {name: partial(loop, task) for name, loop in CONTENDERS.items()}
        if size != 1:
            del jobs["scikit-learn"]  # it takes only single rows
        ms = fastest(jobs, rounds=5)
        cells = [f"{ms[name]:.0f}" if name in ms else "–" for name in CONTENDERS]
        row([model, size or "all", *cells, f"{ms['descend'] / ms['bare']:.2f}"])
