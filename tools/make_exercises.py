"""Generate notebooks/exercises/ from notebooks/solutions/, with nbgrader's own preprocessors."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell

from gd_course.files import write_whole
from gd_course.grading import handout

STUCK = """## Stuck, or finished?

Run `import helpers; helpers.fetch_solutions()` in a new cell, and then open the \
[worked solutions](../solutions/{name}). Read only as far as you need."""


def blank(solution: Path) -> str:
    """The text of the problem set that students get."""
    notebook = handout.blank(nbformat.read(solution, as_version=4))
    notebook.cells.append(new_markdown_cell(STUCK.format(name=solution.name), id="stuck"))
    return nbformat.writes(notebook) + "\n"


def write_all(notebooks: Path) -> None:
    """A problem set for each solution, and no other."""
    solutions = {path.name: path for path in notebooks.glob("solutions/*.ipynb")}
    for name, path in solutions.items():
        write_whole(notebooks / "exercises" / name, blank(path).encode())
    for path in notebooks.glob("exercises/*.ipynb"):
        if path.name not in solutions:
            path.unlink()
