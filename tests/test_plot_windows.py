"""A picture holds what it is given, or says what it leaves out."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import add_bias, descend, half_mse, half_mse_gradient, plots
from helpers.data import sorted_points
from helpers.plots.maps import window_around

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
x, y = sorted_points()
X = add_bias(x)


def notes():
    return [words.get_text() for words in plt.gca().texts if words.get_gid() == "note"]


@pytest.mark.parametrize("shape", [None, 0.5, 1, 2])
def test_a_window_holds_every_point_and_has_the_shape_asked_for(shape):
    rng = np.random.default_rng(0)
    for scale in [0, 1e-6, 1, 1e6]:
        points = 5 + scale * rng.normal(size=(4, 2)) * [1, 30]
        left, right, bottom, top = window_around(points[0], points[1:], shape=shape)
        assert np.all(([left, bottom] < points) & (points < [right, top]))
        assert shape is None or (right - left) / (top - bottom) == pytest.approx(shape)


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        (None, []),
        ((-9, 9, -9, 9), []),
        ((0, 9, 0, 9), ["the minimum is outside this window"]),
        ((-9, 9, 0, 2), ["a trajectory goes outside this window"]),
    ],
)
def test_a_map_says_what_its_window_leaves_out(window, expected):
    plots.contours(X, y, {"plain": [[1, 1], [5, 5]]}, window)
    assert notes() == expected


def test_a_map_does_not_follow_a_path_to_infinity():
    plots.contours(X, y, {"plain": [[1, 1], [1e50, np.inf]]}, equal=True)
    assert np.abs(plt.gca().axis()).max() < 10
    assert "a trajectory goes outside this window" in notes()


def test_hops_widen_their_span_to_hold_the_path():
    plots.hops(np.square, [1, -3, 9], span=(-2, 2))
    assert plt.gca().get_xlim() == pytest.approx((-3.08, 9.08)) and plt.gca().get_ylim()[1] > 81


def test_a_tangent_touches_the_curve_at_the_first_value():
    plots.hops(np.square, [3, 1], span=(-4, 4), tangent=True)
    assert np.polyfit(*plt.gca().lines[1].get_data(), 1) == pytest.approx([6, -9])
    (label,) = plt.gca().get_legend().texts
    assert label.get_text() == "tangent: the derivative is 6"


def test_the_map_of_a_surface_has_contours_on_the_floor_of_its_valley():
    plots.surface(X, y)
    rings = plt.gca().collections[0]
    assert rings.levels[:5].tolist() == [1, 2, 5, 10, 20]
    heights = [half_mse(point, X, y) for point in rings.get_paths()[1].vertices]
    assert heights == pytest.approx([2] * len(heights), rel=0.01)


def test_a_close_up_shows_every_path_twice_and_magnifies_their_ends():
    best, rng = np.polyfit(x, y, 1)[::-1], np.random.default_rng(0)
    paths = {
        name: np.vstack([[30, 20], best + noise * rng.normal(size=(9, 2))])
        for name, noise in {"full batch": 0, "stochastic": 0.1}.items()
    }
    plots.close_up(X, y, paths)
    whole, near = plt.gcf().axes
    for ax in (whole, near):
        for number, path in enumerate(paths.values()):
            assert ax.lines[number].get_xydata() == pytest.approx(path)
    left, right, bottom, top = near.axis()
    ends = paths["stochastic"][5:]
    assert np.all(([left, bottom] < ends) & (ends < [right, top])) and right - left < 1
    box = whole.lines[-1].get_xydata()
    assert [*box.min(axis=0), *box.max(axis=0)] == pytest.approx([left, bottom, right, top])
    assert whole.get_xlim()[1] > 30


@pytest.mark.parametrize(("feature", "target"), [(x, y), (x / 100, 50 * y + 900), (x, 0 * y)])
def test_a_surface_is_centred_on_its_minimum(feature, target):
    plots.surface(add_bias(feature), target)
    middle = np.reshape(plt.gca().axis(), (2, 2)).mean(axis=1)
    assert middle[::-1] == pytest.approx(np.polyfit(feature, target, 1))


def test_a_line_that_cannot_be_drawn_is_remarked_on():
    plots.fit(x, y, {"lost": [np.nan, 1]})
    assert "NaN" in notes()[0]


def test_level_points_have_a_window():
    plots.fit(x, 0 * y, {"curve": np.exp})
    assert plt.gca().get_ylim() == (-1, 1)


def test_a_histogram_of_failed_runs_counts_them():
    plots.histograms({"failed": [np.nan, np.nan]}, "score")
    assert notes() == ["not drawn: 2 outside this range"]


def test_a_run_without_validation_losses_is_refused():
    run = descend(half_mse, half_mse_gradient, [0, 0], X, y, learning_rate=0.001, max_epochs=2)
    with pytest.raises(ValueError, match="no validation losses"):
        plots.validation(run)


def test_rounding_error_does_not_make_a_level_curve_jagged():
    zigzag = np.arange(100) % 2
    plots.curves({"first": zigzag, "level": 1 + 1e-14 * zigzag, "jagged": 1 + zigzag}, "x", "y")
    assert [line.get_linestyle() for line in plt.gca().lines] == ["-", "--", "-"]
