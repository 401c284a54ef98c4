"""The task in lesson 12."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake

COUNT_DEAD = Exercise(
    "count_dead",
    lambda H: np.sum(~H.any(axis=0)),
    [
        {"H": np.array(H)}
        for H in [
            [[0, 2, 0, 1], [0, 0, 0, 3], [0, 1, 0, 5]],
            [[0, 0, 4], [0, 0, 0], [900, 0, 0], [0, 0, 0]],
            [[1e-9, 0.5, 2]],
            [[0, 0, 0], [0, 0, 0]],
        ]
    ],
    [
        Mistake(
            lambda H: np.sum(~H.all(axis=0)),
            "you count the units that are off for some example. A dead unit is off for all.",
            name="counted units that are sometimes off",
        ),
        Mistake(
            lambda H: np.sum(~H.any(axis=1)),
            "you count rows, which are examples. Each unit is a column.",
            name="counted the examples in place of the units",
        ),
    ],
)
