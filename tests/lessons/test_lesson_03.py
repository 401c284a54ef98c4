"""What lesson 03 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import add_bias, descend, half_mse, half_mse_gradient, widgets

pytestmark = pytest.mark.ci


def test_lesson_03s_slider():
    explorer = widgets.batches()

    def floor(size, shuffle=True, decays=False):
        return float(re.search(r"([\d.]+)%", explorer.draw(size, shuffle, decays)[0])[1])

    assert all(floor(size, decays=True) < floor(size) / 5 for size in range(1, 20))
    for decays in (False, True):
        assert np.all(np.diff([floor(size, decays=decays) for size in (1, 2, 4, 5, 10)]) < 0)
    assert floor(19) > 10 * floor(10)
    assert floor(19, shuffle=False, decays=True) > 0.8 * floor(19, shuffle=False)


def test_a_rate_that_cannot_reach_the_goal_ends_soon(lesson):
    race = lesson("03")
    race.cell("def race").source = race.cell("def race").source.split("for name")[0]
    race.names |= {"add_bias": add_bias, "half_mse": half_mse, "descend": descend, "np": np}
    race.names |= {"half_mse_gradient": half_mse_gradient, "goal": 0}
    race.names |= {"big_X": np.eye(41), "big_y": np.ones(41)}
    assert race.run("def race")["race"](1, 0.002).epochs <= 4
