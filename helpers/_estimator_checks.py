"""scikit-learn's validation, with errors that name the column or setting at fault."""

import warnings
from collections.abc import Mapping
from copy import copy
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from helpers import _checks
from helpers._checks import Array
from helpers._course import _
from helpers.autotune import Examples

MOST_CLASSES = 1000
SETTINGS: dict[str, tuple] = {  # special values, kind of number, bounds, and which is included
    "learning_rate": (["auto"], Real, 0, np.inf, "neither"),
    "batch_size": ([None], Integral, 1, np.inf, "left"),
    "momentum": (["auto"], Real, 0, 1, "left"),
    "l2": (["auto"], Real, 0, np.inf, "left"),
    "max_epochs": (["auto"], Integral, 1, np.inf, "left"),
    "tol": (["auto", None], Real, 0, np.inf, "left"),
    "patience": ([None], Integral, 1, np.inf, "left"),
    "random_state": ([None], Integral, 0, np.inf, "left"),
}


def fit_arguments(
    estimator: BaseEstimator, X: Any, y: Any, X_val: Any, y_val: Any, sample_weight: Any
) -> tuple[Examples, Examples | None]:
    """The training rows, with weights that average 1, and the validation rows if there are any."""
    for name, (special, kind, low, high, included) in SETTINGS.items():
        value = getattr(estimator, name)
        if value in special:
            continue
        try:
            check_scalar(value, name, kind, min_val=low, max_val=high, include_boundaries=included)
        except (TypeError, ValueError) as error:
            message = _("{name} cannot be {value!r}. scikit-learn says: {error}")
            raise type(error)(message.format(name=name, value=value, error=error)) from None
        _checks.not_negative(name, value)  # check_scalar lets NaN through
    check_scalar(estimator.standardize, "standardize", (bool, np.bool_))
    if (X_val is None) != (y_val is None):
        raise ValueError(_("Early stopping needs both X_val and y_val, but only one was given."))
    estimator = copy(estimator)  # scikit-learn's validation writes on the estimator
    training = _examples(estimator, X, y, "")
    if sample_weight is not None:
        weights = _checks.finite("sample_weight", sample_weight)
        if weights.shape != training.y.shape or weights.min() < 0 or not weights.any():
            raise ValueError(
                _("sample_weight needs a weight for each row: none < 0, not all zero.")
            )
        used = weights > 0
        training = Examples(
            training.X[used], training.y[used], weights[used] / weights[used].mean()
        )
    return training, None if X_val is None else _examples(estimator, X_val, y_val, "_val")


def features(estimator: BaseEstimator, X: Any, name: str = "X", **options: Any) -> Any:
    """`validate_data`, giving finite floats."""
    _refuse_dates(X, name)
    try:
        return validate_data(estimator, X, dtype=np.float64, **options)
    except (TypeError, ValueError) as error:
        if fault := _faulty_column(X, name):
            kind = ValueError if isinstance(X, pd.DataFrame) else type(error)
            raise kind(fault) from error
        raise


def is_float32(X: Any, n: int) -> Array:
    """For each of the `n` columns, whether it came as float32, rounded to about 7 digits."""
    if isinstance(X, pd.DataFrame):
        return np.array([str(kind).lower() == "float32" for kind in X.dtypes])
    return np.full(n, getattr(X, "dtype", None) == np.float32)


def classes(training: Examples, held_out: Examples | None) -> Array:
    """The sorted labels, if they look like classes."""
    found, m = np.unique(training.y), len(training.y)
    with warnings.catch_warnings(action="ignore"):  # it warns of the ids that we refuse below
        if found.dtype != object:  # any other kind of object can be a label
            check_classification_targets(found)
    if len(found) < 2:
        message = _("y holds only one class, {label}; at least two are needed.")
        raise ValueError(message.format(label=found[0]))
    if len(found) > min(max(m / 2, 20), MOST_CLASSES):
        message = _(
            "y has {count} different labels in {m} rows, so it looks like an id, a name or a "
            "measurement. Classes must repeat, and there can be at most {most}."
        )
        raise ValueError(message.format(count=len(found), m=m, most=MOST_CLASSES))
    if held_out and (unseen := held_out.y[~np.isin(held_out.y, found)].tolist()):
        message = _("y_val holds the label {label!r}, which no training row has.")
        raise ValueError(message.format(label=unseen[0]))
    return found


