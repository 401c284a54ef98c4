"""How long a student waits: for each notebook in a new kernel, and for each explorer."""

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter

import ipywidgets
import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from gd_course.commands import ONE_THREAD
from gd_course.web.sliders import WIDGET, explorers
from tools import ROOT
from tools.benchmark.timing import fastest, header, row


@dataclass
class Waits:
    """Seconds for the kernel to start and for each cell, and milliseconds for each explorer."""

    start: float
    cells: list[float] = field(default_factory=list)
    redraws: dict[str, float] = field(default_factory=dict)

    @property
    def total(self) -> float:
        return self.start + sum(self.cells)


def time_lessons(other: Path | None) -> None:
    """Given an `other` checkout, run its copy of each notebook straight after ours."""
    checkouts = [ROOT, other.resolve()] if other else [ROOT]
    columns = ["seconds", "slowest cell", "seconds before", "slowest cell before"]
    header("notebook", *columns[: 2 * len(checkouts)])
    paths = [*ROOT.glob("notebooks/tutorials/*.ipynb"), *ROOT.glob("notebooks/[0-9]*.ipynb")]
    results = {}
    for path in sorted(paths):
        name = path.relative_to(ROOT / "notebooks")
        results[path.stem] = [run_notebook(checkout, name) for checkout in checkouts]
        row([path.stem, *(summary([waits]) for waits in results[path.stem])])
    row(["**all**", *map(summary, zip(*results.values()))])

    header("lesson", "explorer's sliders", "slowest redraw")
    for lesson, (ours, *_) in results.items():
        for sliders, milliseconds in ours.redraws.items():
            row([lesson[:2], sliders, f"{milliseconds:.0f}"])


def summary(notebooks: Sequence[Waits]) -> str:
    """Two cells of the table: the total time, and the slowest cell's."""
    slowest = max(max(waits.cells) for waits in notebooks)
    return f"{sum(waits.total for waits in notebooks):.1f} | {slowest:.1f}"


def run_notebook(checkout: Path, name: Path) -> Waits:
    """Run a temporary copy of a checkout's notebook, on that checkout's own helpers."""
    with TemporaryDirectory() as folder:
        path = shutil.copytree(checkout / "notebooks", Path(folder, "notebooks")) / name
        notebook = nbformat.read(path, 4)
        client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
        began = perf_counter()
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout)}
        with client.setup_kernel(env=environment, stderr=DEVNULL):  # no log among the tables
            waits = Waits(start=perf_counter() - began)
            for index, cell in enumerate(list(notebook.cells)):
                began = perf_counter()
                client.execute_cell(cell, index)
                waits.cells.append(perf_counter() - began)
                if checkout == ROOT:
                    for output in explorers(cell):
                        waits.redraws |= time_explorer(client, output.data[WIDGET]["model_id"])
    return waits


def time_explorer(client: NotebookClient, widget_id: str) -> dict[str, float]:
    """Call `print_slowest_redraw` in the lesson's kernel, from an extra cell."""
    cell = new_code_cell(f"import {__name__}\n{__name__}.print_slowest_redraw({widget_id!r})")
    client.nb.cells.append(cell)
    client.execute_cell(cell, len(client.nb.cells) - 1)
    return json.loads("".join(output.text for output in cell.outputs))


def print_slowest_redraw(widget_id: str) -> None:
    """Try the first slider at each of its choices, or at its two ends and its first position."""
    explorer = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{widget_id}", None)
    slider, times = next(iter(explorer.controls.values())), []
    for value in getattr(slider, "options", None) or [slider.min, slider.value, slider.max]:
        slider.value = value
        times.append(fastest({"redraw": explorer.redraw}, rounds=2)["redraw"])
    names = ", ".join(control.description for control in explorer.controls.values())
    print(json.dumps({names: max(times)}))
