"""Generate notebooks/exercises/ from notebooks/solutions/, with nbgrader's own preprocessors."""

from pathlib import Path

import nbformat
from nbgrader import preprocessors
from traitlets.config.loader import PyFileConfigLoader

TOOLS = Path(__file__).resolve().parent
NOTEBOOKS = TOOLS.parent / "notebooks"
STEPS = [  # those of `nbgrader generate_assignment` that need no gradebook
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
]


def blank(solution: Path) -> str:
    """The text of the problem set that students get."""
    config = PyFileConfigLoader("nbgrader_config.py", str(TOOLS)).load_config()
    notebook = nbformat.read(solution, as_version=4)
    for step in STEPS:
        notebook, _ = step(config=config).preprocess(notebook, {})
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    (NOTEBOOKS / "exercises").mkdir(exist_ok=True)
    for path in sorted(NOTEBOOKS.glob("solutions/*.ipynb")):
        (NOTEBOOKS / "exercises" / path.name).write_text(blank(path), "utf-8", newline="\n")
        print("wrote exercises/" + path.name)
