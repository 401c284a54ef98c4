"""What lesson 11 says must hold for other settings too."""

import re

import numpy as np
import pytest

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
    W1 = names["unpack"](30 * names["initialise"](names["shape"], seed), names["shape"])[0]
    assert np.mean(np.abs(np.tanh(names["X"] @ W1)) > 0.99) > 0.5


def test_the_whole_lesson_follows_a_change_of_its_settings(lesson, capsys):
    network = lesson("11")
    changes = {
        "m = 200": "m = 120",
        "shape = 2, 8, 2": "shape = 2, 16, 2",
        "activation = tanh": "from helpers.autodiff import relu as activation",
        "narrow = 2, 3, 2": "narrow = 2, 4, 2",
        "range(16)": "range(2)",
    }
    for old, new in changes.items():
        network.cell(old).source = network.cell(old).source.replace(old, new)
    names = network.run()
    assert "(2, 4, 2)" in capsys.readouterr().out
    assert names["theirs"][0].activation == "relu"
    assert names["theirs"][0].coefs_[0].shape == (2, 16)
    assert len(names["networks"][0].theta) == 3 * 16 + 17 * 2
