"""Sizes and colours: legible on a projector, and safe for colour-blind readers."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.ticker import AutoLocator, LogLocator, NullFormatter

METHOD_COLOURS = {  # from Okabe and Ito's palette
    "batch": "#0072B2",
    "stochastic": "#D55E00",
    "mini-batch": "#009E73",
    "momentum": "#CC79A7",
    "Nesterov": "#56B4E9",
    "Adam": "#E69F00",
}
COLOURS = ("#332288", "#999933", "#AA4499", "#44AA99", "#882255", "#777777")  # from Paul Tol's
DASHES = ("-", "--", "-.", ":")

plt.rcParams.update(
    {
        "font.size": 12,
        "axes.titlesize": 12,
        "legend.fontsize": 11,
        "lines.linewidth": 2,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)


def panels(count: int = 2, sharey: bool = False) -> list[Axes]:
    """A new figure with `count` axes side by side."""
    size = (7.5 if count == 1 else 10.5, 3.8)
    figure = plt.figure(figsize=size, layout="constrained")
    return list(figure.subplots(1, count, sharey=sharey, squeeze=False)[0])


def labelled(ax: Axes | None, xlabel: str, ylabel: str, title: str = "") -> Axes:
    """`ax`, or a new one, with its labels set."""
    ax = ax or panels(1)[0]
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    if ax.get_xscale() == "linear":
        ax.locator_params("x", steps=[1, 2, 5, 10])
    return ax


def log_scale(ax: Axes, axes: str) -> None:
    """Make the axes named ("x", "y", "xy" or "") logarithmic, labelled in plain numbers."""
    for name in axes:
        ax.set(**{f"{name}scale": "log"})
        axis = ax.xaxis if name == "x" else ax.yaxis
        low, high = axis.get_view_interval()
        if high < 100 * low:  # too narrow to be labelled by powers of ten alone
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 5 * low else AutoLocator())
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def line_styles(labels: Iterable[str]) -> list[dict[str, Any]]:
    """A label that is a method's name, or starts with one and a comma, takes its colour.

    Further lines for the same method take darker shades of it.
    """
    styles: list[dict[str, Any]] = []
    used: Counter[str | None] = Counter()
    for label, dashes in zip(labels, cycle(DASHES)):
        method = METHOD_COLOURS.get(label.split(",")[0])
        if method:
            red, green, blue = (part * 0.55 ** used[method] for part in to_rgb(method))
            colour = to_hex((red, green, blue))
        else:
            colour = COLOURS[used[None] % len(COLOURS)]
        used[method] += 1
        styles.append({"label": label, "color": colour, "linestyle": dashes})
    return styles
