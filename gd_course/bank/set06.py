"""Lesson 06 and its problem set: optimisers."""

from collections.abc import Callable

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.updates import Adam, Momentum

numbers = short_numbers(seed=6)


def momentum_step(
    theta: Array, velocity: Array, gradient: Array, rate: float, beta: float
) -> tuple[Array, Array]:
    velocity = beta * velocity - rate * gradient
    return theta + velocity, velocity


MOMENTUM_STEP = Exercise(
    "momentum_step",
    momentum_step,
    cases(
        "theta velocity gradient rate beta",
        ([1, 2, 3], [4, -2, 0], [3, -1, 1], 2.0, 0.5),
        ([-1], [-2], [-3], 0.5, 0.0),
        ([0, 5, 5], [0, 0, 2], [0, 900, 0], 0.2, 0.9),
        (numbers(4, 3), numbers(4, 3), numbers(4, 3), 0.01, 0.6),
    ),
    [
        Mistake(
            lambda t, v, g, r, b: (t + v, b * v - r * g),
            "theta moves by the old velocity. Which should be updated first?",
            name="moved by the old velocity",
        ),
        Mistake(
            lambda t, v, g, r, b: (t + b * v - r * g, v),
            "theta is right, but you return the old velocity, so nothing is remembered.",
            name="returned the old velocity",
        ),
        Mistake(
            lambda t, v, g, r, b: momentum_step(t, v, (1 - b) * g, r, b),
            "you scale the gradient by 1 - beta, as Adam does. Momentum adds a whole plain step.",
            name="scaled the gradient by 1 - beta",
        ),
        Mistake(
            lambda t, v, g, r, b: (t - r * (b * v + g), b * v + g),
            "that is the form of momentum that some libraries use. In this course the velocity "
            "is the update itself, with the learning rate and the minus sign inside it.",
            name="kept the learning rate outside the velocity",
        ),
        Mistake(
            lambda t, v, g, r, b: (t - (b * v - r * g), b * v - r * g),
            "your velocity is right, and already points downhill. Should theta add or subtract it?",
            name="subtracted the velocity",
        ),
    ],
    parts=("theta", "velocity"),
    forbidden=[Momentum.__call__],
)


def adam_step(theta: Array, a: Array, q: Array, g: Array, t: int, rate: float) -> tuple:
    a = 0.9 * a + 0.1 * g
    q = 0.999 * q + 0.001 * g**2
    a_hat, q_hat = a / (1 - 0.9**t), q / (1 - 0.999**t)
    return theta - rate * a_hat / (np.sqrt(q_hat) + 1e-8), a, q


def adam_dividing_by(size: Callable[[Array], Array]) -> Callable:
    """A wrong step, which divides by `size(q_hat)`."""

    def step(theta: Array, a: Array, q: Array, g: Array, t: int, rate: float) -> tuple:
        _, a, q = adam_step(theta, a, q, g, t, rate)
        return theta - rate * a / (1 - 0.9**t) / size(q / (1 - 0.999**t)), a, q

    return step


def returns_the_hats(theta: Array, a: Array, q: Array, g: Array, t: int, rate: float) -> tuple:
    theta, a, q = adam_step(theta, a, q, g, t, rate)
    return theta, a / (1 - 0.9**t), q / (1 - 0.999**t)


INSIDE_THE_ROOT = (
    "your function is right until the gradient is tiny. Add the 1e-8 after you take the "
    "square root, not before."
)
NO_GUARD = (
    "your function is right until the gradient is zero or tiny. Is 1e-8 added to what you divide "
    "by?"
)

