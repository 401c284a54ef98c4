"""scikit-learn estimators over `descend`. They take raw features, without the column of ones."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from helpers import _estimator_checks as checks
from helpers._checks import Array
from helpers.autotune import ClassProblem, LineProblem, Rows, Units, Valley
from helpers.data import mean_and_std, one_hot
from helpers.descent import Run
from helpers.models import softmax

Auto = Literal["auto"]


@dataclass(kw_only=True, repr=False, eq=False)
class _DescentEstimator(BaseEstimator):
    """What the two estimators share: the settings, and the choice of units to descend in."""

    learning_rate: float | Auto = "auto"
    batch_size: int | None = None
    momentum: float | Auto = "auto"
    l2: float = 0.0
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
        draft = copy(self)  # so that a fit which fails, or is interrupted, changes nothing
        training, held_out = checks.fit_arguments(draft, X, y, X_val, y_val, sample_weight)
        valley = Valley(training, checks.precision(X), self.l2, l2_on_raw=not self.standardize)
        draft._fit(valley, training, held_out)
        self.__dict__ = draft.__dict__
        checks.warn_if_unfinished(self)
        return self

    def _train(
        self, kind: type[LineProblem | ClassProblem], valley: Valley, *rows: Any, shift: Any = 0.0
    ) -> None:
        def run_in(units: Units, **changes: Any) -> Run:
            return kind(valley, units, self.l2, *rows).solve(self.get_params() | changes)

        if not self.standardize or self.learning_rate != "auto":
            run = run_in("standardised" if self.standardize else "raw")
        else:
            run = run_in("whitened", patience=None)
            path = np.array([valley.unwhiten(theta) for theta in run.path])
            run = replace(run, theta=valley.unwhiten(run.theta), path=path)
            if len(run.validation_losses) and self.patience:
                # Whitening learns the signal and the noise together, so there is no good moment
                # to stop. Stop early without it, and keep whichever model does better.
                epochs = 2_000 if self.max_epochs == "auto" else self.max_epochs
                early = run_in("standardised", max_epochs=epochs)
                if early.validation_losses.min() < run.validation_losses[-1]:
                    capped = early.stopped == "out of epochs" and self.max_epochs == "auto"
                    run = replace(early, stopped="early stopping") if capped else early
        bias, weights = run.theta[0] + shift, run.theta[1:].T
        if self.standardize:
            weights = weights / valley.std
            bias = bias - weights @ valley.mean
        self.intercept_, self.coef_, self.run_, self.n_iter_ = bias, weights, run, run.epochs

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        return checks.features(self, X, reset=False) @ self.coef_.T + self.intercept_


class LinearRegressor(RegressorMixin, _DescentEstimator):
    """Least squares, or ridge regression if `l2` is above 0, by gradient descent."""

    def _fit(self, valley: Valley, training: Rows, held_out: Rows | None) -> None:
        shift = mean_and_std(training.y, training.weights)[0] if self.standardize else 0.0
        centred = [rows and rows._replace(y=rows.y - shift) for rows in (training, held_out)]
        self._train(LineProblem, valley, *centred, shift=shift)

    def predict(self, X: ArrayLike) -> Array:
        """The fitted value for each row."""
        return self._scores(X)


@dataclass(kw_only=True, repr=False, eq=False)
class SoftmaxClassifier(ClassifierMixin, _DescentEstimator):
    """Softmax regression by gradient descent, on labels of any kind.

    A little L2 is on by default: without it, classes that can be separated have no optimum.
    """

    l2: float = 1e-3
    class_weight: Mapping | Literal["balanced"] | None = None

    def _fit(self, valley: Valley, training: Rows, held_out: Rows | None) -> None:
        self.classes_ = classes = checks.classes(training, held_out)
        importance = checks.class_weights(self.class_weight, classes, training)

        def encoded(rows: Rows) -> Rows:
            Y = one_hot(np.searchsorted(classes, rows.y), len(classes))
            return Rows(rows.X, Y, rows.weights * (Y @ importance))

        self._train(ClassProblem, valley, encoded(training), held_out and encoded(held_out))

    def predict_proba(self, X: ArrayLike) -> Array:
        """For each row, the probability of each class in `classes_`."""
        return softmax(self._scores(X))

    def predict(self, X: ArrayLike) -> Array:
        """The most probable label for each row."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]
