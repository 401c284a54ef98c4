"""Pictures of a loss as a landscape, with the paths and arrows that cross it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import ConnectionPatch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers._checks import Array, line_shapes
from helpers._course import _
from helpers.models import numerical_gradient
from helpers.plots.marks import line, note
from helpers.plots.style import COLOURS, labelled, legend, line_styles, new_figure, text

Window = tuple[float, float, float, float]  # the lowest and highest θ₀, then θ₁
Paths = Mapping[str, ArrayLike] | None
FAR = 1e9  # no window follows a diverging path further than this


def hops(
    loss: Callable[[float], float],
    path: ArrayLike,
    span: tuple[float, float],
    name: str = "θ",
    title: str = "",
    ax: Axes | None = None,
    tangent: bool = False,
) -> None:
    """A loss of one parameter, with the values in `path` joined in order. `span` widens to them.

    With `tangent`, the tangent at the first value is drawn too.
    """
    ax = labelled(ax, name, _("loss"), title)
    values = np.ravel(path)
    grid = np.linspace(*span_around(span, values), 200)
    line(ax, grid, [loss(value) for value in grid], color="grey")
    ax.set(xlim=grid[[0, -1]], ylim=ax.get_ylim())
    if tangent:
        first, ends = values[0], np.ptp(grid) * np.array([-0.2, 0.2])
        derivative = float(numerical_gradient(loss, first))
        label = _("tangent: the derivative is {:.4g}").format(derivative)
        line(ax, first + ends, loss(first) + derivative * ends, color=COLOURS[2], label=label)
        ax.legend(loc="upper center")
    if len(values):
        trail(ax, _("plain"), np.column_stack([values, [loss(value) for value in values]]))


def landscape(
    loss: Callable[[Array], float],
    window: Window,
    paths: Paths = None,
    names: tuple[str, str] = ("θ₀", "θ₁"),
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """The contours of any `loss(theta)` of two parameters, on equal axes, with each path."""
    grid = mesh(window, 81, 81)
    heights = np.apply_along_axis(loss, -1, grid)
    lowest = np.unravel_index(np.nanargmin(heights), heights.shape)
    inside = all(0 < index < 80 for index in lowest)
    ax = labelled(ax, *names, title)
    _map(ax, window, grid, heights, grid[lowest] if inside else None, paths)
    ax.set_aspect("equal")


def contours(
    X: Array,
    y: Array,
    paths: Paths = None,
    window: Window | None = None,
    title: str = "",
    ax: Axes | None = None,
    equal: bool = False,
    log: bool = False,
) -> None:
    """A map of `half_mse` with a star at its lowest point, and each `label: path` on it.

    The window holds them all, unless you give one. With `equal`, both axes have the same scale,
    so that angles are true. With `log`, the contours are at 1, 2, 5, 10, 20 and so on, and not at
    equal steps, so that the floor of a valley has some too.
    """
    _start, X, y = line_shapes(np.zeros(2), X, y)
    best = np.linalg.lstsq(X, y)[0]
    window = window or window_around(best, *(paths or {}).values(), shape=1.5 if equal else None)
    ax = labelled(ax, _("intercept θ₀"), _("slope θ₁"), title)
    _map(ax, window, *_line_heights(X, y, window), best, paths, log)
    ax.set_aspect("equal" if equal else "auto")


def close_up(X: Array, y: Array, paths: Mapping[str, Array]) -> None:
    """All the paths on one map of `half_mse`, beside a close view of their second halves."""
    best = np.linalg.lstsq(X, y)[0]
    whole = window_around(best, *paths.values(), shape=1.15)
    near = window_around(best, *(path[len(path) // 2 :] for path in paths.values()), shape=1.15)
    figure = new_figure(height=4.6)
    left, right = figure.subplots(1, 2)
    contours(X, y, window=whole, title=_("the whole way"), ax=left, equal=True, log=True)
    contours(X, y, window=near, title=_("close to the minimum"), ax=right, equal=True)
    for number, (path, style) in enumerate(zip(paths.values(), line_styles(paths))):
        style |= {"linestyle": "-", "marker": ".", "zorder": 3.9 - number / 10}  # the first on top
        line(left, *path.T, linewidth=1.5, **style)
        line(right, *path.T, linewidth=2 / (1 + number), **style)
    left.legend(loc="lower right")
    left.plot(np.take(near, [0, 1, 1, 0, 0]), np.take(near, [2, 2, 3, 3, 2]), "k", linewidth=1)
    right.spines[:].set_visible(True)
    for height, corner in [(near[2], (0, 0)), (near[3], (0, 1))]:  # join the box to its close view
        ends = (near[1], height), corner, left.transData, right.transAxes
        figure.add_artist(ConnectionPatch(*ends, color="grey", linestyle=":", in_layout=False))


def surface(X: Array, y: Array, window: Window | None = None) -> None:
    """`half_mse` as a landscape, beside its map. The window is around the minimum, unless given."""
    best = np.linalg.lstsq(X, y)[0]
    reach = (np.linalg.norm(y) + 1) / (np.linalg.norm(X, axis=0) + 1)  # moves the line by about y
    window = window or window_around(best - reach / 2, best + reach / 2)
    figure = new_figure(height=4)
    ax = figure.add_subplot(1, 2, 1, projection="3d")
    grid, heights = _line_heights(X, y, window)
    ax.plot_surface(grid[..., 0], grid[..., 1], heights, cmap="cividis", rcount=30, ccount=30)
    ax.set(xlabel=_("intercept θ₀"), ylabel=_("slope θ₁"), zlabel=_("loss"))
    ax.xaxis.labelpad = ax.zaxis.labelpad = 10
    ax.locator_params(nbins=4)
    ax.view_init(elev=28, azim=-12)
    contours(X, y, window=window, ax=figure.add_subplot(1, 2, 2), log=True)


def arrows(
    ax: Axes, tails: ArrayLike, vectors: ArrayLike, label: str = "", colour: int = 0
) -> None:
    """Add an arrow from each tail, or from one shared tail, in the units of the axes."""
    starts, sizes = np.broadcast_arrays(np.atleast_2d(tails), np.atleast_2d(vectors))
    style: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1}
    style |= {"units": "inches", "width": 0.035}  # as thick in a small panel as in a large one
    ax.quiver(*starts.T, *sizes.T, color=COLOURS[colour], label=text(label), zorder=5, **style)
    legend(ax)


def trail(ax: Axes, label: str, points: Array, **style: Any) -> list:
    """A path, with a large dot at its start."""
    style = line_styles([label])[0] | style | {"linestyle": "-", "linewidth": 1.3}
    x, y = points.T
    path = line(ax, x, y, marker="." if len(points) < 70 else "", **style)
    return [*path, ax.scatter(x[0], y[0], color=style["color"], s=60, zorder=3)]


def span_around(span: tuple[float, float], values: ArrayLike) -> tuple[float, float]:
    """`span`, widened where that is needed to hold these values with a margin."""
    shown, margin = np.extract(np.abs(values) < FAR, values), np.ptp(span) / 50
    return min([span[0], *(shown - margin)]), max([span[1], *(shown + margin)])


def window_around(*places: ArrayLike, shape: float | None = None) -> Window:
    """A window that holds these points and paths, with a margin. `shape` is its width ÷ height."""
    points = np.vstack(places)
    points = points[(np.abs(points) < FAR).all(axis=1)]
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    size = 1.3 * np.ptp(points, axis=0) + 0.1
    if shape:
        size = np.maximum(size, [size[1] * shape, size[0] / shape])
    low, high = middle - size / 2, middle + size / 2
    return low[0], high[0], low[1], high[1]


def mesh(window: Window, across: int, down: int) -> Array:
    """Evenly spaced points that cover the window, with shape (down, across, 2)."""
    return np.dstack(np.meshgrid(np.linspace(*window[:2], across), np.linspace(*window[2:], down)))


def _map(
    ax: Axes,
    window: Window,
    grid: Array,
    heights: Array,
    best: Any,
    paths: Paths,
    log: bool = False,
) -> None:
    low, high = np.nanquantile(heights, [0, 0.8]).round(9)  # the highest corners are left blank
    if log:
        levels = np.outer(10.0 ** np.arange(-99, 99), [1, 2, 5]).ravel()
        levels = levels[(max(low, high / 1000) < levels) & (levels <= 2.5 * high)]
    else:
        levels = np.array(MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high))
        levels = levels[levels > low + np.ptp(levels) / 100]
    rings = ax.contour(grid[..., 0], grid[..., 1], heights, levels, colors="#AAA", linewidths=1)
    ax.clabel(rings, levels[::2], fmt="%g", fontsize=9, colors="#555")
    for (label, path), style in zip((paths or {}).items(), line_styles(paths or {})):
        trail(ax, label, np.atleast_2d(path), color=style["color"])
        if not _holds(window, path):
            note(ax, _("a trajectory goes outside this window"))
    if best is not None:
        ax.scatter(best[0], best[1], marker="*", color="black", s=150, zorder=4)
        if not _holds(window, best):
            note(ax, _("the minimum is outside this window"))
    ax.set(xlim=window[:2], ylim=window[2:])
    legend(ax)


def _holds(window: Window, points: ArrayLike) -> bool:
    x, y = np.atleast_2d(points).T
    return bool(np.all((window[0] <= x) & (x <= window[1]) & (window[2] <= y) & (y <= window[3])))


def _line_heights(X: Array, y: Array, window: Window) -> tuple[Array, Array]:
    """The lowest loss plus dᵀHd / 2, which needs no more memory for more rows."""
    grid, best = mesh(window, 150, 150), np.linalg.lstsq(X, y)[0]
    d, H = grid - best, X.T @ X / len(X)
    return grid, (np.mean((X @ best - y) ** 2) + np.sum(d @ H * d, axis=-1)) / 2
