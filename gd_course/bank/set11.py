"""Lesson 11 and its problem set: a small neural network."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Case, Exercise, Mistake
from helpers._checks import Array
from helpers.autodiff import logsumexp, relu
from helpers.models import softmax

numbers = short_numbers(seed=11)


def count_parameters(sizes: list[int]) -> int:
    return count_weights(sizes) + sum(sizes[1:])


def count_weights(sizes: list[int]) -> int:
    return sum(inputs * outputs for inputs, outputs in zip(sizes, sizes[1:]))


COUNT_PARAMETERS = Exercise(
    "count_parameters",
    count_parameters,
    [{"sizes": sizes} for sizes in ([2, 8, 3], [64, 10], [3, 3, 1, 3], [784, 100, 50, 20, 10])],
    [
        Mistake(
            count_weights,
            "you count only the weights. Each unit has a bias too.",
            name="forgot the biases",
        ),
        Mistake(
            lambda sizes: count_parameters(sizes[::-1]),
            "you give a bias to each input of a layer. It is the outputs that have biases.",
            name="gave biases to the inputs",
        ),
        Mistake(
            lambda sizes: count_weights(sizes) + len(sizes) - 1,
            "you count one bias for each layer. Each unit has its own.",
            name="counted one bias for each layer",
        ),
        Mistake(
            lambda sizes: count_weights(sizes) + sum(sizes),
            "you give biases to the input layer too. The features have none.",
            name="gave biases to the inputs",
        ),
        Mistake(
            lambda sizes: count_parameters(sizes) - sizes[-1],
            "you leave out the last layer's biases. Each class has one too.",
            name="forgot the biases",
        ),
        Mistake(
            lambda sizes: count_weights([size + 1 for size in sizes]),
            "you add 1 to both widths. The bias is one more input, but not one more output.",
            name="counted the bias as a unit",
        ),
        Mistake(
            sum,
            "you count the units. Each unit has a weight for every unit of the layer before.",
            name="counted the units",
        ),
        Mistake(
            lambda sizes: sum(sizes[1:]),
            "you count only the biases. Each unit also has a weight for each of its inputs.",
            name="counted the units",
        ),
        Mistake(
            np.prod,
            "you multiply all the widths together. Weights join only neighbouring layers.",
            name="multiplied all the widths",
        ),
        Mistake(
            lambda sizes: np.prod(sizes) + sum(sizes[1:]),
            "the biases are right, but weights join only neighbouring layers. Count each pair, "
            "and add.",
            name="multiplied all the widths",
        ),
        Mistake(
            lambda sizes: count_parameters([sizes[0], sizes[1], sizes[-1]]),
            "you assume exactly one hidden layer. There may be any number, or none.",
            name="assumed a fixed size",
        ),
    ],
)


def last_hidden_layer(X: Array, layers: list) -> Array:
    for W, b in layers[:-1]:
        X = relu(X @ W + b)
    return X


def deep_scores(X: Array, layers: list) -> Array:
    W, b = layers[-1]
    return last_hidden_layer(X, layers) @ W + b


def with_hidden_layers(layer: Callable[[Array, Array, Array], Array]) -> Callable:
    """A wrong network, whose hidden layers are `layer(X, W, b)`."""

    def network(X: Array, layers: list) -> Array:
        for W, b in layers[:-1]:
            X = layer(X, W, b)
        return deep_scores(X, layers[-1:])

    return network


def only_one_relu(X: Array, layers: list) -> Array:
    W, b = layers[0]
    X = relu(X @ W + b)
    for W, b in layers[1:]:
        X = X @ W + b
    return X


def layers_case(X: Array | list, *layers: tuple) -> Case:
    arrays = [(np.array(W, float), np.array(b, float)) for W, b in layers]
    return {"X": np.array(X, float), "layers": arrays}


DEEP_SCORES = Exercise(
    "deep_scores",
    deep_scores,
    [
        layers_case([[1, -2]], ([[2, 1], [-1, 3]], [1, 2]), ([[1, -2], [3, 1]], [2, 1])),
        layers_case([[-1, 0], [900, 0]], *[([[2, 0], [1, 1]], [-1, 0])] * 3),
        layers_case(numbers(2, 3), (numbers(3, 2), numbers(2))),
        layers_case(
            numbers(7, 2), *[(numbers(a, b), numbers(b)) for a, b in [(2, 5), (5, 4), (4, 3)]]
        ),
    ],
    [
        Mistake(
            with_hidden_layers(lambda X, W, b: X @ W + b),
            "your network is linear. What should happen after each hidden layer?",
            name="left out the activation",
        ),
        Mistake(
            lambda X, layers: relu(deep_scores(X, layers)),
            "your logits are never negative. The last layer has no activation function.",
            name="applied relu to the logits",
        ),
        Mistake(
            with_hidden_layers(lambda X, W, b: np.tanh(X @ W + b)),
            "you use tanh. This network uses relu.",
            name="used tanh",
        ),
        Mistake(
            lambda X, layers: deep_scores(X, layers[-1:]),
            "only the last layer counts. Each layer takes the output of the layer before.",
            name="gave X to every layer",
        ),
        Mistake(
            lambda X, layers: deep_scores(X, [(W, 0) for W, _ in layers]),
            "you leave out the biases.",
            name="forgot the biases",
        ),
        Mistake(
            lambda X, layers: softmax(deep_scores(X, layers)),
            "those are the probabilities. Return the logits, before softmax.",
            name="returned probabilities",
        ),
        Mistake(
            with_hidden_layers(lambda X, W, b: relu(X @ W) + b),
            "you add the bias after relu. Add it before.",
            name="added the bias after the activation",
        ),
        Mistake(
            with_hidden_layers(lambda X, W, b: relu(X) @ W + b),
            "you apply relu to a hidden layer's input. Apply it to its output.",
            name="applied relu in the wrong place",
        ),
        Mistake(
            lambda X, layers: deep_scores(relu(X), layers),
            "you apply relu to the features too. Apply it only after each hidden layer.",
            name="applied relu in the wrong place",
        ),
        Mistake(
            only_one_relu,
            "you apply relu after the first layer, and no other. It comes after every layer but "
            "the last.",
            name="applied relu in the wrong place",
        ),
        Mistake(
            last_hidden_layer,
            "you return the last hidden layer. One more layer turns it into the logits.",
            name="left out the last layer",
        ),
        Mistake(
            lambda X, layers: deep_scores(X, [*layers[:-1], (layers[-1][0], 0)]),
            "you leave out the last layer's bias.",
            name="forgot the biases",
        ),
        Mistake(
            lambda X, layers: deep_scores(X, layers).argmax(axis=1),
            "those are the predicted classes. Return the logits.",
            name="returned the classes",
        ),
    ],
)


def first_layer_gradient(X: Array, H: Array, W2: Array, G: Array) -> Array:
    return X.T @ (G @ W2.T * (1 - H**2))


FIRST_LAYER_GRADIENT = Exercise(
    "first_layer_gradient",
    first_layer_gradient,
    cases(
        "X H W2 G",
        ([[1], [2]], [[0, 0.5, 0], [-0.5, 0, 0]], [[1, 0], [0, 4], [2, 1]], [[1, 2], [4, -1]]),
        ([[-900, 0]], [[-0.9]], [[-2]], [[-3]]),
        *[
            (numbers(m, n), numbers(m, h) / 4, numbers(h, k), numbers(m, k))
            for m, n, h, k in [(5, 2, 4, 3), (137, 3, 6, 2)]
        ],
    ),
    [
        Mistake(
            lambda X, H, W2, G: first_layer_gradient(X, np.tanh(H), W2, G),
            "`H` has already been through tanh. Do not apply it again.",
            name="applied tanh twice",
        ),
        Mistake(
            lambda X, H, W2, G: X.T @ (G @ W2.T * H * (1 - H)),
            "that is the sigmoid's derivative. For tanh it is 1 - H².",
            name="used the derivative of the sigmoid",
        ),
        Mistake(
            lambda X, H, W2, G: X.T @ (G @ W2.T * (H > 0)),
            "that is relu's derivative. This network uses tanh.",
            name="used the derivative of relu",
        ),
        Mistake(
            lambda X, H, W2, G: X.T @ (G @ W2.T * H),
            "you multiply by tanh itself. Multiply by its derivative.",
            name="used the function in place of its derivative",
        ),
    ],
)


# The tasks in the lesson.


def forward_pass(X: Array, W1: Array, b1: Array, W2: Array, b2: Array) -> tuple[Array, Array]:
    H = np.tanh(X @ W1 + b1)
    return H, H @ W2 + b2


FORWARD_PASS = Exercise(
    "forward_pass",
    forward_pass,
    cases(
        "X W1 b1 W2 b2",
        ([[2]], [[1, 5]], [-2, 10], [[7, 8], [3, 4]], [1, -1]),
        (numbers(5, 2), numbers(2, 4) / 4, numbers(4) / 4, 50 * numbers(4, 3), numbers(3)),
        ([[-300], [0], [0]], [[1, -1]], [0, -1], [[-1], [-2]], [-3]),
    ),
    [
        Mistake(
            lambda X, W1, b1, W2, b2: (H := np.tanh(X @ W1) + b1, H @ W2 + b2),
            "you add the bias after tanh. It is part of the pre-activation.",
            name="added the bias after the activation",
        ),
        Mistake(
            lambda X, W1, b1, W2, b2: (H := np.tanh(X @ W1 + b1), np.tanh(H @ W2 + b2)),
            "you apply tanh to the logits too. The output layer has no activation function.",
            name="applied tanh to the logits",
        ),
    ],
    parts=("H", "logits"),
)


def loss_from_logits(s: Array, labels: Array) -> float:
    return np.mean(logsumexp(s, axis=1) - s[np.arange(len(s)), labels])


LOSS_FROM_LOGITS = Exercise(
    "loss_from_logits",
    loss_from_logits,
    cases(
        "s labels",
        ([[0, 0], [20, 0]], np.array([0, 1])),
        *[(numbers(4, 3) + shift, np.array([2, 0, 1, 2])) for shift in (0, -5, 1000)],
        ([[-1000, -1001, -1000], [0, 0, 2000]], np.array([1, 0])),
    ),
    [
        Mistake(
            lambda s, labels: np.mean(logsumexp(s) - s[np.arange(len(s)), labels]),
            "you take one `logsumexp` of the whole matrix. Take one for each row.",
            name="left out the axis",
        ),
        Mistake(
            lambda s, labels: np.mean(logsumexp(s, axis=1)) - np.mean(s[:, labels]),
            "`s[:, labels]` takes whole columns. Take one entry from each row.",
            name="took whole columns",
        ),
    ],
)
