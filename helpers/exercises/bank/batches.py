"""The exercise on cutting an epoch into batches, where many different answers are right."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers._checks import Array
from helpers.descent import minibatches
from helpers.exercises.calling import Fault
from helpers.exercises.declaration import Exercise, Mistake


def facts(function: Callable, m: int, size: int, rng: np.random.Generator) -> dict[str, Any]:
    """What every right answer has in common, however it shuffles."""
    # Each call gets its own copy of the generator, so equal seeds should give equal epochs.
    first, again = _rows(function(m, size, rng)), _rows(function(m, size, rng))
    other = _rows(function(m, size, np.random.default_rng(m)))
    rows = [row for batch in first for row in batch]
    found: dict[str, Any] = {
        "batch sizes": [len(batch) for batch in first],
        "rows missing": len(set(range(m)) - set(rows)),
        "rows repeated": len(rows) - len(set(rows)),
        "rows out of range": len(set(rows) - set(range(m))),
    }
    if m >= 20 and size < m:  # enough rows that a fair shuffle cannot look lazy by chance
        neighbours = size > 1 and all(np.ptp(batch) < len(batch) for batch in first if batch)
        found["mixed"] = rows != sorted(rows) and not neighbours
        found["same seed, same order"] = first == again
        found["new seed, new order"] = first != other
    return found


def _rows(batches: Any) -> list[list[int]]:
    try:
        arrays = [np.asarray(batch) for batch in batches]
    except (TypeError, ValueError):
        arrays = [np.asarray(0)]
    if any(a.ndim != 1 or a.size and a.dtype.kind not in "iu" for a in arrays):
        raise Fault(
            "the answer should be a series of batches, each a flat array of whole row numbers. "
            "Did you `return` the first batch where you meant to `yield` each one?"
        )
    return [array.tolist() for array in arrays]


def cut(order: Array, size: int, end: int | None = None) -> list[Array]:
    return [order[i : i + size] for i in range(0, len(order) if end is None else end, size)]


MINIBATCHES = Exercise(
    "minibatches",
    minibatches,
    [
        {"m": m, "batch_size": size, "rng": np.random.default_rng(0)}
        for m, size in [(7, 3), (6, 2), (3, 5), (1, 1), (22, 5), (23, 1), (137, 32)]
    ],
    [
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m) + 1, size),
            "some of your row numbers do not exist. With {m} rows, what are the first and last?",
            sign=lambda got, _: got["rows out of range"] > 0,
        ),
        Mistake(
            lambda m, size, rng: cut(rng.integers(0, m, m), size),
            "some rows appear more than once. Are you drawing rows afresh, or padding a batch, "
            "when one shuffle should be shared out?",
            sign=lambda got, _: got["rows repeated"] > 0,
        ),
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m), size, m - size + 1),
            "with {m} rows in batches of {batch_size}, some rows are lost. "
            "What becomes of those left over at the end?",
            sign=lambda got, _: got["rows missing"] > 0,
        ),
        Mistake(
            lambda m, size, rng: cut(rng.permutation(m), size, m + 1),
            "one batch is empty. How many are needed for {m} rows in batches of {batch_size}?",
            sign=lambda got, _: 0 in got["batch sizes"],
        ),
        Mistake(
            lambda m, size, rng: np.array_split(rng.permutation(m), size),
            "every row is there, but the batches are the wrong sizes. All but the last should "
            "hold exactly {batch_size} rows. Did you mix up their size and their number?",
            sign=lambda got, want: got["batch sizes"] != want["batch sizes"],
        ),
        Mistake(
            lambda m, size, rng: cut(np.arange(m), size),
            "neighbouring rows stay together. Do you shuffle all the rows before you cut them?",
            sign=lambda got, _: not got.get("mixed", True),
        ),
        Mistake(
            lambda m, size, rng: cut(np.random.default_rng().permutation(m), size),
            "the same seed gives different batches. Does your randomness come from `rng`?",
            sign=lambda got, _: not got.get("same seed, same order", True),
        ),
        Mistake(
            lambda m, size, rng: cut(np.random.default_rng(0).permutation(m), size),
            "every epoch would get the same order. Do you set a seed of your own inside?",
            sign=lambda got, _: not got.get("new seed, new order", True),
        ),
    ],
    observe=facts,
)
