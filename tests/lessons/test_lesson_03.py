"""What lesson 03 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import (
    add_bias,
    check,
    descend,
    half_mse,
    half_mse_gradient,
    stable_rate,
    standardize,
    widgets,
)
from helpers.data import sorted_points

pytestmark = pytest.mark.ci


def excess(x, y, **settings):
    """The loss above the minimum after each update. The Hessian is the identity."""
    Z = add_bias(standardize(x, x))
    path = descend(half_mse, half_mse_gradient, [0, 0], Z, y, full_path=True, **settings).path
    return np.sum((path - np.linalg.lstsq(Z, y)[0]) ** 2, axis=1) / 2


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
    found = edited.run("sorted_points(20", "# Our version", "sizes =", "agrees:")
    assert capsys.readouterr().out.count("agrees: True") == 3
    seen = found["examples_seen"]["mini-batch"]
    assert len(seen) == len(found["paths"]["mini-batch"])
    assert list(seen[:2]) == [0, min(size, 20)] and seen[-1] == 20 * found["epochs"]


@pytest.mark.parametrize("seed", range(10))
def test_stochastic_gets_near_first_and_full_batch_ends_nearest(seed):
    settings = {"learning_rate": 0.1, "max_epochs": 100, "seed": seed}
    runs = {b: excess(*sorted_points(seed=seed), batch_size=b, **settings) for b in (1, 5, 20)}
    assert min(runs, key=lambda b: b * np.argmax(runs[b] < 1)) == 1
    assert min(runs, key=lambda b: runs[b][-1]) == 20


def test_full_batch_wins_with_its_own_best_rate():
    assert excess(*sorted_points(), learning_rate=1, max_epochs=1)[-1] < 1e-20


@pytest.mark.parametrize("seed", range(4))
def test_decay_leads_after_ten_epochs_and_a_low_constant_catches_up(lesson, seed):
    edited = lesson("03")
    cell = edited.cell("sorted_points(20)")
    cell.source = cell.source.replace("sorted_points(20)", f"sorted_points(20, {seed})")
    cells = ["sorted_points(20", "# Our version", "sizes =", "agrees:", "lowest =", "schedules"]
    high, low, decaying = edited.run(*cells)["curves"].values()
    assert decaying[10] < high[10] < low[10]
    assert max(low[-1], decaying[-1]) < high[-1] / 10 and low[-1] < 2 * decaying[-1]


@pytest.mark.parametrize("seed", range(10))
def test_sorted_data_needs_shuffling_or_a_low_rate_and_many_epochs(lesson, seed):
    edited = lesson("03")
    cell = edited.cell("points = 500")
    cell.source = cell.source.replace("(0)", f"({seed})")
    found = edited.run("sorted_points(20", "# Our version", "points = 500")
    X, y = found["file_X"], found["file_y"]
    lowest = half_mse(np.linalg.lstsq(X, y)[0], X, y)
    for epochs in (1, 10):
        in_order, shuffled = (
            found["trajectory"](np.zeros(2), X, y, epochs * batches, 0.1)[-1]
            for batches in found["orders"].values()
        )
        assert half_mse(shuffled, X, y) < 1.1 * lowest < 2 * lowest < half_mse(in_order, X, y)
        assert np.mean(X @ in_order > y) > 0.7
    slowly = found["trajectory"](np.zeros(2), X, y, 10 * found["orders"]["sorted"], 0.01)
    assert half_mse(slowly[-1], X, y) < 1.1 * lowest < half_mse(slowly[50], X, y)


def test_the_example_by_hand(lesson):
    trajectory = lesson("03").run("sorted_points(20", "# Our version")["trajectory"]
    path = trajectory(np.zeros(2), add_bias([1, 0]), np.array([4, 6]), [[0], [1]], 0.5)
    assert path.tolist() == [[0, 0], [2, 2], [4, 2]]


def test_the_trajectory_may_be_written_example_by_example():
    def by_examples(theta, X, y, batches, rate):
        path = [theta]
        for batch in batches:
            gradients = [(X[i] @ path[-1] - y[i]) * X[i] for i in batch]
            path.append(path[-1] - rate * np.mean(gradients, axis=0))
        return path

    assert check("trajectory", by_examples).passed


@pytest.mark.parametrize(("shared", "rate", "epochs"), [(1, "0.9 * big_limit", 86), (0, "1", 2)])
def test_full_batch_needs_few_epochs_only_without_correlation(lesson, shared, rate, epochs):
    edited = lesson("03")
    for old, new in [("shared = 1", f"shared = {shared}"), ("0.9 * big_limit", rate)]:
        edited.cell(old).source = edited.cell(old).source.replace(old, new)
    edited.names["stable_rate"], edited.names["descend"] = stable_rate, descend
    found = edited.run("sorted_points(20", "big_m, n_features", "def reached", "perf_counter")
    assert [run.stopped for run in found["results"].values()] == 3 * ["converged"]
    assert [run.epochs for run in found["results"].values()] == [epochs, 1, 1]
