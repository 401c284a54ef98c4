import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from helpers import Adam, Momentum, Nesterov, decay
from helpers.updates import RestartingNesterov


@pytest.mark.parametrize(
    ("ours", "theirs", "settings"),
    [
        (Momentum, SGDOptimizer, {"momentum": 0.9, "nesterov": False}),
        (Nesterov, SGDOptimizer, {"momentum": 0.9, "nesterov": True}),
        (Adam, AdamOptimizer, {"epsilon": 1e-12}),
    ],
)
def test_rules_match_scikit_learns_optimisers(rng, ours, theirs, settings):
    theta, expected = np.zeros(3), np.zeros(3)
    rule, optimiser = ours(), theirs([expected], learning_rate_init=0.1, **settings)
    for gradient in rng.normal(size=(20, 3)):
        theta += rule(gradient, 0.1)
        optimiser.update_params([expected], [gradient])
    assert theta == pytest.approx(expected, abs=1e-6)


def test_decay_gives_a_half_and_then_a_third():
    assert [decay(6, half_after=5)(epoch) for epoch in (0, 5, 10)] == [6, 3, 2]


@pytest.mark.parametrize("rule", [Momentum, Nesterov, Adam])
def test_a_rule_without_friction_is_refused(rule):
    with pytest.raises(ValueError, match="beta"):
        rule(beta=1)


def test_restart_matches_the_textbook_form_with_two_sequences(rng):
    bends, rule, restarts = np.array([0.05, 1]), RestartingNesterov(), 0
    theta = ahead = x = rng.normal(size=2)
    k, before = 0, ahead
    for _ in range(60):
        theta = theta + rule(bends * theta, 0.9)
        if (bends * ahead) @ (ahead - before) > 0:
            k, restarts = 0, restarts + 1
        new_x = ahead - 0.9 * bends * ahead
        before, ahead, x, k = ahead, new_x + k / (k + 3) * (new_x - x), new_x, k + 1
        assert theta == pytest.approx(ahead, rel=1e-6, abs=1e-15)
    assert restarts
