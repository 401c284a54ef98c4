"""Cutting an epoch into batches."""

from collections.abc import Iterator

import numpy as np

from helpers.arrays import Array, require_count


def minibatches(m: int, batch_size: int, rng: np.random.Generator | None) -> Iterator[Array]:
    """One epoch of row numbers: shuffled, each row once, the last batch short if need be.

    With `rng=None` the rows stay in order.
    """
    require_count("m", m, least=0)
    require_count("batch_size", batch_size)
    order = np.arange(m) if rng is None else rng.permutation(m)
    return (order[first : first + batch_size] for first in range(0, m, batch_size))
