"""Re-execute lessons and solutions in place: all of them, or the notebooks named."""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from helpers.classroom.saving import keep_stills

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"


def refresh(path: Path) -> None:
    """Run one notebook, and save it without anything that differs from run to run."""
    notebook = nbformat.read(path, as_version=4)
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
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    everything = sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(NOTEBOOKS.glob("solutions/*.ipynb"))
    for notebook_path in [Path(name) for name in sys.argv[1:]] or everything:
        started = time.perf_counter()
        refresh(notebook_path)
        seconds, size = time.perf_counter() - started, notebook_path.stat().st_size
        print(f"{notebook_path.name:42} {seconds:5.1f} s {size / 1000:6.0f} kB")
