"""Lesson 15's task: the projection onto a disc."""

import numpy as np

from gd_course.checking.declaration import Exercise, Mistake

ONTO_DISC = Exercise(
    "onto_disc",
    lambda z, radius: z * radius / max(radius, np.linalg.norm(z)),
    [
        {"z": np.array(z, float), "radius": radius}
        for z, radius in [
            ([-6, 8], 5.0),
            ([1, 2], 5.0),
            ([-0.4, -0.4], 0.5),
            ([0, 0], 2.0),
            ([300, 0, -40], 0.3),
        ]
    ],
    [
        Mistake(
            lambda z, radius: z * radius / np.linalg.norm(z),
            "you move every point to the edge. A point inside the disc is already feasible.",
            name="moved feasible points to the edge",
        ),
        Mistake(
            lambda z, radius: np.clip(z, -radius, radius),
            "limiting each entry projects onto a square. Shorten the whole vector.",
            name="projected onto a square",
        ),
    ],
)
