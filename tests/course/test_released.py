"""Students keep the notebooks of the released version, so those must run on today's helpers."""

import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
RELEASE = "c910851"


def git(*arguments):
    return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True).stdout.decode()


NAMES = git("ls-tree", "-r", "--name-only", RELEASE, "notebooks").split()


@pytest.mark.released
@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith(".ipynb")])
def test_a_released_notebook_runs_quietly(name, tmp_path):
    notebook = nbformat.reads(git("show", f"{RELEASE}:{name}"), 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs and [o.text for o in outputs if o.get("name") == "stderr"] == []
