"""What lesson 09 says must hold for other settings too."""

import numpy as np
import pytest

pytestmark = pytest.mark.ci


def test_lesson_09s_slider(lesson):
    names = lesson("09").run("def sample", "def powers", "stable_rate(Z)", "def fit")
    points = names["x"], names["y"]
    curves = [names["fit"](*points, degree) for degree in range(1, 14)]
    own, new = np.transpose([(names["error"](c, points), names["error"](c)) for c in curves])
    assert np.all(np.diff(own) <= 1e-12) and own[-1] < 1e-12
    assert min(new[0], new[-1]) > 2 * new.min()
