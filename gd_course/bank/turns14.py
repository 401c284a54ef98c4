"""Lesson 14's tasks: the variance of a batch's gradient, and Newton's step."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake

BATCH_VARIANCE = Exercise(
    "batch_variance",
    lambda gradients, size: gradients.var(axis=0).sum() / size,
    [
        {"gradients": np.array(rows, float), "size": size}
        for rows, size in [
            ([[1, 0], [3, 4]], 2),
            ([[-1, -2], [-1, -2], [-4, 7]], 1),
            ([[900, 0, -3], [-50, 0, 8]], 16),
        ]
    ],
    [
        Mistake(
            lambda gradients, size: np.sum(gradients**2) / len(gradients) / size,
            "you square the gradients themselves. First subtract their mean, to get the errors.",
            name="did not subtract the mean gradient",
        ),
        Mistake(
            lambda gradients, size: gradients.var(axis=0).mean() / size,
            "you average over the entries too. A squared norm adds up the squares along a row.",
            name="averaged over the entries of each error",
        ),
        Mistake(
            lambda gradients, size: gradients.var() * gradients.shape[1] / size,
            "you subtract one number from every entry. The mean gradient is a vector: use `axis`.",
            name="took one mean of all the entries",
        ),
    ],
)

NEWTON_STEP = Exercise(
    "newton_step",
    lambda g, H: np.linalg.solve(H, -g),
    [
        {"g": np.array(g, float), "H": np.array(H, float)}
        for g, H in [
            ([-5, -6], [[2, 1], [1, 4]]),
            ([3], [[4]]),
            ([0, 200, -7], [[5, -2, 0], [-2, 5, 1], [0, 1, 30]]),
        ]
    ],
    [
        Mistake(
            lambda g, H: -H @ g,
            "you multiply the gradient by the Hessian. Find the d for which Hd = -g.",
            name="multiplied by the Hessian",
        ),
        Mistake(
            lambda g, H: -g / np.diag(H),
            "you use only the diagonal of the Hessian. Solve with the whole matrix.",
            name="used only the diagonal of the Hessian",
        ),
    ],
)
