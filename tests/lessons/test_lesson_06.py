"""What lesson 06 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import Momentum, descend, half_mse, half_mse_gradient, widgets

pytestmark = pytest.mark.ci


def test_lesson_06s_slider(lesson):
    names = lesson("06").run("start, window =")
    problem = names["problem"]
    rates = eval(re.search(r"rates = (.*)", lesson("06").cell("widgets.momentum").source)[1])
    explorer = widgets.momentum(
        lambda t: half_mse(t, *problem[3:]), problem[2], (0, 1, 0, 1), rates
    )
    for rate in rates:
        ends = [explorer.draw(rate, beta) for beta in explorer.controls["beta"].options]
        floors = [artists[-1].get_ydata()[-10:].mean() for _, artists in ends]
        assert 0 < np.argmin(floors) < len(floors) - 1  # more is better only up to a point
    assert "diverging" in explorer.draw(rates[-1], 0)[0]
    assert "diverging" not in explorer.draw(rates[-1], 0.6)[0]


@pytest.mark.parametrize("rate", [0.1, 0.3, 1, 2.5])
@pytest.mark.parametrize("beta", [0.5, 0.8, 0.95])
def test_swings_shrink_by_the_root_of_beta_whatever_the_rate(rate, beta):
    parabola = half_mse, half_mse_gradient, [1], [[1]], [0]
    path = descend(*parabola, learning_rate=rate, update=Momentum(beta), max_epochs=400).path
    factor = (np.abs(path[350:]).max() / np.abs(path[50:101]).max()) ** (1 / 300)
    assert factor == pytest.approx(np.sqrt(beta), rel=0.01)
