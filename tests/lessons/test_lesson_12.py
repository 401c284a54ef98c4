"""What lesson 12 says must hold for other seeds too."""

import re
from dataclasses import replace
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import numerical_gradient

pytestmark = pytest.mark.ci
SEEDS = [10, 11, 12]
DEFINITIONS = [
    *["def spirals", "class Network", "def initialise", "def forward"],
    *["def backward", "def gradient", "def train(", "def verdict", "def tune", "def show_boundary"],
    *["def fold", "def layer_sizes", "def shrinking", "def clip", "def with_an_accident"],
]


@pytest.fixture
def deep(lesson):
    """The lesson's functions, without its experiments."""
    yield SimpleNamespace(**lesson("12").run(*DEFINITIONS))
    plt.close("all")


def best_loss(deep, net, rates, turns=1.5, epochs=4):
    """The mean validation loss at the best rate, on new spirals. By default, the short test."""
    training, validation = deep.spirals(turns, 20), deep.spirals(turns, 21)

    def final_loss(rate, seed):
        theta = deep.train(net, deep.deal(training, epochs, seed), rate, seed)
        return deep.final_loss(theta, validation, net)

    return min(np.mean([final_loss(rate, seed) for seed in SEEDS]) for rate in rates)


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("depth", [1, 4])
def test_the_backward_pass_agrees_with_finite_differences(deep, residual, depth):
    net = deep.Network(depth, width=6, scale=2, residual=residual)
    task = deep.initialise(net, 10), deep.X[:7], deep.labels[:7], net
    assert np.allclose(deep.gradient(*task), numerical_gradient(deep.loss, *task), atol=1e-7)


@pytest.mark.parametrize(("narrow", "wide"), [(24, 600), (32, 1000)])
def test_six_layers_beat_one_with_as_many_weights(deep, narrow, wide):
    six = best_loss(deep, deep.Network(6, narrow), [0.003, 0.01], turns=3, epochs=20)
    one = best_loss(deep, deep.Network(1, wide), [0.03, 0.3, 1, 3], turns=3, epochs=20)
    assert six < one / 2


def test_the_wide_network_learns_the_spirals_with_many_more_epochs(deep):
    net = deep.Network(1, 1000)
    theta = deep.train(net, deep.deal(deep.training, 200, 10), 0.03, 10)
    assert deep.final_loss(theta, deep.validation, net) < 0.15


@pytest.mark.parametrize("layers", [1, 2, 5])
def test_each_fold_doubles_the_straight_pieces(deep, layers):
    slopes = np.diff(deep.fold(np.linspace(0, 1, 257), layers))
    assert 1 + np.count_nonzero(np.diff(slopes)) == 2**layers


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("scale", [0.5, 2, 4])
def test_each_layer_multiplies_the_mean_square_by_the_derived_factor(deep, scale, residual):
    net = deep.Network(8, 128, scale, residual)
    squares = np.array([deep.layer_sizes(net, deep.training, seed) for seed in range(10, 40)]) ** 2
    factor = 1 + scale / 2 if residual else scale / 2
    assert np.mean(squares[:, 0, 1:] / squares[:, 0, :-1]) == pytest.approx(factor, rel=0.06)
    assert np.mean(squares[:, 1, :-1] / squares[:, 1, 1:]) == pytest.approx(factor, rel=0.06)


@pytest.mark.parametrize("seed", SEEDS)
def test_at_scale_1_the_gradient_is_tiny_for_the_weights_of_every_layer(deep, seed):
    _, _, for_weights = deep.layer_sizes(deep.Network(60), deep.training, seed)
    assert len(for_weights) == 60 and 0 < for_weights.min() and for_weights.max() < 1e-8


def test_scale_2_is_the_most_level_at_every_depth_of_the_explorer(lesson):
    names = lesson("12").run(*DEFINITIONS, "def at_initialisation")
    for depth in names["depths"]:
        sizes = {c: np.log(names["measured"][c, depth][:2]) for c in names["scales"]}
        assert min(sizes, key=lambda c: np.abs(sizes[c][:, -1] - sizes[c][:, 0]).sum()) == 2
        for c in [3, 4]:
            H, G = sizes[c]
            assert H[-1] > H[0] and G[0] > G[-1]


def test_sixty_layers_change_by_change_each_at_its_best_learning_rate(deep):
    def best(scale, residual=False):
        return best_loss(deep, deep.Network(60, 32, scale, residual), [0.0003, 0.001, 0.003])

    guess, he, both = np.log(2), best(2), best(2 / 60, residual=True)
    assert best(1) == pytest.approx(guess, abs=0.01)
    assert best(2 / 60) == pytest.approx(guess, abs=0.01)
    assert best(2, residual=True) > 2 * guess
    assert best_loss(deep, deep.Network(6), [0.01]) + 0.2 < he < 0.9 * guess
    assert both < he / 2
    # The middle layers do the work: the first and the last alone cannot get so low.
    assert both < best_loss(deep, deep.Network(1), [0.06, 0.2, 0.6]) / 2


@pytest.mark.parametrize(("width", "rates"), [(16, [0.001, 0.003]), (64, [0.00015, 0.0003])])
def test_residual_connections_help_sixty_layers_of_other_widths(deep, width, rates):
    he = deep.Network(60, width, scale=2)
    both = replace(he, scale=2 / 60, residual=True)
    assert best_loss(deep, both, rates) < best_loss(deep, he, rates)


