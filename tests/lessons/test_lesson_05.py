"""What lesson 05 says must hold for other settings too."""

import re

import numpy as np
import pytest

from helpers import descend, split_rows, widgets

pytestmark = pytest.mark.ci
DIGITS = "digit_images()", "def deal_digits", "def fit_digits", "long_run =", "early_stop("
FLOWERS = "digit_images()", "iris_petals()", "def fit_flowers"


def edited(lesson, start, rest):
    """The lesson, with a new ending for the line that has this start."""
    regularisation = lesson("05")
    cell = regularisation.cell(start)
    cell.source = re.sub(f"{re.escape(start)}.*", start + rest, cell.source, count=1)
    return regularisation


@pytest.fixture
def flowers(lesson):
    regularisation = lesson("05")
    scoring = regularisation.cell("def accuracy")
    scoring.source = scoring.source.split("def score_digits")[0]
    return regularisation.run(*FLOWERS, "def fit_digits", "def accuracy")


def test_the_strengths_may_be_made_stronger(lesson):
    ends = edited(lesson, "strengths = ", "[1, 3, 10]").run(*DIGITS, "strengths = ")["ends"]
    assert np.all(np.diff(ends) > 0) and ends[-1] < 1.05 * np.log(10)  # towards knowing nothing


@pytest.mark.parametrize("patience", [1, 7, 5000])
def test_our_early_stopping_agrees_at_any_patience(lesson, capsys, patience):
    edited(lesson, "patience = ", str(patience)).run(*DIGITS)
    ours, theirs = re.findall(r"\(\d+, \d+\)", capsys.readouterr().out)
    assert ours == theirs


@pytest.mark.parametrize(("settings", "l2_helps"), [("100, 0.3, 11", True), ("60, 0.4, 30", False)])
def test_l2_helps_on_other_splits_but_is_no_guarantee(lesson, capsys, settings, l2_helps):
    regularisation = edited(lesson, "m, noise, seed = ", settings)
    names = regularisation.run(*DIGITS, "strengths = ", "def score_digits")
    assert 0 < names["best"] < len(names["strengths"]) - 1  # a U
    table = capsys.readouterr().out.splitlines()[-3:]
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
