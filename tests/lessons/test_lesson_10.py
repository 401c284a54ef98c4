"""Lesson 10's engine must be right for whatever a student builds with it."""

import numpy as np
import pytest

from helpers import autodiff, check, numerical_gradient

pytestmark = pytest.mark.ci
OPERATIONS = "class Node", "def add", "def total", "def matmul"
PASSES = "def backward_3", "def unbroadcast", "def backward("


@pytest.fixture
def engine(lesson):
    backpropagation = lesson("10")
    backpropagation.run("def forward", *OPERATIONS, *PASSES)
    return backpropagation


@pytest.mark.parametrize("value", [2, 2.5, np.array([[2.0]]), np.arange(3), np.ones((2, 3))])
def test_a_loss_plus_a_penalty(engine, value):
    names = engine.names
    w = names["Node"](value)
    for _ in range(2):
        names["backward"](names["add"](names["multiply"](w, w), w))
        assert np.array_equal(w.gradient, 2 * value + 1)


@pytest.mark.parametrize("shape", [(), (4,), (1, 4), (3, 1), (3, 4)])
def test_every_operation_with_broadcasting_matches_finite_differences(engine, rng, shape):
    Node, add, multiply, matmul, total, exponential, logarithm = (
        engine.names[name]
        for name in "Node add multiply matmul total exponential logarithm".split()
    )
    A, B = Node(rng.normal(size=(3, 4))), Node(rng.normal(size=(4, 3)))

    def loss(w):
        product = matmul(matmul(add(A, w), B), multiply(w, A))
        return add(total(logarithm(total(exponential(product), axis=1))), total(multiply(w, w)))

    w = Node(rng.normal(size=shape))
    engine.names["backward"](loss(w))
    expected = numerical_gradient(lambda value: loss(Node(value)).value.item(), w.value)
    assert w.gradient == pytest.approx(expected, abs=1e-5)


def test_running_the_node_cell_again_changes_no_gradient(engine):
    names = engine.names
    w = names["Node"](2)
    square = names["multiply"](w, w)
    cube = names["multiply"](square, w)
    engine.run("class Node")
    names["backward"](names["add"](names["multiply"](cube, square), w))
    assert w.gradient == 5 * 2**4 + 1


def test_gradients_that_are_never_zeroed_are_momentum_with_beta_one(engine):
    names = engine.run("def trajectory")
    visited = names["trajectory"](names["backward_3"])
    w, velocity = 2, 0
    for seen in visited:
        assert seen == pytest.approx(w)
        velocity -= 0.05 * 2 * w
        w += velocity
    assert 1.9 < max(visited[-20:]) < 2.1


def test_the_helper_has_the_lessons_names_and_its_public_ones_do_not_clash(engine):
    ours = "Node add multiply matmul total exponential logarithm unbroadcast backward".split()
    assert {*ours, "reverse_topological_order"} <= engine.names.keys() & vars(autodiff).keys()
    assert not engine.names.keys() & set(autodiff.__all__)


def test_a_learning_rate_that_is_too_high_shows_as_a_huge_w(engine):
    names = engine.run("def trajectory")
    assert names["trajectory"](names["backward"], learning_rate=2)[-1] == pytest.approx(2 * 3**80)


def test_the_tasks_accept_answers_by_finite_differences():
    def slopes(f, at):  # exact for anything up to a parabola
        return numerical_gradient(f, at, nudge=1)

    def by_hand(w, x, r):
        return tuple(slopes(lambda v: (v[0] * v[1] + v[2] - v[3]) ** 2, [w, x, r, w * x]))

    def product(A, B, G):
        return slopes(lambda A: np.sum(A @ B * G), A), slopes(lambda B: np.sum(A @ B * G), B)

    def unbroadcast(g, shape):
        return slopes(lambda node: np.sum(node * g), np.zeros(shape))

    assert check("backward_by_hand", by_hand).passed
    assert check("matmul_backward", product).passed
    assert check("unbroadcast", unbroadcast).passed
