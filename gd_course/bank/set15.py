"""Lesson 15 and its problem set: the soft threshold, the lasso and the diamond."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.bank.set01 import gradient_step
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias

numbers = short_numbers(seed=15)


def soft_threshold(z: Array, t: float) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


SOFT_THRESHOLD = Exercise(
    "soft_threshold",
    soft_threshold,
    cases(
        "z t",
        ([5, 1, -1, -3], 2.0),
        ([-0.4, 0, 0.4, 1.5, -0.1], 0.4),
        ([1.2, 0, -0.2], 0.0),
        ([-900, -2, -2], 1.0),
        ([1, -2], 50.0),
        (numbers(12), 1.5),
    ),
    [
        Mistake(
            lambda z, t: np.where(np.abs(z) > t, z, 0),
            "that is the hard threshold: the large entries stay as they are. The penalty pulls "
            "on them too.",
            name="used the hard threshold",
        ),
        Mistake(
            lambda z, t: z - t * np.sign(z),
            "a small entry is pulled through zero, and out on the other side. Where should it "
            "stop?",
            name="pulled small entries through zero",
        ),
        Mistake(
            lambda z, t: np.maximum(z - t, 0),
            "your function is right for positive entries, but every negative one becomes zero. "
            "What about z < -t?",
            name="set every negative entry to zero",
        ),
        Mistake(
            lambda z, t: np.where(np.abs(z) > t, z - t, 0),
            "your negative entries move away from zero. On the left, the penalty pulls the other "
            "way.",
            name="moved negative entries away from zero",
        ),
        Mistake(
            lambda z, t: np.clip(z, -t, t),
            "that is the part that the penalty takes away. Return what is left.",
            name="clipped the entries",
        ),
    ],
)


def threshold_weights(theta: Array, t: float) -> Array:
    return np.append(theta[0], soft_threshold(theta[1:], t))


def lasso_step(theta: Array, X: Array, y: Array, l1: float, rate: float) -> Array:
    return threshold_weights(gradient_step(theta, X, y, rate), rate * l1)


LASSO_STEP = Exercise(
    "lasso_step",
    lasso_step,
    cases(
        "theta X y l1 rate",
        ([1, 2], add_bias([-1, 1]), [0, 10], 2.0, 0.5),
        ([-1, -2, -900], add_bias([[-1, 0], [-2, 0]]), [-3, -1], 1.5, 0.2),
        ([0, 0], add_bias([1, 2, 2]), [4, 0, -1], 0.0, 0.1),
        *[
            (numbers(n), add_bias(numbers(m, n - 1)), numbers(m), l1, rate)
            for m, n, l1, rate in [(3, 3, 900.0, 0.2), (7, 6, 9.0, 0.1), (137, 9, 0.7, 0.3)]
        ],
    ),
    [
        Mistake(
            lambda t, X, y, l1, rate: soft_threshold(gradient_step(t, X, y, rate), rate * l1),
            "the weights are right, but you threshold the bias too. It has no penalty.",
            name="thresholded the bias",
        ),
        Mistake(
            lambda t, X, y, l1, rate: threshold_weights(gradient_step(t, X, y, rate), l1),
            "your threshold is `l1` itself. The penalty acts for only one step: what multiplies "
            "it in the last formula?",
            name="left the learning rate out of the threshold",
        ),
        Mistake(
            lambda t, X, y, l1, rate: gradient_step(threshold_weights(t, rate * l1), X, y, rate),
            "you threshold first, so the gradient step moves the zeros away again. Threshold last.",
            name="thresholded before the gradient step",
        ),
        Mistake(
            lambda t, X, y, l1, rate: (
                gradient_step(t, X, y, rate) - rate * l1 * np.append(0, np.sign(t[1:]))
            ),
            "that is plain descent with a subgradient, which jumps over zero. Step on the smooth "
            "part alone, and then use the soft threshold.",
            name="took a subgradient step",
        ),
        Mistake(
            lambda t, X, y, l1, rate: np.append(t[0], lasso_step(t, X, y, l1, rate)[1:]),
            "the weights are right, but the bias never moves. It still takes the gradient step.",
            name="did not update the bias",
        ),
    ],
)


def onto_diamond(z: Array, radius: float) -> Array:
    """If the k largest entries stay, they share the excess equally. The right k gives the most."""
    excesses = np.cumsum(np.sort(np.abs(z))[::-1]) - radius
    return soft_threshold(z, max(0, *excesses / np.arange(1, len(z) + 1)))


ONTO_DIAMOND = Exercise(
    "onto_diamond",
    onto_diamond,
    cases(
        "z radius",
        ([1, -4], 1.0),
        ([3, -2, 0.2], 2.0),
        ([2.5, -0.3], 4.0),
        ([-0.7, -0.6, -0.5, -0.4], 1.4),
        ([0.2, -0.2, 0, 0.2], 0.15),
        ([1, -1], 2.0),
        ([2.2, -2], 4.0),
        ([0, 0], 1.0),
        ([5000, -20, 4999], 2.0),
        (10 * numbers(12), 25.3),
    ),
    [
        Mistake(
            lambda z, radius: z * min(1, radius / np.abs(z).sum()),
            "shortening `z` gives a point of the diamond, but not the nearest one. Move every "
            "entry towards zero by the same amount.",
            name="shortened the vector, as for a disc",
        ),
        Mistake(
            soft_threshold,
            "you use the radius as the threshold. Search for the threshold that leaves an L1 norm "
            "equal to the radius.",
            name="used the radius as the threshold",
        ),
    ],
)


# The tasks in the lesson.


ONTO_DISC = Exercise(
    "onto_disc",
    lambda z, radius: z * radius / max(radius, np.linalg.norm(z)),
    cases(
        "z radius",
        ([-6, 8], 5.0),
        ([1, 2], 5.0),
        ([3, -3], 5.0),
        ([-0.45, -0.45], 0.5),
        ([0, 0], 2.0),
        ([300, 0, -400], 0.3),
    ),
    [
        Mistake(
            lambda z, radius: z * radius / np.linalg.norm(z),
            "you move every point to the edge. A point inside the disc is already feasible.",
            name="moved feasible points to the edge",
        ),
        Mistake(
            lambda z, radius: np.clip(z, -radius, radius),
            "limiting each entry projects onto a square. Shorten the whole vector.",
            name="projected onto a square",
        ),
    ],
)
