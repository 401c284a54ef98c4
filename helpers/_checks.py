"""Checks on shapes and settings, with their messages. There is no mathematics here."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._course import N_, _

Array: TypeAlias = NDArray[Any]
NO_ROWS = N_("There are no rows. If this is a batch, look at where its slice ends.")


def count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        message = _("{name} must be a whole number of at least {least}, not {value!r}.")
        raise ValueError(message.format(name=name, least=least, value=value))


def positive(name: str, value: object) -> None:
    if not isinstance(value, Real) or not float(value) > 0:
        message = _("{name} must be a positive number, not {value!r}.")
        raise ValueError(message.format(name=name, value=value))


def not_negative(name: str, value: Any) -> None:
    values = np.asarray(value)
    if values.dtype.kind not in "iuf" or not np.all((values >= 0) & (values < np.inf)):
        message = _("{name} must be zero or a positive number, not {value!r}.")
        raise ValueError(message.format(name=name, value=value))


def shares(**values: float) -> None:
    for name, value in values.items():
        if not 0 <= value < 1:
            message = _("{name} must be at least 0 and below 1, not {value!r}.")
            raise ValueError(message.format(name=name, value=value))


def finite(name: str, values: ArrayLike) -> Array:
    """`values` as floats, or an error that says where the first NaN or infinity is."""
    array = np.asarray(values, float)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        message = _("{name}{where} is {value}; every value must be finite.")
        raise ValueError(message.format(name=name, where=where, value=array[tuple(where)]))
    return array


def rows(name: str, values: ArrayLike) -> Array:
    array = finite(name, values)
    if not array.ndim or not array.size:
        message = _("There is nothing to measure: {name} has shape {shape}.")
        raise ValueError(message.format(name=name, shape=array.shape))
    return array


def table(X: ArrayLike) -> Array:
    X = finite("X", X)
    if X.ndim != 2 or not X.size:
        message = _("X must be a matrix of rows and columns, but has shape {X}.")
        raise ValueError(message.format(X=X.shape))
    return X


def line_shapes(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    theta, X, y = np.asarray(theta, float), np.asarray(X, float), np.asarray(y, float)
    if not (theta.ndim == y.ndim == 1 and X.shape == y.shape + theta.shape and len(y)):
        message = _(
            "The shapes do not fit: theta is {theta}, X is {X} and y is {y}. "
            "They must be (n,), (m, n) and (m,). "
        ).format(theta=theta.shape, X=X.shape, y=y.shape)
        advice = _("To flatten a column, use .ravel().") if y.size else _(NO_ROWS)
        raise ValueError(message + advice)
    return theta, X, y


def class_shapes(
    theta: ArrayLike, X: ArrayLike, Y: ArrayLike, l2: float
) -> tuple[Array, Array, Array]:
    theta, X, Y = np.asarray(theta, float), np.asarray(X, float), np.asarray(Y, float)
    matrices = X.ndim == Y.ndim == 2 and len(X) == len(Y) > 0
    if not matrices or theta.shape != (X.shape[1], Y.shape[1]) or Y.shape[1] < 2:
        message = _(
            "The shapes do not fit: theta is {theta}, X is {X} and Y is {Y}. "
            "They must be (n, K), (m, n) and (m, K), with at least two classes. "
        ).format(theta=theta.shape, X=X.shape, Y=Y.shape)
        advice = _("To turn labels into Y, use one_hot.") if Y.size else _(NO_ROWS)
        raise ValueError(message + advice)
    if l2 != 0:
        not_negative("l2", l2)
    return theta, X, Y


def labels(values: ArrayLike, n_classes: int) -> Array:
    count("n_classes", n_classes)
    array = np.asarray(values)
    if array.ndim != 1:
        message = _("labels must be flat, with shape (m,), but has shape {shape}.")
        raise ValueError(message.format(shape=array.shape))
    if strays := array[~np.isin(array, np.arange(n_classes))].tolist():
        message = _("The label {label!r} is not one of the classes 0..{last}.")
        raise ValueError(message.format(label=strays[0], last=n_classes - 1))
    return array


def same_columns(features: ArrayLike, training: ArrayLike) -> Array:
    features = np.asarray(features, float)
    if features.shape[1:] != np.shape(training)[1:]:
        message = _(
            "features has shape {features} and training has shape {training}; they need the same "
            "columns."
        )
        raise ValueError(message.format(features=features.shape, training=np.shape(training)))
    return features


def bias_and_weights(theta: ArrayLike, training: ArrayLike) -> Array:
    theta = np.asarray(theta, float)
    if len(theta) != 1 + np.prod(np.shape(training)[1:]):
        message = _(
            "theta has shape {theta} and training has shape {training}; theta needs one row for "
            "the bias and one for each column."
        )
        raise ValueError(message.format(theta=theta.shape, training=np.shape(training)))
    return theta


def split(m: int, validation: float, test: float, stratify: ArrayLike | None) -> None:
    count("m", m)
    if not (0 <= validation <= 1 and 0 <= test <= 1):
        message = _("Shares lie between 0 and 1, but validation={validation!r} and test={test!r}.")
        raise ValueError(message.format(validation=validation, test=test))
    if round(m * test) + round(m * validation) >= m:
        message = _(
            "validation={validation!r} and test={test!r} leave none of the {m} rows for training."
        )
        raise ValueError(message.format(validation=validation, test=test, m=m))
    if stratify is not None and np.shape(stratify) != (m,):
        message = _("stratify must have shape ({m},), but has shape {shape}.")
        raise ValueError(message.format(m=m, shape=np.shape(stratify)))


def examples(X: ArrayLike, y: ArrayLike, part: str = "") -> tuple[Array, Array]:
    """`X` as floats, and `y` too, unless it holds whole numbers, which may be labels."""
    X, y = finite(f"{part}X", X), np.asarray(y)
    y = y.astype(np.int64) if y.dtype.kind in "biu" else finite(f"{part}y", y)
    if X.shape[:1] != y.shape[:1] or not X.ndim or not len(X):
        message = _(
            "The {part}X has shape {X} and the {part}y has shape {y}; they need the same number "
            "of rows, and at least one."
        )
        raise ValueError(message.format(part=part, X=X.shape, y=y.shape))
    return np.ascontiguousarray(X), y


def problem(
    loss: Callable, gradient: Callable, start: ArrayLike, X: ArrayLike, y: ArrayLike
) -> tuple[Array, Array, Array]:
    theta = finite("start", start).copy()
    X, y = examples(X, y)
    value, g = loss(theta, X, y), gradient(theta, X, y)
    if value is None or np.ndim(value) != 0 or not np.isfinite(value):
        message = _("The loss must be one finite number, but at the start it is {value}.")
        raise ValueError(message.format(value=value))
    if not isinstance(g, np.ndarray | np.floating):
        message = _("The gradient must be a NumPy array, not {kind}.")
        raise ValueError(message.format(kind=type(g).__name__))
    if g.shape != theta.shape:
        message = _(
            "The gradient has shape {gradient} but theta has shape {theta} (X is {X} and y is "
            "{y}). The gradient must have theta's shape."
        )
        raise ValueError(message.format(gradient=g.shape, theta=theta.shape, X=X.shape, y=y.shape))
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
        message = _("learning_rate must be a positive number, not {value!r}.")
        raise ValueError(message.format(value=value))
