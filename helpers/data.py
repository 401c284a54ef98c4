"""The lessons' data sets, and getting data ready: the ones, one-hot, scaling and splitting."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _checks
from helpers._checks import Array

PETALS = ("petal length (cm)", "petal width (cm)")
SPECIES = ("setosa", "versicolor", "virginica")

IRIS_FEATURES = ("sepal length (cm)", "sepal width (cm)", *PETALS)
DIABETES_FEATURES = ("age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6")


def sorted_points(m: int = 20, seed: int = 0) -> tuple[Array, Array]:
    """x = 1..m, and for y random whole numbers below 30, sorted so that they climb."""
    _checks.count("m", m, least=2)
    # RandomState's stream is frozen, so these points are the same in every NumPy.
    y = np.sort(np.random.RandomState(seed).randint(0, 30, m))
    return np.arange(1.0, m + 1), y.astype(float)


def noisy_line(seed: int = 0) -> tuple[Array, Array]:
    """50 points scattered about the line y = 5 + 2x."""
    x = np.arange(50) / 5
    return x, 5 + 2 * x + np.random.RandomState(seed).randn(50)


def two_moons(m: int, noise: float, seed: int = 0) -> tuple[Array, Array]:
    """Points about two interlocking half circles, labelled 0 and 1, as from `make_moons`."""
    labels = (np.arange(m) >= m // 2).astype(int)
    upper, lower = np.linspace(0, np.pi, m // 2), np.linspace(0, np.pi, m - m // 2)
    x1 = np.append(np.cos(upper), 1 - np.cos(lower))
    x2 = np.append(np.sin(upper), 0.5 - np.sin(lower))
    rng = np.random.RandomState(seed)
    order = rng.permutation(m)
    return np.column_stack([x1, x2])[order] + rng.normal(0, noise, (m, 2)), labels[order]


def iris_flowers() -> tuple[Array, Array]:
    """The four `IRIS_FEATURES` of 150 flowers, and each flower's place in `SPECIES`."""
    table = np.loadtxt(_sklearn_file("iris.csv"), delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def iris_petals() -> tuple[Array, Array]:
    """Petal length and width in cm for 150 flowers, and each flower's place in `SPECIES`."""
    features, labels = iris_flowers()
    return features[:, 2:], labels


def wine_samples() -> tuple[Array, Array]:
    """13 chemical measurements of 178 wines, and which of three kinds each wine is."""
    table = np.loadtxt(_sklearn_file("wine_data.csv"), delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def digit_images() -> tuple[Array, Array]:
    """1,797 handwritten digits, each 64 pixels from 0 to 1, and the digit that each shows."""
    table = np.loadtxt(_sklearn_file("digits.csv.gz"), delimiter=",")
    return table[:, :-1] / 16, table[:, -1].astype(int)


def diabetes_patients() -> tuple[Array, Array]:
    """The ten `DIABETES_FEATURES` of 442 patients, and how far the disease went in a year."""
    features = np.loadtxt(_sklearn_file("diabetes_data_raw.csv.gz"))
    return features, np.loadtxt(_sklearn_file("diabetes_target.csv.gz"))


def _sklearn_file(name: str) -> str:
    """A data file that comes with scikit-learn. Importing the library would take seconds."""
    from importlib.metadata import distribution  # here, so that `import helpers` stays quick

    return str(distribution("scikit-learn").locate_file(f"sklearn/datasets/data/{name}"))


def add_bias(features: ArrayLike) -> Array:
    """Put a column of ones in front of `features`. A flat array counts as one feature."""
    features = np.asarray(features, float)
    return np.column_stack([np.ones(len(features)), features])


def one_hot(labels: ArrayLike, n_classes: int) -> Array:
    """One row for each label: 1 in that label's column and 0 in the others."""
    labels = _checks.labels(labels, n_classes)
    return (labels[:, np.newaxis] == np.arange(n_classes)).astype(float)


def mean_and_std(training: ArrayLike, weights: Array | None = None) -> tuple[Array, Array]:
    """Each column's mean and standard deviation. A constant column is given a deviation of 1."""
    x = _checks.rows("training", training)
    share = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    mean = x[0] + np.tensordot(share, x - x[0], 1)  # from x[0], so a constant's mean is exact
    unit = np.abs(x).max(axis=0) + 1e-300  # in this unit, no square is too large or too small
    std = unit * np.sqrt(np.tensordot(share, ((x - mean) / unit) ** 2, 1))
    return mean, np.where(std > 1e-13 * unit, std, 1.0)  # any less is only rounding


def standardize(features: ArrayLike, training: ArrayLike) -> Array:
    """Shift and scale `features` as measured on the `training` rows. Add the ones afterwards."""
    x = _checks.same_columns(features, training)
    mean, std = mean_and_std(training)
    return (x - mean) / std


def original_units(theta: ArrayLike, training: ArrayLike) -> Array:
    """Parameters fitted to standardised features, rewritten to apply to the raw ones."""
    theta = _checks.bias_and_weights(theta, training)
    mean, std = np.atleast_1d(*mean_and_std(training))
    weights = (theta[1:].T / std).T  # each feature's row, divided by that feature's deviation
    return np.concatenate([[theta[0] - mean @ weights], weights])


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
    _checks.split(m, validation, test, stratify)
    order = rng.permutation(m)
    if stratify is not None:
        order = order[_spread_evenly(np.asarray(stratify)[order])]
    test_starts = m - round(m * test)
    validation_starts = test_starts - round(m * validation)
    return order[:validation_starts], order[validation_starts:test_starts], order[test_starts:]


def _spread_evenly(labels: Array) -> Array:
    """An order of the rows in which every class is spread evenly from first to last."""
    classes = dict.fromkeys(labels.tolist())  # in order of first appearance
    position = np.zeros(len(labels))  # a class of one row stays at 0, and so goes to training
    for k, label in enumerate(classes):
        rows = np.flatnonzero(labels == label)
        if len(rows) > 1:  # each class starts a little later, or those of equal size would clump
            position[rows] = (np.arange(len(rows)) + (k + 0.5) / len(classes)) / len(rows)
    return np.argsort(position, kind="stable")
