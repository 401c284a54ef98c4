"""What lesson 06 says must hold for other settings too."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import (
    DivergenceError,
    Momentum,
    Nesterov,
    descend,
    half_mse,
    half_mse_gradient,
    widgets,
)

pytestmark = pytest.mark.ci
START = "initial, minimum ="
WINE = START, "def momentum", "beta = 0.6", "wine_samples()", "def race"


def edited(lesson, old, new):
    optimisers = lesson("06")
    (cell,) = [c for c in optimisers.notebook.cells if c.cell_type == "code" and old in c.source]
    cell.source = cell.source.replace(old, new)
    return optimisers


def test_the_momentum_slider(lesson):
    names = lesson("06").run(START)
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
def test_oscillations_shrink_by_the_root_of_beta_whatever_the_rate(rate, beta):
    parabola = half_mse, half_mse_gradient, [1], [[1]], [0]
    path = descend(*parabola, learning_rate=rate, update=Momentum(beta), max_epochs=400).path
    factor = (np.abs(path[350:]).max() / np.abs(path[50:101]).max()) ** (1 / 300)
    assert factor == pytest.approx(np.sqrt(beta), rel=0.01)


def test_polyaks_values_win_only_in_the_long_run(lesson):
    names = lesson("06").run(START, "beta = 0.6", "def momentum", "def polyak")
    needed, polyak = names["updates_needed"], names["polyak"](1000)
    assert needed(1000, 0.003, 0.9) < needed(1000, *polyak)
    for rate, beta in [(0.003, 0.9), (0.0037, 0.9), (0.003, 0.89), (0.002, 0.92), (0.0035, 0.85)]:
        assert needed(1000, *polyak, 1e-100) < needed(1000, rate, beta, 1e-100)


@pytest.mark.parametrize("tilt", [-50, 0.5, 5, 50])
def test_the_non_convex_curve_shows_its_minimum_at_any_tilt(lesson, tilt):
    optimisers = edited(lesson, "tilt = 0.5", f"tilt = {tilt}")
    names = optimisers.run(START, "tilt = ", "places = ")
    heights = plt.gca().lines[0].get_ydata()
    lowest = names["non_convex"](np.linspace(-20, 20, 40_001)).min()
    assert heights.min() == pytest.approx(lowest, rel=0.001)
    assert heights.min() < min(heights[0], heights[-1])


@pytest.mark.parametrize("rate", [0.02, 0.2, 1.2, 2.3])
@pytest.mark.parametrize("beta", [0, 0.2, 0.5])
def test_the_larger_root_is_the_factor_of_a_real_run(lesson, rate, beta):
    before, theta, sizes = 1, 1, []
    for _ in range(300):
        before, theta = theta, theta + beta * (theta - before) - rate * theta
        sizes.append(abs(theta))
    measured = (max(sizes[250:]) / max(sizes[50:100])) ** (1 / 200)
    optimisers = lesson("06")
    cell = optimisers.cell("def convergence_factor")
    cell.source = cell.source.split("products =")[0]
    factor = optimisers.run(START, cell.source)["convergence_factor"]
    assert factor(rate, beta) == pytest.approx(measured, rel=0.02)


@pytest.mark.parametrize("start", ["[30.0, -20.0]", "[0.0, 0.0]"])
def test_every_map_holds_its_minimum_and_its_paths_from_any_start(lesson, start):
    plt.close("all")
    runs = "beta = 0.6", "def momentum", "heavy = "
    maps = "plain updates", '"momentum": rolling', "both = "
    names = edited(lesson, "[8.0, 6.0]", start).run(START, *runs, *maps)
    axes = [ax for number in plt.get_fignums() for ax in plt.figure(number).axes]
    assert len(axes) == 3
    for ax in axes:
        points = np.vstack([names["minimum"], *(line.get_xydata() for line in ax.lines)])
        assert all(ax.viewLim.contains(*point) for point in points)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.19, 20", "0.1, 35"),
        ("[8.0, 6.0]", "[-4.0, 1.0]"),
        ("beta = 0.6", "beta = 0.3"),
        ("add_bias(centred), 0.01", "add_bias(centred), 0.02"),
    ],
)
def test_descend_agrees_after_a_setting_is_changed(lesson, capsys, old, new):
    edited(lesson, old, new).run(*WINE, "def adam", "descend agrees")
    assert capsys.readouterr().out.count("descend agrees: True") == 2


def test_no_learning_rate_lets_plain_descent_catch_momentum_in_the_valley(lesson):
    names = lesson("06").run(START, "def momentum", "beta = 0.6")
    for rate in np.linspace(0.1, 0.2, 21):
        plain = descend(*names["problem"], learning_rate=rate, max_epochs=names["updates"])
        assert plain.losses[-1] > 2 * names["rolling"].losses[-1]


def test_nesterov_diverges_at_a_lower_rate_than_momentum(lesson):
    problem = lesson("06").run(START)["problem"]
    assert descend(*problem, learning_rate=0.19, update=Momentum(0.8)).losses[-1] < 0.6
    with pytest.raises(DivergenceError):
        descend(*problem, learning_rate=0.19, update=Nesterov(0.8))


@pytest.mark.parametrize("race", ["race(centred", "race(standardize"])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_races_do_not_depend_on_rounding(lesson, capsys, seed, race):
    """Another order of the rows changes the last bits, as another machine would."""
    optimisers = lesson("06")
    names = optimisers.run(*WINE)
    order = np.random.default_rng(seed).permutation(len(names["Y"]))
    names.update({name: names[name][order] for name in ["wines", "centred", "Y"]})
    capsys.readouterr()
    optimisers.run(race)
    *printed, figure = optimisers.cell(race).outputs
    assert capsys.readouterr().out == "".join(output.text for output in printed)
    assert repr(plt.gcf()) == figure.data["text/plain"]


def test_only_scaling_lets_the_others_catch_adam(lesson):
    names = lesson("06").run(*WINE)
    losses, W = names["wine_losses"], names["add_bias"](names["centred"])
    adam = losses(W, names["Adam"](), 0.03)[-1]
    for beta in [0, 0.9, 0.99]:
        ends = [losses(W, Momentum(beta), rate)[-1] for rate in np.geomspace(1e-5, 1e-3, 9)]
        assert min(ends) > 10 * adam
    assert losses(W / np.sqrt(np.mean(W**2, axis=0)), Momentum(0), 1)[-1] < adam


@pytest.mark.parametrize("tilt", [0.25, 0.5, 1])
def test_only_momentum_crosses_the_hill(lesson, tilt):
    optimisers = edited(lesson, "tilt = 0.5", f"tilt = {tilt}")
    names = optimisers.run(START, "def momentum", "tilt = ", "places = ", "def roll")
    left, _, right = np.sort(np.roots([1, 0, -2, tilt]))
    roll, edge = names["roll"], names["edge"]
    assert [roll(-edge, 0)[-1], roll(edge, 0)[-1]] == pytest.approx([left, right], abs=1e-3)
    assert roll(edge, 0.9)[-1] == pytest.approx(left, abs=1e-3)


def test_each_arrow_is_two_standard_deviations_of_the_cloud(lesson):
    names = lesson("06").run(*WINE, "arm_span = ", "covariance = ", "eigh(")
    for tip in names["tips"]:
        length = np.linalg.norm(tip)
        assert length == pytest.approx(2 * np.std(names["z"] @ tip / length))


def test_a_rate_that_is_too_high_says_so(lesson):
    optimisers = edited(lesson, "rate: float = 0.02", "rate: float = 0.5")
    with pytest.raises(RuntimeError, match="diverged"):
        optimisers.run(START, "def momentum", "tilt = ", "places = ", "def roll", "cases = ")


def test_the_examples_by_hand(lesson):
    names = lesson("06").run(START, "def momentum", "def adam")
    theta, velocity = names["momentum_step"](*np.array([[1, 2], [4, -2], [3, -1]]), 2, 0.5)
    assert [*theta, *velocity] == [-3, 3, -4, 1]
    assert names["adam_step"](5, 0, 0, 2, 1, 3) == pytest.approx((2, 0.2, 0.004))
