"""The code behind the gradient descent course. Start with `linear.py`, then `descent.py`."""

from helpers.arrays import Array
from helpers.batches import minibatches
from helpers.data import add_bias, split_rows
from helpers.descent import descend
from helpers.estimators import LinearRegressor, SoftmaxClassifier
from helpers.exercises import check
from helpers.gradient_check import numerical_gradient
from helpers.linear import curvatures, half_mse, half_mse_gradient, stable_rate
from helpers.multiclass import cross_entropy, cross_entropy_gradient, one_hot, softmax
from helpers.record import DivergenceError, Run
from helpers.scaling import original_units, standardize
from helpers.stopping import early_stop
from helpers.updates import Adam, Momentum, Nesterov, decay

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
    "cross_entropy",
    "cross_entropy_gradient",
    "curvatures",
    "decay",
    "descend",
    "early_stop",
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
