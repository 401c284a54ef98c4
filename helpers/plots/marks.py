"""Drawing numbers as they are. Whatever an axis cannot show is left out, and the plot says so."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers._course import _

LARGEST = 1e99  # an axis cannot reach to infinity


def line(ax: Axes, x: ArrayLike, y: ArrayLike, log: str = "", **style: Any) -> list[Any]:
    """Join the points. `log` names the log axes. Returns the line, and then any notes."""
    notes, values = [], {"x": np.array(x, float), "y": np.array(y, float)}
    for name, numbers in values.items():
        too_large = ~(np.abs(numbers) <= LARGEST)
        if too_large.any():
            remark = _("not drawn: {name} is NaN or beyond {largest:g}")
            notes += note(ax, remark.format(name=name, largest=LARGEST))
            numbers[too_large] = np.nan
        if name in log and np.any(numbers <= 0):
            notes += note(ax, _("not drawn: {name} ≤ 0, on a log axis").format(name=name))
            numbers[numbers <= 0] = np.nan
    return [*ax.plot(values["x"], values["y"], **style), *notes]


def note(ax: Axes, words: str) -> list[Artist]:
    """Write a remark in the lower corner, unless it is there already."""
    others = [text.get_text() for text in ax.texts if text.get_gid() == "note"]
    if words in others:
        return []
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    place: dict = {"xycoords": "axes fraction", "textcoords": "offset points"}
    offset = 4, 4 + 14 * len(others)
    return [ax.annotate(words, (0, 0), offset, size=10, bbox=box, gid="note", zorder=9, **place)]
