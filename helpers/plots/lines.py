"""Pictures of a line or a curve among its points."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._checks import Array
from helpers.plots.style import COLOURS, labelled, legend, line_styles

Curve = Callable[[Array], Array]  # x -> predictions


def fit(
    x: Array,
    y: Array,
    lines: Mapping[str, ArrayLike | Curve] | None = None,
    residuals: bool = False,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """The points, with a line for each `label: (intercept, slope)` or `label: function`."""
    ax = labelled(ax, "x", "y", title)
    ax.scatter(x, y, color="black", s=22, zorder=3)
    for line, style in zip((lines or {}).values(), line_styles(lines or {})):
        if callable(line):  # a wild curve must not squash the points
            ax.set_ylim(np.min(y) - np.ptp(y) / 2, np.max(y) + np.ptp(y) / 2)
        curve = line if callable(line) else np.polynomial.Polynomial(np.asarray(line))
        grid = np.linspace(np.min(x), np.max(x), 400)
        ax.plot(grid, curve(grid), **style)
        if residuals:
            ax.vlines(x, y, curve(np.asarray(x)), color="grey", linewidth=1)
    legend(ax)


def bundle(
    x: Array, curves: Iterable[Array], mean: Array, truth: Array, title: str, ax: Axes
) -> None:
    """Many fitted curves over each other, with the mean of all such fits, and the truth."""
    many = np.array(list(curves))
    labelled(ax, "x", "y", title).plot(x, many.T, color=COLOURS[0], alpha=0.2, linewidth=1)
    ax.plot(x, mean, color=COLOURS[2], label="mean fit")
    ax.plot(x, truth, "--", color="black", label="truth")
    ax.set_ylim(truth.min() - np.ptp(truth) / 2, truth.max() + np.ptp(truth) / 2)
    ax.legend(loc="upper left")


def predictions(
    actual: ArrayLike, predicted: ArrayLike, ax: Axes | None = None, title: str = ""
) -> None:
    """Predicted against actual values. Perfect predictions would lie on the diagonal."""
    ax = labelled(ax, "actual", "predicted", title)
    ax.scatter(actual, predicted, color=COLOURS[0], s=22, alpha=0.5)
    ends = [np.min(actual), np.max(actual)]
    ax.plot(ends, ends, "--", color="grey", label="perfect")
    ax.legend()


def cloud(features: Array, title: str = "", ax: Axes | None = None) -> None:
    """Rows of two features, on equal axes."""
    ax = labelled(ax, "feature 1", "feature 2", title)
    ax.scatter(features[:, 0], features[:, 1], color=COLOURS[0], s=14, alpha=0.6)
    ax.set_aspect("equal")
