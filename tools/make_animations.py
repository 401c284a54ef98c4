"""Draw the lessons' three animations into notebooks/images/."""

from collections.abc import Callable, Iterable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from PIL import Image

import helpers
from helpers import add_bias, descend, half_mse, half_mse_gradient, plots, standardize
from helpers.data import PETALS, SPECIES, iris_petals, sorted_points

IMAGES = Path(__file__).resolve().parent.parent / "notebooks" / "images"


def save(name: str, count: int, draw: Callable[..., None], moments: Iterable[int]) -> None:
    """Call `draw(moment, *axes)` for each frame, and write the frames as one GIF."""
    axes = plots.panels(count)
    figure = plt.gcf()
    frames = []
    for moment in moments:
        for ax in axes:
            ax.clear()
        draw(moment, *axes)
        figure.canvas.draw()
        figure.set_layout_engine("none")  # so that the axes hold still
        frames.append(Image.fromarray(np.array(figure.canvas.buffer_rgba())).convert("RGB"))  # type: ignore[attr-defined]
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    pauses = [800] + [180] * (len(frames) - 2) + [2500]
    first.save(IMAGES / name, save_all=True, append_images=rest, duration=pauses, loop=0)
    plt.close(figure)


def slow_then_fast(last: int) -> list[int]:
    """Every one of the first updates, then ever longer jumps."""
    return [0, *np.unique(np.geomspace(1, last, 36).round().astype(int))]


def line_settling() -> None:
    x, y = sorted_points()
    X = add_bias(x)
    run = descend(
        half_mse, half_mse_gradient, [9, -0.3], X, y, learning_rate=0.002, max_epochs=9000
    )

    def draw(step: int, left: Axes, right: Axes) -> None:
        plots.fit(x, y, {"plain": run.path[step]}, True, f"update {step}", left)
        left.set_ylim(-3, 32)
        title = f"loss {run.losses[step]:.2f}"
        plots.contours(X, y, {"plain": run.path[: step + 1]}, (-6, 11, -0.6, 2.4), title, right)
        right.plot(*run.path[step], "o", color=right.lines[0].get_color(), markersize=9)

    save("line_settling.gif", 2, draw, slow_then_fast(run.epochs))


def three_methods() -> None:
    x, y = sorted_points()
    problem = half_mse, half_mse_gradient, [0, 0], add_bias(standardize(x, x)), y
    sizes = {"stochastic": 1, "mini-batch": 5, "full batch": 20}
    paths = {
        name: descend(
            *problem, learning_rate=0.1, batch_size=size, max_epochs=40, full_path=True
        ).path
        for name, size in sizes.items()
    }

    def draw(rows: int, ax: Axes) -> None:
        so_far = {name: paths[name][: rows // size + 1] for name, size in sizes.items()}
        plots.contours(*problem[3:], so_far, (-1, 17, -1, 12), f"{rows} examples seen", ax, True)
        for line in list(ax.lines):
            line.set_marker("")
            ax.plot(*np.asarray(line.get_xydata())[-1], "o", color=line.get_color(), markersize=10)
        ax.legend(loc="upper left")

    save("three_methods.gif", 1, draw, slow_then_fast(800))


def regions_forming() -> None:
    training = helpers.split_rows(150, np.random.RandomState(1000))[0]  # as in lesson 04
    petals, labels = (values[training] for values in iris_petals())
    model = helpers.cross_entropy, helpers.cross_entropy_gradient, np.zeros((3, 3))
    data = add_bias(petals), helpers.one_hot(labels, 3)
    run = descend(*model, *data, learning_rate=0.1, max_epochs=5000)

    def draw(step: int, ax: Axes) -> None:
        title = f"update {step}, loss {run.losses[step]:.2f}"
        plots.regions(run.path[step], petals, labels, title, ax, names=PETALS, classes=SPECIES)

    save("regions_forming.gif", 1, draw, slow_then_fast(run.epochs)[1:])


if __name__ == "__main__":
    plt.switch_backend("agg")
    IMAGES.mkdir(exist_ok=True)
    line_settling()
    three_methods()
    regions_forming()
