"""What lesson 12 says must hold for other seeds too."""

import re
from dataclasses import replace
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import check, numerical_gradient

pytestmark = pytest.mark.ci
SEEDS = [10, 11, 12]
DEFINITIONS = [
    *["def spirals", "def forward", "def backward", "class Network", "def initialise"],
    *["def gradient", "def loss(", "def train(", "def verdict", "def tune", "def show_boundary"],
    *["def count_dead", "def fold", "def layer_sizes", "def shrinking", "def clip", "def unlucky"],
]


@pytest.fixture
def deep(lesson):
    """The lesson's functions, without its experiments."""
    twelve = lesson("12")
    twelve.run(*DEFINITIONS)
    for text, end in [("def residual_forward", "\nresidual ="), ("def show_sizes", "\nshow_sizes")]:
        exec(twelve.cell(text).source.partition(end)[0], twelve.names)
    yield SimpleNamespace(**twelve.names)
    plt.close("all")


def with_skips(deep, net):
    return replace(net, forward=deep.residual_forward, backward=deep.residual_backward)


@pytest.fixture
def edited(lesson, capsys):
    """Makes an edit that the lesson suggests. Gives the losses of each row that is then printed."""

    def run(old, new, *cells):
        twelve = lesson("12")
        cell = next(c for c in twelve.notebook.cells if c.cell_type == "code" and old in c.source)
        cell.source = cell.source.replace(old, new)
        twelve.run(*DEFINITIONS, "wide, deep =", *cells)
        rows = [re.findall(r"loss ([\d.]+)", row) for row in capsys.readouterr().out.splitlines()]
        return np.array([row for row in rows if row], float)

    return run


def best_loss(deep, net, rates, turns=1.5, epochs=4):
    """The mean validation loss at the best rate, on new spirals. By default, the short test."""
    training, validation = deep.spirals(turns, 20), deep.spirals(turns, 21)

    def final_loss(rate, seed):
        theta = deep.train(net, deep.make_batches(training, epochs, seed), rate, seed)
        return deep.final_loss(theta, validation, net)

    return min(np.mean([final_loss(rate, seed) for seed in SEEDS]) for rate in rates)


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("depth", [1, 4])
def test_the_backward_pass_agrees_with_finite_differences(deep, residual, depth):
    net = deep.Network(depth, width=6, scale=2)
    net = with_skips(deep, net) if residual else net
    task = deep.initialise(net, 10), deep.X[:7], deep.labels[:7], net
    assert np.allclose(deep.gradient(*task), numerical_gradient(deep.loss, *task), atol=1e-7)


def test_a_larger_first_layer_rescues_the_wide_network_and_no_learning_rate_does(deep):
    def best(net, rates):
        return best_loss(deep, net, rates, turns=3, epochs=20)

    assert best(deep.Network(1, 1000), [0.03, 0.3, 1]) > 0.35
    assert best(deep.Network(1, 1000, first_factor=20), [0.3]) < 0.25
    assert best(deep.Network(6), [0.01]) < 0.2


@pytest.mark.parametrize(("factor", "least", "most"), [(1, 0.8, 1), (20, 0, 0.2)])
def test_the_wide_networks_dead_units_are_the_ones_with_no_gradient(deep, factor, least, most):
    net = deep.Network(1, 1000, first_factor=factor)
    theta = deep.train(net, deep.make_batches(deep.training, 20, 10), 0.3, 10)
    (H,), _ = deep.forward(deep.unpack(theta, net), deep.X)
    first, _ = deep.unpack(deep.gradient(theta, *deep.training, net), net)
    assert least < deep.count_dead(H) / 1000 < most
    assert deep.count_dead(H) == np.sum(~first.any(axis=0))


def test_the_task_accepts_an_independent_answer():
    assert check("count_dead", lambda H: [max(unit) for unit in zip(*H)].count(0)).passed


def test_the_edit_of_a_lower_rate_does_not_rescue_the_wide_network(edited):
    lower, usual, _deep = edited("rates=[0.3]", "rates=[0.03, 0.3]", "wide_runs = tune")
    assert lower.min() > usual.max()


