"""Lesson 14 and its problem set: the noise floor, line search and Newton's method."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias
from helpers.models import half_mse, half_mse_gradient

numbers = short_numbers(seed=14)


def rate_for_floor(mu: float, L: float, variance: float, size: int, floor: float) -> float:
    return min(2 * mu * size * floor / (L * variance), 1 / L)


RATE_FOR_FLOOR = Exercise(
    "rate_for_floor",
    rate_for_floor,
    cases(
        "mu L variance size floor",
        (1.0, 2.0, 24.0, 3, 1.0),
        (2.0, 7.0, 0.6, 1, 0.002),
        (1.0, 4.0, 8.0, 4, 1.0),
        (1.0, 4.0, 8.0, 6, 1.0),
        (0.1, 0.5, 1.5, 64, 900.0),
        (0.01, 0.75, 5.0, 16, 0.03),
    ),
    [
        Mistake(
            lambda mu, L, variance, size, floor: 2 * mu * size * floor / (L * variance),
            "your function is right until the floor is easy to reach. For which learning rates "
            "does (5) hold?",
            name="went beyond the theorem's largest learning rate",
        ),
    ],
)


def first_rate_below(theta: Array, d: Array, X: Array, y: Array, slope: float) -> float:
    """The first of 1, 1/2, 1/4, ... at which the loss is not above a line with this slope."""
    rate = 1.0
    while half_mse(theta + rate * d, X, y) > half_mse(theta, X, y) + rate * slope:
        rate = rate / 2
    return rate


def armijo_rate(theta: Array, d: Array, X: Array, y: Array, share: float) -> float:
    slope = float(half_mse_gradient(theta, X, y) @ d)
    return first_rate_below(theta, d, X, y, share * slope)


def armijo_with_the_lessons_slope(
    theta: Array, d: Array, X: Array, y: Array, share: float
) -> float:
    g = half_mse_gradient(theta, X, y)
    return first_rate_below(theta, d, X, y, -share * float(g @ g))


def search_row(m: int, n: int, length: float, share: float) -> tuple:
    """A direction that points downhill, but is not that of the gradient."""
    theta, X, y = numbers(n), add_bias(numbers(m, n - 1)), numbers(m)
    d = -length * np.sign(half_mse_gradient(theta, X, y)) * np.arange(1, n + 1)
    return theta, d, X, y, share


ARMIJO_RATE = Exercise(
    "armijo_rate",
    armijo_rate,
    cases(
        "theta d X y share",
        ([0, 0], [8, 8], add_bias([-1, 1]), [1, 3], 0.25),
        *[
            search_row(*row)
            for row in [(4, 2, 30, 0.9), (5, 3, 7, 0.1), (4, 3, 0.01, 0.5), (7, 4, 50, 0.7)]
        ],
        ([0, 0], [-2, -1], add_bias([-1, 1]), [-1, -3], 0.5),  # the two sides are equal at 1
        search_row(137, 5, 1e6, 0.95),
    ),
    [
        Mistake(
            lambda t, d, X, y, share: first_rate_below(t, d, X, y, 0),
            "you accept any fall in the loss. How large a fall does the Armijo condition ask for?",
            name="accepted any fall",
        ),
        Mistake(
            lambda t, d, X, y, share: armijo_rate(t, d, X, y, -share),
            "your test lets the loss rise. The slope `g @ d` is already negative, so should you "
            "add that term or subtract it?",
            name="let the loss rise",
        ),
        Mistake(
            armijo_with_the_lessons_slope,
            "you predict the fall from `g @ g`, which suits only a step along the negative "
            "gradient. What is the slope along `d`?",
            name="used the slope along the gradient",
        ),
        Mistake(
            lambda t, d, X, y, share: 1e-16,
            "no trial passes until the step is too small to change anything. Compare each side of "
            "your test with the Armijo condition, one factor at a time.",
            sign=lambda got, want: got < 1e-12,
            name="wrote a test that no step passes",
        ),
        Mistake(
            lambda t, d, X, y, share: 1.0,
            "you accept the whole step, although it fails the test. Should the loop go on while "
            "the condition holds, or while it does not?",
            sign=lambda got, want: got == 1,
            name="accepted a step that fails the test",
        ),
        Mistake(
            lambda t, d, X, y, share: max(armijo_rate(t, d, X, y, share), 0.5),
            "you halve the learning rate only once. Is that `if` meant to be a `while`?",
            name="halved only once",
        ),
        Mistake(
            lambda t, d, X, y, share: min(armijo_rate(t, d, X, y, share), 0.5),
            "your function is right until the whole step is good enough. Test the learning rate 1 "
            "before you halve it.",
            name="never tried the whole step",
        ),
    ],
)


def poisson_gradient(theta: Array, X: Array, y: Array) -> Array:
    return X.T @ (np.exp(X @ theta) - y) / len(y)


def weighted_hessian(X: Array, weights: Array) -> Array:
    return (X.T * weights) @ X / len(X)


def poisson_hessian(theta: Array, X: Array) -> Array:
    return weighted_hessian(X, np.exp(X @ theta))


def step_with(H: Array, theta: Array, X: Array, y: Array) -> Array:
    return theta - np.linalg.solve(H, poisson_gradient(theta, X, y))


def poisson_newton_step(theta: Array, X: Array, y: Array) -> Array:
    return step_with(poisson_hessian(theta, X), theta, X, y)


POISSON_NEWTON_STEP = Exercise(
    "poisson_newton_step",
    poisson_newton_step,
    cases(
        "theta X y",
        ([1, 0], add_bias([-1, 0, 1]), [1, 2, 6]),
        ([-1, 2], add_bias([-1, -2, -2]), [0, 0, 900]),
        *[
            (numbers(n) / 10, add_bias(numbers(m, n - 1)), abs(numbers(m)).round())
            for m, n in [(4, 1), (7, 3), (137, 5)]
        ],
    ),
    [
        Mistake(
            lambda t, X, y: step_with(X.T @ X / len(X), t, X, y),
            "you use the Hessian of linear regression. Differentiate the prediction too: each "
            "example gets a factor of its own.",
            name="used the Hessian of linear regression",
        ),
        Mistake(
            lambda t, X, y: step_with(poisson_hessian(t, X) - poisson_hessian(2 * t, X), t, X, y),
            "your factor p(1 - p) is the derivative of the sigmoid. What is the derivative of exp?",
            name="used the derivative of the sigmoid",
        ),
        Mistake(
            lambda t, X, y: step_with(np.diag(np.diag(poisson_hessian(t, X))), t, X, y),
            "you use only the diagonal of the Hessian. Solve with the whole matrix.",
            name="used only the diagonal of the Hessian",
        ),
        Mistake(
            lambda t, X, y: t - poisson_hessian(t, X) @ poisson_gradient(t, X, y),
            "you multiply the gradient by the Hessian. A sharper curvature should give a shorter "
            "step: look up `np.linalg.solve`.",
            name="multiplied by the Hessian",
        ),
        Mistake(
            lambda t, X, y: step_with(len(X) * poisson_hessian(t, X), t, X, y),
            "your step is {X.shape[0]} times too short. The gradient is a mean over the examples: "
            "is the Hessian one too?",
            name="summed the Hessian but averaged the gradient",
        ),
        Mistake(
            lambda t, X, y: step_with(poisson_hessian(t, X) / len(X), t, X, y),
            "your step is {X.shape[0]} times too long. The Hessian is a mean over the examples: "
            "is the gradient one too?",
            name="summed the gradient but averaged the Hessian",
        ),
        Mistake(
            lambda t, X, y: step_with(-poisson_hessian(t, X), t, X, y),
            "your step has the right length, but goes uphill. Newton's step solves Hd = -g.",
            name="took Newton's step uphill",
        ),
    ],
)


# The tasks in the lesson.


BATCH_VARIANCE = Exercise(
    "batch_variance",
    lambda gradients, size: gradients.var(axis=0).sum() / size,
    cases(
        "gradients size",
        ([[1, 0], [3, 4]], 2),
        ([[-1, -2], [-1, -2], [-7, -5]], 1),
        ([[900, 0, -3], [-50, 0, 8]], 16),
    ),
    [
        Mistake(
            lambda gradients, size: np.sum(gradients**2) / len(gradients) / size,
            "you square the gradients themselves. First subtract their mean, to get the errors.",
            name="did not subtract the mean gradient",
        ),
        Mistake(
            lambda gradients, size: gradients.var(axis=0).mean() / size,
            "you average over the entries too. A squared norm adds up the squares along a row.",
            name="averaged over the entries of each error",
        ),
        Mistake(
            lambda gradients, size: gradients.var() * gradients.shape[1] / size,
            "you subtract one number from every entry. The mean gradient is a vector: use `axis`.",
            name="took one mean of all the entries",
        ),
    ],
)

NEWTON_STEP = Exercise(
    "newton_step",
    lambda g, H: np.linalg.solve(H, -g),
    cases(
        "g H",
        ([-5, -6], [[2, 1], [1, 4]]),
        ([3], [[0.004]]),
        ([0, 200, -7], [[5, -2, 0], [-2, 5, 1], [0, 1, 30]]),
    ),
    [
        Mistake(
            lambda g, H: -H @ g,
            "you multiply the gradient by the Hessian. Find the d for which Hd = -g.",
            name="multiplied by the Hessian",
        ),
        Mistake(
            lambda g, H: -g / np.diag(H),
            "you use only the diagonal of the Hessian. Solve with the whole matrix.",
            name="used only the diagonal of the Hessian",
        ),
    ],
)
