"""scikit-learn's validation, with errors that name the column or setting at fault."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_scalar
from sklearn.utils.validation import validate_data


def validated(estimator: BaseEstimator, X: Any, *y: Any, **options: Any) -> Any:
    """`validate_data`: X as finite floats, and y too if it is given."""
    if gap := _gap_in_target(*y):
        raise ValueError(gap)
    try:
        return validate_data(estimator, X, *y, dtype=np.float64, **options)
    except (TypeError, ValueError) as error:
        if fault := _faulty_column(X):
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
    }
    for name, (special, kind, low, high, included) in rules.items():
        if (value := settings[name]) not in special:
            check_scalar(value, name, kind, min_val=low, max_val=high, include_boundaries=included)
            if np.isnan(value):
                raise ValueError(f"{name} must be a number, not NaN.")
    check_scalar(settings["standardize"], "standardize", (bool, np.bool_))


def _faulty_column(X: Any) -> str | None:
    if not isinstance(X, pd.DataFrame | np.ndarray | list) or np.ndim(X) != 2 or not len(X):
        return None
    for name, column in pd.DataFrame(X).items():
        if gaps := column.isna().sum():
            return f"Column {name!r} has {gaps} missing (NaN) values. Drop or fill those rows."
        if column.dtype.kind in "mM":
            return f"Column {name!r} holds dates or durations. Turn them into numbers first."
        try:
            check_array(column.to_numpy(), dtype=np.float64, ensure_2d=False)
        except (TypeError, ValueError) as error:
            return f"Column {name!r} must hold finite numbers only: {error}"
    return None


def _gap_in_target(y: Any = None) -> str | None:
    if y is None or not (gaps := np.sum(pd.isna(np.asarray(y)))):
        return None
    return f"The target {getattr(y, 'name', 'y')!r} has {gaps} missing (NaN) values."
