"""Sizes, colours and text: legible on a projector, and safe for colour-blind readers."""

import logging
import re
import warnings
from collections.abc import Iterable
from functools import cache
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, LogLocator, NullFormatter

from helpers._course import language
from helpers._fonts import chinese_font, how_to_get_one
from helpers.plots.paper import Paper

METHOD_COLOURS = {  # from Okabe and Ito's palette. A method has its colour in both languages
    **dict.fromkeys(["full batch", "batch", "全批量", "批量"], "#0072B2"),
    **dict.fromkeys(["plain", "plain descent", "普通下降", "普通梯度下降"], "#0072B2"),
    **dict.fromkeys(["stochastic", "随机"], "#D55E00"),
    **dict.fromkeys(["mini-batch", "小批量"], "#009E73"),
    **dict.fromkeys(["momentum", "动量法"], "#CC79A7"),
    "Nesterov": "#56B4E9",
    "Adam": "#E69F00",
}
COLOURS = ("#332288", "#999933", "#AA4499", "#44AA99", "#882255", "#777777")  # from Paul Tol's
DASHES = ("-", "--", "-.", ":")
CHINESE = chinese_font()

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


@cache
def _explain_missing_font() -> None:
    """Once, in place of a warning for every character."""
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    logging.getLogger("matplotlib.mathtext").setLevel(logging.ERROR)
    print(how_to_get_one())


if CHINESE:  # fonts are tried glyph by glyph, but a label with a formula uses only the first
    others = plt.rcParams["font.family"]
    plt.rcParams["font.family"] = [CHINESE, *others] if language() == "zh" else [*others, CHINESE]
elif language() == "zh":
    _explain_missing_font()


def new_figure(width: float = 10.5, height: float = 3.8) -> Any:
    figure: Any = plt.figure(
        figsize=(width, height), layout="constrained", facecolor="w", FigureClass=Paper
    )
    if "inline" in plt.get_backend():  # skip the drawing that is meant for a window
        figure.canvas.draw_idle = lambda: None
    return figure


def panels(count: int = 2, sharey: bool = False) -> list[Axes]:
    """A new figure with `count` axes side by side."""
    figure = new_figure(7.5 if count == 1 else max(10.5, 2.6 * count))
    return list(figure.subplots(1, count, sharey=sharey, squeeze=False)[0])


def text(value: object) -> str:
    """As written. matplotlib would take "$5-$9" for mathematics, and hide the label "_a"."""
    written = str(value).replace("$", r"\$")
    if not CHINESE and re.search("[\u4e00-\u9fff]", written):
        _explain_missing_font()
    return " " + written if written.startswith("_") else written


def labelled(ax: Axes | None, xlabel: object, ylabel: object, title: str = "") -> Axes:
    """`ax`, or a new one, with its labels set."""
    ax = ax or panels(1)[0]
    ax.set(xlabel=text(xlabel), ylabel=text(ylabel), title=text(title))
    if ax.get_xscale() == "linear":
        ax.locator_params("x", steps=[1, 2, 5, 10])
    return ax


def legend(ax: Axes) -> None:
    """A legend, unless there is only one line and its label adds nothing."""
    labels = ax.get_legend_handles_labels()[1]
    needless = {*METHOD_COLOURS, ax.get_ylabel()}
    if len(labels) > 1 or set(labels) - needless:
        ax.legend()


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
    """The first label that is a method's name, or starts with one and a comma, takes its colour."""
    unused, others = dict(METHOD_COLOURS), cycle(COLOURS)
    return [
        {
            "label": text(label),
            "color": unused.pop(re.split("[,，]", str(label))[0], None) or next(others),
            "linestyle": dashes,
        }
        for label, dashes in zip(labels, cycle(DASHES))
    ]
