"""Print the tables of docs/benchmark.md. Run it as `python -m tools.benchmark`."""

import platform
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from itertools import product
from timeit import timeit

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from helpers import (
    Array,
    LinearRegressor,
    SoftmaxClassifier,
    add_bias,
    descend,
    half_mse,
    half_mse_gradient,
    one_hot,
    widgets,
)
from helpers.data import iris_petals, sorted_points
from tools.benchmark.contenders import CONTENDERS, Task, bare, course

ROWS = 20_000


def make_task(model: str, m: int, size: int | None) -> Task:
    rng = np.random.default_rng(0)
    features = rng.normal(size=(m, 20))
    scores = features @ rng.normal(size=(20, 5)) + rng.normal(size=(m, 5))
    y = scores.argmax(axis=1) if model == "softmax" else scores[:, 0].copy()
    Y = one_hot(y, 5) if model == "softmax" else y
    epochs = {None: 20, 32: 5, 1: 1}[size]
    return Task(features, add_bias(features), y, Y, size or m, epochs)


def fastest(jobs: dict[str, Callable], rounds: int) -> dict[str, float]:
    """Milliseconds for each job. They take turns, so that a busy spell slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _, (name, job) in product(range(rounds), jobs.items()):
        times[name].append(1000 * timeit(job, number=1))
    return {name: min(taken) for name, taken in times.items()}


def row(cells: Iterable[object], header: bool = False) -> None:
    cells = list(cells)
    print("\n" * header + "| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|" + "---|" * len(cells))


def compare_loops() -> None:
    row(["model", "batch", *CONTENDERS, "descend ÷ bare"], header=True)
    for model, size in product(["line", "softmax"], [None, 32, 1]):
        task = make_task(model, ROWS, size)
        np.testing.assert_allclose(course(task), bare(task), atol=1e-9)
        jobs = {
            k: partial(f, task) for k, f in CONTENDERS.items() if k != "scikit-learn" or size == 1
        }
        ms = fastest(dict(jobs), rounds=9)
        cells = [f"{ms[k]:.0f}" if k in jobs else "–" for k in CONTENDERS]
        row([model, size or "all", *cells, f"{ms['descend'] / ms['bare']:.2f}"])


def lbfgs_within(error: float, X: Array, y: Array, C: float, truth: Array) -> Callable:
    """A job that fits L-BFGS with the loosest tolerance that comes within `error` of `truth`."""
    for tol in 10 ** np.arange(-4, -12, -0.5):
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, tol=tol, max_iter=10_000))
        if np.abs(model.fit(X, y).predict_proba(X) - truth).max() <= error:
            return partial(model.fit, X, y)
    raise RuntimeError(f"L-BFGS never came within {error}.")


def compare_default_fits() -> None:
    row(["data", "ours", "scikit-learn", "ratio"], header=True)

    def compare(name: str, ours: Callable, theirs: Callable) -> None:
        ms = fastest({"ours": ours, "theirs": theirs}, rounds=15)
        row([name, f"{ms['ours']:.1f}", f"{ms['theirs']:.1f}", f"{ms['ours'] / ms['theirs']:.1f}"])

    for name in ["iris", "wine", "digits"]:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        ours = SoftmaxClassifier().fit(X, y)
        C = 1 / (ours.l2 * len(y))
        exact = LogisticRegression(C=C, solver="newton-cg", tol=1e-12)
        truth = make_pipeline(StandardScaler(), exact).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(ours.predict_proba(X), truth, atol=1e-5, rtol=0)
        compare(name, partial(ours.fit, X, y), lbfgs_within(1e-5, X, y, C, truth))
    task = make_task("line", ROWS, None)
    fits = [partial(k().fit, task.features, task.y) for k in (LinearRegressor, LinearRegression)]
    compare(f"a line, {ROWS:,} × 20", *fits)


def time_imports() -> None:
    row(["import", "time"], header=True)
    commands = {name: [sys.executable, "-c", f"import {name}"] for name in ["numpy", "helpers"]}
    ms = fastest({name: partial(subprocess.run, line) for name, line in commands.items()}, 15)
    for name, taken in ms.items():
        row([name, f"{taken:.0f}"])


def time_explorers() -> None:
    row(["explorer", "slowest redraw"], header=True)
    x, y = sorted_points()
    line = half_mse, half_mse_gradient, [1, 1], add_bias(x), y
    run = descend(*line, learning_rate=0.01, max_epochs=60, validation=line[3:], patience=None)
    explorers = {
        "line_by_hand": widgets.line_by_hand(),
        "learning_rate": widgets.learning_rate(),
        "batches": widgets.batches(),
        "l2_regions": widgets.l2_regions(*iris_petals()),
        "patience": widgets.patience(run),
    }
    for name, explorer in explorers.items():
        slider, times = next(iter(explorer.controls.values())), []
        for value in getattr(slider, "options", None) or [slider.min, slider.value, slider.max]:
            slider.value = value
            times.append(fastest({name: explorer.redraw}, rounds=5)[name])
        row([name, f"{max(times):.0f}"])


if __name__ == "__main__":
    packages = [f"{name} {version(name)}" for name in ["numpy", "scikit-learn", "mlxtend"]]
    print(platform.machine(), "Python", platform.python_version(), *packages)
    with threadpool_limits(1):
        compare_default_fits()
        time_explorers()
        compare_loops()
        time_imports()
