"""The tasks in lesson 09."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array


def bias_and_variance(fits: Array, mean_fit: Array, true_values: Array) -> tuple[float, float]:
    return np.mean((mean_fit - true_values) ** 2), np.mean((fits - mean_fit) ** 2)


BIAS_AND_VARIANCE = Exercise(
    "bias_and_variance",
    bias_and_variance,
    [
        {
            "fits": np.array(fits),
            "mean_fit": np.array(fits).mean(axis=0),
            "true_values": np.array(true),
        }
        for fits, true in [
            ([[1.0, 5], [3, -1]], [2.0, 4]),
            ([[-1.0, -4, 0], [-3, -4, -9]], [-5.0, -2, 0]),
            ([[900.0, 0], [-300, 0], [0, 0], [2.5, 0]], [0.0, 70]),
        ]
    ],
    [
        Mistake(
            lambda fits, mean, true: (np.mean(mean - true) ** 2, np.mean((fits - mean) ** 2)),
            "you square the mean bias, so its signs cancel. Square the bias at each point first.",
            name="averaged before squaring",
        ),
        Mistake(
            lambda fits, mean, true: (np.mean((mean - true) ** 2), np.mean((fits - true) ** 2)),
            "you measure the scatter about the true function. Measure it about the mean fit.",
            name="measured the variance about the true function",
        ),
        Mistake(
            lambda fits, mean, true: (np.mean((mean - true) ** 2), np.var(fits)),
            "you measure the scatter about one overall mean. Each x has its own, in `mean_fit`.",
            name="measured the variance about one overall mean",
        ),
    ],
    parts=("bias_squared", "variance"),
)


def error_on(rows: Array, x: Array, y: Array, degree: int, left_out: Array) -> float:
    model = np.polyfit(np.delete(x, left_out), np.delete(y, left_out), degree)
    return float(np.mean((np.polyval(model, x[rows]) - y[rows]) ** 2))


def cross_validate(x: Array, y: Array, degree: int, folds: list[Array]) -> float:
    return float(np.mean([error_on(fold, x, y, degree, fold) for fold in folds]))


CROSS_VALIDATE = Exercise(
    "cross_validate",
    cross_validate,
    [
        {"x": np.array(x), "y": np.array(y), "degree": degree, "folds": list(np.array(folds))}
        for x, y, degree, folds in [
            ([0.0, 1, 2, 3], [1.0, 3, 2, 8], 0, [[0, 1], [2, 3]]),
            ([-3.0, -1, 0, 2, 2, 5], [-4.0, -9, 0, -1, 3, -7], 1, [[4, 0], [1, 5], [3, 2]]),
            ([1.0, -2, 4, 3, 0], [700.0, 20, -350, 20, 90], 2, [[3], [0], [4], [1], [2]]),
        ]
    ],
    [
        Mistake(
            lambda x, y, d, folds: np.mean([error_on(f, x, y, d, f[:0]) for f in folds]),
            "that is the training error. Leave each fold out of the fit that you test on it.",
            name="trained on the example that is tested",
        ),
        Mistake(
            lambda x, y, d, folds: np.mean(
                [error_on(np.arange(len(y)), x, y, d, f) for f in folds]
            ),
            "you test each fit on all the examples. Test it only on the fold that you left out.",
            name="tested on all the examples",
        ),
    ],
)
