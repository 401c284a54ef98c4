"""The lessons' data sets, the column of ones, and ways of dividing rows."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.datasets import load_digits, load_iris

from helpers.arrays import Array, require_count

SPECIES = ("setosa", "versicolor", "virginica")


def sorted_points(m: int = 20, seed: int = 0) -> tuple[Array, Array]:
    """x = 1..m, and for y random whole numbers below 30, sorted so that they climb."""
    # RandomState's stream is frozen, so these points are the same in every NumPy.
    y = np.sort(np.random.RandomState(seed).randint(0, 30, m))
    return np.arange(1.0, m + 1), y.astype(float)


def noisy_line(seed: int = 0) -> tuple[Array, Array]:
    """50 points scattered about the line y = 5 + 2x."""
    x = np.arange(50) / 5
    return x, 5 + 2 * x + np.random.RandomState(seed).randn(50)


def iris_petals() -> tuple[Array, Array]:
    """Petal length and width in cm for 150 flowers, and each flower's place in `SPECIES`."""
    features, labels = load_iris(return_X_y=True)
    return features[:, 2:], labels


def digit_images() -> tuple[Array, Array]:
    """1,797 handwritten digits, each 64 pixels from 0 to 1, and the digit that each shows."""
    pixels, labels = load_digits(return_X_y=True)
    return pixels / 16, labels


def add_bias(features: ArrayLike) -> Array:
    """Put a column of ones in front of `features`. A flat array counts as one feature."""
    features = np.asarray(features, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


def split_rows(
    m: int,
    rng: np.random.Generator | np.random.RandomState,
    validation: float = 0.2,
    test: float = 0.2,
    stratify: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """Deal the row numbers 0..m-1 at random into training, validation and test parts.

    `validation` and `test` are shares of the rows. Give the labels as `stratify` to keep each
    class's share about the same in every part.
    """
    require_count("m", m)
    if not (0 <= validation <= 1 and 0 <= test <= 1):
        raise ValueError(f"Shares lie between 0 and 1, but {validation=} and {test=}.")
    test_starts = m - round(m * test)
    validation_starts = test_starts - round(m * validation)
    if validation_starts < 1:
        raise ValueError(f"{validation=} and {test=} leave none of the {m} rows for training.")
    order = rng.permutation(m)
    if stratify is not None:
        labels = np.asarray(stratify)
        if labels.shape != (m,):
            raise ValueError(f"stratify must have shape ({m},), but has shape {labels.shape}.")
        order = order[_interleave(labels[order])]
    return order[:validation_starts], order[validation_starts:test_starts], order[test_starts:]


def _interleave(labels: Array) -> Array:
    """An order of the rows in which every class is spread evenly from first to last."""
    classes = dict.fromkeys(labels.tolist())  # in order of first appearance
    position = np.zeros(len(labels))  # a class of one row stays at 0, and so goes to training
    for k, label in enumerate(classes):
        rows = np.flatnonzero(labels == label)
        if len(rows) > 1:  # each class is staggered, or those of equal size would clump
            position[rows] = (np.arange(len(rows)) + (k + 0.5) / len(classes)) / len(rows)
    return np.argsort(position, kind="stable")