def test_the_edit_of_the_deep_networks_first_factor_gains_nothing(edited):
    _wide, changed = edited("Network(depth=6)", "Network(6, first_factor=20)", "wide_runs = tune")
    assert 0.02 < changed.mean() < 0.15


SHORT_TESTS = "def short_test", "he = replace", "def residual_forward", "variants =", "test(both)"


def test_the_edit_to_20_layers_makes_residual_connections_needless(edited):
    _six, _vanishing, he, both = edited("depth=50", "depth=20", *SHORT_TESTS)
    assert he.max() < 0.15 and abs(he.mean() - both.mean()) < 0.05


def test_the_edit_to_16_epochs_lets_both_losers_catch_up(edited):
    cells = "def short_test", "he = replace", "partial(unlucky"
    _six, vanishing, he, unclipped, _clipped = edited("epochs=4", "epochs=16", *cells)
    assert vanishing.min() > 0.3 and he.max() < 0.05 and unclipped.max() < 0.05


def test_a_model_that_only_knows_the_common_class_has_failed(deep):
    labels = np.repeat([0, 2], [95, 5])
    useless = -(0.95 * np.log(0.95) + 0.05 * np.log(0.05))
    assert deep.loss_of_a_guess(labels) == pytest.approx(useless)
    assert deep.verdict(useless, labels) == "failed (loss 0.2)"
    assert deep.verdict(useless / 2, labels) == "loss 0.10"
    assert deep.loss_of_a_guess(np.arange(10)) == pytest.approx(np.log(10))


def test_tune_is_not_misled_by_one_lucky_seed(deep):
    net, data = deep.Network(2), [deep.training, deep.validation]
    good = deep.train(net, deep.make_batches(deep.training, 5, 1), 0.03, 1)

    def lucky_once(net, batches, rate, seed):
        return 0 * good if rate == 1 else good if seed == 1 else -5 * good

    assert not np.any(deep.tune(net, data, 1, [2, 1], lucky_once))


@pytest.mark.parametrize("layers", [1, 2, 5])
def test_each_fold_doubles_the_straight_pieces(deep, layers):
    slopes = np.diff(deep.fold(np.linspace(0, 1, 257), layers))
    assert 1 + np.count_nonzero(np.diff(slopes)) == 2**layers


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("scale", [0.5, 2, 4])
def test_each_layer_multiplies_the_mean_square_by_the_derived_factor(deep, scale, residual):
    net = deep.Network(8, 128, scale)
    net = with_skips(deep, net) if residual else net
    squares = np.array([deep.layer_sizes(net, deep.training, seed) for seed in range(10, 40)]) ** 2
    factor = 1 + scale / 2 if residual else scale / 2
    assert np.mean(squares[:, 0, 1:] / squares[:, 0, :-1]) == pytest.approx(factor, rel=0.06)
    assert np.mean(squares[:, 1, :-1] / squares[:, 1, 1:]) == pytest.approx(factor, rel=0.06)


@pytest.mark.parametrize("seed", SEEDS)
def test_at_scale_1_the_gradient_is_tiny_for_the_weights_of_every_layer(deep, seed):
    _, _, for_weights = deep.layer_sizes(deep.Network(50), deep.training, seed)
    assert len(for_weights) == 50 and 0 < for_weights.min() and for_weights.max() < 1e-8


def test_scale_2_is_the_most_level_at_every_depth_of_the_explorer(lesson):
    names = lesson("12").run(*DEFINITIONS, "def at_initialisation")
    for depth in names["depths"]:
        sizes = {c: np.log(names["measured"][c, depth][:2]) for c in names["scales"]}
        assert min(sizes, key=lambda c: np.abs(sizes[c][:, -1] - sizes[c][:, 0]).sum()) == 2
        for c in [3, 4]:
            H, G = sizes[c]
            assert H[-1] > H[0] and G[0] > G[-1]


