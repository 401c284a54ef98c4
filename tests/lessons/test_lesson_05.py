"""What lesson 05 says must hold for other settings too."""

import re

import numpy as np
import pytest

pytestmark = pytest.mark.ci


def test_lesson_05s_strengths_may_be_made_stronger(lesson):
    penalties = lesson("05")
    cell = penalties.cell("strengths = [")
    cell.source = re.sub(r"strengths = .*", "strengths = [1, 3, 10]", cell.source)
    ends = penalties.run("def noisy_labels", "def fit_digits", "strengths = [")["ends"]
    assert np.all(np.diff(ends) > 0) and ends[-1] < 1.05 * np.log(10)  # towards knowing nothing
