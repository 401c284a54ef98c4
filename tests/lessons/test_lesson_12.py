"""What lesson 12 says must hold for other seeds too."""

import re
from dataclasses import replace
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from helpers import numerical_gradient

pytestmark = pytest.mark.ci
SEEDS = [10, 11, 12]
DEFINITIONS = [
    "digit_images()",
    *["def shifted", "def sigmoid", "class Network", "def initialise", "def forward"],
    *["def backward", "def gradient", "def train", "def layer_sizes", "designs = "],
    *["def mean_angles", "residual = Network", "def cosine", "def shrinking", "def clip"],
    *["def fit", "def trial(", "def trial_with_an_accident"],
]


@pytest.fixture
def deep(lesson):
    """The lesson's functions and networks, without its experiments."""
    return SimpleNamespace(**lesson("12").run(*DEFINITIONS))


def mean_accuracy(deep, recipe):
    return np.mean([deep.trial(recipe, seed) for seed in SEEDS])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_on_shifted_digits_a_network_beats_even_a_converged_linear_model(deep):
    training, validation = deep.shifted(*deep.training, 10), deep.shifted(*deep.validation, 11)
    linear = LogisticRegression(max_iter=1000).fit(*training)
    assert linear.n_iter_[0] < 1000 and linear.score(*validation) < 0.45
    for seed in SEEDS:
        network = MLPClassifier([128], learning_rate_init=0.01, max_iter=3, random_state=seed)
        assert network.fit(*training).score(*validation) > 0.85


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("depth", [1, 4])
def test_the_backward_pass_agrees_with_finite_differences(deep, residual, depth):
    for f in [deep.sigmoid, deep.relu]:
        net = deep.Network(f, 2, residual, depth, width=6)
        task = deep.initialise(net, 10), deep.X[:7], deep.labels[:7], net
        assert np.allclose(deep.gradient(*task), numerical_gradient(deep.loss, *task), atol=1e-7)


@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("scale", [0.5, 2, 4])
def test_each_layer_multiplies_the_mean_square_by_the_derived_factor(deep, scale, residual):
    net = deep.Network(scale=scale, residual=residual, depth=8, width=128)
    squares = np.array([deep.layer_sizes(net, seed) for seed in range(10, 40)]) ** 2
    factor = 1 + scale / 2 if residual else scale / 2
    assert np.mean(squares[:, 0, 1:] / squares[:, 0, :-1]) == pytest.approx(factor, rel=0.06)
    assert np.mean(squares[:, 1, :-1] / squares[:, 1, 1:]) == pytest.approx(factor, rel=0.06)


@pytest.mark.parametrize("depth", [10, 20, 30])
def test_at_every_position_of_the_explorer(deep, depth):
    scales = [0.5, 1, 2, 3, 4]
    tilts = []
    for scale in scales:
        sizes = np.log(deep.layer_sizes(deep.Network(scale=scale, depth=depth)))
        tilts.append(np.abs(sizes[:, -1] - sizes[:, 0]).sum())
        _, backwards = deep.layer_sizes(deep.Network(deep.sigmoid, scale, depth=depth))
        assert backwards[0] < backwards[-1] / 100
    assert scales[np.argmin(tilts)] == 2


@pytest.mark.parametrize("seed", SEEDS)
def test_residual_connections_keep_examples_apart(deep, seed):
    plain = deep.mean_angles(deep.designs["ReLU, He"], seed)
    residual = deep.mean_angles(deep.residual, seed)
    assert plain[-1] < 0.7 * plain[0] and residual[-1] > 0.7 * residual[0]


def test_the_designs_keep_their_order_each_at_its_best_learning_rate(deep):
    def best(net):
        return max(
            np.mean([deep.accuracy(deep.train(net, rate, seed), net) for seed in SEEDS])
            for rate in [0.0003, 0.001, 0.003, 0.01]
        )

    sigmoid, small_weights, he, residual = map(best, [*deep.designs.values(), deep.residual])
    assert sigmoid < 0.13 and sigmoid < small_weights < he - 0.15
    assert he < 0.75 and residual > 0.88


@pytest.mark.parametrize(("name", "least"), [("ReLU, He", 0.75), ("ReLU, 1/n", 0.3)])
def test_more_epochs_make_up_part_of_the_gap(deep, name, least):
    net = deep.designs[name]
    assert deep.accuracy(deep.train(net, 0.001, SEEDS[0], epochs=30), net) > least


def test_the_final_project_can_draw_the_sizes_at_its_own_depth(lesson):
    names = lesson("12").run(*DEFINITIONS, "def compare_sizes")
    names["compare_sizes"]({"mine": names["Network"](depth=6)})
    for ax in plt.gcf().axes:
        assert list(ax.lines[0].get_xdata()) == [1, 2, 3, 4, 5, 6]


def test_cosine_decay_gains_a_little_and_warm_up_forgives_a_high_peak(deep):
    constant, cosine, warm = (
        [mean_accuracy(deep, deep.Recipe(peak, schedule)) for peak in [0.003, 0.01, 0.03, 0.1]]
        for schedule in [deep.constant, deep.cosine, deep.warm_cosine]
    )
    assert 0 < max(cosine) - max(constant) < 0.03
    assert max(warm) == pytest.approx(max(cosine), abs=0.01)
    assert warm[-1] > max(constant[-1], cosine[-1]) + 0.3


def test_in_an_ordinary_run_no_other_part_clearly_helps(deep):
    base = deep.Recipe(0.03, deep.warm_cosine)
    without = mean_accuracy(deep, base)
    for change in [{"l2": 0.001}, {"l2": 0.01}, {"decay": 0.1}, {"decay": 1}, {"limit": 1}]:
        assert mean_accuracy(deep, replace(base, **change)) == pytest.approx(without, abs=0.015)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("peak", [0.01, 0.03])
def test_clipping_saves_a_run_from_one_bad_batch(deep, peak, seed):
    base = deep.Recipe(peak, deep.warm_cosine)
    clipped = deep.trial_with_an_accident(replace(base, limit=1), seed)
    assert clipped > 0.95 and clipped > deep.trial_with_an_accident(base, seed) + 0.02


def test_only_weight_decay_shrinks_all_weights_alike(deep):
    for noise in [0.1, 1, 10]:
        assert np.allclose(deep.shrinking(noise, decay=0.5), 0.995 ** np.arange(300), atol=0.03)
    assert deep.shrinking(0.1, l2=0.5)[-1] < 0.05 and deep.shrinking(10, l2=0.5)[-1] > 0.8


def test_the_pytorch_program_prints_our_loss(lesson, capsys):
    torch = pytest.importorskip("torch", reason="running lesson 12's PyTorch code needs PyTorch")
    deeper = lesson("12")
    deeper.run(*DEFINITIONS, "def report(", "peak_sweeps = ", "tuned = ", "base = ", "trained = ")
    capsys.readouterr()
    names = deeper.run("loss(trained[1]")
    ours = capsys.readouterr().out
    for text in ["class ResidualNetwork", "torch.optim.AdamW("]:
        exec(re.search("```python(.*)```", deeper.cell(text).source, re.S)[1], names)
    assert float(ours) > 0 and capsys.readouterr().out == ours
    torch.manual_seed(0)
    assert torch.nn.Linear(300, 200).weight.var().item() == pytest.approx(1 / 900, rel=0.03)
