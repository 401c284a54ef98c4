"""The lessons' explorers: each is a picture that follows its sliders.

Each takes your own points or function in place of the lesson's.
"""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Checkbox, FloatSlider, IntSlider, SelectionSlider
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import plots
from helpers._checks import Array
from helpers._course import _
from helpers.autotune import GrowingNesterov
from helpers.data import add_bias, one_hot, original_units, sorted_points, standardize
from helpers.descent import descend, early_stop
from helpers.divergence import DivergenceError
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    half_mse,
    half_mse_gradient,
    numerical_gradient,
    softmax,
    stable_rate,
)
from helpers.plots.classes import tint
from helpers.plots.explorer import Drawing, Explorer, backdrop
from helpers.plots.maps import Window, span_around, trail, window_around
from helpers.plots.marks import line
from helpers.plots.style import COLOURS, labelled, line_styles, log_scale
from helpers.run import Run
from helpers.updates import Momentum, decay


def hops(
    loss: Callable[[float], float],
    start: float,
    span: tuple[float, float],
    rates: Sequence[float],
    name: str = "θ",
) -> Explorer:
    """Change the rate, and watch eight updates on any loss of one parameter."""
    runs = {r: _run_without_data(loss, start, learning_rate=r, max_epochs=8) for r in rates}
    # The picture holds the start, and every place that a run visits without climbing above it.
    visited = np.concatenate([run.path[run.losses <= run.losses[0]] for run in runs.values()])
    figure, (ax,) = backdrop(1)
    plots.hops(loss, [], span_around(span, visited), name, ax=ax)

    def draw(rate: float) -> Drawing:
        run = runs[rate]
        words = _("learning rate {:g}: the loss goes from {:.2f} to {:.2f}")
        caption = words.format(rate, run.losses[0], run.losses[-1])
        return caption, trail(ax, "plain", np.column_stack([run.path, run.losses]))

    return Explorer(figure, draw, rate=_choice(_("learning rate"), rates, rates[0]))


