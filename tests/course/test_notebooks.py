"""What nbval does not check: that the committed notebooks are complete, quiet and linked.

A teacher's own version need not meet the rules marked `ci`.
"""

import re
import subprocess
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from symtable import symtable
from urllib.parse import unquote

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("[0-9]*.ipynb")) + sorted(NOTEBOOKS.glob("tutorials/*.ipynb"))
EXECUTED = [
    *LESSONS,
    *NOTEBOOKS.glob("project.ipynb"),
    *sorted(NOTEBOOKS.glob("solutions/*.ipynb")),
]
EVERY = EXECUTED + sorted(NOTEBOOKS.glob("exercises/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@pytest.mark.ci
@each(EXECUTED)
def test_every_cell_was_run_in_order_without_a_warning(path):
    code = cells(path, "code")
    counts = [cell.execution_count for cell in code]
    assert counts == list(range(1, len(code) + 1)), "run python -m tools.update"
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr", "fix its cause"


@each(EVERY)
def test_only_timings_escape_nbval(path):
    for cell in cells(path, "code"):
        tags = cell.metadata.get("tags", [])
        assert "NBVAL" not in cell.source
        if any(tag.startswith("nbval") or tag == "raises-exception" for tag in tags):
            assert re.search("perf_counter|timeit", cell.source)
            assert all(line.endswith(" ms") for o in cell.outputs for line in o.text.splitlines())


@pytest.mark.ci
@each(EVERY)
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    dead = [link for link in links if not (path.parent / unquote(link)).exists()]
    assert dead == [], "change or remove these links"
    expected = ["glossary.ipynb", f"exercises/{path.name}"] if path.parent == NOTEBOOKS else []
    if path.parent.name == "exercises":
        expected = [f"../solutions/{path.name}"]
    for link in expected:
        assert link in links or not (path.parent / link).exists(), f"add a link to {link}"


@pytest.mark.ci
@each(LESSONS)
def test_every_cell_has_its_place_in_the_slides(path):
    lesson = nbformat.read(path, 4).cells
    lacking = [cell.source[:40] for cell in lesson if "slideshow" not in cell.metadata]
    assert lacking == [], "give these cells a Slide Type, in JupyterLab's Property Inspector"


@pytest.mark.ci
@pytest.mark.parametrize(
    ("sabotage", "message"),
    [
        ("sys.modules['helpers'] = None", "Wrong kernel"),
        ("sys.modules['sklearn'] = None", "Missing packages: scikit-learn"),
        ("open('helpers.py', 'w').close()", "A different `helpers`"),
    ],
)
def test_the_set_up_check_says_what_is_wrong(tmp_path, sabotage, message):
    check = cells(LESSONS[0], "code")[0].source
    program = f"import sys\n{sabotage}\n{check}"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.startswith(message)


@pytest.mark.ci
@each(EXECUTED)
def test_every_figure_has_alt_text_and_an_account_for_nbval(path):
    for cell in cells(path, "code"):
        for data in (o.data for o in cell.outputs if "image/png" in o.get("data", {})):
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            assert len(alt) > 30, (
                f"describe the figure of {cell.source[:40]!r} in a sentence, in that cell's "
                'metadata: "mystnb": {"image": {"alt": "..."}}'
            )
            account = data["text/plain"]
            assert "Panel" in account and re.search("points;|text:", account), (
                f"draw {cell.source[:40]!r} on axes from plots.panels, so that nbval can compare it"
            )


@pytest.mark.ci
@each(LESSONS)
def test_every_prediction_is_answered_in_a_fold_on_a_later_slide(path):
    lesson = nbformat.read(path, 4).cells
    for i, cell in enumerate(lesson):
        if "> **Predict" in cell.source:
            folds = [j for j, c in enumerate(lesson) if j > i and "<details>" in c.source]
            assert folds, f"answer the Predict of cell {i} in a <details> fold"
            between = lesson[i + 1 : folds[0] + 1]
            headings = [c for c in between[:-1] if c.source.startswith("## ")]
            assert not headings, f"answer the Predict of cell {i} in its own section"
            kinds = [c.metadata.get("slideshow", {}).get("slide_type") for c in between]
            assert "slide" in kinds, f"start a new slide after the Predict of cell {i}"


@pytest.mark.ci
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
    stale = set().union(*(read(table) & (shared - own) for table, own in zip(tables, written)))
    assert not stale, "give each use of these variables a name of its own"
