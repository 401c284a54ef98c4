"""Problem set 11: a small neural network."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import (
    short_numbers,
    variant,
)
from helpers._checks import Array
from helpers.exercises.declaration import Exercise, Mistake
from helpers.models import (
    softmax,
)

numbers = short_numbers(seed=11)


def count_parameters(sizes: list[int], biases: int = 1) -> int:
    return sum((inputs + biases) * outputs for inputs, outputs in zip(sizes, sizes[1:]))


COUNT_PARAMETERS = Exercise(
    "count_parameters",
    count_parameters,
    [{"sizes": sizes} for sizes in ([2, 8, 3], [64, 10], [3, 5, 4, 2], [784, 100, 50, 20, 10])],
    [
        variant(
            count_parameters,
            "forgot the biases",
            "you count only the weights. Each unit has a bias too.",
            biases=0,
        ),
        Mistake(
            lambda sizes: count_parameters(sizes[::-1]),
            "you give a bias to each input of a layer. It is the outputs that have biases.",
            name="gave biases to the inputs",
        ),
        Mistake(
            lambda sizes: count_parameters(sizes, 0) + len(sizes) - 1,
            "you count one bias for each layer. Each unit has its own.",
            name="counted one bias for each layer",
        ),
    ],
)


def deep_scores(
    X: Array,
    layers: list,
    hidden: Callable = lambda z: np.maximum(z, 0),
    last: Callable = lambda z: z,
    bias: int = 1,
) -> Array:
    for W, b in layers[:-1]:
        X = hidden(X @ W + bias * b)
    return last(X @ layers[-1][0] + bias * layers[-1][1])


DEEP_SCORES = Exercise(
    "deep_scores",
    deep_scores,
    [
        {
            "X": numbers(m, sizes[0]),
            "layers": [(numbers(a, b), numbers(b)) for a, b in zip(sizes, sizes[1:])],
        }
        for m, sizes in [(3, [2, 2, 2]), (3, [1, 2, 2]), (2, [3, 2]), (7, [2, 5, 4, 3])]
    ],
    [
        variant(
            deep_scores,
            "left out the activation",
            "your network is linear. What should happen after each hidden layer?",
            hidden=lambda z: z,
        ),
        variant(
            deep_scores,
            "applied relu to the scores",
            "your scores are never negative. The last layer has no activation.",
            last=lambda z: np.maximum(z, 0),
        ),
        variant(deep_scores, "used tanh", "you use tanh. This network uses relu.", hidden=np.tanh),
        Mistake(
            lambda X, layers: deep_scores(X, layers[-1:]),
            "only the last layer counts. Each layer takes the output of the layer before.",
            name="gave X to every layer",
        ),
        variant(deep_scores, "forgot the biases", "you leave out the biases.", bias=0),
        variant(
            deep_scores,
            "returned probabilities",
            "those are the probabilities. Return the scores, before softmax.",
            last=softmax,
        ),
    ],
)


def first_layer_gradient(
    X: Array, H: Array, W2: Array, G: Array, derivative: Callable = lambda H: 1 - H**2
) -> Array:
    return X.T @ (G @ W2.T * derivative(H))


FIRST_LAYER_GRADIENT = Exercise(
    "first_layer_gradient",
    first_layer_gradient,
    [
        {"X": numbers(m, n), "H": numbers(m, h) / 4, "W2": numbers(h, k), "G": numbers(m, k)}
        for m, n, h, k in [(2, 1, 3, 2), (5, 2, 4, 3), (137, 3, 6, 2)]
    ],
    [
        variant(
            first_layer_gradient,
            "applied tanh twice",
            "`H` has already been through tanh. Do not apply it again.",
            derivative=lambda H: 1 - np.tanh(H) ** 2,
        ),
        variant(
            first_layer_gradient,
            "used the derivative of the sigmoid",
            "that is the sigmoid's derivative. For tanh it is 1 - H².",
            derivative=lambda H: H * (1 - H),
        ),
        Mistake(
            lambda X, H, W2, G: first_layer_gradient(X, H, W2, G) / len(X),
            "you divide by the number of rows, but `G` already includes that.",
            name="divided by the rows twice",
        ),
    ],
)
