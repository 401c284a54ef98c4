"""Exercises on steering a run: a schedule, early stopping and momentum."""

from collections.abc import Callable, Sequence

import numpy as np

from helpers._checks import Array
from helpers.descent import early_stop
from helpers.exercises.declaration import Exercise, Mistake, short_numbers

numbers = short_numbers(seed=2)


def cosine_rate(epoch: int, first_rate: float, epochs: int) -> float:
    return first_rate * (1 + np.cos(np.pi * epoch / epochs)) / 2


COSINE_RATE = Exercise(
    "cosine_rate",
    cosine_rate,
    [
        {"epoch": epoch, "first_rate": rate, "epochs": epochs}
        for epoch, rate, epochs in [
            (1, 0.5, 5),
            (0, 0.1, 7),
            (6, 2.0, 8),
            (9, 0.3, 9),
            (40, 1, 137),
        ]
    ],
    [
        Mistake(
            lambda e, r, n: r * np.cos(np.pi * e / n),
            "your rate goes negative in the second half. A cosine runs from 1 to -1: how can you "
            "make it run from 1 to 0?",
        ),
        Mistake(
            lambda e, r, n: 2 * cosine_rate(e, r, n),
            "your rate is twice too large. What does your formula give at epoch 0?",
        ),
        Mistake(
            lambda e, r, n: r - cosine_rate(e, r, n),
            "your rate rises instead of falling. Check the sign in front of the cosine.",
        ),
        Mistake(
            lambda e, r, n: cosine_rate(2 * e, r, n),
            "your rate falls and then comes back. Over what angle does a cosine go from top to "
            "bottom?",
        ),
        Mistake(
            lambda e, r, n: r * np.cos(np.pi * e / n / 2),
            "that is a quarter of a wave, which is steep at the end. Use half a wave.",
        ),
        Mistake(
            lambda e, r, n: cosine_rate(e / np.pi, r, n),
            "your rate hardly falls. What angle, in radians, should the last epoch reach?",
        ),
    ],
)


def stop_after_rises(losses: Sequence[float], patience: int) -> tuple[int, int]:
    """A mistake: each loss is compared with the one before it."""
    rises, epoch = 0, 0
    for epoch in range(1, len(losses)):
        rises = rises + 1 if losses[epoch] >= losses[epoch - 1] else 0
        if rises >= patience:
            break
    return epoch, int(np.argmin(losses[: epoch + 1]))


def stop_without_reset(losses: Sequence[float], patience: int) -> tuple[int, int]:
    """A mistake: the count of bad epochs never goes back to zero."""
    bad = np.cumsum([i > 0 and loss >= min(losses[:i]) for i, loss in enumerate(losses)])
    stop = min(int(np.searchsorted(bad, patience)), len(losses) - 1)
    return stop, int(np.argmin(losses[: stop + 1]))


def stop_past_the_end(losses: Sequence[float], patience: int) -> tuple[int, int]:
    """A mistake: the number of epochs stands in for the last one."""
    stop, best = early_stop(losses, patience)
    return stop if stop - best == patience else len(losses), best


EARLY_STOP = Exercise(
    "early_stop",
    early_stop,
    [
        {"validation_losses": losses, "patience": patience}
        for losses, patience in [
            ([0.9, 0.5, 0.6, 0.7, 0.8, 0.9], 2),
            ([0.9, 0.91, 0.5], 2),
            ([0.4], 3),
            ([0.9, 0.5, 0.6], 5),
            ([0.4, 0.5, 0.6, 0.1], 1),
            ([5.0, 3.0, 6.0, 5.0, 4.0, 3.5, 1.0], 3),
            ([0.9, 1.0, 0.8, 0.85, 0.7, 0.75, 0.8, 0.9], 2),
            ([0.9, 0.5, 0.5, 0.5, 0.5, 0.6, 0.7], 2),
            ([2000.0 + abs(epoch - 60) for epoch in range(137)], 50),
        ]
    ],
    [
        Mistake(
            lambda v, p: (early_stop(v, p)[0],) * 2,
            "you stop at the right time, but keep the last epoch. Which one was best?",
        ),
        Mistake(
            lambda v, p: early_stop(v, p)[::-1],
            "your two answers are the wrong way round. Return the stop first, then the best.",
        ),
        Mistake(
            lambda v, p: early_stop(v, 1),
            "you stop at the first rise. How long should a patience of {patience} wait?",
        ),
        Mistake(
            lambda v, p: early_stop(v, p + 1),
            "you wait one epoch too long. Should that comparison be > or >=?",
        ),
        Mistake(
            lambda v, p: (early_stop(v, p)[0], np.argmin(v)),
            "you keep an epoch from after the stop, which a real run would never have seen.",
        ),
        Mistake(
            lambda v, p: (early_stop(v, p)[0], v[early_stop(v, p)[1]]),
            "you return the best loss. Return the epoch in which it happened.",
        ),
        Mistake(
            lambda v, p: np.add(early_stop(v, p), 1),
            "both your epochs are one too high. They are counted from 0.",
        ),
        Mistake(
            stop_past_the_end,
            "when patience never runs out, you stop one past the end. Which epoch is the last?",
        ),
        Mistake(
            stop_after_rises,
            "a loss that falls, but stays above the best, resets your count. What should each "
            "loss be compared with?",
        ),
        Mistake(
            stop_without_reset,
            "you count bad epochs over the whole run. What should a new best do to the count?",
        ),
        Mistake(
            lambda v, p: early_stop(np.array(v) - 1e-9 * np.arange(len(v)), p),
            "a tie counts as a new best, so a flat curve would never stop. Is it < or <=?",
        ),
    ],
    parts=("stop", "best"),
)


