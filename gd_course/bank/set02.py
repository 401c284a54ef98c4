"""Lesson 02 and its problem set: the stable learning rate and feature scaling."""

import numpy as np

from gd_course.bank.common import cases, short_numbers
from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array
from helpers.data import add_bias, mean_and_std, original_units, standardize
from helpers.models import curvatures, stable_rate

numbers = short_numbers(seed=2)

STABLE_RATE = Exercise(
    "stable_rate",
    stable_rate,
    cases(
        "X",
        *[(add_bias(x),) for x in ([-2, 2], [-1, -2, -6], [0, 0, 0], [0.1, 0.3], [100, 300])],
        *[(add_bias(numbers(m, n)),) for m, n in [(7, 3), (12, 0), (137, 4)]],
    ),
    [
        Mistake(
            lambda X: 2 / curvatures(X)[0],
            "you use the Hessian's smallest eigenvalue. Which direction diverges first?",
            name="used the smallest eigenvalue",
        ),
        Mistake(
            lambda X: curvatures(X)[-1],
            "that is the largest eigenvalue itself. What learning rate does it allow?",
            name="returned the eigenvalue",
        ),
        Mistake(
            lambda X: 2 / np.max(X.T @ X / len(X)),
            "you use the largest entry of the Hessian. Its curvatures are its eigenvalues.",
            name="used the largest entry of the Hessian",
        ),
        Mistake(
            lambda X: 2 / curvatures(X).sum(),
            "you use the sum of the eigenvalues. Only the largest one sets the limit.",
            name="used the trace of the Hessian",
        ),
        Mistake(
            lambda X: stable_rate(X) / len(X),
            "you use the eigenvalues of XᵀX. The loss is a mean, so what is its Hessian?",
            name="did not divide the Hessian by m",
        ),
    ],
    forbidden=[stable_rate],
)


def only_some_are_huge(got: Array, want: Array) -> bool:
    """Huge, but not the 1.8e308 that `np.nan_to_num` puts in place of infinity."""
    wrong = np.abs(got[~np.isclose(got, want, rtol=1e-3)])
    return wrong.size > 0 and bool(np.all((1e4 < wrong) & (wrong < 1e100)))


STANDARDIZE = Exercise(
    "standardize",
    standardize,
    cases(
        "features training",
        ([[4, 10], [0, 2], [5, 14]], [[1, 2], [3, 10], [1, 10], [3, 2]]),
        (np.array([[-3, -10]]), np.array([[-1, -20], [-2, -50], [-6, -60]])),
        (numbers(2, 3), numbers(5, 3)),
        ([[5, 7], [0, 2]], [[-2, 4], [2, 4]]),
        ([[1, 2, 3, 4]], [[0, 0.1, -4.5, 1], [0, 0.5, -4.5, 1.001]]),
        (1000 * numbers(41, 6), 1000 * numbers(137, 6)),
    ),
    [
        Mistake(
            lambda F, T: standardize(F, F),
            "you measure the mean and standard deviation of `features`. Which examples should "
            "supply them?",
            name="standardised new examples by their own mean",
        ),
        Mistake(
            lambda F, T: (F - T.mean()) / T.std(),
            "you use one mean and one standard deviation for the whole matrix. Each feature "
            "needs its own.",
            name="used one mean for the whole matrix",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.var(axis=0),
            "you divide by the variance, which is in squared units. What has the feature's units?",
            name="divided by the variance",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.std(axis=0, ddof=1),
            "your standard deviation divides by m - 1, and this course divides by m.",
            name="divided by m - 1",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / T.std(axis=0),
            "your function is right until a column is constant. What is its standard deviation, "
            "and what do you do with it?",
            name="divided a constant column by zero",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / (T.std(axis=0) + 1e-8),
            "a constant column is divided by a tiny number, so new values in it become huge. "
            "Replace a standard deviation of 0 by 1.",
            sign=only_some_are_huge,
            name="divided a constant column by a tiny number",
        ),
        Mistake(
            lambda F, T: (F - T.mean(axis=0)) / np.maximum(T.std(axis=0), 1),
            "you replace every standard deviation below 1. Replace only those that are 0.",
            name="replaced small standard deviations",
        ),
        Mistake(
            lambda F, T: standardize(F, T) if T.std(axis=0).all() else F - T.mean(axis=0),
            "one constant column stops all the others from being scaled. Treat each column by "
            "itself.",
            name="let a constant column affect the others",
        ),
        Mistake(
            lambda F, T: np.where(T.std(axis=0) == 0, 0, standardize(F, T)),
            "you set a constant column to 0. Subtract its mean as usual, and divide by 1.",
            name="did not centre a constant column",
        ),
        Mistake(
            lambda F, T: np.where(T.std(axis=0) == 0, F, standardize(F, T)),
            "you leave a constant column as it is. Its mean must still be subtracted.",
            name="did not centre a constant column",
        ),
        Mistake(
            lambda F, T: (F - T.min(axis=0)) / np.ptp(T, axis=0),
            "you scale by the minimum and the range. Standardisation uses the mean and standard "
            "deviation.",
            name="scaled to the unit range",
        ),
    ],
    forbidden=[standardize, mean_and_std],
)


def shrink_factor(X: Array, rate: float) -> float:
    return np.abs(1 - rate * curvatures(X)).max()


