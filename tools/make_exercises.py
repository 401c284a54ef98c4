"""Generate notebooks/exercises/ from notebooks/solutions/, with nbgrader's own preprocessors."""

from pathlib import Path

import nbformat

from helpers.classroom import gradebook

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"


def blank(solution: Path) -> str:
    """The text of the problem set that students get."""
    return nbformat.writes(gradebook.blank(nbformat.read(solution, as_version=4))) + "\n"


if __name__ == "__main__":
    (NOTEBOOKS / "exercises").mkdir(exist_ok=True)
    for path in sorted(NOTEBOOKS.glob("solutions/*.ipynb")):
        (NOTEBOOKS / "exercises" / path.name).write_text(blank(path), "utf-8", newline="\n")
        print("wrote exercises/" + path.name)
