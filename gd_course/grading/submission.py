"""One student's notebook: making it fit for nbgrader, running it, and reading the verdicts."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution

from helpers._course import N_, _

MOST_MEGABYTES, MOST_OUTPUTS = 50, 200


def grade_id(cell: NotebookNode) -> Any:
    return (cell.get("metadata", {}).get("nbgrader") or {}).get("grade_id")


def is_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell) and cell.cell_type == "code"


def rebuild(path: Path, solutions: NotebookNode, handout: NotebookNode) -> tuple[Any, list[str]]:
    """The student's cells with our metadata and tests, and the names of the cells that it lacked.

    None of the student's metadata survives, so no tag or pasted cell can affect the marks.
    """
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise ValueError(f"it is larger than {MOST_MEGABYTES} MB")
    theirs = nbformat.reader.reads(path.read_text(encoding="utf-8-sig"))
    tests = {grade_id(cell): cell.source for cell in solutions.cells if not is_solution(cell)}
    blanks = {grade_id(cell): cell for cell in handout.cells if grade_id(cell)}
    chosen: dict[str, NotebookNode] = {}
    for cell in theirs.cells:  # of pasted copies, the last one that was filled in
        if (name := grade_id(cell)) in blanks:
            if name not in chosen or cell.source != blanks[name].source:
                chosen[name] = cell
    if not chosen:
        raise ValueError("it is not this problem set")
    missing, cells = [name for name in blanks if name not in chosen], []
    for cell in [*theirs.cells, *(chosen.setdefault(name, blanks[name]) for name in missing)]:
        name, kind, source, metadata = grade_id(cell), cell.cell_type, cell.source, {}
        if chosen.get(name) is cell:
            kind, metadata = blanks[name].cell_type, deepcopy(blanks[name].metadata)
            source = tests.get(name, source)
        make = new_code_cell if kind == "code" else new_markdown_cell
        pictures = (
            {"attachments": cell.attachments} if kind != "code" and "attachments" in cell else {}
        )
        cells.append(make(source, metadata=metadata, **pictures))
    language = theirs.metadata.get("gd_language") or solutions.metadata.get("gd_language", "en")
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return new_notebook(cells=cells, metadata=metadata | {"gd_language": str(language)}), missing


class _Runner(Execute):
    def output(self, outs: list, msg: dict, *rest: Any) -> Any:
        # Warnings are no mistake, and an endless loop may print without end.
        noise = msg["content"].get("name") == "stderr" or len(outs) > MOST_OUTPUTS
        if not (noise and msg["msg_type"] == "stream"):
            msg["content"] |= (
                {"text": msg["content"]["text"][:5000]} if "text" in msg["content"] else {}
            )
            return super().output(outs, msg, *rest)


def run(notebook: NotebookNode, imports: Path, files: Sequence[Path], timeout: int) -> bool:
    """Run the notebook in place, in a folder of its own. Did it reach the end?"""
    settings = {"GD_GRADING": "1", "GD_LANGUAGE": notebook.metadata.gd_language}
    settings |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

    class ThisPython(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # not the user's kernels
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            await super().start_kernel(**options | quiet, env=os.environ | settings)

    start = f"--IPKernelApp.exec_lines=import sys; sys.path.append({str(imports)!r})"
    runner = _Runner(timeout=timeout, kernel_manager_class=ThisPython, extra_arguments=[start])
    runner.shutdown_kernel = "immediate"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for file in files:
            shutil.copy(file, folder)
        try:
            runner.preprocess(notebook, {"metadata": {"path": folder}})
        except Exception:  # the kernel died, or could not be interrupted
            reached = [i for i, c in enumerate(notebook.cells) if c.get("execution_count")]
            for cell in filter(is_test, notebook.cells[max(reached, default=0) :]):
                cell.outputs = [new_output("error", ename="KernelDied", evalue="", traceback=[])]
            return False
    return True


def verdict(test: NotebookNode) -> tuple[str, str]:
    """For a test cell that failed: the mistake's name, and words that reveal no hidden test."""
    errors = [output for output in test.outputs if output.output_type == "error"]
    if not errors:
        return "", ""
    for output in reversed(test.outputs):
        if name := output.get("metadata", {}).get("mistake"):
            return name, output.data["text/plain"]
    kind = errors[0].ename
    if kind in ("CellTimeoutError", "KernelDied", "KeyboardInterrupt"):
        return N_("wrote code that did not finish"), _("Your notebook did not finish this test.")
    return f"raised {kind}", f"{kind}: {errors[0].evalue:.300}"