def line_by_hand(x: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Move a line through the points, and watch its place on the map of the loss."""
    x, y, best = _points(x, y)
    # How far each slider reaches on both sides of the best line, and a round step for it.
    slope_reach = (np.ptp(y) or 1) / np.ptp(x)
    reach = np.array([slope_reach * max(abs(x.mean()), np.ptp(x) / 2), slope_reach])
    step = 10 ** np.floor(np.log10(reach / 50))
    low, high, first = np.round((best + reach * [[-1, -1], [1, 1], [0.25, -0.6]]) / step) * step
    figure, (left, right) = backdrop(2)
    plots.fit(x, y, ax=left)
    left.margins(y=0.5)
    plots.contours(add_bias(x), y, window=(low[0], high[0], low[1], high[1]), ax=right, log=True)

    def draw(intercept: float, slope: float) -> Drawing:
        predictions = intercept + slope * x
        return _("loss {:.2f}").format(half_mse([intercept, slope], add_bias(x), y)), [
            left.vlines(x, y, predictions, color="grey", linewidth=1),
            *left.plot(x, predictions, color=COLOURS[0]),
            *right.plot(intercept, slope, "o", color=COLOURS[0], markersize=10),
        ]

    sliders = {
        name: FloatSlider(first[i], min=low[i], max=high[i], step=step[i], description=label)
        for i, (name, label) in enumerate([("intercept", _("intercept")), ("slope", _("slope"))])
    }
    return Explorer(figure, draw, **sliders)


def learning_rate(x: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Push the rate past its limit, with and without standardising."""
    x, y, best = _points(x, y)
    start, limit = np.zeros(2), stable_rate(add_bias(x))
    overshoot = -limit * half_mse_gradient(start, add_bias(x), y)
    figure, (left, right) = backdrop(2)
    window = window_around(start, best, overshoot)
    plots.contours(add_bias(x), y, window=window, ax=left, log=True)
    _loss_axes(right, _("loss"), 60, half_mse(best, add_bias(x), y) / 2, 50 * np.mean(y**2))

    def draw(rate: float, scaled: bool) -> Drawing:
        X = add_bias(standardize(x, x) if scaled else x)
        run = _run(half_mse, half_mse_gradient, start, X, y, learning_rate=rate, max_epochs=60)
        path = original_units(run.path.T, x).T if scaled else run.path
        final = _("final loss {:.2f}").format(run.losses[-1])
        ending = _("diverging") if rate > stable_rate(X) else final
        caption = _("learning rate {:g}: {}").format(rate, ending)
        return caption, _both(left, path, right, run.losses, "plain")

    near = [float(f"{share * limit:.3g}") for share in (0.05, 0.2, 0.5, 0.7, 0.9, 0.99, 1.01, 1.1)]
    rates = _choice(_("learning rate"), sorted({*near, 0.5, 1, 1.5, 1.9, 2.1}), near[4])
    scaled = Checkbox(False, description=_("standardise x"))
    return Explorer(figure, draw, rate=rates, scaled=scaled)


def batches(x: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Change the batch size, the shuffling and the decay. Every run gets 600 updates."""
    x, y, _best = _points(x, y)
    X = add_bias(standardize(x, x))
    best = np.linalg.lstsq(X, y)[0]
    lowest = max(half_mse(best, X, y), 1e-9 * np.mean(y**2))
    figure, (left, right) = backdrop(2)
    a, b = best
    reach = np.sqrt(lowest)
    plots.contours(X, y, window=(a - reach, a + reach, b - reach, b + reach), ax=left, equal=True)
    _loss_axes(right, _("loss above the minimum"), 600, 1e-7 * lowest, np.mean(y**2))

    def draw(size: int, shuffle: bool, decays: bool) -> Drawing:
        per_epoch = math.ceil(len(y) / size)
        run = _run(
            *(half_mse, half_mse_gradient, [0, 0], X, y),
            learning_rate=decay(0.1, half_after=60 / per_epoch) if decays else 0.1,
            batch_size=size,
            shuffle=shuffle,
            max_epochs=math.ceil(600 / per_epoch),
            full_path=True,
        )
        path = run.path[:601]
        excess = np.sum((path - best) ** 2, axis=1) / 2  # on a round bowl of curvature 1
        floor = excess[-200:].mean() / lowest
        method = {1: _("stochastic"), len(y): _("full batch")}.get(size, _("mini-batch"))
        caption = _("{}: the last 200 updates average {:.3%} above the minimum")
        drawn = _both(left, path, right, np.maximum(excess, 1e-8 * lowest), method)
        return caption.format(method, floor), drawn

    return Explorer(
        figure,
        draw,
        size=IntSlider(2, min=1, max=len(y), description=_("batch size")),
        shuffle=Checkbox(True, description=_("shuffle the examples")),
        decays=Checkbox(False, description=_("decay the learning rate")),
    )


def momentum(
    loss: Callable[[Array], float], start: ArrayLike, window: Window, rates: Sequence[float]
) -> Explorer:
    """Change momentum's rate and β, for 60 updates on any loss of two parameters."""
    figure, (left, right) = backdrop(2)
    across, down = np.asarray(start)
    window = (*span_around(window[:2], across), *span_around(window[2:], down))
    plots.landscape(loss, window, ax=left)
    runs = [
        _run_without_data(loss, start, learning_rate=r, update=Momentum(0.7), max_epochs=200)
        for r in rates
    ]
    lowest = min(np.nanmin(run.losses) for run in runs)
    drop = runs[0].losses[0] - lowest
    if drop == 0:  # the start is already the minimum
        drop = 1.0
    _loss_axes(right, _("loss above the lowest found"), 60, 1e-6 * drop, 100 * drop)

    def draw(rate: float, beta: float) -> Drawing:
        run = _run_without_data(
            loss, start, learning_rate=rate, update=Momentum(beta), max_epochs=60
        )
        final = _("final loss {:.3f}").format(run.losses[-1])
        ending = _("diverging") if run.stopped == "diverged" else final
        excess = np.maximum(run.losses - lowest, 1e-7 * drop)
        drawn = _both(left, run.path, right, excess, "momentum" if beta else "plain")
        return _("learning rate {:g}, β {:g}: {}").format(rate, beta, ending), drawn

    betas = _choice("β", [0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99], 0)
    return Explorer(
        figure, draw, rate=_choice(_("learning rate"), rates, rates[len(rates) // 2]), beta=betas
    )


def l2_regions(petals: Any, labels: ArrayLike, **naming: Any) -> Explorer:
    """Change the L2 strength, and watch the decision regions for any two features."""
    figure, (ax,) = backdrop(1)
    regions = _regions(ax, petals, labels, **naming)
    classes, codes = np.unique(labels, return_inverse=True)
    # Descend on standardised features, with the penalty that the raw weights would have.
    features = np.asarray(petals, float)
    X, Y = add_bias(standardize(features, features)), one_hot(codes, len(classes))
    problem = cross_entropy, cross_entropy_gradient, np.zeros((3, len(classes))), X, Y

    def draw(l2: float) -> Drawing:
        strengths = l2 / features.var(axis=0)[:, None]
        settings: dict = {"l2": strengths, "learning_rate": 1 / (1 + strengths.max()), "tol": 1e-6}
        theta = descend(*problem, update=GrowingNesterov(), **settings).theta
        p, raw = softmax(X @ theta), original_units(theta, features)
        confidence, accuracy = p.max(axis=1).mean(), np.mean(p.argmax(axis=1) == codes)
        caption = _("l2 = {:g}: largest weight {:.1f}, mean confidence {:.0%}, accuracy {:.0%}")
        return caption.format(l2, np.abs(raw[1:]).max(), confidence, accuracy), regions(raw)

    strengths = [0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    return Explorer(figure, draw, l2=_choice(_("L2 strength"), strengths, 0.1))


def patience(run: Run) -> Explorer:
    """Replay early stopping on a run that recorded its validation loss to the end."""
    curve = run.validation_losses
    if not len(curve):
        raise ValueError(_("This run has no validation losses. Give descend validation=(X, y)."))
    figure, (ax,) = backdrop(1)
    labelled(ax, _("epochs"), _("validation loss")).plot(curve, color="silver")

    def draw(epochs: int) -> Drawing:
        stop, keep = early_stop(curve, epochs)
        ending = _("stops at epoch {}").format(stop) if stop - keep == epochs else _("never stops")
        return _("{}, keeps epoch {}, validation loss {:.3f}").format(ending, keep, curve[keep]), [
            *ax.plot(curve[: stop + 1], color=COLOURS[0]),
            ax.axvline(stop, color="black", linestyle=":"),
            *ax.plot(keep, curve[keep], "o", color="black", markersize=9),
        ]

    slider = IntSlider(1, min=1, max=max(len(curve) // 2, 3), description=_("patience"))
    return Explorer(figure, draw, epochs=slider)


def degree(x: Array, y: Array, fit: Callable[[int], Callable], error: Callable) -> Explorer:
    """Change the degree of the curve `fit(degree)`. `error(curve)` scores it on new points."""
    figure, (ax,) = backdrop(1)
    plots.fit(x, y, ax=ax)
    ax.margins(y=0.5)
    grid = np.linspace(np.min(x), np.max(x), 400)

    def draw(degree: int) -> Drawing:
        curve = fit(degree)
        own = np.mean((curve(x) - y) ** 2)
        caption = _("degree {}: training error {:.3f}, test error {:.3f}")
        drawn = ax.plot(grid, curve(grid), color=COLOURS[0])
        return caption.format(degree, own, error(curve)), drawn

    slider = IntSlider(1, min=1, max=min(len(x) - 1, 15), description=_("degree"))
    return Explorer(figure, draw, degree=slider)


def graph(steps: dict, calculate: Callable[..., tuple[dict, dict]], **inputs: float) -> Explorer:
    """Change the inputs of a graph. `calculate(**inputs)` gives its values and derivatives."""
    figure, (ax,) = backdrop(1)

    def draw(**chosen: float) -> Drawing:
        plots.graph(steps, *calculate(**chosen), ax=ax)
        return _("values above, derivatives below"), list(ax.texts)

    ax.set_axis_off()
    sliders = {
        k: FloatSlider(v, min=v - 4, max=v + 4, step=0.5, description=k) for k, v in inputs.items()
    }
    return Explorer(figure, draw, **sliders)


def training(model: Callable, run: Run, features: Array, labels: Array) -> Explorer:
    """Replay a classifier's run. `model(theta, features)` gives the probabilities."""
    figure, (left, right) = backdrop(2)
    regions = _regions(left, features, labels)
    plots.losses({_("loss"): run}, ax=right)

    def draw(epoch: int) -> Drawing:
        theta = run.path[epoch * (len(run.path) - 1) // max(run.epochs, 1)]
        accuracy = np.mean(model(theta, features).argmax(axis=1) == labels)
        dot = right.plot(epoch, run.losses[epoch], "o", color="black", markersize=9)
        drawn = regions(lambda grid: model(theta, grid))
        caption = _("epoch {}: accuracy {:.0%} on these points").format(epoch, accuracy)
        return caption, [*drawn, *dot]

    moments = sorted({0, *np.geomspace(1, run.epochs, 30).round().astype(int).tolist()})
    return Explorer(figure, draw, epoch=_choice(_("epoch"), moments, 0))


def curves(
    calculate: Callable[..., tuple[str, Sequence[Mapping[str, tuple]]]],
    frames: Sequence[Mapping[str, Any]],
    first: Mapping[str, Any] | None = None,
    labels: Sequence[str] = (),
    **choices: Sequence,
) -> Explorer:
    """Any curves that follow sliders. Each of `choices` is one slider's positions.

    `frames` holds each panel's settings for matplotlib's `ax.set`: its labels, limits and scales.
    `calculate(**positions)` gives a caption, and for each panel a dict of `label: (x, y)`.
    A slider starts at its first position, or at the one named in `first`.
    `labels` names the sliders, in order. Without it, each is named after its argument.
    """
    figure, axes = backdrop(len(frames))
    logs = ["".join(n for n in "xy" if frame.get(f"{n}scale") == "log") for frame in frames]
    for ax, frame, log in zip(axes, frames, logs):
        labelled(ax, "", "").set(**frame)
        log_scale(ax, log)

    def draw(**positions: Any) -> Drawing:
        caption, panels = calculate(**positions)
        drawn = []
        for ax, panel, log in zip(axes, panels, logs):
            for (x, y), style in zip(panel.values(), line_styles(panel)):
                if np.size(x) == 1:
                    style.update(marker="o", markersize=9, linestyle="")
                drawn += line(ax, np.ravel(x), np.ravel(y), log, **style)
            drawn.append(ax.legend())
        return caption, drawn

    labels = labels or [name.replace("_", " ") for name in choices]
    sliders = {
        name: _choice(label, options, (first or {}).get(name, options[0]))
        for label, (name, options) in zip(labels, choices.items(), strict=True)
    }
    return Explorer(figure, draw, **sliders)


def _regions(ax: Axes, features: Any, labels: ArrayLike, **naming: Any) -> Callable[[Any], list]:
    """Set up the axes, and return a function that draws a model's regions under the points."""
    plots.points(features, labels, ax=ax, **naming)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    drawn: list = [*ax.collections, ax.get_legend()]
    for artist in drawn:  # they must come after the regions
        artist.remove()

    def draw(model: Any) -> list:
        plots.points(features, labels, ax=ax, **naming)
        return [tint(model, ax), *ax.collections, ax.get_legend()]

    return draw


def _choice(description: str, options: Sequence, value: object) -> SelectionSlider:
    return SelectionSlider(options=list(options), value=value, description=description)


def _points(x: ArrayLike | None, y: ArrayLike | None) -> tuple[Array, Array, Array]:
    """The points, which are lesson 01's if none are given, and their best line."""
    if (x is None) != (y is None):
        raise ValueError(_("Give both x and y, or neither."))
    x, y = sorted_points() if x is None else (np.asarray(x, float), np.asarray(y, float))
    return x, y, np.linalg.lstsq(add_bias(x), y)[0]


def _run(*problem: Any, **settings: Any) -> Run:
    try:
        with warnings.catch_warnings(action="ignore"):  # the picture shows a high swing
            return descend(*problem, **settings)
    except DivergenceError as error:
        return error.run


def _run_without_data(loss: Callable, start: ArrayLike, **settings: Any) -> Run:
    """A run on a loss that needs no data."""

    def ignoring_data(theta: Array, X: Array, y: Array) -> float:
        return loss(theta)

    return _run(
        ignoring_data, partial(numerical_gradient, ignoring_data), start, [0], [0], **settings
    )


def _loss_axes(ax: Axes, name: str, updates: int, low: float, high: float) -> None:
    labelled(ax, _("updates"), name).set(xlim=(0, updates), ylim=(max(low, 1e-12 * high), high))
    log_scale(ax, "y")


def _both(left: Axes, path: Array, right: Axes, curve: Array, method: str) -> list:
    """A path on the map, and its loss curve."""
    drawn = trail(left, method, path)
    colour = drawn[0].get_color()
    return [*drawn, *line(right, np.arange(len(curve)), curve, color=colour, linewidth=1.3)]
