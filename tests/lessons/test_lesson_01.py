"""What lesson 01 says must hold for other settings too."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import add_bias, check, half_mse, numerical_gradient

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
def test_only_the_fixed_criterion_reaches_the_minimum_and_descend_agrees_with_it(
    run_with, old, new
):
    found = run_with(old, new)
    x, y = found["x"], found["y"]
    minimum = [y.mean(), np.polyfit(x, y, 1)[0]]
    assert found["full_path"][-1] == pytest.approx(minimum, abs=1e-3)
    assert abs(found["short_path"][-1, 0] - minimum[0]) > 1
    assert found["short_path"][-1, 1] == pytest.approx(minimum[1], abs=1e-3)
    assert found["path"][-1, ::-1] == pytest.approx(np.polyfit(x, y, 1), abs=0.01)  # diagonal
    assert found["run"].path == pytest.approx(found["ours"])


def test_the_examples_by_hand(lesson):
    found = lesson("01").run("import numpy as np", "# Our version")
    example = np.array([1, 2]), add_bias([1, 2, 3]), np.array([1, 6, 2])
    assert found["gradient"](*example).tolist() == [2, 5]
    assert found["update"](*example, 0.1) == pytest.approx([0.8, 1.5])
    assert [found["still_steep"](np.array(g), 2) for g in [(-3, 0), (2, -1)]] == [True, False]


def test_the_tasks_take_other_right_answers():
    def by_finite_differences(theta, X, y, rate):
        return theta - rate * numerical_gradient(half_mse, theta, X, y, nudge=1)  # a parabola

    assert check("gradient_step", by_finite_differences).passed
    assert check("still_steep", lambda g, tolerance: max(map(abs, g)) > tolerance).passed


@pytest.mark.parametrize(
    "wrong",
    [
        lambda g, tolerance: np.all(np.abs(g) > tolerance),
        lambda g, tolerance: np.any(np.abs(g) >= tolerance),
        lambda g, tolerance: np.linalg.norm(g) > tolerance,
        lambda g, tolerance: abs(g.sum()) > tolerance,
        lambda g, tolerance: abs(g.max()) > tolerance,
        lambda g, tolerance: abs(g[0]) > tolerance or abs(g[1]) > tolerance,
        lambda g, tolerance: np.any(np.abs(g) > 1e-5),
    ],
)
def test_a_wrong_criterion_fails(wrong):
    assert not check("still_steep", wrong).passed
