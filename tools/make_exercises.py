"""Generate notebooks/exercises/ from notebooks/solutions/, with nbgrader's own preprocessors."""

import re
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.nbgraderformat import ValidationError

from gd_course.folder.files import write_whole
from gd_course.grading import handout
from tools.refresh import CellError, read, run

PANEL = "In JupyterLab's Create Assignment panel, "
MARK_THE_ANSWER = (
    "Put the answer between ### BEGIN SOLUTION and ### END SOLUTION. "
    f"{PANEL}give its cell the type 'Autograded answer', and an ID."
)
ADVICE = {  # by a word of nbgrader's complaint
    "non-solution": PANEL + "give it the type 'Autograded answer', and an ID.",
    "non-grade": PANEL + "give it the type 'Autograded tests', an ID and points.",
    "statement": "Give each BEGIN line one END line, in the same cell.",
    "": PANEL + "choose its type again, and give it an ID of its own, and points if it has marks.",
}
REFUSALS = RuntimeError, ValidationError, LookupError, AttributeError, ValueError


def blank(solution: Path) -> str:
    """The text of the problem set that students get."""
    solved = read(solution)
    if not any(cell.metadata.get("nbgrader", {}).get("solution") for cell in solved.cells):
        _explain_refusal(solved)
        raise ValueError(f"no cell is an answer, so nothing would be hidden. {MARK_THE_ANSWER}")
    try:
        notebook = handout.blank(solved)
    except REFUSALS:
        _explain_refusal(solved)
        raise
    for cell in _code_cells(notebook):
        if re.search(r"\bExercise\(|import .*\bExercise\b", cell.source):
            advice = 'Move it to a file in gd_course/bank/, and call check("its name", ...) here.'
            raise CellError(solved, cell, f"this Exercise would show students its answer. {advice}")
    stuck = handout.STUCK.format(name=quote(solution.name))
    notebook.cells.append(new_markdown_cell(stuck, id="stuck"))
    return nbformat.writes(notebook) + "\n"


def write(solution: Path, folder: Path) -> None:
    """Remake one problem set. If its code is new, first run it in `folder`, as a student would."""
    target, text = solution.parent.parent / "exercises" / solution.name, blank(solution)
    notebook = nbformat.reads(text, 4)
    if not target.exists() or _code(notebook) != _code(read(target)):
        _try_unanswered(notebook, read(solution), folder)
    write_whole(target, text.encode())


def _try_unanswered(notebook: NotebookNode, solved: NotebookNode, folder: Path) -> None:
    try:
        run(notebook, folder)
    except CellError as error:
        advice = "It must run before any answer is filled in. Let only `check` call an answer."
        raise CellError(solved, error.cell, f"{error.fault} {advice}") from error
    for cell in _code_cells(notebook):
        if any(out.get("data", {}).get("text/plain", "").startswith("✓") for out in cell.outputs):
            fault = "this check passes in the blank set, which must still hold its answer."
            raise CellError(solved, cell, f"{fault} {MARK_THE_ANSWER}")


def _explain_refusal(solved: NotebookNode) -> None:
    """nbgrader names no cell, so give it one more cell at a time until it refuses."""
    for count, cell in enumerate(solved.cells, start=1):
        try:
            handout.blank(NotebookNode({**solved, "cells": solved.cells[:count]}))
        except REFUSALS as error:
            reason = re.split(r"[;\n]", str(error.__context__ or error))[0]
            if reason.startswith(f"cell {count} has"):  # gd-grade's own check of the markers
                raise
            advice = next(advice for word, advice in ADVICE.items() if word in reason)
            raise CellError(solved, cell, f'nbgrader says "{reason}". {advice}') from error


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _code(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in _code_cells(notebook)]
