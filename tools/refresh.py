"""Running a notebook again, in place."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

from gd_course.files import write_whole
from gd_course.saving import keep_stills


def refresh(path: Path, always: bool = True) -> None:
    """Run one notebook, and save it: `always`, or only if its results have changed."""
    notebook = nbformat.read(path, as_version=4)
    before = _results(notebook)
    NotebookClient(
        notebook,
        timeout=120,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    keep_stills(notebook)
    if always or _results(notebook) != before:
        write_whole(path, (nbformat.writes(notebook) + "\n").encode())


def _results(notebook: nbformat.NotebookNode) -> list:
    """What the cells gave, less the timings and pixels, which differ from machine to machine."""
    results = []
    for cell in notebook.cells:
        results.append(cell.get("execution_count"))
        if "timing" not in cell.metadata.get("tags", []):
            for output in cell.get("outputs", []):
                data = output.get("data", {})
                results.append([output.get("text"), data.get("text/plain"), sorted(data)])
    return results
