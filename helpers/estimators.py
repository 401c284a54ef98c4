"""scikit-learn estimators over `descend`. They take raw features, without the column of ones."""

import warnings
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from helpers.arrays import Array
from helpers.autotune import Bowl, RestartingNesterov, line_bowl, softmax_bowl
from helpers.data import add_bias
from helpers.descent import descend
from helpers.estimator_inputs import check_settings, checked_features, checked_rows
from helpers.linear import half_mse, half_mse_gradient
from helpers.multiclass import cross_entropy, cross_entropy_gradient, one_hot, softmax
from helpers.record import DivergenceError, Run
from helpers.scaling import mean_and_spread, original_units, standardize
from helpers.stopping import is_flat
from helpers.updates import Momentum, Update, plain_step

Auto = Literal["auto"]
Rows = tuple[Array, Array]


class _DescentEstimator(BaseEstimator):
    """What the two estimators share: the settings, and turning them into those of `descend`."""

    def __init__(
        self,
        *,
        learning_rate: float | Auto = "auto",
        batch_size: int | None = None,
        momentum: float | Auto = "auto",
        l2: float = 0.0,
        max_epochs: int | Auto = "auto",
        tol: float | Auto | None = "auto",
        patience: int | None = 50,
        standardize: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.momentum = momentum
        self.l2 = l2
        self.max_epochs = max_epochs
        self.tol = tol
        self.patience = patience
        self.standardize = standardize
        self.random_state = random_state

    def _read(self, X: Any, y: Any, X_val: Any, y_val: Any) -> tuple[Rows, Rows | None]:
        check_settings(self.get_params())
        if (X_val is None) != (y_val is None):
            raise ValueError("Early stopping needs both X_val and y_val, but only one was given.")
        training = checked_rows(self, X, y)
        return training, None if X_val is None else checked_rows(self, X_val, y_val, "_val")

    def _inputs(self, features: Array, training: Array) -> Array:
        return add_bias(standardize(features, training) if self.standardize else features)

    def _settings(self, X: Array, bowl: Bowl, tight: float, unit: float, growth: float) -> dict:
        """Settle every "auto". `tight` is the default tolerance, in gradients of size `unit`."""
        batch_size = min(self.batch_size or len(X), len(X))
        in_batches = batch_size < len(X)
        beta = 0.0 if self.momentum == "auto" else self.momentum

        rate: Any = self.learning_rate
        if rate == "auto":
            rate = bowl.batch_rate(len(X), batch_size, beta) if in_batches else 1 / bowl.steepest

        update: Update = Momentum(beta) if beta else plain_step
        if self.momentum == "auto" and not in_batches:
            update = RestartingNesterov(growth if self.learning_rate == "auto" else 1.0)

        tol = (tight if self.tol == "auto" else self.tol or 0.0) * unit
        mean, spread = (0.0, 1.0) if self.standardize else mean_and_spread(X[:, 1:])
        roughly = in_batches and self.tol == "auto"

        def converged(gradient: Array, loss: float) -> bool:
            if roughly and (bowl.within_one_percent(gradient, loss) or loss < 1e-16 * unit**2):
                return True
            if not is_flat(gradient[:1], tol):
                return False
            # The weights' slopes as they would be on standardised features, where tol has meaning.
            return is_flat((gradient[1:].T - gradient[:1].T * mean) / spread, tol)

        most_epochs = 2_000 if in_batches else 100_000
        return {
            "learning_rate": rate,
            "batch_size": batch_size,
            "update": update,
            "max_epochs": most_epochs if self.max_epochs == "auto" else self.max_epochs,
            "tol": None if self.tol is None else converged,
            "l2": self.l2,
            "patience": self.patience,
            "seed": self.random_state,
        }

    def _keep(self, run: Run, training: Array, shift: Array | float = 0.0) -> Self:
        theta = original_units(run.theta, training) if self.standardize else run.theta
        self.intercept_, self.coef_ = theta[0] + shift, theta[1:].T
        self.run_, self.n_iter_ = run, run.epochs
        if run.kept_epoch == 0 < run.epochs:
            warnings.warn(
                f"{type(self).__name__} has learned nothing: no epoch beat the start on the "
                "validation rows. Check the learning rate, and that X_val was prepared just as X "
                "was (a Pipeline does not transform it).",
                ConvergenceWarning,
                stacklevel=3,
            )
        elif run.stopped == "out of epochs" and self.tol is not None:
            warnings.warn(
                f"{type(self).__name__} had not converged after {run.epochs} epochs, so its "
                "coefficients may be far from the best. Put learning_rate, batch_size, momentum "
                "and standardize back to their defaults, or raise max_epochs. If some columns "
                "nearly repeat others, drop them or raise l2.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return self

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        return checked_features(self, X, reset=False) @ self.coef_.T + self.intercept_


class LinearRegressor(RegressorMixin, _DescentEstimator):
    """Least squares, or ridge regression if `l2` is above 0, by gradient descent."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, X_val: ArrayLike | None = None, y_val: Any = None
    ) -> Self:
        """Fit to `X` and `y`. Given validation rows, stop early and keep the best epoch."""
        (features, target), held_out = self._read(X, y, X_val, y_val)
        inputs = self._inputs(features, features)
        mean, spread = mean_and_spread(target)
        shift = mean if self.standardize else 0.0
        if held_out:
            held_out = self._inputs(held_out[0], features), held_out[1] - shift
        bowl = line_bowl(inputs, self.l2, self.standardize)
        settings = self._settings(inputs, bowl, tight=1e-12, unit=float(spread), growth=1.0)
        problem = np.zeros(inputs.shape[1]), inputs, target - shift
        try:
            run = descend(half_mse, half_mse_gradient, *problem, validation=held_out, **settings)
        except DivergenceError as error:
            run = error.run
        self._refuse_unstable(run, bowl, settings["batch_size"] < len(inputs))
        return self._keep(run, features, shift)

    def predict(self, X: ArrayLike) -> Array:
        """The fitted value for each row."""
        return self._scores(X)

    def _refuse_unstable(self, run: Run, bowl: Bowl, in_batches: bool) -> None:
        """The limit is known here, so divergence too slow to show in the loss is caught too."""
        limit = 2 * (1 + (0.0 if self.momentum == "auto" else self.momentum)) / bowl.steepest
        too_fast = self.learning_rate != "auto" and self.learning_rate > limit
        if run.stopped == "diverged" or too_fast and run.stopped != "converged":
            raise DivergenceError(
                f"Training diverges at learning_rate={self.learning_rate}. The largest stable "
                f"rate for these data is about {limit:.2g} ({limit:.6g})"
                + (" using all rows, and less in small batches" if in_batches else "")
                + '. Choose a lower one, or learning_rate="auto" with standardize=True.',
                replace(run, stopped="diverged"),
            )


class SoftmaxClassifier(ClassifierMixin, _DescentEstimator):
    """Softmax regression by gradient descent, on labels of any kind.

    A little L2 is on by default: without it, classes that can be separated have no optimum.
    """

    def __init__(
        self,
        *,
        learning_rate: float | Auto = "auto",
        batch_size: int | None = None,
        momentum: float | Auto = "auto",
        l2: float = 1e-3,
        max_epochs: int | Auto = "auto",
        tol: float | Auto | None = "auto",
        patience: int | None = 50,
        standardize: bool = True,
        random_state: int | None = 0,
    ) -> None:
        super().__init__(
            learning_rate=learning_rate,
            batch_size=batch_size,
            momentum=momentum,
            l2=l2,
            max_epochs=max_epochs,
            tol=tol,
            patience=patience,
            standardize=standardize,
            random_state=random_state,
        )

    def fit(
        self, X: ArrayLike, y: ArrayLike, X_val: ArrayLike | None = None, y_val: Any = None
    ) -> Self:
        """Fit to `X` and `y`. Given validation rows, stop early and keep the best epoch."""
        (features, labels), held_out = self._read(X, y, X_val, y_val)
        if labels.dtype != object:  # any other kind of object can be a label
            check_classification_targets(labels)
        classes = np.unique(labels)
        if len(classes) < 2:
            raise ValueError(f"y holds only one class, {classes[0]}; at least two are needed.")
        inputs, Y = self._inputs(features, features), _encode(labels, classes)
        if held_out:
            held_out = self._inputs(held_out[0], features), _encode(held_out[1], classes)
        bowl = softmax_bowl(inputs, Y, self.l2)
        settings = self._settings(inputs, bowl, tight=1e-8, unit=1.0, growth=1.2)
        problem = np.zeros((inputs.shape[1], len(classes))), inputs, Y
        run = descend(
            cross_entropy, cross_entropy_gradient, *problem, validation=held_out, **settings
        )
        self.classes_ = classes
        return self._keep(run, features)

    def predict_proba(self, X: ArrayLike) -> Array:
        """For each row, the probability of each class in `classes_`."""
        return softmax(self._scores(X))

    def predict(self, X: ArrayLike) -> Array:
        """The most probable label for each row."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]


def _encode(labels: Array, classes: Array) -> Array:
    if unseen := labels[~np.isin(labels, classes)].tolist():
        raise ValueError(f"y_val holds the label {unseen[0]!r}, which no training row has.")
    return one_hot(np.searchsorted(classes, labels), len(classes))
