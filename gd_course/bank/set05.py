"""Lesson 05 and its problem set: L2 regularisation and early stopping."""

from collections.abc import Callable, Sequence

import numpy as np

from gd_course.bank.common import CLASSES, LINES, cases, divided_by_columns, short_numbers
from gd_course.bank.set04 import (
    EXTREME,
    LEFT_OUT_SOFTMAX,
    MISTAKES_WITH_LARGE_LOGITS,
    OVERFLOW,
    normalised,
)
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias
from helpers.descent import early_stop, steps
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    l2_penalty,
    l2_penalty_gradient,
)

numbers = short_numbers(seed=5)


PENALISED = [case | {"l2": l2} for case, l2 in zip(CLASSES, [2.0, 0.3, 50.0, 0.5, 0.1])]
BIAS = "you regularise the biases too. Which part of theta should have no penalty?"
SPARED_COLUMN = (
    "you leave theta's first column out of the penalty, but a column is a class. Where are the "
    "biases?"
)
REWARD = "your penalty rewards large weights. Check its sign."


def mistakes_in_a_penalty(f: Callable) -> list[Mistake]:
    """For a loss or a gradient `f(theta, X, Y, l2)`."""
    return [
        Mistake(
            lambda t, X, Y, l2=0: 2 * f(t, X, Y) - f(t, X, Y, l2),
            REWARD,
            name="subtracted the penalty",
        ),
        Mistake(
            lambda t, X, Y, l2=0: f(t, X, Y, l2 / len(X)),
            "you divide the penalty term by the number of examples. It is added after the mean "
            "is taken.",
            name="divided the penalty by the number of examples",
        ),
    ]


CROSS_ENTROPY = Exercise(
    "cross_entropy",
    cross_entropy,
    [*CLASSES[:4], *PENALISED, EXTREME],
    [
        divided_by_columns(cross_entropy),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y) / Y.shape[1] + l2_penalty(t, l2),
            "your loss is {Y.shape[1]} times too small, and there are {Y.shape[1]} classes: do "
            "you average over the whole matrix, and not just the examples?",
            name="averaged over the whole matrix",
        ),
        Mistake(
            lambda t, X, Y, l2=0: l2_penalty(t, l2) - cross_entropy(t, X, Y),
            "your loss is negative. What sign has the log of a probability?",
            name="left out the minus sign",
        ),
        *mistakes_in_a_penalty(cross_entropy),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y) + l2 / 2 * np.sum(t**2),
            BIAS,
            name="regularised the biases",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y) + l2_penalty(t.T, l2),
            SPARED_COLUMN,
            name="left a column out of the penalty in place of a row",
        ),
        *MISTAKES_WITH_LARGE_LOGITS,
        Mistake(
            lambda t, X, Y, l2=0: len(X) * cross_entropy(t, X, Y) + l2_penalty(t, l2),
            "you add up the examples' losses. Take their mean.",
            name="summed where they should average",
        ),
    ],
    forbidden=[cross_entropy],
)

CROSS_ENTROPY_GRADIENT = Exercise(
    "cross_entropy_gradient",
    cross_entropy_gradient,
    [*CLASSES[:4], *PENALISED, EXTREME],
    [
        divided_by_columns(cross_entropy_gradient),
        LEFT_OUT_SOFTMAX,
        *mistakes_in_a_penalty(cross_entropy_gradient),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y) + l2 * t,
            BIAS,
            name="regularised the biases",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y) + l2_penalty_gradient(t.T, l2).T,
            SPARED_COLUMN,
            name="left a column out of the penalty in place of a row",
        ),
        Mistake(
            lambda t, X, Y, l2=0: (
                X.T @ (normalised(np.exp(X @ t)) - Y) / len(X) + l2_penalty_gradient(t, l2)
            ),
            OVERFLOW,
            name="let exp overflow",
        ),
        Mistake(
            lambda t, X, Y, l2=0: (
                len(X) * cross_entropy_gradient(t, X, Y) + l2_penalty_gradient(t, l2)
            ),
            "you add up the examples' gradients. Take their mean.",
            name="summed where they should average",
        ),
    ],
    forbidden=[cross_entropy_gradient],
)


def stop_after_rises(losses: Sequence[float], patience: int) -> tuple[int, int]:
    """A mistake: each loss is compared with the one before it."""
    rises, epoch = 0, 0
    for epoch in range(1, len(losses)):
        rises = rises + 1 if losses[epoch] >= losses[epoch - 1] else 0
        if rises >= patience:
            break
    return epoch, int(np.argmin(losses[: epoch + 1]))


def stop_with_margin(losses: Sequence[float], patience: int, margin: float = 0) -> tuple[int, int]:
    best = 0
    for epoch, loss in enumerate(losses):
        if loss < losses[best] - margin:
            best = epoch
        if epoch - best == patience:
            break
    return epoch, best


def new_best_if(improves: Callable) -> Callable:
    """A wrong answer, whose test is `improves(loss, earlier losses, best loss, margin)`."""

    def stop(losses: Sequence[float], patience: int, margin: float = 0) -> tuple[int, int]:
        best = epoch = 0
        for epoch in range(1, len(losses)):
            if improves(losses[epoch], losses[:epoch], losses[best], margin):
                best = epoch
            if epoch - best == patience:
                break
        return epoch, best

    return stop


