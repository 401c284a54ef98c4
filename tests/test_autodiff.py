import gc
import tracemalloc

import numpy as np
import pytest
import scipy.special

import helpers
from helpers import autodiff, numerical_gradient
from helpers.autodiff import exp, grad, log, logsumexp, relu, tanh


def random_function(seed, ops, depth=4):
    """A random expression in a 3 × 4 theta. `ops` supplies exp, log and tanh."""

    def build(theta, rng, depth):
        if not depth:
            constant = rng.uniform(0.5, 2, [(3, 4), (4,), (3, 1), ()][rng.integers(4)])
            leaves = [theta, theta[0], theta[:, 1:2], theta[[2, 2, 0]], theta[1, 2], constant]
            return leaves[rng.integers(len(leaves))] + 0 * theta[0, 0]
        a, b, c = (
            build(theta, rng, depth - 1),
            build(theta, rng, depth - 1),
            rng.normal(size=(4, 4)),
        )
        full = a + np.zeros((3, 4))
        choices = [
            *(lambda: a + b, lambda: a - b, lambda: a * b, lambda: a / (1 + b**2), lambda: -a),
            *(lambda: 2 / (1 + a * a) - b, lambda: c[0] - a * c[1], lambda: 1.5 ** ops.tanh(a)),
            *(lambda: (1 + a**2) ** ops.tanh(b), lambda: ops.exp(ops.tanh(a)) * b),
            *(lambda: ops.log(1 + a**2), lambda: full @ c, lambda: c[:3, :3] @ full),
            *(lambda: full.reshape(4, 3).T + b, lambda: full.sum(axis=0) * b),
            *(lambda: full.mean(axis=-1, keepdims=True), lambda: full.mean(axis=(0, 1)) + b),
        ]
        return choices[rng.integers(len(choices))]()

    return lambda theta: (build(theta, np.random.default_rng(seed), depth) + theta * 0).sum()


@pytest.mark.parametrize("seed", range(60))
def test_random_expressions_match_finite_differences(seed):
    f, theta = random_function(seed, autodiff, 3), np.random.default_rng(seed).normal(size=(3, 4))
    assert grad(f)(theta) == pytest.approx(numerical_gradient(f, theta), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("seed", range(60, 100))
def test_random_expressions_match_autograd(seed):
    autograd = pytest.importorskip("autograd", reason="this comparison needs autograd")
    theta = np.random.default_rng(seed).normal(size=(3, 4))
    expected = autograd.grad(random_function(seed, autograd.numpy))(theta)
    assert grad(random_function(seed, autodiff))(theta) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("left", [(3,), (2, 3), (3, 3), (4, 2, 3), (1, 2, 3)])
@pytest.mark.parametrize("right", [(3,), (3, 5), (3, 1), (4, 3, 2)])
def test_matrix_products_of_every_shape(left, right):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=left), rng.normal(size=right)
    for f, at in [(lambda t: tanh(t @ b).sum(), a), (lambda t: tanh(a @ t).sum(), b)]:
        assert grad(f)(at) == pytest.approx(numerical_gradient(f, at), abs=1e-6)


def accumulate(theta):
    total, buffer, index = 0, np.zeros(2), [0]
    for i, row in enumerate(theta):
        buffer[:], index[0] = i + 1, i % 2  # both are changed after they have been used
        total += (row * buffer)[index].sum()
    return total


@pytest.mark.parametrize(
    "f",
    [
        lambda t: relu(t).sum(),
        lambda t: (t.max(axis=1) ** 2).sum() + t.max(),
        lambda t: logsumexp(t, axis=0) @ [1, 2] + logsumexp(t),
        lambda t: (logsumexp(t, 1, keepdims=True) * t).mean(),
        lambda t: np.mean(np.sum(t, axis=1) ** 2) / len(t),
        lambda t: t[np.array([True, False, True]), None, ..., ::-1].sum() + t[::-2].sum(),
        lambda t: (np.maximum(0.1, t) ** 2).sum(),
        lambda t: np.maximum(t[0], t[1:] ** 2) @ [1, 2] @ [3, 4] + np.maximum(t[1:], t[0]).sum(),
        lambda t: np.max(+t, axis=0, keepdims=True).sum() * np.exp(t).mean(),
        lambda t: (t.reshape(3, 1, 2).T * np.arange(6).reshape(2, 1, 3)).sum(),
        lambda t: 3.0,
        accumulate,
    ],
)
def test_each_other_operation(f, rng):
    theta = rng.normal(size=(3, 2))
    assert grad(f)(theta) == pytest.approx(numerical_gradient(f, theta), abs=1e-6)


