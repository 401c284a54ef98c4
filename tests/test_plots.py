"""These tests read the data back from the artists."""

import tracemalloc

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from sklearn.datasets import load_wine

from helpers import DivergenceError, add_bias, descend, half_mse, half_mse_gradient, plots
from helpers.data import digit_images, iris_petals, sorted_points
from helpers.plots.style import COLOURS, METHOD_COLOURS

x, y = sorted_points()
X = add_bias(x)
SETTINGS = {"learning_rate": 0.001, "batch_size": 5, "max_epochs": 3, "validation": (X, y + 1)}
RUN = descend(half_mse, half_mse_gradient, [0, 0], X, y, **SETTINGS)


def drawn(panel=0):
    ax = plt.gcf().axes[panel]
    assert ax.get_xlabel() and ax.get_ylabel()
    return ax


def test_fit_draws_points_line_and_residuals():
    plots.fit(x, y, {"guess": (1, 2)}, residuals=True)
    points, sticks = drawn().collections
    assert points.get_offsets().tolist() == np.column_stack([x, y]).tolist()
    assert drawn().lines[0].get_ydata()[[0, -1]] == pytest.approx([3, 41])
    assert sticks.get_segments()[2].tolist() == [[3, y[2]], [3, 7]]


@pytest.mark.parametrize("any_function", [False, True])
def test_contours_join_equal_losses_at_equal_steps(any_function):
    window, paths = (-8, 4, 0, 3), {"mini-batch": RUN.path}
    if any_function:
        plots.landscape(lambda theta: half_mse(theta, X, y), window, paths)
    else:
        plots.contours(X, y, paths, window)
    rings, _, star = drawn().collections
    heights = [half_mse(point, X, y) for point in rings.get_paths()[3].vertices]
    assert heights == pytest.approx([rings.levels[3]] * len(heights), rel=0.01)
    assert np.ptp(np.diff(rings.levels)) < 1e-9 and rings.labelTexts
    assert star.get_offsets()[0].tolist() == pytest.approx([-2.35, 1.53], abs=0.2)
    assert drawn().lines[0].get_xydata() == pytest.approx(RUN.path)
    assert drawn().get_legend() is None


