"""What lesson 11 says must hold for other settings too."""

import re

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.neural_network import MLPClassifier

from helpers import add_bias, check, cross_entropy, one_hot

pytestmark = pytest.mark.ci
BASICS = [
    *[
        "m = 200",
        "def softmax_regression",
        "n_features, 8,",
        "def forward_pass",
        "def loss_from_logits",
        "def unpack",
    ],
    *["def initialise", "def train_with_adam"],
]


def test_the_pytorch_loop_prints_our_losses(lesson, capsys):
    pytest.importorskip("torch", reason="running lesson 11's PyTorch code needs PyTorch")
    network = lesson("11")
    network.run(*BASICS)
    capsys.readouterr()
    names = network.run("# 5, 6")
    ours = capsys.readouterr().out
    exec(re.search("```python(.*)```", network.cell("import torch").source, re.S)[1], names)
    assert len(ours.split()) == 3 and capsys.readouterr().out == ours


@pytest.mark.parametrize("seed", range(3, 8))
def test_tiny_weights_stay_on_the_plateau_and_huge_ones_saturate(lesson, seed):
    names = lesson("11").run(*BASICS, "def losses_from")
    plateau = cross_entropy(names["linear"], add_bias(names["X"]), one_hot(names["labels"], 2))
    assert names["losses_from"](0.001, seed)[-1] == pytest.approx(plateau, abs=0.02)
    assert names["losses_from"](1, seed)[-1] < plateau / 2
    assert names["losses_from"](3, seed)[-1] < plateau / 2
    W1 = names["unpack"](30 * names["initialise"](names["shape"], seed), names["shape"])[0]
    assert np.mean(np.abs(np.tanh(names["X"] @ W1)) > 0.99) > 0.5


def test_the_whole_lesson_follows_a_change_of_its_settings(lesson, capsys):
    network = lesson("11")
    changes = {
        "m = 200": "m = 120",
        "n_features, 8,": "n_features, 16,",
        "n_features, 3,": "n_features, 4,",
        "range(12)": "range(2)",
    }
    for old, new in changes.items():
        network.cell(old).source = network.cell(old).source.replace(old, new)
    names = network.run()
    assert "4 units:" in capsys.readouterr().out
    assert len(names["networks"][0].theta) == 3 * 16 + 17 * 2


def test_the_edit_to_1000_epochs_lets_tiny_weights_catch_up(lesson):
    network = lesson("11")
    cell = network.cell("def losses_from")
    cell.source = cell.source.replace("max_epochs=150", "max_epochs=1000")
    losses_from = network.run(*BASICS, "def losses_from")["losses_from"]
    tiny, usual = (np.median([losses_from(k, seed)[-1] for seed in range(5)]) for k in (0.001, 1))
    assert tiny < usual + 0.02


def test_three_times_our_scale_ends_a_little_lower_on_other_seeds(lesson):
    losses_from = lesson("11").run(*BASICS, "def losses_from")["losses_from"]
    ours, larger = (np.median([losses_from(k, seed)[-1] for seed in range(5, 12)]) for k in (1, 3))
    assert ours / 2 < larger < ours


def test_a_network_that_learned_nothing_says_so(lesson, capsys):
    network = lesson("11")
    cell = network.cell("adam_rate, seeds = 0.1")
    cell.source = cell.source.replace("0.1, range(3)", "20, range(3)")
    network.run(*BASICS, "adam_rate, seeds =")
    assert capsys.readouterr().out.count("no epoch beat the initial weights") >= 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_our_network_is_scikit_learns(lesson):
    names = lesson("11").run(*BASICS)
    X, shape = names["X"], (2, 5, 3)
    theirs = MLPClassifier([5], "tanh", max_iter=20, random_state=0).fit(X, np.arange(len(X)) % 3)
    layers = zip(theirs.coefs_, theirs.intercepts_)
    theta = np.concatenate([part.ravel() for layer in layers for part in layer])
    assert names["probabilities"](theta, X, shape) == pytest.approx(theirs.predict_proba(X))


def test_the_tasks_accept_independent_answers():
    def unit_by_unit(X, W1, b1, W2, b2):
        H = np.array([[np.tanh(np.dot(x, w) + b) for w, b in zip(W1.T, b1)] for x in X])
        return H, np.einsum("mh,hk->mk", H, W2) + b2

    def by_scipy(s, labels):
        return -np.mean([log_softmax(row)[label] for row, label in zip(s, labels)])

    assert check("forward_pass", unit_by_unit).passed
    assert check("loss_from_logits", by_scipy).passed


def test_adams_highest_rate_wins_from_some_seeds_and_loses_badly_from_others(lesson):
    names = lesson("11").run(*BASICS)
    stopping = {"validation": names["validation"], "patience": 10, "max_epochs": 100}

    def lowest(rate, seed):
        task = names["shape"], seed, names["X"], names["labels"]
        run = names["train_with_adam"](*task, learning_rate=rate, **stopping)
        return run.validation_losses.min()

    safe, bold = ([lowest(rate, seed) for seed in range(6)] for rate in (0.1, 1))
    assert min(bold) < min(safe) and max(bold) > 2 * max(safe)
