import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from sklearn.linear_model import LogisticRegression

from gd_course.web.saving import keep_stills
from helpers import Run, widgets
from helpers.data import iris_petals, sorted_points

CURVE = np.array([0.9, 0.5, 0.6, 0.7, 0.6, 0.2, *[0.3] * 10])
RUN = Run(CURVE, CURVE, CURVE, CURVE, 0, 0, "out of epochs")
EXPLORERS = [widgets.line_by_hand, widgets.learning_rate, widgets.batches]
EXPLORERS += [lambda: widgets.l2_regions(*iris_petals()), lambda: widgets.patience(RUN)]
FRAME = {"xlabel": "x", "ylabel": "y", "xlim": (0, 3), "ylim": (0.1, 99), "yscale": "log"}


def powers():
    def calculate(power):
        return f"power {power}", [{"curve": ([1, 2], [1, 2**power]), "dot": (1, power)}]

    return widgets.curves(calculate, [FRAME], {"power": 2}, power=[0, 2, 5])


EXPLORERS += [
    powers,
    lambda: widgets.hops(np.cosh, 1, (-2, 2), [0.1, 0.5, 50]),
    lambda: widgets.momentum(
        lambda t: t @ t + np.sin(t[0]), [1, 2], (-3, 3, -3, 3), [0.01, 0.1, 9]
    ),
    lambda: widgets.line_by_hand(np.arange(2000, 2020), 1e4 * sorted_points()[1]),
    lambda: widgets.degree(*sorted_points(9), lambda d: lambda x: x**d / 9 ** (d - 1), lambda c: 0),
    lambda: widgets.graph(
        {"y = 2x": ["x"]}, lambda x: ({"x": x, "y": 2 * x}, {"x": 2, "y": 1}), x=1
    ),
]


@pytest.mark.parametrize("make", EXPLORERS)
def test_every_control_changes_the_picture_and_leaves_no_trace(make):
    explorer = make()
    first = bytes(explorer.picture.value)
    for control in explorer.controls.values():
        usual = control.value
        if isinstance(usual, bool):
            extremes = [not usual]
        elif hasattr(control, "options"):
            extremes = {control.options[0], control.options[-1]} - {usual}
        else:
            extremes = {control.min, control.max} - {usual}
        for control.value in extremes:
            assert bytes(explorer.picture.value) != first
        control.value = usual
        assert bytes(explorer.picture.value) == first
    shown = explorer._repr_mimebundle_()[0]
    assert shown["image/png"].startswith(b"\x89PNG") and explorer.caption in shown["text/plain"]
    assert "application/vnd.jupyter.widget-view+json" in shown


def test_a_cell_shows_the_live_explorer_together_with_its_still():
    """.ci/run runs this file under ipywidgets 7.7 too, which Colab has."""
    code = "from helpers import widgets\nwidgets.hops(abs, 1, (-2, 2), [0.1, 0.3])"
    notebook = NotebookClient(new_notebook(cells=[new_code_cell(code)])).execute()
    (output,) = notebook.cells[0].outputs
    (models,) = notebook.metadata.widgets.values()
    live = models["state"][output.data["application/vnd.jupyter.widget-view+json"]["model_id"]]
    assert live["model_name"] == "VBoxModel" and "image/png" in output.data
    assert output.data["text/plain"].startswith(
        "learning rate 0.1: the loss goes from 1.00 to 0.20"
    )


def test_the_caption_is_text_beside_the_controls_and_only_a_still_draws_it():
    def calculate(price):
        return f"<b> from $1^ to ${price}", [{"line": ([1, 2], [1, 2])}]

    explorer = widgets.curves(calculate, [FRAME], price=[2, 3])
    live, still = bytes(explorer.picture.value), explorer._repr_mimebundle_()[0]["image/png"]
    explorer.controls["price"].value = 3
    _picture, caption, _controls = explorer.children
    assert "&lt;b&gt; from $1^ to $3" in caption.value
    assert bytes(explorer.picture.value) == live
    assert explorer._repr_mimebundle_()[0]["image/png"] != still


@pytest.mark.parametrize("start", [4, -9, 0.2])
def test_hops_hold_the_start_and_every_run_that_does_not_climb(start):
    explorer = widgets.hops(lambda t: (t - 1) ** 2, start, (-0.3, 3), [0.1, 0.9, 1.5])
    left, right, bottom, top = explorer.canvas.figure.axes[0].axis()
    for rate in (0.1, 0.9):
        points = explorer.draw(rate)[1][0].get_xydata()
        assert points[0, 0] == start
        assert np.all(([left, bottom] < points) & (points < [right, top]))
    assert right - left < 25  # the window does not follow the run that diverges


