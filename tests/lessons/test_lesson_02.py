"""What lesson 02 says must hold for other settings too."""

import pytest

from helpers import widgets
from helpers.data import sorted_points

x, y = sorted_points()
pytestmark = pytest.mark.ci


def test_lesson_02s_slider_is_best_below_its_largest_stable_rate():
    explorer = widgets.learning_rate(x / 4, y)
    captions = [explorer.draw(rate, False)[0] for rate in explorer.controls["rate"].options]
    losses = [float(caption.split()[-1]) for caption in captions if "final" in caption]
    assert losses[-1] > min(losses)
