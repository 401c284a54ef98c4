"""The course's pictures. They read data and records, and never train.

A function that takes `ax` draws there, or in a new figure if it is not given.
"""

from helpers.plots.classes import confusion, digits, flowers, regions
from helpers.plots.lines import contours, fit, predictions, surface
from helpers.plots.series import curves, histograms, losses, validation
from helpers.plots.style import panels
from helpers.plots.tables import columns

__all__ = [
    "columns",
    "confusion",
    "contours",
    "curves",
    "digits",
    "fit",
    "flowers",
    "histograms",
    "losses",
    "panels",
    "predictions",
    "regions",
    "surface",
    "validation",
]
