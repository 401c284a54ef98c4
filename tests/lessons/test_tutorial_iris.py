"""The iris tutorial gives the figures of the post's method, and of Géron's published run."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers import numerical_gradient

pytestmark = pytest.mark.ci
TUTORIAL = Path(__file__).parents[2] / "notebooks/tutorials/iris_softmax.ipynb"


def run(old="", new=""):
    """Run every cell that does not draw, with one text replaced."""
    cells = nbformat.read(TUTORIAL, 4).cells
    code = "\n".join(c.source for c in cells if c.cell_type == "code" and "plots." not in c.source)
    assert old in code
    names = {}
    exec(code.replace(old, new), names)
    return names


@pytest.fixture(scope="module")
def tutorial():
    return run()


def test_the_posts_run(tutorial):
    history, Theta = np.array(tutorial["history"]), tutorial["Theta"]
    expected = [5.5124, 0.4867, 0.4613, 0.4527, 0.4516]
    assert history[[0, 500, 1000, 2000, 3000]] == pytest.approx(expected, abs=5e-5)
    assert (len(history) - 1, history[-1]) == (3935, pytest.approx(0.45156, abs=5e-6))
    assert [tutorial["accuracy"](Theta, tutorial[part]) for part in ("valid", "test")] == [1, 1]


def test_gerons_run(tutorial):
    history = np.array(tutorial["his_history"])
    assert history[[0, 500, -1]] == pytest.approx([4.7096017, 0.5739712, 0.5325461], abs=5e-8)
    assert len(history) - 1 == 2766
    assert tutorial["accuracy"](tutorial["his_Theta"], tutorial["his_test"]) == 28 / 30


def test_the_l2_term_alone_causes_the_stop(tutorial):
    assert np.all(np.diff(tutorial["run"].validation_losses[100:]) < 0)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("seed = 1000", "seed = 13"),
        ("columns = [2, 3]", "columns = [0, 1, 2, 3]"),
        ("= 0.2, 0.2", "= 0.25, 0.1"),
        ("= 0.1, 1e-7", "= 0, 1e-7"),
        ("= 0.1, 5001", "= 0.03, 1"),
    ],
)
def test_helpers_agrees_after_a_setting_is_changed(old, new, capsys):
    names = run(old, new)
    printed = capsys.readouterr().out
    assert printed.count("True") == 4 and "False" not in printed
    names["epsilon"] = 0  # the gradient is that of the exact loss
    at = names["Theta"], names["X"], names["Y"]
    assert np.allclose(names["gradient"](*at), numerical_gradient(names["loss"], *at), atol=1e-6)
