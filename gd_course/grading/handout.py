"""The notebook that students fill in, made from the one that holds the solutions."""

import logging
import re
from copy import deepcopy
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader import preprocessors as steps
from nbgrader.utils import is_grade, is_solution
from traitlets.config import Config

from gd_course.language.translation import speaking
from helpers._course import N_, _

REGIONS = ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"]  # nbgrader removes these from the handout
LIKE_A_MARKER = re.compile(
    r"(#|===|<!--)\W*(BEGIN|END|START)\b|\b(BEGIN|END) (SOL|HID|MARK)|### *(HIDDEN|SOLUTION)"
    r"|# (\w+ )?HIDDEN TESTS?$|AUTOTEST|(?i:(#|===|<!--) *(begin|end)[ _-]*(solution|hid|mark))"
)
MARKER_IN_CODE = re.compile(  # in Markdown, these may be headings
    r"(?i)###\W*((hashed )?auto.?test|(begin|end|start)?\W*hidden.test|(begin|end).test|solution$)"
)
KEPT = {"kernelspec", "language_info", "gd_language", "nbgrader", "deletable", "editable", "tags"}
STUB = "# YOUR CODE HERE\npass"  # nbgrader's own raises an error, so a blank could not be run
INSTRUCTIONS = N_(
    "Replace each `YOUR CODE HERE`, and the `pass` under it, with your code. For each "
    "`YOUR ANSWER HERE`, click the cell once and press **Enter**, write a sentence or two in place "
    "of those words, and press **Shift + Enter**. `check` tries your function on several inputs, "
    "and tells you what is likely to be wrong. If it fails, anything that your function prints is "
    "shown too."
)
STUCK = """## Stuck, or finished?

Run `import helpers; helpers.fetch_solutions()` in a new cell, and then open the \
[worked solutions](../solutions/{name}). Read only as far as you need."""  # ends the course's sets


def blank(solutions: NotebookNode) -> NotebookNode:
    """The notebook that students fill in, by the steps of `nbgrader generate_assignment`."""
    for number, cell in enumerate(solutions.cells, 1):
        _check_markers(cell, number)
    notebook, config = deepcopy(solutions), Config(ClearSolutions={"code_stub": {"python": STUB}})
    clearing = [steps.CheckCellMetadata, steps.LockCells, steps.ClearSolutions, steps.ClearOutput]
    hiding = [steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums]
    quiet = logging.Logger("nbgrader", logging.CRITICAL)
    for step in clearing + hiding:
        notebook = step(config=config, log=quiet).preprocess(notebook, {})[0]
    for part in [notebook, *filter(is_solution, notebook.cells)]:  # editors save outputs there
        part.metadata = {key: value for key, value in part.metadata.items() if key in KEPT}
    for cell in notebook.cells:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):  # a picture in a model answer
                del cell.attachments[name]
    with speaking(notebook.metadata.get("gd_language", "en")):
        _address_to_students(notebook)
    return notebook


def _check_markers(cell: NotebookNode, number: int) -> None:
    """nbgrader ignores a marker that it does not know, and hands out what should be hidden."""
    known = [f"{edge} {region}" for region in REGIONS for edge in ("BEGIN", "END")]
    for line in cell.source.splitlines():
        in_code = cell.cell_type == "code" and MARKER_IN_CODE.search(line)
        if (in_code or LIKE_A_MARKER.search(line)) and not any(marker in line for marker in known):
            raise ValueError(
                f"cell {number} has the unknown marker {line.strip()!r}. Use a BEGIN line and an "
                f"END line for one of {', '.join(REGIONS)}, and write each test with `assert`."
            )
    for region in REGIONS:
        if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
            raise ValueError(f"cell {number} has a BEGIN or END line for {region} with no partner.")


def _address_to_students(notebook: NotebookNode) -> None:
    """A title that ends in "(solutions)" loses that ending, and gains the instructions."""
    first = notebook.cells[0]
    title, newline, rest = first.source.partition("\n")
    if first.cell_type == "markdown" and title.endswith(_("(solutions)")):
        first.source = title.removesuffix(_("(solutions)")).rstrip() + newline + rest
        tests = [c.source for c in notebook.cells if is_grade(c) and not is_solution(c)]
        words = _(INSTRUCTIONS)
        if not tests or not all("check(" in test for test in tests):
            words = words.partition("`check`")[0].rstrip()  # the rest is about its feedback
        notebook.cells.insert(1, new_markdown_cell(words, id="instructions"))
