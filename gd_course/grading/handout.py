"""The notebook that students fill in, made from the one that holds the solutions."""

import logging
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets.config import Config

STUB = "# YOUR CODE HERE\npass"  # nbgrader's own raises an error, so a blank could not be run


def blank(solutions: NotebookNode, gradebook: dict | None = None) -> NotebookNode:
    """The notebook that students fill in, by the steps of `nbgrader generate_assignment`."""
    notebook, config = deepcopy(solutions), Config(ClearSolutions={"code_stub": {"python": STUB}})
    clearing = [steps.CheckCellMetadata, steps.LockCells, steps.ClearSolutions, steps.ClearOutput]
    saving = [steps.ComputeChecksums, steps.SaveCells] if gradebook else []
    hiding = [steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums]
    for step in clearing + saving + hiding:
        notebook = step(config=config, log=quiet()).preprocess(notebook, gradebook or {})[0]
    return notebook


def quiet() -> logging.Logger:
    return logging.Logger("nbgrader", logging.CRITICAL)
