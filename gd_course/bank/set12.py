"""Lesson 12 and its problem set: deeper networks."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Case, Exercise, Mistake
from helpers._checks import Array
from helpers.autodiff import relu

numbers = short_numbers(seed=12)


def leaky_deviation(shape: tuple[int, int], leak: float) -> float:
    inputs, _outputs = shape
    return np.sqrt(2 / ((1 + leak**2) * inputs))


LEAKY_DEVIATION = Exercise(
    "leaky_deviation",
    leaky_deviation,
    cases("shape leak", ((4, 9), 1.0), ((8, 3), 0.5), ((50, 20), 0.0), ((1440, 32), 0.2)),
    [
        Mistake(
            lambda shape, leak: leaky_deviation((shape[1], shape[0]), leak),
            "you divide by the number of outputs. How many terms does one unit add up?",
            name="counted the outputs in place of the inputs",
        ),
        Mistake(
            lambda shape, leak: np.sqrt(2 / ((1 + leak) * shape[0])),
            "a negative z is multiplied by `leak`. What is its square multiplied by?",
            name="did not square the leak",
        ),
        Mistake(
            lambda shape, leak: np.sqrt(2 / ((1 + leak) ** 2 * shape[0])),
            "you add the two slopes and then square. Square each slope first.",
            name="squared the sum of the slopes",
        ),
    ],
)


def block_backward(Z: Array, A: Array, B: Array, G: Array) -> Array:
    slope = np.sign(relu(Z @ A))
    return G + ((G @ B.T) * slope) @ A.T


BLOCK_BACKWARD = Exercise(
    "block_backward",
    block_backward,
    # Square matrices come first, where a mistake gives a wrong answer, not only a shape error.
    cases(
        "Z A B G",
        ([[1, 2]], [[-3, 1], [1, 2]], [[1, 2], [0, -1]], [[1, 3]]),
        ([[-1, -900]], [[1, 2], [3, -1]], [[-1, -2], [-2, -1]], [[-4, -1]]),
        *[
            (numbers(m, n), numbers(n, h) / 10, numbers(h, n), numbers(m, n))
            for m, n, h in [(3, 3, 3), (1, 2, 5), (7, 4, 3)]
        ],
        (np.eye(2), np.eye(2), np.ones((2, 2)), np.ones((2, 2))),  # ReLU at 0
    ),
    [
        Mistake(
            lambda Z, A, B, G: block_backward(Z, A, B, G) - G,
            "you follow only the path through the layers. `Z` also reaches the output directly.",
            name="left out the skip connection",
        ),
        Mistake(
            lambda Z, A, B, G: block_backward(Z, A, B, G) - G + 1,
            "you add 1 for the direct path. Its derivative is 1, so what does it pass back?",
            name="added 1 for the skip connection",
        ),
        Mistake(
            lambda Z, A, B, G: G + G @ B.T @ A.T,
            "the gradient must also pass back through ReLU. Units that are off pass nothing.",
            name="left out the slope of ReLU",
        ),
        Mistake(
            lambda Z, A, B, G: G + ((G @ B.T) * relu(Z @ A)) @ A.T,
            "you multiply by ReLU's output. Multiply by its slope, which is 0 or 1.",
            name="used ReLU's output as its slope",
        ),
        Mistake(
            lambda Z, A, B, G: G + relu(G @ B.T) @ A.T,
            "you apply ReLU to the gradient. The forward pass decides which units are on.",
            name="applied ReLU to the gradient",
        ),
        Mistake(
            lambda Z, A, B, G: G + ((G @ B.T) * np.sign(relu(Z))) @ A.T,
            "you take the slope at `Z`. In this block, ReLU's input is `Z @ A`.",
            name="took the slope at the block's input",
        ),
    ],
)


def _centred(Z: Array) -> Array:
    return Z - Z.mean(axis=1, keepdims=True)


def layer_norm(Z: Array) -> Array:
    return _centred(Z) / np.sqrt(Z.var(axis=1, keepdims=True) + 1e-5)


LAYER_NORM = Exercise(
    "layer_norm",
    layer_norm,
    cases(
        "Z",
        ([[1, 5], [8, 0], [2, 6]],),
        ([[-1, -2, -900]],),
        (numbers(4, 4),),
        ([[2, 2, 2], [0, 0, 0], [1, 0, 5]],),
        (numbers(3, 4) / 1000,),
    ),
    [
        Mistake(
            lambda Z: layer_norm(Z.T).T,
            "you standardise each column, as batch normalisation does. Standardise each row.",
            name="normalised over the batch",
        ),
        Mistake(
            lambda Z: (Z - Z.mean()) / np.sqrt(Z.var() + 1e-5),
            "you use one mean and one variance for the whole matrix. Each row needs its own.",
            name="normalised the whole matrix at once",
        ),
        Mistake(
            lambda Z: _centred(Z) / (Z.var(axis=1, keepdims=True) + 1e-5),
            "you divide by the variance. Take the square root first.",
            name="divided by the variance in layer normalisation",
        ),
        Mistake(
            lambda Z: Z / np.sqrt(Z.var(axis=1, keepdims=True) + 1e-5),
            "your rows do not have mean 0. Subtract each row's mean first.",
            name="did not centre the rows",
        ),
        Mistake(
            lambda Z: _centred(Z) / Z.std(axis=1, keepdims=True),
            "you leave out the `1e-5`. Without it, a row of equal entries gives 0/0.",
            name="left out the small constant",
        ),
        Mistake(
            lambda Z: _centred(Z) / (Z.std(axis=1, keepdims=True) + 1e-5),
            "add the `1e-5` to the variance, inside the square root.",
            name="added the small constant outside the square root",
        ),
    ],
)


def _length(gradients: list[Array]) -> float:
    return np.sqrt(sum(np.sum(g**2) for g in gradients))


def _shortened(gradients: list[Array], limit: float, length: float) -> list[Array]:
    """The clipped gradients, if their length is taken to be `length`."""
    return [g * limit / max(length, limit) for g in gradients]


def clip_together(gradients: list[Array], limit: float) -> list[Array]:
    return _shortened(gradients, limit, _length(gradients))


def clip_case(gradients: list, limit: float) -> Case:
    return {"gradients": [np.array(g, float) for g in gradients], "limit": limit}


CLIP_TOGETHER = Exercise(
    "clip_together",
    clip_together,
    [
        clip_case([[6, 0], [-8]], 5.0),
        *[clip_case([[-3], [-4]], limit) for limit in (9.0, 5.0, 4.5)],
        *[clip_case([[0.3, 0], [0.4]], limit) for limit in (0.4, 0.6)],
        clip_case([numbers(4, 3), numbers(3, 3) / 10, 1000 * numbers(2)], 2.5),
        clip_case([np.zeros((2, 2)), np.zeros(2)], 1.0),
    ],
    [
        Mistake(
            lambda gradients, limit: [clip_together([g], limit)[0] for g in gradients],
            "you clip each array by its own length, which changes the gradient's direction. "
            "Use one factor for all of them.",
            name="clipped each array separately",
        ),
        Mistake(
            lambda gradients, limit: [np.clip(g, -limit, limit) for g in gradients],
            "you cut off each entry, which changes the gradient's direction. "
            "Multiply by a factor instead.",
            name="clipped each entry separately",
        ),
        Mistake(
            lambda gradients, limit: [g * limit / _length(gradients) for g in gradients],
            "you also stretch a gradient that is shorter than the limit. Leave it as it is.",
            name="stretched short gradients",
        ),
        Mistake(
            lambda gradients, limit: _shortened(
                gradients, limit, sum(_length([g]) for g in gradients)
            ),
            "you add the lengths of the arrays. Add their squares, and then take the square root.",
            name="added the lengths of the arrays",
        ),
        Mistake(
            lambda gradients, limit: _shortened(gradients, limit, _length(gradients) ** 2),
            "you use the sum of the squares as the length. Take its square root.",
            name="used the squared length",
        ),
    ],
)


# The tasks in the lesson.


COUNT_DEAD = Exercise(
    "count_dead",
    lambda H: np.sum(~H.any(axis=0)),
    cases(
        "H",
        ([[0, 2, 0, 1], [0, 0, 0, 3], [0, 1, 0, 5]],),
        ([[0, 0, 4], [0, 0, 0], [900, 0, 0], [0, 0, 0]],),
        ([[1e-9, 0.5, 2]],),
        ([[0, 0, 0], [0, 0, 0]],),
        (np.eye(137, 3),),
    ),
    [
        Mistake(
            lambda H: np.sum(~H.all(axis=0)),
            "you count the units that are off for some example. A dead unit is off for all.",
            name="counted units that are sometimes off",
        ),
        Mistake(
            lambda H: np.sum(~H.any(axis=1)),
            "you count rows, which are examples. Each unit is a column.",
            name="counted the examples in place of the units",
        ),
    ],
)
