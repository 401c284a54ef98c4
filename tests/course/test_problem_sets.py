import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = sorted({path.name for path in NOTEBOOKS.glob("[es]*/*.ipynb")})
pytestmark = pytest.mark.parametrize("name", NAMES)


def test_the_exercise_is_generated_from_its_solution(name):
    pytest.importorskip("nbgrader", reason="comparing exercises with solutions needs nbgrader")
    from tools.make_exercises import blank

    committed = (NOTEBOOKS / "exercises" / name).read_text(encoding="utf-8")
    assert committed == blank(NOTEBOOKS / "solutions" / name), "run tools/make_exercises.py"


def test_no_solution_leaks(name):
    solved, blank = (nbformat.read(NOTEBOOKS / d / name, 4) for d in ("solutions", "exercises"))
    for solution, exercise in zip(solved.cells, blank.cells, strict=True):
        assert not exercise.get("outputs")
        assert not re.search("BEGIN|END", exercise.source)
        for secret in re.findall("### BEGIN SOLUTION\n(.*?)### END", solution.source, re.S):
            assert not set(secret.splitlines()) & set(exercise.source.splitlines()) - {""}
        if solution.cell_type == "markdown" and solution.metadata.get("nbgrader", {}).get(
            "solution"
        ):
            assert exercise.source == "YOUR ANSWER HERE"


def test_a_blank_runs_to_the_end_and_every_check_says_so(name):
    notebook = NotebookClient(nbformat.read(NOTEBOOKS / "exercises" / name, 4)).execute()
    checks = [c for c in notebook.cells if c.cell_type == "code" and c.source.startswith("check(")]
    assert checks
    assert all("not attempted yet" in cell.outputs[0].data["text/plain"] for cell in checks)
