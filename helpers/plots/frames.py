"""A first look at a table."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from helpers._course import _
from helpers.plots.classes import short_label
from helpers.plots.marks import note
from helpers.plots.style import COLOURS, labelled, panels, text

if TYPE_CHECKING:
    from pandas import DataFrame, Series


def columns(features: "DataFrame", target: "Series", title: str = "") -> None:
    """The target against the three features that follow it most closely.

    A target that is not stored as floats is taken for a class. A note says what is not drawn.
    """
    target = target if target.dtype.kind == "f" else _commonest(target.astype(str), len(COLOURS))
    shown = _closest(features, target)[:3] or list(features)[:1]
    axes = panels(len(shown))
    for ax, name in zip(axes, shown):
        known = features[name].notna().to_numpy() & target.notna().to_numpy()
        _panel(ax, features[name][known], target[known])
        if not known.all():
            low, high = ax.get_ylim()
            ax.set_ylim(low - (high - low) / 12, high)  # room for the note
            note(ax, _("not drawn: {:,} with a missing value").format(sum(~known)))
    axes[len(axes) // 2].set_title(text(title))


def _closest(features: "DataFrame", target: "Series") -> list:
    """The features that vary, by how much of the target the means of their groups explain."""
    import pandas as pd  # slow to import, and only lesson 08 needs it

    outcomes, closeness = pd.get_dummies(target.to_frame(), dtype=float), {}
    for name, column in features.items():
        if column.nunique() > 1:
            many = column.dtype.kind in "iuf" and column.nunique() > 10
            groups = pd.qcut(column.rank(), 10, False, duplicates="drop") if many else column
            means = outcomes.groupby(groups.to_numpy(), dropna=False).transform("mean")
            closeness[name] = round(means.var().sum() / (outcomes.var().sum() or 1), 9)
    return sorted(closeness, key=lambda name: -closeness[name])


def _panel(ax: Axes, x: "Series", y: "Series") -> None:
    x, y = x.rename(textwrap.fill(str(x.name), 28)), y.rename(textwrap.fill(str(y.name), 28))
    by_class, categorical = y.dtype.kind != "f", x.dtype.kind not in "iuf"
    if by_class and (categorical or x.nunique() <= 6):
        _shares(labelled(ax, _("share of the examples"), x.name), _commonest(x, 8), y)
    elif by_class:
        _strips(labelled(ax, x.name, y.name), x, y)
    elif categorical:
        _strips(labelled(ax, y.name, x.name), y, _commonest(x, 8))
    else:
        labelled(ax, x.name, y.name).scatter(x, y, color=COLOURS[0], s=16, alpha=0.4)
    ax.locator_params("x", nbins=3)
    ax.tick_params(labelsize=10)
    ax.ticklabel_format(axis="x", useOffset=False)


def _commonest(column: "Series", most: int) -> "Series":
    """The column as at most `most` words. The rarest share one, which says how many they are."""
    words = column.map(lambda value: f"{value:.12g}" if isinstance(value, float) else str(value))
    counts = words.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if len(counts) <= most:
        return words
    others = _("({} others)").format(len(counts) - most + 1)
    return words.where(words.isin(counts.index[: most - 1]), others)


def _strips(ax: Axes, values: "Series", groups: "Series") -> None:
    """A row of dots for each group, spread out so that they do not hide each other."""
    names, places = np.unique(groups.to_numpy(str), return_inverse=True)
    spread = np.random.RandomState(0).uniform(-0.3, 0.3, len(places))
    ax.scatter(values, places + spread, color=COLOURS[0], s=12, alpha=0.4)
    ax.set_yticks(range(len(names)), map(short_label, names), size=10)


def _shares(ax: Axes, groups: "Series", classes: "Series") -> None:
    """A bar for each group, divided among the classes."""
    shares = classes.groupby(groups.to_numpy()).value_counts(normalize=True).unstack(fill_value=0)
    places, left = range(len(shares)), np.zeros(len(shares))
    for (label, widths), colour in zip(shares.sort_index(axis=1).items(), COLOURS):
        ax.barh(
            places, widths, left=left, color=colour, edgecolor="white", label=short_label(label)
        )
        left += widths.to_numpy()
    ax.set_yticks(places, map(short_label, shares.index), size=10)
    if not ax.figure.legends:
        ax.figure.legend(
            *ax.get_legend_handles_labels(),
            title=short_label(classes.name),
            loc="outside right center",
            fontsize=9,
        )
