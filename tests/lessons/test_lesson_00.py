"""Lesson 00 is the way in to everything else."""

from pathlib import Path

import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
pytestmark = pytest.mark.ci


def test_the_map_leads_to_every_lesson_and_tutorial_and_to_the_review(lesson):
    text = "\n".join(cell.source for cell in lesson("00").notebook.cells)
    patterns = ["0[1-9]_*.ipynb", "1[0-9]_*.ipynb", "tutorials/*.ipynb", "exercises/review.ipynb"]
    paths = [path.relative_to(NOTEBOOKS) for p in patterns for path in NOTEBOOKS.glob(p)]
    assert paths
    assert [path for path in paths if f"]({path.as_posix()})" not in text] == []
