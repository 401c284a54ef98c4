"""The lessons' explorers: each is a picture that follows its sliders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from ipywidgets import Checkbox, FloatSlider, IntSlider, SelectionSlider
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import plots
from helpers._checks import Array
from helpers.autotune import GrowingNesterov
from helpers.data import add_bias, one_hot, original_units, sorted_points, standardize
from helpers.descent import DivergenceError, Run, descend, early_stop
from helpers.explorer import Explorer
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    curvatures,
    half_mse,
    half_mse_gradient,
    softmax,
)
from helpers.plots.classes import petal_axes
from helpers.plots.style import COLOURS, METHOD_COLOURS, labelled, log_scale
from helpers.updates import decay

Drawing = tuple[str, Sequence[Artist]]


def line_by_hand() -> Explorer:
    """Move a line through the 20 points, and watch its place on the loss surface."""
    x, y = sorted_points()
    figure, (left, right) = _figure(2)
    plots.fit(x, y, ax=left)
    left.set(xlim=(0, 21), ylim=(-12, 42))
    plots.contours(add_bias(x), y, window=(-12.5, 12.5, -0.1, 3.1), ax=right)

    def draw(intercept: float, slope: float) -> Drawing:
        line = intercept + slope * x
        return f"loss {half_mse([intercept, slope], add_bias(x), y):.2f}", [
            left.vlines(x, y, line, color="grey", linewidth=1),
            *left.plot(x, line, color=COLOURS[0]),
            *right.plot(intercept, slope, "o", color=COLOURS[0], markersize=10),
        ]

    return Explorer(
        figure,
        draw,
        intercept=FloatSlider(8, min=-12, max=12, step=0.25, description="intercept"),
        slope=FloatSlider(0.5, min=0, max=3, step=0.01, description="slope"),
    )


def learning_rate() -> Explorer:
    """Push the rate past its limit on the 20 points, with and without standardising."""
    x, y = sorted_points()
    figure, (left, right) = _figure(2)
    plots.contours(add_bias(x), y, window=(-8, 4, -1, 4), ax=left)
    labelled(right, "updates", "loss").set(xlim=(0, 60), ylim=(0.4, 1e4))
    log_scale(right, "y")

    def draw(rate: float, scaled: bool) -> Drawing:
        X = add_bias(standardize(x, x) if scaled else x)
        run = _line_run(X, y, learning_rate=rate, max_epochs=60)
        path = original_units(run.path.T, x) if scaled else run.path.T
        ending = "diverging" if run.stopped == "diverged" else f"final loss {run.losses[-1]:.2f}"
        caption = f"rate {rate:g}: {ending}"
        return caption, _path_and_curve(left, path, right, run.losses, "batch")

    rates = [0.0003, 0.001, 0.003, 0.007, 0.01, 0.013, 0.0138, 0.0139, 0.0145, 0.03, 0.1, 0.3]
    return Explorer(
        figure,
        draw,
        rate=SelectionSlider(options=[*rates, 1, 1.5, 1.9, 2.1], value=0.013, description="rate"),
        scaled=Checkbox(False, description="standardise x"),
    )


def batches() -> Explorer:
    """Change the batch size, the shuffling and the decay on the 20 standardised points."""
    x, y = sorted_points()
    X = add_bias(standardize(x, x))
    lowest = half_mse(np.linalg.lstsq(X, y)[0], X, y)
    figure, (left, right) = _figure(2)
    plots.contours(X, y, window=(12.6, 14.6, 8, 9.5), ax=left)
    labelled(right, "epochs", "loss above the lowest")
    right.set(xlim=(0, 60), ylim=(1e-8, 1e3))
    log_scale(right, "y")

    def draw(size: int, shuffle: bool, decays: bool) -> Drawing:
        rate = decay(0.1, half_after=5) if decays else 0.1
        settings = {"batch_size": size, "shuffle": shuffle, "max_epochs": 60, "full_path": True}
        run = _line_run(X, y, learning_rate=rate, **settings)
        excess = np.maximum(run.losses - lowest, 1e-12)
        method = {1: "stochastic", len(y): "batch"}.get(size, "mini-batch")
        caption = f"{method}: {run.updates} updates, ending {excess[-1] / lowest:.2%} too high"
        return caption, _path_and_curve(left, run.path.T, right, excess, method)

    return Explorer(
        figure,
        draw,
        size=IntSlider(2, min=1, max=len(y), description="batch size"),
        shuffle=Checkbox(True, description="shuffle"),
        decays=Checkbox(False, description="decay the rate"),
    )


def l2_regions(petals: Array, labels: Array) -> Explorer:
    """Change the L2 strength and watch the decision regions."""
    # Centring makes training quick, and leaves the weights and so their penalty as they are.
    centre = petals.mean(axis=0)
    X, Y = add_bias(petals - centre), one_hot(labels, 3)
    figure, (ax,) = _figure(1)
    petal_axes(ax)

    def draw(l2: float) -> Drawing:
        problem = cross_entropy, cross_entropy_gradient, np.zeros((3, 3)), X, Y
        rate, update = 1 / (curvatures(X)[-1] / 2 + l2), GrowingNesterov()
        theta = descend(*problem, learning_rate=rate, update=update, l2=l2, tol=1e-6).theta
        p = softmax(X @ theta)
        sure, right = p.max(axis=1).mean(), np.mean(p.argmax(axis=1) == labels)
        raw = np.vstack([theta[0] - centre @ theta[1:], theta[1:]])
        caption = (
            f"l2 = {l2:g}: largest weight {np.abs(theta[1:]).max():.2f}, "
            f"{sure:.0%} sure on average, {right:.0%} right"
        )
        plots.regions(raw, petals, labels, ax=ax)
        return caption, [*ax.images, *ax.collections, ax.legend(loc="upper left")]

    strengths = [0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    return Explorer(
        figure,
        draw,
        l2=SelectionSlider(options=strengths, value=0.1, description="L2 strength"),
    )


def patience(run: Run) -> Explorer:
    """Replay early stopping on a run that recorded its validation loss to the end."""
    curve = run.validation_losses
    if not len(curve):
        raise ValueError("This run has no validation losses. Give descend validation=(X, y).")
    figure, (ax,) = _figure(1)
    labelled(ax, "epochs", "validation loss").plot(curve, color="silver")

    def draw(epochs: int) -> Drawing:
        stop, keep = early_stop(curve, epochs)
        ending = f"stops at epoch {stop}" if stop - keep == epochs else "never stops"
        return f"{ending}, keeps epoch {keep}, validation loss {curve[keep]:.3f}", [
            *ax.plot(curve[: stop + 1], color=COLOURS[0]),
            ax.axvline(stop, color="black", linestyle=":"),
            *ax.plot(keep, curve[keep], "o", color="black", markersize=9),
        ]

    return Explorer(
        figure,
        draw,
        epochs=IntSlider(1, min=1, max=max(len(curve) // 2, 3), description="patience"),
    )


def _figure(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10.5, 3.9), dpi=100)
    margins = {"left": 0.08, "right": 0.97, "bottom": 0.15, "top": 0.88, "wspace": 0.28}
    return figure, list(figure.subplots(1, count, squeeze=False, gridspec_kw=margins)[0])


def _line_run(X: Array, y: Array, **settings: Any) -> Run:
    try:
        return descend(half_mse, half_mse_gradient, [0, 0], X, y, **settings)
    except DivergenceError as error:
        return error.run


def _path_and_curve(left: Axes, path: Array, right: Axes, curve: Array, method: str) -> list:
    colour = METHOD_COLOURS[method]
    return [*left.plot(*path, ".-", color=colour, linewidth=1), *right.plot(curve, color=colour)]
