"""Generate notebooks/exercises/ from notebooks/solutions/, with nbgrader's own preprocessors."""

from pathlib import Path

import nbformat

from gd_course.files import write_whole
from gd_course.grading import handout


def blank(solution: Path) -> str:
    """The text of the problem set that students get."""
    return nbformat.writes(handout.blank(nbformat.read(solution, as_version=4))) + "\n"


def write_all(notebooks: Path) -> None:
    """A problem set for each solution, and no other."""
    solutions = {path.name: path for path in notebooks.glob("solutions/*.ipynb")}
    for name, path in solutions.items():
        write_whole(notebooks / "exercises" / name, blank(path).encode())
    for path in notebooks.glob("exercises/*.ipynb"):
        if path.name not in solutions:
            path.unlink()
