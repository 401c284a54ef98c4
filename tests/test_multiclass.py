import numpy as np
import pytest
import scipy.special
from sklearn.metrics import log_loss

from helpers import cross_entropy, cross_entropy_gradient, numerical_gradient, one_hot, softmax


def random_problem(rng):
    m, n, k = rng.permutation([2, 4, 7])
    return rng.normal(size=(n, k)), rng.normal(size=(m, n)), np.eye(k)[rng.integers(0, k, m)]


def test_softmax_matches_scipy(rng):
    logits = rng.normal(size=(5, 3)) * 10.0 ** rng.integers(0, 5)
    assert softmax(logits) == pytest.approx(scipy.special.softmax(logits, axis=1))


def test_softmax_shifts_each_row_by_itself():
    assert softmax([[1000, 1001], [0, 1]]).round(4).tolist() == [[0.2689, 0.7311]] * 2


def test_unsigned_integers_do_not_wrap_around():
    assert softmax(np.array([[0, 1]], np.uint8)).round(4).tolist() == [[0.2689, 0.7311]]


def test_a_very_wrong_answer_costs_its_full_price():
    assert cross_entropy([[0, 1000]], [[1]], [[1, 0]]) == 1000


def test_loss_is_scikit_learns_plus_a_penalty_that_spares_the_bias(rng):
    theta, X, Y = random_problem(rng)
    p = scipy.special.softmax(X @ theta, axis=1)
    expected = log_loss(Y.argmax(axis=1), p, labels=range(Y.shape[1]))
    assert cross_entropy(theta, X, Y, 0.3) == pytest.approx(
        expected + 0.15 * (theta[1:] ** 2).sum()
    )


@pytest.mark.parametrize("l2", [0, 0.3])
def test_gradient_matches_finite_differences(rng, l2):
    problem = *random_problem(rng), l2
    expected = numerical_gradient(cross_entropy, *problem)
    assert cross_entropy_gradient(*problem) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("function", [cross_entropy, cross_entropy_gradient])
@pytest.mark.parametrize("Y_shape", [(4,), (4, 1), (1, 3), (5, 3), (3, 4)])
def test_shapes_that_do_not_fit_are_named(function, Y_shape):
    with pytest.raises(ValueError, match=r"theta is \(2, 3\), X is \(4, 2\)"):
        function(np.ones((2, 3)), np.ones((4, 2)), np.ones(Y_shape))


@pytest.mark.parametrize("function", [cross_entropy, cross_entropy_gradient])
def test_a_negative_penalty_is_refused(function):
    with pytest.raises(ValueError, match="l2"):
        function(np.ones((1, 2)), [[1]], [[1, 0]], l2=-1)


def test_one_hot_has_a_column_for_an_absent_class():
    assert one_hot([0, 1], 3).tolist() == [[1, 0, 0], [0, 1, 0]]
    assert one_hot([], 3).shape == (0, 3)


@pytest.mark.parametrize("label", [-1, 3, 1.5, np.nan, "setosa"])
def test_one_hot_names_a_stray_label(label):
    with pytest.raises(ValueError, match=f"label '?{label}"):
        one_hot([label], 3)