def test_contours_of_many_rows_need_little_memory():
    tracemalloc.start()
    plots.contours(np.tile(X, (1000, 1)), np.tile(y, 1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_a_figures_text_follows_its_data_but_not_its_last_bits():
    def account(predicted):
        plots.fit(x, predicted)
        return repr(plt.gcf())

    middle_swapped = np.r_[y[0], y[-2:0:-1], y[-1]]
    assert len({account(v) for v in (y / 8, -y / 8, y / 7.9, middle_swapped / 8)}) == 4
    assert account(y / 8) == account(y / 8 * (1 + 1e-13)) == account(y / 8 - 1e-13)


def test_regions_take_any_two_features_and_any_labels():
    wine = load_wine(as_frame=True)
    features = wine.data[["alcohol", "proline"]]
    plots.regions(np.zeros((3, 3)), features, wine.target_names[wine.target])
    assert (drawn().get_xlabel(), drawn().get_legend().get_texts()[0].get_text()) == (
        "alcohol",
        "class_0",
    )
    assert drawn().get_ylim()[0] < features["proline"].min() and drawn().get_ylim()[1] > 1680
    assert sum(len(dots.get_offsets()) for dots in drawn().collections) == 178


def test_a_run_that_overflows_can_be_drawn():
    with pytest.raises(DivergenceError) as caught:
        descend(half_mse, half_mse_gradient, [0, 0], X, y, learning_rate=1)
    plots.losses({"plain": caught.value.run})
    plt.gcf().canvas.draw()
    assert np.isfinite(drawn().get_ylim()).all()


def test_a_category_against_a_class_shows_shares():
    plots.columns(pd.DataFrame({"sex": list("ffffmm")}), pd.Series(list("nyyynn"), name="lived"))
    assert [bar.get_width() for bar in drawn().patches] == [0.25, 1, 0.75, 0]


def test_surface_spans_the_losses_in_its_window():
    plots.surface(X, y, (-5, 5, 0, 3))
    assert drawn().zz_dataLim.x1 == pytest.approx(half_mse([5, 3], X, y), rel=0.05)
    assert drawn(1).get_xlim() == (-5, 5)


@pytest.mark.parametrize(("against", "step"), [("epochs", 1), ("updates", 4), ("rows seen", 20)])
def test_losses_count_along_the_right_axis(against, step):
    plots.losses({"mini-batch": RUN}, lowest=0.5, against=against, m=20)
    (line,) = drawn().lines
    assert line.get_xdata().tolist() == [0, step, 2 * step, 3 * step]
    assert line.get_ydata() == pytest.approx(RUN.losses - 0.5)
    assert (drawn().get_yscale(), line.get_color().upper()) == ("log", METHOD_COLOURS["mini-batch"])


def test_curves_can_be_told_apart_without_colour():
    plots.curves({"Adam, a": [1, 2], "Adam, b": [3, 4], "other": [5, 6]}, "x", "y", x=[7, 8])
    assert drawn().lines[1].get_xydata().tolist() == [[7, 3], [8, 4]]
    assert len({line.get_linestyle() for line in drawn().lines}) == 3


def test_validation_marks_the_best_epoch():
    plots.validation(RUN)
    training, validation, best = drawn().lines
    assert training.get_ydata() == pytest.approx(RUN.losses)
    assert validation.get_ydata() == pytest.approx(RUN.validation_losses)
    assert best.get_xydata().tolist() == [[3, RUN.validation_losses[3]]]


def test_histograms_share_their_bins():
    plots.histograms({"a": [0, 0, 1], "b": [4]}, "score", bins=2)
    assert [[bar.get_height() for bar in ax.patches] for ax in plt.gcf().axes] == [[3, 0], [0, 1]]


def test_regions_take_the_colour_of_the_winning_class():
    petals, labels = iris_petals()
    plots.regions(np.array([[0, -4, -1.5], [0, 1, 0], [0, 0, 1]]), petals, labels)
    pixels = drawn().images[0].get_array()
    corners = [tuple(pixels[row, column, :3]) for row, column in [(0, 0), (0, -1), (-1, 0)]]
    assert corners == [to_rgb(colour) for colour in COLOURS[:3]]
    assert drawn().collections[2].get_offsets().tolist() == petals[100:].tolist()


def test_confusion_has_actual_classes_down_the_side():
    plots.confusion([0, 0, 0, 1], [0, 1, 1, 1], names=["a", "b", "c"])
    assert drawn().images[0].get_array().tolist() == [[1, 2, 0], [0, 1, 0], [0, 0, 0]]


def test_digits_stand_under_their_labels():
    pixels, labels = digit_images()
    plots.digits(pixels, labels)
    ax = plt.gcf().axes[7]
    assert (ax.get_title(), ax.images[0].get_array().ravel().tolist()) == ("7", pixels[7].tolist())


def test_columns_put_the_closest_feature_first():
    features = pd.DataFrame({"constant": [1, 1, 1], "weak": [1, 3, 1], "close": [1, 2, 3]})
    plots.columns(features, pd.Series([9.0, 5.0, 3.0], name="t"))
    assert sorted(drawn().collections[0].get_offsets().tolist()) == [[1, 9], [2, 5], [3, 3]]


@pytest.mark.parametrize(
    ("relabel", "classes", "legend"),
    [
        (lambda species: species == 2, None, ["False", "True"]),
        (lambda species: np.arange(150) % 4, None, ["class 0", "class 1", "class 2", "class 3"]),
        (lambda species: species.clip(1), "abc", ["b", "c"]),
        (lambda species: species + 1, "abc", ["a", "b", "c"]),
    ],
)
def test_points_are_named_only_as_they_are_told(relabel, classes, legend):
    petals, species = iris_petals()
    plots.points(petals, relabel(species), classes=classes)
    assert [words.get_text() for words in drawn().get_legend().get_texts()] == legend
    assert drawn().get_xlabel() == "feature 1"


def test_too_few_class_names_are_refused():
    with pytest.raises(ValueError, match=r"2 names, but the labels are \[0, 1, 2\]"):
        plots.points(*iris_petals(), classes=["a", "b"])


def notes(panel=0):
    return [words.get_text() for words in plt.gcf().axes[panel].texts if words.get_gid() == "note"]


@pytest.mark.parametrize(
    ("xs", "ys", "log", "shown", "remark"),
    [
        ([1, 2, 3], [5, 1e200, np.inf], "y", [[1, 5]], "y is NaN or beyond"),
        ([0, 1, 2], [5, 6, 7], "x", [[1, 6], [2, 7]], "x ≤ 0"),
        ([1, 2, 3], [5, -6, 7], "xy", [[1, 5], [3, 7]], "y ≤ 0"),
        ([1, 2, 3], [5, np.nan, -7], "", [[1, 5], [3, -7]], "y is NaN"),
    ],
)
def test_what_an_axis_cannot_show_is_left_out_with_a_note(xs, ys, log, shown, remark):
    plots.curves({"a": ys, "b": ys}, "x", "y", x=xs, log=log)
    points = drawn().lines[0].get_xydata()
    assert points[np.isfinite(points).all(axis=1)].tolist() == shown
    assert len(notes()) == 1 and remark in notes()[0] and remark in repr(plt.gcf())


def test_a_diverging_path_keeps_its_direction():
    plots.contours(X, y, {"plain": [[0, 0], [1e12, 1e10]]})
    assert drawn().lines[0].get_xydata()[1].tolist() == [1e12, 1e10]


@pytest.mark.parametrize(("above", "remark"), [(0, "rounding error"), (1, "y ≤ 0")])
def test_a_loss_at_or_below_the_given_minimum_is_remarked_on(above, remark):
    plots.losses({"plain": RUN}, lowest=RUN.losses[-1] + above)
    assert remark in notes()[0]


def test_histograms_count_what_falls_outside_their_bins():
    plots.histograms({"a": [0, 1], "b": [1, 5, np.nan]}, "score", bins=[0, 1, 2])
    assert (notes(0), notes(1)) == ([], ["not drawn: 2 outside this range"])


def test_every_unit_is_drawn_on_a_scale_that_holds_it():
    weights = np.arange(32).reshape(2, 16)
    plots.units(lambda points: points @ weights, np.eye(2))
    images = [image for ax in plt.gcf().axes for image in ax.images]
    assert len(images) == 16 and images[0].norm.vmax == 15 + 31
    with pytest.raises(ValueError, match="65 units"):
        plots.units(lambda points: points @ np.ones((2, 65)), np.eye(2))


def test_arrows_start_at_their_tails():
    plots.arrows(plots.panels(1)[0], [1, 2], [[3, 4], [5, 6]])
    (arrows,) = plt.gca().collections
    assert np.array([arrows.X, arrows.Y, arrows.U, arrows.V]).T.tolist() == [
        [1, 2, 3, 4],
        [1, 2, 5, 6],
    ]


def test_a_bundle_labels_its_mean_and_its_truth():
    plots.bundle(x, [y + 1, y + 3], y + 2, y, "", plots.panels(1)[0])
    heights = {line.get_label(): line.get_ydata()[0] - y[0] for line in drawn().lines}
    assert (heights["mean fit"], heights["truth"]) == (2, 0)


def test_a_label_is_drawn_as_written():
    plots.curves({"$5^$9": [1, 2], "_b": [2, 1]}, "x", "y")
    plt.gcf().canvas.draw()  # as mathematics, the first label would be an error
    assert len(drawn().get_legend().get_texts()) == 2
