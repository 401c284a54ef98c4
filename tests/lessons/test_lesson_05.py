"""What lesson 05 says must hold for other settings too."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from helpers import check, descend, numerical_gradient, split_rows, widgets

pytestmark = pytest.mark.ci
DIGITS = (
    "digit_images()",
    "def deal_digits",
    "def fit_digits",
    "long_run =",
    "def early_stop",
    "stopped = ",
)
FLOWERS = "digit_images()", "iris_petals()", "def fit_flowers"


def edited(lesson, start, rest):
    """The lesson, with a new ending for the line that has this start."""
    regularisation = lesson("05")
    cell = regularisation.cell(start)
    cell.source = re.sub(f"{re.escape(start)}.*", start + rest, cell.source, count=1)
    return regularisation


@pytest.fixture
def flowers(lesson):
    return lesson("05").run(*FLOWERS, "def fit_digits", "def accuracy")


def test_the_strengths_may_be_made_stronger(lesson):
    ends = edited(lesson, "strengths = ", "[1, 3, 10]").run(*DIGITS, "strengths = ")["ends"]
    assert np.all(np.diff(ends) > 0) and ends[-1] < 1.05 * np.log(10)  # towards knowing nothing


@pytest.mark.parametrize("patience", [1, 7, 5000])
def test_our_early_stopping_agrees_at_any_patience(lesson, capsys, patience):
    edited(lesson, "patience = ", str(patience)).run(*DIGITS)
    printed = capsys.readouterr().out
    ours, theirs = re.findall(r"\(\d+, \d+\)", printed)
    assert ours == theirs
    assert ("early stopping" in printed) == (patience < 500)  # said only of a run that did stop


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_climb_comes_from_the_wrong_labels(lesson, seed):
    def climb(noise):
        regularisation = edited(lesson, "m, noise, seed = ", f"100, {noise}, {seed}")
        losses = regularisation.run(*DIGITS[:-2])["long_run"].validation_losses
        return losses[-1] - losses.min()

    assert climb(0) < 0.02 and climb(0.3) > 0.1


@pytest.mark.parametrize("settings", ["[2, 2], 0.5", "[-8, 5], 3", "[1, -1], 0.1"])
def test_the_picture_of_l2_follows_its_settings(lesson, settings):
    minimum, strength = settings.rsplit(", ", 1)
    changed = f"np.array({minimum}), np.array([3, 0.3]), {strength}"
    regularisation = edited(lesson, "old_minimum, curvature, toy_strength = ", changed)
    names = regularisation.run("digit_images()", "def toy_loss", "surfaces = ")
    old, new, ax = names["old_minimum"], names["new_minimum"], names["ax"]
    assert np.allclose(numerical_gradient(names["surfaces"]["loss + penalty"], new), 0, atol=1e-6)
    assert 0 < new[1] / old[1] < new[0] / old[0] < 1  # the weight that matters less shrinks more
    for first, second in [old, new, (0, 0)]:
        assert ax.viewLim.contains(first, second)


@pytest.mark.parametrize(("settings", "l2_helps"), [("100, 0.3, 11", True), ("60, 0.4, 30", False)])
def test_l2_helps_on_other_splits_but_is_no_guarantee(lesson, capsys, settings, l2_helps):
    regularisation = edited(lesson, "m, noise, seed = ", settings)
    names = regularisation.run(*DIGITS, "strengths = ", "def score_digits", "methods = ")
    assert 0 < names["best"] < len(names["strengths"]) - 1  # a U
    table = capsys.readouterr().out.splitlines()[-4:-1]
    neither, stopping, l2 = (np.array(re.findall(r"(\d+)%", row), int) for row in table)
    assert stopping[-1] > neither[-1] + 3  # the means
    assert (l2[-1] > neither[-1] + 3) == l2_helps


@pytest.mark.parametrize("seed", [1000, 1, 2])
def test_confidence_falls_before_accuracy(flowers, seed):
    train = split_rows(150, np.random.RandomState(seed))[0]
    explorer = widgets.l2_regions(flowers["petals"][train], flowers["labels"][train])
    captions = [explorer.draw(l2)[0] for l2 in explorer.controls["l2"].options]
    confidence, accuracy = np.array([re.findall(r"(\d+)%", c) for c in captions], int).T
    assert np.all(np.diff(confidence) < 0)
    assert accuracy[confidence > confidence[0] - 20].min() >= accuracy[0] - 1 > accuracy[-1] + 10


def test_patience_rescues_the_runs_that_stop_at_once(flowers):
    fit = flowers["fit_flowers"]
    hasty = [seed for seed in range(20, 60) if fit(seed, 1, epochs=100)[0].epochs < 100]
    assert 2 <= len(hasty) <= 10
    for seed in hasty:
        run, score = fit(seed, 50)
        assert run.stopped == "out of epochs" and score > fit(seed, 1)[1] + 0.1


def test_the_remaining_spread_comes_mostly_from_the_split(flowers):
    X, Y, labels = flowers["X"], flowers["Y"], flowers["labels"]
    model = flowers["cross_entropy"], flowers["cross_entropy_gradient"]
    scores = np.zeros((10, 3))
    for split, start in np.ndindex(scores.shape):
        train, _, test = split_rows(150, np.random.RandomState(20 + split))
        initial = np.random.RandomState(start).randn(3, 3)
        theta = descend(*model, initial, X[train], Y[train], learning_rate=0.1, l2=0.1).theta
        scores[split, start] = flowers["accuracy"](theta, X[test], labels[test])
    assert scores.mean(axis=1).var() > 3 * scores.var(axis=1).mean()


def test_the_flowers_do_not_overfit_even_without_l2(flowers):
    X, Y = flowers["X"], flowers["Y"]
    model = flowers["cross_entropy"], flowers["cross_entropy_gradient"]
    for seed in range(20, 30):
        rng = np.random.RandomState(seed)
        train, val, _ = split_rows(150, rng)
        watching = {"validation": (X[val], Y[val]), "patience": 50, "max_epochs": 1000}
        run = descend(*model, rng.randn(3, 3), X[train], Y[train], learning_rate=0.1, **watching)
        assert run.stopped == "out of epochs"


def test_without_label_noise_neither_kind_of_regularisation_helps(lesson, capsys):
    regularisation = edited(lesson, "m, noise, seed = ", "100, 0, 0")
    regularisation.run(*DIGITS, "strengths = ", "def score_digits", "methods = ")
    neither, stopping, l2, _ = map(int, re.findall(r"mean (\d+)%", capsys.readouterr().out))
    assert max(stopping, l2) <= neither + 1


def test_from_zero_a_patience_of_one_stops_no_run_at_once(flowers):
    X, Y = flowers["X"], flowers["Y"]
    model = flowers["cross_entropy"], flowers["cross_entropy_gradient"], np.zeros((3, 3))
    for seed in range(20):
        train, val, _ = split_rows(150, np.random.RandomState(seed))
        watching = {"validation": (X[val], Y[val]), "patience": 1, "max_epochs": 100}
        run = descend(*model, X[train], Y[train], learning_rate=0.1, l2=0.1, **watching)
        assert run.stopped == "out of epochs"


@pytest.mark.parametrize(("first_flower", "factor"), [(0, 1), (50, 2)])
def test_scikit_learns_default_is_our_strength_of_one_or_two_over_m(flowers, first_flower, factor):
    X, Y = flowers["X"][first_flower:], flowers["Y"][first_flower:, factor - 1 :]
    model = LogisticRegression(tol=1e-10).fit(X[:, 1:], Y.argmax(axis=1))
    theta = np.vstack([model.intercept_, model.coef_.T])
    if factor == 2:  # it keeps only the difference between our two columns
        theta = theta * [-0.5, 0.5]
    assert np.abs(flowers["cross_entropy_gradient"](theta, X, Y, factor / len(X))).max() < 1e-5


def test_the_penalty_task_accepts_an_independent_answer():
    def gradient(theta, l2):  # central differences are exact for a quadratic
        return numerical_gradient(lambda t: l2 / 2 * np.sum(t[1:] ** 2), theta, nudge=1)

    assert check("penalty_gradient", gradient)


def test_the_examples_by_hand(lesson):
    names = lesson("05").run("digit_images()", "def early_stop", "def penalty_gradient")
    assert names["early_stop"]([9, 5, 6, 7, 8, 9], 2) == (3, 1)
    assert names["penalty_gradient"](np.array([[1, 2], [3, -4]]), 2).tolist() == [[0, 0], [6, -8]]