def test_momentum_widens_its_window_to_hold_the_start():
    explorer = widgets.momentum(lambda t: t @ t, [7, -5], (-3, 3, -3, 3), [0.1])
    left, right, bottom, top = explorer.canvas.figure.axes[0].axis()
    assert (left, top) == (-3, 3) and right > 7 and bottom < -5


def test_the_line_and_its_point_follow_the_sliders():
    x, y = sorted_points()
    caption, (_, line, point) = widgets.line_by_hand().draw(intercept=2, slope=1)
    assert line.get_ydata() == pytest.approx(2 + x)
    assert point.get_xydata().tolist() == [[2, 1]]
    assert caption == f"loss {np.mean((2 + x - y) ** 2) / 2:.2f}"


def test_divergence_is_drawn_and_begins_at_the_limit():
    explorer = widgets.learning_rate()
    for scaled, limit in [(False, 0.01386), (True, 2)]:
        for rate in explorer.controls["rate"].options:
            assert ("diverging" in explorer.draw(rate, scaled)[0]) == (rate > limit)
    path = explorer.draw(1, True)[1][0].get_xydata()
    assert path[1] == pytest.approx([-2.347368, 1.533083])


def test_patience_decides_where_to_stop():
    explorer = widgets.patience(RUN)
    assert explorer.draw(3)[0].startswith("stops at epoch 4, keeps epoch 1")
    assert explorer.draw(4)[0].startswith("stops at epoch 9, keeps epoch 5")
    assert explorer.draw(12)[0].startswith("never stops")


def test_curves_start_where_they_are_told_and_draw_what_was_calculated():
    explorer = powers()
    assert explorer.caption == "power 2"
    _, (curve, dot, _legend) = explorer.draw(power=5)
    assert (curve.get_ydata().tolist(), dot.get_xydata().tolist()) == ([1, 32], [[1, 5]])


def test_saving_drops_the_live_half_of_our_explorers_and_of_no_other_widget():
    data, metadata = powers()._repr_mimebundle_()
    ours, theirs = {"data": dict(data), "metadata": metadata}, {"data": dict(data), "metadata": {}}
    keep_stills({"cells": [{"outputs": [ours, theirs]}]})
    assert set(ours["data"]) == {"image/png", "text/plain"} and theirs["data"] == data


def test_momentum_measures_its_curve_from_the_minimum():
    explorer = widgets.momentum(lambda t: t @ t + 7, [1, 2], (-3, 3, -3, 3), [1e-4, 0.1])
    curve = explorer.draw(0.1, 0)[1][-1].get_ydata()
    assert curve[:9] == pytest.approx(5 * 0.64 ** np.arange(9), rel=1e-5)


def test_l2_regions_penalise_the_raw_weights():
    petals, labels = iris_petals()
    theirs = LogisticRegression(C=1 / (0.01 * 150), tol=1e-9, max_iter=999).fit(petals, labels)
    caption = widgets.l2_regions(petals, labels).draw(0.01)[0]
    assert f"weight {np.abs(theirs.coef_).max():.1f}," in caption
    assert f"confidence {theirs.predict_proba(petals).max(axis=1).mean():.0%}," in caption


def test_unshuffled_batches_start_with_the_first_example():
    x, y = sorted_points()
    path = widgets.batches(x, y + 5).draw(1, shuffle=False, decays=False)[1][0].get_xydata()
    assert path[1] == pytest.approx(0.1 * (y[0] + 5) * np.array([1, (x[0] - x.mean()) / x.std()]))


def test_degree_reports_the_mean_squared_error():
    explorer = widgets.degree(
        np.arange(3), np.array([0, 0, 3]), lambda d: np.zeros_like, lambda c: 7
    )
    assert explorer.draw(1)[0] == "degree 1: training error 3.000, test error 7.000"


def test_training_replays_the_chosen_epoch():
    def model(threshold, features):
        return np.eye(2)[(features[:, 0] > threshold).astype(int)]

    run = Run(1, np.array([9, 2.5, 1.5]), np.array([3, 2, 1]), [], 2, 2, "out of epochs")
    explorer = widgets.training(model, run, np.arange(4)[:, None] * [1, 1], np.array([0, 0, 1, 1]))
    assert [explorer.draw(epoch)[0].split()[3] for epoch in range(3)] == ["50%", "75%", "100%"]
