"""The line-fitting tutorial gives the post's figures, and survives a change of its settings."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

pytestmark = pytest.mark.ci


@pytest.fixture
def tutorial(lesson):
    yield lesson("tutorials/line")
    plt.close("all")


def change(tutorial, old, new):
    cell = next(c for c in tutorial.notebook.cells if c.cell_type == "code" and old in c.source)
    cell.source = cell.source.replace(old, new)


def test_the_four_runs_give_the_posts_figures(tutorial):
    found = tutorial.run()
    assert len(found["costs"]) == 3749
    assert found["theta"] == pytest.approx([-2.346777, 1.533039], abs=1e-6)
    assert found["theta"][::-1] == pytest.approx(np.polyfit(found["x"], found["y"], 1), abs=1e-3)
    for method, epochs, theta in [
        ("bgd", 671, [5.845603, 1.856074]),
        ("sgd", 1655, [-1.990010, 1.477110]),
        ("mbgd", 6292, [-2.259482, 1.522639]),
    ]:
        assert found[f"{method}_epochs"] == epochs
        assert found[f"{method}_theta"] == pytest.approx(theta, abs=1e-6)
    assert len(plt.get_fignums()) == 5  # the points, the matrix form, and one for each method


def test_helpers_agrees_when_the_last_mini_batch_is_short(tutorial, capsys):
    change(tutorial, "m = 20", "m = 22")
    change(tutorial, "b = 5", "b = 7")
    tutorial.run()
    assert capsys.readouterr().out.count("True") == 4


@pytest.mark.parametrize(
    ("old", "new"), [("m = 20", "m = 25"), ("small_alpha = 0.001", "small_alpha = 0.005")]
)
def test_a_run_that_diverges_says_so(tutorial, old, new):
    change(tutorial, old, new)
    with pytest.raises(RuntimeError, match="growing without limit"):
        tutorial.run()