def test_corners_have_finite_gradients():
    assert grad(lambda t: (t ** np.arange(3)).sum())([0, 0, 0]).tolist() == [0, 1, 0]
    assert grad(lambda t: 0.0**t)(2) == grad(relu)(0) == 0
    assert grad(lambda t: t.max())([1, 1]).tolist() == [0.5, 0.5]
    assert grad(lambda t: np.maximum(t, t))(2) == 1


@pytest.mark.parametrize(("theta", "expected"), [([5, 1], [1, 0]), ([1, 5], [0, 1])])
def test_maximum_gives_the_gradient_to_the_larger_argument(theta, expected):
    assert grad(lambda t: np.maximum(t[0], t[1]))(theta).tolist() == expected


@pytest.mark.parametrize("seed", range(20))
def test_values_that_are_used_many_times_at_many_depths(seed):
    def f(theta):
        rng, values = np.random.default_rng(seed), list(theta)
        for _ in range(25):
            a, b, c = (values[i] for i in rng.integers(len(values), size=3))
            values.append(tanh(a * b + c))
        return sum(values)

    theta = np.random.default_rng(seed).normal(size=3)
    assert grad(f)(theta) == pytest.approx(numerical_gradient(f, theta), abs=1e-6)


def test_the_gradient_is_an_array_of_its_own_shaped_like_theta():
    for theta in [2, [2], np.ones((2, 3), int)]:
        for f in [lambda t: (3 * t).sum(), lambda t: 1]:
            g = grad(f)(theta)
            assert isinstance(g, np.ndarray) and g.shape == np.shape(theta) and g.dtype == float


def test_a_float_buffer_may_be_changed_after_it_is_used():
    def f(theta, buffer):
        product = theta * buffer
        buffer[:] = 0
        return product.sum()

    assert grad(f)([1, 1], np.array([2.0, 3.0])).tolist() == [2, 3]


def test_a_call_leaves_no_memory_behind_even_without_the_garbage_collector():
    gradient = grad(lambda t: logsumexp(relu(tanh(t[1:]) * t[:-1])) + exp(t).mean())
    theta = np.ones(10_000)
    gradient(theta)
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(5):
            gradient(theta)
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert kept < theta.nbytes


def test_cross_entropy_is_stable_and_matches_lesson_04(rng):
    problem = (
        1000 * rng.normal(size=(4, 3)),
        rng.normal(size=(7, 4)),
        np.eye(3)[rng.integers(0, 3, 7)],
    )

    def loss(theta, X, Y):
        return (logsumexp(X @ theta, axis=1) - (X @ theta * Y).sum(axis=1)).mean()

    assert loss(*problem) == pytest.approx(helpers.cross_entropy(*problem))
    assert grad(loss)(*problem) == pytest.approx(helpers.cross_entropy_gradient(*problem))
    assert logsumexp(problem[0], 0) == pytest.approx(scipy.special.logsumexp(problem[0], 0))


def test_a_chain_of_ten_thousand_operations_and_a_second_call():
    def chain(x):
        for _ in range(10_000):
            x = (x + x) * 0.50005
        return x

    gradient = grad(chain)
    assert gradient(1) == gradient(1) == pytest.approx(1.0001**10_000)


def in_place(t):
    t *= 2
    return t.sum()


@pytest.mark.parametrize(
    "f",
    [
        *(np.sin, np.linalg.norm, np.asarray, abs, in_place, lambda t: t // 2),
        *(lambda t: (t == 0).sum(), lambda t: t[0] if t[0] else t[1], lambda t: float(t[0])),
        *(lambda t: np.array([t[0], t[1]]).sum(), lambda t: np.dot(t, t), lambda t: t @ [t[0], 1]),
        *(lambda t: t.__setitem__(0, 1), lambda t: grad(lambda u: (u * t).sum())([1, 2]).sum()),
        *(lambda t: grad(lambda u: t.sum())(1), grad(lambda t: t @ t), np.add.reduce),
        *(lambda t: np.exp(t[0], where=False), lambda t: np.add(t[0], 1, out=np.zeros(()))),
        lambda t: helpers.half_mse(t, np.eye(2), [0, 0]),
    ],
)
def test_anything_unsupported_is_a_clear_error(f):
    with pytest.raises(TypeError, match="grad cannot follow"):
        grad(f)([1, 2])


@pytest.mark.parametrize("f", [exp, lambda t: None, lambda t: log(t).sum() * 1j])
def test_the_result_must_be_one_real_number(f):
    with pytest.raises((TypeError, ValueError), match="one number|real numbers"):
        grad(f)([1, 2])


def test_an_unknown_method_is_a_clear_error():
    with pytest.raises(AttributeError, match=r"grad cannot follow \.ravel"):
        grad(lambda t: t.ravel())([1, 2])


def test_a_value_cannot_be_tested_through_a_set():
    with pytest.raises(TypeError):
        grad(lambda t: t if t in {1, 2} else -t)(1)
