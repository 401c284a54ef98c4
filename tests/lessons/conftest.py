"""These tests read the lessons' own words, so they are marked `ci`: a teacher may reword them."""

import re
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


class Lesson:
    """A lesson whose cells can be edited, and run quickly in this process."""

    def __init__(self, number):
        path = next(NOTEBOOKS.glob(f"{number}_*.ipynb"), None)
        if path is None:
            pytest.skip(f"this version of the course has no lesson {number}")
        self.notebook = nbformat.read(path, 4)
        self.names = {}

    def cell(self, text):
        return next(cell for cell in self.notebook.cells if text in cell.source)

    def run(self, *texts):
        """Run the code cells that hold these texts, or all of them."""
        for cell in self.notebook.cells:
            if cell.cell_type == "code" and (not texts or any(t in cell.source for t in texts)):
                exec(re.sub("(?m)^%.*", "", cell.source), self.names)
        return self.names


@pytest.fixture
def lesson():
    return Lesson
