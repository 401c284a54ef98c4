"""Diagrams of a calculation: the shapes of its matrices, its graph, or the layers of a network."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from helpers._course import _
from helpers.plots.style import COLOURS, new_figure, text

Place = tuple[float, float]
MOST_WEIGHTS = 20_000


def shapes(*terms: str | tuple[str, str, str], sizes: Mapping[str, int]) -> None:
    """A formula with each `(name, what a row is, what a column is)` drawn as a grid."""
    ax = new_figure(height=3.2).add_subplot()
    left = 0.0
    for term in terms:
        if isinstance(term, str):
            _write(ax, term, (left + 0.3, 0), size=22)
            left += 1.2
        else:
            name, down, across = term
            _matrix(ax, name, down, across, sizes, left + 0.9)
            left += sizes[across] + 1.6
    height = max(sizes.values()) / 2
    ax.set(xlim=(0, left), ylim=(-height, height + 1), aspect="equal")
    ax.set_axis_off()


def _matrix(
    ax: Axes, name: str, down: str, across: str, sizes: Mapping[str, int], left: float
) -> None:
    rows, columns = sizes[down], sizes[across]
    top, middle = rows / 2, left + columns / 2
    for row, column in product(range(rows), range(columns)):
        corner = left + column, top - row - 1
        ax.add_patch(Rectangle(corner, 1, 1, facecolor="#DDD", edgecolor="white"))
    _write(ax, name, (middle, 0), size=18)
    ax.annotate(text(f"{columns} {across}"), (middle, top + 0.2), ha="center")
    ax.annotate(text(f"{rows} {down}"), (left - 0.2, 0), ha="right", va="center", rotation=90)


def graph(
    made_from: Mapping[str, Sequence[str]],
    values: Mapping[str, float],
    derivatives: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> None:
    """A computational graph, with each node's value above it and its derivative, if given, below.

    `made_from` maps each step, such as "p = w × x", to the names of its inputs, in order.
    """
    ax = ax or new_figure(height=3.2).add_subplot()
    steps = {step.split()[0]: step for step in made_from}
    inputs = {name: made_from[step] for name, step in steps.items()}
    places = _places(inputs)
    for name, sources in inputs.items():
        for source, uses in Counter(sources).items():
            gap = 40 if source in steps else 16  # a step's box is wider than a bare name's
            _arrows(ax, places[source], places[name], uses, gap)
    for name, place in places.items():
        box = {"boxstyle": "round", "facecolor": "white"}
        _write(ax, steps.get(name, name), place, size=13, bbox=box)
        _write(ax, f"{values[name]:g}", place, rise=22, size=14, color=COLOURS[0])
        if derivatives:
            _write(ax, f"← {derivatives[name]:g}", place, rise=-24, size=14, color=COLOURS[2])
    heights = [height for _column, height in places.values()]
    ax.set(xlim=(-0.3, len(steps) + 0.4), ylim=(min(*heights, -1) - 0.5, max(heights) + 0.5))
    ax.set_axis_off()


def _places(inputs: Mapping[str, Sequence[str]]) -> dict[str, Place]:
    """The steps stand in a row. Any other node stands just before the first step that uses it."""
    places: dict[str, Place] = {}
    for column, (name, sources) in enumerate(inputs.items()):
        new = [source for source in dict.fromkeys(sources) if source not in places]
        top = (len(new) - 1) / 2 if column == 0 else -1  # centred, or under the row of steps
        for row, source in enumerate(new):
            places[source] = column, top - row
        places[name] = column + 1, 0
    return places


def _arrows(ax: Axes, start: Place, end: Place, uses: int, gap: float) -> None:
    """An arrow for each use. They curve if they would hide each other, or cross a box."""
    if end[0] - start[0] > 1:
        bends = [0.3 + 0.1 * use for use in range(uses)]
    else:
        bends = [0.4 * (use - (uses - 1) / 2) for use in range(uses)]
    for bend in bends:
        curve = f"arc3,rad={bend}"
        style = {"arrowstyle": "->", "connectionstyle": curve, "shrinkA": gap, "shrinkB": 48}
        ax.annotate("", end, start, arrowprops=style)


def network(sizes: Sequence[int]) -> None:
    """A multilayer perceptron. `sizes` gives the width of each layer, from features to logits."""
    weights = sum(before * after for before, after in pairwise(sizes))
    if weights > MOST_WEIGHTS:
        message = _("{count} weights are too many to draw. The limit is {most}.")
        raise ValueError(message.format(count=weights, most=MOST_WEIGHTS))
    ax = new_figure(height=3.6).add_subplot()
    spacing = 1 / max(sizes)
    layers = [
        [(column, spacing * (unit - (size - 1) / 2)) for unit in range(size)]
        for column, size in enumerate(sizes)
    ]
    for number, (before, after) in enumerate(pairwise(layers), 1):
        ax.add_collection(LineCollection(list(product(before, after)), color="#999", linewidth=0.8))
        _write(ax, f"W{number}: {len(before)} × {len(after)}", (number - 0.5, -0.58))
    names = [_("{} features"), *[_("{} hidden units")] * (len(sizes) - 2), _("{} logits")]
    diameter = min(20, 170 * spacing)  # in points
    for column, (layer, name) in enumerate(zip(layers, names)):
        x, y = np.transpose(layer)
        ax.scatter(x, y, s=diameter**2, color="white", edgecolor=COLOURS[0], zorder=3)
        _write(ax, name.format(len(layer)), (column, 0.58))
    ax.set(xlim=(-0.4, len(sizes) - 0.6), ylim=(-0.65, 0.65))
    ax.set_axis_off()


def _write(ax: Axes, words: str, place: Place, rise: float = 0, **style: object) -> None:
    """Centre `words` on `place`, or `rise` points above it."""
    centred: dict = {"textcoords": "offset points", "ha": "center", "va": "center", **style}
    ax.annotate(text(words), place, (0, rise), **centred)