SHRINK_FACTOR = Exercise(
    "shrink_factor",
    shrink_factor,
    cases(
        "X rate",
        *[(add_bias([-2, 2]), rate) for rate in (1.0, 0.25, 0.4, 0.45, 0.0)],
        (add_bias([-1, -2, -6]), 0.05),
        (add_bias([0, 0, 0]), 100.0),
        *[(add_bias(numbers(m, n)), rate) for m, n, rate in [(7, 3, 0.1), (137, 4, 0.7)]],
    ),
    [
        Mistake(
            lambda X, rate: abs(1 - rate * curvatures(X).max()),
            "you use only the largest eigenvalue. With a small learning rate, which direction is "
            "slowest?",
            name="used only the largest eigenvalue",
        ),
        Mistake(
            lambda X, rate: np.max(1 - rate * curvatures(X)),
            "your function is right for a small learning rate, where the smallest eigenvalue "
            "decides. But a factor of -0.9 shrinks the error as slowly as 0.9 does. Compare the "
            "absolute values of all the factors.",
            name="overlooked the negative factors",
        ),
        Mistake(
            lambda X, rate: np.abs(1 - rate * curvatures(X)).min(),
            "that is the direction that shrinks fastest. Which one do we have to wait for?",
            name="chose the quickest direction",
        ),
        Mistake(
            lambda X, rate: np.abs(1 - rate * curvatures(X)),
            "you return a factor for each direction. Return one number: the largest absolute "
            "value.",
            name="returned every factor",
        ),
        Mistake(
            lambda X, rate: shrink_factor(X, rate * len(X)),
            "your eigenvalues are {X.shape[0]} times too large. The Hessian is a mean over the "
            "examples.",
            name="summed where they should average",
        ),
        Mistake(
            lambda X, rate: 1 - rate * curvatures(X).max(),
            "that is the factor of the largest eigenvalue alone. Compare the absolute values of "
            "all the factors.",
            name="used only the largest eigenvalue",
        ),
        Mistake(
            lambda X, rate: shrink_factor(X.T @ X / len(X), rate),
            "you give `curvatures` the Hessian. It takes X, and builds the Hessian itself.",
            name="built the Hessian twice",
        ),
        Mistake(
            lambda X, rate: np.abs(1 - rate * curvatures(X)).mean(),
            "you average the factors. In the end, only the slowest direction matters.",
            name="averaged the factors",
        ),
    ],
)


def from_unit_range(theta: Array, low: Array, high: Array) -> Array:
    weights = theta[1:] / (high - low)
    return np.append(theta[0] - weights @ low, weights)


FROM_UNIT_RANGE = Exercise(
    "from_unit_range",
    from_unit_range,
    cases(
        "theta low high",
        ([1, 6, 8], [1, 2], [3, 6]),
        ([-2, -3], [-7], [-1]),
        ([1, 3], [-2], [0]),
        ([0, 4, 0, -4], [0, -1, -1], [0.5, 0, 1]),
        (numbers(7), numbers(6), 1000 + 100 * numbers(6)),
    ),
    [
        Mistake(
            lambda t, low, high: np.append(t[0], t[1:] / (high - low)),
            "the weights are right, but the bias must change too. Where does `low` go?",
            name="left the bias unchanged",
        ),
        Mistake(
            lambda t, low, high: from_unit_range(t, -low, high - 2 * low),
            "the weights are right. Check the sign of what you add to the bias.",
            name="moved the bias the wrong way",
        ),
        Mistake(
            lambda t, low, high: np.append(t[0] - t[1:] @ low, t[1:] / (high - low)),
            "you correct the bias with the old weights. Use the new ones.",
            name="corrected the bias with the old weights",
        ),
        Mistake(
            lambda t, low, high: from_unit_range(t, low, low + 1 / (high - low)),
            "you multiply the weights by the range. Put the formula for u into the model.",
            name="multiplied by the range",
        ),
        Mistake(
            lambda t, low, high: np.append(from_unit_range(t, low, high)[0], t[1:]),
            "the bias is right, but you return the old weights.",
            name="returned the old weights",
        ),
        Mistake(
            lambda t, low, high: np.append(t[0] - t[1:] / (high - low) * low, t[1:] / (high - low)),
            "you return a bias for each feature. There is one bias, so add up their corrections.",
            name="did not add up the entries",
        ),
        Mistake(
            lambda t, low, high: np.append(t[0] + t[1:] @ low, t[1:] * (high - low)),
            "you convert in the other direction: those parameters would be for scaled features.",
            name="converted the wrong way",
        ),
    ],
)


# The tasks in the lesson.


def z_scores(x: Array) -> Array:
    return (x - x.mean()) / x.std()


Z_SCORES = Exercise(
    "z_scores",
    z_scores,
    cases(
        "x",
        ([1, 5],),
        ([-9, -2, -1],),
        ([-3, 0, 0, 8],),
        ([0.001, 0.004, 0.002],),
        ([2000, 90, 7000, 2000, 5],),
    ),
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
    cases(
        "theta mean std",
        ([7, 4], 3, 2),
        ([-1, -6], -5, 4),
        ([2, -3], 0, 0.5),
        ([5, 0], 8, 3),
        ([0, 90], 2000, 7),
    ),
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
