"""Standardising features, and translating the fitted parameters back."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array, finite


def mean_and_spread(training: ArrayLike) -> tuple[Array, Array]:
    """Each column's mean and standard deviation. A constant column is given a spread of 1."""
    training = finite("training", training)
    if not training.size:
        raise ValueError(f"There is nothing to measure: training has shape {training.shape}.")
    offsets = training - training[0]  # exactly 0 in a constant column, however large its value
    reach = np.abs(offsets).max(axis=0) + 1e-300  # squared in these units, nothing overflows
    mean, spread = training[0] + offsets.mean(axis=0), reach * (offsets / reach).std(axis=0)
    varies = spread > 1e-13 * np.abs(mean)  # by more than rounding, as 0.1 + 0.2 does from 0.3
    return mean, np.where(varies, spread, 1.0)


def standardize(features: ArrayLike, training: ArrayLike) -> Array:
    """Shift and scale `features` by the mean and spread of the `training` rows.

    Neither has a column of ones: add that afterwards.
    """
    features = np.asarray(features, dtype=float)
    mean, spread = mean_and_spread(training)
    if features.shape[1:] != mean.shape:
        raise ValueError(
            f"features has shape {features.shape} and training has shape {np.shape(training)}; "
            "they need the same columns."
        )
    return (features - mean) / spread


def original_units(theta: ArrayLike, training: ArrayLike) -> Array:
    """Parameters fitted to standardised features, rewritten to apply to the raw ones."""
    theta = np.asarray(theta, dtype=float)
    mean, spread = np.atleast_1d(*mean_and_spread(training))
    if len(theta) != 1 + len(mean):
        raise ValueError(
            f"theta has shape {theta.shape} and training has shape {np.shape(training)}; "
            "theta needs one row for the bias and one for each column."
        )
    weights = (theta[1:].T / spread).T
    return np.concatenate([[theta[0] - mean @ weights], weights])
