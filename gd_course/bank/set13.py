"""Problem set 13: convergence bounds, line search, Newton's method and the lasso."""

import numpy as np

from gd_course.bank.common import short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias
from helpers.models import half_mse, half_mse_gradient

numbers = short_numbers(seed=13)


def updates_to_shrink(excess: float, factor: float, tol: float) -> float:
    """The k, not rounded, at which `excess * factor**k` equals `tol`."""
    return np.log(tol / excess) / np.log(factor)


def whole_updates(excess: float, factor: float, tol: float) -> int:
    return int(np.ceil(updates_to_shrink(excess, factor, tol)))


def enough_updates(mu: float, L: float, gradient_norm: float, tol: float) -> int:
    return whole_updates(gradient_norm**2 / (2 * mu), 1 - mu / L, tol)


ENOUGH_UPDATES = Exercise(
    "enough_updates",
    enough_updates,
    [
        {"mu": mu, "L": L, "gradient_norm": norm, "tol": tol}
        for mu, L, norm, tol in [
            (2.0, 5.0, 7.0, 0.001),
            (0.3, 4.0, 5.0, 0.01),
            (0.01, 0.75, 0.4, 1e-6),
            (3.0, 40.0, 0.2, 1e-9),
            (1.5, 9.0, 30.0, 0.5),
        ]
    ],
    [
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm / (2 * mu), 1 - mu / L, tol),
            "you use the norm of the gradient as it is. Inequality (8) has its square.",
            name="did not square the norm",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / (2 * L), 1 - mu / L, tol),
            "you bound the first excess loss with L. That gives the least that one update gains. "
            "Which constant is in (8)?",
            name="bounded the first excess loss with L",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / mu, 1 - mu / L, tol),
            "your bound on the first excess loss is twice too large. Look for the 2 in (8).",
            name="left the 2 out of the first bound",
        ),
        Mistake(
            lambda mu, L, norm, tol: whole_updates(norm**2 / (2 * mu), np.exp(-mu / L), tol),
            "that many updates are enough, but fewer will do. Use the factor in (7) itself, and "
            "not its approximation by exp.",
            name="approximated the factor by exp",
        ),
        Mistake(
            lambda mu, L, norm, tol: enough_updates(mu, L, norm, tol) - 1,
            "you are one update short, so the bound is still above `tol`. Do you round down?",
            name="rounded down",
        ),
        Mistake(
            lambda mu, L, norm, tol: updates_to_shrink(norm**2 / (2 * mu), 1 - mu / L, tol),
            "that is where the bound equals `tol`, but updates come in whole numbers. Which way "
            "must you round?",
            name="did not round",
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


def search_case(m: int, n: int, length: float, share: float) -> dict:
    """A direction that points downhill, but is not that of the gradient."""
    theta, X, y = numbers(n), add_bias(numbers(m, n - 1)), numbers(m)
    d = -length * np.sign(half_mse_gradient(theta, X, y)) * np.arange(1, n + 1)
    return {"theta": theta, "d": d, "X": X, "y": y, "share": share}


ARMIJO_RATE = Exercise(
    "armijo_rate",
    armijo_rate,
    [
        search_case(m, n, length, share)
        for m, n, length, share in [
            (3, 2, 4.0, 0.8),
            (4, 2, 30.0, 0.9),
            (5, 3, 7.0, 0.1),
            (4, 3, 0.01, 0.5),
            (7, 4, 50.0, 0.7),
            (6, 2, 0.02, 0.3),
            (137, 5, 900.0, 0.95),
        ]
    ],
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
            lambda t, d, X, y, share: armijo_rate(t, d, X, y, 0.5),
            "you ask for half of the predicted fall, as the lesson did. Use `share`.",
            name="kept the lesson's share of one half",
        ),
        Mistake(
            lambda t, d, X, y, share: armijo_rate(t, -half_mse_gradient(t, X, y), X, y, share),
            "you search along the negative gradient, as the lesson did. Search along `d`.",
            name="searched along the gradient",
        ),
        Mistake(
            armijo_with_the_lessons_slope,
            "you predict the fall from `g @ g`, which suits only a step along the negative "
            "gradient. What is the slope along `d`?",
            name="used the slope along the gradient",
        ),
        Mistake(
            lambda t, d, X, y, share: 1e-16,
            "no trial passes until the step is too small to change anything. Does `eta` appear on "
            "both sides of your test? And do you add `d`, which already points downhill?",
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
            "right, until the whole step is good enough. Test the learning rate 1 before you "
            "halve it.",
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
    [
        {"theta": numbers(n) / 10, "X": add_bias(numbers(m, n - 1)), "y": abs(numbers(m)).round()}
        for m, n in [(3, 2), (4, 1), (7, 3), (137, 5)]
    ],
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


def soft_threshold(z: Array, t: float) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


SOFT_THRESHOLD = Exercise(
    "soft_threshold",
    soft_threshold,
    [
        {"z": np.array(z), "t": t}
        for z, t in [
            ([2.0, 0.5, -0.8, -3.0], 1.0),
            ([-0.4, 0.0, 0.4, 1.5, -0.1], 0.4),
            ([1.2, -0.7], 0.0),
            (numbers(12), 1.5),
        ]
    ],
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
            "right for positive entries, but every negative one becomes zero. What about z < -t?",
            name="set every negative entry to zero",
        ),
        Mistake(
            lambda z, t: np.abs(soft_threshold(z, t)),
            "the sizes are right, but the negative entries have lost their sign.",
            name="lost the signs",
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


def gradient_step(theta: Array, X: Array, y: Array, rate: float) -> Array:
    return theta - rate * half_mse_gradient(theta, X, y)


def threshold_weights(theta: Array, t: float) -> Array:
    return np.append(theta[0], soft_threshold(theta[1:], t))


def lasso_step(theta: Array, X: Array, y: Array, l1: float, rate: float) -> Array:
    return threshold_weights(gradient_step(theta, X, y, rate), rate * l1)


LASSO_STEP = Exercise(
    "lasso_step",
    lasso_step,
    [
        {"theta": numbers(n), "X": add_bias(numbers(m, n - 1)), "y": numbers(m)}
        | {"l1": l1, "rate": rate}
        for m, n, l1, rate in [
            (3, 3, 1.5, 0.2),
            (5, 2, 0.5, 0.1),
            (7, 6, 9.0, 0.1),
            (137, 9, 0.7, 0.3),
        ]
    ],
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
