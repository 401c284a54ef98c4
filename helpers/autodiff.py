"""Automatic differentiation: lesson 10's engine, with more operations and NumPy's notation.

The forward pass builds a computational graph of `Node`s, and `backward` applies the chain rule
to each of its arrows. `_array_syntax.py` only turns `a + b` into `add(a, b)`, and so on.
"""

from collections.abc import Callable
from copy import deepcopy
from operator import getitem
from typing import Any

import numpy as np
from numpy import exp, log, tanh  # these work on a Node too, through OPERATIONS

from helpers import _array_syntax as syntax
from helpers._array_syntax import OPERATIONS, ArraySyntax, Constant, floats
from helpers._checks import Array

__all__ = ["exp", "grad", "log", "logsumexp", "relu", "tanh"]


class Node(ArraySyntax):
    """A value, and the inputs that it was made from, each with its backward function.

    A backward function takes `g`, the gradient for this node, and returns the part for that input.
    """

    def __init__(self, value: Array, *inputs: tuple["Input", Callable]) -> None:
        self.value = value
        self.inputs: list[tuple[Node, Callable]] = []
        self.depth = 0  # more than the depth of any input
        self.gradient: Any = None  # until the first part arrives
        for source, backward_function in inputs:
            if isinstance(source, Node):  # a Constant, such as the data, needs no gradient
                self.inputs.append((source, backward_function))
                self.depth = max(self.depth, source.depth + 1)


Input = Node | Constant


# The backward pass.


def reverse_topological_order(result: Node) -> list[Node]:
    """Every node that `result` was made from, each after all the nodes that use it."""
    found, waiting = {}, [result]
    while waiting:
        node = waiting.pop()
        if id(node) not in found:
            found[id(node)] = node
            for source, _ in node.inputs:
                waiting.append(source)
    return sorted(found.values(), key=lambda node: node.depth, reverse=True)


def unbroadcast(g: Array, shape: tuple) -> Array:
    """An entry that broadcasting copied was used many times, so add up its copies' gradients."""
    if g.shape == shape:
        return g
    while g.ndim > len(shape):  # axes that broadcasting put in front
        g = g.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:  # an axis that it may have stretched
            g = g.sum(axis, keepdims=True)
    return g


def backward(result: Node) -> list[Node]:
    """Pass the gradient from `result` back to the parameters, and return the nodes on the way."""
    nodes = reverse_topological_order(result)
    result.gradient = np.ones(result.value.shape)
    for node in nodes:
        for source, backward_function in node.inputs:
            part = unbroadcast(backward_function(node.gradient), source.value.shape)
            source.gradient = part if source.gradient is None else source.gradient + part
        if node.inputs:
            node.gradient = None  # it has been passed on, and a deep network needs the memory
    return nodes


def grad(f: Callable) -> Callable[..., Array]:
    """The gradient of `f` in its first argument. `f` must return one number."""

    def gradient(theta: Any, *data: Any, **options: Any) -> Array:
        parameters = Node(floats(theta))  # a new graph, so nothing is left from the last call
        result = f(parameters, *data, **options)
        syntax.check_one_number(result)
        if not isinstance(result, Node):  # f does not depend on theta
            return np.zeros(parameters.shape)
        nodes = backward(result)
        syntax.check_one_source(nodes, parameters)
        return np.array(parameters.gradient)

    return gradient


# The operations. Each calculates its value, and writes down a backward function for each input.


def add(a: Input, b: Input) -> Node:
    return Node(a.value + b.value, (a, lambda g: g), (b, lambda g: g))


def subtract(a: Input, b: Input) -> Node:
    return Node(a.value - b.value, (a, lambda g: g), (b, lambda g: -g))


def multiply(a: Input, b: Input) -> Node:
    return Node(a.value * b.value, (a, lambda g: g * b.value), (b, lambda g: g * a.value))


def divide(a: Input, b: Input) -> Node:
    y = a.value / b.value
    return Node(y, (a, lambda g: g / b.value), (b, lambda g: -g * y / b.value))


def negative(a: Node) -> Node:
    return Node(-a.value, (a, lambda g: -g))


def power(a: Input, b: Input) -> Node:
    y = np.power(a.value, b.value)

    def for_base(g: Array) -> Array:
        exponent = np.where(b.value == 0, 1, b.value - 1)  # a⁰ has slope 0, even at a = 0
        return g * b.value * a.value**exponent

    def for_exponent(g: Array) -> Array:
        base = np.where(a.value == 0, 1, a.value)  # 0ᵇ has slope 0, though log(0) is infinite
        return g * y * np.log(base)

    return Node(y, (a, for_base), (b, for_exponent))


def exponential(a: Node) -> Node:
    y = np.exp(a.value)
    return Node(y, (a, lambda g: g * y))


