"""Lesson 02's tasks: standardising one feature, and the way back."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import original_units, standardize


def z_scores(x: Array) -> Array:
    return (x - x.mean()) / x.std()


Z_SCORES = Exercise(
    "z_scores",
    z_scores,
    [
        {"x": np.array(x, float)}
        for x in [[1, 5], [-9, -2, -1], [-3, 0, 0, 8], [0.1, 0.4, 0.2], [2000, 90, 7000, 2000, 5]]
    ],
    [
        Mistake(
            lambda x: x - x.mean() / x.std(),
            "only the mean is divided by the standard deviation. Are brackets missing?",
            name="put brackets in the wrong place",
        ),
        Mistake(
            lambda x: (x - x.mean()) / x.var(),
            "you divide by the variance, which is in squared units. What has the feature's units?",
            name="divided by the variance",
        ),
    ],
    forbidden=[standardize],
)


def line_in_x(theta: Array, mean: float, std: float) -> Array:
    a, b = theta
    return np.array([a - b * mean / std, b / std])


LINE_IN_X = Exercise(
    "line_in_x",
    line_in_x,
    [
        {"theta": np.array(theta, float), "mean": mean, "std": std}
        for theta, mean, std in [
            ([7, 4], 3, 2),
            ([-1, -6], -5, 4),
            ([2, -3], 0, 0.5),
            ([5, 0], 8, 3),
            ([0, 90], 2000, 7),
        ]
    ],
    [
        Mistake(
            lambda t, mean, std: np.array([t[0], t[1] / std]),
            "the slope is right, but the intercept must change too.",
            name="left the bias unchanged",
        ),
        Mistake(
            lambda t, mean, std: np.array([t[0] - t[1] * mean, t[1] / std]),
            "you correct the intercept with the old slope. Use the new one.",
            name="corrected the bias with the old weights",
        ),
    ],
    forbidden=[original_units],
)
