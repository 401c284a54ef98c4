"""Pictures of a line: among its points, and as a point on its loss surface."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._checks import Array
from helpers.plots.style import COLOURS, labelled, line_styles

Window = tuple[float, float, float, float]  # lowest and highest intercept, then slope
INTERCEPT, SLOPE = "intercept θ₀", "slope θ₁"


def fit(
    x: Array,
    y: Array,
    lines: Mapping[str, ArrayLike] | None = None,
    residuals: bool = False,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """The points, with a line for each `label: (intercept, slope)`."""
    ax = labelled(ax, "x", "y", title)
    ax.scatter(x, y, color="black", s=22, zorder=3)
    if lines:
        for theta, style in zip(lines.values(), line_styles(lines)):
            intercept, slope = np.asarray(theta)
            ax.plot(x, intercept + slope * x, **style)
            if residuals:
                ax.vlines(x, y, intercept + slope * x, color="grey", linewidth=1)
        ax.legend()


def contours(
    X: Array,
    y: Array,
    paths: Mapping[str, ArrayLike] | None = None,
    window: Window | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """A map of `half_mse` with a star at its lowest point, and each `label: path` on it."""
    ax = labelled(ax, INTERCEPT, SLOPE, title)
    routes = {label: np.atleast_2d(path) for label, path in (paths or {}).items()}
    best = np.linalg.lstsq(X, y)[0]
    if window is None:
        points = np.vstack([best, *routes.values()])
        margin = 0.2 * np.ptp(points, axis=0) + 0.3
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        window = (low[0], high[0], low[1], high[1])
    intercepts, slopes, heights = _grid(X, y, window)
    levels = heights.min() + np.ptp(heights) * np.geomspace(1e-3, 1, 10)
    ax.contour(intercepts, slopes, heights, levels, colors="silver", linewidths=1)
    for route, style in zip(routes.values(), line_styles(routes)):
        ax.plot(*route.T, linewidth=1.5, marker="." if len(route) < 70 else "", **style)
        ax.scatter(route[0, 0], route[0, 1], color=style["color"], s=45, zorder=3)
    ax.scatter(best[0], best[1], marker="*", color="black", s=150, zorder=4)
    ax.set(xlim=window[:2], ylim=window[2:])
    if routes:
        ax.legend()


def surface(X: Array, y: Array, window: Window) -> None:
    """`half_mse` as a landscape, beside its map."""
    figure = plt.figure(figsize=(10.5, 4), layout="constrained")
    ax: Any = figure.add_subplot(1, 2, 1, projection="3d")
    ax.plot_surface(*_grid(X, y, window), cmap="cividis", rcount=30, ccount=30)
    ax.set(xlabel=INTERCEPT, ylabel=SLOPE, zlabel="loss")
    ax.xaxis.labelpad = ax.zaxis.labelpad = 10
    ax.locator_params(nbins=4)
    ax.view_init(elev=28, azim=-12)
    contours(X, y, window=window, ax=figure.add_subplot(1, 2, 2))


def predictions(actual: ArrayLike, predicted: ArrayLike, ax: Axes | None = None) -> None:
    """Predicted against actual values. Perfect predictions would lie on the diagonal."""
    ax = labelled(ax, "actual", "predicted")
    ax.scatter(actual, predicted, color=COLOURS[0], s=22, alpha=0.7)
    ends = [np.min(actual), np.max(actual)]
    ax.plot(ends, ends, "--", color="grey", label="perfect")
    ax.legend()


def _grid(X: Array, y: Array, window: Window) -> tuple[Array, Array, Array]:
    intercepts, slopes = np.meshgrid(np.linspace(*window[:2], 150), np.linspace(*window[2:], 150))
    residuals = np.stack([intercepts, slopes], axis=-1) @ X.T - y
    return intercepts, slopes, np.mean(residuals**2, axis=-1) / 2
