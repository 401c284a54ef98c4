"""Pictures of numbers that change: loss curves, and results over many seeds."""

from collections.abc import Mapping
from itertools import cycle
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.descent import Run
from helpers.plots.style import COLOURS, labelled, legend, line_styles, log_scale, new_figure, text


def curves(
    series: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    x: ArrayLike | None = None,
    log: Literal["", "x", "y", "xy"] = "",
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """A curve for each `label: values`, against `x` or 0, 1, 2, ... `log` names the log axes."""
    ax = labelled(ax, xlabel, ylabel, title)
    for values, style in zip(series.values(), line_styles(series)):
        _line(ax, x, values, style)
    log_scale(ax, log)
    legend(ax)


def losses(
    runs: Mapping[str, Run],
    lowest: float | None = None,
    against: Literal["epochs", "updates", "rows seen"] = "epochs",
    m: int | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """Each run's training loss on a log scale, less the `lowest` possible if that is given.

    To count rows seen, give the number of training rows as `m`.
    """
    if against == "rows seen" and m is None:
        raise ValueError("To count rows seen, give the number of training rows as m.")
    ax = labelled(ax, against, "loss" if lowest is None else "loss above the lowest", title)
    for run, style in zip(runs.values(), line_styles(runs)):
        per_epoch = {"epochs": 1, "updates": run.updates / max(run.epochs, 1), "rows seen": m}
        heights = run.losses - (lowest or 0.0)
        if lowest is not None:  # anything lower is rounding, and may even be negative
            heights = np.maximum(heights, 1e-11 * lowest)
        _line(ax, np.arange(len(heights)) * (per_epoch[against] or 1), heights, style)
    log_scale(ax, "y")
    legend(ax)


def validation(run: Run, log: bool = False, title: str = "", ax: Axes | None = None) -> None:
    """Training and validation loss, with the lowest validation loss marked."""
    ax = labelled(ax, "epochs", "loss", title)
    ax.plot(run.losses, "--", color=COLOURS[1], label="training")
    ax.plot(run.validation_losses, color=COLOURS[0], label="validation")
    best = run.validation_losses.argmin()
    ax.plot(best, run.validation_losses[best], "o", color="black", label="best epoch")
    if log:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(left=0)
        ax.xaxis.set_major_formatter("{x:g}")
    legend(ax)


def histograms(groups: Mapping[str, ArrayLike], xlabel: str, bins: ArrayLike | int = 20) -> None:
    """How each `label: results` is spread, one panel above the other on the same scale."""
    figure = new_figure(7.5, 4)
    axes = figure.subplots(len(groups), 1, sharex=True, sharey=True, squeeze=False)[:, 0]
    edges = np.histogram_bin_edges(np.concatenate([np.ravel(g) for g in groups.values()]), bins)
    for ax, (label, results), colour in zip(axes, groups.items(), cycle(COLOURS)):
        ax.hist(results, edges, color=colour, edgecolor="white")
        ax.set(title=text(label), ylabel="runs")
        ax.locator_params("y", integer=True, nbins=4)
    axes[-1].set_xlabel(text(xlabel))


def _line(ax: Axes, x: ArrayLike | None, values: ArrayLike, style: dict) -> None:
    y = np.clip(np.asarray(values, float), -1e99, 1e99)  # an axis cannot reach to infinity
    if np.sum(np.diff(y[1:]) * np.diff(y[:-1]) < 0) > 30:  # too jagged for dashes
        style.update(linewidth=1.2, linestyle="-")
    marker = "o" if len(y) < 15 else ""
    ax.plot(np.arange(len(y)) if x is None else x, y, marker=marker, **style)
