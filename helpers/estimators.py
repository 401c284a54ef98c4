"""scikit-learn estimators over `descend`. They take raw features, without the column of ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers import _estimator_checks as checks
from helpers._checks import Array
from helpers.autotune import ClassProblem, Examples, LineProblem, Problem, Units, Whitening
from helpers.data import mean_and_std, one_hot
from helpers.models import softmax
from helpers.run import Run

Auto = Literal["auto"]


@dataclass(kw_only=True, repr=False, eq=False)
class _DescentEstimator(BaseEstimator):
    """What the two estimators share: the settings, and the choice of units to descend in."""

    learning_rate: float | Auto = "auto"
    batch_size: int | None = None
    momentum: float | Auto = "auto"
    l2: float | Auto = 0.0
    max_epochs: int | Auto = "auto"
    tol: float | Auto | None = "auto"
    patience: int | None = 50
    standardize: bool = True
    random_state: int | None = 0

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_val: ArrayLike | None = None,
        y_val: Any = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Fit to `X` and `y`. Given validation rows, keep the model that does best on them."""
        # Nothing is stored until training has succeeded, so a failed fit changes nothing.
        training, held_out = checks.fit_arguments(self, X, y, X_val, y_val, sample_weight)
        rows = len(training.X) if sample_weight is None else np.asarray(sample_weight, float).sum()
        l2 = min(0.001, 1 / rows) if self.l2 == "auto" else self.l2
        float32 = checks.is_float32(X, training.X.shape[1])
        whitening = Whitening(training, float32, l2, l2_on_raw=not self.standardize)
        self._fit(whitening, training, held_out)
        self.l2_ = l2
        validate_data(self, X, skip_check_array=True)  # stores the features' number and names
        checks.warn_if_unfinished(self)
        return self

    def _train(
        self,
        kind: type[Problem],
        whitening: Whitening,
        training: Examples,
        held_out: Examples | None,
    ) -> Run:
        """Descend in the units that suit the settings."""

        def run_in(units: Units, **changes: Any) -> Run:
            problem = kind(whitening, units, training, held_out)
            return problem.solve(self.get_params() | changes)

        if not self.standardize:
            return run_in("raw")
        if self.learning_rate != "auto":
            return run_in("standardised")
        run = run_in("whitened", patience=None)
        path = np.array([whitening.undo(theta) for theta in run.path])
        run = replace(run, theta=whitening.undo(run.theta), path=path)
        if held_out is None or self.patience is None:
            return run

        # Whitening learns the signal and the noise together, so there is no good moment to stop.
        # Stop early without it, and keep whichever model does better.
        automatic = self.max_epochs == "auto"
        early = run_in("standardised", max_epochs=2_000 if automatic else self.max_epochs)
        if automatic and early.stopped == "out of epochs":  # that limit was our own choice
            early = replace(early, stopped="early stopping")
        return early if early.validation_losses.min() < run.validation_losses[-1] else run

    def _store(self, run: Run, whitening: Whitening, target_mean: Array | float = 0.0) -> None:
        """Keep the run, and its parameters in the data's own units."""
        bias, weights = run.theta[0] + target_mean, run.theta[1:].T
        if self.standardize:
            weights = weights / whitening.std
            bias = bias - weights @ whitening.mean
        self.intercept_, self.coef_, self.run_, self.n_iter_ = bias, weights, run, run.epochs

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        return checks.features(self, X, reset=False) @ self.coef_.T + self.intercept_


class LinearRegressor(RegressorMixin, _DescentEstimator):
    """Least squares, or ridge regression if `l2` is above 0, by gradient descent."""

    def _fit(self, whitening: Whitening, training: Examples, held_out: Examples | None) -> None:
        mean = mean_and_std(training.y, training.weights)[0] if self.standardize else 0.0
        training = Examples(training.X, training.y - mean, training.weights)
        if held_out is not None:
            held_out = Examples(held_out.X, held_out.y - mean, held_out.weights)
        self._store(self._train(LineProblem, whitening, training, held_out), whitening, mean)

    def predict(self, X: ArrayLike) -> Array:
        """The fitted value for each row."""
        return self._scores(X)


@dataclass(kw_only=True, repr=False, eq=False)
class SoftmaxClassifier(ClassifierMixin, _DescentEstimator):
    """Softmax regression by gradient descent, on labels of any kind.

    A little L2 is on by default: without it, classes that can be separated have no optimum.
    "auto" is the smaller of 0.001 and 1 / rows, so that more data is trusted more.
    """

    l2: float | Auto = "auto"
    class_weight: Mapping | Literal["balanced"] | None = None

    def _fit(self, whitening: Whitening, training: Examples, held_out: Examples | None) -> None:
        classes = checks.classes(training, held_out)
        importance = checks.class_weights(self.class_weight, classes, training)

        def encoded(examples: Examples) -> Examples:
            Y = one_hot(np.searchsorted(classes, examples.y), len(classes))
            return Examples(examples.X, Y, examples.weights * (Y @ importance))

        if held_out is not None:
            held_out = encoded(held_out)
        self._store(self._train(ClassProblem, whitening, encoded(training), held_out), whitening)
        self.classes_ = classes

    def predict_proba(self, X: ArrayLike) -> Array:
        """For each row, the probability of each class in `classes_`."""
        return softmax(self._scores(X))

    def predict(self, X: ArrayLike) -> Array:
        """The most probable label for each row."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]
