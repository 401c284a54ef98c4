"""What lesson 11 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import DivergenceError

pytestmark = pytest.mark.ci
BASICS = "make_moons(", "activation = ", "def unpack", "def logits", "def initialise", "import Adam"


def test_the_pytorch_loop_prints_our_losses(lesson, capsys):
    pytest.importorskip("torch", reason="running lesson 11's PyTorch code needs PyTorch")
    network = lesson("11")
    names = network.run(*BASICS, "# 5, 6")
    ours = capsys.readouterr().out
    exec(re.search("```python(.*)```", network.cell("import torch").source, re.S)[1], names)
    assert len(ours.split()) == 3 and capsys.readouterr().out == ours


@pytest.mark.parametrize("seed", range(3, 8))
def test_tiny_weights_stay_on_the_plateau_and_huge_ones_saturate(lesson, seed):
    names = lesson("11").run(*BASICS, "def losses_from")
    plateau = names["linear"].run_.losses[-1]
    assert names["losses_from"](0.001, seed)[-1] == pytest.approx(plateau, abs=0.02)
    assert names["losses_from"](1, seed)[-1] < plateau / 2
    assert names["losses_from"](3, seed)[-1] < plateau / 2
    W1 = names["unpack"](30 * names["initialise"](names["shape"], seed), names["shape"])[0]
    assert np.mean(np.abs(np.tanh(names["X"] @ W1)) > 0.99) > 0.5


def test_the_whole_lesson_follows_a_change_of_its_settings(lesson, capsys):
    network = lesson("11")
    changes = {
        "m = 200": "m = 120",
        "n_features, 8,": "n_features, 16,",
        "activation = tanh": "from helpers.autodiff import relu as activation",
        "n_features, 3,": "n_features, 4,",
        "range(12)": "range(2)",
    }
    for old, new in changes.items():
        network.cell(old).source = network.cell(old).source.replace(old, new)
    names = network.run()
    assert "(2, 4, 2)" in capsys.readouterr().out
    assert names["theirs"][0].activation == "relu"
    assert names["theirs"][0].coefs_[0].shape == (2, 16)
    assert len(names["networks"][0].theta) == 3 * 16 + 17 * 2


def test_three_times_our_scale_ends_a_little_lower_on_other_seeds(lesson):
    losses_from = lesson("11").run(*BASICS, "def losses_from")["losses_from"]
    ours, larger = (np.median([losses_from(k, seed)[-1] for seed in range(5, 12)]) for k in (1, 3))
    assert ours / 2 < larger < ours


def test_a_network_that_learned_nothing_gets_no_score(lesson):
    network = lesson("11")
    cell = network.cell("adam_rate, seeds = 0.1")
    cell.source = cell.source.replace("0.1, range(4)", "100, range(4)")
    with pytest.raises((RuntimeError, DivergenceError), match="learning rate (of )?100"):
        network.run(*BASICS, "adam_rate, seeds =")


def test_a_layer_of_no_units_is_refused_in_words(lesson):
    network = lesson("11")
    cell = network.cell("n_features, 8,")
    cell.source = cell.source.replace("n_features, 8,", "n_features, 0,")
    with pytest.raises(RuntimeError, match="at least one unit"):
        network.run(*BASICS)