ADAM_STEP = Exercise(
    "adam_step",
    adam_step,
    cases(
        "theta a q g t rate",
        ([5, 1], [0, 0], [0, 0], [40, -4], 1, 3.0),
        ([-1, -50], [-3, -70], [4, 800], [-2, -900], 3, 0.5),
        (numbers(4, 3), numbers(4, 3), abs(numbers(4, 3)), numbers(4, 3), 137, 2.0),
        ([0, 1], [0, 2], [0, 3], [0, 0], 2, 0.1),
        ([0, 0], [0, 0], [0, 0], [1e-6, -3e-8], 1, 0.1),
    ),
    [
        Mistake(
            lambda theta, a, q, g, t, rate: adam_step(theta, a, q, g, 10**9, rate),
            "your moving averages are right, but you use them as they are. What about the bias "
            "correction?",
            name="left out the bias correction",
        ),
        Mistake(
            lambda theta, a, q, g, t, rate: adam_step(theta, a, q, g, 1, rate),
            "your bias correction suits only the first update. How should it depend on t?",
            name="corrected only the first update",
        ),
        Mistake(
            lambda theta, a, q, g, t, rate: adam_step(theta, a, q, g, t + 1, rate),
            "your bias correction is one update ahead. Here t already counts from 1.",
            name="corrected one update ahead",
        ),
        Mistake(
            adam_dividing_by(lambda q: q + 1e-8),
            "you divide by the mean square. What would have the same units as the gradient?",
            name="left out a square root",
        ),
        Mistake(
            returns_the_hats,
            "theta is right, but you return the corrected averages, which the next update would "
            "correct again.",
            name="returned the corrected averages",
        ),
        Mistake(adam_dividing_by(np.sqrt), NO_GUARD, name="left out the 1e-8"),
        Mistake(
            adam_dividing_by(lambda q: np.sqrt(q + 1e-8)),
            INSIDE_THE_ROOT,
            name="put the 1e-8 inside the square root",
        ),
    ],
    parts=("theta", "a", "q"),
    forbidden=[Adam.__call__],
)


def rmsprop_step(theta: Array, q: Array, g: Array, rate: float, keep: float) -> tuple[Array, Array]:
    q = keep * q + (1 - keep) * g**2
    return theta - rate * g / (np.sqrt(q) + 1e-8), q


def rmsprop_dividing_by(size: Callable[[Array], Array]) -> Callable:
    """A wrong step, which divides by `size(q)`."""

    def step(theta: Array, q: Array, g: Array, rate: float, keep: float) -> tuple:
        _, q = rmsprop_step(theta, q, g, rate, keep)
        return theta - rate * g / size(q), q

    return step


def rmsprop_keeping(average: Callable[[Array, Array, float], Array]) -> Callable:
    """A wrong step, whose new q is `average(q, g, keep)`."""

    def step(theta: Array, q: Array, g: Array, rate: float, keep: float) -> tuple:
        q = average(q, g, keep)
        return theta - rate * g / (np.sqrt(q) + 1e-8), q

    return step


RMSPROP_STEP = Exercise(
    "rmsprop_step",
    rmsprop_step,
    cases(
        "theta q g rate keep",
        ([1, 2, 3], [2, 4, 7], [4, -2, 1], 3.0, 0.5),
        ([-1, -2], [3, 1], [-2, -900], 0.1, 0.99),
        (numbers(4, 3), abs(numbers(4, 3)) + 1, numbers(4, 3), 2.0, 0.6),
        ([1], [5], [2], 0.5, 0.0),
        ([0, 0, 1], [0, 0, 2], [1e-6, 0, 0], 0.1, 0.9),
    ),
    [
        Mistake(
            rmsprop_dividing_by(lambda q: q + 1e-8),
            "you divide by the mean square. What would have the same units as the gradient?",
            name="left out a square root",
        ),
        Mistake(
            rmsprop_keeping(lambda q, g, keep: keep * q + (1 - keep) * np.sum(g**2)),
            "you add up the squares of all the entries. Each parameter needs the square of its "
            "own entry.",
            name="added the squares of all the entries",
        ),
        Mistake(
            rmsprop_dividing_by(lambda q: np.sqrt(q + 1e-8)),
            INSIDE_THE_ROOT,
            name="put the 1e-8 inside the square root",
        ),
        Mistake(
            rmsprop_dividing_by(np.sqrt),
            NO_GUARD,
            name="left out the 1e-8",
        ),
        Mistake(
            lambda t, q, g, r, k: (t - r * g / (q**0.5 + 1e-8), rmsprop_step(t, q, g, r, k)[1]),
            "you divide by the old average. Update it first.",
            name="divided by the old average",
        ),
        Mistake(
            rmsprop_keeping(lambda q, g, keep: keep * q + g**2),
            "you add the whole of the square. Multiply it by the share that is left after `keep`.",
            name="left out a share of the average",
        ),
        Mistake(
            rmsprop_keeping(lambda q, g, keep: q + (1 - keep) * g**2),
            "you keep the whole of the old average. Keep only the share `keep`.",
            name="left out a share of the average",
        ),
        Mistake(
            rmsprop_keeping(lambda q, g, keep: keep * q + 1 - keep * g**2),
            "your average is missing the brackets around `1 - keep`.",
            name="put brackets in the wrong place",
        ),
        Mistake(
            rmsprop_keeping(lambda q, g, keep: keep * q + (1 - keep) * g),
            "you average the gradient itself. `q` is the average of its square.",
            name="left out a square",
        ),
    ],
    parts=("theta", "q"),
)


