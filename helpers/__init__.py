"""The code behind the gradient descent course.

Four files are the course: `models.py`, `updates.py`, `descent.py` and `data.py`. They need only
NumPy. Everything else is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers._checks import Array
from helpers._course import course_file
from helpers.data import add_bias, one_hot, original_units, split_rows, standardize
from helpers.descent import descend, early_stop, minibatches
from helpers.divergence import DivergenceError
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    curvatures,
    half_mse,
    half_mse_gradient,
    numerical_gradient,
    softmax,
    stable_rate,
)
from helpers.run import Run
from helpers.updates import Adam, Momentum, Nesterov, decay

if TYPE_CHECKING:
    from helpers.estimators import LinearRegressor, SoftmaxClassifier
    from helpers.exercises import check, fetch_solutions

__all__ = [
    "Adam",
    "Array",
    "DivergenceError",
    "LinearRegressor",
    "Momentum",
    "Nesterov",
    "Run",
    "SoftmaxClassifier",
    "add_bias",
    "check",
    "course_file",
    "cross_entropy",
    "cross_entropy_gradient",
    "curvatures",
    "decay",
    "descend",
    "early_stop",
    "fetch_solutions",
    "half_mse",
    "half_mse_gradient",
    "minibatches",
    "numerical_gradient",
    "one_hot",
    "original_units",
    "softmax",
    "split_rows",
    "stable_rate",
    "standardize",
]
_HOMES = {
    "LinearRegressor": "estimators",
    "SoftmaxClassifier": "estimators",
    "check": "exercises",
    "fetch_solutions": "exercises",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"helpers.{_HOMES[name]}"), name)
    if name in ("autodiff", "autotune", "estimators", "exercises", "plots", "tables", "widgets"):
        return import_module(f"helpers.{name}")
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
