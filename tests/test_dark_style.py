"""Users of a dark theme often choose matplotlib's dark style. Our figures must not change."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import add_bias, plots, widgets
from helpers.data import sorted_points

x, y = sorted_points()
PICTURES = {
    "fit": lambda: plots.fit(x, y, {"one": (0, 1), "two": (1, 1)}, title="lines"),
    "surface": lambda: plots.surface(add_bias(x), y),
    "curves": lambda: plots.curves({"a": [1, 0, 1e-3], "b": [2, 1, 1]}, "x", "y", log="y"),
    "confusion": lambda: plots.confusion([0, 1, 1], [0, 1, 0]),
    "graph": lambda: plots.graph({"p = w × x": ["w", "x"]}, {"p": 6, "w": 2, "x": 3}),
    "units": lambda: plots.units(np.tanh, np.column_stack([x, y])),
}


def pixels(draw):
    draw()
    plt.gcf().canvas.draw()
    return np.array(plt.gcf().canvas.buffer_rgba())


@pytest.mark.parametrize("name", PICTURES)
def test_a_figure_is_the_same_in_the_dark_style(name):
    with plt.style.context("dark_background"):
        dark = pixels(PICTURES[name])
        assert plt.figure().get_facecolor() == (0, 0, 0, 1)  # the student's own figures stay dark
    assert np.array_equal(dark, pixels(PICTURES[name]))


def test_an_explorer_is_the_same_in_the_dark_style():
    with plt.style.context("dark_background"):
        dark = widgets.line_by_hand()._repr_mimebundle_()[0]["image/png"]
    assert dark == widgets.line_by_hand()._repr_mimebundle_()[0]["image/png"]