def clip_gradient(g: Array, longest: float) -> Array:
    length = np.sqrt(np.sum(g**2))
    return g if length <= longest else g * longest / length


def clipping_by(length: Callable) -> Callable:
    """A wrong answer, which measures the gradient in another way."""
    return lambda g, longest: g * longest / max(length(g), longest)


CLIP_GRADIENT = Exercise(
    "clip_gradient",
    clip_gradient,
    cases(
        "g longest",
        ([6, -8], 5.0),
        ([3, -4], 9.0),
        ([-3, -4], 5.0),
        ([-3, -4], 4.5),
        ([0, 0], 1.0),
        ([0.3, 0, 0.4], 0.4),
        ([0.3, 0, 0.4], 0.6),
        ([9000, -9000], 0.5),
        (numbers(4, 3), 1.5),
    ),
    [
        Mistake(
            lambda g, longest: np.clip(g, -longest, longest),
            "you limit each entry by itself, which changes the direction. Scale them all together.",
            name="clipped each entry",
        ),
        Mistake(
            lambda g, longest: g * longest / np.linalg.norm(g),
            "you also stretch a gradient whose norm is small. Leave it as it is.",
            name="stretched short gradients",
        ),
        Mistake(
            clipping_by(lambda g: np.sum(g**2)),
            "you use the sum of the squares. The norm is its square root.",
            name="left out a square root",
        ),
        Mistake(
            clipping_by(lambda g: np.abs(g).max()),
            "you use the largest entry as the norm. Use the square root of the sum of the squares.",
            name="used another norm",
        ),
        Mistake(
            clipping_by(lambda g: np.abs(g).sum()),
            "you add up the absolute values of the entries. Take the square root once, after you "
            "add up the squares.",
            name="used another norm",
        ),
        Mistake(
            clipping_by(lambda g: np.linalg.norm(g, 2)),
            "your function is right for a vector. For a matrix, `np.linalg.norm(g, 2)` is another "
            "norm: leave out the second argument.",
            name="used another norm",
        ),
        Mistake(
            clipping_by(lambda g: abs(g.sum())),
            "you add up the entries before you square. Square each one first.",
            name="added before squaring",
        ),
        Mistake(
            clipping_by(len),
            "`len` counts the entries. The norm is the square root of the sum of their squares.",
            name="used len for the norm",
        ),
        Mistake(
            lambda g, longest: g * longest / np.maximum(np.linalg.norm(g, axis=0), longest),
            "you clip each column by itself. The whole matrix has one norm.",
            name="clipped each row or column",
        ),
        Mistake(
            lambda g, longest: (
                g * longest / np.maximum(np.linalg.norm(g, axis=-1, keepdims=True), longest)
            ),
            "you clip each row by itself. The whole matrix has one norm.",
            name="clipped each row or column",
        ),
        Mistake(
            lambda g, longest: g * max(np.linalg.norm(g) / longest, 1),
            "you make a long gradient longer. Is your fraction upside down?",
            name="divided the wrong way round",
        ),
        Mistake(
            lambda g, longest: g if np.linalg.norm(g) <= longest else g / longest,
            "you divide by `longest`. Divide by the norm to get length 1, and then scale that.",
            name="divided by the wrong number",
        ),
    ],
)
