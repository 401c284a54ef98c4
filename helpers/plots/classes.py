"""Pictures of a classifier: its data, its decisions and its mistakes."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike
from sklearn.metrics import ConfusionMatrixDisplay

from helpers._checks import Array
from helpers.data import SPECIES, add_bias
from helpers.models import softmax
from helpers.plots.style import COLOURS, labelled

PETALS = (0.5, 7.3, -0.1, 2.8)  # the lengths, then the widths, that are shown


def petal_axes(ax: Axes | None, title: str = "") -> Axes:
    """Empty axes that fit every iris petal."""
    ax = labelled(ax, "petal length (cm)", "petal width (cm)", title)
    ax.set(xlim=PETALS[:2], ylim=PETALS[2:])
    return ax


def flowers(petals: Array, labels: Array, title: str = "", ax: Axes | None = None) -> None:
    """Iris petals, with a colour and a marker for each species."""
    ax = petal_axes(ax, title)
    for k, (name, colour, marker) in enumerate(zip(SPECIES, COLOURS, "os^")):
        length, width = petals[labels == k].T
        ax.scatter(length, width, s=55, c=colour, marker=marker, edgecolor="white", label=name)
    ax.legend(loc="upper left")


def regions(
    theta: Array, petals: Array, labels: Array, title: str = "", ax: Axes | None = None
) -> None:
    """The flowers, over the colour of the species that `theta` picks: deeper where it is sure."""
    ax = petal_axes(ax)
    flowers(petals, labels, title, ax)
    lengths, widths = np.meshgrid(np.linspace(*PETALS[:2], 300), np.linspace(*PETALS[2:], 170))
    p = softmax(add_bias(np.column_stack([lengths.ravel(), widths.ravel()])) @ theta)
    pixels = to_rgba_array(COLOURS)[p.argmax(axis=1)]
    pixels[:, 3] = 0.6 * (p.max(axis=1) - 0.2)
    ax.imshow(pixels.reshape(*lengths.shape, 4), extent=PETALS, origin="lower", aspect="auto")


def confusion(
    actual: ArrayLike,
    predicted: ArrayLike,
    names: Sequence[str] | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """Counts of each actual class (down) by predicted class (across). `names` names 0, 1, ..."""
    ax = labelled(ax, "", "")
    numbers = None if names is None else range(len(names))
    ConfusionMatrixDisplay.from_predictions(
        actual, predicted, labels=numbers, display_labels=names, cmap="Greys", colorbar=False, ax=ax
    )
    ax.set(xlabel="predicted", ylabel="actual", title=title)


def digits(pixels: Array, labels: Array) -> None:
    """The first dozen 8 × 8 images, each under its label."""
    _, axes = plt.subplots(1, 12, figsize=(10.5, 1.3), layout="constrained")
    for ax, image, label in zip(axes, pixels, labels):
        ax.imshow(image.reshape(8, 8), cmap="Greys")
        ax.set_title(str(label))
        ax.set_axis_off()
