"""What nbval does not check: that the committed notebooks are complete, quiet and linked."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
EXECUTED = LESSONS + sorted(NOTEBOOKS.glob("solutions/*.ipynb"))
EVERY = EXECUTED + sorted(NOTEBOOKS.glob("exercises/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@each(EXECUTED)
def test_every_cell_was_run_in_order_without_a_warning(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"


@each(EVERY)
def test_only_timings_escape_nbval(path):
    for cell in cells(path, "code"):
        tags = cell.metadata.get("tags", [])
        assert "NBVAL" not in cell.source
        if any(tag.startswith("nbval") or tag == "raises-exception" for tag in tags):
            assert "perf_counter" in cell.source
            assert all(line.endswith(" ms") for o in cell.outputs for line in o.text.splitlines())


@each(EVERY)
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert links
    assert [link for link in links if not (path.parent / link).exists()] == []
    if path in LESSONS[1:7]:
        assert f"exercises/{path.name}" in links


@each(LESSONS)
def test_every_cell_has_its_place_in_the_slides(path):
    assert all("slideshow" in cell.metadata for cell in nbformat.read(path, 4).cells)


@pytest.mark.parametrize(
    ("sabotage", "message"),
    [
        ("sys.modules['helpers'] = None", "Wrong kernel"),
        ("sys.modules['sklearn'] = None", "Missing packages: scikit-learn"),
        ("open('helpers.py', 'w').close()", "A different `helpers`"),
    ],
)
def test_the_set_up_check_says_what_is_wrong(tmp_path, sabotage, message):
    program = f"import sys\n{sabotage}\n{cells(LESSONS[0], 'code')[0].source}"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.startswith(message)


@pytest.mark.parametrize(
    ("task", "target", "expected"),
    [("number", "y", r"intercept +7 +7\nx +3 +3"), ("class", "side", "test: 8 of 8 right")],
)
def test_lesson_08_runs_on_a_students_file(tmp_path, task, target, expected):
    rows = [f"{x};{7 + 3 * x};{'low' if x < 50 else 'high'}" for x in [*range(20), *range(80, 100)]]
    (tmp_path / "mine.csv").write_text("\n".join(["x;y;side", *rows, ";1;low"]))
    notebook = nbformat.read(LESSONS[8], 4)
    (settings,) = [c for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]
    values = "mine.csv", task, target, ["x"], {"sep": ";"}
    settings.source = f"CSV, TASK, TARGET, FEATURES, OPTIONS = {values}"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    printed = "".join(o.get("text", "") for c in notebook.cells for o in c.get("outputs", []))
    assert "Kept 40 rows; dropped 1" in printed
    assert re.search(expected, printed)