def never_resets(losses: Sequence[float], patience: int, margin: float = 0) -> tuple[int, int]:
    best = waited = epoch = 0
    for epoch in range(1, len(losses)):
        if losses[epoch] < losses[best] - margin:
            best = epoch
        else:
            waited += 1
        if waited == patience:
            break
    return epoch, best


def stop_past_the_end(losses: Sequence[float], patience: int, margin: float = 0) -> tuple[int, int]:
    stop, best = stop_with_margin(losses, patience, margin)
    return stop if stop - best == patience else len(losses), best


def returns_the_loss(losses: Sequence[float], patience: int, margin: float = 0) -> tuple:
    stop, best = stop_with_margin(losses, patience, margin)
    return stop, losses[best]


MISTAKES_IN_STOPPING = [
    Mistake(
        lambda v, p, margin=0: stop_with_margin(v, p + 1, margin),
        "you wait one epoch too long. Should that comparison be > or >=?",
        name="waited one epoch too long",
    ),
    Mistake(
        returns_the_loss,
        "you return the best loss. Return the epoch in which it happened.",
        name="returned the loss in place of the epoch",
    ),
    Mistake(
        stop_past_the_end,
        "when patience never runs out, you stop one past the end. Which epoch is the last?",
        name="stopped one past the end",
    ),
    Mistake(
        never_resets,
        "you count bad epochs over the whole run. What should a new best do to the count?",
        name="never reset the count",
    ),
    Mistake(
        lambda v, p, margin=0: stop_with_margin([min(loss, 9999) for loss in v], p, margin),
        "your function is right until the losses are very large. Do you start from a fixed "
        "number as the best loss? Start from the first loss, or from np.inf.",
        name="started from a fixed best loss",
    ),
]
EARLY_STOP = Exercise(
    "early_stop",
    early_stop,
    [
        {"validation_losses": losses, "patience": patience}
        for losses, patience in [
            ([9, 5, 6, 7, 8, 9], 2),
            ([8, 9, 5], 2),
            ([4], 3),
            ([0.9, 0.5, 0.6, 0.6], 5),
            ([4, 5, 6, 1], 1),
            ([5, 3, 6, 5, 4, 3.5, 1], 3),
            ([9, 10, 8, 8.5, 7, 7.5, 8, 9], 2),
            ([9, 5, 5, 5, 5, 6, 7], 2),
            ([1, 0, 2, 1, 0], 2),
            ([-1, -3, -2, -2.5], 2),
            ([3e-12, 2e-12, 1e-12, 2e-12, 3e-12], 2),
            ([3e300, 1e300, 2e300], 5),
            ([abs(epoch - 60) for epoch in range(137)], 50),
        ]
    ],
    [
        *MISTAKES_IN_STOPPING,
        Mistake(
            lambda v, p: (early_stop(v, p)[0],) * 2,
            "you stop at the right time, but keep the last epoch. Which one was best?",
            name="kept the last epoch",
        ),
        Mistake(
            lambda v, p: (early_stop(v, p)[0], np.argmin(v)),
            "you keep an epoch from after the stop, which a real run would never have seen.",
            name="kept an epoch from after the stop",
        ),
        Mistake(
            stop_after_rises,
            "a loss that falls, but stays above the best, resets your count. What should each "
            "loss be compared with?",
            name="compared with the previous loss",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss <= best),
            "a tie counts as a new best, so a flat curve would never stop. Is it < or <=?",
            name="counted a tie as a new best",
        ),
    ],
    parts=("stop", "best"),
    forbidden=[early_stop],
)


def keeps_the_lowest(losses: Sequence[float], patience: int, margin: float) -> tuple[int, int]:
    stop, _ = stop_with_margin(losses, patience, margin)
    return stop, int(np.argmin(losses[: stop + 1]))