def test_residual_connections_gain_little_or_nothing_at_twenty_layers(deep):
    he, rates = deep.Network(20, scale=2), [0.001, 0.003, 0.009]
    both = replace(he, scale=2 / 20, residual=True)
    assert best_loss(deep, he, rates) < min(0.15, best_loss(deep, both, rates) + 0.05)


def test_only_weight_decay_shrinks_all_weights_alike(deep):
    for noise in [0.1, 1, 10]:
        assert np.allclose(deep.shrinking(noise, decay=0.5), 0.995 ** np.arange(300), atol=0.03)
    assert deep.shrinking(0.1, l2=0.5)[-1] < 0.05 and deep.shrinking(10, l2=0.5)[-1] > 0.8


def test_clipping_saves_a_run_from_one_bad_batch_at_the_best_learning_rate(deep):
    net = deep.Network(6)

    def mean_loss(rate, limit):
        losses = []
        for seed in SEEDS:
            batches = deep.with_an_accident(deep.deal(deep.training, 20, seed))
            theta = deep.train_adamw(net, batches, rate, seed, decay=0, limit=limit)
            losses.append(deep.final_loss(theta, deep.validation, net))
        return np.mean(losses)

    clipped = mean_loss(0.01, limit=1)
    assert clipped < 0.1
    assert min(mean_loss(rate, np.inf) for rate in [0.003, 0.01, 0.03]) > clipped + 0.1


def test_the_last_bits_of_the_arithmetic_do_not_change_a_run(lesson):
    """They differ between machines, and nbval compares the printed losses."""
    names = lesson("12").run(*DEFINITIONS)
    task = names["Network"](6), names["deal"](names["training"], 20, 10), 0.03, 10
    here, exact = names["train"](*task), names["gradient"]
    names["gradient"] = lambda *arguments: exact(*arguments) * (1 + 1e-15)
    assert np.array_equal(names["train"](*task), here)


@pytest.mark.parametrize(
    ("changes", "rate"),
    [({}, 0), ({}, 100), ({}, 1e200), ({"scale": 0}, 0.01), ({"depth": 60, "width": 2}, 0.01)],
)
@pytest.mark.filterwarnings("error")
def test_a_run_that_fails_says_so_and_gets_no_score(deep, capsys, changes, rate):
    net = replace(deep.Network(6), **changes)
    thetas = deep.tune(net, [deep.training, deep.validation], 1, [rate])
    printed = capsys.readouterr().out
    assert printed.count("failed") == len(thetas) == 3 and "nan" not in printed
    deep.show_boundary(thetas[0], net, plt.gca())
    assert "failed" in plt.gca().get_title() and "%" not in plt.gca().get_title()


def test_the_projects_starting_code_trains_and_draws_a_network_of_its_own(lesson):
    twelve = lesson("12")
    names = twelve.run(*DEFINITIONS)
    exec(twelve.cell("def show_sizes").source.rpartition("\n")[0], names)
    exec(re.search("```python(.*)```", twelve.cell("def shifted").source, re.S)[1], names)
    X, labels = names["my_data"][1]
    for theta in names["my_runs"]:
        assert np.mean(names["probabilities"](theta, X, names["mine"]).argmax(1) == labels) > 0.85
    assert list(plt.gca().lines[0].get_xdata()) == [1, 2, 3, 4, 5, 6]


def test_the_pytorch_table_gives_the_same_training(lesson, deep):
    torch = pytest.importorskip("torch", reason="running lesson 12's PyTorch code needs PyTorch")
    nn, table = torch.nn, lesson("12").cell("| Ours | In PyTorch |").source
    he, adamw, clip, cosine = re.findall(r"(?m)^\| `[^`]+` \| `([^`]+)`", table)
    ours, batches = deep.Network(3, scale=2), deep.deal(deep.training, 1, 10)
    layers = [nn.Linear(n, k, bias=False).double() for n, k in ours.shapes()]
    for layer, W in zip(layers, deep.unpack(deep.initialise(ours, 10), ours)):
        layer.weight.data = torch.tensor(W.T)
    net = nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
    settings = {"rate": 0.01, "decay": 0.5, "limit": 0.3}
    names = {"torch": torch, "nn": nn, "net": net, "batches": batches, **settings}
    optimizer = names["optimizer"] = eval(adamw, names)
    scheduler = eval(cosine, names)
    for X, labels in batches:
        optimizer.zero_grad()
        nn.functional.cross_entropy(net(torch.tensor(X)), torch.tensor(labels)).backward()
        eval(clip, names)
        optimizer.step()
        scheduler.step()
    theirs = np.concatenate([layer.weight.detach().numpy().T.ravel() for layer in layers])
    assert np.allclose(theirs, deep.train_adamw(ours, batches, seed=10, **settings), atol=1e-4)

    torch.manual_seed(0)
    names["layer"] = nn.Linear(300, 200)
    assert names["layer"].weight.var().item() == pytest.approx(1 / 900, rel=0.03)
    assert eval(he, names).var().item() == pytest.approx(2 / 300, rel=0.03)