def class_weights(setting: Any, found: Array, training: Examples) -> Array:
    """The weight of each class, in the order of `found`."""
    if isinstance(setting, str) and setting == "balanced":
        totals = np.bincount(np.searchsorted(found, training.y), training.weights)
        return totals.mean() / totals
    if setting is None:
        return np.ones(len(found))
    if not isinstance(setting, Mapping):
        message = _('class_weight must be None, "balanced" or a dict, not {setting!r}.')
        raise ValueError(message.format(setting=setting))
    labels = found.tolist()
    strays = [label for label in setting if label not in labels]
    if strays and not set(labels) <= set(setting):  # a fold may simply lack a class
        message = _("class_weight names {strays}, but the classes are {labels}.")
        raise ValueError(message.format(strays=strays, labels=labels))
    weights = [setting.get(label, 1.0) for label in labels]
    _checks.not_negative("class_weight", weights)
    _checks.positive("max(class_weight)", max(weights))
    return np.array(weights, float)


def warn_if_unfinished(estimator: BaseEstimator) -> None:
    run, name = estimator.run_, type(estimator).__name__
    if run.kept_epoch == 0 < run.epochs:
        message = _(
            "{name} has learned nothing: no epoch beat the start on the validation rows. Check "
            "the learning rate, and that X_val was prepared just as X was. In a Pipeline, that "
            'needs transform_input=["X_val"].'
        )
    elif run.stopped == "out of epochs" and estimator.tol is not None:
        message = _(
            "{name} had not converged after {epochs} epochs, so its coefficients may be far "
            "from the best. Put learning_rate, batch_size, momentum and standardize back to "
            "their defaults, or raise max_epochs or l2."
        )
    else:
        return
    warnings.warn(message.format(name=name, epochs=run.epochs), ConvergenceWarning, stacklevel=3)


def _examples(estimator: BaseEstimator, X: Any, y: Any, part: str) -> Examples:
    name = "y" + part
    if getattr(y, "name", None) is not None:
        name += f" ({y.name!r})"
    # As objects, or NumPy would turn the NaN in a list of words into the word "nan".
    values = np.asarray(y, object if isinstance(y, list | tuple) else None)
    if y is not None and (gaps := np.sum(pd.isna(values))):
        message = _("The target {name} has {gaps} missing (NaN) values. Drop those rows.")
        raise ValueError(message.format(name=name, gaps=gaps))
    if values.dtype == object and len({isinstance(v, str) for v in values.flat}) > 1:
        message = _("The target {name} mixes text with other values. Use one kind.")
        raise ValueError(message.format(name=name))
    if isinstance(y, pd.Series) and y.dtype.kind not in "fmM":  # pandas' own types become plain
        y = y.astype(object).infer_objects().to_numpy()
    X, y = features(estimator, X, "X" + part, y=y, reset=not part)
    if not is_classifier(estimator):
        try:
            _refuse_dates(y, name)
            y = check_array(y, dtype=np.float64, ensure_2d=False)
        except (TypeError, ValueError) as error:
            message = _(
                "The target {name} must hold numbers; for classes, use SoftmaxClassifier. ({error})"
            )
            raise ValueError(message.format(name=name, error=error)) from error
    return Examples(X, y, np.ones(len(y)))


def _refuse_dates(values: Any, name: str) -> None:
    """They would be read as ticks of whatever unit they happen to be stored in."""
    if isinstance(values, pd.DataFrame):
        kinds = {_column(label, name): dtype.kind for label, dtype in values.dtypes.items()}
    else:
        kinds = {name: values.dtype.kind} if isinstance(values, np.ndarray) else {}
    for what, kind in kinds.items():
        if kind in "mM":
            message = _("{what} holds dates or durations. Turn them into numbers first.")
            raise ValueError(message.format(what=what))


def _faulty_column(X: Any, name: str) -> str | None:
    if not isinstance(X, pd.DataFrame | np.ndarray | list) or np.ndim(X) != 2 or not len(X):
        return None
    for label, column in pd.DataFrame(X).items():
        what = _column(label, name)
        if gaps := column.isna().sum():
            message = _("{what} has {gaps} missing (NaN) values. Drop or fill those rows.")
            return message.format(what=what, gaps=gaps)
        try:
            check_array(column.to_numpy(), dtype=np.float64, ensure_2d=False)
        except (TypeError, ValueError) as error:
            return _("{what} must hold finite numbers only: {error}").format(what=what, error=error)
    return None


def _column(label: object, name: str) -> str:
    return _("Column {label!r} of {name}").format(label=label, name=name)
