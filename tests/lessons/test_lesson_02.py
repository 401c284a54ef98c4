"""What lesson 02 says must hold for other settings too."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import widgets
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
    assert "99% of the limit: converged\n101% of the limit: diverged" in printed
    assert "converged. The gradient is [nan nan].\nThat is not finite" in printed
    measured = [part[1] / part[0] for part in found["parts"].values()]
    assert measured == pytest.approx(1 - found["wide_rate"] * found["eigenvalues"])
    assert found["corner"] + found["parts"]["across"][0] * found["across"] == pytest.approx([1, 1])
    raw, centred, standardised = (run.updates for run in found["results"].values())
    assert raw == found["slow"].updates > 5 * found["largest"] / found["smallest"]
    assert raw > centred > standardised == 1
    assert found["translated"][::-1] == pytest.approx(np.polyfit(found["x"], found["y"], 1))


def test_the_scale_moves_the_limit_and_the_number_of_examples_does_not(lesson, capsys):
    lesson("02").run(
        "sorted_points(20)", "def train", "stable_rate\n", "def hess", "wide =", "describe("
    )
    endings = [line.split()[-1] for line in capsys.readouterr().out.splitlines() if "at η" in line]
    assert endings == ["diverged", "converged", "diverged"]
