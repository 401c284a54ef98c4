"""Backpropagation for NumPy arrays: the finished version of what lesson 10 builds."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy import exp, log, tanh  # these work on a Node too, through RULES

from helpers._checks import Array

__all__ = ["exp", "grad", "log", "logsumexp", "relu", "tanh"]

Pull = Callable[[Array], Array]  # the gradient for a result -> the gradient for one of its inputs
CANNOT = (
    "grad cannot follow {}. It knows + - * / @ **, indexing, .T, .reshape, .sum, .mean, .max, "
    "exp, log, tanh, relu and logsumexp."
)


def _matmul_pull(g: Array, a: Array, b: Array, first: bool) -> Array:
    g, B = (g[..., None], b[:, None]) if b.ndim == 1 else (g, b)  # a flat b acts as a column
    g, A = (g[..., None, :], a[None]) if a.ndim == 1 else (g, a)  # and a flat a as a row
    return g @ B.mT if first else (A.mT @ g).reshape(*g.shape[:-2], *b.shape[-2:])


# For each operation, the chain rule for each of its inputs. g is the gradient for its result, y.
RULES: dict[Any, list[Callable]] = {
    np.add: [lambda g, y, a, b: g, lambda g, y, a, b: g],
    np.subtract: [lambda g, y, a, b: g, lambda g, y, a, b: -g],
    np.multiply: [lambda g, y, a, b: g * b, lambda g, y, a, b: g * a],
    np.divide: [lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b],
    np.power: [
        lambda g, y, a, b: g * b * a ** np.where(b == 0, 1, b - 1),
        lambda g, y, a, b: g * y * log(np.where(a == 0, 1, a)),
    ],
    np.matmul: [
        lambda g, y, a, b: _matmul_pull(g, a, b, first=True),
        lambda g, y, a, b: _matmul_pull(g, a, b, first=False),
    ],
    np.maximum: [lambda g, y, a, b: g * (a > b), lambda g, y, a, b: g * (a <= b)],
    np.negative: [lambda g, y, a: -g],
    np.positive: [lambda g, y, a: g],
    exp: [lambda g, y, a: g * y],
    log: [lambda g, y, a: g / a],
    tanh: [lambda g, y, a: g * (1 - y**2)],
}


class Node(np.lib.mixins.NDArrayOperatorsMixin):  # NumPy sends every operator to __array_ufunc__
    """An array that writes on a tape how it was made: from which nodes, with which pulls."""

    def __init__(self, value: Array, tape: list, *inputs: tuple["Node", Pull]) -> None:
        self._value, self.tape, self.place = value, tape, len(tape)
        self.shape, self.ndim, self.size = value.shape, value.ndim, value.size
        tape.append([(node.place, node.shape, pull) for node, pull in inputs])

    def __array_ufunc__(self, operation: Any, method: str, *inputs: Any, **options: Any) -> "Node":
        if operation not in RULES or method != "__call__":
            raise TypeError(CANNOT.format(operation.__name__))
        if options and (self.ndim or options.keys() != {"out"} or options["out"][0] is not self):
            raise TypeError(CANNOT.format("an array that is changed in place; write a = a + b"))
        values = [x._value if isinstance(x, Node) else _floats(x) for x in inputs]
        y, pulls = operation(*values), []
        for x, rule in zip(inputs, RULES[operation]):
            if isinstance(x, Node):
                if x.tape is not self.tape:
                    raise TypeError(CANNOT.format("a value from another call of grad"))
                pulls.append((x, lambda g, rule=rule: rule(g, y, *values)))
        return Node(y, self.tape, *pulls)

    def __getitem__(self, index: Any) -> "Node":
        index, shape = index if isinstance(index, slice) else deepcopy(index), self.shape

        def pull(g: Array) -> Array:
            whole = np.zeros(shape)
            if isinstance(index, slice):
                whole[index] = g
            else:
                np.add.at(whole, index, g)  # slower, but it counts an index that repeats
            return whole

        return Node(self._value[index], self.tape, (self, pull))

    def reshape(self, *new_shape: Any) -> "Node":
        shape = self.shape
        return Node(self._value.reshape(*new_shape), self.tape, (self, lambda g: g.reshape(shape)))

    @property
    def T(self) -> "Node":
        return Node(self._value.T, self.tape, (self, np.transpose))

    def sum(self, axis: Any = None, keepdims: bool = False) -> "Node":
        shape, total = self.shape, self._value.sum(axis, keepdims=True)
        spread = self, lambda g: g.reshape(total.shape) + np.zeros(shape)
        return Node(total if keepdims else total.squeeze(axis), self.tape, spread)

    def mean(self, axis: Any = None, keepdims: bool = False) -> "Node":
        total = self.sum(axis, keepdims)
        return total / (self.size / total.size)

    def max(self, axis: Any = None, keepdims: bool = False) -> "Node":
        largest = self._value.max(axis, keepdims=True)
        shares = (wins := self._value == largest) / wins.sum(axis, keepdims=True)  # ties share
        pull = self, lambda g: g.reshape(largest.shape) * shares
        return Node(largest if keepdims else largest.squeeze(axis), self.tape, pull)

    def __len__(self) -> int:
        return len(self._value)

    def __iter__(self) -> Any:
        return (self[i] for i in range(len(self)))

    def __array_function__(self, function: Any, _: Any, arguments: tuple, options: dict) -> Any:
        if function not in (np.sum, np.mean, np.max):
            raise TypeError(CANNOT.format(f"np.{function.__name__}"))
        return getattr(arguments[0], function.__name__)(*arguments[1:], **options)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(CANNOT.format(f".{name}"))

    def __repr__(self) -> str:
        return f"Node({self._value})"

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError(
            CANNOT.format(
                "a value that is tested, overwritten, put in a list or an array, or made a plain "
                "number, as helpers.half_mse does"
            )
        )

    __array__ = __float__ = __int__ = __bool__ = __setitem__ = _refuse


def grad(f: Callable) -> Callable[..., Array]:
    """The gradient of `f` in its first argument. `f` must return one number."""

    def gradient(theta: Any, *data: Any, **options: Any) -> Array:
        tape: list = []  # a new one, so that nothing is left from the last call
        start = Node(_floats(theta), tape)
        result = f(start, *data, **options)
        end = result if isinstance(result, Node) else Node(_floats(result), tape)
        if end.size != 1 or end.tape is not tape:
            raise ValueError(f"f must return one number of its own, but gave shape {end.shape}.")
        gradients = {end.place: np.ones(end.shape)}
        for place in range(end.place, 0, -1):  # newest first: a node follows all that use it
            if (g := gradients.pop(place, None)) is not None:
                for source, shape, pull in tape[place]:
                    part = _unbroadcast(pull(g), shape)
                    gradients[source] = gradients[source] + part if source in gradients else part
        return np.array(gradients.get(0, np.zeros(start.shape)))

    return gradient


def relu(x: Any) -> Any:
    """x where it is positive, and 0 elsewhere."""
    return np.maximum(x, 0)


def logsumexp(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """log(sum(exp(x))), without overflow. A row's cross-entropy is this minus its true score."""
    value = x._value if isinstance(x, Node) else _floats(x)
    largest = value.max(axis, keepdims=True)
    y = log(exp(value - largest).sum(axis, keepdims=True)) + largest
    result = y if keepdims else y.squeeze(axis)[()]
    if not isinstance(x, Node):
        return result
    return Node(result, x.tape, (x, lambda g: g.reshape(y.shape) * exp(value - y)))  # softmax


def _unbroadcast(g: Array, shape: tuple) -> Array:
    """An entry that broadcasting copied was used many times, so add up its copies' gradients."""
    if g.shape == shape:
        return g
    padded = (1,) * (g.ndim - len(shape)) + shape
    return g.sum(tuple(axis for axis, size in enumerate(padded) if size == 1)).reshape(shape)


def _floats(x: Any) -> Array:
    """A copy, which later changes to `x` cannot reach."""
    if (array := np.asarray(x)).dtype.kind not in "biuf":
        raise TypeError(f"grad needs real numbers, not {x!r:.80}.")
    return array.astype(float)
