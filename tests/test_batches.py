import numpy as np
import pytest

from helpers import minibatches


def test_the_last_batch_is_short():
    assert [len(rows) for rows in minibatches(7, 3, np.random.default_rng(0))] == [3, 3, 1]


def test_every_row_appears_once_in_a_fresh_order(rng):
    m, size = rng.integers(20, 60), rng.integers(1, 70)
    first, second = (np.concatenate(list(minibatches(m, size, rng))).tolist() for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(m))
    assert first != second


@pytest.mark.parametrize("size", [0, -1, 2.5, True])
def test_an_impossible_size_is_refused_at_once(size):
    with pytest.raises(ValueError, match=f"batch_size.*{size}"):
        minibatches(7, size, np.random.default_rng(0))