def logarithm(a: Node) -> Node:
    return Node(np.log(a.value), (a, lambda g: g / a.value))


def hyperbolic_tangent(a: Node) -> Node:
    y = np.tanh(a.value)
    return Node(y, (a, lambda g: g * (1 - y**2)))


def maximum(a: Input, b: Input) -> Node:
    def slope() -> Array:
        """For a: 1 where it is the larger, and 0 elsewhere."""
        return (a.value > b.value).astype(float)

    y = np.maximum(a.value, b.value)
    return Node(y, (a, lambda g: g * slope()), (b, lambda g: g * (1 - slope())))


def relu(x: Any) -> Any:
    """x where it is positive, and 0 elsewhere."""
    return np.maximum(x, 0)


def matmul(a: Input, b: Input) -> Node:
    A, B = a.value, b.value
    if A.ndim == 1 or B.ndim == 1:
        return matmul_with_vector(a, b)
    return Node(A @ B, (a, lambda g: g @ B.mT), (b, lambda g: A.mT @ g))  # .mT is .T for matrices


def matmul_with_vector(a: Input, b: Input) -> Node:
    """The same rule, with each vector written as a row, [..., None, :], or as a column."""
    A, B = a.value, b.value
    if A.ndim == B.ndim:
        return Node(A @ B, (a, lambda g: g * B), (b, lambda g: g * A))
    if B.ndim == 1:
        return Node(A @ B, (a, lambda g: g[..., None] * B), (b, lambda g: g[..., None, :] @ A))
    return Node(
        A @ B, (a, lambda g: g[..., None, :] @ B.mT), (b, lambda g: A[:, None] * g[..., None, :])
    )


# Operations that move entries. Their backward functions move the gradient back.


def transpose(a: Node) -> Node:
    return Node(a.value.T, (a, lambda g: g.T))


def reshape(a: Node, *shape: Any) -> Node:
    return Node(a.value.reshape(*shape), (a, lambda g: g.reshape(a.value.shape)))


def pick(a: Node, index: Any) -> Node:
    if not isinstance(index, slice):
        index = deepcopy(index)  # the caller may change a list or an array afterwards

    def put_back(g: Array) -> Array:
        whole = np.zeros(a.value.shape)
        if isinstance(index, slice):
            whole[index] = g
        else:
            np.add.at(whole, index, g)  # slower, but it adds up an entry that was picked twice
        return whole

    return Node(a.value[index], (a, put_back))


# Operations along an axis, or over all the entries if `axis` is None.


def total(a: Node, axis: Any = None, keepdims: bool = False) -> Node:
    y = a.value.sum(axis, keepdims=True)
    return reduction(a, y, np.ones(a.value.shape), axis, keepdims)


def mean(a: Node, axis: Any = None, keepdims: bool = False) -> Node:
    sums = total(a, axis, keepdims)
    return divide(sums, Constant(a.value.size / sums.value.size))


def largest(a: Node, axis: Any = None, keepdims: bool = False) -> Node:
    y = a.value.max(axis, keepdims=True)
    winners = a.value == y
    shares = winners / winners.sum(axis, keepdims=True)  # entries that tie share the gradient
    return reduction(a, y, shares, axis, keepdims)


def logsumexp(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """log(sum(exp(x))), without overflow. A cross-entropy is this minus the true class's logit."""
    value = x.value if isinstance(x, Node) else floats(x)
    shift = value.max(axis, keepdims=True)
    y = np.log(np.exp(value - shift).sum(axis, keepdims=True)) + shift
    if isinstance(x, Node):
        softmax = np.exp(value - y)
        return reduction(x, y, softmax, axis, keepdims)
    return y if keepdims else y.squeeze(axis)[()]  # [()] turns an array with no axes into a number


def reduction(a: Node, y: Array, slopes: Array, axis: Any, keepdims: bool) -> Node:
    """The node for `y`, which is `a` with `axis` shrunk to length 1. Each entry has its slope."""
    value = y if keepdims else y.squeeze(axis)
    return Node(value, (a, lambda g: g.reshape(y.shape) * slopes))


# Which operation stands for each of NumPy's, when it is given a Node.
OPERATIONS.update(
    {
        np.add: add,
        np.subtract: subtract,
        np.multiply: multiply,
        np.divide: divide,
        np.negative: negative,
        np.positive: lambda a: a,
        np.power: power,
        np.exp: exponential,
        np.log: logarithm,
        np.tanh: hyperbolic_tangent,
        np.maximum: maximum,
        np.matmul: matmul,
        np.transpose: transpose,
        np.reshape: reshape,
        getitem: pick,
        np.sum: total,
        np.mean: mean,
        np.max: largest,
    }
)
