import numpy as np
import pytest

from helpers import Run, widgets
from helpers.data import iris_petals, sorted_points

CURVE = np.array([0.9, 0.5, 0.6, 0.7, 0.6, 0.2, *[0.3] * 10])
RUN = Run(CURVE, CURVE, CURVE, CURVE, 0, 0, "out of epochs")
EXPLORERS = [widgets.line_by_hand, widgets.learning_rate, widgets.batches]
EXPLORERS += [lambda: widgets.l2_regions(*iris_petals()), lambda: widgets.patience(RUN)]


@pytest.mark.parametrize("make", EXPLORERS)
def test_every_control_changes_the_picture_and_leaves_no_trace(make):
    explorer = make()
    first = bytes(explorer.picture.value)
    for control in explorer.controls.values():
        usual = control.value
        if isinstance(usual, bool):
            extremes = [not usual]
        elif hasattr(control, "options"):
            extremes = [control.options[0], control.options[-1]]
        else:
            extremes = {control.min, control.max} - {usual}
        for control.value in extremes:
            assert bytes(explorer.picture.value) != first
        control.value = usual
        assert bytes(explorer.picture.value) == first
    shown = explorer._repr_mimebundle_()
    assert shown["image/png"] == first
    assert "application/vnd.jupyter.widget-view+json" in shown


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


def test_batches_count_the_short_one():
    assert widgets.batches().draw(6, True, False)[0].startswith("mini-batch: 240 updates")


def test_patience_decides_where_to_stop():
    explorer = widgets.patience(RUN)
    assert explorer.draw(3)[0].startswith("stops at epoch 4, keeps epoch 1")
    assert explorer.draw(4)[0].startswith("stops at epoch 9, keeps epoch 5")
    assert explorer.draw(12)[0].startswith("never stops")
