"""Pictures of a line or a curve among its points."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._checks import Array
from helpers._course import _
from helpers.plots.marks import line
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
    ax.scatter(x, y, color="black", s=22 if len(x) <= 200 else 4, zorder=3)
    for model, style in zip((lines or {}).values(), line_styles(lines or {})):
        if callable(model):
            _keep_to(ax, y)
        curve = model if callable(model) else np.polynomial.Polynomial(np.asarray(model))
        grid = np.linspace(np.min(x), np.max(x), 400)
        line(ax, grid, curve(grid), **style)
        if residuals:
            ax.vlines(x, y, curve(np.asarray(x)), color="grey", linewidth=1)
    legend(ax)


def bundle(
    x: Array, curves: Iterable[Array], mean: Array, truth: Array, title: str, ax: Axes
) -> None:
    """Many fitted curves over each other, with the mean of all such fits, and the truth."""
    labelled(ax, "x", "y", title)
    for curve in curves:
        line(ax, x, curve, color=COLOURS[0], alpha=0.2, linewidth=1)
    line(ax, x, mean, color=COLOURS[2], label=_("mean fit"))
    ax.plot(x, truth, "--", color="black", label=_("truth"))
    _keep_to(ax, truth)
    ax.legend(loc="upper left")


def cloud(features: Array, title: str = "", ax: Axes | None = None) -> None:
    """Rows of two features, on equal axes."""
    ax = labelled(ax, _("feature 1"), _("feature 2"), title)
    ax.scatter(features[:, 0], features[:, 1], color=COLOURS[0], s=14, alpha=0.6)
    ax.set_aspect("equal")


def _keep_to(ax: Axes, y: Array) -> None:
    """Fit the window to these heights, so that a wild curve cannot squash them."""
    margin = np.ptp(y) / 2 or 1
    ax.set_ylim(np.min(y) - margin, np.max(y) + margin)
