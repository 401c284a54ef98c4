"""The review's worked answers, recomputed by other means, and its marking by gd-grade."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, precision_score, recall_score

import helpers
from gd_course.bank import EXERCISES
from gd_course.grading.grade import main
from helpers import add_bias, descend, half_mse, half_mse_gradient, numerical_gradient

pytestmark = pytest.mark.ci
REVIEW = Path(__file__).parents[2] / "notebooks/solutions/review.ipynb"


def cell(grade_id):
    cells = nbformat.read(REVIEW, 4).cells
    return next(c for c in cells if c.metadata.get("nbgrader", {}).get("grade_id") == grade_id)


def assert_states(grade_id, **parts):
    """Each part of the answer has formulas that end in these values, in this order."""
    for letter, values in parts.items():
        line = re.search(rf"- \({letter}\) .*", cell(grade_id).source)[0]
        formulas = re.findall(r"\$(.+?)\$", line)
        results = iter(re.split(r"= |\\approx ", formula)[-1] for formula in formulas)
        for value in values:
            digits = ", ".join(f"{round(entry, 3):g}" for entry in np.ravel(value))
            assert (f"({digits})" if np.ndim(value) else digits) in results, (letter, digits)


def test_one_update():
    X, y, theta = add_bias([1, 2, 3]), np.array([2, 3, 7]), np.array([0.0, 1.0])
    run = descend(half_mse, half_mse_gradient, theta, X, y, learning_rate=0.1, max_epochs=1)
    assert_states(
        "update",
        a=[X @ theta - y, run.losses[0]],
        b=[numerical_gradient(half_mse, theta, X, y)],
        c=[run.theta, X @ run.theta - y, run.losses[1]],
    )


def test_a_stable_rate():
    x = np.array([-4, -2, 2, 4])
    X, Z = add_bias(x), add_bias(helpers.standardize(x, x))
    problem = half_mse, half_mse_gradient, [1, 1]
    errors = descend(*problem, X, 0 * x, learning_rate=0.15, max_epochs=1).theta
    limits = [helpers.curvatures(X), np.linalg.cond(X) ** 2, helpers.stable_rate(X)]
    assert_states("stability", a=limits, b=[errors])
    assert descend(*problem, Z, x, learning_rate=1, tol=1e-9).updates == 1


def test_mini_batches():
    batches = list(helpers.minibatches(1000, 64, None))
    assert_states("batches", a=[len(batches[-1]), 5 * len(batches)], b=[256])
    draws = np.random.default_rng(0).normal(size=(4000, 256))
    ratio = draws.mean(axis=1).std() / draws[:, :64].mean(axis=1).std()
    assert ratio == pytest.approx(0.5, rel=0.05)


def test_softmax():
    logits = np.log([[1, 2, 5]])
    example = logits, np.ones((1, 1)), helpers.one_hot([1], 3)
    assert_states(
        "probabilities",
        a=[helpers.softmax(logits), helpers.cross_entropy(*example)],
        b=[numerical_gradient(helpers.cross_entropy, *example)],
    )


def test_regularisation():
    sloping = lambda theta, X, y: theta.sum() / 2, lambda theta, X, y: np.full(2, 0.5)
    run = descend(*sloping, [2, 2], [[0]], [0], learning_rate=0.5, l2=0.1, max_epochs=1)
    stop = helpers.early_stop([0.90, 0.70, 0.72, 0.65, 0.66, 0.68, 0.60], patience=2)
    assert_states("regularisation", a=run.theta[::-1], b=stop)


def test_optimisers():
    def path(rule, scale):
        first = 1 + rule(2.0 * scale, 0.1)
        return [first, first + rule(2 * scale * first, 0.1)]

    assert_states(
        "optimisers",
        a=path(helpers.Momentum(0.5), 1),
        b=path(helpers.Adam(), 1)[:1],
        c=[path(helpers.Momentum(0.5), 100)[0], path(helpers.Adam(), 100)[0]],
    )


@pytest.mark.parametrize(
    ("name", "m", "share_of_limit", "settings"),
    [
        ("A", 240, None, {"learning_rate": 0.002}),
        ("B", 240, 1.017, {}),
        ("C", 36, None, {"learning_rate": 0.1}),
        ("D", 240, None, {"learning_rate": 0.03, "batch_size": 1}),
    ],
)
def test_the_loss_curves_come_from_runs_with_those_faults(name, m, share_of_limit, settings):
    rng = np.random.RandomState(0)
    X = add_bias(rng.randn(540, 30))
    y = X[:, 1:4] @ [2, -1.5, 1] + 1.5 * rng.randn(540)
    if share_of_limit:
        settings = {"learning_rate": share_of_limit * helpers.stable_rate(X[:m])}
    problem = half_mse, half_mse_gradient, np.zeros(31), X[:m], y[:m]
    watched = {"validation": (X[240:], y[240:]), "patience": None, "max_epochs": 100}
    try:
        run = descend(*problem, **watched, **settings)
    except helpers.DivergenceError as error:
        run = error.run
    drawing = next(c.source for c in nbformat.read(REVIEW, 4).cells if "training = {" in c.source)
    for losses in (run.losses, run.validation_losses):
        assert f'"{name}": {losses[::10].round(1).tolist()}' in drawing


def test_evaluation():
    ill, flagged = np.zeros(200), np.zeros(200)
    ill[:10], flagged[4:12] = 1, 1
    assert_states(
        "evaluation",
        a=[accuracy_score(ill, flagged), accuracy_score(ill, 0 * ill)],
        b=[precision_score(ill, flagged), recall_score(ill, flagged)],
    )


def test_model_choice():
    question = next(c.source for c in nbformat.read(REVIEW, 4).cells if "| Degree" in c.source)
    table = np.array([row.split("|") for row in re.findall(r"(?m)^\|( \d.*)\|$", question)], float)
    errors = table[:, 2:].mean(axis=1)
    assert_states("selection", a=[errors, table[errors.argmin(), 0]])


def test_the_backward_pass():
    def forward(nudges):
        w, x = 3 + nudges[2], 2 + nudges[3]
        a = w * x + nudges[1]
        b = a + w + nudges[0]
        return a, b, a * b

    derivatives = numerical_gradient(lambda nudges: forward(nudges)[-1], np.zeros(4))
    assert_states("backward", a=forward(np.zeros(4)), b=derivatives)


def test_networks():
    rng, n = np.random.default_rng(0), 500
    activations = np.abs(rng.normal(size=(10, n)))
    for _ in range(20):
        activations = np.maximum(activations @ rng.normal(0, n**-0.5, (n, n)), 0)
    count = sum(np.prod(shape) for shape in [(64, 32), (32,), (32, 10), (10,)])
    assert_states("networks", a=[count], c=[np.sqrt(np.mean(activations**2))])


def test_convergence():
    newton = [0.0]
    for _ in range(8):
        newton.append(newton[-1] - (np.exp(newton[-1]) - 2) / np.exp(newton[-1]))
    enough = next(k for k in range(1000) if (1 - 1 / 10) ** k <= 1 / 1000)
    simpler = np.ceil(10 * np.log(1000))
    assert_states("convergence", b=[enough, simpler], c=[newton[1], newton[2], newton[-1]])


def test_constraints_and_corners():
    z = np.array([1, 2]) - 0.5 * np.array([-6, -2])
    grid = np.mgrid[-50:51, -50:51].reshape(2, -1).T / 10
    squares = np.sum((grid - z) ** 2, axis=1)
    nearest = grid[np.where(np.linalg.norm(grid, axis=1) <= 2.5, squares, np.inf).argmin()]
    proximal = grid[np.argmin(squares / (2 * 0.5) + 7 * np.abs(grid).sum(axis=1))]
    assert_states("corners", a=[z, nearest], b=[proximal])


def checked_in(paths, call):
    sources = [c.source for path in paths for c in nbformat.read(path, 4).cells]
    return re.findall(rf'{call}\(\s*"(\w+)"', "\n".join(sources))


def test_every_exercise_in_the_bank_is_used_and_none_is_graded_twice():
    graded = checked_in(REVIEW.parent.glob("*.ipynb"), "assert check")
    tasks = checked_in(REVIEW.parents[1].glob("*.ipynb"), "check")
    assert len(graded) == len(set(graded))
    assert {*graded, *tasks} == set(EXERCISES)


def test_gd_grade_marks_it(tmp_path):
    pytest.importorskip("nbgrader", reason="grading needs nbgrader")
    notebook = nbformat.read(REVIEW.parents[1] / "exercises/review.ipynb", 4)
    for answer in map(cell, ["update", "gradient", "softmax", "loss-gradient"]):
        next(c for c in notebook.cells if c.id == answer.id).source = answer.source
    (tmp_path / "in").mkdir()
    nbformat.write(notebook, tmp_path / "in/student.ipynb")
    main([str(REVIEW), str(tmp_path / "in"), f"--out={tmp_path / 'marks'}"])
    row = pd.read_csv(tmp_path / "marks/grades.csv").iloc[0]
    assert (row["total"], row["out of"], row["unmarked"]) == (3 * 2, 13 * 3 + 10 * 2, 13)
