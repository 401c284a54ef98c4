"""scikit-learn's validation, with errors that name the column or setting at fault."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import check_array, check_scalar
from sklearn.utils.validation import validate_data

from helpers.arrays import Array


def checked_rows(estimator: BaseEstimator, X: Any, y: Any, part: str = "") -> tuple[Array, Array]:
    """Features and target, for training or with `part="_val"` for validation."""
    name = "y" + part + (f" ({y.name!r})" if getattr(y, "name", None) is not None else "")
    if y is not None and (gaps := np.sum(pd.isna(np.asarray(y)))):
        raise ValueError(f"The target {name} has {gaps} missing (NaN) values. Drop those rows.")
    if isinstance(y, pd.Series) and y.dtype.kind not in "fmM":  # pandas' own types become plain
        y = y.astype(object).infer_objects().to_numpy()
    X, y = checked_features(estimator, X, "X" + part, y=y, reset=not part)
    if is_classifier(estimator):
        return X, y
    try:
        _refuse_dates(y, name)
        return X, check_array(y, dtype=np.float64, ensure_2d=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The target {name} must hold numbers; for classes, use SoftmaxClassifier. ({error})"
        ) from error


def checked_features(estimator: BaseEstimator, X: Any, name: str = "X", **options: Any) -> Any:
    """`validate_data`, giving finite floats."""
    _refuse_dates(X, name)
    try:
        return validate_data(estimator, X, dtype=np.float64, **options)
    except (TypeError, ValueError) as error:
        if fault := _faulty_column(X, name):
            raise (ValueError if isinstance(X, pd.DataFrame) else type(error))(fault) from error
        raise


def check_settings(settings: dict[str, Any]) -> None:
    """Raise for any estimator setting that is of the wrong kind or out of range."""
    # For each: the special values, the kind of number, its bounds, and which bound is included.
    rules: dict[str, tuple] = {
        "learning_rate": (["auto"], Real, 0, np.inf, "neither"),
        "batch_size": ([None], Integral, 1, np.inf, "left"),
        "momentum": (["auto"], Real, 0, 1, "left"),
        "l2": ([], Real, 0, np.inf, "left"),
        "max_epochs": (["auto"], Integral, 1, np.inf, "left"),
        "tol": (["auto", None], Real, 0, np.inf, "left"),
        "patience": ([None], Integral, 1, np.inf, "left"),
        "random_state": ([None], Integral, 0, np.inf, "left"),
    }
    for name, (special, kind, low, high, included) in rules.items():
        if (value := settings[name]) not in special:
            check_scalar(value, name, kind, min_val=low, max_val=high, include_boundaries=included)
            if np.isnan(value):
                raise ValueError(f"{name} must be a number, not NaN.")
    check_scalar(settings["standardize"], "standardize", (bool, np.bool_))


def _refuse_dates(values: Any, name: str) -> None:
    """They would be read as ticks of whatever unit they happen to be stored in."""
    if isinstance(values, pd.DataFrame):
        kinds = {f"Column {column!r} of {name}": t.kind for column, t in values.dtypes.items()}
    else:
        kinds = {name: values.dtype.kind} if isinstance(values, np.ndarray) else {}
    for what, kind in kinds.items():
        if kind in "mM":
            raise ValueError(f"{what} holds dates or durations. Turn them into numbers first.")


def _faulty_column(X: Any, name: str) -> str | None:
    if not isinstance(X, pd.DataFrame | np.ndarray | list) or np.ndim(X) != 2 or not len(X):
        return None
    for label, column in pd.DataFrame(X).items():
        what = f"Column {label!r} of {name}"
        if gaps := column.isna().sum():
            return f"{what} has {gaps} missing (NaN) values. Drop or fill those rows."
        try:
            check_array(column.to_numpy(), dtype=np.float64, ensure_2d=False)
        except (TypeError, ValueError) as error:
            return f"{what} must hold finite numbers only: {error}"
    return None
