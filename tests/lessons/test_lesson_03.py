"""What lesson 03 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import add_bias, decay, descend, half_mse, half_mse_gradient, standardize, widgets
from helpers.data import sorted_points

pytestmark = pytest.mark.ci


def excess(x, y, **settings):
    """The loss above the minimum after each update. The Hessian is the identity."""
    Z = add_bias(standardize(x, x))
    path = descend(half_mse, half_mse_gradient, [0, 0], Z, y, full_path=True, **settings).path
    return np.sum((path - np.linalg.lstsq(Z, y)[0]) ** 2, axis=1) / 2


def floor(x, y, rate, **settings):
    return excess(x, y, learning_rate=rate, batch_size=1, max_epochs=40, **settings)[-200:].mean()


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_the_slider(seed):
    explorer = widgets.batches(*sorted_points(seed=seed))

    def shown(size, shuffle=True, decays=False):
        return float(re.search(r"([\d.]+)%", explorer.draw(size, shuffle, decays)[0])[1])

    assert all(shown(size, decays=True) < shown(size) / 5 for size in range(1, 20))
    for decays in (False, True):
        assert np.all(np.diff([shown(size, decays=decays) for size in (1, 2, 4, 5, 10)]) < 0)
    assert shown(19) > 10 * shown(10)
    assert shown(19, shuffle=False, decays=True) > 0.8 * shown(19, shuffle=False)


@pytest.mark.parametrize("size", [1, 7, 19, 20, 25])
def test_any_batch_size_agrees_with_descend_and_counts_each_example_once(lesson, size, capsys):
    edited = lesson("03")
    cell = edited.cell('"mini-batch": 5')
    cell.source = cell.source.replace('"mini-batch": 5', f'"mini-batch": {size}')
    cells = ["sorted_points(20", "def batches", "def minibatch_descent", "sizes =", "def excess"]
    found = edited.run(*cells)
    assert capsys.readouterr().out.count("agrees: True") == 3
    seen = found["examples_seen"](size)
    assert len(seen) == len(found["paths"]["mini-batch"])
    assert list(seen[:2]) == [0, min(size, 20)] and seen[-1] == 20 * found["epochs"]


@pytest.mark.parametrize("seed", range(10))
def test_stochastic_gets_near_first_and_full_batch_ends_nearest(seed):
    settings = {"learning_rate": 0.1, "max_epochs": 100, "seed": seed}
    runs = {b: excess(*sorted_points(seed=seed), batch_size=b, **settings) for b in (1, 5, 20)}
    assert min(runs, key=lambda b: b * np.argmax(runs[b] < 1)) == 1
    assert min(runs, key=lambda b: runs[b][-1]) == 20


@pytest.mark.parametrize("rate", [0.03, 0.1, 0.3])
def test_decay_helps_far_more_than_shuffling(rate):
    for seed in range(5):
        points = sorted_points(seed=seed)
        decayed = floor(*points, decay(rate, 5), shuffle=False)
        assert decayed < floor(*points, rate, seed=seed) / 3


def test_decay_slows_a_run_that_has_not_reached_its_floor():
    points = sorted_points()
    assert floor(*points, decay(0.01, 5)) > floor(*points, 0.01)


@pytest.mark.parametrize("rate", [0.03, 0.1, 0.2])
def test_shuffling_wins_because_neighbouring_residuals_are_alike(rate):
    """Dealing the same residuals at random, with x still in order, reverses the result."""
    wins = {"sorted": 0, "dealt": 0}
    for seed in range(100, 120):
        x, y = sorted_points(seed=seed)
        line = np.polyval(np.polyfit(x, y, 1), x)
        dealt = line + np.random.default_rng(seed).permutation(y - line)
        for kind, targets in {"sorted": y, "dealt": dealt}.items():
            wins[kind] += floor(x, targets, rate, seed=seed) < floor(
                x, targets, rate, shuffle=False
            )
    assert wins["sorted"] > 10 > wins["dealt"]


def test_a_rate_that_cannot_reach_the_goal_ends_soon(lesson):
    race = lesson("03")
    race.names |= {"half_mse": half_mse, "half_mse_gradient": half_mse_gradient, "np": np}
    race.names |= {"descend": descend, "Array": np.ndarray, "goal": -1}
    race.names |= {"big_X": np.eye(40), "big_y": np.ones(40)}
    run = race.run("def race")["race"]
    assert run(1, 0.002, max_updates=200).updates == 200
    assert run(40, 0.002).epochs == 300
