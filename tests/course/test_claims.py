"""What the lessons say about their sliders, mends and edits must hold in every position."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import Momentum, add_bias, descend, half_mse, half_mse_gradient, widgets
from helpers.data import sorted_points

x, y = sorted_points()
HEALTHY = {
    1: "np.allclose(theta_1, [5.846, 1.856], atol=0.01)",
    2: "losses_2[-1] < 0.2 and np.all(np.diff(losses_2) < 0)",
    3: "all(np.all(np.diff(curve) < 0) for curve in losses_3.values())",
    4: "np.isclose(half_mse(path_4[-1], A, y), 0.55, atol=0.01)"
    " and 5 < plt.gcf().axes[1].lines[0].get_ydata().min() < 7",
    5: "accuracy(theta_5, D[1000:], labels[1000:]) > 0.93",
    6: "accuracy(theta_6, prepare(wines[box]), kinds[box]) == 1",
    7: "0.4 < np.mean(shuffled) < 0.6 and study(measurements, ill) < 0.4",
}


@pytest.mark.parametrize("patient", HEALTHY)
@pytest.mark.parametrize("mended", [False, True])
def test_each_mend_cures_its_patient_just_as_it_is_written(lesson, patient, mended):
    clinic = lesson("07")
    cells = clinic.notebook.cells
    diagnosis = clinic.cell(f"Diagnosis {patient}")
    ward = cells[cells.index(clinic.cell(f"## Patient {patient}")) : cells.index(diagnosis)]
    for old, new in re.findall("`([^`]+)` to `([^`]+)`", diagnosis.source.split("Mend")[1])[::-1]:
        (cell,) = [c for c in ward if old in c.source and not c.source.startswith("# Test")]
        cell.source = cell.source.replace(old, new) if mended else cell.source
    names = clinic.run("def train", "load_wine(", *(cell.source for cell in ward))
    assert eval(HEALTHY[patient], names | {"plt": plt}) == mended


def test_lesson_03s_slider():
    explorer = widgets.batches()

    def floor(size, shuffle=True, decays=False):
        return float(re.search(r"([\d.]+)%", explorer.draw(size, shuffle, decays)[0])[1])

    assert all(floor(size, decays=True) < floor(size) / 5 for size in range(1, 20))
    for decays in (False, True):
        assert np.all(np.diff([floor(size, decays=decays) for size in (1, 2, 4, 5, 10)]) < 0)
    assert floor(19) > 10 * floor(10)
    assert floor(19, shuffle=False, decays=True) > 0.8 * floor(19, shuffle=False)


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


def test_lesson_02s_slider_is_best_below_its_largest_stable_rate():
    explorer = widgets.learning_rate(x / 4, y)
    captions = [explorer.draw(rate, False)[0] for rate in explorer.controls["rate"].options]
    losses = [float(caption.split()[-1]) for caption in captions if "final" in caption]
    assert losses[-1] > min(losses)


def test_lesson_09s_slider(lesson):
    names = lesson("09").run("def sample", "def powers", "stable_rate(Z)", "def fit")
    points = names["x"], names["y"]
    curves = [names["fit"](*points, degree) for degree in range(1, 14)]
    own, new = np.transpose([(names["error"](c, points), names["error"](c)) for c in curves])
    assert np.all(np.diff(own) <= 1e-12) and own[-1] < 1e-12
    assert min(new[0], new[-1]) > 2 * new.min()


def test_a_rate_that_cannot_reach_the_goal_ends_soon(lesson):
    race = lesson("03")
    race.cell("def race").source = race.cell("def race").source.split("for name")[0]
    race.names |= {"add_bias": add_bias, "half_mse": half_mse, "descend": descend, "np": np}
    race.names |= {"half_mse_gradient": half_mse_gradient, "goal": 0}
    race.names |= {"big_X": np.eye(41), "big_y": np.ones(41)}
    assert race.run("def race")["race"](1, 0.002).epochs <= 4


def test_the_pytorch_loop_prints_our_losses(lesson, capsys):
    pytest.importorskip("torch", reason="running lesson 11's PyTorch code needs PyTorch")
    network = lesson("11")
    needed = "make_moons(", "def unpack", "def scores", "def random_start", "import Adam", "# 5, 6"
    names = network.run(*needed)
    ours = capsys.readouterr().out
    exec(re.search("```python(.*)```", network.cell("import torch").source, re.S)[1], names)
    assert len(ours.split()) == 3 and capsys.readouterr().out == ours


def test_lesson_05s_strengths_may_be_made_stronger(lesson):
    penalties = lesson("05")
    cell = penalties.cell("strengths = [")
    cell.source = re.sub(r"strengths = .*", "strengths = [1, 3, 10]", cell.source)
    ends = penalties.run("def noisy_labels", "def fit_digits", "strengths = [")["ends"]
    assert np.all(np.diff(ends) > 0) and ends[-1] < 1.05 * np.log(10)  # towards knowing nothing
