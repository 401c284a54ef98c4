"""The estimators with their defaults, and a small network, against scikit-learn's."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import Adam, Array, LinearRegressor, SoftmaxClassifier, data, descend, one_hot
from helpers.autodiff import grad, logsumexp, relu
from tools.benchmark.contenders import random_scores
from tools.benchmark.timing import fastest, header, row


def random_classes(m: int, classes: int) -> tuple[Array, Array]:
    features, scores = random_scores(m)
    return features, scores[:, :classes].argmax(axis=1)


def long_tail(m: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 2, m)
    return x[:, np.newaxis], np.log(x) + rng.normal(0, 0.3, m) > 0


def compare_classifiers() -> None:
    tables = {
        "iris": data.iris_flowers(),
        "wine": data.wine_samples(),
        "breast cancer": load_breast_cancer(return_X_y=True),
        "digits": data.digit_images(),
        "random, 5 classes": random_classes(20_000, 5),
        "random, 5 classes, large": random_classes(100_000, 5),
        "random, 2 classes, large": random_classes(100_000, 2),
        "one long-tailed feature": long_tail(20_000),
    }
    columns = ["scikit-learn, same error", "ratio", "scikit-learn, error 1e-5", "ratio"]
    header("data", "size", "our error", "ours", *columns)
    for name, (X, y) in tables.items():
        row([name, size_of(X), *compare_classifier(X, y)])


def compare_classifier(X: Array, y: Array) -> list[str]:
    ours = SoftmaxClassifier().fit(X, y)
    C = (2 if len(ours.classes_) == 2 else 1) / (ours.l2_ * len(y))

    def logistic(**settings: Any) -> Any:
        return make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=9999, **settings))

    truth = logistic(solver="newton-cg", tol=1e-12).fit(X, y).predict_proba(X)

    def error_of(model: Any) -> float:
        return np.abs(model.predict_proba(X) - truth).max()

    def within(error: float) -> Callable:
        """L-BFGS with the loosest tolerance that is this accurate, or else the tightest."""
        for tol in 10 ** np.arange(-4, -12, -0.5):
            model = logistic(tol=tol).fit(X, y)
            if error_of(model) <= error:
                break
        return partial(model.fit, X, y)

    jobs = {"same": within(error_of(ours)), "1e-5": within(1e-5)}
    jobs["ours"] = partial(ours.fit, X, y)
    ms = fastest(jobs, rounds=3 if len(X) > 10_000 else 15)
    cells = [f"{error_of(ours):.0e}", f"{ms['ours']:.1f}"]
    for theirs in ms["same"], ms["1e-5"]:
        cells += [f"{theirs:.1f}", f"{ms['ours'] / theirs:.1f}"]
    return cells


def compare_regressors() -> None:
    header("size", "LinearRegressor", "LinearRegression", "ratio")
    for m in 150, 20_000, 100_000:
        X, scores = random_scores(m)
        fits = [
            partial(kind().fit, X, scores[:, 0]) for kind in (LinearRegressor, LinearRegression)
        ]
        compare(size_of(X), *fits)


def network_loss(theta: Any, X: Array, Y: Array, hidden: int) -> Any:
    """The cross-entropy of a network with one hidden layer, whose parameters are in one vector."""
    inputs, classes = X.shape[1], Y.shape[1]
    ends = np.cumsum([inputs * hidden, hidden, hidden * classes])
    W1, b1 = theta[: ends[0]].reshape(inputs, hidden), theta[ends[0] : ends[1]]
    W2, b2 = theta[ends[1] : ends[2]].reshape(hidden, classes), theta[ends[2] :]
    scores = relu(X @ W1 + b1) @ W2 + b2
    return (logsumexp(scores, axis=1).sum() - (Y * scores).sum()) / len(X)


def compare_networks() -> None:
    header("network", "ours", "MLPClassifier", "ratio")
    for (X, y), hidden in (data.two_moons(200, 0.15), 8), (data.digit_images(), 32):
        inputs, classes = X.shape[1], y.max() + 1
        size = (inputs + 1) * hidden + (hidden + 1) * classes
        start = np.random.default_rng(0).normal(0, 0.1, size)
        loss = partial(network_loss, hidden=hidden)
        problem = loss, grad(loss), start, X, one_hot(y, classes)
        settings: dict = {"learning_rate": 0.01, "batch_size": 50, "max_epochs": 20}
        ours = partial(descend, *problem, update=Adam(), **settings)
        theirs = MLPClassifier(
            [hidden], learning_rate_init=0.01, batch_size=50, max_iter=20, n_iter_no_change=20
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            compare(f"{inputs}-{hidden}-{classes}", ours, partial(theirs.fit, X, y))


def compare(name: str, ours: Callable, theirs: Callable) -> None:
    ms = fastest({"ours": ours, "theirs": theirs}, rounds=9)
    row([name, f"{ms['ours']:.1f}", f"{ms['theirs']:.1f}", f"{ms['ours'] / ms['theirs']:.1f}"])


def size_of(X: Array) -> str:
    return f"{len(X):,} × {X.shape[1]}"
