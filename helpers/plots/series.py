"""Pictures of numbers that change: loss curves, and results over many seeds."""

from collections.abc import Mapping
from itertools import cycle
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._course import _
from helpers.plots.marks import line, note
from helpers.plots.style import COLOURS, labelled, legend, line_styles, log_scale, new_figure, text
from helpers.run import Run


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
        _curve(ax, x, values, log, style)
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

    To count the examples seen, give the size of the training set as `m`.
    """
    if against == "rows seen" and m is None:
        raise ValueError(_("To count the examples seen, give the size of the training set as m."))
    xlabels = {"epochs": _("epochs"), "updates": _("updates"), "rows seen": _("examples seen")}
    ylabel = _("loss") if lowest is None else _("loss above the minimum")
    ax = labelled(ax, xlabels[against], ylabel, title)
    rounding = 1e-11 * abs(lowest or 0.0)  # a smaller difference is only rounding error
    for run, style in zip(runs.values(), line_styles(runs)):
        per_epoch = {"epochs": 1, "updates": run.updates / max(run.epochs, 1), "rows seen": m or 0}
        heights = run.losses - (lowest or 0.0)
        if np.any(np.abs(heights) < rounding):
            heights[np.abs(heights) < rounding] = rounding
            note(ax, _("below {:.0e} is rounding error, and is drawn level").format(rounding))
        _curve(ax, np.arange(len(heights)) * per_epoch[against], heights, "y", style)
    log_scale(ax, "y")
    legend(ax)


def validation(run: Run, log: bool = False, title: str = "", ax: Axes | None = None) -> None:
    """Training and validation loss, with the lowest validation loss marked."""
    if not len(run.validation_losses):
        raise ValueError(_("This run has no validation losses. Give descend validation=(X, y)."))
    ax = labelled(ax, _("epochs"), _("loss"), title)
    epochs = np.arange(len(run.losses))
    line(ax, epochs, run.losses, linestyle="--", color=COLOURS[1], label=_("training"))
    line(ax, epochs, run.validation_losses, color=COLOURS[0], label=_("validation"))
    best = np.nanargmin(run.validation_losses)
    ax.plot(best, run.validation_losses[best], "o", color="black", label=_("best epoch"))
    if log:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(left=0)
        ax.xaxis.set_major_formatter("{x:g}")
    legend(ax)


def histograms(groups: Mapping[str, ArrayLike], xlabel: str, bins: ArrayLike | int = 20) -> None:
    """How each `label: results` is spread, one panel above the other on the same scale."""
    figure = new_figure(7.5, 4)
    axes = figure.subplots(len(groups), 1, sharex=True, sharey=True, squeeze=False)[:, 0]
    everything = np.concatenate([np.ravel(results) for results in groups.values()])
    edges = np.histogram_bin_edges(everything[np.isfinite(everything)], bins)
    for ax, (label, results), colour in zip(axes, groups.items(), cycle(COLOURS)):
        finite = np.extract(np.isfinite(results), results)
        counts = ax.hist(finite, edges, color=colour, edgecolor="white")[0]
        if outside := np.size(results) - int(np.sum(counts)):
            note(ax, _("not drawn: {} outside this range").format(outside))
        ax.set(title=text(label), ylabel=_("runs"))
        ax.locator_params("y", integer=True, nbins=4)
    axes[-1].set_xlabel(text(xlabel))


def _curve(ax: Axes, x: ArrayLike | None, values: ArrayLike, log: str, style: dict) -> None:
    y = np.asarray(values, float)
    rising = (y[1:] > y[:-1]) & ~np.isclose(y[1:], y[:-1], atol=0)  # by more than rounding error
    if np.sum(rising[1:] != rising[:-1]) > 30:  # too jagged for dashes
        style.update(linewidth=1.2, linestyle="-")
    marker = "o" if len(y) < 15 else ""
    line(ax, np.arange(len(y)) if x is None else x, y, log, marker=marker, **style)
