"""What lesson 01 says must hold for other settings too."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

pytestmark = pytest.mark.ci


@pytest.fixture
def run_with(lesson):
    """Runs the lesson with one piece of its code changed."""

    def run(old, new):
        edited = lesson("01")
        (cell,) = (c for c in edited.notebook.cells if c.cell_type == "code" and old in c.source)
        cell.source = cell.source.replace(old, new)
        return edited.run()

    yield run
    plt.close("all")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("m = 20", "m = 14"),
        ("RandomState(0)", "RandomState(3)"),
        ("0.01, 1e-5", "0.005, 1e-4"),
        ("[1.0, 1.0]", "[-5.0, 4.0]"),
    ],
)
def test_only_any_steep_reaches_the_minimum_and_descend_agrees_with_it(run_with, old, new):
    found = run_with(old, new)
    x, y = found["x"], found["y"]
    minimum = [y.mean(), np.polyfit(x, y, 1)[0]]
    assert found["paths"]["any_steep"][-1] == pytest.approx(minimum, abs=1e-3)
    assert abs(found["paths"]["all_steep"][-1, 0] - minimum[0]) > 1
    assert found["paths"]["all_steep"][-1, 1] == pytest.approx(minimum[1], abs=1e-3)
    assert found["path"][-1, ::-1] == pytest.approx(np.polyfit(x, y, 1), abs=0.01)  # diagonal
    ours, _ending = found["gradient_descent"](found["X"], y, found["any_steep"])
    assert found["run"].path == pytest.approx(ours)
