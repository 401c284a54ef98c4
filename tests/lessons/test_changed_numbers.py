"""A student may change any number in the tutorials and in lessons 01 to 03."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.quiver import Quiver

from helpers import DivergenceError

pytestmark = [pytest.mark.ci, pytest.mark.filterwarnings("error::RuntimeWarning")]
LINE, IRIS = "tutorials/line", "tutorials/iris"


@pytest.fixture
def run(lesson):
    """Runs a notebook with one text changed, as far as the last cell that holds `until`."""

    def run_changed(name, old, new, until=""):
        edited = lesson(name)
        code = [cell for cell in edited.notebook.cells if cell.cell_type == "code"]
        cell = next(cell for cell in code if old in cell.source)
        cell.source = cell.source.replace(old, new)
        last = max(i for i, cell in enumerate(code) if until in cell.source)
        edited.notebook.cells = code[: last + 1]
        edited.run()

    return run_changed


@pytest.mark.parametrize(
    ("name", "old", "new", "until", "said"),
    [
        (LINE, "20_000", "10", "", "After 10 updates, the loop has reached loop_max"),
        (LINE, "20_000", "10", "", "After 10 epochs, the loop has reached loop_max"),
        (LINE, "20_000", "10", "print_row", "never"),
        (LINE, "m = 20", "m = 25", "h(x) = {", "so lower alpha"),
        (LINE, "0.01, 1e-5", "0.01387, 1e-5", "h(x) = {", "so lower alpha"),
        (LINE, "small_alpha = 0.001", "small_alpha = 0.005", "x50 =", "so lower small_alpha"),
        (LINE, "small_alpha = 0.001", "small_alpha = 1e-9", "x50 =", "failed to get near"),
        ("01", "100_000", "50", "", "After 50 updates, no updates are left"),
        ("01", "m = 20", "m = 25", "exact =", "so lower the learning rate"),
        ("01", "0.01, 1e-5", "0.01387, 1e-5", "exact =", "so lower the learning rate"),
        ("02", "1.1 * limit", "0.01 * limit", "too_high", "I ran out of updates"),
        (IRIS, "0.1, 5001", "0.1, 300", "", "Reached n_iterations"),
        (IRIS, "0.1, 5001", "1000, 5001", "def score", "too large to store. Lower eta"),
    ],
)
def test_a_loop_says_why_it_ended(run, capsys, name, old, new, until, said):
    run(name, old, new, until)
    assert said in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Training ended on a high")
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (LINE, "0.01, 1e-5", "0.02, 1e-5"),
        (LINE, "small_alpha = 0.001", "small_alpha = 0.02"),
        (IRIS, "0.1, 5001", "10, 5001"),
        (IRIS, "0.1, 5001", "1000, 5001"),
        ("01", "0.01, 1e-5", "0.02, 1e-5"),
        ("02", "learning_rate=1,", "learning_rate=3,"),
        ("03", "np.zeros(2), 0.1", "np.zeros(2), 2.5"),
    ],
)
def test_after_too_high_a_rate_no_cell_shows_the_previous_run(lesson, capsys, name, old, new):
    """JupyterLab may carry on after an error. Here, an old variable would be a NameError."""
    edited = lesson(name)
    edited.cell(old).source = edited.cell(old).source.replace(old, new)
    for cell in edited.notebook.cells:
        if cell.cell_type == "code":
            try:
                with np.errstate(all="ignore"):
                    exec(cell.source, edited.names)
            except DivergenceError as error:
                print(error)
    assert "Training diverged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new"),
    [*[("0.1, 5001", f"{eta}, 5001") for eta in (1, 10, 1000)], ("seed = 1000", "seed = 13")],
)
def test_a_failed_classifier_gets_no_score(run, capsys, old, new):
    run(IRIS, old, new, until="def score")
    printed = capsys.readouterr().out
    assert "Training failed" in printed and "no score" in printed and "%" not in printed


@pytest.mark.parametrize("columns", ["[2]", "[0, 1, 2, 3]"])
def test_iris_takes_any_number_of_features(run, capsys, columns):
    run(IRIS, "[2, 3]", columns)
    assert "test accuracy" in capsys.readouterr().out


def marked_points(ax):
    """The stars, the dots, and both ends of every arrow."""
    for artist in ax.collections:
        if isinstance(artist, Quiver):
            yield from zip(artist.X, artist.Y)
            yield from zip(artist.X + artist.U, artist.Y + artist.V)
        elif isinstance(artist, PathCollection):
            yield from artist.get_offsets()


@pytest.mark.parametrize(
    ("name", "old", "new", "until"),
    [
        ("01", "m = 20", "m = 5", ""),
        ("01", "[1.0, 1.0]", "[-40, 30]", ""),
        ("01", "stretch = 3", "stretch = 30", "downhill"),
        ("01", "first_slope = 0.2", "first_slope = 9", "first_slope ="),
        ("02", "sorted_points(20)", "sorted_points(10)", ""),
        ("02", "[1.0, 1.0]", "[-30, 50]", ""),
        ("02", "toy_rates = 4", "toy_rates = 8", "plots.hops"),
        ("03", "np.zeros(2), 0.1", "np.array([40, -30]), 0.1", "close_up"),
    ],
)
def test_every_window_holds_what_is_drawn_in_it(run, name, old, new, until):
    run(name, old, new, until)
    panels = [ax for number in plt.get_fignums() for ax in plt.figure(number).axes]
    if name == "03":  # its first map is a close view of the arrows, and says so
        assert "the minimum is outside this window" in repr(panels[0].figure)
        next(c for c in panels[0].collections if isinstance(c, PathCollection)).remove()
    marked = [(ax, points) for ax in panels if (points := list(marked_points(ax)))]
    assert marked
    for ax, points in marked:
        left, right, bottom, top = ax.axis()
        points = np.array(points)
        assert np.all(([left, bottom] <= points) & (points <= [right, top])), repr(ax.figure)


def test_a_legend_gives_the_batch_size_that_was_run(run):
    run("03", '"mini-batch": 5', '"mini-batch": 7', until="x=examples_seen")
    assert "mini-batch, b = 7" in plt.gca().get_legend_handles_labels()[1]
