"""Pictures of a classifier: its data, its decisions and its mistakes."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgba_array
from numpy.typing import ArrayLike

from helpers._checks import Array
from helpers._course import _
from helpers.data import add_bias
from helpers.models import softmax
from helpers.plots.maps import mesh
from helpers.plots.style import COLOURS, labelled, new_figure, text

MOST_UNITS = 64
Model = ArrayLike | Callable[[Array], Array]  # theta, or a function from features to probabilities


def points(
    features: ArrayLike,
    labels: ArrayLike,
    title: str = "",
    ax: Axes | None = None,
    names: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
) -> None:
    """Rows of two features, with a colour and a marker for each class.

    `names` names the two features, and `classes` names the labels 0, 1, ...
    """
    matrix, labels = np.asarray(features, float), np.asarray(labels)
    if matrix.shape != (len(labels), 2):
        message = _("Give two features for each of {count} labels, not {shape}.")
        raise ValueError(message.format(count=len(labels), shape=matrix.shape))
    if names is None:
        names = getattr(features, "columns", [_("feature 1"), _("feature 2")])
    ax = labelled(ax, names[0], names[1], title)
    for label, (k, name) in _class_names(labels, classes).items():
        style: dict[str, Any] = {"color": COLOURS[k % len(COLOURS)], "marker": "os^Dv"[k % 5]}
        first, second = matrix[labels == label].T
        ax.scatter(first, second, s=40, edgecolor="white", label=text(name), **style)
    ax.legend(loc="upper left")


def _class_names(labels: Array, classes: Sequence[str] | None) -> dict[Any, tuple[int, str]]:
    """For each label, the number of its colour, and its name."""
    found = np.unique(labels).tolist()
    if classes is not None:
        if all(label in range(len(classes)) for label in found):
            return {label: (int(label), classes[int(label)]) for label in found}
        if len(classes) != len(found):
            message = _("classes has {count} names, but the labels are {labels}.")
            raise ValueError(message.format(count=len(classes), labels=found))
        return {label: (k, classes[k]) for k, label in enumerate(found)}
    if labels.dtype.kind in "iu" and found[0] == 0:  # each keeps its colour if another is absent
        return {label: (label, _("class {}").format(label)) for label in found}
    return {label: (k, str(label)) for k, label in enumerate(found)}


def regions(
    model: Model,
    features: ArrayLike,
    labels: ArrayLike,
    title: str = "",
    ax: Axes | None = None,
    levels: Sequence[float] = (),
    **naming: Any,
) -> None:
    """`points` for any two features, over the colour of the class that the model picks.

    `model` is softmax's parameters, or any function from features to probabilities. Each of
    `levels` adds a contour where the model's confidence has that value.
    """
    ax = labelled(ax, "", "")
    points(features, labels, title, ax, **naming)
    tint(model, ax, levels)


def tint(model: Model, ax: Axes, levels: Sequence[float] = ()) -> Any:
    """Colour the axes by the class that wins: deeper where the model is sure."""
    extent = (*ax.get_xlim(), *ax.get_ylim())
    features = mesh(extent, 220, 120).reshape(-1, 2)
    p = model(features) if callable(model) else softmax(add_bias(features) @ model)
    if len(levels):
        x, y, confidence = np.reshape([*features.T, p.max(axis=1)], (3, 120, 220))
        lines = ax.contour(x, y, confidence, sorted(levels), colors="#555", linewidths=0.8)
        ax.clabel(lines, fmt="%g", fontsize=10)
    pixels = to_rgba_array(COLOURS)[p.round(9).argmax(axis=1) % len(COLOURS)]
    pixels[:, 3] = 0.08 + 0.4 * (p.max(axis=1) - 1 / p.shape[1]) / (1 - 1 / p.shape[1])
    pixels[:, 3] = np.round(pixels[:, 3] * 50) / 50  # fewer shades make a smaller file
    style: dict = {
        "extent": extent,
        "origin": "lower",
        "aspect": "auto",
        "interpolation": "nearest",
    }
    return ax.imshow(pixels.reshape(120, 220, 4), **style)


def confusion(
    actual: ArrayLike,
    predicted: ArrayLike,
    names: Sequence[str] | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """Counts of each actual class (down) by predicted class (across). `names` names 0, 1, ..."""
    codes = np.concatenate([np.asarray(actual), np.asarray(predicted)])
    if names is None:
        found, codes = np.unique(codes, return_inverse=True)
        names = found.tolist()
    counts = np.zeros((len(names), len(names)), int)
    for row, column in codes.astype(int).reshape(2, -1).T:
        counts[row, column] += 1
    ax = labelled(ax, _("predicted"), _("actual"), title)
    ax.imshow(counts, cmap="Greys", vmin=0)
    if len(names) <= 12:  # beyond that, there is room only for the shades
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > counts.max() / 2 else "black"
            ax.annotate(str(count), (column, row), ha="center", va="center", color=colour)
    _name_the_sides(ax, names)


def _name_the_sides(ax: Axes, names: Sequence[str]) -> None:
    down = across = [short_label(name) for name in names]
    if sum(map(len, down)) > 26:  # too long to stand side by side, so number them
        across = [str(number + 1) for number in range(len(names))]
        down = [f"{name} ({number})" for name, number in zip(down, across)]
    room = 110 if any("\n" in name for name in down) else 200  # in points
    size = min(12, room / len(names))
    ax.set_xticks(range(len(names)), across, size=size)
    ax.set_yticks(range(len(names)), down, size=size)


def short_label(value: object) -> str:
    """A tick label of at most two lines."""
    lines = textwrap.wrap(str(value), 20)
    if len(lines) > 2:
        lines = [lines[0], "…" + lines[-1]]
    return text("\n".join(lines))


def digits(pixels: Array, labels: Any, title: str = "") -> None:
    """The first dozen square images, each under its label."""
    figure = new_figure(height=1.6 if title else 1.3)
    figure.suptitle(text(title))
    if len(pixels) > 12:
        figure.supxlabel(_("the first 12 of {:,}").format(len(pixels)), size=10)
    axes = figure.subplots(1, min(len(pixels), 12), squeeze=False)[0]
    for ax, image, label in zip(axes, pixels, labels):
        side = math.isqrt(image.size)
        ax.imshow(image.reshape(side, side), cmap="Greys")
        ax.set(title=text(label), xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="silver")


def units(outputs: Callable[[Array], Array], features: Array) -> None:
    """For two features, a map of each column of `outputs(features)`, all on one colour scale."""
    low, high = features.min(axis=0), features.max(axis=0)
    extent = low[0], high[0], low[1], high[1]
    maps = outputs(mesh(extent, 60, 60).reshape(-1, 2)).T.reshape(-1, 60, 60)
    if len(maps) > MOST_UNITS:
        message = _("{count} units are too many to draw. The limit is {most}.")
        raise ValueError(message.format(count=len(maps), most=MOST_UNITS))
    columns = 4 if len(maps) <= 8 else 8
    rows = math.ceil(len(maps) / columns)
    figure = new_figure(height=max(3.8, 1.4 * rows))
    scale = Normalize(min(maps.min(), -1), max(maps.max(), 1))
    for number, heights in enumerate(maps, 1):
        ax = figure.add_subplot(rows, columns, number)
        image = ax.imshow(heights, "cividis", scale, extent=extent, origin="lower", aspect="auto")
        ax.scatter(*features.T, s=5, color="white", edgecolor="black", linewidth=0.3)
        ax.set(title=_("unit {}").format(number), xticks=[], yticks=[])
    figure.colorbar(image, ax=figure.axes, label=_("activation"))
    figure.supxlabel(_("feature 1"), size=12)
    figure.supylabel(_("feature 2"), size=12)