def test_fifty_layers_change_by_change_each_at_its_best_learning_rate(deep):
    def best(net):
        return best_loss(deep, net, [0.0004, 0.0012, 0.0036])

    guess, he, small = np.log(2), deep.Network(50, scale=2), deep.Network(50, scale=2 / 50)
    assert best(deep.Network(50)) > 0.8 * guess
    plain, both = best(he), best(with_skips(deep, small))
    assert best_loss(deep, deep.Network(6), [0.01]) < both < plain / 2 and plain < 0.9 * guess
    # The middle layers do the work: the first and the last alone cannot get so low.
    assert both < best_loss(deep, deep.Network(1), [0.06, 0.2, 0.6])


def test_only_weight_decay_shrinks_all_weights_alike(deep):
    for noise in [0.1, 1, 10]:
        assert np.allclose(deep.shrinking(noise, decay=0.5), 0.995 ** np.arange(300), atol=0.03)
    assert deep.shrinking(0.1, l2=0.5)[-1] < 0.05 and deep.shrinking(10, l2=0.5)[-1] > 0.8


def test_clipping_saves_a_run_from_one_bad_batch_at_the_best_learning_rate(deep):
    net, training, validation = deep.Network(6), deep.spirals(1.5, 20), deep.spirals(1.5, 21)

    def mean_loss(rate, limit):
        losses = []
        for seed in SEEDS:
            batches = deep.make_batches(training, 4, seed)
            theta = deep.unlucky(net, batches, rate, seed, limit)
            losses.append(deep.final_loss(theta, validation, net))
        return np.mean(losses)

    clipped = mean_loss(0.01, limit=1)
    assert clipped < 0.1
    assert min(mean_loss(rate, np.inf) for rate in [0.003, 0.01, 0.03]) > clipped + 0.1


def test_the_last_bits_of_the_arithmetic_do_not_change_a_run(lesson):
    """They differ between machines, and nbval compares the printed losses."""
    names = lesson("12").run(*DEFINITIONS)
    task = names["Network"](6), names["make_batches"](names["training"], 20, 10), 0.03, 10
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
    deep.show_boundary(thetas, net, plt.gca())
    assert "failed" in plt.gca().get_title() and "%" not in plt.gca().get_title()


def test_the_projects_code_and_steps_work_as_written(lesson, deep, capsys):
    twelve, names = lesson("12"), deep.tune.__globals__
    exec(twelve.cell("partial(unlucky").source.splitlines()[0], names)
    exec(re.search("```python(.*)```", twelve.cell("def shifted").source, re.S)[1], names)
    mine, (training, validation, test) = names["mine"], names["parts"]
    assert "softmax regression: accuracy" in capsys.readouterr().out
    assert all(deep.accuracy(theta, test, mine) > 0.85 for theta in names["runs"])

    deep.check_gradient(mine, training)
    assert capsys.readouterr().out == "grad agrees: True\n"
    deep.show_sizes(mine, training)
    assert list(plt.gca().lines[0].get_xdata()) == [1, 2, 3, 4, 5, 6]
    assert deep.loss(deep.initialise(mine, 0), *training, mine) == pytest.approx(
        np.log(10), abs=0.1
    )
    batch = deep.make_batches(training, 1, 0)[0]
    assert deep.accuracy(deep.train(mine, [batch] * 100, 0.01, 0), batch, mine) == 1

    variant = eval(re.search("`train=(.*?)`", twelve.cell("ablation study").source)[1], names)
    thetas = deep.tune(mine, [training, validation], 1, [0.01], train=variant)
    assert all(deep.accuracy(theta, validation, mine) > 0.5 for theta in thetas)


def test_the_pytorch_table_gives_the_same_training(lesson, deep):
    torch = pytest.importorskip("torch", reason="running lesson 12's PyTorch code needs PyTorch")
    nn, table = torch.nn, lesson("12").cell("| Ours | In PyTorch |").source
    he, adamw, clip, cosine = re.findall(r"(?m)^\| `[^`]+` \| `([^`]+)`", table)
    ours, batches = deep.Network(3, scale=2), deep.make_batches(deep.training, 1, 10)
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