def momentum_step(
    theta: Array, velocity: Array, gradient: Array, rate: float, beta: float
) -> tuple[Array, Array]:
    velocity = beta * velocity - rate * gradient
    return theta + velocity, velocity


MOMENTUM_STEP = Exercise(
    "momentum_step",
    momentum_step,
    [
        {name: numbers(*shape) for name in ("theta", "velocity", "gradient")}
        | {"rate": rate, "beta": beta}
        for shape, rate, beta in [((3,), 0.2, 0.9), ((1,), 0.5, 0.0), ((4, 3), 0.01, 0.6)]
    ],
    [
        Mistake(
            lambda t, v, g, r, b: (t + v, b * v - r * g),
            "theta moves by the old velocity. Which should be updated first?",
        ),
        Mistake(
            lambda t, v, g, r, b: (t + b * v - r * g, v),
            "theta is right, but you hand back the old velocity, so nothing is remembered.",
        ),
        Mistake(
            lambda t, v, g, r, b: momentum_step(t, v, -g, r, b),
            "the gradient pushes your velocity uphill. Check its sign.",
        ),
        Mistake(
            lambda t, v, g, r, b: momentum_step(t, v, (1 - b) * g, r, b),
            "you scale the gradient by 1 - beta, as Adam does. Momentum adds a whole plain step.",
        ),
        Mistake(
            lambda t, v, g, r, b: (t - r * (b * v + g), b * v + g),
            "that is the form of momentum that some libraries use. In this course the velocity "
            "is the step itself, with the rate and the minus sign inside it.",
        ),
        Mistake(
            lambda t, v, g, r, b: momentum_step(t, v, g, r, b)[::-1],
            "your two answers are the wrong way round. Return theta first.",
        ),
        Mistake(
            lambda t, v, g, r, b: (t - (b * v - r * g), b * v - r * g),
            "your velocity is right, and already points downhill. Should theta add or subtract it?",
        ),
    ],
    parts=("theta", "velocity"),
)


def adam_variant(
    correct: Callable[[float, int], float] = lambda beta, t: 1 - beta**t,
    root: Callable[[Array], Array] = np.sqrt,
    store_corrected: bool = False,
) -> Callable:
    """One step of Adam: right as it stands, and wrong if any argument is given."""

    def step(theta: Array, a: Array, q: Array, g: Array, t: int, rate: float) -> tuple:
        a, q = 0.9 * a + 0.1 * g, 0.999 * q + 0.001 * g**2
        a_hat, q_hat = a / correct(0.9, t), q / correct(0.999, t)
        theta = theta - rate * a_hat / (root(q_hat) + 1e-8)
        return (theta, a_hat, q_hat) if store_corrected else (theta, a, q)

    return step


ADAM_STEP = Exercise(
    "adam_step",
    adam_variant(),
    [
        {"theta": numbers(*s), "a": numbers(*s), "q": abs(numbers(*s)) + 1, "g": numbers(*s)}
        | {"t": t, "rate": rate}
        for s, t, rate in [((2,), 3, 0.5), ((1,), 1, 0.1), ((4, 3), 137, 2.0)]
    ]
    + [dict.fromkeys(["theta", "a", "q", "g"], np.zeros(2)) | {"t": 1, "rate": 0.1}],
    [
        Mistake(
            adam_variant(correct=lambda beta, t: 1),
            "your averages are right, but you step with them as they are. What about the hats?",
        ),
        Mistake(
            adam_variant(correct=lambda beta, t: 1 - beta),
            "your correction suits only the first update. How should it depend on t?",
        ),
        Mistake(
            adam_variant(correct=lambda beta, t: 1 - beta ** (t + 1)),
            "your correction is one update ahead. Here t already counts from 1.",
        ),
        Mistake(
            adam_variant(root=lambda q: q),
            "you divide by the mean square. What would have the same units as the gradient?",
        ),
        Mistake(
            adam_variant(store_corrected=True),
            "theta is right, but you hand back the corrected averages, which the next update "
            "would correct again.",
        ),
    ],
    parts=("theta", "a", "q"),
)
