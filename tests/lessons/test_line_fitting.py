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
        assert len(found[f"{method}_path"]) - 1 == epochs
        assert found[f"{method}_path"][-1] == pytest.approx(theta, abs=1e-6)
    assert len(plt.get_fignums()) == 6  # the points, the matrix form, each method, and all three


def test_helpers_agrees_when_the_last_mini_batch_is_short(tutorial, capsys):
    change(tutorial, "m = 20", "m = 22")
    change(tutorial, "b = 5", "b = 7")
    change(tutorial, "20_000", "500")
    tutorial.run()
    assert capsys.readouterr().out.count("True") == 4


def after_epochs(X, y, size, alpha, start, epochs):
    """An epoch in order is one affine map, so many epochs are a power of its matrix."""
    epoch = np.eye(3)
    for first in range(0, len(y), size):
        A, targets = X[first : first + size], y[first : first + size]
        update = np.eye(3)
        update[:2] -= alpha * A.T @ np.column_stack([A, -targets]) / len(A)
        epoch = update @ epoch
    return (np.linalg.matrix_power(epoch, epochs) @ [*start, 1])[:2]


@pytest.mark.parametrize(("seed", "sgd_gets_near"), [(0, True), (1, False), (2, True)])
def test_the_table_compares_the_three_methods(tutorial, capsys, seed, sgd_gets_near):
    change(tutorial, "RandomState(0).randint", f"RandomState({seed}).randint")
    change(tutorial, "RandomState(0).randn(2)", f"RandomState({seed}).randn(2)")
    found = tutorial.run()
    bgd, sgd, mbgd = zip(*(row.split()[:3] for row in capsys.readouterr().out.splitlines()[-7:]))
    for column, size in [(bgd, 20), (sgd, 1), (mbgd, 5)]:
        epochs = int(column[2])
        theta = after_epochs(found["X"], found["y"], size, 0.001, found["random_initial"], epochs)
        assert (column[0], column[3]) == (str(size), str(epochs * 20 // size))
        assert column[4:6] == tuple(f"{value:.3f}" for value in theta)
    assert int(mbgd[1]) < int(bgd[1])
    assert int(sgd[1]) < int(mbgd[1]) if sgd_gets_near else sgd[1] == "never"
    assert found["costs"][-1] < float(bgd[-1]) < float(mbgd[-1]) < float(sgd[-1])
