"""Running a notebook again, in place."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from gd_course.folder.files import write_whole
from gd_course.web.saving import keep_stills


class CellError(ValueError):
    """A fault, with the place of its cell in a notebook."""

    def __init__(self, notebook: NotebookNode, cell: NotebookNode, fault: str) -> None:
        self.cell, self.fault = cell, fault
        place = [other.id for other in notebook.cells].index(cell.id)
        start = notebook.cells[place].source.strip().partition("\n")[0][:40]
        super().__init__(f"cell {place + 1}, which starts {start!r}: {fault}")


def read(path: Path) -> NotebookNode:
    """A notebook in today's format, in which every cell has an id."""
    notebook = nbformat.read(path, as_version=4)
    if notebook.nbformat_minor < 5:
        notebook.nbformat_minor = 5
        for number, cell in enumerate(notebook.cells):
            cell.id = f"cell-{number}"
    return notebook


def run(notebook: NotebookNode, folder: Path) -> None:
    """Run the cells, with `folder` as the working directory."""
    client = NotebookClient(
        notebook,
        timeout=120,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",  # asked to stop, ipykernel sometimes prints a traceback
        resources={"metadata": {"path": folder}},
    )
    started = []
    client.on_cell_start = lambda cell, cell_index: started.append(cell)
    try:
        client.execute()
    except CellExecutionError as error:
        fault = f"it stops with {error.ename}: {error.evalue}"
        if error.ename == "FileNotFoundError":
            fault += ". A notebook sees only the files that git tracks in notebooks/: `git add` it"
        raise CellError(notebook, started[-1], fault.removesuffix(".") + ".") from error
    except (CellTimeoutError, DeadKernelError) as error:
        fault = "it crashes Python, or takes more than two minutes."
        raise CellError(notebook, started[-1], fault) from error


def refresh(path: Path, folder: Path, always: bool) -> None:
    """Run one notebook, and save it: `always`, or only if its results have changed."""
    notebook = read(path)
    before = _results(notebook)
    run(notebook, folder)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    keep_stills(notebook)
    if always or _results(notebook) != before:
        write_whole(path, (nbformat.writes(notebook) + "\n").encode())


def _results(notebook: NotebookNode) -> list:
    """What the cells gave, less the timings and pixels, which differ from machine to machine."""
    results = []
    for cell in notebook.cells:
        results.append(cell.get("execution_count"))
        if "timing" not in cell.metadata.get("tags", []):
            for output in cell.get("outputs", []):
                data = output.get("data", {})
                results.append([output.get("text"), data.get("text/plain"), sorted(data)])
    return results
