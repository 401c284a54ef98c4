"""Lesson 03 and its problem set: batches, the stochastic loop and schedules."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gd_course.bank.common import LINES, cases, short_numbers
from gd_course.checking.calling import Fault
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers._course import _
from helpers.data import add_bias
from helpers.descent import minibatches, steps
from helpers.models import half_mse_gradient

numbers = short_numbers(seed=3)


def facts(function: Callable, m: int, size: int, rng: np.random.Generator) -> dict[str, Any]:
    """What every right answer has in common, however it shuffles."""
    batches = _rows(function(m, size, rng))
    rows = [row for batch in batches for row in batch]
    found: dict[str, Any] = {
        "batch sizes": [len(batch) for batch in batches],
        "rows missing": len(set(range(m)) - set(rows)),
        "rows repeated": len(rows) - len(set(rows)),
        "rows out of range": len(set(rows) - set(range(m))),
    }
    if m >= 20:  # enough rows that a fair shuffle cannot look lazy by chance
        neighbours = size > 1 and all(np.ptp(batch) < len(batch) for batch in batches if batch)
        found["mixed"] = rows != sorted(rows) and not neighbours
    if m >= 20 and size == 1:
        # Each call gets its own copy of the generator, so equal seeds should give equal epochs.
        found["same seed, same order"] = batches == _rows(function(m, size, rng))
        others = [_rows(function(m, size, np.random.default_rng(seed))) for seed in range(1, 15)]
        found["new seed, new order"] = batches not in others
        found["fair"] = _look_fair([sum(epoch, []) for epoch in others], m)
    return found


def _look_fair(epochs: list[list[int]], m: int) -> bool:
    """A fair shuffle fails these tests about once in a million times."""
    if any(len(epoch) != m for epoch in epochs):
        return False
    orders = np.array(epochs)
    distances = np.abs(orders - np.arange(m))
    neighbours = {pair for epoch in epochs for pair in zip(epoch, epoch[1:])}
    return bool(
        0.85 < distances.mean() / (m / 3) < 1.15  # a row moves a third of the way, on average
        and distances.min() == 0  # and now and then it stays where it was
        and np.ptp(orders, axis=0).all()  # no place always holds the same row
        and len(neighbours) > 0.8 * orders.size  # and rows keep meeting new neighbours
    )


def _rows(batches: Any) -> list[list[int]]:
    try:
        arrays = [np.asarray(batch) for batch in batches]
    except (TypeError, ValueError):
        arrays = [np.asarray(0)]
    if any(a.ndim != 1 or (a.size and a.dtype.kind not in "iu") for a in arrays):
        raise Fault(
            _(
                "the answer should be a series of batches, each a vector of whole numbers: the "
                "examples' indices. Did you `return` the first batch where you meant to `yield` "
                "each one?"
            )
        )
    return [array.tolist() for array in arrays]


def cut(order: Array, size: int, end: int | None = None) -> list[Array]:
    return [order[i : i + size] for i in range(0, len(order) if end is None else end, size)]


MINIBATCHES = Exercise(
    "minibatches",
    minibatches,
    [
        {"m": m, "batch_size": size, "rng": np.random.default_rng(0)}
        for m, size in [(7, 3), (6, 2), (3, 5), (1, 1), (22, 5), (137, 32), (60, 1)]
    ],
    [
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m) + 1, size),
            "some of your indices do not exist. With {m} examples, what are the first and last?",
            sign=lambda got, _: got["rows out of range"] > 0,
            name="used examples that do not exist",
        ),
        Mistake(
            lambda m, size, rng: cut(rng.integers(0, m, m), size),
            "some examples appear more than once. Shuffle once, and cut that order into batches. "
            "Do not draw each batch separately, or fill up the last one.",
            sign=lambda got, _: got["rows repeated"] > 0,
            name="repeated examples",
        ),
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m), size, m - size + 1),
            "with {m} examples in batches of {batch_size}, some are lost. What becomes of those "
            "left over at the end?",
            sign=lambda got, want: got["batch sizes"] == want["batch sizes"][:-1],
            name="lost the short last batch",
        ),
        Mistake(
            lambda m, size, rng: [rng.permutation(m)[:size]],
            "some examples are in no batch. Where does each slice start, and where does it end?",
            sign=lambda got, _: got["rows missing"] > 0,
            name="left examples out",
        ),
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m), size, m + 1),
            "one batch is empty. How many are needed for {m} examples in batches of {batch_size}?",
            sign=lambda got, _: 0 in got["batch sizes"],
            name="made an empty batch",
        ),
        Mistake(
            lambda m, size, rng: np.array_split(rng.permutation(m), size),
            "every example is there, but the batches are the wrong sizes. All but the last "
            "should hold exactly {batch_size}. Did you mix up their size and their number?",
            sign=lambda got, want: got["batch sizes"] != want["batch sizes"],
            name="made batches of the wrong size",
        ),
        Mistake(
            lambda m, size, rng: cut(np.arange(m), size),
            "neighbouring examples stay together. Do you shuffle all of them before you cut them?",
            sign=lambda got, _: not got.get("mixed", True),
            name="did not shuffle",
        ),
        Mistake(
            lambda m, size, rng: cut(np.random.default_rng().permutation(m), size),
            "the same seed gives different batches. Does your randomness come from `rng`?",
            sign=lambda got, _: not got.get("same seed, same order", True),
            name="did not use rng",
        ),
        Mistake(
            lambda m, size, rng: cut(np.random.default_rng(0).permutation(m), size),
            "every epoch would get the same order. Do you set a seed of your own inside?",
            sign=lambda got, _: not got.get("new seed, new order", True),
            name="set a seed inside",
        ),
        Mistake(
            lambda m, size, rng: cut(np.append(0, 1 + rng.permutation(m - 1)), size),
            "your order is only partly random. Every order of the examples should be as likely "
            "as any other.",
            sign=lambda got, _: not got.get("fair", True),
            name="shuffled unfairly",
        ),
    ],
    observe=facts,
    forbidden=[minibatches],
)


def cosine_rate(epoch: int, first_rate: float, epochs: int) -> float:
    return first_rate * (1 + np.cos(np.pi * epoch / epochs)) / 2


COSINE_RATE = Exercise(
    "cosine_rate",
    cosine_rate,
    cases(
        "epoch first_rate epochs",
        (1, 4.0, 3),
        (0, 0.1, 7),
        (6, 2.0, 8),
        (9, 0.3, 9),
        (40, 50.0, 137),
    ),
    [
        Mistake(
            lambda e, r, n: r * np.cos(np.pi * e / n),
            "your learning rate goes negative in the second half. A cosine runs from 1 to -1: "
            "how can you make it run from 1 to 0?",
            name="let the learning rate go negative",
        ),
        Mistake(
            lambda e, r, n: r - cosine_rate(e, r, n),
            "your learning rate rises instead of falling. Check the sign in front of the cosine.",
            name="made the learning rate rise",
        ),
        Mistake(
            lambda e, r, n: cosine_rate(2 * e, r, n),
            "your learning rate falls and then comes back. Over what angle does a cosine go from "
            "top to bottom?",
            name="used a whole wave",
        ),
        Mistake(
            lambda e, r, n: r * np.cos(np.pi * e / n / 2),
            "that is a quarter of a wave, which is steep at the end. Use half a wave.",
            name="used a quarter of a wave",
        ),
        Mistake(
            lambda e, r, n: cosine_rate(e / np.pi, r, n),
            "your learning rate hardly falls. What angle, in radians, should the last epoch reach?",
            name="left out pi",
        ),
        Mistake(
            lambda e, r, n: r * (1 - e / n),
            "your learning rate falls in a straight line. It should start and end level, like a "
            "cosine.",
            name="used a straight line",
        ),
        Mistake(
            lambda e, r, n: r * (1 + np.cos(180 * e / n)) / 2,
            "your angle is in degrees, but `cos` takes radians.",
            name="used degrees",
        ),
        Mistake(
            lambda e, r, n: r * np.cos(np.pi * e / n) / 2 + 1 / 2,
            "only the cosine is scaled by `first_rate`. The whole curve should be.",
            name="put brackets in the wrong place",
        ),
    ],
)


def sgd_loop(theta: Array, X: Array, y: Array, rates: list, batch_size: int, rng: Any) -> Array:
    for rate in rates:
        for rows in shuffled(len(y), batch_size, rng):
            theta = theta - rate * half_mse_gradient(theta, X[rows], y[rows])
    return theta


def shuffled(m: int, size: int, rng: np.random.Generator) -> list[Array]:
    return cut(rng.permutation(m), size)


def with_batches(batches: Callable = shuffled, factor: Callable = lambda *sizes: 1) -> Callable:
    """A wrong loop. Its epochs are `batches(m, batch_size, rng)`.

    Each step is multiplied by `factor(len(rows), batch_size, m)`.
    """

    def loop(theta: Array, X: Array, y: Array, rates: list, size: int, rng: Any) -> Array:
        for rate in rates:
            for rows in batches(len(y), size, rng):
                g = half_mse_gradient(theta, X[rows], y[rows])
                theta = theta - rate * factor(len(rows), size, len(y)) * g
        return theta

    return loop


def shuffles_once(theta: Array, X: Array, y: Array, rates: list, size: int, rng: Any) -> Array:
    batches = shuffled(len(y), size, rng)
    return with_batches(lambda m, size, rng: batches)(theta, X, y, rates, size, rng)


def shuffles_only_X(theta: Array, X: Array, y: Array, rates: list, size: int, rng: Any) -> Array:
    for rate in rates:
        for rows, targets in zip(shuffled(len(y), size, rng), cut(y, size)):
            theta = theta - rate * half_mse_gradient(theta, X[rows], targets)
    return theta


def shuffles_in_place(theta: Array, X: Array, y: Array, rates: list, size: int, rng: Any) -> Array:
    order = np.arange(len(y))

    def batches(m: int, size: int, rng: Any) -> list[Array]:
        rng.shuffle(order)
        return cut(order, size)

    return with_batches(batches)(theta, X, y, rates, size, rng)


def shuffled_afresh(m: int, size: int, rng: np.random.Generator) -> list[Array]:
    return [rng.permutation(m)[first : first + size] for first in range(0, m, size)]


def overlapping(starts: Callable[[int, int], range]) -> Callable:
    """A wrong loop, whose batches begin at `starts(m, batch_size)`."""

    def batches(m: int, size: int, rng: np.random.Generator) -> list[Array]:
        order = rng.permutation(m)
        return [order[first : first + size] for first in starts(m, size)]

    return with_batches(batches)


SGD_LOOP = Exercise(
    "sgd_loop",
    sgd_loop,
    [
        case | {"rates": rates, "batch_size": size, "rng": np.random.default_rng(1)}
        for case, rates, size in [
            (LINES[0], [1.0], 3),
            (LINES[0], [0.1, 0.05], 2),
            (LINES[2], [0.02, 0.1, 0.0, 0.02], 3),
            (LINES[3], [0.02, 0.01], 1),
            (LINES[8], [0.001], 9),
            (LINES[5], [0.1, 0.05, 0.03], 32),
        ]
    ],
    [
        Mistake(
            with_batches(lambda m, size, rng: cut(np.arange(m), size)),
            "you take the examples in order. Draw `rng.permutation(m)` at the start of each epoch.",
            name="did not shuffle",
        ),
        Mistake(
            shuffles_once,
            "every epoch uses the same order. Is the shuffle inside the loop over the epochs?",
            name="shuffled only once",
        ),
        Mistake(
            with_batches(factor=lambda rows, size, m: rows),
            "you add up the gradients of a batch's examples. Use their mean.",
            name="summed where they should average",
        ),
        Mistake(
            with_batches(factor=lambda rows, size, m: rows / size),
            "you divide the short last batch by {batch_size}. How many examples does it have?",
            name="divided the short batch by batch_size",
        ),
        Mistake(
            with_batches(factor=lambda rows, size, m: 1 / rows),
            "you divide by the batch's size, but `half_mse_gradient` has already taken the mean.",
            name="took the mean twice",
        ),
        Mistake(
            with_batches(factor=lambda rows, size, m: 1 / size),
            "you divide by `batch_size`, but `half_mse_gradient` has already taken the mean.",
            name="took the mean twice",
        ),
        Mistake(
            with_batches(lambda m, size, rng: cut(rng.permutation(m), size, m - size + 1)),
            "you lose the examples that are left over at the end of each epoch.",
            name="lost the short last batch",
        ),
        Mistake(
            shuffles_only_X,
            "X is shuffled and y is not, so examples are paired with the wrong targets.",
            name="shuffled X but not y",
        ),
        Mistake(
            with_batches(lambda m, size, rng: [np.arange(m) for _ in range(0, m, size)]),
            "every update uses all the examples. Give the gradient only those of this batch.",
            name="used all the examples in every update",
        ),
        Mistake(
            shuffles_in_place,
            "each epoch shuffles the order of the epoch before. That is a valid method, but to "
            "match our numbers, draw an order of the original examples each time.",
            name="shuffled the previous order",
        ),
        Mistake(
            with_batches(shuffled_afresh),
            "you draw a new order for each batch, so examples are repeated or missed. Draw one "
            "for each epoch.",
            name="shuffled for each batch",
        ),
        Mistake(
            with_batches(lambda m, size, rng: [rng.choice(m, size) for _ in range(0, m, size)]),
            "you draw each batch at random, so examples are repeated or missed. Cut up one "
            "permutation.",
            name="sampled with replacement",
        ),
        Mistake(
            overlapping(lambda m, size: range(m)),
            "your batches overlap: each starts one example after the last. How far should the "
            "start move?",
            name="let the batches overlap",
        ),
        Mistake(
            overlapping(lambda m, size: range(m // size)),
            "you use a batch's number as the place where it starts. Where does the second batch "
            "start?",
            name="let the batches overlap",
        ),
        Mistake(
            with_batches(
                lambda m, size, rng: np.array_split(rng.permutation(m), len(range(0, m, size)))
            ),
            "you divide the examples evenly among the batches. All but the last batch should have "
            "exactly `batch_size`.",
            name="made batches of the wrong size",
        ),
        Mistake(
            with_batches(lambda m, size, rng: [rng.permutation(m)[:size]]),
            "you use only the first batch of each epoch. Update once for every batch.",
            name="updated once in each epoch",
        ),
        Mistake(
            with_batches(lambda m, size, rng: [rng.permutation(m)]),
            "you make one update in each epoch, with all the examples. Cut them into batches.",
            name="updated once in each epoch",
        ),
        Mistake(
            with_batches(factor=lambda rows, size, m: rows / m),
            "you divide a batch's total by the number of all the examples. Use the mean over the "
            "batch.",
            name="divided by the wrong number",
        ),
    ],
    forbidden=[steps],
)


# The tasks in the lesson.


def trajectory(theta: Array, X: Array, y: Array, batches: list[Array], rate: float) -> Array:
    path = [theta]
    for batch in batches:
        theta = theta - rate * half_mse_gradient(theta, X[batch], y[batch])
        path.append(theta)
    return np.array(path)


TRAJECTORY = Exercise(
    "trajectory",
    trajectory,
    [
        case | {"batches": [np.array(batch) for batch in batches], "rate": rate}
        for case, batches, rate in [
            (cases("theta X y", ([0, 0], add_bias([0, 1]), [6, 4]))[0], [[1], [0]], 0.5),
            (LINES[2], [[4, 0, 6], [2, 3, 5], [1]], 0.1),
            (LINES[6], [[2, 0, 1], [0, 1, 2]], 0.2),
            (LINES[3], [[3, 1]], 2),
            (LINES[8], [[1], [0]], 0.001),
        ]
    ],
    [
        Mistake(
            lambda t, X, y, batches, rate: trajectory(t, X, y, batches, rate)[1:],
            "the trajectory must begin with the `theta` that you were given.",
            name="left out the initial parameters",
        ),
        Mistake(
            lambda t, X, y, batches, rate: np.tile(
                trajectory(t, X, y, batches, rate)[-1], (len(batches) + 1, 1)
            ),
            "all your rows are the same vector. `-=` changes a vector that is already in your "
            "list, so write `theta = theta - ...`.",
            name="kept the same vector again and again",
        ),
        Mistake(
            lambda t, X, y, batches, rate: trajectory(
                t, X, y, [np.arange(len(y))] * len(batches), rate
            ),
            "every update uses all the examples. Give the gradient only those of this batch.",
            name="used all the examples in every update",
        ),
    ],
)
