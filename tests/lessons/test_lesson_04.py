"""What lesson 04 says must hold for other settings too."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.special

from helpers import check, numerical_gradient, softmax

pytestmark = pytest.mark.ci
MODEL = "columns = [", "np.split(", "def one_hot", "def softmax", "def cross_entropy"


def edited(lesson, old, new):
    notebook = lesson("04")
    cell = notebook.cell(old)
    cell.source = cell.source.replace(old, new)
    return notebook


@pytest.mark.parametrize("seed", [1000, 1, 2, 3])
def test_the_chosen_learning_rate_is_the_highest_smooth_one_on_other_splits(lesson, seed):
    notebook = edited(lesson, "RandomState(1000)", f"RandomState({seed})")
    names = notebook.run(*MODEL, "rates = [", "learning_rate = ", "predicted = ")
    ends = {}
    for rate in names["rates"]:
        losses = names["descend"](*names["problem"], learning_rate=rate, max_epochs=60).losses
        assert losses[0] == pytest.approx(np.log(3))
        if np.all(np.diff(losses) < 0):
            ends[rate] = losses[-1]
    assert min(ends, key=ends.get) == max(ends) == names["learning_rate"] < max(names["rates"])
    wrong = ~names["correct"]
    assert {*names["labels"][wrong], *names["predicted"][wrong]} == {1, 2}  # never setosa


def test_other_features_keep_their_own_names_and_pass_the_gradient_check(lesson, capsys):
    names = edited(lesson, "columns = [2, 3]", "columns = [0, 1]").run(*MODEL, "X_all = ")
    assert names["names"] == ["sepal length (cm)", "sepal width (cm)"]
    assert capsys.readouterr().out.count("True") == 3


def test_one_real_flower_goes_from_its_measurements_to_its_probabilities(lesson):
    names = lesson("04").run(*MODEL, "guess = ", "stages = ")
    assert list(names["petals"][62]) == [4, 1] and names["labels"][62] == 1
    drawn = [bar.get_height() for bar in plt.gcf().axes[-1].patches]
    assert drawn == pytest.approx(scipy.special.softmax([1, 3, -1]), abs=5e-4)


def test_the_flowers_on_the_sigmoid_have_softmax_probabilities(lesson):
    names = lesson("04").run(*MODEL, "guess = ", "on_curve = ")
    logits = names["X"][names["pair"]] @ names["guess"][:, 1:]
    assert np.allclose(names["on_curve"][:, 1], scipy.special.softmax(logits, axis=1)[:, 1])


def test_the_suggested_higher_rate_oscillates_and_ends_lower(lesson):
    cells = *MODEL, "rates = [", "learning_rate = "
    safe = lesson("04").run(*cells)["run"].losses
    bold = edited(lesson, "learning_rate = 0.1", "learning_rate = 0.3").run(*cells)["run"].losses
    assert np.any(np.diff(bold[:60]) > 0) and bold[-1] < safe[-1] - 0.02


def test_squared_error_loses_only_from_a_confident_start(lesson):
    names = lesson("04").run(*MODEL)
    X, Y = names["X"][names["train"]], names["Y"][names["train"]]

    def squared_error_gradient(theta, X, Y):
        P = softmax(X @ theta)
        return 2 * X.T @ (P * (P - Y - np.sum(P * (P - Y), axis=1, keepdims=True))) / len(X)

    def accuracy(gradient, theta):
        for _ in range(1000):
            theta = theta - 0.3 * gradient(theta, X, Y)
        return np.mean((X @ theta).argmax(axis=1) == Y.argmax(axis=1))

    starts = [np.zeros((3, 3)), *5 * np.random.default_rng(0).normal(size=(6, 3, 3))]
    ours = [accuracy(names["cross_entropy_gradient"], start) for start in starts]
    squared = [accuracy(squared_error_gradient, start) for start in starts]
    assert min(ours[0], squared[0]) > 0.9 and np.mean(squared[1:]) < np.mean(ours[1:]) - 0.2


def log_loss(theta, X, Y):
    return -np.sum(Y * scipy.special.log_softmax(X @ theta, axis=1)) / len(X)


def test_the_tasks_accept_independent_answers():
    def gradient(theta, X, Y):
        return numerical_gradient(log_loss, theta, X, Y, nudge=1e-5)

    assert check("softmax_loss", log_loss)
    assert check("softmax_gradient", gradient)


def test_the_loss_task_refuses_a_small_number_inside_the_logarithm():
    def capped(theta, X, Y):
        return -np.sum(Y * np.log(softmax(X @ theta) + 1e-12)) / len(X)

    assert "too small a loss" in check("softmax_loss", capped).message


def test_the_examples_by_hand(lesson):
    names = lesson("04").run(*MODEL)
    probabilities = names["softmax"](np.array([[0, 1], [2, 2]]))
    assert probabilities.round(2).tolist() == [[0.27, 0.73], [0.5, 0.5]]
    X, Y = np.array([[1, 2]]), np.array([[1, 0]])
    assert round(names["cross_entropy"](np.zeros((1, 2)), X[:, :1], Y), 2) == 0.69
    gradient = names["cross_entropy_gradient"](np.zeros((2, 2)), X, Y)
    assert gradient.tolist() == [[-0.5, 0.5], [-1, 1]]
