"""The course's pictures. They read data and records, and never train.

A function that takes `ax` draws there, or in a new figure if it is not given.
"""

from helpers.plots.classes import confusion, digits, points, regions, short_label, units
from helpers.plots.diagrams import graph, network, shapes
from helpers.plots.frames import columns
from helpers.plots.lines import bundle, cloud, fit
from helpers.plots.maps import arrows, close_up, contours, hops, landscape, surface, window_around
from helpers.plots.series import curves, histograms, losses, validation
from helpers.plots.style import panels

__all__ = [
    "arrows",
    "bundle",
    "close_up",
    "cloud",
    "columns",
    "confusion",
    "contours",
    "curves",
    "digits",
    "fit",
    "graph",
    "histograms",
    "hops",
    "landscape",
    "losses",
    "network",
    "panels",
    "points",
    "regions",
    "shapes",
    "short_label",
    "surface",
    "units",
    "validation",
    "window_around",
]