STOP_WITH_MARGIN = Exercise(
    "stop_with_margin",
    stop_with_margin,
    [
        {"validation_losses": losses, "patience": patience, "margin": margin}
        for losses, patience, margin in [
            ([9, 5, 4, 4, 1, 0], 2, 2),
            ([9.0, 8.7, 8.4, 8.1, 7.8, 7.7, 7.6, 7.5], 2, 0.5),
            ([9.0, 9.5, 7.0, 7.5, 5.0, 4.9, 6.0, 6.0], 2, 1.0),
            ([0.4], 3, 0.1),
            ([0.9, 0.5, 0.45], 5, 0.1),
            ([4.0, 2.0, 1.0, 1.0, 1.0, 0.0], 2, 1.0),
            ([3.0, 1.0, 2.0, 4.0, 5.0], 2, 0.5),
            ([0.5, 0.0, 0.0, 0.0, 0.0], 2, 0.0),
            ([-1.0, -3.0, -3.5, -5.0, -4.0, -5.5, -9.0], 2, 1.0),
            ([9.0, 5.0, 1.0, 0.0], 2, 100.0),
            ([5.0, 4.0, 6.0, 4.5, 4.4, 4.3], 3, 0.5),
            ([9.0, 8.7, 8.4, 8.1, 7.8, 7.7, 7.6], 5, 0.5),
            ([3e300, 1e300, 2e300], 5, 0.0),
        ]
    ],
    [
        *MISTAKES_IN_STOPPING,
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss < min(earlier) - margin),
            "you lower the best loss even when the gain is too small to count. Then small gains "
            "can never add up.",
            name="lowered the best loss without a new best",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss < earlier[-1] - margin),
            "you compare each loss with the one before it. Compare it with the last new best.",
            name="compared with the previous loss",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: abs(loss - best) > margin),
            "a large rise counts as a new best. Did you use `abs`?",
            name="counted a rise as a gain",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss <= best - margin),
            "a gain of exactly the margin does not count. Is it < or <=?",
            name="counted a tie as a new best",
        ),
        Mistake(
            keeps_the_lowest,
            "you keep the epoch with the lowest loss. Keep the last new best: small gains do not "
            "count.",
            name="kept the lowest loss",
        ),
        Mistake(
            lambda v, p, margin: (stop_with_margin(v, p, margin)[0], np.argmin(v)),
            "you keep the lowest loss of the whole list. Keep the last new best before the stop.",
            name="kept the lowest loss",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss < earlier[0] - margin),
            "you compare each loss with the first. What else should change when there is a new "
            "best?",
            name="never updated the best loss",
        ),
        Mistake(
            new_best_if(lambda loss, earlier, best, margin: loss < best * (1 - margin)),
            "you treat `margin` as a fraction of the best loss. It is an amount to subtract.",
            name="used a relative margin",
        ),
    ],
    parts=("stop", "best"),
)


def ridge_solution(X: Array, y: Array, l2: float) -> Array:
    penalty = l2 * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return solved(X, y, penalty)


def solved(X: Array, y: Array, penalty: Array | float) -> Array:
    """The normal equation, with `penalty` added to the Hessian."""
    return np.linalg.solve(X.T @ X / len(y) + penalty, X.T @ y / len(y))


RIDGE_SOLUTION = Exercise(
    "ridge_solution",
    ridge_solution,
    cases(
        "X y l2",
        (add_bias([-1, 0, 1]), [0, 1, 8], 2.0),
        (add_bias([-1, -2, -2]), [-4, -1, 0], 1000.0),
        *[(LINES[i]["X"], LINES[i]["y"], l2) for i, l2 in [(2, 2.0), (2, 0.0), (3, 0.1), (5, 1.0)]],
    ),
    [
        Mistake(
            lambda X, y, l2: solved(X, y, l2 * np.eye(X.shape[1])),
            BIAS,
            name="regularised the biases",
        ),
        Mistake(
            solved,
            "you add `l2` to every entry of the matrix. Each weight's penalty involves only that "
            "weight, so which entries change?",
            name="added l2 to every entry",
        ),
        Mistake(
            lambda X, y, l2: ridge_solution(X, y, l2 / len(y)),
            "your regularisation is {X.shape[0]} times too weak. The loss is a mean, so both XᵀX "
            "and Xᵀy are divided by the number of examples.",
            name="divided the penalty by the number of examples",
        ),
        Mistake(
            lambda X, y, l2: solved(X, y, l2 / len(y) * np.eye(X.shape[1])),
            "that is the formula for a summed loss, with a penalty on the bias too. Our loss is a "
            "mean, and our bias has no penalty.",
            name="used the formula for a summed loss",
        ),
        Mistake(lambda X, y, l2: ridge_solution(X, y, -l2), REWARD, name="subtracted the penalty"),
        Mistake(
            lambda X, y, l2: solved(X, y, 2 * l2 * np.eye(X.shape[1])),
            "your penalty is twice too strong, and it acts on the bias too. Differentiate it "
            "again.",
            name="regularised the biases",
        ),
        Mistake(
            lambda X, y, l2: solved(X[:, 1:], y, l2 * np.eye(X.shape[1] - 1)),
            "you leave the bias out of the model. It has no penalty, but it is still fitted.",
            name="left out the bias",
        ),
    ],
    forbidden=[steps],
)


# The tasks in the lesson.


PENALTY_GRADIENT = Exercise(
    "penalty_gradient",
    l2_penalty_gradient,
    cases(
        "theta l2",
        ([[1, 2], [3, -4]], 2.0),
        ([[-3, -2], [-3, -3], [0, -5]], 0.5),
        ([[1, 2, 3], [4, 5, 6]], 0.0),
        ([[7, 0, -1], [1000, -2000, 0.5]], 0.1),
    ),
    [
        Mistake(lambda theta, l2: l2 * theta, BIAS, name="regularised the biases"),
        Mistake(
            lambda theta, l2: l2 * theta[1:],
            "your result has no row for the biases. What is the penalty's derivative for a bias?",
            name="left out the biases' row",
        ),
        Mistake(
            lambda theta, l2: l2_penalty_gradient(theta.T, l2).T,
            SPARED_COLUMN,
            name="left a column out of the penalty in place of a row",
        ),
    ],
    forbidden=[l2_penalty_gradient],
)
