"""What lesson 02 says must hold for other settings too."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.stats import zscore

from helpers import add_bias, check, widgets
from helpers.data import sorted_points

pytestmark = pytest.mark.ci


def test_the_slider_positions_that_the_answer_names():
    x, y = sorted_points()
    explorer = widgets.learning_rate(x / 4, y)

    def final_losses(scaled):
        rates = explorer.controls["rate"].options
        captions = {rate: explorer.draw(rate, scaled)[0] for rate in rates}
        return {rate: float(c.split()[-1]) for rate, c in captions.items() if "final" in c}

    raw = final_losses(scaled=False)
    assert max(raw) == 0.203 and raw[0.203] > 10 * raw[0.185]
    assert max(final_losses(scaled=True)) == 1.9 and 2.1 in explorer.controls["rate"].options


@pytest.mark.parametrize(("m", "seed"), [(10, 1), (20, 2), (24, 3)])
def test_the_theory_holds_for_other_points(lesson, capsys, m, seed):
    edited = lesson("02")
    cell = edited.cell("sorted_points(20)")
    cell.source = cell.source.replace("sorted_points(20)", f"sorted_points({m}, {seed})")
    found = edited.run()
    plt.close("all")
    printed = capsys.readouterr().out
    assert "0.99 times the limit: Run(converged" in printed
    assert "1.01 times the limit: Run(diverged" in printed
    assert "converged. The gradient is [nan nan].\nThat is not finite" in printed
    measured = [part[1] / part[0] for part in found["parts"].values()]
    assert measured == pytest.approx(1 - found["wide_rate"] * found["eigenvalues"])
    assert found["corner"] + found["parts"]["across"][0] * found["across"] == pytest.approx([1, 1])
    raw, centred, standardised = (run.updates for run in found["results"].values())
    assert raw > 5 * found["largest"] / found["smallest"]
    assert raw > centred > standardised == 1
    line = found["line_in_x"](found["fast"].theta, found["x"].mean(), found["x"].std())
    assert line[::-1] == pytest.approx(np.polyfit(found["x"], found["y"], 1))


def test_the_scale_moves_the_limit_and_the_number_of_examples_does_not(lesson, capsys):
    lesson("02").run("sorted_points(20)", "def train", "def hess", "wide =", "# Our", "last_x")
    endings = re.findall(r"Run\((.+?),", capsys.readouterr().out)
    assert endings == ["out of epochs", "out of epochs", "diverged", "diverged"]


def test_the_two_sides_of_a_limit_are_printed_differently(lesson, capsys):
    edited = lesson("02")
    for old, new in [("0.45, 0.55]", "0.499, 0.501]"), ("[0.99, 1.01]", "[0.999, 1.001]")]:
        edited.cell(old).source = edited.cell(old).source.replace(old, new)
    setting_up = ["sorted_points(20)", "def train", "def hess", "wide =", "# Our", "def parabola"]
    edited.run(*setting_up, "theta goes", "times the limit")
    printed = capsys.readouterr().out
    assert "factor -0.996" in printed and "factor -1.004" in printed
    assert "0.999 times the limit" in printed and "1.001 times the limit: Run(diverged" in printed


def test_no_learning_rate_does_much_better_than_halving_the_count(lesson):
    found = lesson("02").run("sorted_points(20)", "def train")
    train, X, y = found["train"], found["X"], found["y"]
    low, high = np.linalg.eigvalsh(X.T @ X / 20)
    rates = [0.013, 0.0138, 0.01383, 2 / (low + high), 0.01385]
    assert 0.49 < min(train(X, y, r).updates for r in rates) / train(X, y, 1 / high).updates < 0.51


def test_the_examples_by_hand(lesson):
    found = lesson("02").run("sorted_points(20)", "def train", "def hess", "wide =", "# Our")
    assert found["stability_limit"](add_bias([-2, 2])) == 0.5
    assert found["z_scores"](np.array([1, 5])).tolist() == [-1, 1]
    assert found["line_in_x"](np.array([7, 4]), 3, 2).tolist() == [1, 2]


def test_the_tasks_take_other_right_answers():
    def through_two_points(theta, mean, std):
        return np.linalg.solve([[1, mean], [1, mean + std]], [theta[0], theta.sum()])

    assert check("z_scores", lambda x: zscore(x)).passed
    assert check("line_in_x", through_two_points).passed
