"""Print the tables of docs/benchmark.md. Run it as `python -m tools.benchmark`."""

import platform
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from itertools import product
from timeit import timeit

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from helpers import (
    Array,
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
        if name != "tutorials" or len(times[name]) < 1:  # far too slow to need a second look
            times[name].append(1000 * timeit(job, number=1))
    return {name: min(taken) for name, taken in times.items()}


def peak_megabytes(job: Callable) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(cells: Iterable[object], header: bool = False) -> None:
    cells = list(cells)
    print("\n" * header + "| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|" + "---|" * len(cells))


def compare_loops() -> None:
    row(["model", "rows", "batch", *CONTENDERS, "descend ÷ bare"], header=True)
    for model, m, size in product(["line", "softmax"], [20_000, 200_000], [None, 32, 1]):
        task = make_task(model, m, size)
        np.testing.assert_allclose(course(task), bare(task), atol=1e-9)
        jobs = {
            k: partial(f, task) for k, f in CONTENDERS.items() if k != "scikit-learn" or size == 1
        }
        ms = fastest(dict(jobs), rounds=9 if m == 20_000 else 3)
        task.epochs = min(task.epochs, 2)  # tracing is slow, and later epochs repeat the second
        cells = [
            f"{ms[k]:.0f} ({peak_megabytes(jobs[k]):.1f})" if k in jobs else "–" for k in CONTENDERS
        ]
        row([model, f"{m:,}", size or "all", *cells, f"{ms['descend'] / ms['bare']:.2f}"])


def lbfgs_within(error: float, X: Array, y: Array, C: float, truth: Array) -> Callable:
    """A job that fits L-BFGS with the loosest tolerance that comes within `error` of `truth`."""
    for tol in 10 ** np.arange(-4, -12, -0.5):
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, tol=tol, max_iter=10_000))
        if np.abs(model.fit(X, y).predict_proba(X) - truth).max() <= error:
            return partial(model.fit, X, y)
    raise RuntimeError(f"L-BFGS never came within {error}.")


def compare_default_fits() -> None:
    row(["data", "default fit", "its error", "L-BFGS to 1e-5", "L-BFGS to 1e-4"], header=True)
    for name in ["iris", "wine", "digits"]:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        ours = SoftmaxClassifier().fit(X, y)
        C = 1 / (ours.l2 * len(y))
        exact = LogisticRegression(C=C, solver="newton-cg", tol=1e-12)
        truth = make_pipeline(StandardScaler(), exact).fit(X, y).predict_proba(X)
        theirs = {str(error): lbfgs_within(error, X, y, C, truth) for error in (1e-5, 1e-4)}
        ms = fastest({"ours": partial(ours.fit, X, y)} | theirs, rounds=15)
        error = np.abs(ours.predict_proba(X) - truth).max()
        cells = [f"{ms[key]:.1f} ({ms['ours'] / ms[key]:.1f}×)" for key in theirs]
        row([name, f"{ms['ours']:.1f}", f"{error:.0e}", *cells])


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
