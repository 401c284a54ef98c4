"""What nbval does not check: that the committed notebooks are complete, quiet and linked."""

import re
import subprocess
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from symtable import symtable

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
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
            assert re.search("perf_counter|timeit", cell.source)
            assert all(line.endswith(" ms") for o in cell.outputs for line in o.text.splitlines())


@each(EVERY)
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert links
    assert [link for link in links if not (path.parent / link).exists()] == []
    if path in LESSONS:
        assert "glossary.ipynb" in links
        assert f"exercises/{path.name}" in links or path.name[:2] in ("00", "07", "08")
    elif path.parent.name == "exercises":
        assert f"../solutions/{path.name}" in links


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


@each(EXECUTED)
def test_every_figure_has_alt_text_and_an_account_for_nbval(path):
    for cell in cells(path, "code"):
        for data in (o.data for o in cell.outputs if "image/png" in o.get("data", {})):
            assert len(cell.metadata["mystnb"]["image"]["alt"]) > 30
            assert "Panel" in data["text/plain"] and re.search("points;|text:", data["text/plain"])


@each(LESSONS)
def test_every_prediction_is_answered_in_a_fold_on_a_later_slide(path):
    lesson = nbformat.read(path, 4).cells
    for i, cell in enumerate(lesson):
        if "> **Predict" in cell.source:
            answer = next(j for j, c in enumerate(lesson) if j > i and "<details>" in c.source)
            assert not any(c.source.startswith("## ") for c in lesson[i + 1 : answer])
            kinds = [c.metadata.slideshow.slide_type for c in lesson[i + 1 : answer + 1]]
            assert "slide" in kinds


@each(LESSONS)
def test_running_an_earlier_cell_again_cannot_change_a_later_one(path):
    """A name that is set in two cells must be set afresh by every cell that reads it."""
    tables = [
        symtable(re.sub("(?m)^%.*", "", c.source), "cell", "exec") for c in cells(path, "code")
    ]
    written = [{s.get_name() for s in t.get_symbols() if s.is_assigned()} for t in tables]

    def read(table):
        own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        return own.union(*map(read, table.get_children()))

    shared = {name for name, times in Counter(chain(*written)).items() if times > 1}
    assert [stale for t, own in zip(tables, written) if (stale := read(t) & shared - own)] == []
