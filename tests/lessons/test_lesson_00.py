"""Lesson 00 is the way in to everything else."""

from pathlib import Path

import pytest
from sklearn.metrics import mean_squared_error

from helpers import check

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
pytestmark = pytest.mark.ci


def test_the_map_leads_to_every_lesson_and_tutorial_and_to_the_project_and_the_review(lesson):
    text = "\n".join(cell.source for cell in lesson("00").notebook.cells)
    patterns = [
        "0[1-9]_*.ipynb",
        "1[0-9]_*.ipynb",
        "tutorials/*.ipynb",
        "project.ipynb",
        "exercises/review.ipynb",
    ]
    paths = [path.relative_to(NOTEBOOKS) for p in patterns for path in NOTEBOOKS.glob(p)]
    assert paths
    assert [path for path in paths if f"]({path.as_posix()})" not in text] == []


def test_the_first_task_agrees_with_scikit_learn_and_with_its_example(lesson):
    assert check("mean_squared_error", lambda p, answers: mean_squared_error(answers, p)).passed
    found = lesson("00").run("import numpy as np", "# Our version")
    assert found["mean_squared_error"](*found["np"].array([[5, 1], [2, 2]])) == 5
