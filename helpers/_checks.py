"""Checks on shapes and settings, with their messages. There is no mathematics here."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
NO_ROWS = "There are no rows. If this is a batch, look at where its slice ends."


def count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def positive(name: str, value: object) -> None:
    if not isinstance(value, Real) or not float(value) > 0:
        raise ValueError(f"{name} must be a positive number, not {value!r}.")


def not_negative(name: str, value: Any) -> None:
    values = np.asarray(value)
    if values.dtype.kind not in "iuf" or not np.all((values >= 0) & (values < np.inf)):
        raise ValueError(f"{name} must be zero or a positive number, not {value!r}.")


def shares(**values: float) -> None:
    for name, share in values.items():
        if not 0 <= share < 1:
            raise ValueError(f"{name} must be at least 0 and below 1, not {share!r}.")


def finite(name: str, values: ArrayLike) -> Array:
    """`values` as floats, or an error that says where the first NaN or infinity is."""
    array = np.asarray(values, float)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name}{where} is {array[tuple(where)]}; every value must be finite.")
    return array


def rows(name: str, values: ArrayLike) -> Array:
    array = finite(name, values)
    if not array.ndim or not array.size:
        raise ValueError(f"There is nothing to measure: {name} has shape {array.shape}.")
    return array


def table(X: ArrayLike) -> Array:
    X = finite("X", X)
    if X.ndim != 2 or not X.size:
        raise ValueError(f"X must be a table of rows and columns, but has shape {X.shape}.")
    return X


def line_shapes(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    theta, X, y = np.asarray(theta, float), np.asarray(X, float), np.asarray(y, float)
    if not (theta.ndim == y.ndim == 1 and X.shape == y.shape + theta.shape and len(y)):
        raise ValueError(
            f"The shapes do not fit: theta is {theta.shape}, X is {X.shape} and y is {y.shape}. "
            "They must be (n,), (m, n) and (m,). "
            + ("To flatten a column, use .ravel()." if y.size else NO_ROWS)
        )
    return theta, X, y


def class_shapes(
    theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float
) -> tuple[Array, Array, Array]:
    theta, X, Y = np.asarray(theta, float), np.asarray(X, float), np.asarray(Y, float)
    tables = X.ndim == Y.ndim == 2 and len(X) == len(Y) > 0
    if not tables or theta.shape != (X.shape[1], Y.shape[1]) or Y.shape[1] < 2:
        raise ValueError(
            f"The shapes do not fit: theta is {theta.shape}, X is {X.shape} and Y is {Y.shape}. "
            "They must be (n, K), (m, n) and (m, K), with at least two classes. "
            + ("To turn labels into Y, use one_hot." if Y.size else NO_ROWS)
        )
    if l2 != 0:
        not_negative("l2", l2)
    return theta, X, Y


def labels(values: ArrayLike, n_classes: int) -> Array:
    count("n_classes", n_classes)
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"labels must be flat, with shape (m,), but has shape {array.shape}.")
    if strays := array[~np.isin(array, np.arange(n_classes))].tolist():
        raise ValueError(f"The label {strays[0]!r} is not one of the classes 0..{n_classes - 1}.")
    return array


def same_columns(features: ArrayLike, training: ArrayLike) -> Array:
    features = np.asarray(features, float)
    if features.shape[1:] != np.shape(training)[1:]:
        raise ValueError(
            f"features has shape {features.shape} and training has shape {np.shape(training)}; "
            "they need the same columns."
        )
    return features


def bias_and_weights(theta: ArrayLike, training: ArrayLike) -> Array:
    theta = np.asarray(theta, float)
    if len(theta) != 1 + np.prod(np.shape(training)[1:]):
        raise ValueError(
            f"theta has shape {theta.shape} and training has shape {np.shape(training)}; "
            "theta needs one row for the bias and one for each column."
        )
    return theta


def split(m: int, validation: float, test: float, stratify: ArrayLike | None) -> None:
    count("m", m)
    if not (0 <= validation <= 1 and 0 <= test <= 1):
        raise ValueError(f"Shares lie between 0 and 1, but {validation=} and {test=}.")
    if round(m * test) + round(m * validation) >= m:
        raise ValueError(f"{validation=} and {test=} leave none of the {m} rows for training.")
    if stratify is not None and np.shape(stratify) != (m,):
        raise ValueError(f"stratify must have shape ({m},), but has shape {np.shape(stratify)}.")


def examples(X: ArrayLike, y: ArrayLike, part: str = "") -> tuple[Array, Array]:
    """`X` as floats, and `y` too, unless it holds whole numbers, which may be labels."""
    X, y = finite(f"{part}X", X), np.asarray(y)
    y = y.astype(np.int64) if y.dtype.kind in "biu" else finite(f"{part}y", y)
    if X.shape[:1] != y.shape[:1] or not X.ndim or not len(X):
        raise ValueError(
            f"The {part}X has shape {X.shape} and the {part}y has shape {y.shape}; "
            "they need the same number of rows, and at least one."
        )
    return np.ascontiguousarray(X), y


def problem(
    loss: Callable, gradient: Callable, start: ArrayLike, X: ArrayLike, y: ArrayLike
) -> tuple[Array, Array, Array]:
    theta = finite("start", start).copy()
    X, y = examples(X, y)
    value, g = loss(theta, X, y), gradient(theta, X, y)
    if value is None or np.ndim(value) != 0 or not np.isfinite(value):
        raise ValueError(f"The loss must be one finite number, but at the start it is {value}.")
    if not isinstance(g, np.ndarray | np.floating):
        raise ValueError(f"The gradient must be a NumPy array, not {type(g).__name__}.")
    if g.shape != theta.shape:
        raise ValueError(
            f"The gradient has shape {g.shape} but theta has shape {theta.shape} "
            f"(X is {X.shape} and y is {y.shape}). The gradient must have theta's shape."
        )
    return theta, X, y


def settings(
    max_epochs: int, tol: object, batch_size: int | None, l2: object, patience: int | None
) -> None:
    count("max_epochs", max_epochs, least=0)
    not_negative("l2", l2)
    if tol is not None and not callable(tol):
        not_negative("tol", tol)
    for name, value in {"batch_size": batch_size, "patience": patience}.items():
        if value is not None:
            count(name, value)


def learning_rate(value: object, epoch: int) -> None:
    fallen_to_zero = value == 0 and epoch > 0  # a schedule may end there
    if not isinstance(value, Real) or not (0 < float(value) < np.inf or fallen_to_zero):
        raise ValueError(f"learning_rate must be a positive number, not {value!r}.")
