"""Lesson 08: judging a classifier when one class is rare."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake
from helpers._checks import Array


def precision_recall(actual: Array, p: Array, threshold: float) -> tuple[float, float]:
    flagged = p >= threshold
    found = np.sum(flagged & actual)
    return found / np.sum(flagged), found / np.sum(actual)


PRECISION_RECALL = Exercise(
    "precision_recall",
    precision_recall,
    [
        {"actual": np.array(actual, bool), "p": np.array(p), "threshold": threshold}
        for actual, p, threshold in [
            ([1, 0, 0, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.1], 0.5),
            ([0, 1, 1, 0, 1, 0, 0], [0.1, 0.9, 0.3, 0.4, 0.05, 0.25, 0.7], 0.2),
            ([1, 0, 1, 1, 0], [0.25, 0.25, 0.5, 0.2499, 0], 0.25),
            ([1, 0, 0], [0.1, 0.9, 0.2], 0.5),
            ([0, 1, 0, 0], [0, 0, 0.5, 1], 0.0),
            (np.arange(300) % 7 == 0, np.arange(300) % 11 / 10, 0.75),
        ]
    ],
    [
        Mistake(
            lambda *case: precision_recall(*case)[::-1],
            "the two are swapped. Precision divides by the number of customers that you flag.",
            name="swapped precision and recall",
        ),
        Mistake(
            lambda actual, p, threshold: precision_recall(actual, p > threshold, 1),
            "a probability that equals the threshold should be flagged too.",
            name="left out the probabilities at the threshold",
        ),
        Mistake(
            lambda actual, p, threshold: (
                np.sum(actual == (p >= threshold)) / np.array([sum(p >= threshold), sum(actual)])
            ),
            "you count every right answer. Count only the subscribers that you flag.",
            name="counted the true negatives too",
        ),
    ],
    parts=["precision", "recall"],
)
