"""What lesson 11 says must hold for other settings too."""

import re

import pytest

pytestmark = pytest.mark.ci


def test_the_pytorch_loop_prints_our_losses(lesson, capsys):
    pytest.importorskip("torch", reason="running lesson 11's PyTorch code needs PyTorch")
    network = lesson("11")
    needed = "make_moons(", "def unpack", "def scores", "def random_start", "import Adam", "# 5, 6"
    names = network.run(*needed)
    ours = capsys.readouterr().out
    exec(re.search("```python(.*)```", network.cell("import torch").source, re.S)[1], names)
    assert len(ours.split()) == 3 and capsys.readouterr().out == ours
