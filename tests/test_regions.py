"""The contours of confidence on a classifier's decision regions."""

import numpy as np
import scipy.special
from matplotlib.contour import ContourSet

from helpers import add_bias, plots
from helpers.data import iris_petals

THETA = np.array([[8, 0, -13], [-1, 1, 2], [-3, -1, 4]])


def contours(**options):
    petals, labels = iris_petals()
    (ax,) = plots.panels(1)
    plots.regions(model=THETA, features=petals, labels=labels, ax=ax, **options)
    return [artist for artist in ax.collections if isinstance(artist, ContourSet)]


def test_each_contour_lies_where_the_confidence_has_its_level():
    (lines,) = contours(levels=[0.9, 0.6])
    for level, path in zip([0.6, 0.9], lines.get_paths(), strict=True):
        confidence = scipy.special.softmax(add_bias(path.vertices) @ THETA, axis=1).max(axis=1)
        assert len(confidence) > 100 and np.allclose(confidence, level, atol=0.005)


def test_there_are_no_contours_unless_they_are_asked_for():
    assert contours() == []
