"""A figure's data in a few rounded numbers. nbval ignores pictures, but it compares this text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.quiver import Quiver
from matplotlib.text import Annotation
from numpy.typing import ArrayLike


class DescribedFigure(Figure):
    """A figure whose text form says what each panel plots."""

    def __repr__(self) -> str:
        lines = []
        for ax in self.axes:
            lines.append(f"Panel {ax.get_title()!r}: {ax.get_ylabel()} against {ax.get_xlabel()}")
            lines += describe([*ax.lines, *ax.collections, *ax.images, *ax.patches, *ax.texts])
        return "\n".join(lines)


def describe(artists: Iterable[Any]) -> list[str]:
    """A line for each artist that shows data. Many of one kind are taken together."""
    groups: dict[str, list] = {}
    words = []
    for artist in artists:
        label = str(artist.get_label())
        if isinstance(artist, Annotation):
            words.append(artist.get_text())
        elif (points := _points(artist)) is not None:
            scales = artist.axes.get_xscale(), artist.axes.get_yscale()
            with np.errstate(all="ignore"):
                points = np.where(np.equal(scales, "log"), np.log10(points), points)
            unlabelled = not label or label.startswith("_")
            name = type(artist).__name__ if unlabelled else label
            groups.setdefault(name, []).append(points[np.isfinite(points).all(axis=1)])
    lines = [f"  {name}: {_summary(np.vstack(parts))}" for name, parts in groups.items()]
    if words:
        lines.append("  text: " + " | ".join(words))
    return lines


def _points(artist: Any) -> np.ndarray | None:
    points: ArrayLike
    match artist:
        case Line2D():
            points = artist.get_xydata()
        case Quiver():
            points = np.column_stack([np.add(artist.X, artist.U), np.add(artist.Y, artist.V)])
        case ContourSet():
            points = list(enumerate(artist.levels))
        case LineCollection():
            points = np.vstack([np.empty((0, 2)), *artist.get_segments()])
        case PathCollection():
            points = artist.get_offsets()
        case Rectangle():
            points = artist.get_bbox().get_points()
        case AxesImage():
            values = np.ravel(np.asarray(artist.get_array()))
            points = np.column_stack([np.arange(len(values)), values])
        case _:
            return None
    return np.asarray(points, float).reshape(-1, 2)


def _summary(points: np.ndarray) -> str:
    if not len(points):
        return "empty"
    parts, rounded = [f"{len(points)} points"], []
    for name, values in zip("xy", np.clip(points, -1e100, 1e100).T):
        size = np.abs(values).max()
        reach = max(np.ptp(values) if np.ptp(values) > 1e-6 * size else size, 1e-3)
        digits = 2 - int(f"{reach:.4e}".split("e")[1])  # three digits of the range
        numbers = [values[0], values[-1], values.mean(), values.std()]
        # Round twice, so that 0.125 goes the same way whatever its last bit is.
        first, last, mean, std = np.round(np.round(numbers, digits + 4), digits) + 0.0
        parts.append(f"{name} from {first:.9g} to {last:.9g}, mean {mean:.9g} ± {std:.9g}")
        rounded.append(std)
    if all(rounded):  # the correlation shows whether each x still has its own y
        r = np.corrcoef(np.clip(points, -1e100, 1e100).T)[0, 1]
        parts.append(f"r {round(round(r, 6), 2) + 0.0}")
    return "; ".join(parts)
