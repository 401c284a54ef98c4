"""Diagrams of a calculation: the shapes of its tables, or the graph of its steps."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from helpers.plots.style import COLOURS, new_figure


def shapes(*terms: str | tuple[str, str, str], sizes: Mapping[str, int]) -> None:
    """A formula with each `(name, what a row is, what a column is)` drawn as a grid."""
    ax, left = new_figure(height=3.2).add_subplot(), 0.0
    for term in terms:
        if isinstance(term, str):
            ax.annotate(term, (left + 0.3, 0), ha="center", va="center", size=22)
            left += 1.2
            continue
        name, down, across = term
        rows, columns, left = sizes[down], sizes[across], left + 0.9
        for i in range(rows * columns):
            row, column = divmod(i, columns)
            corner = left + column, rows / 2 - row - 1
            ax.add_patch(Rectangle(corner, 1, 1, facecolor="#DDD", edgecolor="white"))
        middle = left + columns / 2
        ax.annotate(name, (middle, 0), ha="center", va="center", size=18)
        ax.annotate(f"{columns} {across}", (middle, rows / 2 + 0.2), ha="center")
        ax.annotate(f"{rows} {down}", (left - 0.2, 0), ha="right", va="center", rotation=90)
        left += columns + 0.7
    height = max(sizes.values()) / 2
    ax.set(xlim=(0, left), ylim=(-height, height + 1), aspect="equal")
    ax.set_axis_off()


def graph(
    made_from: Mapping[str, Sequence[str]],
    values: Mapping[str, float],
    derivatives: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> None:
    """Each step of a calculation, with its value above and its derivative, if given, below.

    `made_from` maps each step, such as "p = w × x", to the names of its inputs, in order.
    """
    ax, place = ax or new_figure(height=3.2).add_subplot(), {}
    used = [name for inputs in made_from.values() for name in inputs]
    steps = {step.split()[0]: step for step in made_from}
    for column, (name, step) in enumerate(steps.items(), 1):
        place[name] = column, 0.0
        new = [source for source in made_from[step] if source not in place]
        heights = [0.5, -0.5] if column == 1 else [-1.0, 1.0]
        place |= {source: (column - 1, height) for source, height in zip(new, heights)}
        for source in made_from[step]:
            style = {"arrowstyle": "->", "shrinkA": 40 if source in steps else 16, "shrinkB": 48}
            ax.annotate("", place[name], place[source], arrowprops=style)
    for name in dict.fromkeys([*used, *steps]):
        centred: dict = {
            "xy": place[name],
            "textcoords": "offset points",
            "ha": "center",
            "va": "center",
        }
        box = {"boxstyle": "round", "facecolor": "white"}
        ax.annotate(steps.get(name, name), xytext=(0, 0), bbox=box, size=13, **centred)
        ax.annotate(f"{values[name]:g}", xytext=(0, 22), color=COLOURS[0], size=14, **centred)
        if derivatives:
            below = f"← {derivatives[name]:g}"
            ax.annotate(below, xytext=(0, -24), color=COLOURS[2], size=14, **centred)
    ax.set(xlim=(-0.3, len(steps) + 0.4), ylim=(-1.5, 1))
    ax.set_axis_off()
